"""A test as a form for a pen, for any medium to lay out. It has rounds to score, or questions."""

from dataclasses import dataclass, replace
from typing import Literal

from costscreen.cohort.cohort import Target
from costscreen.common.phrases import amount
from costscreen.records import Column
from costscreen.screens.wording import Result, result_words

QUESTION_HEADINGS = ("", "Question", "Yes", "No", "Unknown")
TIMES = "\u00d7"


PaperSize = Literal["A4", "Letter"]


@dataclass(frozen=True)
class Wording:
    """What the analyst has put in their own words for a form. Empty text stands for the usual.

    It changes no result.
    """

    # The test's name, which is also the form's title.
    name: str = ""
    if_positive: str = ""
    if_negative: str = ""
    paper_size: PaperSize = "A4"
    # (feature, the answer as the test words it, the analyst's words). No answer: the question.
    texts: tuple[tuple[str, str, str], ...] = ()

    def of(self, feature: str, answer: str = "") -> str:
        return next((text for *key, text in self.texts if key == [feature, answer]), "")

    def with_text(self, feature: str, answer: str, text: str) -> "Wording":
        others = tuple(each for each in self.texts if each[:2] != (feature, answer))
        text = " ".join(text.split())
        return replace(self, texts=(*others, (feature, answer, text)) if text else others)


@dataclass(frozen=True)
class Gate:
    """What to do with the total of the points after a stage."""

    # Stop at or below `below`, and at or above `above`.
    below: float | None
    above: float | None
    # Whoever stops here is positive at or above this.
    cut: float
    # Where every possible total has the same result, no bound is printed.
    only_result: Result | None = None

    @property
    def plain(self) -> bool:
        """Whether each low stop is negative and each high stop positive."""
        return (self.below is None or self.below < self.cut) and (
            self.above is None or self.above >= self.cut
        )

    def stops(self, last: bool) -> list[tuple[str, Result]]:
        """On a card, whose totals start from 0: those that stop, and with what result."""
        if self.only_result is not None:
            return [("Any total", self.only_result)]
        below, above = (self.cut - 1, self.cut) if last else (self.below, self.above)
        stops = [] if above is None else [(f"{amount(above)} or more", Result.POSITIVE)]
        if below is not None and below >= 0:
            stops.append((f"{amount(below)} or less" if below else "Exactly 0", Result.NEGATIVE))
        return stops

    @property
    def between(self) -> str:
        """On a card: the totals that go on."""
        low = 0 if self.below is None else self.below + 1
        if self.above is None:
            return f"{amount(low)} or more"
        if low >= self.above:
            return "Otherwise"
        high = self.above - 1
        return f"Exactly {amount(low)}" if low == high else f"{amount(low)} to {amount(high)}"

    def words(self, target: Target, last: bool) -> str:
        if self.only_result is not None:
            return f"Any total: {result_words(target, self.only_result)}."
        positive, negative = (result_words(target, r) for r in (Result.POSITIVE, Result.NEGATIVE))
        decision = f"{amount(self.cut)} or more: {positive}. Less: {negative}."
        if last:
            return f"Total {decision}"
        sides = ((self.below, "less", negative), (self.above, "more", positive))
        stops = [
            (f"{amount(bound)} or {side}", result)
            for bound, side, result in sides
            if bound is not None
        ]
        if not stops:
            return "Go on to the next round."
        if not self.plain:
            return f"Stop at {', or at '.join(total for total, _ in stops)}. Then {decision}"
        return " ".join(f"Stop at {total}: {result}." for total, result in stops)


@dataclass(frozen=True)
class ScoredAnswer:
    answer: str
    # In each round.
    points: tuple[float, ...]
    # Where set, the points are for each unit of a number that is held between these two.
    held: tuple[float, float] | None = None


@dataclass(frozen=True)
class ScoredItem:
    # The feature's name.
    feature: str
    title: str
    # The last is for an unknown answer.
    answers: tuple[ScoredAnswer, ...]


@dataclass(frozen=True)
class ScoredRound:
    name: str
    items: tuple[ScoredItem, ...]
    gate: Gate
    # A total further than this from a bound is on the same side of it as the unrounded score.
    doubt: int = 0


@dataclass(frozen=True)
class Way:
    """Where an answer leads: to another question, or to a result."""

    words: str
    result: Result | None = None


@dataclass(frozen=True)
class NumberedQuestion:
    number: int
    words: str
    # The most questions that come before it.
    depth: int
    # For yes, no and unknown.
    ways: tuple[Way, Way, Way]


@dataclass(frozen=True)
class Form:
    instructions: str
    rounds: tuple[ScoredRound, ...] = ()
    # What to collect before the questions.
    first: tuple[Column, ...] = ()
    questions: tuple[NumberedQuestion, ...] = ()
    # Everyone's result, where there is neither a round nor a question.
    only_way: Way | None = None

    @property
    def items(self) -> tuple[ScoredItem, ...]:
        return tuple(item for each in self.rounds for item in each.items)

    @property
    def has_running_total(self) -> bool:
        """Whether each answer keeps its points in later rounds."""
        return all(
            len(set(answer.points[at:])) == 1
            for at, each in enumerate(self.rounds)
            for item in each.items
            for answer in item.answers
        )

    @property
    def is_exact(self) -> bool:
        return not any(each.doubt for each in self.rounds)

    def question_rows(self) -> tuple[tuple[str, ...], ...]:
        """Under QUESTION_HEADINGS."""
        rows: list[tuple[str, ...]] = [("First", column.title, "", "", "") for column in self.first]
        rows += [
            (str(each.number), each.words, *(way.words for way in each.ways))
            for each in self.questions
        ]
        if self.only_way:
            rows.append(("", self.only_way.words, "", "", ""))
        return tuple(rows)

    def worded(self, wording: Wording) -> "Form":
        def item_worded(item: ScoredItem) -> ScoredItem:
            answers = (
                replace(each, answer=wording.of(item.feature, each.answer) or each.answer)
                for each in item.answers
            )
            return replace(
                item, title=wording.of(item.feature) or item.title, answers=tuple(answers)
            )

        rounds = (replace(each, items=tuple(map(item_worded, each.items))) for each in self.rounds)
        return replace(self, rounds=tuple(rounds))
