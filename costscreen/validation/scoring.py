"""Give each fold's tests to its held-out people, and pool the folds into points."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.screens import Result, Results, ScreeningTest, administer
from costscreen.stats.intervals import Estimate, design_effect, weighted_mean, wilson
from costscreen.stats.metrics import Clustering, clustering, two_by_two
from costscreen.stats.roc import area_of, placements
from costscreen.validation.curve import Figures, HeldOut, Point, Refit, Stop, Truth
from costscreen.validation.folds import Folds

# Enough people to try a refitted test on.
_OWN_ROWS = 10_000
_BATCH = 3000
# A refitted test is unlike the folds' when the share that it refers differs from theirs by this
# much more than they scatter, or it costs this many times more, or less, than any of them.
_REFERRED_GAP = 0.05
_COST_RATIO = 1.25


@dataclass(frozen=True, eq=False)
class Trial:
    """One test given to some people, kept small. Arrays are (people,) but for `asked_share`."""

    result: NDArray[np.int8]
    risk: NDArray[np.float32]
    cost: Floats
    items: NDArray[np.int16]
    rounds: NDArray[np.int16]
    likeliest: NDArray[np.int16]
    passed_at_first: Flags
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
            results.passed_at_first,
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
    per_person = ("result", "risk", "cost", "items", "rounds", "likeliest", "passed_at_first")
    return Trial(
        **{name: np.concatenate([getattr(t, name) for t in trials])[rows] for name in per_person},
        asked_share=asked_share,
    )


def measure(
    cohort: Cohort, trial: Trial, fold: Ints | None = None, clusters: Sequence[Ints] = ()
) -> tuple[HeldOut, Figures]:
    """The figures of a trial on the whole cohort, in which each `fold` took a test of its own.

    The intervals allow for the facility or, if that is worse, for any other of the `clusters`.
    """
    weights, positive = cohort.weights, cohort.positive
    fold = np.zeros_like(cohort.person) if fold is None else fold
    truth = Truth(positive, weights, cohort.person, fold)
    first = trial.passed_at_first if trial.rounds.max() > 1 else None
    held_out = HeldOut(trial.result, trial.risk, trial.cost.astype(np.float32), first)
    clusters = [*clusters, *_homes(cohort)]
    effects = [clustering(positive, held_out.referred, weights, each) for each in clusters]
    table = replace(two_by_two(positive, held_out.referred, weights), clustering=_worst(effects))
    placed = held_out.placements(truth)
    side_weights = weights / np.where(positive, table.positives, table.negatives)
    pull = (placed - side_weights @ placed / 2) * side_weights / weights
    tells_classes = len(cohort.target.classes) > 2 and (trial.likeliest >= 0).all()
    right_class = float(weights @ (trial.likeliest == cohort.labels))
    return held_out, Figures(
        table=table,
        auc=area_of(positive, placed, weights, _worst_effect(pull, weights, clusters)),
        mean_cost=_mean_cost(trial.cost, weights, clusters),
        highest_cost=round(float(trial.cost.max()), 9),
        mean_items=float(np.average(trial.items, weights=weights)),
        incomplete=float(weights @ (trial.result == Result.INCOMPLETE)),
        class_accuracy=wilson(right_class, cohort.people) if tells_classes else None,
    )


def _homes(cohort: Cohort) -> list[Ints]:
    """People whose home is blank count as one more home."""
    if cohort.facility is None or np.ptp(cohort.facility) == 0:
        return []
    return [cohort.facility - cohort.facility.min()]


def _worst(effects: Sequence[Clustering]) -> Clustering:
    return Clustering(*map(max, zip(*map(astuple, effects), strict=True)))


def _worst_effect(influence: Floats, weights: Floats, clusters: Sequence[Ints]) -> float:
    return max((design_effect(influence, weights, each) for each in clusters), default=1.0)


def _mean_cost(cost: Floats, weights: Floats, clusters: Sequence[Ints]) -> Estimate:
    mean = weighted_mean(cost, weights)
    return mean.widened(_worst_effect(cost.round(9) - mean.value, weights, clusters))


def pool_point(
    folds: Folds,
    budget: float,
    trials: Sequence[Trial],
    if_able: Sequence[Trial],
    test: ScreeningTest,
    own: Trial | None,
) -> Point:
    """`trials` and `if_able` are held out, in fold order; `own` is `test` on its training rows."""
    cohort, fold = folds.cohort, folds.truth.fold
    rows = np.argsort(np.argsort(fold, kind="stable"))
    pooled = _joined(trials, rows, np.stack([each.asked_share for each in trials]))
    donors = folds.donor_clusters(pooled.asked_share.mean(axis=0))
    held_out, figures = measure(cohort, pooled, fold, donors)
    if if_able:
        figures = _able_or_not(folds, figures, held_out, if_able, donors)
    point = Point(budget, figures, held_out, test, pooled.asked_share)
    if own is None:
        return point
    weights = cohort.weights[own_rows(len(cohort))]
    return replace(point, pathway=_pathway(own, weights), refit=_refit(folds, own, point, donors))


def _able_or_not(
    folds: Folds, figures: Figures, held_out: HeldOut, if_able: Sequence[Trial], donors: list[Ints]
) -> Figures:
    """The ill who lack an item may lack it again, or may do it and answer like others who are ill.

    The worse of the two is quoted, so nothing is gained by blanks or incomplete results. The
    interval reaches the better.
    """
    rows = folds.unable[np.argsort(folds.truth.fold[folds.unable], kind="stable")]
    positive, weights = folds.truth.positive, folds.truth.weights
    referred = held_out.referred.copy()
    referred[rows] = np.concatenate([each.result != Result.NEGATIVE for each in if_able])
    more = float(weights @ (1.0 * referred - held_out.referred))
    if not more:
        return figures
    table, lost = figures.table, max(-more, 0)
    effects = [clustering(positive, referred, weights, each) for each in donors]
    table = replace(
        table,
        true_positive=max(table.true_positive - lost, 0),
        false_negative=table.false_negative + lost,
        clustering=_worst([table.clustering, *effects]),
        spans=((abs(more) / table.positives, 0.0),),
    )
    return replace(figures, table=table, auc=figures.auc.lowered(lost / table.positives / 2))


def own_rows(rows: int) -> slice:
    """The training rows that a refitted test is given to."""
    return slice(None, None, -(-rows // _OWN_ROWS))


def _refit(folds: Folds, own: Trial, point: Point, donors: Sequence[Ints]) -> Refit:
    cohort, fold, rows = folds.cohort, folds.truth.fold, own_rows(len(folds.cohort))
    weights, positive = cohort.weights[rows], cohort.positive[rows]
    held_out, cleared = point.held_out, own.result == Result.NEGATIVE
    more = (held_out.result[rows] == Result.NEGATIVE) * 1.0 - cleared

    def mean(values: Floats, among: Flags) -> float:
        return float(np.average(values[among], weights=weights[among])) if among.any() else 0.0

    cost = _mean_cost(own.cost, weights, [each[rows] for each in (*donors, *_homes(cohort))])
    by_fold = np.bincount(fold, cohort.weights * held_out.cost) / np.bincount(fold, cohort.weights)
    gaps = [mean(more, fold[rows] == each) for each in np.unique(fold[rows])]
    drift = mean(more, positive), -mean(more, ~positive)
    placed = placements(positive, own.risk.astype(float) - cleared, weights)
    auc_drift = mean(placed, positive) - point.figures.auc.value - sum(drift) / 2
    return Refit(
        mean_cost=cost,
        highest_cost=round(float(own.cost.max()), 9),
        mean_items=float(np.average(own.items, weights=weights)),
        cost_if_cleared=mean(own.cost, cleared),
        drift=drift,
        auc_drift=auc_drift,
        like_folds=bool(
            abs(np.average(more, weights=weights)) <= _REFERRED_GAP + np.std(gaps)
            and by_fold.min() / _COST_RATIO <= cost.value <= by_fold.max() * _COST_RATIO
        ),
    )


def _pathway(trial: Trial, weights: Floats) -> tuple[Stop, ...]:
    stops = []
    for rounds in np.unique(trial.rounds):
        here = trial.rounds == rounds
        shares = np.bincount(trial.result[here], weights[here] / weights.sum(), 3)
        negative, positive, incomplete = shares.tolist()
        cost = float(np.average(trial.cost[here], weights=weights[here]))
        stops.append(Stop(int(rounds), negative, positive, incomplete, cost))
    return tuple(stops)
