"""What a column of the records holds, and how its answers become numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["number", "yes_no", "ordered", "category", "identifier", "date"]

# The coded value of a column's `blank_answer`, whatever its kind. It is below every other answer.
BLANK_ANSWER = -1e9

ANY_OTHER = "Any other answer"


@dataclass(frozen=True)
class Column:
    """A column's coding. It is saved with a screen, so that new files are read the same way.

    Coded values are floats, NaN for a blank: a number is itself; every other answer is its
    position in `levels`. A yes/no column has two levels, "no" first.
    """

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    label: str = ""
    missing_codes: tuple[str, ...] = ()
    # The range that a valid number lies in, where a preset or the analyst gave one.
    low: float | None = None
    high: float | None = None
    # The assessment that it comes from, such as "ACFI".
    instrument: str = ""
    # A tick-box column: blank means "no", unless the column also spells out its noes.
    blank_is_no: bool = False
    # For an age that was worked out: the date of birth column, and the date column if any.
    age_from: tuple[str, ...] = ()
    # For a number that a test was designed on: its lowest, median and highest value then, to about
    # one digit. They show up a code such as 999, or another unit, even in a single new row.
    seen: tuple[float, float, float] | None = None
    # Likewise the lower end, the median and the upper end of its middle 95%, to two digits.
    usual: tuple[float, float, float] | None = None
    # Where the analyst says that an empty cell is an answer, its name, such as "Not needed".
    blank_answer: str = ""
    # How its numbers are written, where they are not plain: see `measures.py`.
    unit: str = ""
    # A lone point or comma marks decimals, whatever the rest of the file does.
    either_mark: bool = False
    # (above, up to, factor): numbers in that span are in another unit, and are multiplied.
    other_unit: tuple[float, float, float] | None = None
    # Numbers that look like slips or codes for no answer, and that the analyst says are real.
    real_codes: tuple[float, ...] = ()
    # (spelling, answer): other ways in which a file writes the answers, such as a codebook's codes.
    aliases: tuple[tuple[str, str], ...] = ()
    # For a tick box made from a cell of "all that apply": that column, the choice, and the
    # mark that joins the choices if it is /, + or &.
    choice_in: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.label or self.name


def labelled(columns: Iterable[Column], labels: Iterable[tuple[str, str]]) -> tuple[Column, ...]:
    """`labels` are (name, label)."""
    new = dict(labels)
    return tuple(
        replace(each, label=new[each.name]) if each.name in new else each for each in columns
    )
