"""The typed table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import Headings, matches
from costscreen.records.coding import CodedColumn, explain, option_for
from costscreen.records.column import Column

_PROBLEMS_A_COLUMN = 100


@dataclass(frozen=True)
class Problem:
    """A cell that cannot be read. `row` is as Excel shows it; `index` is its place in Records."""

    column: str
    row: int
    value: str
    why: str
    fix: str
    file: str
    index: int

    def __str__(self) -> str:
        value = self.value if len(self.value) <= 60 else f"{self.value[:57]}..."
        place = f'{self.file}, row {self.row}, column "{self.column}"'
        return f'{place}: "{value}" {self.why}. {self.fix}'


@dataclass(frozen=True)
class Unmatched:
    """Rows of `file` that `other_file` lacks. `residents` identify people: show, never save."""

    file: str
    other_file: str
    rows: tuple[int, ...]
    residents: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Records:
    name: str
    coded_columns: tuple[CodedColumn, ...]
    # As Excel shows them, in the main file.
    row_numbers: Ints
    rows_read: int
    # (reason, number of rows), in the order that they were left out.
    left_out: tuple[tuple[str, int], ...] = ()
    # These name rows and columns but never a resident, so they can go into a report.
    notes: tuple[str, ...] = ()
    unmatched: tuple[Unmatched, ...] = ()
    fingerprint: str = ""
    # Rows of the file that are blank throughout. They are not among the records.
    blank_rows: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, name: str) -> bool:
        return self.headings.find(name) is not None

    def __repr__(self) -> str:
        return f"<Records {self.name}: {len(self):,} rows, {len(self.columns):,} columns>"

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(coded.column for coded in self.coded_columns)

    @cached_property
    def headings(self) -> Headings:
        return Headings([column.name for column in self.columns], self.name)

    def column(self, name: str, wanted_as: str = "") -> Column:
        return self.columns[self.headings.position(name, wanted_as)]

    def coded(self, name: str) -> CodedColumn:
        return self.coded_columns[self.headings.position(name)]

    def values(self, name: str) -> Floats:
        """Coded as the column says, NaN for a blank. Dates are days since 1 January 1970."""
        coded = self.coded(name)
        if coded.column.kind == "identifier":
            raise InputError(
                f'"{coded.column.name}" in {self.name} looks like names, numbers or free text that '
                "identify people, so it cannot be used here. If it is not, change its type."
            )
        refuse_bad_cells(coded, coded.bad_rows)
        return coded.values()

    def readable_values(self, name: str) -> Floats:
        """For summaries: as `values`, but a bad cell, or any identifier, is NaN."""
        coded = self.coded(name)
        return np.full(len(self), np.nan) if coded.column.kind == "identifier" else coded.values()

    def text(self, name: str) -> NDArray[np.object_]:
        return self.coded(name).cells.as_text()

    def cell(self, row: int, column: int | str) -> str:
        position = self.headings.position(column) if isinstance(column, str) else column
        return self.coded_columns[position].cells[row]

    def keys(self, name: str) -> Ints:
        """0, 1, 2... equal for equal cells, and -1 for a blank. Row order does not affect them."""
        coded = self.coded(name)
        keys = np.full(len(coded.coded), -1, dtype=np.int64)
        used = coded.cells.occurring
        by_value = used & ~np.isnan(coded.coded) & (coded.column.kind != "identifier")
        keys[by_value] = np.unique(coded.coded[by_value], return_inverse=True)[1]
        by_text = used & filled(coded) & ~by_value
        if by_text.any():
            ranks = pc.rank(key_texts(coded.cells.texts.filter(by_text)), tiebreaker="dense")
            keys[by_text] = keys.max() + ranks.to_numpy().astype(np.int64)
        return coded.cells.spread(keys)

    def bad_cell_count(self, name: str) -> int:
        return len(self.coded(name).bad_rows)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """The first hundred bad cells of each column."""
        return tuple(
            problem_at(coded, row)
            for coded in self.coded_columns
            for row in coded.bad_rows[:_PROBLEMS_A_COLUMN].tolist()
        )


def with_id_first(table: dict[str, list], id_column: str, residents: list) -> dict[str, list]:
    """Columns of results, after the residents' numbers under a heading that none of them has."""
    return {f"{id_column} (id)" if id_column in table else id_column: residents, **table}


def filled(coded: CodedColumn) -> Flags:
    """Which distinct texts are an answer, good or bad."""
    return ~np.isnan(coded.coded) | (coded.faults != 0)


def key_texts(texts: pa.Array) -> pa.Array:
    """Identifiers without their case, doubled spaces or the ".0" that some exports add."""
    plain = pc.replace_substring_regex(pc.utf8_lower(texts), r"[\s\x{a0}]+", " ")
    return pc.replace_substring_regex(plain, r"^'?(\d+)(?:[.,]0)?$", r"\1")


def resident_keys(records: Records, name: str, within: str | None = None) -> Ints:
    """Equal for one resident's rows, -1 for a blank. `within` is the home that gave the number."""
    refuse_rounded(records.coded(name))
    keys = records.keys(name)
    if not within:
        return keys
    return np.where(keys < 0, -1, keys + (records.keys(within) + 1) * (keys.max() + 1))


def refuse_rounded(coded: CodedColumn) -> None:
    """Excel saves a long number as it shows it, and different residents then share one."""
    # R writes a round number such as 100000 as 1e+05, and loses nothing.
    cut = r"\d(?:[.,]\d{1,8})?e\+[1-9]\d|\d[.,]\d{2,4}e\+0[89]"
    rounded = coded.cells.spread(matches(coded.cells.texts, cut))
    if rounded.any():
        row = int(rounded.argmax())
        raise InputError(
            f'{coded.file}, row {coded.row_numbers[row]}, column "{coded.column.name}": Excel has '
            f'cut the resident\'s number short, to "{coded.cells[row]}" in scientific notation, so '
            "residents cannot be told apart. Export the records again with that column as text, "
            "and do not save the CSV file from Excel."
        )


def problem_at(coded: CodedColumn, row: int) -> Problem:
    why, fix = explain(coded.fault(row), coded.column)
    number = int(coded.row_numbers[row])
    return Problem(coded.column.name, number, coded.cells[row], why, fix, coded.file, row)


def refuse_bad_cells(coded: CodedColumn, rows: Sequence[int] | Ints) -> None:
    if len(rows):
        others = len(rows) - 1
        more = f" The column has {counted(others, 'other bad cell')}." if others else ""
        option = option_for(coded.fault(int(rows[0])), coded.column)
        raise InputError(f"{problem_at(coded, int(rows[0]))}{more}", option)


def person_numbers(records: Records, id_column: str | None, within: str | None = None) -> Ints:
    """Equal for rows with the same id. A row without one is a person of its own."""
    rows = np.arange(len(records))
    if id_column is None:
        return rows
    keys = resident_keys(records, id_column, within)
    return first_rows(np.where(keys < 0, keys.max() + 1 + rows, keys))


def first_rows(keys: Ints) -> Ints:
    """For each row, the first row with its key."""
    codes = pd.factorize(keys)[0]
    return first_of_each(codes)[codes]


def first_of_each(codes: Ints) -> Ints:
    """The first row with each code, where codes count up in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
