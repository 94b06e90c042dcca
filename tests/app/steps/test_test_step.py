from dataclasses import replace

import numpy as np
import openpyxl
import pyqtgraph as pg
import pytest

from costscreen.app.steps.test import TestStep
from costscreen.common.phrases import percent
from costscreen.export import describe
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screening.screen_file import load_saved_screen
from costscreen.screens import Flowchart, Node, Stage, StagedScore
from costscreen.validation import Goal


@pytest.fixture
def step(designed_session, show_step):
    return show_step(TestStep)


def tab(step, title):
    panel = next(panel for panel in step.panels if panel.title == title)
    step.tabs.setCurrentWidget(panel)
    return panel


def bars(plot):
    return [item.opts for item in plot.panels[0].items if isinstance(item, pg.BarGraphItem)]


def test_without_a_run_there_is_nothing_to_export(show_step):
    step = show_step(TestStep)
    assert step.status().state == "waiting"
    exports = [action for action in step.actions() if "Export" in action.text()]
    assert not any(each.isEnabled() for each in (step.export_workbook, *exports))


def test_the_counts_are_the_held_out_people_and_the_figures_are_corrected(step):
    choice = step.session.chosen.choice
    assert "per 100 residents" in tab(step, "Summary").savings.text()
    panel = tab(step, "Accuracy")
    frail, referred = choice.curve.truth.positive, choice.point.held_out.referred
    assert [[int(cell) for cell in row[1:3]] for row in panel.counts.rows[:2]] == [
        [(frail & referred).sum(), (~frail & referred).sum()],
        [(frail & ~referred).sum(), (~frail & ~referred).sum()],
    ]
    assert panel.figures.rows[0][:2] == (
        "Sensitivity",
        percent(choice.figures.table.sensitivity.value),
    )


def test_a_distilled_test_has_the_originals_figures_beside_its_own(step, settle):
    session, shown = step.session, step.session.study.current
    greedy = replace(shown.run.curve("greedy"), exportable=False, reference=False)
    distilled = replace(shown.run.curve("staged"), name="greedy-distilled", source="greedy")
    run = replace(shown.run, curves=(greedy, distilled))
    session.edit("Run", session.study.with_run(shown.inputs, run))
    settle()
    original = greedy.at_budget(session.chosen.choice.point.budget).figures.table
    assert tab(step, "Accuracy").figures.rows[0][3] == percent(original.sensitivity.value)


def test_the_pathway_and_the_costs_account_for_everyone(step):
    panel, choice = tab(step, "Pathway"), step.session.chosen.choice
    cleared, going_on, _ = bars(panel.pathway)
    assert cleared["y1"][-1] == pytest.approx(sum(stop.negative for stop in choice.point.pathway))
    assert going_on["y1"][-1] == pytest.approx(going_on["y0"][-1])
    [spread] = bars(panel.spread)
    assert np.dot(spread["x"], spread["height"]) == pytest.approx(choice.figures.mean_cost.value)


def rule_rows(step, screen):
    chosen, panel = step.session.chosen, tab(step, "Rule")
    test = replace(chosen.choice.test, screen=screen, cutoff=0.5)
    choice = replace(chosen.choice, point=replace(chosen.choice.point, test=test), worded=None)
    panel.fill(replace(chosen, choice=choice, words=describe(test, chosen.evidence)))
    return panel.steps.rows


def test_the_rule_spells_out_a_flowchart_and_a_score_card(step):
    titles = [column.title for column in step.session.cohort.features]
    falls = Term(titles.index("Falls"), "from", 1)
    [row] = rule_rows(step, Flowchart((Node(0.4, falls, 1, 2), Node(0.8), Node(0.2))))
    assert row[1:4] == ("Falls?", "Stop: likely frail (risk\u00a080.0%)", row[4])
    assert "not frail" in row[4]
    stage = Stage((falls.feature,), -2, (3,), Calibration(1, 0))
    [row] = rule_rows(step, StagedScore((falls,), (stage,), whole_points=True))
    assert row[2:4] == ("Falls", "No → 0  ·  Yes → 3  ·  Unknown → 0")
    assert "2 or more" in row[4]


def test_a_test_from_older_inputs_says_so(step):
    step.session.edit_settings("Seed", seed=5)
    assert step.status().state == "stale"
    assert "earlier run" in step.banner.text


def test_the_folder_holds_the_chosen_test_and_is_not_replaced_unasked(
    step, qtbot, answers, tmp_path
):
    answers.next = [tmp_path, tmp_path, "Cancel"]
    step.export_folder.click()
    qtbot.waitUntil(lambda: step.exporter.banner.tone == "good", timeout=60000)
    assert (
        load_saved_screen(tmp_path / "screen.json").test.screen
        == step.session.chosen.choice.test.screen
    )
    assert openpyxl.load_workbook(tmp_path / "screen.xlsx").sheetnames
    step.export_folder.click()
    assert "Replace it?" in answers.asked[-1]
    assert step.exporter.banner.tone == "good"


def test_a_workbook_that_is_open_in_excel_is_left_alone(step, qtbot, answers, tmp_path):
    (tmp_path / "test.xlsx").write_text("theirs")
    (tmp_path / "~$test.xlsx").touch()
    answers.next = [tmp_path / "test.xlsx"]
    step.export_workbook.click()
    qtbot.waitUntil(lambda: step.exporter.banner.tone == "error", timeout=60000)
    assert "open in Excel" in step.exporter.banner.text
    assert (tmp_path / "test.xlsx").read_text() == "theirs"


def test_one_click_runs_again_for_a_card(step, idle):
    assert step.medium.button.text() == "Run again for a card"
    step.medium.button.click()
    idle()
    assert step.session.chosen.choice.curve.name == "card"
    assert step.tabs.currentWidget().title == "Form" and len(step.session.study.runs) == 2


def test_an_export_says_so_if_another_test_was_chosen_meanwhile(step, idle, answers, tmp_path):
    answers.next = [tmp_path / "screen.xlsx"]
    step.export_workbook.click()
    step.session.edit_settings("Budget", goal=Goal(budget=1))
    idle()
    assert "chosen before" in step.exporter.banner.text
