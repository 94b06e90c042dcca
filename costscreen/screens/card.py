"""A one-page card: whole points for each answer, one running total, and a few stop lines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta

from costscreen.common.phrases import counted, number_text
from costscreen.common.sections import Block, Text, TextTable
from costscreen.common.types import Finite, Flags, Floats, Ints
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.records.column import ANY_OTHER, BLANK_ANSWER, Column
from costscreen.screens.form import Form, Gate, ScoredAnswer, ScoredItem, ScoredRound
from costscreen.screens.formulas import ModelSheet, RouteFormulas
from costscreen.screens.integrity import need
from costscreen.screens.screen import Known, PrintableScreen, Round, ScreeningTest, ShapValues
from costscreen.screens.staged_score import StagedScore
from costscreen.screens.staged_score.stages import Stage
from costscreen.screens.wording import (
    ADDING_RULE,
    STOPPING_RULE,
    Result,
    answers_offered,
    plain_heading,
    unknown_word,
)

MOST_POINTS, MOST_BANDS, MOST_STOP_LINES = 5, 4, 5
Points = Annotated[int, Meta(ge=0, le=MOST_POINTS)]
Total = Annotated[int, Meta(ge=-1, le=100_000)]
# More answers than this to one tick box are given as a range, or as "any other".
_MOST_LISTED = 3


@dataclass(frozen=True)
class CardItem:
    """A number has one band more than it has limits, and a value at a limit is in the upper band.

    Other kinds have no limits, and points for each answer's code.
    """

    feature: int
    limits: tuple[Finite, ...]
    points: Annotated[tuple[Points, ...], Meta(min_length=1)]
    if_unknown: Points
    if_blank_answer: Points = 0

    @property
    def starts(self) -> Sequence[float]:
        """The coded answer from which each of the points after the first is given."""
        return self.limits or range(1, len(self.points))

    def score(self, answers: Floats) -> Ints:
        points = np.array(self.points)[np.digitize(answers, self.starts)]
        points[answers == BLANK_ANSWER] = self.if_blank_answer
        points[np.isnan(answers)] = self.if_unknown
        return points

    def terms(self) -> Iterator[tuple[Term, int]]:
        """With weights, whose sum is the same as `score`."""
        first = self.points[0]
        yield Term(self.feature, "from", BLANK_ANSWER), first
        yield Term(self.feature, "is", BLANK_ANSWER), self.if_blank_answer - first
        for start, (before, points) in zip(self.starts, pairwise(self.points), strict=True):
            yield Term(self.feature, "from", float(start)), points - before
        yield Term(self.feature, "blank", if_blank=1.0), self.if_unknown


@dataclass(frozen=True)
class StopLine:
    """With `after` items asked, clear at or below one total and refer at or above another.

    The last line decides for everyone: its `refer_at` is `clear_at` + 1.
    """

    after: int
    clear_at: Total | None
    refer_at: Total | None
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def bounds(self) -> tuple[float, float]:
        low = -math.inf if self.clear_at is None else self.clear_at
        return low, math.inf if self.refer_at is None else self.refer_at


@dataclass(frozen=True)
class ScoreCard(PrintableScreen):
    """Nobody stops early while more than half of what they were asked was unobtainable."""

    rows: tuple[CardItem, ...]
    stop_lines: Annotated[tuple[StopLine, ...], Meta(min_length=1)]

    @property
    def items(self) -> tuple[int, ...]:
        return tuple(row.feature for row in self.rows)

    def next_items(self, known: Known) -> Flags:
        return self._staged.next_items(known)

    def risk(self, known: Known) -> Floats:
        return self._staged.risk(known)

    def total(self, known: Known) -> Ints:
        total = np.zeros(len(known.asked), np.int64)
        for row in self.rows:
            total += row.score(known.values[:, row.feature]) * known.asked[:, row.feature]
        return total

    @property
    def fits_a_page(self) -> bool:
        return True

    @property
    def stops_on_score(self) -> bool:
        return len(self.stop_lines) > 1

    @property
    def summary(self) -> str:
        items, early = counted(len(self.rows), "item"), len(self.stop_lines) - 1
        if not early:
            return f"A one-page card of {items}"
        return f"A one-page card of up to {items}, with {counted(early, 'chance')} to stop early"

    def rounds(self, test: ScreeningTest) -> tuple[Round, ...]:
        last = self.stop_lines[-1]
        return tuple(
            Round(name, stage.items, self._gate(line).words(test.target, line is last))
            for name, stage, line in zip(
                self._staged.round_names, self._staged.stages, self.stop_lines, strict=True
            )
            if stage.items
        )

    def rule_sentences(self, test: ScreeningTest) -> tuple[str, ...]:
        return (STOPPING_RULE if self.stops_on_score else ADDING_RULE,)

    def check(self, features: int) -> None:
        places = [line.after for line in self.stop_lines]
        rising = all(before < after for before, after in pairwise([-1, *places]))
        need(rising and places[-1] == len(self.rows), "its stop lines are out of order")
        need(self.stop_lines[-1].refer_at is not None, "its last line does not decide")
        for number, row in enumerate(self.rows, 1):
            rising = all(low < high for low, high in pairwise(row.limits))
            need(rising and len(row.starts) == len(row.points) - 1, f"item {number} has no bands")
        self._staged.check(features)

    def renumbered(self, positions: Sequence[int]) -> "ScoreCard":
        rows = (replace(row, feature=positions[row.feature]) for row in self.rows)
        return replace(self, rows=tuple(rows))

    def form(self, test: ScreeningTest) -> Form:
        def scored(row: CardItem) -> ScoredItem:
            column = test.features[row.feature]
            boxes = [*_boxes(row, column), (unknown_word(column), row.if_unknown)]
            answers = (ScoredAnswer(text, (points,) * len(lines)) for text, points in boxes)
            return ScoredItem(
                column.name, column.label or plain_heading(column.name), tuple(answers)
            )

        lines, starts = self.stop_lines, [0, *(line.after for line in self.stop_lines)]
        rounds = (
            ScoredRound(name, tuple(map(scored, self.rows[start : line.after])), self._gate(line))
            for name, start, line in zip(self._staged.round_names, starts, lines, strict=False)
        )
        instructions = (
            "Go in order. Tick one box for each question, and write its points on the right. "
            "If you cannot get an answer, tick Unknown and count its points."
        )
        if self.stops_on_score:
            instructions += (
                " At each stop line, total the points of all questions so far. Do not stop early "
                "while more than half of the answers are unknown."
            )
        return Form(instructions, tuple(rounds))

    def full_model(self, test: ScreeningTest) -> tuple[Block, ...]:
        form = self.form(test).worded(test.wording)
        points = tuple(
            (item.title, "; ".join(f"{each.answer}: {each.points[0]}" for each in item.answers))
            for item in form.items
        )
        risks = tuple(
            (each.name, str(line.after), *(f"{n:.4g}" for n in astuple(line.calibration)))
            for each, line in zip(form.rounds, self.stop_lines, strict=True)
        )
        how = Text(
            "The total alone decides the result. The risk where someone stops is 1 / (1 + "
            f"exp(-(slope times total + offset))), and the cut-off is {test.cutoff:.6g}."
        )
        return (
            TextTable("Points", ("Item", "Points for each answer"), points),
            how,
            TextTable("Risk", ("When", "Items so far", "Slope", "Offset"), risks, (1, 2, 3)),
        )

    def formulas(self, test: ScreeningTest, model: ModelSheet) -> RouteFormulas:
        return self._staged.formulas(test, model)

    def shap_values(self, test: ScreeningTest, values: Floats, weights: Floats) -> ShapValues:
        return self._staged.shap_values(test, values, weights)

    def _gate(self, line: StopLine) -> Gate:
        cut = (line.clear_at or 0) + 1 if line.refer_at is None else line.refer_at
        highest = sum(max(*row.points, row.if_unknown, row.if_blank_answer) for row in self.rows)
        one_sided = not self.stops_on_score and not 0 < cut <= highest
        return Gate(line.clear_at, line.refer_at, cut, Result(cut <= 0) if one_sided else None)

    @cached_property
    def _staged(self) -> StagedScore:
        """The same test as a staged score, which does the arithmetic. Its score is the total."""
        weighted = [
            (place, term, float(points))
            for place, row in enumerate(self.rows)
            for term, points in row.terms()
            if points
        ]
        stages, start = [], 0
        for line in self.stop_lines:
            weights = tuple(points if place < line.after else 0.0 for place, _, points in weighted)
            items, start = self.items[start : line.after], line.after
            stages.append(
                Stage(items, 0.0, weights, line.calibration, line.clear_at, line.refer_at)
            )
        return StagedScore(tuple(term for _, term, _ in weighted), tuple(stages))


def _boxes(row: CardItem, column: Column) -> Iterator[tuple[str, int]]:
    """The tick boxes of known answers, fewest points first. Answers with equal points share one."""
    if column.kind == "number":
        boxes = list(zip(_band_words(row.limits), row.points, strict=True))
    else:
        offered = answers_offered(column)
        named = [(offered[at], points) for at, points in enumerate(row.points) if at in offered]
        boxes = _joined(named, column.kind == "category")
    if column.blank_answer:
        boxes.append((column.blank_answer, row.if_blank_answer))
    return iter(sorted(boxes, key=lambda box: (box[0] == ANY_OTHER, box[1])))


def _band_words(limits: Sequence[float]) -> list[str]:
    if not limits:
        return ["Any number"]
    ends = list(map(number_text, limits))
    between = (f"{low} to under {high}" for low, high in pairwise(ends))
    return [f"Under {ends[0]}", *between, f"{ends[-1]} or more"]


def _joined(named: list[tuple[str, int]], unordered: bool) -> list[tuple[str, int]]:
    if unordered:
        named = sorted(named, key=lambda pair: pair[1])
    groups = [(points, [name for name, _ in own]) for points, own in groupby(named, lambda p: p[1])]
    # Only one box can stand for every answer that is not named.
    lists, boxes = (names for _, names in groups), []
    rest = max(lists, key=lambda names: (ANY_OTHER in names, len(names)), default=None)
    for points, names in groups:
        text = " or ".join(names)
        if len(names) > _MOST_LISTED and not unordered:
            text = f"{names[0]} to {names[-1]}"
        elif names is rest and (len(names) > _MOST_LISTED or ANY_OTHER in names):
            text = ANY_OTHER
        boxes.append((text, points))
    return boxes
