"""A staged score as a reader works it: points for each answer, and what each total means."""

import math
from dataclasses import dataclass

from costscreen.screens import ScreeningTest, Stage, StagedScore


@dataclass(frozen=True)
class Gate:
    """What to do with the total after a stage. The total leaves out the stage's intercept."""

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


def is_score_card(screen: StagedScore) -> bool:
    """Whether every total is a whole number."""
    return screen.whole_points and all(
        term.shape != "ramp" and weight % 1 == 0 and (weight * term.if_blank) % 1 == 0
        for stage in screen.stages
        for term, weight in zip(screen.terms, stage.weights, strict=True)
    )


def gates(test: ScreeningTest, screen: StagedScore) -> list[Gate]:
    whole = is_score_card(screen)
    return [_gate(stage, test.cutoff, stage is screen.stages[-1], whole) for stage in screen.stages]


def _gate(stage: Stage, cutoff: float, last: bool, whole: bool) -> Gate:
    start = stage.intercept
    below, above = (
        None if last or bound is None or math.isinf(bound) else bound - start
        for bound in (stage.stop_below, stage.stop_above)
    )
    cut = stage.calibration.score_at(cutoff) - start
    if not whole:
        return Gate(below, above, cut)
    # Neighbouring totals are put to the screen's own comparisons, so that a tie falls the same way.
    if below is not None:
        below = max(n for n in _near(below) if start + n <= (stage.stop_below or 0))
    if above is not None:
        above = min(n for n in _near(above) if start + n >= (stage.stop_above or 0))
    positive = (n for n in _near(cut) if stage.calibration.risk(start + n) >= cutoff)
    return Gate(below, above, min(positive, default=math.ceil(cut)))


def _near(number: float) -> range:
    return range(round(number) - 1, round(number) + 2)
