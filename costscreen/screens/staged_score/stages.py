"""The numbers of a staged score, and what they come to for someone who adds up points by hand."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from costscreen.common.types import Finite, Floats
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screens.form import Gate

MOST_TERMS = 50_000


@dataclass(frozen=True)
class Stage:
    """A round of items, and the score of a person who has been through it.

    score = intercept + the sum of weight x term, over the items of this and earlier stages.
    Only the first stage may have no items.
    """

    items: tuple[int, ...]
    intercept: Finite
    # One for each of the screen's terms.
    weights: tuple[Finite, ...]
    calibration: Calibration
    # Stop when score <= stop_below or score >= stop_above. The last stage always stops.
    stop_below: float | None = None
    stop_above: float | None = None


@dataclass(frozen=True)
class Stages:
    terms: Annotated[tuple[Term, ...], Meta(max_length=MOST_TERMS)]
    stages: Annotated[tuple[Stage, ...], Meta(min_length=1)]
    # Its weights were rounded to whole numbers, as in a score card that 0.1.0 made.
    whole_points: bool = False

    @property
    def items(self) -> tuple[int, ...]:
        return tuple(item for stage in self.stages for item in stage.items)

    @property
    def is_score_card(self) -> bool:
        """Whether every total is a whole number."""
        return self.whole_points and all(
            term.shape != "ramp" and weight % 1 == 0 and (weight * term.if_blank) % 1 == 0
            for stage in self.stages
            for term, weight in zip(self.terms, stage.weights, strict=True)
        )

    @property
    def round_names(self) -> list[str]:
        """A name for each stage. A first stage without items is not a round."""
        if len(self.stages) == 1:
            return ["Everyone"]
        numbers = enumerate(self.stages, bool(self.stages[0].items))
        return [f"Round {number}" if number else "Start" for number, _ in numbers]

    def collected_weights(self) -> tuple[Floats, Floats]:
        """Each stage's starting score, (stages,), and its weights, (stages, terms).

        A term whose item is not yet collected is blank for everyone, so it moves to the start.
        """
        stage_of = {item: at for at, stage in enumerate(self.stages) for item in stage.items}
        first = np.array([stage_of.get(term.feature, math.inf) for term in self.terms])
        collected = first <= np.arange(len(self.stages))[:, None]
        weights = np.array([stage.weights for stage in self.stages], float)
        waiting = (weights * ~collected) @ np.array([term.if_blank for term in self.terms])
        return np.array([stage.intercept for stage in self.stages]) + waiting, weights * collected

    def gates(self, cutoff: float) -> list[Gate]:
        """One for each stage. On a score card they are whole numbers."""
        whole, starts = self.is_score_card, self.collected_weights()[0].tolist()
        return [
            _gate(stage, start, cutoff, stage is self.stages[-1], whole)
            for stage, start in zip(self.stages, starts, strict=True)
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
