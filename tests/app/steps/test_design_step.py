import threading
from dataclasses import dataclass, replace

import pytest
from PySide6.QtCore import Qt

from costscreen.app.jobs import jobs_running
from costscreen.app.steps.design import DesignStep
from costscreen.app.steps.design.drawing import Spot
from costscreen.app.steps.design.page import time_left
from costscreen.app.steps.design.series import series_of
from costscreen.common.phrases import percent
from costscreen.methods.method import Method, Preview
from costscreen.methods.options import option
from costscreen.methods.registry import METHODS
from costscreen.validation import MethodChoice, paper_scenarios

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def step(designed_session, show_step, qtbot):
    step = show_step(DesignStep)
    step.settings.advanced.click()
    qtbot.waitExposed(step)
    qtbot.wait(1)
    return step


@dataclass(frozen=True)
class EndlessOptions:
    patience: float | None = option(None, "Patience", "How long.", low=0, high=9)
    depth: int = option(2, "Depth", "How deep.", low=1, high=5)
    shape: str = option("a", "Shape", "Which.", choices={"a": "First", "b": "Second"})
    eager: bool = option(False, "Eager", "Whether.")


@pytest.fixture
def endless(monkeypatch):
    """A method that the window has never heard of. It shows a preview and never finishes."""

    def design(task, options):
        task.preview([Preview(1.0, 0.99, 0.99), Preview(2.0, 1.0, 1.0)])
        while True:
            task.progress(0.5)
            threading.Event().wait(0.01)

    method = Method("endless", "Endless", "Never done.", design, EndlessOptions, work=99)
    monkeypatch.setitem(METHODS, "endless", method)


def type_into(qtbot, field, text):
    field.box.selectAll()
    qtbot.keyClick(field.box, Qt.Key.Key_Delete)
    qtbot.keyClicks(field.box, text)
    qtbot.keyClick(field.box, Qt.Key.Key_Return)


def test_hover_reads_a_point_and_a_click_picks_it(step, qtbot, settle):
    plot, session = step.results.plot, step.session
    automatic = session.chosen.choice.point
    series = plot.picture.series[0]
    spot = Spot(series, series.points.index(automatic) + 1)
    point = series.points[spot.index]
    qtbot.mouseMove(plot.viewport(), plot.position_of(spot))
    assert percent(point.figures.table.sensitivity.value) in step.results.readout.text()
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.position_of(spot))
    assert session.chosen is None
    assert not step.footer.export.isEnabled()
    settle()
    assert session.chosen.choice.point is point
    assert (
        percent(session.chosen.choice.figures.table.sensitivity.value) in step.footer.detail.text()
    )
    qtbot.mouseClick(step.footer.automatic, LEFT)
    settle()
    assert session.chosen.choice.point is automatic


def test_the_keyboard_and_the_table_pick_too(step, qtbot, settle):
    plot, table, session = step.results.plot, step.results.table, step.session
    start = plot.picture.chosen
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Up):
        qtbot.keyClick(plot, key)
    assert plot.picture.cursor.series is start.series
    wanted = start.series.points[plot.picture.cursor.index]
    qtbot.keyClick(plot, Qt.Key.Key_Return)
    settle()
    assert session.chosen.choice.point is wanted is not start.series.points[start.index]

    step.results.tabs.setCurrentIndex(1)
    assert table.model().rowCount() == sum(len(c.points) for c in session.study.current.run.curves)
    table.activated.emit(table.model().index(1, 0))
    settle()
    assert session.chosen.choice.point is start.series.points[1]
    assert table.model().index(1, 0).data() == "✓"


def test_a_budget_chooses_again_but_a_cap_needs_a_new_run(step, qtbot, settle):
    session, fields = step.session, step.settings.fields
    type_into(qtbot, step.settings.questions.budget, "2")
    settle()
    assert session.chosen.choice.figures.mean_cost.value <= 2
    assert step.results.plot.picture.budget == 2
    assert step.status().state == "done"
    type_into(qtbot, fields["cap"], "9")
    assert (step.status().state, step.banner.tone) == ("stale", "warning")
    session.undo()
    assert fields["cap"].box.text() == ""
    assert step.status().state == "done"


def test_a_mistyped_budget_stops_the_run(step, qtbot):
    qtbot.keyClicks(step.settings.questions.budget.box, "five")
    qtbot.mouseClick(step.run_button, LEFT)
    assert not step.session.live.busy
    assert "0 or more" in step.settings.questions.budget.fault.text()


def test_the_legend_hides_a_curve_and_the_range_can_be_widened(step, qtbot):
    results = step.results
    key, close_up = results.legend.keys[-1], results.plot.panels[0].viewRange()[0][1]
    assert step.session.chosen.choice.figures.mean_cost.value < close_up
    qtbot.mouseClick(key, LEFT)
    assert key.series.label not in [each.label for each in results.plot.picture.series]
    qtbot.mouseClick(key, LEFT)
    results.all_costs.click()
    assert key.series.label in [each.label for each in results.plot.picture.series]
    assert close_up < step.session.cohort.costs.total < results.plot.panels[0].viewRange()[0][1]


def test_a_new_method_gets_a_form_from_its_options(endless, step, qtbot):
    row = step.settings.methods["endless"]
    row.tick.click()
    row.toggle.click()
    type_into(qtbot, row.fields["patience"], "1.5")
    type_into(qtbot, row.fields["depth"], "2.5")
    assert "whole number from 1 to 5" in row.fields["depth"].fault.text()
    type_into(qtbot, row.fields["depth"], "4")
    qtbot.keyClick(row.fields["shape"], Qt.Key.Key_Down)
    row.fields["eager"].click()
    type_into(qtbot, row.fields["patience"], "")
    options = {"depth": 4, "shape": "b", "eager": True}
    assert step.session.inputs.settings.methods[-1] == MethodChoice("endless", options)


def test_provisional_points_cannot_be_picked_and_cancel_keeps_what_finished(
    endless, step, qtbot, settle
):
    session, plot = step.session, step.results.plot
    methods = (MethodChoice("staged"), MethodChoice("endless"))
    session.edit_settings("Methods", methods=methods, references=False)
    qtbot.mouseClick(step.run_button, LEFT)
    kinds = lambda: [each.kind for each in plot.picture.series]  # noqa: E731
    qtbot.waitUntil(lambda: kinds() == ["main", "provisional"], timeout=60000)
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.position_of(Spot(plot.picture.series[1], 0)))
    assert "provisional" in step.results.readout.text()
    assert session.study.current.picked is None
    assert (step.run_button.text(), step.footer.export.isVisible()) == ("Cancel", False)

    qtbot.mouseClick(step.run_button, LEFT)
    run = session.study.current.run
    assert ([curve.name for curve in run.curves], run.complete) == (["staged"], False)
    qtbot.waitUntil(lambda: not jobs_running())
    assert kinds() == ["main"]
    assert "cut short" in step.banner.text


def test_a_run_that_cannot_start_says_why(step, qtbot):
    step.settings.methods["staged"].tick.click()
    qtbot.mouseClick(step.run_button, LEFT)
    qtbot.waitUntil(lambda: not step.session.live.busy)
    assert (step.banner.tone, len(step.session.study.runs)) == ("error", 1)
    assert "at least one method" in step.banner.text


def test_the_papers_scenarios_are_one_click_and_look_different(step, quick_study):
    step.settings.scenarios.click()
    assert step.session.inputs.settings.methods == paper_scenarios()
    assert not step.session.inputs.settings.goal.on_paper
    assert step.session.live.busy
    step.session.live.cancel()
    curve = quick_study.current.run.curve("staged")
    series = series_of([replace(curve, name=each.name) for each in paper_scenarios()])
    assert len({(each.colour, each.marker) for each in series}) == 12


def test_another_run_can_be_shown_laid_over_and_removed(step, settle):
    session, bar, first = step.session, step.results.runs, step.session.study.current
    session.edit("Run", session.study.with_run(first.inputs, replace(first.run)))
    settle()
    bar.fill_menu()
    bar.menu.actions()[0].trigger()
    [overlay] = [each for each in step.results.plot.picture.series if each.kind == "compared"]
    assert overlay.label.startswith("Run 1")
    assert overlay.curve is None
    bar.shown.activated.emit(0)
    assert session.study.current is first
    bar.menu.actions()[-1].trigger()
    assert len(session.study.runs) == bar.shown.count() == 1
    assert session.study.current is not first


@pytest.mark.parametrize(
    ("seconds", "words"), [(None, "Working"), (2, "few"), (11, "15 seconds"), (125, "3 minutes")]
)
def test_the_time_left_is_rounded_up(seconds, words):
    assert words in time_left(seconds)


def test_the_chosen_point_shows_the_intervals_that_are_quoted(step):
    picture, table = step.results.plot.picture, step.session.chosen.choice.figures.table
    assert picture.figures_at(picture.chosen)[1].tolist() == [
        table.sensitivity.value,
        table.sensitivity.low,
        table.sensitivity.high,
    ]


def test_no_limit_on_rounds_is_an_empty_field(step, qtbot):
    row = step.settings.methods["staged"]
    row.toggle.click()
    field = row.fields["rounds"]
    assert (field.box.text(), field.box.placeholderText()) == ("", "No limit")
    for text, options in (("2", {"rounds": 2}), ("", {})):
        type_into(qtbot, field, text)
        assert step.session.inputs.settings.methods[0].options == options
