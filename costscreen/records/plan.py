"""Everything the analyst chose about an import, so that it can be saved and run again."""

from dataclasses import dataclass
from typing import Literal

from costscreen.common.doubts import Answer
from costscreen.records.column import Column

DecimalMark = Literal["", ".", ","]
DateOrder = Literal["", "day_first", "month_first"]


@dataclass(frozen=True)
class Source:
    """A file and how to read it. Whatever is left empty is worked out from the file."""

    path: str
    sheet: str = ""
    # As Excel numbers it, from 1.
    header_row: int | None = None
    decimal: DecimalMark = ""
    date_order: DateOrder = ""
    separator: str = ""
    encoding: str = ""


@dataclass(frozen=True)
class Join:
    """Another file whose columns are added, matched on the resident's number."""

    source: Source
    key: str
    # The key's heading in the other file, where it differs.
    other_key: str = ""
    # Residents that the other file lacks stay, with blanks, unless this is False.
    keep_unmatched: bool = True
    # Where the other file has several rows a resident: the date column that picks the latest,
    latest_by: str = ""
    # or the column that names one deficit a row, which becomes a yes/no column for each deficit.
    listed_in: str = ""


@dataclass(frozen=True)
class AgeFromBirth:
    """A new column of age in whole years. `at` is a date column, or a date such as 2024-06-30."""

    born: str
    at: str
    name: str = "Age"


@dataclass(frozen=True)
class RowFilter:
    """Keep the rows whose cell passes. Only "is" and "is not" take several values."""

    column: str
    test: Literal["is", "is not", "at least", "at most", "above", "below", "is not blank"]
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.column} {self.test} {' or '.join(self.values)}".strip()


@dataclass(frozen=True)
class KeepLatest:
    """Of each resident's rows, keep the one with the latest date."""

    resident: str
    date: str
    # The facility's column, where each home numbers its residents from 1.
    within: str = ""


@dataclass(frozen=True)
class ImportPlan:
    """The steps run in the order of the fields: columns, joins, age, filters, latest."""

    source: Source
    # Codings that override detection. Empty levels are filled in from the file.
    columns: tuple[Column, ...] = ()
    joins: tuple[Join, ...] = ()
    age: AgeFromBirth | None = None
    filters: tuple[RowFilter, ...] = ()
    latest: KeepLatest | None = None
    # Columns that tell when a form was never opened, so that its tick boxes have no answer.
    form_statuses: tuple[str, ...] = ()
    # The resident's number, then columns whose blanks are filled from the resident's other rows.
    spread: tuple[str, ...] = ()
    # What the analyst said to each question. Its effect is in the other fields, or in the Question.
    answers: tuple[Answer, ...] = ()
    # (column, label): those that the analyst typed. They change no result.
    labels: tuple[tuple[str, str], ...] = ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source, *(join.source for join in self.joins))
