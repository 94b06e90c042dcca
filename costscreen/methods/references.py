"""Plain fixed lists, as yardsticks for the other methods."""

import numpy as np

from costscreen.common.progress import part_of
from costscreen.common.types import Flags
from costscreen.methods.budgets import SLACK
from costscreen.methods.fixed_list import FixedLists
from costscreen.methods.method import Method, Task
from costscreen.methods.options import NoOptions
from costscreen.methods.shortlist import shortlist
from costscreen.screens import ScreeningTest


def lists_within_budgets(task: Task, start: Flags, order: list[int]) -> list[Flags]:
    """For each budget, go down the order and take whatever still fits."""
    costs, lists = task.cohort.costs, []
    for budget in task.budgets:
        chosen = start.copy()
        spent, extra = float(costs.of(chosen)), costs.of_next(chosen)
        for feature in order:
            if spent + extra[feature] <= budget + SLACK:
                chosen[feature] = True
                spent, extra = spent + extra[feature], costs.of_next(chosen)
        lists.append(chosen)
    return lists


def tests_of_lists(task: Task, lists: FixedLists, sets: list[Flags]) -> list[ScreeningTest]:
    tests = []
    for position, features in enumerate(sets):
        task.progress(0.3 + 0.7 * position / len(sets))
        tests.append(lists.test(features))
    return tests


def tests_in_order(task: Task, lists: FixedLists, order: list[int]) -> list[ScreeningTest]:
    """For each budget: what is free or required, then as much of the order as fits."""
    return tests_of_lists(task, lists, lists_within_budgets(task, free_and_required(task), order))


def free_and_required(task: Task) -> Flags:
    return task.cohort.costs.free | task.cohort.costs.required


def _free_only(task: Task, options: NoOptions) -> list[ScreeningTest]:
    free = free_and_required(task)
    return [FixedLists(task, style="curve", among=free).test(free)] * len(task.budgets)


def _all_features(task: Task, options: NoOptions) -> list[ScreeningTest]:
    """Everything is paid for, though in a very wide table the model uses only the shortlist.

    What is blank for most people is left out if asking for it would make too many incomplete.
    """
    positions = np.arange(len(task.cohort.features))
    useful = np.isin(positions, shortlist(task.cohort, task.random(), task.progress))
    lists, features = FixedLists(task, style="curve", among=useful), positions >= 0
    answered = (np.isnan(task.cohort.values).mean(axis=0) <= 0.5) | task.cohort.costs.required
    if not answered.all():
        features = min(features, answered, key=lists.loss)
    return [lists.test(features)] * len(task.budgets)


def _cheapest_first(task: Task, options: NoOptions) -> list[ScreeningTest]:
    costs, chosen, order = task.cohort.costs, free_and_required(task), []
    while not chosen.all():
        order.append(int(np.where(chosen, np.inf, costs.of_next(chosen)).argmin()))
        chosen[order[-1]] = True
    return tests_in_order(task, FixedLists(task, style="curve"), order)


def _greedy(task: Task, options: NoOptions) -> list[ScreeningTest]:
    lists, start = FixedLists(task, style="curve"), free_and_required(task)
    order = lists.greedy_order(start, part_of(task.progress, 0, 0.3))
    return tests_in_order(task, lists, order)


def _random_order(task: Task, options: NoOptions) -> list[ScreeningTest]:
    """Each fold has its own seed, so a curve is the average of several orders."""
    order = task.random().permutation(np.flatnonzero(~free_and_required(task))).tolist()
    return tests_in_order(task, FixedLists(task, style="curve"), order)


FREE_ONLY = Method(
    "free-only",
    "Free features only",
    "What can be told without paying for anything.",
    _free_only,
    reference=True,
    work=0.02,
)
ALL_FEATURES = Method(
    "all-features",
    "All features",
    "Collect everything from everyone.",
    _all_features,
    reference=True,
    shortlisted=False,
    work=0.03,
)
CHEAPEST_FIRST = Method(
    "cheapest-first",
    "Cheapest first",
    "A fixed list filled with the cheapest features, whatever they tell.",
    _cheapest_first,
    reference=True,
    work=0.1,
)
GREEDY = Method(
    "greedy",
    "Greedy fixed list",
    "A fixed list that adds the feature with most gain for its cost, one at a time.",
    _greedy,
    reference=True,
    work=0.15,
)
RANDOM_ORDER = Method(
    "random",
    "Random order",
    "A fixed list filled with features in a random order.",
    _random_order,
    reference=True,
    work=0.1,
)
