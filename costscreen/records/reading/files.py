"""Open a file and hand it to the reader for its format. A new format is a line in `READERS`."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.common.files import open_to_read
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.records.plan import Source
from costscreen.records.reading.delimited import read_delimited
from costscreen.records.reading.frames import read_statistics_file
from costscreen.records.reading.layout import Grid, find_table
from costscreen.records.reading.limits import check_bytes
from costscreen.records.reading.workbooks import is_workbook, read_sheet, visible_sheets
from costscreen.records.table import Table

# A reader gives a `Grid` if the headings and the rows of data are still to be found among its
# cells, or else a `Table`. It raises `InputError` for a file that it cannot read.
FileReader = Callable[[bytes, Source, Progress], Grid | Table]


def _read_spreadsheet(content: bytes, source: Source, progress: Progress) -> Grid:
    """Exports are often misnamed, so the content tells a workbook from text."""
    reader = read_sheet if is_workbook(content) else read_delimited
    return reader(content, source, progress)


READERS: dict[str, FileReader] = {
    ".csv": _read_spreadsheet,
    ".tsv": _read_spreadsheet,
    ".txt": _read_spreadsheet,
    ".xlsx": _read_spreadsheet,
    ".xlsm": _read_spreadsheet,
    ".xlsb": _read_spreadsheet,
    ".xls": _read_spreadsheet,
    ".ods": _read_spreadsheet,
    ".sav": partial(read_statistics_file, "read_sav"),
    ".zsav": partial(read_statistics_file, "read_sav"),
    ".por": partial(read_statistics_file, "read_por"),
    ".dta": partial(read_statistics_file, "read_dta"),
    ".sas7bdat": partial(read_statistics_file, "read_sas7bdat"),
    ".xpt": partial(read_statistics_file, "read_xport"),
}
SUFFIXES = tuple(READERS)


def read_table(
    source: Source | str | os.PathLike[str],
    progress: Progress = no_progress,
    *,
    keep_totals: bool = False,
) -> Table:
    """`keep_totals` is for a list of names, in which a row headed "Total" may be one of them."""
    if not isinstance(source, Source):
        source = Source(os.fspath(source))
    path = Path(source.path)
    progress(0)
    content = _content(path)
    fingerprint = hashlib.sha256(content).hexdigest()
    table = _reader_of(path)(content, source, part_of(progress, 0, 0.85))
    del content
    if isinstance(table, Grid):
        table = find_table(table, source, part_of(progress, 0.85, 1), keep_totals)
    progress(1)
    return replace(table, fingerprint=fingerprint)


def sheet_names(path: str | os.PathLike[str]) -> tuple[str, ...]:
    """The sheets of a workbook that are not hidden; none for any other file."""
    file = Path(path)
    if is_workbook(_content(file, 8)) and _reader_of(file) is _read_spreadsheet:
        return visible_sheets(_content(file), file.name)
    return ()


def _reader_of(path: Path) -> FileReader:
    return READERS.get(path.suffix.lower(), _read_spreadsheet)


def _content(path: Path, size: int = -1) -> bytes:
    with open_to_read(path, "file of records") as file:
        check_bytes(path.name, path.stat().st_size)
        content = file.read(size)
    if not content:
        raise InputError(f"{path.name} is empty. Export the records again.")
    return content
