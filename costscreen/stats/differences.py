"""The first test less the second. Arrays are (rows,); a person's weights sum to 1."""

import math

import numpy as np

from costscreen.common.arrays import Flags, Floats
from costscreen.stats.intervals import Z_95, Estimate


def paired_proportions(first: Flags, second: Flags, weights: Floats) -> Estimate:
    """With Bonett and Price's interval (2012), which stays open when the two always agree."""
    people = float(weights.sum())
    only_first, only_second = float(weights @ (first & ~second)), float(weights @ (second & ~first))
    gain, loss = (only_first + 1) / (people + 2), (only_second + 1) / (people + 2)
    half = Z_95 * math.sqrt((gain + loss - (gain - loss) ** 2) / (people + 2))
    value = (only_first - only_second) / people
    return Estimate(value, max(-1.0, gain - loss - half), min(1.0, gain - loss + half))


def paired_aucs(positive: Flags, first: Floats, second: Floats, weights: Floats) -> Estimate:
    """By DeLong's method (1988)."""
    gaps = _placements(positive, first, weights) - _placements(positive, second, weights)
    value = float(np.average(gaps[positive], weights=weights[positive]))
    variance = 0.0
    for side in (positive, ~positive):
        spread = np.average((gaps[side] - value) ** 2, weights=weights[side])
        variance += spread / max(weights[side].sum() - 1, 1)
    half = Z_95 * math.sqrt(variance)
    return Estimate(value, value - half, value + half)


def _placements(positive: Flags, scores: Floats, weights: Floats) -> Floats:
    """For each row, the share of the other class that it is rightly ranked against."""
    _, rank = np.unique(scores, return_inverse=True)
    cases, controls = (np.bincount(rank, weights * side) for side in (positive, ~positive))
    cases_below, controls_below = ((n.cumsum() - n / 2) / n.sum() for n in (cases, controls))
    return np.where(positive, controls_below[rank], 1 - cases_below[rank])


def unpaired(first: Estimate, second: Estimate) -> Estimate:
    """For different people, by recovering the variances from the intervals (Newcombe, 1998)."""
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def same_distribution(first: Floats, second: Floats) -> float:
    """The p-value of Pearson's chi-squared test, given people in each of the same classes."""
    from scipy.special import chdtrc

    counts = np.stack([first, second])[:, first + second > 0]
    if counts.shape[1] < 2:
        return 1.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(counts.shape[1] - 1, ((counts - expected) ** 2 / expected).sum()))
