"""The confidence threshold that meets a mean budget, from paths recorded without stopping."""

import numpy as np
from numpy.typing import ArrayLike

from costscreen.common.types import Floats, Ints
from costscreen.methods.budgets import SLACK


class Paths:
    """People stop at the first step where confidence >= threshold, or else at the last step.

    confidence, spent: (people, steps). A shorter path repeats its last step. A confidence of
    minus infinity means "may not stop here", and plus infinity "must stop here".
    """

    def __init__(self, confidence: Floats, spent: Floats) -> None:
        self._best_so_far = np.maximum.accumulate(confidence[:, :-1], axis=1)
        self._start = float(spent[:, 0].mean())
        self._extra = np.diff(spent, axis=1) / len(spent)

    def thresholds(self, budgets: ArrayLike) -> Floats:
        """For each mean budget, the highest threshold that keeps within it.

        It lies midway between two confidences that were seen, so rounding cannot tip a tie. Where
        even the earliest stops cost too much, it is the threshold that gives those.
        """
        optional = np.isfinite(self._best_so_far)
        if not optional.any():
            return np.zeros(np.shape(budgets))
        least = self._start + self._extra[self._best_so_far == -np.inf].sum()
        levels, level_of = np.unique(self._best_so_far[optional], return_inverse=True)
        # The mean cost when everyone goes on from this level of confidence and those below.
        costs = least + np.bincount(level_of, self._extra[optional]).cumsum()
        between = np.concatenate([levels[:1] - 1, (levels[:-1] + levels[1:]) / 2, levels[-1:] + 1])
        return between[np.searchsorted(costs, np.asarray(budgets) + SLACK, side="right")]

    def stops(self, threshold: float) -> Ints:
        """The step at which each person stops, (people,)."""
        return np.count_nonzero(self._best_so_far < threshold, axis=1)
