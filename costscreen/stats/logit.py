"""Between risks and log-odds, without overflow. Unlike scipy's, they never reach a limit."""

import numpy as np
from numpy.typing import ArrayLike

from costscreen.common.types import Floats

LOG_ODDS_LIMIT = 30.0


def expit(log_odds: ArrayLike) -> Floats:
    return 1 / (1 + np.exp(-np.clip(log_odds, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT)))


def logit(risk: ArrayLike) -> Floats:
    inside = np.clip(risk, 1e-13, 1 - 1e-13)
    return np.log(inside / (1 - inside))
