"""Send the training rows up a ladder, to see what a rule for stopping costs and finds."""

import numpy as np

from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.staged.ladder import Ladder
from costscreen.models.solver import kernel
from costscreen.stats.logit import expit


class Climbers:
    def __init__(self, ladder: Ladder) -> None:
        self._ladder, self._risks = ladder, expit(ladder.unseen)

    def figures(
        self, stops: tuple[int, ...], bounds: Floats, cutoff: float
    ) -> tuple[float, float, float, float]:
        """Mean cost, expected sensitivity and specificity, and sensitivity by count.

        Accuracy comes from out-of-fold scores. Cost comes from the final models' scores, as those
        are what new people will stop on.
        """
        ladder, rungs = self._ladder, np.array(stops)
        reached = _climb(ladder.unseen, ladder.held, rungs, bounds)
        paid = _climb(ladder.seen, ladder.held, rungs, bounds)
        cost = float(np.bincount(paid, ladder.weights, len(ladder.costs)) @ ladder.costs)
        rates = _rates(reached, self._risks, ladder.held, ladder.positive, ladder.weights, cutoff)
        return cost / ladder.weights.sum(), *rates


def furthest_rung(ladder: Ladder, stops: tuple[int, ...], bounds: Floats) -> int:
    return int(_climb(ladder.seen, ladder.held, np.array(stops), bounds).max())


@kernel
def _climb(paths: Floats, held: Flags, stops: Ints, bounds: Floats) -> Ints:
    """The rung at which each row stops. paths, held: (rungs, rows); bounds: (stops, 2)."""
    reached = np.empty(paths.shape[1], np.int64)
    climbing = np.arange(len(reached))
    count = len(climbing)
    for position, rung in enumerate(stops):
        low, high = bounds[position]
        left = 0
        for index in range(count):
            row = climbing[index]
            reached[row] = rung
            climbing[left] = row
            left += held[rung, row] | ((low < paths[rung, row]) & (paths[rung, row] < high))
        count = left
    return reached


@kernel
def _rates(
    reached: Ints, risks: Floats, held: Flags, positive: Flags, weights: Floats, cutoff: float
) -> tuple[float, float, float]:
    expected = expected_found = cleared = cases = found = 0.0
    for row, rung in enumerate(reached):
        risk, weight = risks[rung, row], weights[row]
        # An incomplete result is a referral, but it earns no credit for whoever it finds.
        referred = risk >= cutoff
        expected += weight * risk
        expected_found += weight * risk * referred
        cleared += weight * (1 - risk) * (not (referred or held[rung, row]))
        cases += weight * positive[row]
        found += weight * positive[row] * referred
    return expected_found / expected, cleared / (weights.sum() - expected), found / cases
