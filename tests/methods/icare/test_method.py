from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from costscreen.cohort import Group
from costscreen.common.progress import Cancelled
from costscreen.methods.icare import (
    EGUIDED,
    FORWARD,
    GLOBAL_SHAP,
    ICARE,
    LASSO,
    IcareOptions,
    adviser,
)
from costscreen.methods.method import Task
from costscreen.screens import Known, Result, administer


def design(cohort, budgets=(1.0,), options=None, **task):
    return ICARE.design(Task(cohort, budgets, **task), IcareOptions(**options or {}))


def accuracy(test, cohort):
    return ((administer(test, cohort.values).result != Result.NEGATIVE) == cohort.positive).mean()


def test_each_person_is_asked_what_tells_most_about_them(two_kinds):
    (test,), new = design(two_kinds(), options={"local_risk": True}, cap=1), two_kinds(seed=1)
    asked, x = administer(test, new.values).round_asked > 0, new.values[:, 0]
    assert asked[x < 0.4, 1].all()
    assert asked[x > 0.6, 2].all()
    assert not asked[:, 3].any()
    assert accuracy(test, new) > 0.88


@pytest.mark.parametrize("options", [{}, {"stop": "confidence"}, {"weights": "paper"}])
def test_mean_costs_meet_their_budgets(two_kinds, options):
    budgets, cohort = (0.0, 0.5, 1.0, 1.3), two_kinds()
    for budget, test in zip(budgets, design(cohort, budgets, options), strict=True):
        assert budget - 0.02 <= administer(test, cohort.values).cost.mean() <= budget + 1e-6
        new = administer(test, two_kinds(seed=1).values)
        assert new.cost.mean() == pytest.approx(budget, abs=0.15)


def test_people_with_the_same_answers_do_not_overrun_a_budget_together(two_kinds):
    cohort = two_kinds(prices=(1, 1, 1, 1))
    cohort = replace(cohort, values=cohort.values.round())
    budgets = (0.5, 1.0, 1.4, 2.2)
    for budget, test in zip(budgets, design(cohort, budgets), strict=True):
        assert administer(test, cohort.values).cost.mean() <= budget + 1e-6


def test_always_cap_and_group_charges_are_honoured(two_kinds):
    cohort = two_kinds(always=(3,), groups=(Group("blood", 5, (2,)),))
    results = administer(design(cohort, (6.0,), cap=6)[0], cohort.values)
    assert (results.round_asked[:, 3] == 1).all()
    assert results.round_asked[:, 1].any()
    assert not results.round_asked[:, 2].any()


def test_a_dear_feature_waits_for_a_cheap_one(two_kinds):
    (test,) = design(two_kinds(prices=(0, 1, 40, 40)), (30.0,))
    ranked = test.screen.recommendations(np.array([0.5, 0, 0, 0]), np.arange(4) == 0)
    assert [(each.feature, each.cost) for each in ranked] == [(1, 1), (2, 40), (3, 40)]


def test_minimum_sensitivity_holds_in_new_people(two_kinds):
    (test,), new = design(two_kinds(600), min_sensitivity=0.95), two_kinds(1000, seed=1)
    referred = administer(test, new.values).result != Result.NEGATIVE
    assert referred[new.positive].mean() >= 0.94
    assert not referred.all()


def test_blanks_work_and_nobody_stops_while_mostly_unobtainable(two_kinds):
    cohort = two_kinds(blanks=0.15)
    (test,) = design(cohort)
    assert accuracy(test, two_kinds(seed=1)) > 0.7
    results = administer(test, cohort.values)
    assert np.isfinite(results.risk).all()
    incomplete = results.result == Result.INCOMPLETE
    assert incomplete.any()
    assert (results.round_asked[incomplete] > 0).all()


@pytest.mark.parametrize("weights", ["smooth", "paper"])
def test_a_member_of_the_pool_cannot_look_themselves_up(two_kinds, weights):
    cohort = two_kinds(prices=(0, 0, 0, 0))
    cohort = replace(cohort, labels=np.random.default_rng(3).integers(2, size=len(cohort)))
    (test,) = design(cohort, (0.0,), {"weights": weights, "local_risk": True})
    scores = test.screen.adviser.advise(Known(cohort.values, np.ones((300, 4), bool))).score
    assert ((scores > 0) == cohort.positive).mean() < 0.6


def test_a_sampled_pool_still_gives_calibrated_risks(two_kinds):
    def rare(people, seed):
        cohort = two_kinds(people, seed)
        return cohort.take(np.flatnonzero(~cohort.positive | (np.arange(people) % 12 == 0)))

    (test,), new = design(rare(6000, 0), options={"pool_size": 300}, effort=0.3), rare(3000, 1)
    assert test.screen.adviser.pool.matrix.shape[1] == 300
    assert administer(test, new.values).risk.mean() == pytest.approx(new.positive.mean(), abs=0.015)


def test_results_depend_on_neither_the_memo_nor_threads(two_kinds, monkeypatch):
    budgets, people = (0.5, 1.0, 2.0), two_kinds(seed=1).values
    with ThreadPoolExecutor(3) as threads:
        tests = design(two_kinds(), budgets)
        shared = list(threads.map(lambda test: administer(test, people), tests))
    monkeypatch.setattr(adviser, "_MOST_REMEMBERED", 0)
    for test, results in zip(design(two_kinds(), budgets), shared, strict=True):
        alone = administer(test, people[::-1])
        assert np.array_equal(alone.risk[::-1], results.risk)
        assert np.array_equal(alone.round_asked[::-1], results.round_asked)


def test_it_can_be_cancelled_part_way(two_kinds):
    def progress(done):
        if 0 < done < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        design(two_kinds(600), progress=progress)


def test_the_forest_makes_a_working_screen(two_kinds):
    cohort = two_kinds(60)
    (test,) = design(cohort, options={"model": "forest"}, cap=1)
    assert accuracy(test, two_kinds(25, seed=1)) > 0.65


@pytest.mark.parametrize("method", [GLOBAL_SHAP, FORWARD, LASSO, EGUIDED], ids=lambda m: m.name)
def test_comparators_take_the_cheap_telling_feature_first_and_noise_last(two_kinds, method):
    cohort = two_kinds(prices=(0, 4, 1, 4))
    first, second = method.design(Task(cohort, (1.0, 5.0), cap=5), method.options())
    shares = [(administer(t, cohort.values).round_asked > 0).mean(axis=0) for t in (first, second)]
    assert shares[0][2] > 0.7
    assert shares[1][1] > 0.5
    assert shares[1][3] < 0.05


def test_a_table_copied_three_times_gives_the_same_figures(data):
    def figures(times):
        cohort = data.heart_failure(times)
        (test,) = design(cohort, (3.0,))
        return len(cohort), administer(test, cohort.values).risk.tolist()

    assert figures(3) == figures(1)
