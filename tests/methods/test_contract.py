"""What every method owes, whichever way it works."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from costscreen.cohort.costs import Costs
from costscreen.common.progress import Cancelled
from costscreen.methods.budgets import budget_grid
from costscreen.methods.conversions import conversions_for
from costscreen.methods.method import Task
from costscreen.methods.registry import METHODS
from costscreen.records import BLANK_ANSWER
from costscreen.screening.screen_file import can_save
from costscreen.screens import Result, administer
from tests.cohorts import frailty, mixed

# These give one test, whatever the budget.
UNBUDGETED = {"free-only", "all-features", "count-deficits"}
ALWAYS, CAP = 2, 6.0
VARIANTS = {name: (name, {}, None) for name in METHODS} | {
    "genetic svm": ("genetic", {"classifier": "svm"}, None),
    "genetic tree": ("genetic", {"classifier": "tree"}, None),
    "genetic selected": ("genetic", {"low_cost": "selected", "fitness": "accuracy"}, None),
    "genetic points": ("genetic", {}, "staged"),
    "staged rounds": ("staged", {"rounds": 2}, None),
    "staged points": ("staged", {}, "staged"),
    "icare distilled": ("icare", {}, "staged"),
    "icare flowchart": ("icare", {}, "flowchart"),
}
every_variant = pytest.mark.parametrize("variant", VARIANTS)


def people_for(variant, rows, seed):
    if variant == "count-deficits":
        cohort = frailty(rows, seed)
        return replace(cohort, costs=replace(cohort.costs, always=(ALWAYS,)))
    return mixed(rows, seed, always=(ALWAYS,))


def design(variant, cohort, **task_fields):
    name, options, form = VARIANTS[variant]
    method = METHODS[name]
    options = method.options(**options)
    budgets = budget_grid(cohort.costs, method.adaptive, cap=task_fields.get("cap"))
    task = Task(cohort, budgets[:-1:3] + budgets[-1:], seed=1, effort=0.3, **task_fields)
    tests = method.design(task, options)
    for conversion in conversions_for(method, options, True, form) if form else ():
        tests = conversion.convert(task, tests)
    return task.budgets, tests


@cache
def designed(variant):
    return design(variant, people_for(variant, 400, 0), cap=CAP)


@every_variant
def test_keeps_to_budgets_cap_and_required_features(variant):
    new = people_for(variant, 1000, 1)
    for budget, test in zip(*designed(variant), strict=True):
        results = administer(test, new.values)
        asked = results.round_asked > 0
        assert asked[:, ALWAYS].all()
        assert set(np.flatnonzero(asked.any(axis=0))) <= set(test.screen.items)
        assert ((results.risk >= 0) & (results.risk <= 1)).all()
        if variant not in UNBUDGETED:
            assert results.cost.max() <= CAP
            assert results.cost.mean() <= 1.1 * budget + 0.3


@every_variant
def test_learns_the_planted_signal(variant):
    new = people_for(variant, 1000, 1)
    results = administer(designed(variant)[1][-1], new.values)
    least = {"free-only": 0.52, "random": 0.65}.get(variant, 0.75)
    assert roc_auc_score(new.positive, results.risk) > least
    assert results.risk.mean() == pytest.approx(new.positive.mean(), abs=0.08)


@every_variant
def test_a_result_rests_only_on_what_was_asked_of_that_person(variant):
    tests = designed(variant)[1]
    test, new = tests[len(tests) // 2], people_for(variant, 60, 2)
    first = administer(test, new.values)
    scrambled = np.where(first.round_asked > 0, new.values, new.values[::-1])
    second = administer(test, scrambled[:25])
    assert (second.round_asked == first.round_asked[:25]).all()
    assert second.risk == pytest.approx(first.risk[:25], abs=1e-5)


@every_variant
def test_the_same_seed_gives_the_same_tests_however_often_a_persons_rows_are_repeated(variant):
    cohort, new = people_for(variant, 400, 0), people_for(variant, 100, 3).values
    repeated = cohort.take(np.repeat(np.arange(400), np.where(cohort.positive, 4, 1)))
    for first, second in zip(
        designed(variant)[1], design(variant, repeated, cap=CAP)[1], strict=True
    ):
        assert first.cutoff == second.cutoff
        assert (administer(first, new).risk == administer(second, new).risk).all()


@every_variant
def test_more_visits_by_the_ill_raise_neither_risks_nor_the_cutoff(variant):
    cohort, new = people_for(variant, 400, 0), people_for(variant, 1000, 1)
    visits = cohort.take(np.repeat(np.arange(400), np.where(cohort.positive, 4, 1)))
    visits.values[:, 0] += np.random.default_rng(0).normal(0, 0.1, len(visits))
    test = design(variant, visits, cap=CAP)[1][-1]
    assert visits.positive.mean() > cohort.prevalence + 0.25
    assert administer(test, new.values).risk.mean() == pytest.approx(new.prevalence, abs=0.08)
    assert variant == "count-deficits" or test.cutoff == pytest.approx(cohort.prevalence, abs=0.1)


@pytest.mark.parametrize("variant", [name for name in VARIANTS if name != "count-deficits"])
def test_a_blank_that_is_said_to_be_an_answer_is_learned(variant):
    def with_blanks(seed):
        cohort = mixed(300, seed, always=(5,))
        cohort.values[:, 5] = np.where(cohort.positive, cohort.values[:, 6], BLANK_ANSWER)
        cohort.values[:, :5] = np.random.default_rng(seed).integers(2, size=(300, 5))
        column = replace(cohort.features[5], blank_answer="Not needed")
        return replace(cohort, features=(*cohort.features[:5], column, cohort.features[6]))

    test, new = design(variant, with_blanks(0))[1][-1], with_blanks(1)
    assert roc_auc_score(new.positive, administer(test, new.values).risk) > 0.9


@every_variant
def test_someone_with_no_answers_is_incomplete(variant):
    test = designed(variant)[1][-1]
    results = administer(test, np.full((1, len(test.features)), np.nan))
    assert results.result[0] == Result.INCOMPLETE
    assert results.cost[0] > 0


@every_variant
def test_only_what_a_workbook_can_hold_is_called_exportable(variant):
    name, _, form = VARIANTS[variant]
    if METHODS[name].exportable or form:
        assert all(test.screen.printable and can_save(test.screen) for test in designed(variant)[1])


@pytest.mark.parametrize("variant", [name for name in VARIANTS if name not in UNBUDGETED])
def test_can_be_cancelled(variant):
    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        design(variant, mixed(60), progress=cancel)


@pytest.mark.parametrize("variant", [name for name in VARIANTS if name != "count-deficits"])
@pytest.mark.parametrize("price", [0.0, 1.0])
def test_copes_with_a_tiny_separable_cohort_and_a_blank_column(variant, price):
    cohort = mixed(24)
    cohort.values[:, 5] = np.nan
    cohort.values[:, 1] = cohort.positive + cohort.values[:, 0] / 100
    cohort = replace(cohort, costs=Costs((price,) * 7))
    for test in design(variant, cohort, min_sensitivity=0.9 if price else None)[1]:
        assert np.isfinite(administer(test, cohort.values).risk).all()
