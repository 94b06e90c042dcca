"""Choose the test, on the very figures that are then quoted for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from costscreen.common.errors import InputError
from costscreen.methods.budgets import SLACK
from costscreen.screens import ScreeningTest
from costscreen.stats.cutoffs import PROMISE, cases_needed
from costscreen.stats.metrics import TwoByTwo
from costscreen.validation.bias_correction import corrected_edits, corrected_figures, cost_order
from costscreen.validation.curve import Curve, Figures, Point
from costscreen.validation.settings import Goal

# With no budget and the target out of reach, this much accuracy is given up for a cheaper test.
_NEAR_BEST = 0.01


@dataclass(frozen=True)
class CheckRecord:
    """How a test did on records that it was not designed on."""

    # The file's name.
    records: str
    table: TwoByTwo


@dataclass(frozen=True, eq=False)
class Choice:
    curve: Curve
    point: Point
    # What to expect of the point's test in new people. These are the figures to quote.
    figures: Figures
    goal: Goal
    by_hand: bool = False
    # For a test that was made from another: the method's own curve, and its point at this budget.
    original: tuple[Curve, Point] | None = None
    # What would be quoted for each point of the run, were it chosen.
    offers: Mapping[Point, Figures] = field(default_factory=dict)
    # The point's test with the analyst's wording, and any labels given since the run.
    worded: ScreeningTest | None = None
    checked: CheckRecord | None = None

    @property
    def test(self) -> ScreeningTest:
        return self.worded or self.point.test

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
        if self.curve.edited and not self.checked:
            sentences.append(
                "This card was edited after seeing results. Its figures allow for the edits that "
                "were tried here, and no others: check it on new records."
            )
        if not self.test.screen.items:
            sentences.append(
                "This test asks nothing, so everyone gets the same result. Raise the budget, or "
                "ease the other limits."
            )
        if not is_offered(self.point):
            sentences.append(
                "Refitted on everyone, this test behaves unlike the tests that were validated, so "
                "these figures may not hold for it. Pick another test, or add records."
            )
        if goal.min_sensitivity is not None:
            sentences += self._sensitivity_doubts(goal.min_sensitivity)
        accuracy = self.figures.table.balanced_accuracy.value
        # On paper the usual target only says where to stop spending: nobody asked for it.
        aimed_at = goal.target_stated or not goal.on_paper
        if aimed_at and goal.budget is None and accuracy < goal.target - SLACK:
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
    candidates = [curve for curve in curves if curve.candidate]
    if not candidates:
        raise InputError("No method has finished, so there is no test to choose. Run again.")
    cards = [curve for curve in candidates if curve.of_cards and goal.on_paper]
    card = _best(curves, cards, _offers(curves, goal), goal) if cards else None
    if card and _meets(card):
        return card
    other = _best(curves, candidates, _offers(curves, replace(goal, on_paper=False)), goal)
    return other if card is None or _meets(other) else card


def _best(
    curves: Sequence[Curve], among: Sequence[Curve], offers: Mapping[Point, Figures], goal: Goal
) -> Choice:
    curve_of = {point: curve for curve in among for point in curve.points}
    points = sorted(curve_of, key=cost_order)
    points = [point for point in points if _affordable(point, goal)] or points[:1]
    points = [point for point in points if point.test.screen.items] or points
    points = [point for point in points if is_offered(point)] or points
    point = points[winner([offers[point] for point in points], goal)]
    curve = curve_of[point]
    return Choice(curve, point, offers[point], goal, False, _original(curves, curve, point), offers)


def _meets(choice: Choice) -> bool:
    """Whether it asks something, and reaches all that the analyst has stated."""
    goal, table = choice.goal, choice.figures.table
    return (
        bool(choice.test.screen.items)
        and table.sensitivity.value >= (goal.min_sensitivity or 0) - SLACK
        and (not goal.target_stated or table.balanced_accuracy.value >= goal.target - SLACK)
    )


def _offers(curves: Sequence[Curve], goal: Goal) -> dict[Point, Figures]:
    designed = [curve for curve in curves if not curve.edited]
    offers = corrected_figures(designed, goal.min_sensitivity)
    cards = [curve for curve in designed if curve.of_cards]
    if goal.on_paper and 0 < len(cards) < len(designed):
        # A card is then picked from the cards alone, and better rivals must not hide its luck.
        offers |= corrected_figures(cards, goal.min_sensitivity)
    return offers | corrected_edits(curves, offers, goal.min_sensitivity)


def on_a_computer(curves: Sequence[Curve], choice: Choice) -> tuple[Curve, Point] | None:
    """Beside a card: the best of the other candidates that cost no more."""
    if not choice.curve.of_cards:
        return None
    goal = replace(choice.goal, budget=choice.figures.mean_cost.value)
    rivals = [
        (curve, point)
        for curve in curves
        for point in curve.points
        if curve.candidate and not curve.of_cards and is_offered(point) and point.test.screen.items
        if point.mean_cost.value <= choice.figures.mean_cost.value + SLACK
    ]
    if not rivals:
        return None
    rivals.sort(key=lambda rival: cost_order(rival[1]))
    return rivals[winner([choice.offers[point] for _, point in rivals], goal)]


def best_card(curves: Sequence[Curve], choice: Choice) -> tuple[Curve, Point] | None:
    """Beside any test: the card that its goal asks for, or that comes nearest."""
    if not (cards := [curve for curve in curves if curve.candidate and curve.of_cards]):
        return None
    best = _best(curves, cards, choice.offers, choice.goal)
    return best.curve, best.point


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
    offers = _offers(curves, goal)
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
