"""The budgets at which tests are designed, and the stopping threshold that meets a mean budget."""

import math

import numpy as np
from numpy.typing import ArrayLike

from costscreen.cohort.costs import Costs
from costscreen.common.types import Floats, Ints

_MOST_STEPS = 48
_SPREAD_BUDGETS = 36
_ROUND_NUMBERS = (1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)
# Costs are sums of decimals, so "within budget" allows for the last bit.
SLACK = 1e-9


def budget_grid(
    costs: Costs, adaptive: bool, budget: float | None = None, cap: float | None = None
) -> tuple[float, ...]:
    """From the cost of the required features to that of everything, with `budget` among them."""
    floor = float(costs.of(costs.required))
    ceiling = max(floor, min(costs.total, math.inf if cap is None else cap))
    extras = costs.of_next(costs.required)
    grid = [floor, ceiling]
    if (extras > 0).any():
        cheapest = float(extras[extras > 0].min())
        spread = _mean_costs if adaptive else _list_costs
        grid += [floor + extra for extra in spread(costs, cheapest, ceiling - floor)]
    if budget is not None:
        # A mean cost varies in new people, so an adaptive test also aims a little lower.
        grid += [budget, 0.95 * budget] if adaptive else [budget]
    return tuple(sorted({round(each, 9) for each in grid if floor <= each <= ceiling}))


def _list_costs(costs: Costs, cheapest: float, span: float) -> list[float]:
    """Every total that prices can add up to or, where those are many, more of the low ones."""
    amounts = [*costs.prices, *(group.charge for group in costs.groups)]
    step = math.gcd(*(round(amount * 1e6) for amount in amounts)) / 1e6 or cheapest
    if span / step <= _MOST_STEPS:
        return [step * count for count in range(1, round(span / step) + 1)]
    ideal = cheapest + (span - cheapest) * np.linspace(0, 1, _SPREAD_BUDGETS) ** 2.5
    return (np.round(ideal / step) * step).tolist()


def _mean_costs(costs: Costs, cheapest: float, span: float) -> list[float]:
    # With something known for nothing, only a share of people need be asked even one item.
    lowest = cheapest / 2 if (costs.free | costs.required).any() else cheapest
    lowest = max(lowest, span / 500)
    first = math.floor(math.log10(lowest))
    grid = [number * 10.0**power for power in range(first, first + 4) for number in _ROUND_NUMBERS]
    return [cheapest, *(each for each in grid if lowest <= each < span)]


class Paths:
    """Paths recorded without stopping, from which any threshold's mean cost can be read.

    People stop at the first step where confidence >= threshold, or else at the last step.

    confidence, spent: (people, steps). A shorter path repeats its last step. A confidence of
    minus infinity means "may not stop here", and plus infinity "must stop here".
    """

    def __init__(self, confidence: Floats, spent: Floats) -> None:
        self._best_so_far = np.maximum.accumulate(confidence[:, :-1], axis=1)
        self._start = float(spent[:, 0].mean())
        self._extra = np.diff(spent, axis=1) / len(spent)

    def thresholds(self, budgets: ArrayLike) -> Floats:
        """For each mean budget, the highest threshold that keeps within it.

        It lies midway between two confidences that were seen, so rounding cannot tip a tie. Where
        even the earliest stops cost too much, it is the threshold that gives those.
        """
        optional = np.isfinite(self._best_so_far)
        if not optional.any():
            return np.zeros(np.shape(budgets))
        least = self._start + self._extra[self._best_so_far == -np.inf].sum()
        levels, level_of = np.unique(self._best_so_far[optional], return_inverse=True)
        # The mean cost when everyone goes on from this level of confidence and those below.
        costs = least + np.bincount(level_of, self._extra[optional]).cumsum()
        between = np.concatenate([levels[:1] - 1, (levels[:-1] + levels[1:]) / 2, levels[-1:] + 1])
        return between[np.searchsorted(costs, np.asarray(budgets) + SLACK, side="right")]

    def stops(self, threshold: float) -> Ints:
        """The step at which each person stops, (people,)."""
        return np.count_nonzero(self._best_so_far < threshold, axis=1)
