from dataclasses import replace

import numpy as np
import pytest

from costscreen.methods.method import Task
from costscreen.methods.staged import STAGED, StagedOptions
from costscreen.screens import Result, administer
from costscreen.validation import Goal
from tests.cohorts import accuracy_at, cohort_of, curves_of, frailty, mixed


def test_it_matches_a_fixed_list_of_twice_the_cost():
    cohort = frailty(1500)
    (staged,), (fixed,) = curves_of(cohort, "staged"), curves_of(cohort, "greedy")
    assert accuracy_at(staged, 4) > accuracy_at(fixed, 8) - 0.015


@pytest.mark.parametrize("make", [frailty, mixed])
def test_the_risk_on_stopping_is_calibrated_in_new_people(make):
    (test,) = STAGED.design(Task(make(4000), (3.0,)), StagedOptions())
    new = make(40_000, seed=1)
    results = administer(test, new.values)
    assert len(np.unique(results.round_asked.max(axis=1))) > 2
    for band in np.array_split(np.argsort(results.risk), 8):
        assert results.risk[band].mean() == pytest.approx(new.positive[band].mean(), abs=0.04)


def test_an_early_stop_gives_the_result_of_its_side():
    cohort = frailty()
    for test in STAGED.design(Task(cohort, (1.0, 4.0), min_sensitivity=0.95), StagedOptions()):
        for stage in test.screen.stages[:-1]:
            cut = stage.calibration.score_at(test.cutoff)
            assert stage.stop_below <= cut + 1e-9 and cut - 1e-9 <= stage.stop_above


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_it_can_work_in_a_few_rounds(rounds):
    cohort = frailty()
    (test,) = STAGED.design(Task(cohort, (5.0,)), StagedOptions(rounds))
    results = administer(test, cohort.values)
    assert 1 < results.round_asked.max() <= 1 + rounds
    assert 4 < results.cost.mean() <= 5


def test_a_minimum_sensitivity_holds_in_held_out_people():
    (curve,) = curves_of(frailty(1500), "staged", goal=Goal(min_sensitivity=0.95))
    assert np.median([point.figures.table.sensitivity.value for point in curve.points]) >= 0.95
    assert curve.at_budget(5).figures.table.specificity.value > 0.7


def test_it_follows_a_risk_that_is_high_at_both_ends():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 3))
    cohort = cohort_of(values, np.abs(values[:, 1]) + 0.2 * rng.normal(size=3000) > 1.2, [1] * 3)
    assert accuracy_at(curves_of(cohort, "staged")[0], 1.5) > 0.88


@pytest.mark.parametrize("seed", range(4))
def test_no_deficit_lowers_the_score(seed):
    for test in STAGED.design(Task(frailty(120, seed), (2.0, 5.0, 14.0)), StagedOptions()):
        weights = np.array([stage.weights for stage in test.screen.stages])
        present = [term.feature > 0 and term.shape == "is" for term in test.screen.terms]
        assert (weights[:, present] >= 0).all()


def test_counting_until_settled_is_exact_even_at_a_tie():
    cohort = frailty(800, deficits=12, blanks=0.05)
    cohort = replace(cohort, target=replace(cohort.target, index_above=0.25))
    assert (np.nanmean(cohort.deficits.scores, axis=1) == 0.25).any()
    (point,) = curves_of(cohort, "count-deficits")[0].points
    assert ((point.held_out.result == Result.POSITIVE) == cohort.positive).all()
    assert point.figures.mean_cost.value < 10


def test_deficits_count_against_an_outcome_that_names_the_well():
    cohort = frailty()
    (curve,) = curves_of(replace(cohort, labels=1 - cohort.labels), "staged")
    assert accuracy_at(curve, 10) > 0.9


def test_a_budget_below_a_dear_best_item_buys_it_for_those_in_doubt():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 2))
    positive = values @ [0.5, 2.5] + rng.logistic(size=3000) > 0
    curve = curves_of(cohort_of(values, positive, [1, 10]), "staged")[0]
    assert curve.at_budget(10).test.screen.items == (1,)
    assert curve.at_budget(7).test.screen.items == (0, 1)
    assert curve.at_budget(7).figures.table.balanced_accuracy.value > 0.64
