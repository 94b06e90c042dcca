"""screen.xlsx: one module a sheet."""

import io

from costscreen.cohort.tables import add_sheet, new_workbook
from costscreen.export.words import describe_choice
from costscreen.validation import Choice, Run


def build_workbook(run: Run, choice: Choice) -> bytes:
    book, content = new_workbook(), io.BytesIO()
    add_sheet(book, "Test", [[line] for line in describe_choice(run, choice).text().splitlines()])
    book.save(content)
    return content.getvalue()
