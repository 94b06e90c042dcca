"""What a test saves against the best fixed list, and against collecting everything."""

from collections.abc import Sequence
from dataclasses import dataclass

from costscreen.methods.budgets import SLACK
from costscreen.methods.registry import METHODS
from costscreen.validation import Curve, Figures, Point


@dataclass(frozen=True)
class Saving:
    """Mean costs a person."""

    cost: float
    everything: float
    # The cheapest fixed list that is as accurate; None if none in the run is.
    fixed_list: float | None
    # The best balanced accuracy of any fixed list; None if the run has no fixed list.
    best_fixed_accuracy: float | None
    is_fixed_list: bool


def saving_of(curves: Sequence[Curve], curve: Curve, point: Point, figures: Figures) -> Saving:
    """Each doubt goes the fixed lists' way: their figures are not corrected for picking."""
    lists = [
        [(each.figures.mean_cost.value, _accuracy(each.figures)) for each in rival.points]
        for rival in curves
        if _is_fixed_list(rival)
    ]
    pooled = [entry for entries in lists for entry in entries]
    if _is_fixed_list(curve):
        # Like with like: corrected, a list would be beaten by its own curve.
        aim = _accuracy(point.figures)
        costs = [cost for cost, accuracy in pooled if accuracy >= aim - SLACK]
    else:
        reached = (_cost_to_reach(entries, _accuracy(figures)) for entries in (*lists, pooled))
        costs = [cost for cost in reached if cost is not None]
    return Saving(
        cost=figures.mean_cost.value,
        everything=point.test.costs.total,
        fixed_list=min(costs, default=None),
        best_fixed_accuracy=max((accuracy for _, accuracy in pooled), default=None),
        is_fixed_list=_is_fixed_list(curve),
    )


def _is_fixed_list(curve: Curve) -> bool:
    method = METHODS.get(curve.method)
    return method is not None and not method.adaptive


def _accuracy(figures: Figures) -> float:
    return figures.table.balanced_accuracy.value


def _cost_to_reach(entries: Sequence[tuple[float, float]], aim: float) -> float | None:
    """Interpolated between the first (cost, accuracy) that reaches `aim` and the best before it."""
    best = None
    for cost, accuracy in sorted(entries):
        if accuracy >= aim - SLACK:
            if best is None:
                return cost
            return best[0] + (cost - best[0]) * min(1.0, (aim - best[1]) / (accuracy - best[1]))
        if best is None or accuracy > best[1]:
            best = (cost, accuracy)
    return None
