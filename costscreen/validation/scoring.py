"""Give each fold's tests to its held-out people, and pool the folds into points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from costscreen.cohort.cohort import Cohort
from costscreen.common.arrays import Floats, Ints
from costscreen.common.progress import Progress, part_of
from costscreen.screens import Result, Results, ScreeningTest, administer
from costscreen.stats.intervals import weighted_mean, wilson
from costscreen.stats.metrics import auc, two_by_two
from costscreen.validation.curve import Figures, HeldOut, Point, Stop, Truth

# Enough people to draw a pathway from.
_OWN_ROWS = 10_000
_BATCH = 3000


@dataclass(frozen=True, eq=False)
class Trial:
    """One test given to some people, kept small. Arrays are (people,) but for `asked_share`."""

    result: NDArray[np.int8]
    risk: NDArray[np.float32]
    cost: Floats
    items: NDArray[np.int16]
    rounds: NDArray[np.int16]
    likeliest: NDArray[np.int16]
    asked_share: Floats

    @classmethod
    def of(cls, results: Results) -> "Trial":
        asked = results.round_asked > 0
        return cls(
            results.result,
            results.risk.astype(np.float32),
            results.cost,
            asked.sum(axis=1, dtype=np.int16),
            results.round_asked.max(axis=1),
            results.likeliest.astype(np.int16),
            asked.mean(axis=0),
        )


def try_tests(tests: Sequence[ScreeningTest], values: Floats, progress: Progress) -> list[Trial]:
    """A trial for each test. A test that serves several budgets is given once.

    Each batch of people takes every test in turn, as tests may remember the steps that they share.
    """
    parts: dict[ScreeningTest, list[Trial]] = {test: [] for test in tests}
    batches = np.array_split(values, -(-len(values) // _BATCH))
    steps = len(batches) * len(parts)
    for step, (batch, test) in enumerate(product(batches, parts)):
        part = part_of(progress, step / steps, (step + 1) / steps)
        parts[test].append(Trial.of(administer(test, batch, progress=part)))
    trials = {}
    for test, found in parts.items():
        shares = [each.asked_share for each in found]
        share = np.average(shares, axis=0, weights=[len(batch) for batch in batches])
        trials[test] = _joined(found, slice(None), share)
    return [trials[test] for test in tests]


def _joined(trials: Sequence[Trial], rows: Ints | slice, asked_share: Floats) -> Trial:
    per_person = ("result", "risk", "cost", "items", "rounds", "likeliest")
    return Trial(
        **{name: np.concatenate([getattr(t, name) for t in trials])[rows] for name in per_person},
        asked_share=asked_share,
    )


def measure(cohort: Cohort, trial: Trial) -> tuple[HeldOut, Figures]:
    """The figures of a trial on the whole cohort."""
    weights = cohort.weights
    held_out = HeldOut(trial.result, trial.risk, trial.cost.astype(np.float32))
    tells_classes = len(cohort.target.classes) > 2 and (trial.likeliest >= 0).all()
    right_class = float(weights @ (trial.likeliest == cohort.labels))
    return held_out, Figures(
        table=two_by_two(cohort.positive, held_out.referred, weights),
        auc=auc(cohort.positive, held_out.ranking, weights),
        mean_cost=weighted_mean(trial.cost, weights),
        highest_cost=round(float(trial.cost.max()), 9),
        mean_items=float(np.average(trial.items, weights=weights)),
        incomplete=float(weights @ (trial.result == Result.INCOMPLETE)),
        class_accuracy=wilson(right_class, float(weights.sum())) if tells_classes else None,
    )


def pool_point(
    cohort: Cohort,
    truth: Truth,
    budget: float,
    folds: Sequence[Trial],
    test: ScreeningTest,
    own: Trial | None,
) -> Point:
    """`folds` are the held-out trials in fold order; `own` is `test` on its training rows."""
    rows = np.argsort(np.argsort(truth.fold, kind="stable"))
    pooled = _joined(folds, rows, np.stack([fold.asked_share for fold in folds]))
    held_out, figures = measure(cohort, pooled)
    pathway = () if own is None else _pathway(own)
    if own is not None:
        figures = replace(figures, refit_tilt=_tilt(own, held_out, truth))
    return Point(budget, figures, held_out, test, pooled.asked_share, pathway)


def own_rows(rows: int) -> slice:
    """The training rows that a refitted test is given to."""
    return slice(None, None, -(-rows // _OWN_ROWS))


def _tilt(own: Trial, held_out: HeldOut, truth: Truth) -> float:
    """Having seen its rows, a test refers more cases and fewer others. In the mean that cancels."""
    rows = own_rows(len(truth.positive))
    more = (own.result != Result.NEGATIVE) * 1.0 - held_out.referred[rows]
    sides = (truth.positive[rows], ~truth.positive[rows])
    return float(np.mean([more[side].mean() for side in sides if side.any()]))


def _pathway(trial: Trial) -> tuple[Stop, ...]:
    stops = []
    for rounds in np.unique(trial.rounds):
        here = trial.rounds == rounds
        negative, positive, incomplete = np.bincount(trial.result[here], minlength=3) / len(here)
        shares = (float(negative), float(positive), float(incomplete))
        stops.append(Stop(int(rounds), *shares, float(trial.cost[here].mean())))
    return tuple(stops)
