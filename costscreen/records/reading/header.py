"""Find the row of headings, under any titles."""

import numpy as np
import pyarrow as pa

from costscreen.common.errors import InputError
from costscreen.records.cells import Cells
from costscreen.records.dates import looks_like_date
from costscreen.records.identifiers import heading_identifies, heading_may_identify
from costscreen.records.numbers import looks_numeric
from costscreen.records.words import BLANKS, fold

_HEAD_ROWS = 100
_TITLE_ROWS = 12
# Words that stand in for a number.
_NOT_HEADINGS = BLANKS | {"none", "nil", "low", "high"}


def find_header(columns: list[Cells], filled: np.ndarray, chosen: int | None, file: str) -> int:
    """Its place among the rows, from 0. `filled` counts each row's filled cells."""
    if chosen is not None:
        if not (0 < chosen <= len(filled) and filled[chosen - 1]):
            raise InputError(
                f"{file} has nothing in row {chosen}. Choose the row that holds the headings."
            )
        return chosen - 1
    head = _Head(columns, np.flatnonzero(filled)[:_HEAD_ROWS])
    at = head.first_like_headings()
    if at is None:
        raise InputError(
            f"{file} seems to have no row of headings. Add one above the records, "
            "or choose the row that holds them."
        )
    return int(head.rows[head.past_wide_titles(at)])


class _Head:
    """The first rows that are not empty. Arrays are (rows, columns)."""

    def __init__(self, columns: list[Cells], rows: np.ndarray) -> None:
        self.rows = rows
        self.codes = np.column_stack([cells.codes[rows] for cells in columns])
        self.filled = (self.codes != 0).sum(axis=1)
        self.columns = columns
        self.first_cells = [columns[0][row] for row in rows[:_TITLE_ROWS]]
        texts = pa.concat_arrays([cells.texts.take(cells.codes[rows]) for cells in columns])
        texts = texts.dictionary_encode()
        is_value = looks_numeric(texts.dictionary) | looks_like_date(texts.dictionary)
        self.is_value = is_value[texts.indices.to_numpy()].reshape(-1, len(rows)).T

    def first_like_headings(self) -> int | None:
        widest, best = self.filled.max(), None
        for at, filled in enumerate(self.filled):
            if 2 * filled <= widest or (best is not None and filled <= self.filled[best]):
                continue
            share = self._unlike_those_below(at)
            if best is None and share < 0.5 and filled > 0.75 * widest:
                break
            if share >= (0.5 if best is None else 1):
                best = at
            if filled == widest:
                break
        if best is not None or self.filled[0] == 1:
            return best
        # Most columns may lack a heading, or have a number for one, as in "Resident, 1, 2, 3".
        first = self.first_cells[0]
        named = not any(map(str.isdigit, first)) and (
            heading_identifies(first) or heading_may_identify(first)
        )
        return 0 if named or self._unlike_those_below(0) == 1 else None

    def past_wide_titles(self, best: int) -> int:
        """Over a narrow table, "Home:, Rose Court" is as wide as the headings."""
        for at in range(best + 1, min(_TITLE_ROWS, len(self.rows) - 1)):
            gap_above, gap_below = np.diff(self.rows[at - 1 : at + 2]) > 1
            labels_above = all(cell.endswith(":") for cell in self.first_cells[best:at])
            if gap_below or not (gap_above or labels_above) or self.first_cells[at].endswith(":"):
                continue
            below = self.is_value[at + 1 :]
            over_values = (below | (self.codes[at + 1 :] == 0)).all(axis=0) & below.any(axis=0)
            words = (self.codes[at] != 0) & ~self.is_value[at]
            words &= [fold(cells[self.rows[at]]) not in _NOT_HEADINGS for cells in self.columns]
            # A title has at most a date or two, where records above would have many numbers.
            if (
                words.sum() >= max(self.filled[best], 1)
                and (words & over_values).any()
                and self.is_value[best:at].sum() <= 2
                and self._unlike_those_below(at) == 1
            ):
                return at
        return best

    def _unlike_those_below(self, at: int) -> float:
        """The share of a row's filled cells that are unlike the cells beneath them."""
        same = self.codes[at + 1 :] == self.codes[at]
        below = ~same.all(axis=1)
        recurs = same[below].any(axis=0)
        one_of_many_values = self.is_value[at] & self.is_value[at + 1 :][below].any(axis=0)
        return float((~recurs & ~one_of_many_values)[self.codes[at] != 0].mean())
