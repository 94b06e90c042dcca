"""A staged score as a reader works it: the points of what was collected, and what a total means."""

import math
from dataclasses import dataclass

import numpy as np

from costscreen.common.arrays import Floats
from costscreen.screens import ScreeningTest, Stage, StagedScore


@dataclass(frozen=True)
class Gate:
    """What to do with the total of the points after a stage."""

    # Stop at or below `below`, and at or above `above`.
    below: float | None
    above: float | None
    # Whoever stops here is positive at or above this.
    cut: float

    @property
    def plain(self) -> bool:
        """Whether each low stop is negative and each high stop positive."""
        return (self.below is None or self.below < self.cut) and (
            self.above is None or self.above >= self.cut
        )


def collected_weights(screen: StagedScore) -> tuple[Floats, Floats]:
    """Each stage's starting score, (stages,), and its weights, (stages, terms).

    A term whose item has not been collected counts as blank for everyone, so it moves to the start.
    """
    stage_of = {item: at for at, stage in enumerate(screen.stages) for item in stage.items}
    first = np.array([stage_of.get(term.feature, math.inf) for term in screen.terms])
    collected = first <= np.arange(len(screen.stages))[:, None]
    weights = np.array([stage.weights for stage in screen.stages], float)
    waiting = (weights * ~collected) @ np.array([term.if_blank for term in screen.terms])
    return np.array([stage.intercept for stage in screen.stages]) + waiting, weights * collected


def is_score_card(screen: StagedScore) -> bool:
    """Whether every total is a whole number."""
    return screen.whole_points and all(
        term.shape != "ramp" and weight % 1 == 0 and (weight * term.if_blank) % 1 == 0
        for stage in screen.stages
        for term, weight in zip(screen.terms, stage.weights, strict=True)
    )


def gates(test: ScreeningTest, screen: StagedScore) -> list[Gate]:
    """One for each stage. On a score card they are whole numbers."""
    whole, starts = is_score_card(screen), collected_weights(screen)[0].tolist()
    return [
        _gate(stage, start, test.cutoff, stage is screen.stages[-1], whole)
        for stage, start in zip(screen.stages, starts, strict=True)
    ]


def _gate(stage: Stage, start: float, cutoff: float, last: bool, whole: bool) -> Gate:
    below, above = (
        None if last or bound is None or math.isinf(bound) else bound
        for bound in (stage.stop_below, stage.stop_above)
    )
    cut = stage.calibration.score_at(cutoff) - start
    if not whole:
        below, above = (None if each is None else each - start for each in (below, above))
        return Gate(below, above, cut)

    # Neighbouring totals are put to the screen's own comparisons, so that a tie falls the same way.
    def scores(near: float) -> list[tuple[int, float]]:
        totals = range(round(near) - 1, round(near) + 2)
        return [(n, stage.intercept + (n + round(start - stage.intercept))) for n in totals]

    positive = (n for n, score in scores(cut) if stage.calibration.risk(score) >= cutoff)
    return Gate(
        None if below is None else max(n for n, score in scores(below - start) if score <= below),
        None if above is None else min(n for n, score in scores(above - start) if score >= above),
        min(positive, default=math.ceil(cut)),
    )
