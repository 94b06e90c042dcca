"""What the step shows before there are records, and while a file is being read."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from costscreen.app.widgets import Card, Label, ShareBar, button, column, row
from costscreen.records.reading.limits import MOST_COLUMNS, MOST_ROWS

Slot = Callable[[], object]


def _centred(text: str, role: str) -> Label:
    label = Label(text, role, wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


class StartPage(Card):
    def __init__(self, open_file: Slot, example: Slot, practice: Slot, template: Slot) -> None:
        links = row(
            button("Save an export to practise on…", practice, "link"),
            button("Save a blank template…", template, "link"),
            spacing=16,
        )
        opening = button("Open records…", open_file, "primary")
        middle = column(
            _centred("Drop your records here", "title"),
            _centred(
                "Excel, CSV, OpenDocument, SPSS, Stata or SAS, just as your system exports them.\n"
                "Titles, totals and untidy cells are dealt with for you.",
                "muted",
            ),
            row(None, opening, button("Try the synthetic example", example), None),
            row(None, links, None),
            spacing=16,
        )
        footnote = (
            "Your records stay on this computer, and your file is never changed. "
            f"Up to {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns."
        )
        super().__init__("", None, middle, None, _centred(footnote, "muted"))


class ReadingPage(Card):
    def __init__(self, cancel: Slot) -> None:
        self.words = _centred("", "lead")
        self.bar = ShareBar("Progress of reading")
        self.bar.setFixedWidth(360)
        self.cancel: QWidget = button("Cancel", cancel)
        parts = (self.words, row(None, self.bar, None), row(None, self.cancel, None))
        super().__init__("", None, column(*parts, spacing=16), None)
