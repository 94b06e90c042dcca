"""Collect items in stages, and stop as soon as the score is clear. A fixed list has one stage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from costscreen.common.arrays import Flags, Floats, Ints
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term, pack, weighted_sums
from costscreen.screens.screen import Known, Screen
from costscreen.stats.logit import expit


@dataclass(frozen=True)
class Stage:
    """A round of items, and the score of a person who has been through it.

    score = intercept + the sum of weight x term, over the items of this and earlier stages.
    Only the first stage may have no items.
    """

    items: tuple[int, ...]
    intercept: float
    # One for each of the screen's terms.
    weights: tuple[float, ...]
    calibration: Calibration
    # Stop when score <= stop_below or score >= stop_above. The last stage always stops.
    stop_below: float | None = None
    stop_above: float | None = None


@dataclass(frozen=True)
class StagedScore(Screen):
    """Nobody stops early while more than half of what they were asked was unobtainable.

    The methods place the bounds on either side of the test's cut-off, so a stop below is a
    negative result and a stop above a positive one.
    """

    terms: tuple[Term, ...]
    stages: tuple[Stage, ...]
    # A score card: weights are whole numbers, and no term is a ramp.
    whole_points: bool = False

    @property
    def items(self) -> tuple[int, ...]:
        return tuple(item for stage in self.stages for item in stage.items)

    def next_items(self, known: Known) -> Flags:
        stage = self.stage_reached(known)
        score = self.score(known.values, np.maximum(stage, 0))
        below, above = self._bounds[:, stage]
        clear = (stage >= 0) & ((score <= below) | (score >= above))
        stops = np.flatnonzero(clear)
        clear[stops] = ~Known(known.values[stops], known.asked[stops]).mostly_unobtainable
        upcoming = np.where(clear, len(self.stages), stage + 1)
        request = np.zeros(known.asked.shape, bool)
        request[:, : self._rounds.shape[1]] = self._rounds[upcoming]
        return request

    def risk(self, known: Known) -> Floats:
        stage = np.maximum(self.stage_reached(known), 0)
        slope, offset = self._calibrations[:, stage]
        return expit(slope * self.score(known.values, stage) + offset)

    def stage_reached(self, known: Known) -> Ints:
        """The last stage that each person has finished, from 0; -1 before the first."""
        return known.asked[:, self._markers].sum(axis=1) - bool(self.stages[0].items)

    def score(self, values: Floats, stage: Ints) -> Floats:
        return self._intercepts[stage] + weighted_sums(self._terms, self._weights, stage, values)

    @cached_property
    def _terms(self) -> Floats:
        return pack(self.terms)

    @cached_property
    def _weights(self) -> Floats:
        return np.array([stage.weights for stage in self.stages], float)

    @cached_property
    def _intercepts(self) -> Floats:
        return np.array([stage.intercept for stage in self.stages], float)

    @cached_property
    def _calibrations(self) -> Floats:
        return np.array([(s.calibration.slope, s.calibration.offset) for s in self.stages]).T

    @cached_property
    def _bounds(self) -> Floats:
        # None becomes NaN, which no score passes.
        return np.array([(s.stop_below, s.stop_above) for s in self.stages], float).T

    @cached_property
    def _markers(self) -> Ints:
        return np.array([stage.items[0] for stage in self.stages if stage.items], np.int64)

    @cached_property
    def _rounds(self) -> Flags:
        """The items of each stage, and an empty round for those who have stopped."""
        rounds = np.zeros((len(self.stages) + 1, max(self.items, default=0) + 1), bool)
        for position, stage in enumerate(self.stages):
            rounds[position, list(stage.items)] = True
        return rounds
