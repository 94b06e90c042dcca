"""Write CSV and small workbooks that both Excel and scripts read. Users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from costscreen.common.errors import InputError
from costscreen.common.files import write_file
from costscreen.common.phrases import number_text

_RUNS_AS_FORMULA = re.compile(r"[=+\-@\t\r](?!\d+$)|[=@]")


def guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text. A number such as -5 needs none."""
    return f"'{text}" if _RUNS_AS_FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text else text


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """None is an empty cell. Guard users' text first."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    text = buffer.getvalue()
    # Excel garbles accents without a byte order mark, and scripts trip on one: add it at need.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.worksheet.worksheet import Worksheet

Rows = Sequence[Sequence[object]]

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Excel reads _x0041_ as A, unless its first underscore is itself written in that way.
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_TEXT, _MOST_LINE_BREAKS = 32_767, 253


def write_table(path: Path, title: str, rows: Rows, heading_row: int = 1) -> None:
    """As CSV or as a workbook, by the file's ending."""
    if path.suffix.lower() == ".xlsx":
        book = new_workbook()
        add_sheet(book, title, rows, heading_row)
        save_workbook(book, path)
    elif path.suffix.lower() == ".csv":
        write_file(path, csv_content(rows))
    else:
        raise InputError(f"{path} cannot be written. Give it a name that ends in .xlsx or .csv.")


def csv_content(rows: Rows) -> bytes:
    return csv_bytes(map(_csv_cell, row) for row in rows)


def printable(text: str, longest: int = _LONGEST_TEXT) -> str:
    """As much as Excel holds, which it counts in UTF-16, without the characters that it cannot."""
    units = _NOT_IN_XML.sub(" ", text).encode("utf-16-le")[: 2 * longest]
    *lines, rest = units.decode("utf-16-le", "ignore").split("\n", _MOST_LINE_BREAKS)
    return "\n".join([*lines, rest.replace("\n", " ")])


def cell_text(text: str) -> str:
    """What to write in a cell for Excel to show `text`."""
    return _LIKE_AN_ESCAPE.sub("_x005F_", printable(text))


def new_workbook() -> "Workbook":
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    return book


def add_sheet(book: "Workbook", title: str, rows: Rows, heading_row: int = 1) -> "Worksheet":
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet(title)
    for row_number, row in enumerate(rows, 1):
        for column_number, value in enumerate(row, 1):
            if isinstance(value, str) and value:
                sheet.cell(row_number, column_number, cell_text(value)).data_type = "s"
            elif value != "":
                sheet.cell(row_number, column_number, value)
    for position, heading in enumerate(sheet[heading_row]):
        heading.font = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
        heading.fill = PatternFill("solid", fgColor="1F4E79")
        cells = [row[position] for row in rows[heading_row - 1 :] if len(row) > position]
        width = max((len(str(cell)) for cell in cells), default=0)
        sheet.column_dimensions[get_column_letter(position + 1)].width = min(1.1 * width, 100) + 3
    sheet.freeze_panes = f"B{heading_row + 1}"
    return sheet


def save_workbook(book: "Workbook", path: Path) -> None:
    content = io.BytesIO()
    book.save(content)
    write_file(path, content.getvalue())


def _csv_cell(cell: object) -> object:
    if isinstance(cell, float):
        return number_text(cell)
    return guarded(cell) if isinstance(cell, str) else cell
