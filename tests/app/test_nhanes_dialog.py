import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from costscreen.app.nhanes import NhanesDialog
from costscreen.app.window import Window
from tests.records.nhanes.nhanes_support import PEOPLE, write_cycle, write_table


@pytest.fixture
def opened(qtbot, answers, tmp_path):
    """The window, and its dialog on a synthetic folder."""
    folder = tmp_path / "cdc"
    write_cycle(folder)
    write_table(folder, "XYQ_D", labels={"XYQ010": "Cups of tea"}, XYQ010=[1, 2, 3])
    (folder / "BMX_D.XPT").write_text("<html>Page not found</html>")
    window = Window()
    window.load_workspace()
    next(each for each in window.findChildren(QAction) if "HANES" in each.text()).trigger()
    dialog = window.findChild(NhanesDialog)
    assert not dialog.start.isEnabled()
    answers.next = [folder]
    dialog.ask_for_folder()
    qtbot.waitUntil(dialog.start.isEnabled)
    yield window, dialog
    window.workspace.shut()
    window.deleteLater()


def test_a_task_opens_ready_to_run(qtbot, opened, answers, tmp_path):
    window, dialog = opened
    assert "BMX_D.XPT is left out" in dialog.banner.text
    assert dialog.browser.ticked == ("age", "sex")
    dialog.features.setCurrentText("Automatic")
    answers.next = [tmp_path / "out"]
    dialog.start.click()
    session = window.workspace.session
    qtbot.waitUntil(lambda: session.cohort is not None, timeout=30000)
    assert session.cohort.costs.prices == (2, 2, 4) and len(session.cohort) == PEOPLE
    assert session.cohort.min_information == 0.002
    assert session.cohort.target.positive_name == "diabetes"
    assert "unweighted" in answers.asked[-1]


def test_an_outcome_and_features_are_picked_by_label(qtbot, opened):
    _, dialog = opened
    browser = dialog.browser
    browser.search.setText("fasting")
    browser.table.selectRow(0)
    dialog.use_as_outcome.click()
    dialog.rule.setCurrentText("above")
    dialog.start.click()
    assert "Type a number" in dialog.banner.text
    dialog.value.setText("125")
    browser.search.setText("TEA cups")
    browser.table.setCurrentIndex(browser.table.model().index(0, 0))
    qtbot.keyClick(browser.table, Qt.Key.Key_Space)
    request = dialog.request()
    assert (request.outcome, request.above, request.features) == ("glucose", 125, ("XYQ010",))
    assert not request.is_automatic
