"""The methods that the paper compares iCARE with. Each weighs a feature against its cost."""

import numpy as np

from costscreen.common.progress import part_of
from costscreen.common.types import Flags, Floats
from costscreen.methods.fixed_list import FixedLists
from costscreen.methods.icare.learners import Logistic
from costscreen.methods.icare.method import IcareOptions, personalised_tests
from costscreen.methods.icare.pool import Case, Pool
from costscreen.methods.method import Method, Task
from costscreen.methods.options import NoOptions
from costscreen.methods.references import (
    free_and_required,
    tests_in_order,
)
from costscreen.screens import ScreeningTest

_ROWS = 8000
_NEIGHBOURS = 100
# Each step tries every feature left, so later ones keep the order that the last step found.
_FORWARD_STEPS = 40


def _prices(task: Task, chosen: Flags) -> Floats:
    return np.maximum(task.cohort.costs.of_next(chosen), 1e-9)


def _by_merit(task: Task, merit: Floats, chosen: Flags) -> list[int]:
    """The other features by merit for their cost, which falls once their group is open."""
    chosen, order = chosen.copy(), []
    while not chosen.all():
        order.append(int(np.where(chosen, -np.inf, merit / _prices(task, chosen)).argmax()))
        chosen[order[-1]] = True
    return order


def _global_shap(task: Task, options: NoOptions) -> list[ScreeningTest]:
    pool = Pool(task.cohort, _ROWS, False, task.random())
    importance = Logistic(pool).importances(pool.weights)
    return tests_in_order(
        task, FixedLists(task), _by_merit(task, importance, free_and_required(task))
    )


def _forward(task: Task, options: NoOptions) -> list[ScreeningTest]:
    lists, chosen = FixedLists(task), free_and_required(task)
    steps = min(int((~chosen).sum()), _FORWARD_STEPS)
    progress = part_of(task.progress, 0, 0.3)
    gains, order = np.zeros(len(chosen)), []
    for step in range(steps):
        for feature in np.flatnonzero(~chosen):
            progress(step / steps)
            with_it = chosen | (np.arange(len(chosen)) == feature)
            gains[feature] = lists.loss(chosen) - lists.loss(with_it)
        order.append(_by_merit(task, gains, chosen)[0])
        chosen[order[-1]] = True
    return tests_in_order(task, lists, order + _by_merit(task, gains, chosen))


def _lasso(task: Task, options: NoOptions) -> list[ScreeningTest]:
    """Features in the order in which they enter a LASSO whose penalties are their prices."""
    from sklearn.linear_model import lasso_path

    pool, start = Pool(task.cohort, _ROWS, False, task.random()), free_and_required(task)
    terms = pool.matrix.T / np.append(1, pool.matrix[1:].std(axis=1))
    paid = np.append(False, ~start[pool.owner[1:]])
    entry = np.full(len(start), np.inf)
    if paid.any():
        # What is known anyway carries no penalty, which is the same as taking it out first.
        both = np.column_stack([pool.target, terms[:, paid]])
        both -= terms[:, ~paid] @ np.linalg.lstsq(terms[:, ~paid], both)[0]
        priced = both[:, 1:] / _prices(task, start)[pool.owner[paid]]
        path = lasso_path(priced, both[:, 0], eps=1e-4, tol=1e-3, max_iter=100_000)[1]
        # Of two that enter at one step, the larger was first.
        first = (path != 0).argmax(axis=1)
        size = np.abs(path[np.arange(len(path)), first])
        when = np.where(size > 0, first + 1 / (1 + size), np.inf)
        np.minimum.at(entry, pool.owner[paid], when)
    order = [int(each) for each in np.argsort(entry, kind="stable") if not start[each]]
    return tests_in_order(task, FixedLists(task), order)


def _eguided(task: Task, options: NoOptions) -> list[ScreeningTest]:
    """Fill a person's gaps from each of the nearest cases; ask where SHAP values vary most."""
    defaults = IcareOptions()
    pool = Pool(task.cohort, defaults.pool_size, False, task.random())
    learner = Logistic(pool)
    shap = np.ascontiguousarray(((pool.owns * learner.coefficients) @ pool.matrix).T)

    def spread_among_neighbours(case: Case, weights: Floats) -> Floats:
        distances = np.where(weights > 0, case.distances, np.inf)
        last = min(_NEIGHBOURS, int(np.count_nonzero(weights))) - 1
        return shap[distances <= np.partition(distances, last)[last]].std(axis=0)

    return personalised_tests(task, defaults, pool, learner, spread_among_neighbours)


GLOBAL_SHAP = Method(
    "global-shap",
    "Global SHAP",
    "A fixed list, by importance for its cost in one model of everyone.",
    _global_shap,
    reference=True,
    work=0.15,
)
FORWARD = Method(
    "forward",
    "Sequential forward selection",
    "A fixed list that tries every feature at each step, and keeps the best for its cost.",
    _forward,
    reference=True,
    work=0.4,
)
LASSO = Method(
    "lasso",
    "LASSO",
    "A fixed list, in the order in which a LASSO takes features in.",
    _lasso,
    reference=True,
    work=0.15,
)
EGUIDED = Method(
    "eguided",
    "eGuided",
    "Asks each resident for the feature whose effect varies most among the 100 nearest cases.",
    _eguided,
    adaptive=True,
    reference=True,
    exportable=False,
    work=3.0,
)
