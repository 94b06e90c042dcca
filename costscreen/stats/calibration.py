"""Whether risks mean what they say. Arrays are (rows,); a person's weights sum to 1."""

from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Flags, Floats
from costscreen.stats.intervals import Z_95, Estimate
from costscreen.stats.logit import expit, logit

# A flowchart can give a risk of 0 or 1, whose log-odds would outweigh everyone else.
_SUREST = 1e-6
_MOST_STEPS = 100
_SLICES = 500


@dataclass(frozen=True)
class RiskBand:
    people: float
    positives: float
    mean_risk: float


def calibration_intercept(positive: Flags, risk: Floats, weights: Floats) -> Estimate | None:
    """The shift in log-odds that makes the mean risk right. Above 0, risks are too low."""
    return _last_coefficient(np.ones((1, len(risk))), _log_odds(risk), positive, weights)


def calibration_slope(positive: Flags, risk: Floats, weights: Floats) -> Estimate | None:
    """Under 1, risks are too extreme. None if they are all equal, or separate the classes."""
    matrix = np.stack([np.ones(len(risk)), _log_odds(risk)])
    return _last_coefficient(matrix, np.zeros(len(risk)), positive, weights)


def brier_score(positive: Flags, risk: Floats, weights: Floats) -> float:
    # Importing scikit-learn for this would add over half a second to the first report.
    return float(np.average((risk - positive) ** 2, weights=weights))


def risk_bands(positive: Flags, risk: Floats, weights: Floats, fewest: float) -> list[RiskBand]:
    """People by risk, in bands that each have `fewest` with and without the outcome.

    A band ends at a tenth of the people or, as a rare outcome crowds the top, a fifth of the cases.
    """
    _, rank = np.unique(risk, return_inverse=True)
    people = np.bincount(rank, weights)
    band = (_SLICES * (people.cumsum() - people / 2) / people.sum()).astype(np.int64)[rank]
    sums = np.stack([np.bincount(band, weights * each) for each in (1, positive, risk)], axis=1)
    joined, waiting = [], np.zeros(3)
    enough = sums.sum(axis=0)[:2] / (10, 5)
    for each in sums:
        waiting = waiting + each
        if min(waiting[1], waiting[0] - waiting[1]) >= fewest and (waiting[:2] >= enough).any():
            joined.append(waiting)
            waiting = np.zeros(3)
    if joined:
        joined[-1] += waiting
    return [RiskBand(float(n), float(cases), float(total / n)) for n, cases, total in joined]


def _log_odds(risk: Floats) -> Floats:
    return logit(np.clip(risk, _SUREST, 1 - _SUREST))


def _last_coefficient(
    matrix: Floats, offset: Floats, positive: Flags, weights: Floats
) -> Estimate | None:
    """Of a logistic regression on `matrix`, (columns, rows), by Newton's method."""
    beta = np.zeros(len(matrix))
    for _ in range(_MOST_STEPS):
        fitted = expit(offset + beta @ matrix)
        information = (matrix * (weights * fitted * (1 - fitted))) @ matrix.T
        if np.linalg.eigvalsh(information)[0] < 1e-6:
            return None
        covariance = np.linalg.inv(information)
        step = covariance @ (matrix @ (weights * (positive - fitted)))
        # Short steps cannot overshoot into the flat tails.
        beta += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-8:
            value, half = float(beta[-1]), Z_95 * float(np.sqrt(covariance[-1, -1]))
            return Estimate(value, value - half, value + half)
    return None
