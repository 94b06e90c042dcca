"""Find the table in a sheet of cells: its headings, and the rows that are residents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.phrases import rows_named, some_of
from costscreen.common.progress import Progress
from costscreen.common.types import Ints
from costscreen.common.words import fold, matches
from costscreen.privacy.identifiers import heading_may_identify
from costscreen.records.cells import Cells
from costscreen.records.dates import date_order_of
from costscreen.records.numbers import decimal_mark_of
from costscreen.records.plan import DecimalMark, Source
from costscreen.records.reading.header import Spans, find_header, heading_rows
from costscreen.records.reading.non_data_rows import find_non_data_rows
from costscreen.records.table import Notation, Table

_ROW_NAME = "Row ID"


@dataclass(frozen=True, eq=False)
class Grid:
    """Every cell of a file or sheet, from its first row."""

    name: str
    columns: list[Cells]
    # The mark to assume where no number in the file shows it.
    likely_decimal: DecimalMark
    # For a text file whose rows differ in length, the number of cells in each.
    widths: Ints | None = None
    sheet: str = ""
    notes: tuple[str, ...] = ()
    spans: Spans = ()
    codebook_sheets: tuple[str, ...] = ()


def find_table(grid: Grid, source: Source, progress: Progress, keep_totals: bool) -> Table:
    name, grid = grid.name, _with_split_rows_joined(grid)
    filled = np.zeros(len(grid.columns[0]) if grid.columns else 0, dtype=np.int16)
    for cells in grid.columns:
        filled += cells.codes != 0
    if not filled.any():
        raise InputError(f"{name} is empty. Export the records again.")
    header = find_header(grid.columns, filled, source.header_row, name, grid.spans)
    head = heading_rows(grid.columns, filled, header, grid.spans)
    rows = head.last + 1 + np.flatnonzero(filled[head.last + 1 :])
    notes = [*grid.notes, *(f"{name}: {note}" for note in head.notes)]
    if len(titles := np.flatnonzero(filled[: head.first])):
        notes.append(f"{name}: skipped {_rows(titles)}, above the headings in row {header + 1}.")
    for what, found in find_non_data_rows(grid.columns, header, rows, filled).items():
        if len(found) and not (keep_totals and what == "totals"):
            notes.append(f"{name}: skipped {_rows(found)} ({what}).")
            rows = rows[~np.isin(rows, found)]
    if not len(rows):
        raise InputError(
            f"{name} has headings in row {header + 1} but no rows under them. "
            "Export the records again, or choose another sheet."
        )
    written = head.headings
    if _has_row_names(grid, header, rows):
        written = [_ROW_NAME, *written[:-1]]
        notes.append(f"{name}: each row starts with a row name, which has no heading.")
    else:
        notes += _check_widths(grid, header, rows)
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    headings, labels, columns = [], [], []
    for at, whole in enumerate(grid.columns):
        progress(at / len(grid.columns))
        cells = whole.take(slice(rows[0], rows[-1] + 1) if unbroken else rows)
        if written[at] or len(cells.texts) > 1:
            headings.append(written[at])
            labels.append(" ".join(head.labels[at].split()))
            columns.append(cells)
    unique, renamed = unique_headings(headings, name)
    notation = _notation(columns, source, grid.likely_decimal)
    return Table(
        name,
        unique,
        tuple(columns),
        rows + 1,
        notation,
        (*notes, *renamed),
        sheet=grid.sheet,
        codebook_sheets=grid.codebook_sheets,
        header_row=header + 1,
        blank_rows=tuple((_blank_rows(grid, filled, head.last, rows[-1]) + 1).tolist()),
        labels={h: label for h, label in zip(unique, labels, strict=True) if label not in ("", h)},
    )


def _with_split_rows_joined(grid: Grid) -> Grid:
    """A line break in a cell with no quotation marks leaves short rows that add up to a whole."""
    if grid.widths is None or not (grid.widths > 1).any():
        return grid
    widths, whole = grid.widths.copy(), int(np.bincount(grid.widths[grid.widths > 1]).argmax())
    first = int((widths == whole).argmax())
    runs: list[list[int]] = [[]]
    for row in (first + np.flatnonzero(widths[first:] < whole)).tolist():
        if runs[-1] and row != runs[-1][-1] + 1:
            break
        above = runs[-2] if runs[1:] and runs[-2][-1] == row - 1 else [row - 1]
        if not runs[-1] and _continues_last_cell(grid, above[0], row, first, whole):
            if above[1:]:
                runs[-2].append(row)
            else:
                runs[-1:] = [[row - 1, row], []]
        elif runs[-1] or widths[row] > 1:
            runs[-1].append(row)
            if (widths[runs[-1]] - 1).sum() == whole - 1:
                runs.append([])
    # Where other rows are short too, the program drops trailing blanks and the fit is chance.
    if runs.pop() or not runs:
        return grid
    texts = [cells.as_text() for cells in grid.columns]
    for run in runs:
        cells = [""]
        for row in run:
            pieces = [column[row] for column in texts[: max(widths[row], 1)]]
            cells[-1:] = [f"{cells[-1]} {pieces[0]}", *pieces[1:]]
        for column, text in zip(texts, cells, strict=False):
            column[run], column[run[0]] = "", text
        widths[run], widths[run[0]] = 0, whole
    pairs = [" and ".join(str(row + 1) for row in run) for run in runs]
    note = (
        f"{grid.name}: rows {pairs[0]} are one row, cut by a line break in a cell, and were joined."
    )
    if pairs[1:]:
        note += f" So were rows {some_of(pairs[1:])}."
    columns = [Cells.of(column.tolist()) for column in texts]
    return replace(grid, columns=columns, widths=widths, notes=(*grid.notes, note))


def _continues_last_cell(grid: Grid, start: int, row: int, header: int, whole: int) -> bool:
    """Words alone on a line, unlike the first column's, under a row that ends in a remark."""
    assert grid.widths is not None
    first, last, widths = grid.columns[0], grid.columns[whole - 1], grid.widths
    if start == header or (widths[start], widths[row]) != (whole, 1) or widths[row:].max() < whole:
        return False
    if not all(re.search(r"[^\W\d]{2}", text) for text in (first[row], last[start])):
        return False
    # A row may hold only a resident's number or name.
    if _shape(first[row]) == _shape(first[start]):
        return False
    is_remark = heading_may_identify(last[header]) or last.counts[last.codes[start]] == 1
    return bool(is_remark or (" " in last[start] and first[row][:1].islower()))


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", text)))


def _has_row_names(grid: Grid, header: int, rows: Ints) -> bool:
    """As R writes a table: every row has one more cell than there are headings, and it is first."""
    if grid.widths is None or (grid.widths[rows] != grid.widths[header] + 1).any():
        return False
    names, last = grid.columns[0].codes[rows], grid.columns[grid.widths[header]].codes[rows]
    return bool(len(rows) > 2 and last.any() and len(np.unique(names[names != 0])) == len(rows))


def _blank_rows(grid: Grid, filled: np.ndarray, header: int, last: int) -> Ints:
    """Those after the last resident count too, unless they only set off a total or a footnote."""
    end = last if filled[last + 1 :].any() else len(filled)
    blank = header + np.flatnonzero(filled[header:end] == 0)
    return blank if grid.widths is None else blank[grid.widths[blank] >= grid.widths[header]]


def unique_headings(written: Sequence[str], file: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A distinct name for every column, and a note of those that had to be renamed."""
    tidy = [" ".join(text.split()) or f"Column {at + 1}" for at, text in enumerate(written)]
    reserved, seen = {fold(heading) for heading in tidy}, Counter[str]()
    headings, renamed = [], []
    for heading in tidy:
        key = fold(heading)
        seen[key] += 1
        if seen[key] > 1:
            while fold(f"{heading} ({seen[key]})") in reserved:
                seen[key] += 1
            heading = f"{heading} ({seen[key]})"
            renamed.append(f'"{heading}"')
        headings.append(heading)
    note = f"{file} repeats headings. The later columns are called {some_of(renamed)}."
    return tuple(headings), (note,) if renamed else ()


def _check_widths(grid: Grid, header: int, rows: Ints) -> list[str]:
    """In a text file a row of another length may have had its cells shifted."""
    if grid.widths is None:
        return []
    widths, expected = grid.widths[rows], int(grid.widths[header])
    long = widths > expected
    # Some programs end every row but the headings with a separator.
    if long.all() and not any(cells.codes[rows].any() for cells in grid.columns[expected:]):
        return []
    if long.any():
        raise InputError(
            f"{grid.name}, row {rows[long][0] + 1} has {widths[long][0]} cells, but there are "
            f"{expected} headings. A cell may hold the separator, such as a comma, without "
            "quotation marks around it. Correct that row, or export the file again as xlsx."
        )
    named = max(at for at, cells in enumerate(grid.columns) if cells.codes[header]) + 1
    short = widths < named
    if not short.any():
        return []
    # Some programs drop the blanks at the end of rows. One such row alone is more likely damage.
    if short.sum() == 1 and widths[short][0] > 1:
        raise InputError(
            f"{grid.name}, row {rows[short][0] + 1} has {widths[short][0]} cells, but there are "
            f"{named} headings. The row may be cut short or have lost a cell. Complete or remove "
            "it, or export the file again."
        )
    return [f"{grid.name}: the last cells of {_rows(rows[short])} are absent, and read as blank."]


def _notation(columns: list[Cells], source: Source, likely: DecimalMark) -> Notation:
    texts = [cells.texts for cells in columns]
    decimal = source.decimal or decimal_mark_of(texts)
    if not decimal and not any(matches(t[:2000], r"[-+$ ]*\d+,\d+%?").any() for t in texts):
        decimal = likely
    return Notation(decimal, source.date_order or date_order_of(texts))


def _rows(rows: Ints) -> str:
    return rows_named((rows + 1).tolist())
