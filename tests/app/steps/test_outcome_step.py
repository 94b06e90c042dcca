import numpy as np
from PySide6.QtCore import QPoint, Qt

from costscreen.cohort import Deficit, Outcome, Sign


def head_count(step):
    return [label.text() for label in step.head_count.numbers]


def deficits(session):
    return session.inputs.question.index.deficits


def test_it_waits_for_records(analyst):
    step = analyst.outcome()
    assert step.status().state == "waiting"
    assert "No records yet" in analyst.reads(step)


def test_a_yes_no_column_needs_one_tick_and_can_be_turned_round(home, analyst):
    step = analyst.outcome("A column")
    analyst.tick(step.column.columns, "falls")
    assert head_count(step) == ["15", "45", "0"]
    analyst.tick(step.column.answers, "no")
    assert head_count(step) == ["45", "15", "0"]


def test_several_answers_can_be_positive_and_blanks_are_counted_out(home, analyst, session):
    step = analyst.outcome("A column")
    analyst.tick(step.column.columns, "state")
    assert step.obstacle.text == "Now tick the answers that the test should find."
    analyst.tick(step.column.answers, "mild")
    analyst.tick(step.column.answers, "severe")
    assert session.inputs.question.outcome == Outcome("state", ("mild", "severe"))
    assert head_count(step) == ["51", "8", "1"]
    assert step.head_count.reasons.text() == "No outcome: 1."
    assert not step.obstacle.isVisible()


def test_ticking_many_adds_those_that_need_no_rule(home, analyst, session):
    step = analyst.outcome()
    analyst.tick(step.index.grid, "falls", "pain", "medicines")
    assert deficits(session) == (Deficit.of("falls"), Deficit.of("pain"))
    assert '"medicines"' in step.banner.text
    assert analyst.cell(step.index.grid, "falls", "Present") == "25%"
    assert "30 deficits or more" in analyst.reads(step.index.advice)
    analyst.tick(step.index.grid, "falls", "pain")
    assert session.inputs.question.index is None


def test_neither_kind_of_outcome_wipes_out_the_other(home, analyst, session):
    analyst.tick(analyst.outcome().index.grid, "falls", "pain")
    built = session.inputs.question.index
    step = analyst.outcome("A column")
    analyst.tick(step.column.columns, "falls")
    analyst.tick(step.column.columns, "falls")
    assert session.inputs.question.index == built

    analyst.tick(analyst.outcome("A column").column.columns, "falls")
    analyst.tick(analyst.outcome("A frailty").index.grid, "pain")
    assert session.inputs.question.outcome == Outcome("falls")
    assert "not in use" in step.set_aside.text
    analyst.click(step, "Find the index instead")
    assert (session.inputs.question.outcome, deficits(session)) == (None, (Deficit.of("falls"),))


def test_people_with_one_deficit_are_not_called_frail(home, analyst):
    step = analyst.outcome()
    analyst.tick(step.index.grid, "falls")
    assert step.status().hint == "25% positive for falls"
    analyst.tick(step.index.grid, "pain")
    assert step.status().hint.endswith("frail")


def test_a_threshold_is_asked_for_until_it_is_given(home, analyst, session):
    analyst.tick(analyst.outcome().index.grid, "medicines")
    dialog = analyst.dialog()
    analyst.click(dialog, "Count this deficit")
    assert "Give the threshold" in dialog.banner.text
    analyst.type(dialog.rules[0].at_least, "5", enter=False)
    analyst.click(dialog, "Count this deficit")
    assert deficits(session) == (Deficit("medicines", (Sign("medicines", at_least=5),)),)


def test_columns_combine_into_one_graded_deficit_that_can_be_edited(home, analyst, session):
    step = analyst.outcome()
    analyst.select(step.index.grid, "indoors", "outdoors")
    analyst.click(step, "Combine 2 as one deficit…")
    dialog = analyst.dialog()
    analyst.type(dialog.name, "Walking", enter=False)
    analyst.tick(dialog.rules[0].grid, "frame")
    dialog.tabs.setCurrentIndex(1)
    analyst.edit(dialog.rules[1].grid, ["stick"], "Score", "0,5")
    analyst.click(dialog, "Count this deficit")
    expected = [1 if n % 3 == 2 else 0.5 * (n // 3 % 3 == 1) for n in range(60)]
    assert session.cohort.deficits.scores[:, 0].tolist() == expected
    assert "outdoors" not in analyst.cells(step.index.grid)
    analyst.select(step.index.grid, "Walking")
    analyst.click(step, "Set the rule…")
    analyst.click(analyst.dialog(), "Remove this column")
    analyst.click(analyst.dialog(), "Count this deficit")
    assert deficits(session) == (Deficit("Walking", (Sign("outdoors", grades=(("stick", 0.5),)),)),)


def test_choosing_answers_of_an_ordered_column_counts_them_in_full(example_session, analyst):
    step = analyst.outcome()
    analyst.select(step.index.grid, "Mobility")
    analyst.click(step, "Set the rule…")
    analyst.tick(analyst.dialog().rules[0].grid, "B")
    analyst.click(analyst.dialog(), "Count this deficit")
    assert deficits(example_session)[-1].signs[0].levels == ("C", "D")


def test_dragging_the_cut_off_is_one_edit(example_session, analyst, qtbot):
    session, step = example_session, analyst.outcome()
    histogram, before = step.index.histogram, session.study
    index = np.nanmean(session.cohort.deficits.scores, axis=1)
    first, last = (QPoint(round(histogram.x_of(value)), 90) for value in (0.21, 0.3))
    qtbot.mousePress(histogram, Qt.MouseButton.LeftButton, pos=first)
    qtbot.mouseMove(histogram, last)
    assert (step.index.cut_off.value(), session.study) == (0.3, before)
    qtbot.mouseRelease(histogram, Qt.MouseButton.LeftButton, pos=last)
    analyst.wait()
    assert head_count(step)[0] == str((index > 0.3).sum())
    assert f"severe {(index > 0.36).mean():.0%}" in histogram.accessibleDescription()
    session.undo()
    assert (session.study, step.index.cut_off.value()) == (before, 0.21)
    analyst.press(step.index.cut_off, Qt.Key.Key_Up)
    assert session.cohort.target.index_above == 0.22


def test_advice_has_its_cure(example_session, analyst):
    analyst.click(analyst.outcome().index.advice, "Take out of the index")
    assert len(deficits(example_session)) < 35


def test_the_histogram_saves_as_a_picture(example_session, analyst, answers, tmp_path):
    histogram = analyst.outcome().index.histogram
    answers.next = [tmp_path / "index.svg"]
    next(each for each in histogram.actions() if each.text() == "Save picture…").trigger()
    assert "moderate" in (tmp_path / "index.svg").read_text(encoding="utf-8")
