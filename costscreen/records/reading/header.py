"""Find the row of headings under any titles, and any second row that belongs with it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from costscreen.common.errors import InputError
from costscreen.common.words import BLANKS, fold
from costscreen.privacy.identifiers import heading_identifies, heading_may_identify
from costscreen.records.cells import Cells
from costscreen.records.dates import looks_like_date
from costscreen.records.numbers import looks_numeric

_HEAD_ROWS = 100
_TITLE_ROWS = 12
# Words that stand in for a number.
_NOT_HEADINGS = BLANKS | {"none", "nil", "low", "high"}
# Second lines of a heading that say nothing without the first.
_PARTS = {"left", "right", "l", "r", "score", "date", "total", "before", "after", "pre", "post"}
_MOST_PARTS = 3
# Cells that are merged across columns: (row, first column, last column).
Spans = tuple[tuple[int, int, int], ...]


def find_header(
    columns: list[Cells], filled: np.ndarray, chosen: int | None, file: str, spans: Spans
) -> int:
    """Its place among the rows, from 0. `filled` counts each row's filled cells."""
    if chosen is not None:
        if not (0 < chosen <= len(filled) and filled[chosen - 1]):
            raise InputError(
                f"{file} has nothing in row {chosen}. Choose the row that holds the headings."
            )
        return chosen - 1
    head = _Head(columns, np.flatnonzero(filled)[:_HEAD_ROWS])
    at = head.first_like_headings()
    # In a heading of two rows, cells that are merged downwards look like repeated answers.
    merged = [row for row, _, _ in spans if row < min(_TITLE_ROWS, len(filled)) and filled[row] > 1]
    if at is None and merged:
        return min(merged)
    if at is None:
        raise InputError(
            f"{file} seems to have no row of headings. Add one above the records, "
            "or choose the row that holds them."
        )
    return int(head.rows[head.past_wide_titles(at)])


@dataclass(frozen=True)
class HeadingRows:
    """The first and last row that head the table, and each column's heading and label."""

    first: int
    last: int
    headings: list[str]
    labels: list[str]
    notes: tuple[str, ...] = ()


def heading_rows(
    columns: list[Cells], filled: np.ndarray, header: int, spans: Spans
) -> HeadingRows:
    def texts(row: int) -> list[str]:
        return [cells[row] if 0 <= row < len(filled) else "" for cells in columns]

    own, unlabelled = texts(header), [""] * len(columns)
    for top in (header, header - 1):
        upper, lower = texts(top), texts(top + 1)
        groups = [(a, b) for row, a, b in spans if row == top and upper[a]]
        fewest = 0 if groups else 2
        if top == header and not groups:
            groups = _unmerged_groups(upper, lower)
        if headings := _joined(upper, lower, groups, lower_is_header=top < header):
            if top == header and not _heads_its_columns(columns, header + 1, fewest):
                continue
            note = f"rows {top + 1} and {top + 2} were read together as the headings."
            return HeadingRows(top, top + 1, headings, unlabelled, (note,))
    if header and filled[header - 1] > 1:
        # Under a two-row heading, a column with no second line keeps its first.
        own = [lower or upper for lower, upper in zip(own, texts(header - 1), strict=True)]
    # Qualtrics gives each question's wording, and then a row for its own use.
    coded = texts(header + 2)[0].startswith('{"ImportId"')
    if coded or (all(texts(header + 1)) and _heads_its_columns(columns, header + 1, 2, wordy=True)):
        note = f"row {header + 2} was read as the columns' labels."
        return HeadingRows(header, header + 1 + coded, own, texts(header + 1), (note,))
    return HeadingRows(header, header, own, unlabelled)


def _unmerged_groups(upper: list[str], lower: list[str]) -> list[tuple[int, int]]:
    """Saved as CSV, a merged heading is followed by blanks, over columns that have their own."""
    starts = [at for at, text in enumerate(upper) if text]
    ends = [*starts[1:], len(upper)]
    return [(a, b - 1) for a, b in zip(starts, ends, strict=True) if b - a > 1 and all(lower[a:b])]


def _joined(
    upper: list[str], lower: list[str], groups: list[tuple[int, int]], lower_is_header: bool
) -> list[str]:
    """Grip over Left and Right. Empty if the upper row is only a title or a banner."""
    if not groups or sum(map(bool, upper)) < 2:
        return []
    above, times = upper.copy(), Counter(map(fold, lower))
    two_deep = any(top and below in ("", top) for top, below in zip(upper, lower, strict=True))
    for first, last in groups:
        parts = [fold(text) for text in lower[first : last + 1]]
        # Under a banner such as "ACFI", headings that can stand alone are left as they are.
        banner = lower_is_header and not (two_deep and len(parts) <= _MOST_PARTS)
        alone = banner and not any(times[p] > 1 or p in _PARTS for p in parts)
        above[first : last + 1] = ["" if alone else upper[first]] * len(parts)
    grouped = {at for first, last in groups for at in range(first, last + 1) if above[at]}
    if not any(lower[at] for at in grouped):
        return []
    return [
        f"{top} {below}".strip() if at in grouped else below or top
        for at, (top, below) in enumerate(zip(above, lower, strict=True))
    ]


def _heads_its_columns(columns: list[Cells], row: int, fewest: int, wordy: bool = False) -> bool:
    """Whether the row holds words but no answers, over at least `fewest` columns of numbers."""
    if row + 3 >= len(columns[0]):
        return False
    over_numbers = 0
    for cells in columns:
        if not cells[row] or cells.codes[row] == cells.codes[row - 1]:
            continue
        below = cells.codes[row + 1 : row + _HEAD_ROWS]
        texts = cells.texts.take(np.append(cells.codes[row], below[below != 0]))
        is_value = looks_numeric(texts) | looks_like_date(texts)
        if is_value[0] or cells.codes[row] in below or fold(cells[row]) in _NOT_HEADINGS:
            return False
        over_numbers += bool(is_value.mean() > 0.7 and (" " in cells[row] or not wordy))
    return over_numbers >= fewest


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
