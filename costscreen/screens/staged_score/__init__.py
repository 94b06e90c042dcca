"""Collect items in stages, and stop as soon as the score is clear. A fixed list has one stage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from costscreen.common.phrases import counted
from costscreen.common.sections import Block
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.calibration import Calibration as Calibration
from costscreen.models.terms import Term as Term
from costscreen.models.terms import pack, term_values, weighted_sums
from costscreen.screens.administer import administer
from costscreen.screens.form import Form
from costscreen.screens.formulas import ModelSheet, RouteFormulas
from costscreen.screens.integrity import check_positions, check_term, need
from costscreen.screens.screen import Known, PrintableScreen, Round, ScreeningTest, ShapValues
from costscreen.screens.staged_score.formulas import StagedFormulas
from costscreen.screens.staged_score.points import points_form
from costscreen.screens.staged_score.stages import Stages
from costscreen.screens.staged_score.weights import weight_tables
from costscreen.screens.wording import ADDING_RULE, STOPPING_RULE, cutoff_sentence
from costscreen.stats.logit import expit


@dataclass(frozen=True)
class StagedScore(Stages, PrintableScreen):
    """Nobody stops early while more than half of what they were asked was unobtainable.

    The methods place the bounds on either side of the test's cut-off, so a stop below is a
    negative result and a stop above a positive one.
    """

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

    @property
    def stops_on_score(self) -> bool:
        return len(self.stages) > 1

    @property
    def summary(self) -> str:
        items, card = counted(len(self.items), "item"), self.is_score_card
        rounds = sum(bool(stage.items) for stage in self.stages)
        if rounds <= 1:
            return f"A {'score card' if card else 'fixed list'} of {items}"
        return f"A staged {'score card' if card else 'test'} of up to {items} in {rounds} rounds"

    def rounds(self, test: ScreeningTest) -> tuple[Round, ...]:
        card, gates = self.is_score_card, self.gates(test.cutoff)
        return tuple(
            Round(
                name, stage.items, gate.words(test.target, stage is self.stages[-1]) if card else ""
            )
            for name, stage, gate in zip(self.round_names, self.stages, gates, strict=True)
            if stage.items
        )

    def rule_sentences(self, test: ScreeningTest) -> tuple[str, ...]:
        how = STOPPING_RULE if self.stops_on_score else ADDING_RULE
        if self.is_score_card:
            return (how,)
        return how, f"The total gives a risk. {cutoff_sentence(test.target, test.cutoff)}"

    def check(self, features: int) -> None:
        need(len(set(self.items)) == len(self.items), "an item is collected twice")
        for number, term in enumerate(self.terms, 1):
            check_term(term, features, f"term {number}")
        for number, stage in enumerate(self.stages, 1):
            where = f"stage {number}"
            need(bool(stage.items) or number == 1, f"{where} has no items")
            check_positions(stage.items, features, where)
            need(len(stage.weights) == len(self.terms), f"{where} lacks a weight for each term")

    def renumbered(self, positions: Sequence[int]) -> "StagedScore":
        terms = (term.renumbered(positions) for term in self.terms)
        stages = (
            replace(stage, items=tuple(positions[item] for item in stage.items))
            for stage in self.stages
        )
        return replace(self, terms=tuple(terms), stages=tuple(stages))

    def form(self, test: ScreeningTest) -> Form:
        return points_form(test, self)

    def full_model(self, test: ScreeningTest) -> tuple[Block, ...]:
        return weight_tables(test, self)

    def formulas(self, test: ScreeningTest, model: ModelSheet) -> RouteFormulas:
        return StagedFormulas(model, test, self).route

    def shap_values(self, test: ScreeningTest, values: Floats, weights: Floats) -> ShapValues:
        asked = administer(test, values).round_asked > 0
        stage = np.maximum(self.stage_reached(Known(values, asked)), 0)
        slopes = np.array([np.multiply(s.weights, s.calibration.slope) for s in self.stages])
        terms = term_values(self.terms, values).T
        moves = slopes[stage] * (terms - np.average(terms, axis=0, weights=weights))
        owners = np.eye(values.shape[1])[[term.feature for term in self.terms]]
        return ShapValues(
            (moves @ owners) * asked,
            "log-odds",
            "Each person's values come from the score at which they stopped, so an item that "
            "they were not asked counts as zero.",
        )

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
