"""The two-by-two table at every cut-off."""

from dataclasses import dataclass

import numpy as np

from costscreen.common.arrays import Flags, Floats
from costscreen.stats.metrics import TwoByTwo


@dataclass(frozen=True, eq=False)
class Roc:
    # The distinct scores, rising.
    scores: Floats
    # People who score at least that. Each has one more entry, 0, for a cut-off above everyone.
    cases: Floats
    controls: Floats

    @classmethod
    def of(cls, positive: Flags, scores: Floats, weights: Floats) -> "Roc":
        distinct, rank = np.unique(scores, return_inverse=True)
        cases, controls = (
            np.bincount(rank, weights * side, len(distinct) + 1)[::-1].cumsum()[::-1]
            for side in (positive, ~positive)
        )
        return cls(distinct, cases, controls)

    def at(self, cutoff: float) -> TwoByTwo:
        """Positive when the score is at least the cut-off."""
        step = np.searchsorted(self.scores, cutoff)
        found, needless = float(self.cases[step]), float(self.controls[step])
        return TwoByTwo(
            found, float(self.cases[0]) - found, needless, float(self.controls[0]) - needless
        )

    def outline(self, people_a_step: float) -> tuple[Floats, Floats]:
        """1 - specificity and sensitivity, from (1, 1) to (0, 0), a few people at a time."""
        band = (self.cases + self.controls) // people_a_step
        steps = np.union1d(np.flatnonzero(np.diff(band)), [0, len(band) - 1])
        return self.controls[steps] / self.controls[0], self.cases[steps] / self.cases[0]
