import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QTableView

import costscreen
from costscreen.app.deficits import DeficitsDialog
from costscreen.app.window import Window


@pytest.fixture
def dialog(answers, idle, tmp_path):
    """On synthetic notes, with their column ticked."""
    notes = ["HTN, GORD"] * 6 + ["CHD. No falls"]
    pd.DataFrame({"UR": range(1, 8), "Notes": notes}).to_csv(tmp_path / "r.csv", index=False)
    window = Window()
    window.load_workspace()
    next(each for each in window.findChildren(QAction) if "in text" in each.text()).trigger()
    dialog = window.findChild(DeficitsDialog)
    answers.next = [tmp_path / "r.csv"]
    click(dialog, "Choose records…")
    idle()
    dialog.texts.item(1).setCheckState(Qt.CheckState.Checked)
    idle()
    assert not dialog.save.isEnabled()
    dialog.id_column.setCurrentText("UR")
    dialog.id_column.activated.emit(0)
    idle()
    yield dialog
    window.workspace.shut()
    window.deleteLater()


def click(dialog, caption):
    next(each for each in dialog.findChildren(QPushButton) if each.text() == caption).click()


def select(dialog, rows, phrase):
    table = next(each for each in dialog.findChildren(QTableView) if each.model() is rows)
    table.selectRow([each[0] for each in rows.rows].index(phrase))


def test_corrections_mend_every_row_and_python_repeats_them(dialog, answers, idle, tmp_path):
    assert dialog.phrases.rows[0] == ("HTN", "Hypertension", "", "6")
    for rows, phrase, deficit in (
        (dialog.unmatched, "GORD", "Reflux"),
        (dialog.phrases, "CHD", "Nothing"),
    ):
        select(dialog, rows, phrase)
        dialog.deficit.setCurrentText(deficit)
        click(dialog, "Apply")
        idle()
    answers.next = [tmp_path / "out.csv", tmp_path / "terms.csv"]
    click(dialog, "Save the deficits…")
    idle()
    click(dialog, "Save terms…")
    saved = pd.read_csv(tmp_path / "out.csv", dtype={"UR": str})
    assert saved.Reflux.sum() == 6 and not saved["Ischaemic heart disease"].any()
    again = costscreen.deficits(
        tmp_path / "r.csv", id_column="UR", text="Notes", terms=tmp_path / "terms.csv"
    )
    pd.testing.assert_frame_equal(saved, again)


def test_a_residents_words_are_shown(dialog, qtbot):
    qtbot.keyClicks(dialog.resident, "7")
    assert [each[:3] for each in dialog.words.rows] == [
        ("CHD", "Ischaemic heart disease", ""),
        ("falls", "Falls", "Denied or in doubt"),
    ]


def test_unsaved_terms_are_not_lost_on_closing(dialog, answers, idle):
    select(dialog, dialog.phrases, "HTN")
    click(dialog, "Apply")
    idle()
    answers.next = ["Cancel"]
    click(dialog, "Close")
    assert dialog.isVisible() and "Save your terms?" in answers.asked[-1]
