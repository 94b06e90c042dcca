"""What a test collects, round by round, and how it decides."""

from dataclasses import dataclass

import numpy as np

from costscreen.evidence.phrases import amount, percent
from costscreen.export.scoring import Gate, gates, is_score_card
from costscreen.export.words.phrases import question_words, result_words
from costscreen.records.words import counted
from costscreen.screens import Flowchart, Result, ScreeningTest, StagedScore, administer

QUESTION_HEADINGS = ("", "Question", "Yes", "No", "Unknown")
INCOMPLETE_RULE = (
    "If more than half of the items asked are unknown, the result is incomplete: refer the person."
)


@dataclass(frozen=True)
class Round:
    # "Round 2", "Everyone" or "As needed".
    name: str
    items: tuple[str, ...]
    # What it adds to a person's cost, group charges included; None where that varies.
    cost: float | None
    # When to stop after it, on a score card; else empty.
    then: str = ""


def kind_words(test: ScreeningTest) -> str:
    screen = test.screen
    items = counted(len(screen.items), "item")
    if isinstance(screen, Flowchart):
        questions = sum(node.question is not None for node in screen.nodes)
        return f"A flowchart of {counted(questions, 'question')} on {items}"
    if not isinstance(screen, StagedScore):
        return f"An adaptive test that chooses among {items}"
    rounds, card = sum(bool(stage.items) for stage in screen.stages), is_score_card(screen)
    if rounds <= 1:
        return f"A {'score card' if card else 'fixed list'} of {items}"
    return f"A staged {'score card' if card else 'test'} of up to {items} in {rounds} rounds"


def rounds_of(test: ScreeningTest) -> tuple[Round, ...]:
    screen, collected = test.screen, np.zeros(len(test.features), bool)

    def collect(name: str, items: tuple[int, ...], then: str = "") -> Round:
        before = test.costs.of(collected)
        collected[list(items)] = True
        return Round(name, _titles(test, items), float(test.costs.of(collected) - before), then)

    if isinstance(screen, StagedScore):
        card = is_score_card(screen)
        return tuple(
            collect(name, stage.items, gate_words(test, gate, stage is screen.stages[-1]) * card)
            for name, stage, gate in zip(
                round_names(screen), screen.stages, gates(test, screen), strict=True
            )
            if stage.items
        )
    first = screen.first_items if isinstance(screen, Flowchart) else test.costs.always
    later = tuple(item for item in screen.items if item not in first)
    rounds = (collect("Everyone", first), Round("As needed", _titles(test, later), None))
    return tuple(each for each in rounds if each.items)


def round_names(screen: StagedScore) -> list[str]:
    """A name for each stage. A first stage without items is not a round."""
    if len(screen.stages) == 1:
        return ["Everyone"]
    numbers = enumerate(screen.stages, bool(screen.stages[0].items))
    return [f"Round {number}" if number else "Start" for number, _ in numbers]


def gate_words(test: ScreeningTest, gate: Gate, last: bool) -> str:
    positive, negative = (result_words(test.target, r) for r in (Result.POSITIVE, Result.NEGATIVE))
    decision = f"{amount(gate.cut)} or more: {positive}. Less: {negative}."
    if last:
        return f"Total {decision}"
    stops = [
        (f"{amount(bound)} or {side}", result)
        for bound, side, result in ((gate.below, "less", negative), (gate.above, "more", positive))
        if bound is not None
    ]
    if not stops:
        return "Go on to the next round."
    if not gate.plain:
        return f"Stop at {', or at '.join(total for total, _ in stops)}. Then {decision}"
    return " ".join(f"Stop at {total}: {result}." for total, result in stops)


def rule_sentences(test: ScreeningTest) -> tuple[str, ...]:
    screen, positive = test.screen, result_words(test.target, Result.POSITIVE)
    if not screen.items:
        result = Result(administer(test, np.zeros((1, len(test.features)))).result[0])
        return (f"It asks nothing, so everyone is {result_words(test.target, result)}.",)
    cut = f"The result is {positive} when the risk is {percent(test.cutoff)} or more."
    if isinstance(screen, Flowchart):
        how = ["Follow the questions from the first until one ends in a risk.", cut]
    elif not isinstance(screen, StagedScore):
        how = ["Collect whatever the test asks for next, until it stops.", cut]
    else:
        card = is_score_card(screen)
        how = ["Collect every item and add up the points."]
        if len(screen.stages) > 1:
            how = [
                "Collect one round at a time and add up the points. Stop as soon as the total is "
                "past that round's bounds, unless more than half of the items so far are unknown."
            ]
        how += [] if card else [f"The total gives a risk. {cut}"]
    return (*how, INCOMPLETE_RULE)


def question_rows(test: ScreeningTest, screen: Flowchart) -> list[tuple[str, ...]]:
    asking = [at for at, node in enumerate(screen.nodes) if node.question]

    def onward(at: int) -> str:
        if at in asking:
            return f"Go to {asking.index(at) + 1}"
        risk = screen.nodes[at].risk
        result = result_words(test.target, Result(risk >= test.cutoff))
        return f"Stop: {result} (risk {percent(risk)})"

    rows: list[tuple[str, ...]] = [
        ("First", test.features[item].title, "", "", "") for item in screen.first_items
    ]
    for at, node in enumerate(screen.nodes):
        if question := node.question:
            words = question_words(question, test.features[question.feature])
            unknown = node.yes if question.if_blank > 0.5 else node.no
            ways = (onward(node.yes), onward(node.no), onward(unknown))
            rows.append((str(asking.index(at) + 1), words, *ways))
    return rows if asking else [*rows, ("", onward(0), "", "", "")]


def _titles(test: ScreeningTest, items: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(test.features[item].title for item in items)
