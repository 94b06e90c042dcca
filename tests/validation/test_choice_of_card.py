"""When the card is chosen, and what is quoted for one that was edited."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from costscreen.common.progress import no_progress
from costscreen.methods.card.edits import CardEdit
from costscreen.screens import Result, administer
from costscreen.stats.metrics import two_by_two
from costscreen.validation import Goal, MethodChoice, Settings, choose, pick, validate
from costscreen.validation.choice import on_a_computer
from costscreen.validation.edited_cards import CardEditor
from tests.cohorts import cohort_of, frailty

QUICK = {"effort": "quick", "references": False}
PAPER = Goal(on_paper=True)


def accuracy(figures):
    return figures.table.balanced_accuracy.value


def true_accuracy(test, people):
    referred = administer(test, people.values).result != Result.NEGATIVE
    return two_by_two(people.positive, referred, people.weights).balanced_accuracy.value


@cache
def short_card_and_staged():
    """With two items, a card cannot come near a test that may ask for all fourteen deficits."""
    methods = (MethodChoice("card"), MethodChoice("staged"))
    *_, last = validate(frailty(600), Settings(methods, max_items=2, **QUICK))
    return last.curves


@pytest.mark.parametrize(
    ("goal", "method"),
    [
        (PAPER, "card"),
        (replace(PAPER, target=0.93), "card"),
        (replace(PAPER, target=0.93, target_stated=True), "staged"),
        (replace(PAPER, target=0.6, target_stated=True), "card"),
        (replace(PAPER, target=0.93, target_stated=True, budget=1), "card"),
        (Goal(target=0.93), "staged"),
    ],
)
def test_the_card_gives_way_only_to_a_test_that_meets_what_was_stated(goal, method):
    assert choose(short_card_and_staged(), goal).curve.name == method


def test_better_rivals_do_not_change_what_is_quoted_for_a_card():
    curves = short_card_and_staged()
    alone = choose([curve for curve in curves if curve.name == "card"], PAPER)
    among_all = choose(curves, PAPER)
    assert (among_all.point, among_all.figures) == (alone.point, alone.figures)


def test_the_test_for_a_computer_is_the_best_that_costs_no_more():
    curves = short_card_and_staged()
    card = choose(curves, replace(PAPER, budget=2))
    curve, point = on_a_computer(curves, card)
    within = [p for p in curve.points if p.mean_cost.value <= card.figures.mean_cost.value + 1e-9]
    assert curve.name == "staged" and point in within
    assert accuracy(card.offers[point]) == max(accuracy(card.offers[p]) for p in within)
    assert on_a_computer(curves, pick(curves, curve, point, PAPER)) is None


def planted(rows, seed):
    """The first item decides nearly everything, from 0 up."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 5))
    positive = 6 * values[:, 0] + 2 * values[:, 1] + 2 * values[:, 2] + rng.logistic(size=rows) > 0
    return cohort_of(values, positive, [1] * 5)


@cache
def editable():
    cohort, goal = planted(400, 0), replace(PAPER, budget=4)
    settings = Settings((MethodChoice("card"),), goal, **QUICK)
    *_, last = validate(cohort, settings)
    choice = choose(last.curves, goal)
    return (
        last.curves,
        choice,
        CardEditor(cohort, settings, choice.curve, choice.point, no_progress),
    )


def with_edits(*variants):
    curves, choice, editor = editable()
    curves += tuple(editor.validate(edits, at, no_progress) for at, edits in enumerate(variants))
    return [pick(curves, each, each.points[0], choice.goal) for each in curves if each.edited]


def test_dropping_the_telling_item_is_quoted_at_what_it_really_costs():
    [edited] = with_edits([CardEdit("drop", "x0")])
    truth = true_accuracy(edited.test, planted(20_000, 1))
    assert truth < accuracy(editable()[1].figures) - 0.15
    assert truth - 0.08 < accuracy(edited.figures) < truth + 0.04
    assert "edited after seeing results" in edited.unmet[0]


def test_limits_far_from_the_answers_are_quoted_as_harmful():
    row = next(row for row in editable()[1].test.screen.rows if row.feature == 0)
    [edited] = with_edits([CardEdit("limits", "x0", limits=tuple(np.add(row.limits, 1.5)))])
    assert accuracy(edited.figures) < true_accuracy(edited.test, planted(20_000, 1)) + 0.04
    assert accuracy(edited.figures) < accuracy(editable()[1].figures) - 0.1


def test_a_loss_that_the_folds_did_not_feel_is_charged_to_the_rate_that_fell():
    curves, choice, editor = editable()
    edited = editor.validate([CardEdit("move", "x0", place=2)], 1, no_progress)

    def quoted(drift):
        point = replace(edited.points[0], refit=replace(edited.points[0].refit, drift=drift))
        curve = replace(edited, points=(point,))
        return pick((*curves, curve), curve, point, choice.goal).figures.table

    plain, fallen = quoted((0.1, 0.1)), quoted((0.1, -0.4))
    assert fallen.sensitivity.value == plain.sensitivity.value
    assert fallen.specificity.value < plain.specificity.value - 0.3


def test_a_test_that_asks_nothing_says_so():
    assert "asks nothing" in choose(editable()[0], replace(PAPER, budget=0)).unmet[0]


def test_the_more_edits_are_tried_the_less_is_quoted_for_the_best():
    row = next(row for row in editable()[1].test.screen.rows if row.feature == 0)
    shifts = np.linspace(-0.3, 0.3, 12)
    variants = [[CardEdit("limits", "x0", limits=tuple(row.limits + by))] for by in shifts]
    tried = with_edits(*variants)
    best = int(np.argmax([accuracy(each.point.figures) for each in tried]))
    [alone] = with_edits(variants[best])
    assert alone.point.figures == tried[best].point.figures
    assert accuracy(tried[best].figures) < accuracy(alone.figures) <= accuracy(alone.point.figures)


def test_edited_cards_never_change_the_automatic_choice():
    curves, choice, editor = editable()
    edited = editor.validate([CardEdit("move", "x0", place=2)], 1, no_progress)
    again = choose((*curves, edited), choice.goal)
    assert (again.point, again.figures) == (choice.point, choice.figures)
