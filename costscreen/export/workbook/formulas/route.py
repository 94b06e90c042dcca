"""What the formulas of each kind of screen work out for one person."""

from dataclasses import dataclass

from costscreen.export.workbook.formulas.tables import Cells

# Later than any round: the round of an item that is never reached.
NEVER = 99_999


@dataclass(frozen=True)
class Route:
    """References. An answer that has not been given yet counts as unknown here."""

    # The round of each item. Those up to `last_round` are collected.
    rounds: Cells
    last_round: str
    risk: str
    # Their names in order, joined by ";".
    asked: str
