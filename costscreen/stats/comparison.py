"""Whether one method beats another over repeated random splits of the same people."""

import math
from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Floats
from costscreen.stats.intervals import Estimate


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    # The chance of so large a gain if there were none.
    p_of_gain: float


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
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
