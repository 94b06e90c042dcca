"""Features in a random order: what any way of choosing them has to beat."""

import numpy as np

from costscreen.methods.fixed_list import FixedLists
from costscreen.methods.method import Method, Task
from costscreen.methods.options import NoOptions
from costscreen.methods.references import lists_within_budgets
from costscreen.screens import ScreeningTest


def design(task: Task, options: NoOptions) -> list[ScreeningTest]:
    """Each fold has its own seed, so a curve is the average of several orders."""
    costs, lists = task.cohort.costs, FixedLists(task, style="curve")
    start = costs.free | costs.required
    order = task.random().permutation(np.flatnonzero(~start)).tolist()
    tests: list[ScreeningTest] = []
    for features in lists_within_budgets(task, start, order):
        task.progress(len(tests) / len(task.budgets))
        tests.append(lists.test(features))
    return tests


RANDOM_ORDER = Method(
    "random",
    "Random order",
    "A fixed list filled with features in a random order.",
    design,
    reference=True,
    work=0.1,
)
