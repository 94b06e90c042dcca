from itertools import combinations

import numpy as np
import pytest

from costscreen.cohort.costs import Costs, Group
from costscreen.common.errors import InputError
from costscreen.common.progress import no_progress
from costscreen.methods.budgets import budget_grid
from costscreen.methods.genetic import GENETIC, GeneticOptions
from costscreen.methods.genetic.search import Search
from costscreen.methods.method import Task
from costscreen.methods.options import parse_options
from tests.cohorts import accuracy_at, cohort_of, curves_of, frailty


def test_the_search_finds_the_optimum_at_every_budget():
    rng = np.random.default_rng(0)
    pairs = rng.normal(size=(10, 10))
    costs = Costs(tuple(rng.integers(1, 4, 10) * 1.0), (Group("blood", 2, (0, 1, 2)),))

    def loss(features):
        return float(features @ pairs @ features - features.sum())

    budgets = (3, 6, 9, 12)
    search = Search(loss, costs, np.zeros(10, bool), np.ones(10, bool), budgets, rng)
    search.run([], 50, 30, no_progress)
    every = [np.isin(range(10), some) for n in range(11) for some in combinations(range(10), n)]
    for budget, found in zip(budgets, search.best, strict=True):
        assert costs.of(found) <= budget
        assert loss(found) == min(loss(each) for each in every if costs.of(each) <= budget)


@pytest.mark.parametrize(
    ("scenario", "free"), [("all", {0, 1, 2}), ("deficits", {1, 2}), ("none", set())]
)
def test_each_scenario_brings_its_free_features(scenario, free):
    cohort = frailty()
    cohort = cohort_of(
        cohort.values,
        cohort.positive,
        [0] * 3 + [1] * 12,
        cohort.features,
        deficits=cohort.deficits,
    )
    (test,) = GENETIC.design(Task(cohort, (3.0,)), GeneticOptions(low_cost=scenario))
    assert set(test.screen.items) & {0, 1, 2} == free
    assert len(test.screen.items) == len(free) + 3


@pytest.mark.parametrize("scenario", ["useful", "selected"])
def test_free_features_that_add_nothing_are_mostly_dropped(scenario):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(600, 14))
    positive = values[:, 0] + values[:, 13] + rng.normal(size=600) > 0
    cohort = cohort_of(values, positive, [0] * 13 + [1])
    (test,) = GENETIC.design(Task(cohort, (1.0,)), GeneticOptions(low_cost=scenario))
    assert {0, 13} <= set(test.screen.items)
    assert len(test.screen.items) <= 7


def test_budgets_cover_every_whole_cost_and_the_one_asked_for():
    assert budget_grid(Costs((0, 1, 1, 1)), False, budget=1.5) == (0, 1, 1.5, 2, 3)
    assert budget_grid(Costs((2, 1, 1, 1), always=(0,)), False, cap=4) == (2, 3, 4)


def test_options_are_read_from_text_and_checked():
    options = parse_options("genetic", GeneticOptions, {"population": "8", "fit_index": "false"})
    assert (options.population, options.fit_index) == (8, False)
    for wrong in ({"population": "2"}, {"classifier": "forest"}, {"size": "3"}):
        with pytest.raises(InputError, match=next(iter(wrong))):
            parse_options("genetic", GeneticOptions, wrong)


def test_it_beats_the_papers_search_on_the_residents_task(data):
    cohort, costs = data.task("residents", "frail"), (10, 15)
    if data.real:
        (curve,), to_beat = curves_of(cohort, "genetic"), (0.849, 0.871)
    else:
        # The paper's search has no figures here, so a search must clearly beat a random order.
        (curve,) = curves_of(cohort, "genetic", folds=3, effort="quick")
        to_beat = accuracy_at(curves_of(cohort, "random", folds=3)[0], costs) + 0.02
    assert (accuracy_at(curve, costs) > to_beat).all()
