"""The hidden sheets behind the calculators: `administer`, written as spreadsheet formulas.

Users' text never goes inside a formula: it lies in a cell of the Model sheet and is referred to.
No formula grows with the number of items or stages, so none can pass Excel's limits.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName

from costscreen.export.workbook.styles import Formula, Value, put


@dataclass(frozen=True)
class CellRange:
    """An `Address`."""

    first_column: int
    width: int
    # A row's part of a reference: "$4" stays put when filled down, "4" moves.
    top: str
    bottom: str
    sheet: str = ""

    def __str__(self) -> str:
        return f"{self[0]}:${get_column_letter(self.first_column + self.width - 1)}{self.bottom}"

    def __getitem__(self, position: int) -> str:
        sheet = f"'{self.sheet}'!" if self.sheet else ""
        return f"{sheet}${get_column_letter(self.first_column + position)}{self.top}"


class Tables:
    """Labelled rows, one below the other."""

    def __init__(self, book: Workbook, name: str) -> None:
        self._book, self._sheet, self._row = book, book.create_sheet(name), 0
        self._sheet.sheet_state = "hidden"
        self._sheet.column_dimensions["A"].width = 40

    def matrix(self, labels: Sequence[str], rows: Iterable[Sequence[Value]]) -> CellRange:
        top, width = self._row + 1, 0
        for label, values in zip(labels, rows, strict=True):
            self._row, width = self._row + 1, len(values)
            for column, value in enumerate((label, *values), 1):
                put(self._sheet, self._row, column, value)
        return CellRange(2, width, f"${top}", f"${self._row}", self._sheet.title)

    def row(self, label: str, values: Iterable[Value]) -> CellRange:
        return self.matrix([label], [list(values)])

    def value(self, label: str, value: Value) -> str:
        return self.row(label, [value])[0]

    def name(self, name: str, cells: CellRange) -> None:
        self._book.defined_names[name] = DefinedName(name, attr_text=str(cells))


class Workings:
    """One person's calculation, from left to right in one row under its headings."""

    ROW = 2

    def __init__(self, book: Workbook, name: str) -> None:
        self._sheet, self._column = book.create_sheet(name), 0
        self._sheet.sheet_state = "hidden"
        self.name = name
        # Where set, steps are skipped unless this holds, so that empty rows cost nothing.
        self.only_if = ""

    def step(self, label: str, formula: str) -> str:
        return self.steps([label], [formula])[0]

    def steps(self, labels: Iterable[str], formulas: Iterable[str]) -> CellRange:
        first = self._column + 1
        for label, formula in zip(labels, formulas, strict=True):
            self._column += 1
            guarded = f'IF({self.only_if},{formula},"")' if self.only_if else formula
            put(self._sheet, 1, self._column, label)
            put(self._sheet, self.ROW, self._column, Formula(guarded))
        return CellRange(first, self._column - first + 1, str(self.ROW), str(self.ROW))

    def everyone(self, step: str, rows: int) -> str:
        """A step's cells once it is filled down, as another sheet refers to them."""
        column = step.removesuffix(str(self.ROW))
        return self.outside(f"{column}${self.ROW}:{column}${self.ROW + rows - 1}")

    def outside(self, reference: str) -> str:
        """One of its cells, as another sheet refers to it."""
        return f"'{self.name}'!{reference}"
