"""What a screen is given to write itself as spreadsheet formulas, and what it must work out.

Users' text never goes inside a formula: it lies in a cell of the model sheet, and is referred to.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

# Later than any round: the round of an item that is never reached.
NEVER = 99_999
# Stands for a bound that no number passes.
FAR = 1e300


def finite(bound: float) -> float:
    """A sheet has no infinity."""
    return float(min(max(bound, -FAR), FAR))


class Address(Protocol):
    """A block of cells. In a formula it stands for itself, and indexing it gives a column's."""

    @property
    def width(self) -> int: ...

    def __getitem__(self, position: int) -> str: ...


class ModelSheet(Protocol):
    """Labelled rows of constants."""

    def value(self, label: str, value: str | float) -> str: ...

    def row(self, label: str, values: Iterable[str | float]) -> Address: ...

    def matrix(self, labels: Sequence[str], rows: Iterable[Sequence[float]]) -> Address: ...


class PersonSheet(Protocol):
    """One person's calculation: labelled formulas, from left to right."""

    def step(self, label: str, formula: str) -> str: ...

    def steps(self, labels: Iterable[str], formulas: Iterable[str]) -> Address: ...


@dataclass(frozen=True)
class Route:
    """Addresses of one person's way through a screen. An answer not yet given counts as unknown."""

    # The round of each item. Those up to `last_round` are collected.
    rounds: Address
    last_round: str
    risk: str
    # Their names in order, joined by ";".
    asked: str
    # The score where the person stops. Empty for a screen that has none.
    score: str = ""


# The address is of a person's coded answers, in the order of the screen's items. Any that is not
# a number is unknown.
RouteFormulas = Callable[[PersonSheet, Address], Route]
