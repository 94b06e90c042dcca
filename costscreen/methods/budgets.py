"""The budgets at which a curve has points."""

import math

import numpy as np

from costscreen.cohort.costs import Costs

_MOST_STEPS = 48
_SPREAD_POINTS = 36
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
    ideal = cheapest + (span - cheapest) * np.linspace(0, 1, _SPREAD_POINTS) ** 2.5
    return (np.round(ideal / step) * step).tolist()


def _mean_costs(costs: Costs, cheapest: float, span: float) -> list[float]:
    # With something known for nothing, only a share of people need be asked even one item.
    lowest = cheapest / 2 if (costs.free | costs.required).any() else cheapest
    lowest = max(lowest, span / 500)
    first = math.floor(math.log10(lowest))
    grid = [number * 10.0**power for power in range(first, first + 4) for number in _ROUND_NUMBERS]
    return [cheapest, *(each for each in grid if lowest <= each < span)]
