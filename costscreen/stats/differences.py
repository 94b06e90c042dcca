"""The first test less the second. Arrays are (rows,); a person's weights sum to 1."""

import math
from statistics import NormalDist

import numpy as np

from costscreen.common.types import Flags, Floats
from costscreen.stats.intervals import Z_95, Estimate

# A smaller gap between rates is not worth naming, however many people show it.
_LEAST_SHORTFALL = 0.05


def paired_proportions(first: Flags, second: Flags, weights: Floats) -> Estimate:
    """With Bonett and Price's interval (2012), which stays open when the two always agree."""
    people = float(weights.sum())
    only_first, only_second = float(weights @ (first & ~second)), float(weights @ (second & ~first))
    gain, loss = (only_first + 1) / (people + 2), (only_second + 1) / (people + 2)
    half = Z_95 * math.sqrt((gain + loss - (gain - loss) ** 2) / (people + 2))
    value = (only_first - only_second) / people
    return Estimate(value, max(-1.0, gain - loss - half), min(1.0, gain - loss + half))


def paired_aucs(positive: Flags, first: Floats, second: Floats, weights: Floats) -> Estimate:
    """From the two tests' `placements`, by DeLong's method (1988)."""
    gaps = first - second
    value = float(np.average(gaps[positive], weights=weights[positive]))
    variance = 0.0
    for side in (positive, ~positive):
        spread = np.average((gaps[side] - value) ** 2, weights=weights[side])
        variance += spread / max(weights[side].sum() - 1, 1)
    half = Z_95 * math.sqrt(variance)
    return Estimate(value, value - half, value + half)


def unpaired(first: Estimate, second: Estimate) -> Estimate:
    """For different people, by recovering the variances from the intervals (Newcombe, 1998)."""
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def shortfalls(hits: Floats, people: Floats, fewest: float, splits: int = 1) -> Floats:
    """For each group, how many standard errors its rate is below the rest's; 0 unless clearly so.

    It is the G-test with Yates's correction, at 2.5% for all the groups of so many `splits`.
    """
    total, found = people.sum(), hits.sum()
    expected = people * found / total
    nearer = np.minimum(hits + 0.5, expected)
    seen, even = (
        np.array([h, people - h, found - h, total - people - found + h]).clip(1e-9)
        for h in (nearer, expected)
    )
    errors = np.sqrt(2 * (seen * np.log(seen / even)).sum(axis=0).clip(0))
    gap = (found - hits) / (total - people).clip(1e-9) - hits / people.clip(1e-9)
    enough = -NormalDist().inv_cdf(0.025 / (splits * max(len(people) - 1, 1)))
    return errors * ((errors > enough) & (gap >= _LEAST_SHORTFALL) & (people >= fewest))


def same_distribution(first: Floats, second: Floats) -> float:
    """The p-value of Pearson's chi-squared test, given people in each of the same classes."""
    from scipy.special import chdtrc

    counts = np.stack([first, second])[:, first + second > 0]
    if counts.shape[1] < 2:
        return 1.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(counts.shape[1] - 1, ((counts - expected) ** 2 / expected).sum()))
