"""Where to cut a risk. The one rule everywhere: positive when risk >= cut-off."""

import math
from functools import lru_cache

import numpy as np

from costscreen.common.types import Flags, Floats

# A minimum sensitivity is reached in new people in at least this share of cohorts.
PROMISE = 0.9
# Each test aims to keep it a little more often, because the most specific of many is then chosen.
_EACH_TEST = 0.93


def choose_cutoff(
    risk: Floats, positive: Flags, weights: Floats, aim: float | None = None
) -> float:
    """The cut-off for calibrated out-of-fold risks, (rows,). `aim` is a `sensitivity_aim`.

    For a calibrated risk, sensitivity + specificity peaks at the prevalence. Cutting there is
    steadier than chasing the peak of a small sample's ROC curve.

    An aim must be met twice. Counting cases assumes nothing. Adding up everyone's risks also sees
    below the lowest case, where a small sample has nobody to count.
    """
    if aim is None:
        return float(np.average(positive, weights=weights))
    order = np.argsort(risk, kind="stable")
    risk, positive, weights = risk[order], positive[order], weights[order]
    cases = weights[positive]
    # A new case is as likely to fall in any gap between these as in any other.
    below = cases.cumsum() / (cases.sum() + cases.mean())
    by_count = np.interp(1 - aim, below, risk[positive])
    expected = (weights * risk).cumsum()
    by_risk = risk[np.searchsorted(expected, (1 - aim) * expected[-1])]
    return float(min(by_count, by_risk))


@lru_cache(maxsize=64)
def sensitivity_aim(min_sensitivity: float, cases: float) -> float:
    """What to aim at among this many cases, so that the minimum is reached in new people.

    A cut-off at the k-th lowest of n cases misses a share that follows Beta(k, n + 1 - k), whatever
    the scores (Tong, Feng and Li, 2018). This finds the highest k that is safe enough.
    """
    from scipy.special import betainc

    ranks = np.linspace(0, (1 - min_sensitivity) * (cases + 1), 1000)[1:]
    safe = betainc(ranks, cases + 1 - ranks, 1 - min_sensitivity) >= _EACH_TEST
    return 1 - float(ranks[safe].max(initial=0.0)) / (cases + 1)


def cases_needed(min_sensitivity: float) -> int | None:
    """With fewer, even a test that found them all could not be promised. None for 100%."""
    if min_sensitivity >= 1:
        return None
    return math.ceil(math.log(1 - PROMISE) / math.log(min_sensitivity) - 1e-9)


def between_observed(cutoff: float, risks: Floats) -> float:
    """The same split of `risks`, cut midway between two of them, so rounding cannot tip a tie."""
    tied = cutoff * (1 - 1e-9)
    below, above = risks[risks < tied], risks[risks >= tied]
    return float((below.max(initial=0.0) + above.min(initial=1.0)) / 2)
