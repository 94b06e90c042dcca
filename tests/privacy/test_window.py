"""A whole study in the window, watched."""

import sys

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import Qt, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractItemView,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from costscreen.app.faults import Faults
from costscreen.app.jobs import jobs_running, stop_all_jobs
from costscreen.app.window import Window
from costscreen.cohort import Outcome
from costscreen.records import Column, RowFilter
from costscreen.validation import Goal, MethodChoice
from tests.app.conftest import (  # noqa: F401
    answers,
    garbage_stays_on_the_windows_thread,
    like_the_product,
    themed_app,
)
from tests.privacy import planted
from tests.privacy.planted import MARKUP, NUMBER, leaks
from tests.privacy.watching import watching

TAGGED = {"Grip": MARKUP, "East": "<i>East</i>", "Elm": "<u>Elm</u>"}


@pytest.fixture
def idle(qtbot):
    def wait():
        qtbot.wait(1)
        qtbot.waitUntil(lambda: not jobs_running(), timeout=180000)

    return wait


@pytest.fixture
def workspace():
    window = Window()
    yield window.load_workspace()
    window.workspace.shut()
    stop_all_jobs()
    window.deleteLater()


def design(workspace, folder, idle):
    session = workspace.session
    workspace.window().show()
    workspace.open_files([folder / "records.csv", folder / "costs.csv"])
    idle()
    weight = Column("Weight", "number", missing_codes=(planted.BAD_CELL,))
    filters = (
        RowFilter("Resident ID", "is not", (f"{NUMBER}0010",)),
        RowFilter("Wing", "is not", (planted.FILTERED_WING,)),
    )
    session.edit_plan("Edit", columns=(weight, session.records.column("Wing")), filters=filters)
    roles = {"id_column": "Resident ID", "facility_column": "Home"}
    session.edit_question("Edit", outcome=Outcome("State", ("=frail",)), **roles)
    methods = (MethodChoice("card"), MethodChoice("staged"))
    session.edit_settings(
        "Edit", methods=methods, goal=Goal(4, on_paper=True), folds=2, effort="quick"
    )
    session.live.start()
    idle()
    assert session.chosen, session.live.error or session.cohort_error


def as_shown(text, rich=None):
    rich = Qt.mightBeRichText(text) if rich is None else rich
    return QTextDocumentFragment.fromHtml(text).toPlainText() if rich else text


def words_on(page):
    """What the analyst would read, wherever Qt or pyqtgraph would obey markup."""
    formats = {Qt.TextFormat.PlainText: False, Qt.TextFormat.RichText: True}
    for label in page.findChildren(QLabel):
        yield as_shown(label.text(), formats.get(label.textFormat()))
    yield from (as_shown(widget.toolTip()) for widget in page.findChildren(QWidget))
    yield from (each.toPlainText() for each in page.findChildren(QTextEdit))
    for view in page.findChildren(QGraphicsView):
        for item in view.items():
            yield item.toPlainText() if isinstance(item, QGraphicsTextItem) else ""
    for model in filter(None, (view.model() for view in page.findChildren(QAbstractItemView))):
        for row in range(min(model.rowCount(), 12)):
            cells = (model.index(row, column) for column in range(12))
            tips = (cell.data(Qt.ItemDataRole.ToolTipRole) for cell in cells if cell.isValid())
            yield from map(as_shown, filter(None, tips))


def visit_every_page(workspace, idle):
    words = set()
    for position, step in enumerate(workspace.steps):
        workspace.show_step(position)
        idle()
        words.update(words_on(step))
        for tabs in step.findChildren(QTabWidget):
            for tab in range(tabs.count()):
                tabs.setCurrentIndex(tab)
                idle()
                words.update(words_on(tabs))
    return words


def test_a_whole_study_is_offline_and_private(workspace, idle, qtbot, answers, tmp_path, capfd):  # noqa: F811
    inputs, outputs = tmp_path / "inputs", tmp_path / "outputs"
    inputs.mkdir()
    planted.write_inputs(inputs)
    with watching() as watch:
        design(workspace, inputs, idle)
        workspace.document.autosaver.timer.start(0)
        qtbot.wait(10)
        idle()
        words = visit_every_page(workspace, idle)
        workspace.show_help()

        listing = workspace.show_titled("Screen").file
        listing.screen_own_records()
        idle()
        answers.next = [tmp_path / "list.xlsx", outputs, tmp_path / "study.costscreen"]
        for write in (listing._export, workspace.show_titled("Test").exporter.folder):
            write()
            idle()
        faults = Faults()
        faults.report(KeyError(planted.planted_records().Name[0]))
        qtbot.waitUntil(lambda: "KeyError" in answers.asked[-1])
        workspace.document.save()
        idle()
        workspace.window().close()
        QSettings().sync()

    assert watch.network == []
    assert "PySide6.QtNetwork" not in sys.modules
    # Qt writes its settings itself, unseen by the watch.
    settings = [(path, path.read_bytes()) for path in tmp_path.rglob("*.ini")]
    files = [*watch.files(), *settings]
    parts = {part for path, _ in files for part in path.parts}
    assert {"autosave", "errors.log", "study.costscreen", "screen.xlsx", "form.pdf", "qt"} <= parts
    assert list(leaks(files)) == [str(tmp_path / "list.xlsx")], leaks(files)
    assert leaks([("console", "".join(capfd.readouterr()).encode())]) == {}
    assert [text for text in words if MARKUP in text]
    for word, typed in TAGGED.items():
        assert [text for text in words if word in text.replace(typed, "")] == []
