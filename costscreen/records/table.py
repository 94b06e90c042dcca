"""A file's cells under their headings, before they are given types."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from costscreen.common.types import Floats, Ints
from costscreen.common.words import Headings
from costscreen.records.cells import Cells
from costscreen.records.numbers import read_numbers
from costscreen.records.plan import DateOrder, DecimalMark


@dataclass(frozen=True)
class Notation:
    """How a file writes numbers and dates. Empty where nothing in the file settles it."""

    decimal: DecimalMark = "."
    date_order: DateOrder = ""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headings: tuple[str, ...]
    cells: tuple[Cells, ...]
    # As Excel shows them.
    row_numbers: Ints
    notation: Notation = field(default_factory=Notation)
    notes: tuple[str, ...] = ()
    fingerprint: str = ""
    sheet: str = ""
    header_row: int = 1
    # Rows of the table whose cells are all blank, as against empty lines around or within it.
    blank_rows: tuple[int, ...] = ()
    # What a statistics package or data frame declares, by heading.
    labels: Mapping[str, str] = field(default_factory=dict)
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The workbook's other sheets that may describe its columns.
    codebook_sheets: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, heading: str) -> bool:
        return self._headings.find(heading) is not None

    def cell(self, row: int, column: int) -> str:
        return self.cells[column][row]

    def text(self, heading: str) -> NDArray[np.object_]:
        return self._cells(heading).as_text()

    def numbers(self, heading: str) -> Floats:
        """Each cell as a number in the file's notation; NaN if blank, unclear or not a number."""
        cells = self._cells(heading)
        return cells.spread(read_numbers(cells.texts, self.notation.decimal))

    def with_blank_rows(self) -> "Table":
        at = np.searchsorted(self.row_numbers, self.blank_rows)
        return replace(
            self,
            cells=tuple(Cells(np.insert(cells.codes, at, 0), cells.texts) for cells in self.cells),
            row_numbers=np.insert(self.row_numbers, at, self.blank_rows),
            blank_rows=(),
        )

    def _cells(self, heading: str) -> Cells:
        return self.cells[self._headings.position(heading)]

    @cached_property
    def _headings(self) -> Headings:
        return Headings(self.headings, self.name)
