"""The partial genetic algorithm: search the paid features while the free ones join every model."""

from dataclasses import dataclass

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags
from costscreen.methods.fixed_list import CLASSIFIERS, FixedLists
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.methods.references import lists_within_budgets
from costscreen.screens import ScreeningTest

PAPER_SCENARIOS = ("all", "deficits", "none", "selected")


@dataclass(frozen=True)
class GeneticOptions:
    classifier: str = option(
        "logistic", "Classifier", "The model that turns answers into a risk.", choices=CLASSIFIERS
    )
    low_cost: str = option(
        "useful",
        "Free features",
        "Which free features join every model. Even free ones lengthen a form.",
        choices={
            "useful": "Those that add something",
            "all": "All of them",
            "deficits": "Only the deficits",
            "none": "None",
            "selected": "Chosen by a first search",
        },
    )
    fitness: str = option(
        "loss",
        "Fitness",
        "What the search improves. Accuracy is the paper's choice, and noisier.",
        choices={"loss": "The classifier's loss", "accuracy": "Accuracy"},
    )
    fit_index: bool = option(
        True,
        "Learn from the index value",
        "For a frailty index, learn from how far each person is from the cut-off.",
    )
    population: int = option(50, "Population", "Sets in each generation.", low=4, high=2000)
    generations: int = option(30, "Generations", "Rounds of breeding.", low=1, high=5000)


def design(task: Task, options: GeneticOptions) -> list[ScreeningTest]:
    from costscreen.methods.genetic.search import Search  # deap is slow to import.

    costs = task.cohort.costs
    lists = FixedLists(
        task,
        options.classifier,
        graded=options.fit_index,
        by_accuracy=options.fitness == "accuracy",
    )
    rng = task.random()
    generations = max(1, round(options.generations * task.effort))
    base = costs.required | _free_features(task, options.low_cost)
    if options.low_cost == "selected" and costs.free.any():
        first = Search(lists.loss, costs, base, costs.free, task.budgets[:1], rng)
        first.run([base | costs.free], options.population, generations, _waiting(task))
        base = first.best[0]

    paid = ~costs.free & ~costs.required
    order = [item for item in lists.greedy_order(base, _waiting(task)) if paid[item]]
    seeds = lists_within_budgets(task, base, order)
    search = Search(lists.loss, costs, base, paid, task.budgets, rng)
    search.run(
        seeds,
        options.population,
        generations,
        part_of(task.progress, 0.02, 0.7),
        lambda: task.preview([lists.preview(features) for features in search.best]),
    )

    tests = []
    marks = np.linspace(0.7, 1.0, len(search.best) + 1)
    for position, features in enumerate(search.best):
        progress = part_of(task.progress, marks[position], marks[position + 1])
        progress(0.0)
        if options.low_cost == "useful":
            features = _without_idle(lists, features, costs.free, progress)
        tests.append(lists.test(features))
    return tests


def _waiting(task: Task) -> Progress:
    return part_of(task.progress, 0.0, 0.02)


def _free_features(task: Task, scenario: str) -> Flags:
    free, deficits = task.cohort.costs.free, task.cohort.deficits
    if scenario in ("useful", "all"):
        return free
    if scenario == "deficits" and deficits is not None:
        return free & np.isin(np.arange(len(free)), deficits.features)
    return np.zeros_like(free)


def _without_idle(lists: FixedLists, features: Flags, free: Flags, progress: Progress) -> Flags:
    """Drop each free feature that the cross-validated loss does not miss."""
    if not (features & free).any():
        return features
    idle = [item for item in lists.weakest_first(features) if free[item]]
    for position, item in enumerate(idle):
        progress(position / len(idle))
        fewer = features.copy()
        fewer[item] = False
        if lists.loss(fewer) <= lists.loss(features):
            features = fewer
    return features


GENETIC = Method(
    "genetic",
    "Partial genetic algorithm",
    "Breeds the best fixed list of items for each budget. Everyone is asked the same.",
    design,
    GeneticOptions,
    card_rounds=lambda options: 0 if options.classifier == "tree" else 1,
)
