"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, some_of
from costscreen.common.progress import Progress, part_of
from costscreen.common.words import NO, fold
from costscreen.records.cells import Cells
from costscreen.records.plan import Source
from costscreen.records.reading.frames import as_text
from costscreen.records.reading.layout import Grid
from costscreen.records.reading.limits import MOST_SHEET_CELLS, check_bytes, check_sheet, check_size

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_RECORDS = re.compile(
    r"\b(read ?me|about|cover|notes?|guide|help|instructions|lists|lookups?|dictionary|summary)\b"
)
_CODEBOOK = re.compile(r"variable|code|dictionary|descri|label|field|legend|key|meta", re.I)
# A damaged zip file can fail in any of these ways, depending on which byte was hit.
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
_BLOCK_CELLS = 200_000
_MORE_THAN_A_COVER = 200
_TICKS_AND_TITLES = 6
_LONGEST_CODEBOOK, _TITLE_ROWS = 5000, 5

_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/c>)')
_HIDDEN_ROW = re.compile(rb'<row [^>]*hidden="(?:1|true)"[^>]*(?<!/)><c')
_ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"')
# A formula that gives empty text is marked t="str", and has been calculated.
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


@dataclass
class _SheetFacts:
    """What the workbook library does not tell."""

    # Whether to look for merged cells, which costs the library a second pass.
    merges: bool = True
    hidden_rows: int = 0
    # The rows, from 0, at which each column, from 0, shows an error such as #N/A.
    errors: dict[int, list[int]] = field(default_factory=dict)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def visible_sheets(content: bytes, name: str) -> tuple[str, ...]:
    with _opened(content, name) as workbook:
        return _visible(workbook)


def read_sheet(content: bytes, source: Source, progress: Progress) -> Grid:
    name = Path(source.path).name
    facts: dict[str, _SheetFacts] = {}
    with _opened(content, name) as workbook:

        @cache
        def load(title: str) -> CalamineSheet:
            facts[title] = _SheetFacts()
            if content.startswith(_ZIP):
                with zipfile.ZipFile(io.BytesIO(content)) as archive:
                    facts[title] = _check_xlsx_sheet(
                        archive, title, name, part_of(progress, 0, 0.1)
                    )
            return workbook.get_sheet_by_name(title, load_merged_cells=facts[title].merges)

        sheet = (
            load(_named(workbook, source.sheet, name))
            if source.sheet
            else _first_table(workbook, load, name)
        )
        others = [title for title in _visible(workbook) if title != sheet.name]
    notes: tuple[str, ...] = ()
    if others and not source.sheet:
        notes = (f'{name}: sheet "{sheet.name}" was read, and not {some_of(others)}.',)
    if others:
        name = f"{name} [{sheet.name}]"
    columns = _columns(sheet, source, name, part_of(progress, 0.4, 1))
    left = sheet.start[1] if sheet.start else 0
    for at, rows in facts[sheet.name].errors.items():
        if 0 <= at - left < len(columns):
            columns[at - left] = _with_errors(columns[at - left], rows)
    if hidden := facts[sheet.name].hidden_rows:
        notes += (
            f"{name} has {counted(hidden, 'hidden row')}, as after a filter in Excel. Hidden rows "
            "are included: to leave them out, add a filter here.",
        )
    spans = tuple(
        (top, first - left, last - left)
        for (top, first), (_, last) in _merged_ranges(sheet)
        if left <= first < last < left + len(columns)
    )
    codebooks = tuple(title for title in others if title in facts or _CODEBOOK.search(title))
    return Grid(name, columns, ".", None, sheet.name, notes, spans, codebooks)


def _with_errors(cells: Cells, rows: list[int]) -> Cells:
    """The library reads an error as a blank. That is right, unless a blank may be a "no"."""
    if len(cells.texts) > _TICKS_AND_TITLES or not cells.codes.any():
        return cells
    if {fold(text) for text in cells.texts.to_pylist()} & NO:
        return cells
    texts = cells.as_text()
    texts[[row for row in rows if row < len(texts)]] = "#N/A"
    return Cells.of(texts.tolist())


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[CalamineWorkbook]:
    try:
        if content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_bytes(name, sum(part.file_size for part in archive.infolist()), "unpacks to")
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            yield workbook
    except PasswordError as error:
        raise InputError(
            f"{name} is protected by a password. Open it in Excel and save a copy without one."
        ) from error
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged, has a password or is not a workbook. "
            "Open it in Excel and save a copy as xlsx or CSV."
        ) from error


def _visible(workbook: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    )


def _named(workbook: CalamineWorkbook, wanted: str, name: str) -> str:
    for title in workbook.sheet_names:
        if fold(title) == fold(wanted):
            return title
    choices = some_of(workbook.sheet_names)
    raise InputError(f'{name} has no sheet "{wanted}". Choose one of: {choices}.')


def _first_table(
    workbook: CalamineWorkbook, load: Callable[[str], CalamineSheet], name: str
) -> CalamineSheet:
    """The first sheet that is not a cover, a guide or a scrap."""
    titles = _visible(workbook)
    likely = [title for title in titles if not _NOT_RECORDS.search(fold(title))]
    # An empty sheet of records is an empty template, and its guide is no substitute.
    named = [title for title in likely if not re.fullmatch(r"sheet ?\d*", fold(title))]
    for candidates in (likely, () if named else titles):
        chosen = None
        for sheet in map(load, candidates):
            if _describes(sheet, (load(title) for title in candidates if title != sheet.name)):
                continue
            if _area(sheet) > (10 * _area(chosen) if chosen else 0):
                chosen = sheet
            if chosen and _area(chosen) >= _MORE_THAN_A_COVER:
                break
        if chosen:
            return chosen
    raise InputError(
        f"{name} has no rows of records in {some_of(likely or titles)}. "
        "Fill it in or export it again, or choose another sheet."
    )


def _describes(sheet: CalamineSheet, others: Iterable[CalamineSheet]) -> bool:
    """Whether it is a data dictionary: one of its first columns lists another sheet's headings."""
    if not 2 < sheet.height <= _LONGEST_CODEBOOK or sheet.width > 30:
        return False
    columns = list(zip(*(row[:2] for row in sheet.to_python()), strict=True))
    lists = [{fold(cell) for cell in column if isinstance(cell, str)} - {""} for column in columns]
    for other in others if any(len(names) > 2 for names in lists) else ():
        for row in other.to_python(nrows=_TITLE_ROWS):
            headings = {fold(str(cell)) for cell in row} - {""}
            if any(len(headings & names) > max(2, len(headings) / 2) for names in lists):
                return True
    return False


def _area(sheet: CalamineSheet) -> int:
    return max(sheet.height - 1, 0) * sheet.width


def _merged_ranges(sheet: CalamineSheet) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges or []
    except (MergedCellsNotLoaded, MergedCellsNotSupported):
        return []


def _columns(sheet: CalamineSheet, source: Source, name: str, progress: Progress) -> list[Cells]:
    if not sheet.start or not sheet.end:
        return []
    check_size(name, sheet.height, sheet.width)
    check_sheet(name, sheet.height, sheet.width)
    chunks: list[list[pa.Array]] = [[] for _ in range(sheet.width)]
    rows, done = sheet.iter_rows(), 0
    while block := list(islice(rows, max(200, _BLOCK_CELLS // sheet.width))):
        progress(0.9 * done / (sheet.end[0] + 1))
        done += len(block)
        values = np.array(block, dtype=object)[:, -sheet.width :]
        for column, column_values in zip(chunks, values.T, strict=True):
            column.append(as_text(column_values, source.decimal or "."))
    columns = []
    for at, column in enumerate(chunks):
        progress(0.9 + 0.1 * at / len(chunks))
        columns.append(Cells.from_chunks(column))
    # A cell merged down several rows, such as a home's name, belongs to each of them.
    for (top, left), (bottom, right) in _merged_ranges(sheet):
        if left == right and 0 <= left - sheet.start[1] < len(columns):
            codes = columns[left - sheet.start[1]].codes[top : bottom + 1]
            codes[1:] = codes[:1]
    return columns


def _check_xlsx_sheet(
    archive: zipfile.ZipFile, title: str, file: str, progress: Progress
) -> _SheetFacts:
    """Refuse a sheet that would not fit in memory, or whose formulas would be read as blanks.

    It searches the raw XML, as a pass with openpyxl takes ten times as long as the whole reading.
    """
    part = _part_of_sheet(archive, title)
    if part is None:
        return _SheetFacts(merges="content.xml" not in archive.namelist())
    sprawls, width, facts = True, 0, _SheetFacts(merges=False)
    for at, rows in enumerate(_blocks_of_rows(archive, part, progress)):
        if at == 0 and (declared := _DIMENSION.search(rows)):
            sprawls = _column_number(declared[1]) * int(declared[2]) > MOST_SHEET_CELLS
        facts.merges |= b"mergeCell " in rows
        if b"hidden=" in rows:
            facts.hidden_rows += len(_HIDDEN_ROW.findall(rows))
        for letters, row in _ERROR_CELL.findall(rows) if b't="e"' in rows else ():
            facts.errors.setdefault(_column_number(letters) - 1, []).append(int(row) - 1)
        # Formatting alone can stretch the declared size, so only filled cells count.
        if sprawls and (cells := _FILLED_CELL.findall(rows)):
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            check_sheet(file, int(cells[-1][1]), width)
        if b"</f>" in rows and (formula := _UNCALCULATED.search(rows)):
            raise InputError(
                f'{file}, sheet "{title}", cell {formula[1].decode()} holds a formula that has '
                "never been calculated. Open the workbook in Excel and save it."
            )
    return facts


def _part_of_sheet(archive: zipfile.ZipFile, title: str) -> zipfile.ZipInfo | None:
    parts = {part.filename: part for part in archive.infolist()}
    index = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    if not all(name in parts for name in index):
        return None
    workbook, links = (ElementTree.fromstring(archive.read(name)) for name in index)
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in workbook.iterfind(".//{*}sheet"):
        for key, link in sheet.items():
            if key.endswith("}id") and sheet.get("name") == title:
                target = targets.get(link, "")
                return parts.get(target[1:] if target.startswith("/") else f"xl/{target}")
    return None


def _blocks_of_rows(
    archive: zipfile.ZipFile, part: zipfile.ZipInfo, progress: Progress
) -> Iterator[bytes]:
    with archive.open(part) as sheet:
        unfinished = b""
        while block := sheet.read(1 << 21):
            progress(sheet.tell() / part.file_size)
            rows, _, unfinished = (unfinished[-(1 << 21) :] + block).rpartition(b"</row>")
            yield rows
        yield unfinished


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
