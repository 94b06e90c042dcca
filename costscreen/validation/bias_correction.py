"""What to expect of each point's refitted test, once the luck of picking it is taken back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.budgets import SLACK
from costscreen.stats.intervals import Estimate
from costscreen.validation.curve import Curve, Figures, Point, Truth

_RESAMPLES = 400
# Fewer resamples do for a large cohort, where there is little to correct.
_RESAMPLED_ROWS = 6_000_000
# These were set by simulation, and benchmarks/figures.py checks the coverage that they give.
# Folds share training people, so held-out people are worth less than independent ones.
_DESIGN_EFFECT = 1.1
# A rate's interval also allows for this many times the refitted test's drift from the folds'.
_DRIFT = 1.5
# Costs are skewed, and the stopping rule was set on these same people.
_COST_EFFECT = 1.2
# A staged test's AUC also moves with where it stops.
_AUC_EFFECT = 1.35


def corrected_figures(
    curves: Sequence[Curve], min_sensitivity: float | None
) -> dict[Point, Figures]:
    """Each point as the best of those that cost no more. No accuracy is ever raised.

    Its rivals are the candidates' points and those of its own curve.
    """
    points = [point for curve in curves for point in curve.points]
    candidate = np.array([curve.candidate for curve in curves for _ in curve.points])
    owner = np.array([at for at, curve in enumerate(curves) for _ in curve.points])
    bootstrap = _Bootstrap(points, candidate, curves[0].truth, min_sensitivity)
    by_cost = np.array(sorted(range(len(points)), key=lambda at: cost_order(points[at])))
    figures: dict[Point, Figures] = {}
    for at, curve in enumerate(curves):
        rivals = by_cost[(candidate | (owner == at))[by_cost]]
        optimism = dict(
            zip((points[each] for each in rivals), bootstrap.optimism(rivals).T, strict=True)
        )
        figures |= {point: _corrected(point, optimism[point]) for point in curve.points}
    return figures


def corrected_edits(
    curves: Sequence[Curve], quoted: Mapping[Point, Figures], min_sensitivity: float | None
) -> dict[Point, Figures]:
    """For each edited card, given what is `quoted` for the card that it was made from.

    It bears that card's correction, and then that for being the best of all the edits tried.
    """
    by_name = {curve.name: curve for curve in curves}
    originals = {
        curve.points[0]: by_name[curve.edited.curve].at_budget(curve.edited.budget)
        for curve in curves
        if curve.edited
    }
    if not originals:
        return {}
    tried = [*dict.fromkeys(originals.values()), *originals]
    bootstrap = _Bootstrap(tried, np.ones(len(tried), bool), curves[0].truth, min_sensitivity)
    figures = {}
    for point, original in originals.items():
        last = np.argsort([each is point for each in tried], kind="stable")
        before = _rates(quoted[original])
        optimism = bootstrap.optimism(last)[:, -1] + (_rates(original.figures) - before).clip(0)
        # The folds' cards may not have felt an edit as this one did. So it loses at least what
        # it lost among the people that it was fitted on.
        most = before + _fitted_rates(point) - _fitted_rates(original)
        excess = _rates(point.figures) - optimism - most
        if excess.sum() > 0:
            optimism += excess.clip(0) * excess.sum() / excess.clip(0).sum()
        figures[point] = _corrected(point, np.minimum(optimism, _rates(point.figures)))
    return figures


def _rates(figures: Figures) -> Floats:
    return np.array([figures.table.sensitivity.value, figures.table.specificity.value])


def _fitted_rates(point: Point) -> Floats:
    return _rates(point.figures) + (point.refit.drift if point.refit else 0)


def cost_order(point: Point) -> tuple[float, float]:
    """Cheaper first, then shorter."""
    return point.mean_cost.value, (point.refit or point.figures).mean_items


class _Bootstrap:
    """Bootstrap bias correction (Tsamardinos, Greasidou and Borboudakis, 2018): the choice is made
    again on resampled people, and judged on those that the resample missed."""

    def __init__(
        self, points: Sequence[Point], candidate: Flags, truth: Truth, min_sensitivity: float | None
    ) -> None:
        tables = [point.figures.table for point in points]
        # (2, points): sensitivity and specificity.
        self._rates = np.array([_rates(point.figures) for point in points]).T
        self._drawn, self._missed = _resampled_rates(points, candidate, truth)
        # Resampling has noise of its own, which a point that always wins should not be charged for.
        self._missed += self._rates - np.nanmean(self._missed, axis=0)
        self._allowed = self._rates[0] >= (min_sensitivity or 0) - SLACK
        # What each rate counts for, and its share of any luck, which is mostly the smaller side's.
        self._merit = self._blame = np.array([0.0, 1.0])
        if min_sensitivity is None:
            self._merit = np.array([0.5, 0.5])
            self._blame = (
                2 * np.array([tables[0].negatives, tables[0].positives]) / tables[0].people
            )

    def optimism(self, rivals: Ints) -> Floats:
        """(2, rivals), for rivals given cheapest first, each as the best up to itself."""
        own, allowed = self._rates[:, rivals], self._allowed[rivals]
        merit = np.where(allowed, self._merit @ self._drawn[:, :, rivals], -1)
        leads = np.diff(np.maximum.accumulate(merit, axis=1), prepend=-np.inf) > SLACK
        winners = rivals[np.maximum.accumulate(leads * np.arange(len(rivals)), axis=1)]
        on_missed = np.nanmean(self._missed[np.arange(len(winners))[:, None], :, winners], axis=0).T
        optimism = (self._rates[:, winners].mean(axis=1) - on_missed).clip(0)
        # A lucky cheap point has few cheaper rivals, but is chosen over dearer ones too. So no
        # point is put above the winner among its own rivals, or among more.
        ceiling = np.minimum.accumulate((self._merit @ on_missed)[::-1])[::-1]
        excess = (self._merit @ (own - optimism) - ceiling).clip(0) * allowed
        return (optimism + np.outer(self._blame, excess)).clip(0, own)


def _corrected(point: Point, optimism: Floats) -> Figures:
    figures, table, refit = point.figures, point.figures.table, point.refit
    if refit is not None:
        # No test is expected to do better in new people than in those that it was fitted on.
        # One that asks nothing does exactly the same.
        least = np.negative(refit.drift)
        optimism = np.maximum(optimism, least) if point.test.screen.items else least
    lost, misjudged = (optimism * (table.positives, table.negatives)).tolist()
    table = replace(
        table,
        true_positive=max(0.0, round(table.true_positive - lost, 9)),
        false_negative=max(0.0, round(table.false_negative + lost, 9)),
        false_positive=max(0.0, round(table.false_positive + misjudged, 9)),
        true_negative=max(0.0, round(table.true_negative - misjudged, 9)),
        design_effect=_DESIGN_EFFECT,
    )
    # The correction is itself an estimate, so the intervals reach back over it.
    spans = [(float(optimism[0] + more), float(optimism[1])) for more, _ in table.spans or [(0, 0)]]
    if refit is not None:
        sensitivity, specificity = refit.drift
        spans.append(
            (_reach(table.sensitivity, sensitivity), _reach(table.specificity, specificity))
        )
        cost = refit.mean_cost.widened(_COST_EFFECT)
        figures = replace(
            figures,
            mean_cost=replace(cost, low=max(cost.low, 0.0)),
            highest_cost=refit.highest_cost,
            mean_items=refit.mean_items,
        )
    return replace(figures, table=replace(table, spans=tuple(spans)), auc=_auc(point, optimism))


def _auc(point: Point, optimism: Floats) -> Estimate:
    if point.refit and not point.test.screen.items:
        return Estimate(0.5, 0.5, 0.5)
    area = point.figures.auc.widened(_AUC_EFFECT)
    drift = abs(point.refit.auc_drift) if point.refit else 0.0
    low, high = area.low + _reach(area, -drift), area.high + _reach(area, drift)
    high += max([0.0, *(sum(span) / 2 for span in point.figures.table.spans)])
    lowered = Estimate(area.value, low, high).lowered(float(optimism.mean()))
    return replace(lowered, high=min(high, 1.0))


def _reach(rate: Estimate, drift: float) -> float:
    """How far a drift moves the end of an interval, as an error apart from that of sampling."""
    half = rate.high - rate.value if drift > 0 else rate.value - rate.low
    return math.copysign(min(math.hypot(half, _DRIFT * drift) - half, 1.0), drift)


def _resampled_rates(
    points: Sequence[Point], candidate: Flags, truth: Truth
) -> tuple[Floats, Floats]:
    """Sensitivity and specificity in and out of each resample: two of (resamples, 2, points)."""
    rng = np.random.default_rng(0)
    resamples = int(np.clip(_RESAMPLED_ROWS // len(truth.person), 20, _RESAMPLES))
    rates = np.empty((2, resamples, 2, len(points)))
    for side, rows in enumerate((truth.positive, ~truth.positive)):
        right = np.stack([point.held_out.referred[rows] != side for point in points], axis=1)
        _, person = np.unique(truth.person[rows], return_inverse=True)
        # Numbering people by their results makes the resamples the same in any order of rows.
        marks = right[:, candidate] @ rng.integers(2**30, size=candidate.sum())
        person = np.argsort(np.argsort(np.bincount(person, marks + 1)))[person]
        people = person.max() + 1
        times = np.stack(
            [
                np.bincount(rng.integers(people, size=people), minlength=people).astype(np.uint8)
                for _ in range(resamples)
            ]
        )[:, person]
        for part, counted in enumerate((times, times == 0)):
            weights = counted * truth.weights[rows]
            with np.errstate(invalid="ignore"):
                rates[part, :, side] = weights @ right / weights.sum(axis=1, keepdims=True)
    return rates[0], rates[1]
