"""What a test saves, once the people whom it refers have been assessed too."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from costscreen.common.types import Floats
from costscreen.methods.budgets import SLACK
from costscreen.methods.registry import METHODS
from costscreen.stats.intervals import Estimate, weighted_mean
from costscreen.validation import Choice, Curve, Point

_Cost = TypeVar("_Cost", float, Floats)


@dataclass(frozen=True)
class Saving:
    """Mean costs a person, of screening and of referrals."""

    cost: float
    # Assessing everyone, with no screening.
    everything: float
    # The cheapest fixed list that is as accurate; None if none in the run is.
    fixed_list: float | None
    # The best balanced accuracy of any fixed list; None if the run has no fixed list.
    best_fixed_accuracy: float | None
    is_fixed_list: bool
    # What it saves over each. A screen file of format 1 has neither, and counts only screening.
    over_everything: Estimate | None = None
    over_fixed_list: Estimate | None = None


def saving_of(curves: Sequence[Curve], choice: Choice) -> Saving:
    """Each doubt goes the fixed lists' way: their figures are not corrected for picking."""
    weights, everything = choice.curve.truth.weights, _referral_cost(choice, 0.0)
    cost = _with_referrals(choice)

    def spent(point: Point) -> Floats:
        screening = point.held_out.cost.astype(float)
        return screening + point.held_out.referred * _referral_cost(choice, screening)

    rival = min(lists_as_accurate(curves, choice), key=lambda p: weights @ spent(p), default=None)
    fixed_list = over_fixed_list = None
    if rival is choice.point:
        fixed_list = cost.value
    elif rival is not None:
        fixed_list = weighted_mean(spent(rival), weights).value
        table = choice.figures.table
        paired = weighted_mean(spent(rival) - spent(choice.point), weights)
        paired = paired.widened(max(table.design_effect, table.clustering.referred))
        # The interval is that of the validated tests, stretched to hold the exported one too.
        gap = fixed_list - cost.value
        shift = gap - paired.value
        over_fixed_list = Estimate(gap, paired.low + min(shift, 0), paired.high + max(shift, 0))
    accuracies = (point.figures.table.balanced_accuracy.value for point in fixed_lists(curves))
    return Saving(
        cost=cost.value,
        everything=everything,
        fixed_list=fixed_list,
        best_fixed_accuracy=max(accuracies, default=None),
        is_fixed_list=is_fixed_list(choice.curve),
        over_everything=Estimate(*(everything - end for end in (cost.value, cost.high, cost.low))),
        over_fixed_list=over_fixed_list,
    )


def _referral_cost(choice: Choice, screening: _Cost) -> _Cost | float:
    """What a referral adds to a cost of screening: the goal's figure, or the rest of the items."""
    given = choice.goal.referral_cost
    return choice.test.costs.total - screening if given is None else given


def _with_referrals(choice: Choice) -> Estimate:
    """From the quoted figures, so that a reader can check it against them."""
    screening, referred = choice.figures.mean_cost, choice.figures.table.referred
    if choice.goal.referral_cost is None:
        # Whoever is referred costs everything in the end, however far the test went.
        refit, share = choice.point.refit, 1 - referred.value
        each = _referral_cost(choice, refit.cost_if_cleared if refit else screening.value)
        value = choice.test.costs.total - share * each
    else:
        each, share = _referral_cost(choice, screening.value), 1.0
        value = screening.value + referred.value * each
    below, above = (
        math.hypot(each * (referrals - referred.value), share * (cost - screening.value))
        for referrals, cost in ((referred.low, screening.low), (referred.high, screening.high))
    )
    return Estimate(value, value - below, value + above)


def is_fixed_list(curve: Curve) -> bool:
    method = METHODS.get(curve.method)
    return method is not None and not method.adaptive


def fixed_lists(curves: Sequence[Curve]) -> list[Point]:
    return [point for curve in curves if is_fixed_list(curve) for point in curve.points]


def lists_as_accurate(curves: Sequence[Curve], choice: Choice) -> list[Point]:
    # Like with like: corrected, a list would be beaten by its own curve.
    figures = choice.point.figures if is_fixed_list(choice.curve) else choice.figures
    aim = figures.table.balanced_accuracy.value - SLACK
    return [p for p in fixed_lists(curves) if p.figures.table.balanced_accuracy.value >= aim]
