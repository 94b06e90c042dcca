"""Choose the test, and take back what being picked as the best of many adds to its figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from costscreen.common.arrays import Floats
from costscreen.common.errors import InputError
from costscreen.methods.budgets import SLACK
from costscreen.screens import ScreeningTest
from costscreen.stats.metrics import TwoByTwo
from costscreen.validation.curve import Curve, Figures, Point, Truth
from costscreen.validation.settings import Goal

# With no budget and the target out of reach, this much accuracy is given up for a cheaper test.
_NEAR_BEST = 0.01
_RESAMPLES = 400
# Fewer resamples do for a large cohort, where there is little to correct.
_RESAMPLED_ROWS = 6_000_000
# Folds share training people, and the refitted test is none of theirs, so held-out people are
# worth less than independent ones. benchmarks/picking.py checks the coverage that this gives.
_DESIGN_EFFECT = 1.4


@dataclass(frozen=True, eq=False)
class Choice:
    curve: Curve
    point: Point
    # The point's held-out figures, less the optimism of picking it. These are the ones to quote.
    figures: Figures
    goal: Goal
    by_hand: bool = False
    # For a distilled or rounded test, the method's own curve and its point at the same budget.
    original: tuple[Curve, Point] | None = None

    @property
    def test(self) -> ScreeningTest:
        return self.point.test

    @property
    def unmet(self) -> tuple[str, ...]:
        """Each part of the goal that the test falls short of, as a sentence."""
        goal, raw, fair = self.goal, self.point.figures.table, self.figures.table
        aims = [("minimum sensitivity", goal.min_sensitivity, raw.sensitivity, fair.sensitivity)]
        if goal.budget is None:
            accuracy = (raw.balanced_accuracy, fair.balanced_accuracy)
            aims.append(("target balanced accuracy", goal.target, *accuracy))
        sentences = []
        for name, aim, measured, corrected in aims:
            if aim is not None and measured.value < aim - SLACK:
                sentences.append(
                    f"The {name} of {aim:.1%} is unmet: this test reaches {corrected.value:.1%}."
                )
            elif aim is not None and corrected.value < aim - SLACK:
                sentences.append(
                    f"The {name} of {aim:.1%} was reached in held-out people "
                    f"({measured.value:.1%}), but expect {corrected.value:.1%} once picking the "
                    "best of many tests is allowed for."
                )
        cost = self.figures.mean_cost.value
        if goal.budget is not None and cost > goal.budget + SLACK:
            sentences.append(f"The budget of {goal.budget:g} is unmet: this test costs {cost:.3g}.")
        return tuple(sentences)


def choose(curves: Sequence[Curve], goal: Goal) -> Choice:
    """The test that the goal asks for, among the methods that were asked for."""
    entries = [(curve, point) for curve in curves if curve.candidate for point in curve.points]
    if not entries:
        raise InputError("No method has finished, so there is no test to choose. Run again.")
    cheapest = min(entries, key=lambda entry: entry[1].figures.mean_cost.value)
    entries = [entry for entry in entries if _affordable(entry[1], goal)] or [cheapest]
    points = [point for _, point in entries]
    curve, point = entries[_Contest(points, goal).winner()]
    figures = _corrected(point, points, goal, curve.truth)
    return Choice(curve, point, figures, goal, original=_original(curves, curve, point))


def pick(curves: Sequence[Curve], curve: Curve, point: Point, goal: Goal) -> Choice:
    """A point picked by eye. It is corrected as the best of those that cost no more.

    A point that Excel cannot hold stands for the distilled test at the same budget.
    """
    if not curve.exportable:
        distilled = [each for each in curves if each.source == curve.name]
        if not distilled:
            raise InputError(f"{curve.title} is only a yardstick. Pick a point on another curve.")
        curve, point = distilled[0], distilled[0].at_budget(point.budget)
    cost = point.figures.mean_cost.value
    rivals = [
        rival
        for each in curves
        for rival in (each.points if each.candidate or each is curve else ())
        if rival.figures.mean_cost.value <= cost
    ]
    figures = _corrected(point, rivals, replace(goal, budget=cost), curve.truth)
    return Choice(curve, point, figures, goal, True, _original(curves, curve, point))


def _affordable(point: Point, goal: Goal) -> bool:
    # The setting counts too: it is what the test refitted on everyone may spend.
    mean = max(point.figures.mean_cost.value, point.budget)
    within_budget = goal.budget is None or mean <= goal.budget + SLACK
    return within_budget and (goal.cap is None or point.figures.highest_cost <= goal.cap + SLACK)


def _original(curves: Sequence[Curve], curve: Curve, point: Point) -> tuple[Curve, Point] | None:
    by_name = {each.name: each for each in curves}
    source = curve
    while source.source is not None:
        source = by_name[source.source]
    return None if source is curve else (source, source.at_budget(point.budget))


class _Contest:
    """The rule of choice, which must also run on resampled figures."""

    def __init__(self, points: Sequence[Point], goal: Goal) -> None:
        self._goal = goal
        figures = [point.figures for point in points]
        self._thrift = np.lexsort(
            ([each.mean_items for each in figures], [each.mean_cost.value for each in figures])
        )
        # (2, points): sensitivity and specificity.
        self.rates = np.array(
            [(each.table.sensitivity.value, each.table.specificity.value) for each in figures]
        ).T

    def winner(self, rates: Floats | None = None) -> int:
        goal = self._goal
        sensitivity, specificity = (self.rates if rates is None else rates)[:, self._thrift]
        merit = balanced = (sensitivity + specificity) / 2
        allowed = np.ones(len(merit), bool)
        if goal.min_sensitivity is not None:
            allowed = sensitivity >= min(goal.min_sensitivity, sensitivity.max()) - SLACK
            merit = np.where(allowed, specificity, -np.inf)
        enough = merit >= merit.max() - SLACK
        if goal.budget is None:
            enough = allowed & (balanced >= goal.target - SLACK)
            if not enough.any():
                enough = merit >= merit.max() - _NEAR_BEST
        return int(self._thrift[enough.argmax()])


def _corrected(point: Point, rivals: Sequence[Point], goal: Goal, truth: Truth) -> Figures:
    """What to expect of the point's refitted test. No figure is ever raised."""
    figures, table = point.figures, point.figures.table
    optimism = _optimism(point, rivals, goal, truth) if len(rivals) > 1 else np.zeros(2)
    lost, misjudged = float(optimism[0] * table.positives), float(optimism[1] * table.negatives)
    return replace(
        figures,
        table=TwoByTwo(
            table.true_positive - lost,
            table.false_negative + lost,
            table.false_positive + misjudged,
            table.true_negative - misjudged,
            _DESIGN_EFFECT,
            # The correction is itself an estimate, so the intervals reach back over it.
            ((figures.refit_tilt, -figures.refit_tilt), (float(optimism[0]), float(optimism[1]))),
        ),
        auc=figures.auc.widened(_DESIGN_EFFECT).lowered(float(optimism.mean())),
    )


def _optimism(point: Point, rivals: Sequence[Point], goal: Goal, truth: Truth) -> Floats:
    """In sensitivity and specificity, by bootstrap bias correction (Tsamardinos et al., 2018).

    The choice is made again on resampled people, and judged on those that the resample missed.
    """
    contest = _Contest(rivals, goal)
    drawn, missed = _resampled_rates(rivals, truth)
    winners = [contest.winner(rates) for rates in drawn]
    on_missed = np.nanmean(missed[np.arange(len(winners)), :, winners], axis=0)
    on_everyone = contest.rates[:, winners].mean(axis=1)
    table = point.figures.table
    own = np.array([table.sensitivity.value, table.specificity.value])
    # Other winners strike another balance, so their shortfall is shared between the two rates.
    shortfall = max(0.0, float((own - on_everyone).mean()))
    return np.clip(on_everyone - on_missed + shortfall, 0, own)


def _resampled_rates(points: Sequence[Point], truth: Truth) -> tuple[Floats, Floats]:
    """Sensitivity and specificity in and out of each resample: two of (resamples, 2, points)."""
    rng = np.random.default_rng(0)
    resamples = int(np.clip(_RESAMPLED_ROWS // len(truth.person), 20, _RESAMPLES))
    rates = np.empty((2, resamples, 2, len(points)))
    for side, rows in enumerate((truth.positive, ~truth.positive)):
        right = np.stack([point.held_out.referred[rows] != side for point in points], axis=1)
        _, person = np.unique(truth.person[rows], return_inverse=True)
        # Numbering people by their results makes the resamples the same in any order of rows.
        marks = right @ rng.integers(2**30, size=len(points))
        person = np.argsort(np.argsort(np.bincount(person, marks + 1)))[person]
        people = person.max() + 1
        times = np.stack(
            [
                np.bincount(rng.integers(people, size=people), minlength=people).astype(np.uint8)
                for _ in range(resamples)
            ]
        )[:, person]
        for part, counted in enumerate((times, times == 0)):
            weights = counted * truth.weights[rows].astype(np.float32)
            with np.errstate(invalid="ignore"):
                rates[part, :, side] = weights @ right / weights.sum(axis=1, keepdims=True)
    return rates[0], rates[1]
