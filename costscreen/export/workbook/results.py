"""A table of results as a workbook."""

import io

from costscreen.cohort.tables import add_sheet, new_workbook


def results_bytes(table: dict[str, list]) -> bytes:
    book, content = new_workbook(), io.BytesIO()
    add_sheet(book, "Results", [list(table), *zip(*table.values(), strict=True)])
    book.save(content)
    return content.getvalue()
