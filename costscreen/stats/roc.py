"""The two-by-two table at every cut-off, and the area under the ROC curve."""

import math
from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Flags, Floats, Ints
from costscreen.stats.intervals import Z_95, Estimate, wilson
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


def auc(positive: Flags, scores: Floats, weights: Floats) -> Estimate:
    """A higher score always means more likely positive: the direction is never guessed."""
    return area_of(positive, placements(positive, scores, weights), weights)


def placements(positive: Flags, scores: Floats, weights: Floats, group: Ints | int = 0) -> Floats:
    """For each row, the share of its group's other class that it is rightly ranked against.

    It is NaN where the group has nobody of the other class.
    """
    _, rank = np.unique(scores, return_inverse=True)
    group, ranks = group + np.zeros_like(rank), rank.max() + 1
    cells, cell = np.unique(group * ranks + rank, return_inverse=True)
    shares = []
    for side in (positive, ~positive):
        people, totals = np.bincount(cell, weights * side), np.bincount(group, weights * side)
        below = people.cumsum() - people / 2 - (totals.cumsum() - totals)[cells // ranks]
        shares.append((below / np.where(totals > 0, totals, np.nan)[cells // ranks])[cell])
    return np.where(positive, shares[1], 1 - shares[0])


def pooled_placements(
    positive: Flags, referred: Flags, risk: Floats, weights: Floats, fold: Ints
) -> Floats:
    """Placements of people who took different folds' tests. The referred rank above the cleared.

    Each fold's risks are on a scale of their own, and mixing them would make any test look worse.
    So people with the same result are ranked within their fold only.
    """
    within = placements(positive, risk, weights, 2 * fold + referred)
    placed = np.empty(len(risk))
    for side in (True, False):
        others = weights * (positive != side)
        for result in (True, False):
            rows = (positive == side) & (referred == result)
            ranked = rows & ~np.isnan(within)
            usual = np.average(within[ranked], weights=weights[ranked]) if ranked.any() else 0.5
            alike = others @ (referred == result) / others.sum()
            beaten = 1 - alike if side == result else 0.0
            placed[rows] = beaten + alike * np.where(ranked, within, usual)[rows]
    return placed


def area_of(positive: Flags, placed: Floats, weights: Floats, effect: float = 1.0) -> Estimate:
    """The AUC from placements: DeLong's variance, times a design effect, on the logit scale."""
    sides = [(placed[side], weights[side]) for side in (positive, ~positive)]
    area = float(np.mean([np.average(each, weights=people) for each, people in sides]))
    if not 1e-9 < area < 1 - 1e-9:
        # Perfect separation has no spread to measure, but a small sample is still uncertain.
        fewest = min(float(people.sum()) for _, people in sides)
        return wilson(round(area) * fewest, fewest)
    variance = delong_variance(positive, placed, weights, area)
    odds = area / (1 - area)
    factor = math.exp(min(Z_95 * math.sqrt(effect * variance) / (area * (1 - area)), 100))
    return Estimate(area, odds / (odds + factor), odds * factor / (1 + odds * factor))


def delong_variance(positive: Flags, placed: Floats, weights: Floats, mean: float) -> float:
    """Of the `mean` of placements, or of the differences between two tests' placements."""
    variance = 0.0
    for side in (positive, ~positive):
        spread = np.average((placed[side] - mean) ** 2, weights=weights[side])
        variance += spread / max(weights[side].sum() - 1, 1)
    return variance
