import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPushButton

from costscreen.app.steps.test.check_dialog import CheckDialog
from costscreen.cohort import CostRow, Outcome, Question, read_cost_sheet
from costscreen.records import ImportPlan, Source
from costscreen.study import (
    Autosave,
    Inputs,
    Study,
    load_records,
    open_study,
    recent_files,
    run_inputs,
    save_study,
)
from costscreen.validation import MethodChoice, Settings

LEFT = Qt.MouseButton.LeftButton
QUICK = Settings(methods=(MethodChoice("greedy"),), folds=2, references=False)


@pytest.fixture
def saved(tmp_path):
    """A study with one run, beside a folder with its synthetic records and costs."""
    rng, data = np.random.default_rng(0), tmp_path / "données"
    data.mkdir()
    rows = [f"{a:.3f},{b:.3f},{int(a + b + c > 0)}" for a, b, c in rng.normal(size=(120, 3))]
    (data / "people.csv").write_text("\n".join(["grip,gait,frail", *rows]))
    (data / "costs.csv").write_text("feature,cost\ngrip,1\ngait,3\n")
    question = Question(Outcome("frail", ("1",)), costs=read_cost_sheet(data / "costs.csv"))
    inputs = Inputs(ImportPlan(Source(str(data / "people.csv"))), question, QUICK)
    *_, last = run_inputs(inputs, load_records(inputs.plan))
    save_study(Study(inputs).with_run(inputs, last.as_run()), tmp_path / "ward.costscreen")
    return tmp_path / "ward.costscreen"


def menu(workspace, caption):
    actions = workspace.window().findChildren(QAction)
    [action] = [each for each in actions if each.text().replace("&", "").split(":")[0] == caption]
    assert action.isEnabled()
    action.trigger()


def drop(workspace, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    keys = Qt.KeyboardModifier.NoModifier
    workspace.window().dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, keys))


def states(workspace):
    return {entry.text(): entry.status.state for entry in workspace.rail.entries}


def test_example_run_export_is_three_clicks(workspace, qtbot, idle, answers, tmp_path):
    assert workspace.step is workspace.welcome
    qtbot.mouseClick(workspace.welcome.example, LEFT)
    qtbot.mouseClick(workspace.step.run_button, LEFT)
    idle()
    answers.next = [tmp_path]
    qtbot.mouseClick(workspace.step.footer.export, LEFT)
    idle()
    [page] = PdfReader(tmp_path / "form.pdf").pages
    assert workspace.session.chosen.words.title in page.extract_text()
    book = openpyxl.load_workbook(tmp_path / "screen.xlsx")
    cells = [row for sheet in book for row in sheet.values]
    assert any(workspace.session.chosen.words.verdict in row for row in cells)
    assert states(workspace)["Design"] == "done"
    assert workspace.step.minimumSizeHint().width() + workspace.rail.width() <= 1366


def test_the_main_job_on_the_residents_task(workspace, qtbot, idle, answers, data, tmp_path):
    task, session = data / "tasks" / "residents", workspace.session
    drop(workspace, task / "costs.csv", task / "records.csv")
    idle()
    session.edit_question("Outcome", outcome=Outcome("frail", ("1",)))
    if not data.real:
        session.edit_settings("Be quick", effort="quick", folds=2)
    menu(workspace, "Design")
    budget = workspace.step.settings.questions.budget
    qtbot.keyClicks(budget.box, "10")
    menu(workspace, "Run")
    idle()
    assert session.cohort.costs.total == 32
    figures = session.chosen.choice.figures
    assert figures.mean_cost.value <= 10
    assert session.chosen.choice.curve.name == "card"
    assert figures.table.balanced_accuracy.value > (0.85 if data.real else 0.82)
    answers.next = [tmp_path]
    menu(workspace, "Export all files…")
    idle()
    assert workspace.step.title == "Test"
    assert all((tmp_path / name).exists() for name in ("curve.csv", "screen.json", "screen.xlsx"))


def test_edits_are_undone_saved_and_asked_about(workspace, saved, idle, answers):
    session, window = workspace.session, workspace.window()
    drop(workspace, saved)
    idle()
    assert (workspace.step.title, window.isWindowModified()) == ("Design", False)
    assert recent_files() == (saved,)
    session.edit_settings("Change the seed", seed=3)
    assert window.isWindowModified()
    idle()
    assert states(workspace)["Design"] == states(workspace)["Test"] == "stale"
    menu(workspace, "Undo")
    assert not window.isWindowModified()
    menu(workspace, "Redo")

    answers.next = ["Cancel", "Save"]
    window.close()
    assert window.isVisible()
    window.close()
    idle()
    idle()
    assert not window.isVisible()
    assert open_study(saved).inputs.settings.seed == 3


def test_two_windows_on_one_study_do_not_overwrite_each_other(launch, saved, idle, answers):
    first, second = launch(), launch()
    for seed, each in enumerate((first, second), 1):
        each.document.open(saved)
        idle()
        each.session.edit_settings("Change the seed", seed=seed)
    for _ in range(2):
        first.document.save()
        idle()
    assert not answers.asked
    other = saved.with_name("other.costscreen")
    for replies in (["Cancel"], ["Save by another name…", other]):
        assert second.document.modified
        answers.next = replies
        second.document.save()
        idle()
        assert open_study(saved).inputs.settings.seed == 1
    assert "changed by another window" in answers.asked[0]
    assert open_study(other).inputs.settings.seed == 2
    answers.next = [saved, "Replace"]
    second.document.save_as()
    idle()
    assert "a different study" in answers.asked[-1]
    assert open_study(saved).inputs.settings.seed == 2


def test_an_edited_workbook_is_asked_about(workspace, saved, idle, answers, tmp_path):
    workspace.document.open(saved)
    idle()
    file = tmp_path / "screen.xlsx"
    book = openpyxl.Workbook()
    book.save(file)
    for replies, is_kept in (([file, "Cancel"], True), ([file, "Replace"], False), ([file], False)):
        answers.next = replies
        menu(workspace, "Export workbook…")
        idle()
        assert not answers.next
        assert ("Specification" not in openpyxl.load_workbook(file, True).sheetnames) == is_kept


def test_the_findings_cannot_replace_the_records(workspace, saved, idle, answers, tmp_path):
    workspace.document.open(saved)
    idle()
    records = tmp_path / "next year.xlsx"
    pd.read_csv(saved.parent / "données" / "people.csv").to_excel(records, index=False)
    before, dialog = records.read_bytes(), CheckDialog(workspace.session, workspace)
    answers.next = [records, records]
    for each in (dialog.open_records, dialog.save):
        each.click()
        idle()
    assert "is an input" in dialog.banner.text
    assert records.read_bytes() == before


def test_undo_follows_a_field_that_was_left_with_tab(workspace, saved, idle, qtbot):
    workspace.document.open(saved)
    idle()
    window, session = workspace.window(), workspace.session
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    field = workspace.step.settings.questions.budget.box

    def press(key):
        QTest.keyClick(window.windowHandle(), key, Qt.KeyboardModifier.ControlModifier)
        idle()

    field.setFocus()
    qtbot.keyClicks(field, "7\t")
    following = window.focusWidget()
    assert isinstance(following, QLineEdit) and following is not field
    qtbot.keyClicks(following, "9")
    press(Qt.Key.Key_Z)
    assert (following.text(), session.inputs.settings.goal.budget) == ("", 7)
    press(Qt.Key.Key_Z)
    assert (field.text(), session.inputs.settings.goal.budget) == ("", None)


def test_a_failed_save_keeps_the_study_open(workspace, saved, idle, answers):
    menu(workspace, "Open the example")
    workspace.session.edit_settings("Change the seed", seed=3)
    answers.next = ["Save", saved / "inside a file.costscreen"]
    menu(workspace, "New study")
    idle()
    assert "could not be written" in answers.asked[-1]
    assert workspace.session.inputs.settings.seed == 3
    assert workspace.document.modified


def test_results_open_without_their_source(workspace, saved, idle, answers, tmp_path):
    shutil.move(tmp_path / "données", tmp_path / "elsewhere")
    answers.next = [
        "Carry on without it",
        tmp_path / "test.xlsx",
        tmp_path / "elsewhere/people.csv",
    ]
    workspace.document.open(saved)
    idle()
    assert "cannot be found" in answers.asked[0]
    assert not workspace.step.run_button.isEnabled()
    assert "people.csv" in workspace.step.banner.text
    menu(workspace, "Export workbook…")
    idle()
    assert (tmp_path / "test.xlsx").exists()
    menu(workspace, "Records")
    buttons = workspace.step.problems.findChildren(QPushButton)
    [find] = [each for each in buttons if each.text() == "Find the file…"]
    find.click()
    idle()
    assert workspace.session.cohort is not None
    assert not workspace.session.stale


@pytest.mark.parametrize(("fate", "stale"), [("moved", False), ("changed", True)])
def test_a_moved_or_changed_source_is_asked_about(workspace, saved, idle, answers, fate, stale):
    source = saved.parent / "données" / "people.csv"
    if fate == "moved":
        source.rename(saved.with_name("people.csv"))
    else:
        source.write_text(source.read_text() + "\n0.1,0.2,1")
    answers.next = ["Use this file"]
    workspace.document.open(saved)
    idle()
    assert f"has {fate}" in answers.asked[0]
    assert workspace.session.cohort is not None
    assert (states(workspace)["Design"] == "stale") == stale


def test_work_is_recovered_after_a_crash_and_not_after_a_clean_exit(launch, saved, idle, answers):
    crashed = Autosave()
    study = open_study(saved)
    crashed.save(
        replace(study, inputs=replace(study.inputs, settings=replace(QUICK, seed=7))), saved
    )
    crashed.close()
    answers.next = ["Recover", "Don't save"]
    workspace = launch()
    assert workspace.session.inputs.settings.seed == 7
    assert (workspace.document.path, workspace.document.modified) == (saved, True)
    workspace.window().close()
    assert Autosave.left_behind() == []


def test_unsaved_work_is_autosaved(workspace, idle, qtbot, tmp_path):
    workspace.document.autosaver.timer.setInterval(0)
    menu(workspace, "Open the example")
    workspace.session.edit_settings("Change the seed", seed=4)
    qtbot.waitUntil(lambda: any(tmp_path.glob("home/autosave/*/*.costscreen")), timeout=30000)
    assert open_study(next(tmp_path.glob("home/autosave/*/*.costscreen"))).inputs.settings.seed == 4


def test_files_that_cannot_be_used_change_nothing(workspace, saved, idle, answers, tmp_path):
    saved.write_bytes(saved.read_bytes()[:200])
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    for path in (saved, tmp_path / "photo.png", tmp_path / "données" / "costs.csv"):
        drop(workspace, path)
        idle()
        assert path.name in answers.asked[-1]
    assert workspace.session.study == Study()


def test_help_opens_the_manual_and_follows_no_outside_link(workspace):
    menu(workspace, "Costs")
    menu(workspace, "Manual")
    page = workspace.help.text
    assert page.source().fileName() == "costs.md"
    assert "group" in page.toPlainText()
    page.anchorClicked.emit(QUrl("outcome.md"))
    page.anchorClicked.emit(QUrl("https://example.invalid/costs.md"))
    assert page.source().fileName() == "outcome.md"


def test_help_lists_every_page_and_follows_its_links_to_their_headings(workspace):
    menu(workspace, "Screen")
    menu(workspace, "Manual")
    manual, text = workspace.help, workspace.help.text
    assert text.source().fileName() == "screening.md"
    assert set(manual.pages) == set((Path(__file__).parents[2] / "docs").resolve().rglob("*.md"))
    text.anchorClicked.emit(QUrl("methods/staged.md#distilling"))
    assert manual.pages[manual.contents.currentRow()].name == "staged.md"
    assert text.verticalScrollBar().value() > 0
    text.anchorClicked.emit(QUrl("../tutorial.md"))
    assert text.source().fileName() == "tutorial.md"
    assert text.horizontalScrollBar().maximum() == 0


def test_an_error_leads_to_the_step_that_cures_it(workspace, saved, idle):
    session = workspace.session
    workspace.document.open(saved)
    idle()
    costs = session.inputs.question.costs
    # This one's message speaks of the outcome, though it is the cost sheet that is at fault.
    only_the_outcome = {"costs": replace(costs, rows=(CostRow("frail"),))}
    for change, title in (
        ({"outcome": Outcome("frail", ("7",))}, "Outcome"),
        (only_the_outcome, "Costs"),
    ):
        session.edit_question("Spoil it", **change)
        idle()
        menu(workspace, "Design")
        assert [name for name, state in states(workspace).items() if state == "error"] == [title]
        assert [caption for caption, _ in workspace.step.fix_buttons()] == [f"Go to {title}"]
        session.undo()


def test_no_step_scrolls_sideways_on_a_full_hd_screen_at_twice_the_scale(
    workspace, quick_study, idle
):
    workspace.session.reset(quick_study)
    # 960 points across, where a figure of the platform's font is 7 wide, as on Windows.
    workspace.window().resize(960 * workspace.fontMetrics().horizontalAdvance("0") // 7, 500)
    for at, step in enumerate(workspace.steps):
        workspace.show_step(at)
        idle()
        assert step.minimumSizeHint().width() + workspace.rail.width() <= workspace.width(), (
            step.title
        )


def test_nothing_is_saved_over_the_records(workspace, saved, idle, answers):
    records = saved.parent / "données" / "people.csv"
    before = records.read_bytes()
    workspace.document.open(saved)
    idle()
    answers.next = [records, records]
    menu(workspace, "Export workbook…")
    idle()
    assert "would be overwritten" in workspace.step.exporter.banner.text
    menu(workspace, "Costs")
    [save] = [b for b in workspace.step.findChildren(QPushButton) if b.text().startswith("Save")]
    save.click()
    idle()
    assert "would be overwritten" in workspace.step.banner.text
    assert records.read_bytes() == before
