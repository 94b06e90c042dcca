"""The partial genetic algorithm: python -m benchmarks.genetic [speed|accuracy|waiting]...

The baseline is the paper's search as it is usually written: deap's stock operators, scikit-learn's
cross_val_score, a population of 50, 30 generations, and one search for each budget.
"""

import random
import tempfile
import time
from functools import partial

import numpy as np
from deap import algorithms, base, creator, tools
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.support import (
    accuracy_at,
    cpu_seconds,
    curves_of,
    design_arguments,
    fold_seeds,
    load_task,
    print_table,
    run_parts,
    timed_command,
)
from costscreen.methods.budgets import budget_grid
from costscreen.methods.fixed_list import FixedLists
from costscreen.methods.genetic import GENETIC, GeneticOptions
from costscreen.methods.method import Task
from costscreen.validation import MethodChoice, Settings, validate

BASELINES = {
    "logistic": LogisticRegression(max_iter=1000),
    "svm": LinearSVC(dual=False),
    "tree": DecisionTreeClassifier(criterion="entropy", max_depth=5),
}
TIMED_BUDGETS = (5, 20)
creator.create("Accuracy", base.Fitness, weights=(1.0,))
creator.create("Chromosome", list, fitness=creator.Accuracy)


def standardised(cohort):
    """The baseline's imputation and scaling are done once, and not timed."""
    values = np.where(np.isnan(cohort.values), np.nanmean(cohort.values, axis=0), cohort.values)
    return (values - values.mean(axis=0)) / values.std(axis=0)


def plain_search(cohort, classifier, budget):
    values, free = standardised(cohort), cohort.costs.free
    paid = np.flatnonzero(~free)

    def evaluate(genes):
        while sum(genes) > budget:
            genes[random.choice(np.flatnonzero(genes).tolist())] = 0
        features = free.copy()
        features[paid] = genes
        return (cross_val_score(classifier, values[:, features], cohort.positive, cv=3).mean(),)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.05)
    toolbox.register("select", tools.selTournament, tournsize=3)
    random.seed(0)
    population = [creator.Chromosome(random.choices((0, 1), k=len(paid))) for _ in range(50)]
    algorithms.eaSimple(population, toolbox, cxpb=0.5, mutpb=0.2, ngen=30, verbose=False)


def speed_rows():
    # A second run would find its losses remembered.
    once = partial(cpu_seconds, repeats=1)
    cohort = load_task("residents")
    task = Task(cohort, budget_grid(cohort.costs, adaptive=False))
    values, rng = standardised(cohort), np.random.default_rng(0)
    subsets = [cohort.costs.free | (rng.random(values.shape[1]) < rng.random()) for _ in range(200)]
    for name, classifier in BASELINES.items():
        options, lists = GeneticOptions(classifier=name), FixedLists(task, name)
        GENETIC.design(Task(cohort, (1.0,), effort=0.1), options)
        ours = sum(once(lists.loss, features) for features in subsets)
        theirs = sum(
            once(
                lambda x, model=classifier: cross_val_score(model, x, cohort.positive, cv=3),
                values[:, features],
            )
            for features in subsets
        )
        curve = once(GENETIC.design, task, options)
        searches = [once(plain_search, cohort, classifier, each) for each in TIMED_BUDGETS]
        plain = np.mean(searches) * (len(task.budgets) - 1)
        yield (
            name,
            f"{5 * ours:.2f} ms against {5 * theirs:.1f} ms: {theirs / ours:.0f}x",
            f"{curve:.2f} s against {plain:.0f} s: {plain / curve:.0f}x",
        )


def speed():
    with threadpool_limits(1):
        print_table(["classifier", "one subset scored", "the whole curve, one fit"], speed_rows())


def accuracy():
    cohort, costs = load_task("residents"), (5, 10, 15)

    def row(classifier):
        options = {"classifier": classifier}
        curves = [curves_of(cohort, "genetic", options, seed=s)[0] for s in fold_seeds(cohort)]
        means = np.mean([accuracy_at(curve, costs) for curve in curves], axis=0)
        return classifier, *(f"{mean:.3f}" for mean in means)

    print_table(["classifier", *(f"{cost} items" for cost in costs)], map(row, BASELINES))


def waiting():
    def row(task):
        cohort, start, first = load_task(task), time.perf_counter(), None
        for snapshot in validate(cohort, Settings((MethodChoice("genetic"),))):
            if first is None and (snapshot.curves or snapshot.provisional):
                first = time.perf_counter() - start
        whole = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as out:
            seconds, peak = timed_command(*design_arguments(task, out), "--method", "genetic")
        return task, f"{first:.1f} s", f"{whole:.1f} s", f"{seconds:.1f} s", f"{peak:.0f} MB"

    headings = ["task", "first point", "validated, with references", "whole command", "peak memory"]
    print_table(headings, map(row, ("residents", "heart")))


if __name__ == "__main__":
    run_parts({"speed": speed, "accuracy": accuracy, "waiting": waiting})
