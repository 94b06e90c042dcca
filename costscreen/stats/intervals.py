"""Estimates with 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Floats, Ints

Z_95 = 1.959963984540054
# Fewer clusters than this say too little about their spread for an interval to be of any use.
_FEWEST_CLUSTERS = 5


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def widened(self, design_effect: float) -> "Estimate":
        """The interval for a variance that many times as large."""
        low, high = (
            self.value + design_effect**0.5 * (x - self.value) for x in (self.low, self.high)
        )
        return Estimate(self.value, low, high)

    def lowered(self, amount: float) -> "Estimate":
        """A proportion and its interval, moved down by `amount`."""
        return Estimate(
            *(min(1.0, max(0.0, x - amount)) for x in (self.value, self.low, self.high))
        )


def wilson(hits: float, people: float) -> Estimate:
    """A proportion with Wilson's score interval."""
    # scipy's binomtest refuses the fractional counts that weights give.
    if not people:
        return Estimate(0.5, 0.0, 1.0)
    share = hits / people
    spread = Z_95**2 / people
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))


def mean_of_two(first: Estimate, second: Estimate) -> Estimate:
    """The mean of two independent estimates, by recovering their variances (Newcombe)."""
    value = (first.value + second.value) / 2
    below = math.hypot(first.value - first.low, second.value - second.low) / 2
    above = math.hypot(first.high - first.value, second.high - second.value) / 2
    return Estimate(value, value - below, value + above)


def weighted_mean(values: Floats, weights: Floats) -> Estimate:
    """A mean over people, where the weights of one person's rows sum to 1."""
    # Sums of equal prices differ in the last bit, which must not put a cost over its budget.
    mean = round(float(np.average(values, weights=weights)), 9)
    variance = np.average((values - mean) ** 2, weights=weights) / max(weights.sum() - 1, 1)
    half = round(Z_95 * math.sqrt(variance), 9)
    return Estimate(mean, mean - half, mean + half)


def design_effect(influence: Floats, weights: Floats, cluster: Ints) -> float:
    """How many times as large a variance is, because people in one cluster are alike.

    `influence`, (rows,), is how each row pulls on the estimate: for a mean, its value less the
    mean. It includes Student's allowance for having few clusters, and is never below 1.
    """
    from scipy.special import stdtrit

    alone = weights @ influence**2
    if alone < 1e-18:
        return 1.0
    sizes = np.bincount(cluster, weights * (influence != 0))
    # Clusters of unequal size tell as much as fewer equal ones.
    clusters = max(sizes.sum() ** 2 / (sizes @ sizes), 2.0)
    together = (np.bincount(cluster, weights * influence) ** 2).sum() * clusters / (clusters - 1)
    student = stdtrit(max(clusters, _FEWEST_CLUSTERS) - 1, 0.975) / Z_95
    return max(1.0, float(together / alone * student**2))
