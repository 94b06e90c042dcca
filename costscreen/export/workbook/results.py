"""The results of a file of records as a workbook of their own."""

from functools import cache
from xml.sax.saxutils import escape

from openpyxl.utils import get_column_letter

from costscreen.common.errors import InputError
from costscreen.common.spreadsheets import cell_text, new_workbook
from costscreen.export.workbook import styles
from costscreen.export.workbook.bulk import save
from costscreen.export.workbook.styles import put

_MOST_ROWS = 1_048_575
_WIDTHS = {"asked": 60, "next": 30}


def results_bytes(table: dict[str, list]) -> bytes:
    rows = len(table["result"])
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
