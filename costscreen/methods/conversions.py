"""Ways to remake a method's tests so that people can use them. Each gives a curve of its own."""

from collections.abc import Callable
from dataclasses import dataclass

from costscreen.methods.distilling import distil_to_flowchart, distil_to_staged
from costscreen.methods.method import Method, Task
from costscreen.methods.staged.score_card import to_score_cards
from costscreen.screens import ScreeningTest


@dataclass(frozen=True)
class Conversion:
    suffix: str
    title: str
    # From a test for each budget to a test for each budget, on the same training rows.
    convert: Callable[[Task, list[ScreeningTest]], list[ScreeningTest]]


_STAGED = Conversion("distilled", "distilled", distil_to_staged)
_FLOWCHART = Conversion("distilled", "distilled to a flowchart", distil_to_flowchart)
_POINTS = Conversion("points", "score card", to_score_cards)


def conversions_for(
    method: Method, options: object, score_cards: bool, distil_to: str
) -> tuple[Conversion, ...]:
    """In order: each is made from the one before."""
    if method.exportable:
        return (_POINTS,) if score_cards and method.makes_scores(options) else ()
    if distil_to == "flowchart":
        return (_FLOWCHART,)
    return (_STAGED, _POINTS) if score_cards else (_STAGED,)
