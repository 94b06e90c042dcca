"""The card builder, and a clinician's edits."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from costscreen.cohort.costs import Costs, Group
from costscreen.common.errors import InputError
from costscreen.methods.budgets import budget_grid
from costscreen.methods.card import build_cards
from costscreen.methods.card.edits import (
    CardEdit,
    PlacedEdit,
    edited_draft,
    edited_test,
    placed_edits,
)
from costscreen.methods.card.plans import Planner
from costscreen.methods.method import Task
from costscreen.records import Column
from costscreen.screens import Result, administer
from costscreen.screens.card import CardItem
from tests.cohorts import YES_NO, cohort_of, curves_of, frailty, mixed

SETUPS = {
    "mixed": (mixed(500), 5, {}),
    "index": (frailty(deficits=20), 5, {}),
    "short": (frailty(), 2, {"max_items": 6}),
    "one round": (frailty(), 1, {}),
    "capped": (mixed(500, always=(2,)), 3, {"cap": 5.0}),
    "sensitive": (frailty(), 5, {"min_sensitivity": 0.9}),
}


@cache
def designed(name):
    cohort, rounds, fields = SETUPS[name]
    task = Task(cohort, budget_grid(cohort.costs, True, cap=fields.get("cap")), **fields)
    return task, build_cards(task, rounds)


def stopping_totals(card):
    """For each stop line, the totals with which runs of answers arrive at it."""
    runs, asked, arriving = {(0, 0)}, 0, []
    for line in card.stop_lines:
        for row in card.rows[asked : line.after]:
            answers = [(row.if_unknown, 1), *((points, 0) for points in row.points)]
            runs = {(a + c, b + d) for (a, b), (c, d) in product(runs, answers)}
        asked, (low, high) = line.after, line.bounds
        arriving.append({total for total, unknown in runs if unknown <= asked / 2})
        runs = {(total, n) for total, n in runs if low < total < high}
    return arriving


def assert_bounds_are_reached(card):
    *early, last = zip(card.stop_lines, stopping_totals(card), strict=True)
    for line, totals in early:
        bounds = {line.clear_at, line.refer_at} - {None}
        assert bounds and bounds <= totals
    assert last[0].refer_at in last[1] and min(last[1]) <= last[0].clear_at


@pytest.mark.parametrize("name", SETUPS)
def test_a_card_keeps_the_limits_of_one_page(name):
    task, tests = designed(name)
    for card in {test.screen for test in tests}:
        assert len(set(card.items)) == len(card.rows) <= task.max_items
        assert len(card.stop_lines) <= SETUPS[name][1]
        for row in card.rows:
            assert min(row.points) == 0 and {*row.points, row.if_unknown} <= set(range(6))
            assert len(row.limits) <= 3
            assert all(float(f"{limit:.2g}") == limit for limit in row.limits)
            if task.cohort.features[row.feature].kind != "category":
                assert list(row.points) in (sorted(row.points), sorted(row.points)[::-1])
    assert max(len(test.screen.stop_lines) for test in tests) >= min(2, SETUPS[name][1])


@pytest.mark.parametrize("name", SETUPS)
def test_every_printed_bound_is_reached_by_some_run_of_answers(name):
    for test in set(designed(name)[1]):
        if test.screen.form(test).rounds[-1].gate.only_result is None:
            assert_bounds_are_reached(test.screen)


@pytest.mark.parametrize("name", SETUPS)
def test_budgets_are_kept_and_used(name):
    task, tests = designed(name)
    costs = [administer(test, task.cohort.values).cost for test in tests]
    assert all(cost.mean() <= most + 1e-6 for cost, most in zip(costs, task.budgets, strict=True))
    assert max(cost.max() for cost in costs) <= (task.cap or np.inf)
    assert costs[-1].mean() > costs[0].mean() + 1


def test_few_people_get_round_limits():
    rng = np.random.default_rng(0)
    age = rng.normal(85, 7, 400).round()
    cohort = cohort_of(age[:, None], age + rng.normal(0, 4, 400) > 88, (1,))
    [test] = build_cards(Task(cohort, (1,)), 1)
    limits = test.screen.rows[0].limits
    assert limits and not any(limit % 5 for limit in limits)


def test_a_deficit_never_lowers_the_total():
    rows = [row for test in designed("index")[1] for row in test.screen.rows if row.feature]
    assert {row.points[0] for row in rows} == {0}


def test_an_item_marked_always_is_asked_first_though_it_tells_nothing():
    task, tests = designed("capped")
    for test in tests:
        assert (administer(test, task.cohort.values).round_asked[:, 2] == 1).all()


def test_a_group_charge_steers_the_card_to_an_equal_item_without_one():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(600, 1))
    values, positive = signal + rng.normal(0, 0.3, (600, 2)), signal[:, 0] > 0
    for charged in (0, 1):
        costs = Costs((1.0, 1.0), (Group("notes", 5.0, (charged,)),))
        (test,) = build_cards(Task(cohort_of(values, positive, costs), (1.0,)), 5)
        assert test.screen.items == (1 - charged,)


def test_planted_points_are_found_on_the_coarsest_scale():
    rng = np.random.default_rng(0)
    values = rng.integers(2, size=(6000, 4)).astype(float)
    positive = values @ [2, 1, 1, 0] - 2 + rng.logistic(size=6000) > 0
    columns = [Column(f"x{n}", "yes_no", YES_NO) for n in range(4)]
    (test,) = build_cards(Task(cohort_of(values, positive, [0] * 4, columns), (0.0,)), 5)
    assert {row.feature: row.points for row in test.screen.rows} == {
        0: (0, 2),
        1: (0, 1),
        2: (0, 1),
    }


def test_a_minimum_sensitivity_holds_in_new_people():
    tests, new = designed("sensitive")[1], frailty(5000, seed=1)
    for test in set(tests):
        assert (administer(test, new.values).result[new.positive] != Result.NEGATIVE).mean() > 0.9
    assert (administer(tests[-1], new.values).result[~new.positive] == Result.NEGATIVE).mean() > 0.7


@pytest.mark.parametrize(("sensitivity", "result"), [(None, "not frail"), (0.9, "frail")])
def test_with_nothing_affordable_everyone_has_one_result_and_no_bound(sensitivity, result):
    cohort = replace(mixed(), costs=Costs((1.0,) * 7))
    (test,) = build_cards(Task(cohort, (0.0,), min_sensitivity=sensitivity), 5)
    (only,) = test.screen.form(test).rounds
    assert only.gate.words(test.target, True) == f"Any total: likely {result}."
    assert set(administer(test, cohort.values).result) == {Result(sensitivity is not None)}


@pytest.mark.parametrize(
    ("method", "options", "rounds"), [("staged", {"rounds": 3}, 3), ("genetic", {}, 1)]
)
def test_points_make_cards_in_no_more_rounds_than_the_method_had(method, options, rounds):
    _, cards = curves_of(frailty(300), method, options, score_cards=True, effort="quick")
    assert max(len(point.test.screen.stop_lines) for point in cards.points) == rounds


def test_a_card_made_from_some_items_has_no_others():
    among = np.arange(15) % 2 == 1
    (test,) = build_cards(Task(frailty(), (9.0,)), 5, among)
    assert len(test.screen.items) > 2 and among[list(test.screen.items)].all()


def edited(name, budget, *edits):
    task, _ = designed(name)
    (test,) = build_cards(replace(task, budgets=(budget,)), 5)
    names = [test.features[item].name for item in test.screen.items]
    edits = [replace(edit, item=names[edit.item]) for edit in edits]
    changes = placed_edits(test, test.screen.rows, edits)
    return test, edited_test(Planner(task, 5), test, changes, budget)


@pytest.mark.parametrize("name", ["index", "sensitive"])
@pytest.mark.parametrize("budget", [1.5, 3.0, 6.0])
@pytest.mark.parametrize("place", [0, 2])
def test_dropping_an_item_keeps_the_rest_within_reach_and_near_the_budget(name, budget, place):
    before, after = edited(name, budget, CardEdit("drop", place))
    rows = before.screen.rows
    assert after.screen.rows == rows[:place] + rows[place + 1 :]
    assert_bounds_are_reached(after.screen)
    given = administer(after, SETUPS[name][0].values)
    assert given.round_asked[:, after.screen.items[-1]].any()
    assert place == 0 or given.cost.mean() <= 1.2 * budget


def test_a_moved_item_takes_its_line_and_the_rest_keep_their_order():
    before, after = edited("index", 2.0, CardEdit("move", -1, place=2))
    first, *middle, last = before.screen.rows
    assert after.screen.rows == (first, last, *middle)


def test_new_limits_change_neither_points_nor_bounds():
    limits = edited("mixed", 0.0)[0].screen.rows[0].limits
    moved = tuple(limit + 0.25 for limit in limits)
    before, after = edited("mixed", 0.0, CardEdit("limits", 0, limits=moved))
    assert after.screen.rows == (replace(before.screen.rows[0], limits=moved),)
    assert after.screen.stop_lines[-1].bounds == before.screen.stop_lines[-1].bounds


AGE, FALLS, COLOUR = (
    CardItem(0, (70.0, 83.0), (0, 1, 2), 1),
    CardItem(3, (), (0, 2), 1),
    CardItem(2, (), (0, 1, 0), 0),
)


@pytest.mark.parametrize(
    ("edits", "draft", "words"),
    [
        ([CardEdit("drop", "x5")], (AGE, FALLS), "x5"),
        ([CardEdit("drop", "x2")], (COLOUR, AGE), "always"),
        ([CardEdit("drop", "x0"), CardEdit("drop", "x3")], (AGE, FALLS), "at least one item"),
        ([CardEdit("move", "x0", place=3)], (AGE, FALLS), "no line 3"),
        ([CardEdit("limits", "x3", limits=(1,))], (AGE, FALLS), "not scored in bands"),
        ([CardEdit("limits", "x0", limits=(80,))], (AGE,), "2 limits"),
        ([CardEdit("limits", "x0", limits=(80, 70))], (AGE,), "lowest first"),
        ([CardEdit("limits", "x0", limits=(70, np.nan))], (AGE,), "lowest first"),
    ],
)
def test_an_edit_that_does_not_fit_is_refused(edits, draft, words):
    with pytest.raises(InputError, match=words):
        placed_edits(designed("capped")[1][0], draft, edits)


@pytest.mark.parametrize(
    ("edit", "required", "expected"),
    [
        (CardEdit("drop", "x0"), (), (FALLS,)),
        (CardEdit("drop", "x0"), (2,), (FALLS, COLOUR)),
        (CardEdit("move", "x0", place=1), (), (COLOUR, FALLS)),
        (CardEdit("limits", "x0", limits=(70, 80)), (), (FALLS, COLOUR)),
    ],
)
def test_in_a_fold_that_lacks_the_item_its_nearest_place_stands_in(edit, required, expected):
    assert edited_draft((FALLS, COLOUR), PlacedEdit(edit, AGE, 4), required) == expected


def test_in_a_fold_only_the_limit_nearest_to_the_changed_one_moves():
    change = PlacedEdit(CardEdit("limits", "x0", limits=(70.0, 80.0)), AGE, 0)
    (item,) = edited_draft((replace(AGE, limits=(65.0, 85.0)),), change, ())
    assert item.limits == (65, 80)
