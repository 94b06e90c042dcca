from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from costscreen.app import theme
from costscreen.app.dialogs import ask, file_to_save
from costscreen.app.widgets import Label, RowsModel, TableView
from costscreen.app.widgets.fields import NumberField
from costscreen.app.widgets.plot import Plot


def test_markup_in_a_label_is_shown_not_obeyed(qtbot):
    marked, bare = Label("<b>falls</b>"), Label("falls")
    assert marked.sizeHint().width() > 1.8 * bare.sizeHint().width()


def test_a_copied_table_keeps_text_as_text(qtbot):
    model = RowsModel()
    model.set_rows(("=name", "n"), [("=1+1", "-2.5"), ("<b>a\tb", "1-2"), ('"=2"', "007")])
    table = TableView(model)
    qtbot.addWidget(table)
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QApplication.clipboard().mimeData()
    assert copied.text() == "'=name\tn\n'=1+1\t-2.5\n<b>a b\t1-2\n'\"=2\"\t007\n"
    assert "<td>-2.5</td>" in copied.html()
    assert all(f"@\"'>{text}" in copied.html() for text in ("&lt;b&gt;a", "1-2", "007", "=1+1"))
    table.selectRow(0)
    table.copy()
    assert QApplication.clipboard().text() == "'=1+1\t-2.5\n"


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("en_AU", "92.5", 0.925),
        ("en_AU", " 90 %", 0.9),
        ("de_DE", "92,5", 0.925),
        ("en_AU", "92,5", None),
        ("en_AU", "0.9", None),
        ("en_AU", "nan", None),
        ("en_AU", "101", None),
    ],
)
def test_a_percentage_is_read_as_meant_or_refused(qtbot, language, typed, meant):
    QLocale.setDefault(QLocale(language))
    field, edits = NumberField(0.01, 1, share=True), []
    QLocale.setDefault(QLocale.system())
    qtbot.addWidget(field)
    field.edited.connect(edits.append)
    qtbot.keyClicks(field.box, typed)
    qtbot.keyClick(field.box, Qt.Key.Key_Return)
    assert edits == ([] if meant is None else [meant])
    assert field.fault.text() == ("Give a number from 1 to 100." if meant is None else "")


def test_a_plot_follows_the_theme_and_saves_as_png_and_svg(qtbot, themed_app, tmp_path):
    plot = Plot("Line")
    qtbot.addWidget(plot)
    panel = plot.add_panel()
    plot.set_title(panel, "<i>falls</i>")
    panel.plot([0, 1], [0, 1])
    plot.show()
    try:
        theme.apply_theme(themed_app, theme.DARK)
        plot.save(tmp_path / "dark.png")
    finally:
        theme.apply_theme(themed_app, theme.LIGHT)
    plot.save(tmp_path / "light.svg")
    assert QImage(str(tmp_path / "dark.png")).pixelColor(3, 3).name() == theme.DARK.card
    assert "<i>falls</i>" in "".join(ElementTree.parse(tmp_path / "light.svg").getroot().itertext())


def luminance(colour):
    linear = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in QColor(colour).getRgbF()[:3]
    )
    return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(look):
    inks = (look.text, look.muted, look.accent, look.good, look.warning, look.error)
    pairs = [(ink, paper) for ink in inks for paper in (look.page, look.card, look.rail)]
    for pair in (*pairs, (look.on_accent, look.accent)):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@pytest.mark.parametrize(
    ("key", "answer"), [(Qt.Key.Key_Return, "Save"), (Qt.Key.Key_Escape, "Cancel")]
)
def test_a_question_defaults_to_its_first_answer_and_escapes_to_its_last(qtbot, key, answer):
    QTimer.singleShot(0, lambda: qtbot.keyClick(QApplication.activeModalWidget(), key))
    assert ask(None, "Save?", "", ["Save", "Don't save", "Cancel"]) == answer


def test_a_name_typed_without_its_ending_gets_one(qtbot, tmp_path):
    def type_name():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit).setText(str(tmp_path / "ward"))
        dialog.accept()

    parent = QWidget()
    qtbot.addWidget(parent)
    QTimer.singleShot(0, type_name)
    assert file_to_save(parent, "Save", "a.xlsx", "Excel (*.xlsx)") == tmp_path / "ward.xlsx"
