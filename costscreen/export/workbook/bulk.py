"""Add thousands of rows to a saved workbook as XML.

Cell by cell, openpyxl would add seconds to every export, and takes three times as long on results.
"""

import io
import re
from collections.abc import Callable, Mapping
from functools import cache
from xml.sax.saxutils import escape
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from costscreen.common.errors import InputError
from costscreen.common.overwriting import sealed_workbook
from costscreen.common.spreadsheets import cell_text, new_workbook
from costscreen.export.workbook import styles
from costscreen.export.workbook.styles import put

# From the XML of a sheet's last row, and its number, to the XML that takes its place.
Expansion = Callable[[str, int], str]

# The row of a cell's own address, or of a reference that moves when filled down, such as $B2.
_MOVING_ROW = re.compile(r'(\$[A-Z]{1,3}| r="[A-Z]*)(\d+)')


_MOST_ROWS = 1_048_575
_WIDTHS = {"asked": 60, "next": 30}


def save(book: Workbook, expansions: Mapping[str, Expansion]) -> bytes:
    """`expansions` are by sheet name."""
    plain = io.BytesIO()
    book.save(plain)
    parts = {book[name].path.lstrip("/"): expansion for name, expansion in expansions.items()}
    with ZipFile(plain) as source:
        contents = {name: source.read(name) for name in source.namelist()}
    for name, expansion in parts.items():
        contents[name] = _expand(contents[name].decode(), expansion).encode()
    return sealed_workbook(contents)


def fill_down(rows: int) -> Expansion:
    """Repeat a last row of formulas until there are `rows`, as dragging it down in Excel would.

    Each is written in full: the format's shared formulas may not refer to another sheet.
    """

    def expansion(row: str, _: int) -> str:
        pieces = _MOVING_ROW.split(row)
        starts, copies = [int(start) for start in pieces[2::3]], []
        for down in range(rows):
            pieces[2::3] = [str(start + down) for start in starts]
            copies.append("".join(pieces))
        return "".join(copies)

    return expansion


def _expand(sheet: str, expansion: Expansion) -> str:
    start, end = sheet.rindex("<row "), sheet.index("</sheetData>")
    number = int(sheet[start:end].split('"')[1])
    rows = expansion(sheet[start:end], number)
    # Readers that stream a sheet trust its stated size.
    last = number + rows.count("<row ") - 1
    head = re.sub(r'(<dimension ref="\w+:[A-Z]+)\d+', rf"\g<1>{last}", sheet[:start], count=1)
    return head + rows + sheet[end:]


def results_bytes(table: dict[str, list]) -> bytes:
    """The results of a file of records as a workbook of their own."""
    rows = len(next(iter(table.values())))
    if rows > _MOST_ROWS:
        raise InputError(f"{rows:,} rows are more than a sheet holds. Save the results as CSV.")
    book = new_workbook()
    sheet = book.create_sheet("Results")
    for column, heading in enumerate(table, 1):
        put(sheet, 1, column, heading, styles.HEADER)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(heading, 14)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table))}{rows + 1}"
    text_xml = cache(_text_xml)

    def cells(letter: str, values: list) -> list[str]:
        return [
            f'<c r="{letter}{row}"{text_xml(value)}'
            if value is None or isinstance(value, str)
            else f'<c r="{letter}{row}"><v>{value!r}</v></c>'
            for row, value in enumerate(values, 2)
        ]

    columns = [cells(get_column_letter(at), each) for at, each in enumerate(table.values(), 1)]
    body = "".join(
        f'<row r="{number}">{"".join(row)}</row>'
        for number, row in enumerate(zip(*columns, strict=True), 2)
    )
    return save(book, {sheet.title: lambda headings, _: headings + body})


def _text_xml(text: str | None) -> str:
    if not text:
        return "/>"
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(cell_text(text))}</t></is></c>'
