"""Choose the test, on the very figures that are then quoted for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from costscreen.common.errors import InputError
from costscreen.methods.budgets import SLACK
from costscreen.screens import ScreeningTest
from costscreen.stats.cutoffs import PROMISE, cases_needed
from costscreen.validation.bias_correction import corrected_figures, cost_order
from costscreen.validation.curve import Curve, Figures, Point
from costscreen.validation.settings import Goal

# With no budget and the target out of reach, this much accuracy is given up for a cheaper test.
_NEAR_BEST = 0.01


@dataclass(frozen=True, eq=False)
class Choice:
    curve: Curve
    point: Point
    # What to expect of the point's test in new people. These are the figures to quote.
    figures: Figures
    goal: Goal
    by_hand: bool = False
    # For a distilled or rounded test, the method's own curve and its point at the same budget.
    original: tuple[Curve, Point] | None = None
    # What would be quoted for each point of the run, were it chosen.
    offers: Mapping[Point, Figures] = field(default_factory=dict)

    @property
    def test(self) -> ScreeningTest:
        return self.point.test

    @property
    def guaranteed(self) -> bool:
        """Whether a minimum sensitivity was asked for, and can be promised."""
        aim = self.goal.min_sensitivity
        sound = is_offered(self.point) and not self.curve.outdated
        return aim is not None and sound and not self._sensitivity_doubts(aim)

    @property
    def unmet(self) -> tuple[str, ...]:
        """Each part of the goal that the test falls short of, as a sentence."""
        goal, sentences = self.goal, []
        if self.curve.outdated:
            sentences.append(
                "An earlier costscreen made this run. Its figures can be far too good where there "
                "are blanks, several rows a person or a minimum sensitivity. Run it again."
            )
        if not is_offered(self.point):
            sentences.append(
                "Refitted on everyone, this test behaves unlike the tests that were validated, so "
                "these figures may not hold for it. Pick another test, or add records."
            )
        if goal.min_sensitivity is not None:
            sentences += self._sensitivity_doubts(goal.min_sensitivity)
        accuracy = self.figures.table.balanced_accuracy.value
        if goal.budget is None and accuracy < goal.target - SLACK:
            sentences.append(_short_of("target balanced accuracy", goal.target, accuracy))
        cost = self.figures.mean_cost.value
        if goal.budget is not None and cost > goal.budget + SLACK:
            sentences.append(f"The budget of {goal.budget:g} is unmet: this test costs {cost:.3g}.")
        return tuple(sentences)

    def _sensitivity_doubts(self, aim: float) -> list[str]:
        table, needed, doubts = self.figures.table, cases_needed(aim), []
        if table.sensitivity.value < aim - SLACK:
            doubts.append(_short_of("minimum sensitivity", aim, table.sensitivity.value))
        if needed is None or table.positives < needed - 1e-6:
            reason = "no number of people could show that a test never misses anyone"
            if needed:
                reason = (
                    f"promising it in {PROMISE:.0%} of cohorts needs at least {needed} people who "
                    f"are {self.test.target.positive_name}, and there are {table.positives:.0f}"
                )
            doubts.append(
                f"The minimum sensitivity of {aim:.1%} is not guaranteed: {reason}. The test is "
                "set cautiously instead."
            )
        return doubts


def _short_of(name: str, aim: float, reached: float) -> str:
    return f"The {name} of {aim:.1%} is unmet: this test reaches {reached:.1%}."


def is_offered(point: Point) -> bool:
    """The choice passes over a point whose figures cannot stand for its refitted test."""
    return point.refit is None or point.refit.like_folds


def choose(curves: Sequence[Curve], goal: Goal) -> Choice:
    """The test that the goal asks for, among the methods that were asked for."""
    curve_of = {point: curve for curve in curves if curve.candidate for point in curve.points}
    if not curve_of:
        raise InputError("No method has finished, so there is no test to choose. Run again.")
    points = sorted(curve_of, key=cost_order)
    points = [point for point in points if _affordable(point, goal)] or points[:1]
    points = [point for point in points if point.test.screen.items] or points
    points = [point for point in points if is_offered(point)] or points
    offers = corrected_figures(curves, goal.min_sensitivity)
    point = points[winner([offers[point] for point in points], goal)]
    curve = curve_of[point]
    return Choice(curve, point, offers[point], goal, False, _original(curves, curve, point), offers)


def pick(
    curves: Sequence[Curve], curve: Curve, point: Point, goal: Goal, by_hand: bool = True
) -> Choice:
    """A given point, with the figures that it would have had if the goal had chosen it.

    A point that Excel cannot hold stands for the distilled test at the same budget.
    """
    if not curve.exportable:
        distilled = [each for each in curves if each.source == curve.name]
        if not distilled:
            raise InputError(f"{curve.title} is only a yardstick. Pick a test on another curve.")
        curve, point = distilled[0], distilled[0].at_budget(point.budget)
    offers = corrected_figures(curves, goal.min_sensitivity)
    original = _original(curves, curve, point)
    return Choice(curve, point, offers[point], goal, by_hand, original, offers)


def winner(figures: Sequence[Figures], goal: Goal) -> int:
    """The rule of choice, among tests that are given cheapest first."""
    sensitivity, specificity = np.array(
        [(each.table.sensitivity.value, each.table.specificity.value) for each in figures]
    ).T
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
    return int(enough.argmax())


def _affordable(point: Point, goal: Goal) -> bool:
    mean = max(point.figures.mean_cost.value, point.mean_cost.value, point.budget)
    within_budget = goal.budget is None or mean <= goal.budget + SLACK
    return within_budget and (goal.cap is None or point.figures.highest_cost <= goal.cap + SLACK)


def _original(curves: Sequence[Curve], curve: Curve, point: Point) -> tuple[Curve, Point] | None:
    by_name = {each.name: each for each in curves}
    source = curve
    while source.source is not None:
        source = by_name[source.source]
    return None if source is curve else (source, source.at_budget(point.budget))
