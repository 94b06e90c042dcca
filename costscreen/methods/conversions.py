"""Ways to remake a method's tests so that people can use them. Each gives a curve of its own."""

from collections.abc import Callable
from dataclasses import dataclass

from costscreen.methods.method import Method, Task
from costscreen.screens import ScreeningTest


@dataclass(frozen=True)
class Conversion:
    suffix: str
    title: str
    # From a test for each budget to a test for each budget, on the same training rows.
    convert: Callable[[Task, list[ScreeningTest]], list[ScreeningTest]]


def conversions_for(
    method: Method, options: object, score_cards: bool, distil_to: str
) -> tuple[Conversion, ...]:
    return ()
