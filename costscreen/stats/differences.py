"""Whether two tests, methods or groups differ. Arrays are (rows,); a person's weights sum to 1.

A difference is the first less the second.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from costscreen.common.types import Flags, Floats
from costscreen.stats.intervals import Z_95, Estimate
from costscreen.stats.roc import delong_variance

# A smaller gap between rates is not worth naming, however many people show it.
_LEAST_SHORTFALL = 0.05


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    # The chance of so large a gain if there were none.
    p_of_gain: float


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
    half = Z_95 * math.sqrt(delong_variance(positive, gaps, weights, value))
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
    from scipy.special import chdtrc  # scipy.stats takes four times as long to import.

    counts = np.stack([first, second])[:, first + second > 0]
    if counts.shape[1] < 2:
        return 1.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(counts.shape[1] - 1, ((counts - expected) ** 2 / expected).sum()))


def too_alike(p_values: Floats) -> bool:
    """Whether tests of many differences all found far less than chance gives two samples."""
    from scipy.special import chdtr, chdtri

    return len(p_values) > 0 and bool(chdtr(len(p_values), chdtri(1, p_values).sum()) < 0.001)


def corrected_t_test(differences: Floats, test_to_training: float) -> Difference:
    """Nadeau and Bengio's test of paired differences, (splits,).

    Splits share people, so more of them cannot shrink the variance below a share of one split's.
    """
    from scipy.special import stdtr, stdtrit

    splits, mean = len(differences), float(differences.mean())
    error = math.sqrt((1 / splits + test_to_training) * differences.var(ddof=1))
    half = float(stdtrit(splits - 1, 0.975)) * error
    p_of_gain = float(stdtr(splits - 1, -mean / max(error, 1e-12)))
    return Difference(Estimate(mean, mean - half, mean + half), p_of_gain)


def holm(p_values: Floats) -> Floats:
    """P-values adjusted so that the chance of any false finding among them is as stated."""
    # Neither scipy nor scikit-learn has it, and statsmodels is too large to ship for four lines.
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
