"""Ways to remake a method's tests so that people can use them. Each gives a curve of its own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from costscreen.methods.card import build_cards
from costscreen.methods.distilling import distil_to_flowchart, distil_to_staged
from costscreen.methods.method import Method, Task
from costscreen.screens import ScreeningTest
from costscreen.screens.card import MOST_STOP_LINES


@dataclass(frozen=True)
class Conversion:
    suffix: str
    title: str
    # From a test for each budget to a test for each budget, on the same training rows.
    convert: Callable[[Task, list[ScreeningTest]], list[ScreeningTest]]


_STAGED = Conversion("distilled", "distilled", distil_to_staged)
_FLOWCHART = Conversion("distilled", "distilled to a flowchart", distil_to_flowchart)


def conversions_for(
    method: Method, options: object, score_cards: bool, distil_to: str
) -> tuple[Conversion, ...]:
    """In order: each is made from the one before."""
    if method.exportable:
        rounds = method.card_rounds(options) if score_cards and not method.makes_cards else 0
        return (_as_card(rounds),) if rounds else ()
    if distil_to == "flowchart":
        return (_FLOWCHART,)
    return (_STAGED, _as_card(MOST_STOP_LINES)) if score_cards else (_STAGED,)


def _as_card(rounds: int) -> Conversion:
    def convert(task: Task, tests: list[ScreeningTest]) -> list[ScreeningTest]:
        asked = [item for test in dict.fromkeys(tests) for item in test.screen.items]
        return build_cards(task, rounds, np.isin(np.arange(len(task.cohort.features)), asked))

    return Conversion("points", "as a card", convert)
