"""The Design step's three questions, the way between card and computer, and banners."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from costscreen.app.steps import STEPS
from costscreen.app.steps.design import DesignStep
from costscreen.app.steps.test import TestStep
from costscreen.study import Picked
from costscreen.validation import Goal


@pytest.fixture
def step(card_session, analyst):
    return analyst.step(DesignStep)


def goal(step):
    return step.session.inputs.settings.goal


def test_it_opens_with_three_questions_and_the_rest_is_advanced(step, analyst):
    words = analyst.reads(step.settings)
    assert [line for line in words.splitlines() if line.endswith("?")] == [
        "Paper or computer?",
        "How much time for each resident?",
        "How many of those who are frail may be missed?",
    ]
    assert sum(box.isVisible() for box in step.settings.findChildren(QLineEdit)) == 2
    analyst.click(step, "▸ Advanced")
    assert all(field.isVisible() for field in step.settings.fields.values())
    analyst.type(step.settings.fields["max_items"].box, "4")
    assert step.session.inputs.settings.max_items == 4
    step.session.edit_question("Unit", costs=replace(step.session.inputs.question.costs, unit="$"))
    assert "screening cost?" in analyst.reads(step.settings)


def test_paper_or_computer_needs_no_run_and_drops_a_pick(step, analyst):
    session = step.session
    session.edit("Pick", session.study.with_pick(Picked("staged", 1)))
    analyst.click(step, "A computer")
    assert (goal(step).on_paper, session.study.current.picked, session.stale) == (
        False,
        None,
        False,
    )
    session.edit("Pick", session.study.with_pick(Picked("staged", 1)))
    analyst.click(step, "Paper: a one-page card")
    assert (session.chosen.choice.curve.name, session.stale) == ("card", False)


def test_so_many_missed_is_a_minimum_sensitivity(step, analyst):
    field = step.settings.questions.missed
    analyst.type(field.box, "7")
    assert (goal(step).min_sensitivity, field.box.text(), step.session.stale) == (0.93, "7", True)
    analyst.type(field.box, "100")
    assert field.fault.text() and goal(step).min_sensitivity == 0.93
    analyst.type(field.box, "")
    assert (goal(step).min_sensitivity, step.session.stale) == (None, False)


def test_a_typed_target_is_stated_even_if_it_is_the_usual_one(step, analyst):
    analyst.type(step.settings.questions.budget.box, "")
    analyst.type(step.settings.fields["target"].box, "85")
    assert goal(step) == Goal(on_paper=True, target_stated=True)
    analyst.type(step.settings.fields["target"].box, "")
    assert goal(step) == Goal(on_paper=True)


def test_asking_for_paper_gives_an_old_study_the_card(designed_session, analyst):
    step = analyst.step(DesignStep)
    analyst.click(step, "A computer")
    assert not designed_session.stale
    analyst.click(step, "Paper: a one-page card")
    assert [each.name for each in designed_session.inputs.settings.methods] == ["card", "staged"]
    assert step.status().state == "stale"


@pytest.mark.parametrize("kind", [DesignStep, TestStep])
def test_one_click_takes_the_test_on_a_computer_and_one_comes_back(card_session, analyst, kind):
    step, card = analyst.step(kind), card_session.chosen
    assert card.words.on_a_computer.startswith("At the same cost")
    assert card.words.on_a_computer in analyst.reads(step)
    analyst.click(step, "Use the test on a computer")
    choice = card_session.chosen.choice
    assert choice.curve.name == "staged"
    assert choice.point.mean_cost.value <= card.choice.figures.mean_cost.value + 1e-6
    analyst.click(step, "Back to the card")
    assert card_session.chosen.choice.point is card.choice.point
    assert not card_session.chosen.choice.by_hand


def test_the_card_is_found_from_a_study_that_opens_on_another_test(session, card_study, analyst):
    session.reset(card_study.with_pick(Picked("staged", 1)))
    step = analyst.step(TestStep)
    assert step.tabs.currentWidget().title == "Summary"
    analyst.click(step, "Back to the card")
    assert session.chosen.choice.point is card_study.choice().point
    assert step.tabs.currentWidget().title == "Form"


def places(step):
    controls = (*step.findChildren(QAbstractButton), *step.findChildren(QLineEdit))
    outside = [each for each in controls if not step.header.notices.isAncestorOf(each)]
    return {each: each.mapTo(step, QPoint()) for each in outside if each.isVisible()}


@pytest.mark.parametrize("kind", STEPS)
def test_a_banner_moves_no_control_and_a_long_one_can_be_read(card_session, analyst, answers, kind):
    step = analyst.step(kind)
    step.banner.clear()
    analyst.wait()
    before, long = places(step), "A long warning. " * 60
    for text in ("A short warning.", long):
        step.banner.say(text, "warning", ("Mend it", lambda: None))
        analyst.wait()
        assert places(step) == before != {}
        assert step.banner.more.isVisible() == (text is long)
    analyst.click(step, "Read all")
    assert long in answers.asked[-1]


def test_going_stale_moves_no_question(step, analyst):
    box = step.settings.questions.missed.box
    before = box.mapTo(step, QPoint())
    analyst.type(box, "5")
    assert step.banner.isVisible() and box.mapTo(step, QPoint()) == before
