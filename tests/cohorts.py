"""Synthetic cohorts with planted truths, and their curves."""

import numpy as np

from costscreen.cohort.cohort import Cohort, Deficits, Target
from costscreen.cohort.costs import Costs, Group
from costscreen.records import Column
from costscreen.validation import MethodChoice, Settings, validate

YES_NO = ("no", "yes")


def cohort_of(values, positive, costs, columns=None, **more):
    rows = np.arange(len(values))
    columns = columns or [Column(f"x{n}", "number") for n in range(values.shape[1])]
    target = Target("frail", YES_NO, (False, True), "frail", "not frail")
    costs = costs if isinstance(costs, Costs) else Costs(tuple(map(float, costs)))
    more.setdefault("person", rows)
    labels = np.asarray(positive).astype(np.int64)
    return Cohort(tuple(columns), values, costs, target, labels, source_rows=rows, **more)


def mixed(rows=300, seed=0, always=()):
    """Every kind of column, blanks and a group charge. Features 0, 1, 3 and 4 carry the signal."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 7))
    values[:, 2] = rng.integers(3, size=rows)
    values[:, 3] = rng.integers(2, size=rows)
    values[:, 6] = rng.integers(4, size=rows)
    signal = 0.5 * values[:, 0] + 2 * values[:, 1] + 2 * values[:, 3] + values[:, 4] - 1.5
    positive = signal + rng.logistic(size=rows) > 0
    values[:, 3:][rng.random((rows, 4)) < 0.08] = np.nan
    columns = [Column(f"x{n}", "number") for n in range(7)]
    columns[2] = Column("x2", "category", ("red", "green", "blue"))
    columns[3] = Column("x3", "yes_no", YES_NO)
    columns[6] = Column("x6", "ordered", ("A", "B", "C", "D"))
    costs = Costs((0.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0), (Group("blood", 2.0, (4, 5)),), always)
    return cohort_of(values, positive, costs, columns)


def frailty(rows=500, seed=0, deficits=14, blanks=0.02):
    """An index of correlated deficits at a cost of 1 each, and a free proxy for it."""
    rng = np.random.default_rng(seed)
    decline = rng.normal(size=(rows, 1))
    scores = (
        0.6 * decline + rng.normal(size=(rows, deficits)) > np.linspace(0, 1.6, deficits)
    ) * 1.0
    scores[rng.random(scores.shape) < blanks] = np.nan
    columns = [Column("proxy", "number")]
    columns += [Column(f"deficit {n}", "yes_no", YES_NO) for n in range(deficits)]
    return cohort_of(
        np.hstack([decline + rng.normal(size=(rows, 1)), scores]),
        np.nanmean(scores, axis=1) > 0.25,
        [0] + [1] * deficits,
        columns,
        deficits=Deficits(scores, np.arange(1, deficits + 1)),
    )


def curves_of(cohort, method, options=None, threads=None, **settings):
    settings = {"references": False, **settings}
    choice = MethodChoice(method, options or {})
    *_, last = validate(cohort, Settings((choice,), **settings), threads)
    return last.curves


def accuracy_at(curve, cost):
    points = sorted(
        (point.figures.mean_cost.value, point.figures.table.balanced_accuracy.value)
        for point in curve.points
    )
    return np.interp(cost, *zip(*points, strict=True))
