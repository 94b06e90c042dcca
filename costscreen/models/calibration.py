"""Turn out-of-fold scores into risks that mean what they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from costscreen.common.types import Finite, Flags, Floats, Slope
from costscreen.models.solver import fit_linear, ridge
from costscreen.stats.logit import expit, logit

# A score that predicts nothing, or backwards, is flattened. Its direction is never flipped.
_LEAST_SLOPE = 1e-3


@dataclass(frozen=True)
class Calibration:
    """risk = 1 / (1 + exp(-(slope * score + offset))), with a positive slope."""

    slope: Slope = 1.0
    offset: Finite = 0.0

    def risk(self, score: ArrayLike) -> Floats:
        return expit(self.slope * np.asarray(score) + self.offset)

    def score_at(self, risk: float) -> float:
        return float((logit(risk) - self.offset) / self.slope)


def calibrate(scores: Floats, positive: Flags, weights: Floats) -> Calibration:
    """Platt's scaling. His softened labels keep the risk off 0 and 1 when classes separate."""
    cases, controls = weights @ positive, weights @ ~positive
    target = np.where(positive, (cases + 1) / (cases + 2), 1 / (controls + 2))
    return calibrate_to_risks(scores, target, weights)


def calibrate_to_risks(scores: Floats, target: Floats, weights: Floats) -> Calibration:
    """The curve through risks, (rows,), that are themselves calibrated."""
    centre, spread = scores.mean(), scores.std()
    spread = spread if spread > 1e-9 else 1.0
    matrix = np.stack([np.ones(len(scores)), (scores - centre) / spread])
    offset, slope = fit_linear(matrix, target, ridge(2, 0.01), weights)
    if slope < _LEAST_SLOPE:
        offset, slope = logit(np.average(target, weights=weights)), _LEAST_SLOPE
    return Calibration(float(slope / spread), float(offset - slope * centre / spread))
