"""The one-page card: python -m benchmarks.card [accuracy|variants|small|fasterrisk]..."""

import time
from importlib.util import find_spec

import numpy as np

from benchmarks.staged import mean_accuracy
from benchmarks.support import accuracy_at, curves_of, load_task, print_table, run_parts
from costscreen.methods.method import Task
from costscreen.methods.registry import METHODS
from costscreen.screens import Result, administer

COSTS = {"residents": (2, 3, 5), "older-adults": (10, 20), "diabetes": (11,), "heart": (8,)}


def accuracy_rows():
    for task, costs in COSTS.items():
        cohort = load_task(task)
        card, staged = (mean_accuracy(cohort, method, costs)[0] for method in ("card", "staged"))
        start = time.process_time()
        curves_of(cohort, "card")
        seconds = time.process_time() - start
        for cost, ours, theirs in zip(costs, card, staged, strict=True):
            yield task, cost, f"{ours:.4f}", f"{theirs:.3f}", f"{seconds:.1f} s"


def accuracy():
    print_table(["task", "mean cost", "card", "staged", "card's validated curve"], accuracy_rows())


def variants():
    cohort, costs = load_task("residents"), (2, 3, 5)
    found = {
        "12 items": mean_accuracy(cohort, "card", costs, max_items=12)[0],
        "8 items": mean_accuracy(cohort, "card", costs, max_items=8)[0],
        "3 rounds": mean_accuracy(cohort, "card", costs, {"rounds": 3})[0],
        "1 round": mean_accuracy(cohort, "card", costs, {"rounds": 1})[0],
    }
    rows = ((name, *(f"{each:.3f}" for each in row)) for name, row in found.items())
    print_table(["residents, at a mean cost of", *map(str, costs)], rows)


def small_rows(budgets):
    cohort = load_task("older-adults")
    for minimum in (None, 0.9):
        for method in (METHODS["card"], METHODS["staged"]):
            found = []
            for seed in range(60):
                rows = np.random.default_rng(seed).permutation(len(cohort))
                task = Task(cohort.take(rows[:600]), budgets, seed, min_sensitivity=minimum)
                new = cohort.take(rows[600:])
                for test in method.design(task, method.options()):
                    referred = administer(test, new.values).result != Result.NEGATIVE
                    found.append(rates(referred, new.positive))
            by_budget = np.reshape(found, (-1, len(budgets), 2)).swapaxes(0, 1)
            for budget, each in zip(budgets, by_budget, strict=True):
                kept = f"{(each[:, 0] >= minimum).sum()} of {len(each)}" if minimum else ""
                yield minimum or "none", method.name, budget, *each.mean(axis=0).round(3), kept


def small():
    """Designed on 600 older adults, and tried on the rest."""
    headings = ["minimum", "method", "budget", "sensitivity", "specificity", "minimum kept"]
    print_table(headings, small_rows((10, 20)))


def rates(referred, positive):
    return referred[positive].mean(), 1 - referred[~positive].mean()


def fasterrisk_row(cohort, fold, items):
    """It knows no prices or blanks. The cut-off is the prevalence, as balanced accuracy wants."""
    from fasterrisk.fasterrisk import RiskScoreClassifier, RiskScoreOptimizer

    referred, cost, start = np.zeros(len(cohort), bool), np.zeros(len(cohort)), time.process_time()
    for held_out in fold == np.unique(fold)[:, None]:
        values, positive = cohort.values, cohort.positive[~held_out]
        values = np.where(np.isnan(values), np.nanmedian(values[~held_out], axis=0), values)
        search = RiskScoreOptimizer(X=values[~held_out], y=2.0 * positive - 1, k=items, lb=-5, ub=5)
        search.optimize()
        multiplier, intercept, points = (each[0] for each in search.get_models())
        risk = RiskScoreClassifier(multiplier, intercept, points).predict_prob(values[held_out])
        referred[held_out], cost[held_out] = risk >= positive.mean(), cohort.costs.of(points != 0)
    return cost.mean(), np.mean(rates(referred, cohort.positive)), time.process_time() - start


def fasterrisk():
    if not find_spec("fasterrisk"):
        print("FasterRisk is not installed. Add it with: pip install fasterrisk==0.1.10\n")
        return
    cohort = load_task("residents")
    (curve,) = curves_of(cohort, "card")

    def row(items):
        cost, theirs, seconds = fasterrisk_row(cohort, curve.truth.fold, items)
        return (
            items,
            f"{cost:.1f}",
            f"{theirs:.3f}",
            f"{accuracy_at(curve, cost):.3f}",
            f"{seconds:.0f} s",
        )

    headings = ["items", "mean cost", "FasterRisk", "card at that cost", "FasterRisk's five fits"]
    print_table(headings, map(row, (5, 10, 15)))


if __name__ == "__main__":
    run_parts(
        {"accuracy": accuracy, "variants": variants, "small": small, "fasterrisk": fasterrisk}
    )
