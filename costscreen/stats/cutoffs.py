"""Where to cut a risk. The one rule everywhere: positive when risk >= cut-off."""

import math

import numpy as np

from costscreen.common.arrays import Flags, Floats


def choose_cutoff(risk: Floats, positive: Flags, min_sensitivity: float | None = None) -> float:
    """The cut-off for calibrated out-of-fold risks, (rows,).

    For a calibrated risk, sensitivity + specificity peaks at the prevalence. Cutting there is
    steadier than chasing the peak of a small sample's ROC curve.
    """
    if min_sensitivity is None:
        return float(positive.mean())
    cases = np.sort(risk[positive])
    aim = sensitivity_aim(min_sensitivity, len(cases))
    return float(cases[math.floor((1 - aim) * len(cases))])


def sensitivity_aim(min_sensitivity: float, cases: int) -> float:
    """One standard error above the minimum, since a test that aims at it misses half the time."""
    error = math.sqrt(min_sensitivity * (1 - min_sensitivity) / cases)
    return min(1.0, min_sensitivity + error)


def between_observed(cutoff: float, risks: Floats) -> float:
    """The same split of `risks`, cut midway between two of them, so rounding cannot tip a tie."""
    tied = cutoff * (1 - 1e-9)
    below, above = risks[risks < tied], risks[risks >= tied]
    return float((below.max(initial=0.0) + above.min(initial=1.0)) / 2)
