"""The first page: three ways in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from costscreen.app.shell.document import Document
from costscreen.app.widgets import Card, Label, button, clear, column, plain_tip, row
from costscreen.common.files import resource_path
from costscreen.study.autosave import recent_files

_RECENT_SHOWN = 4
_WIDTH = 880


class Welcome(QWidget):
    def __init__(self, document: Document, open_records: Callable[[], None]) -> None:
        super().__init__()
        self._document = document
        self.example = button("Try the example", document.open_example, "primary")
        self.records = button("Open records…", open_records)
        self._recent = column(spacing=0)
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource_path("icons", "costscreen.svg"))).pixmap(56))
        aim = "Find the cheapest set of questions and tests that still finds the frail residents."
        heading = column(Label("costscreen", "display"), Label(aim, "lead", wrap=True), spacing=0)
        ways = row(
            _way(
                "See how it works",
                "Synthetic residents, with the outcome and costs already set. "
                "Press Run, then Export.",
                self.example,
            ),
            _way(
                "Use your own records",
                "An Excel or CSV file with a row for each resident. "
                "You can also drop it on this window.",
                self.records,
            ),
            _way(
                "Carry on with a study",
                "Its results open even where the records are not to hand.",
                button("Open a study…", document.ask_to_open),
            ),
            spacing=14,
        )
        private = Label("costscreen works offline. Your records stay on this computer.", "muted")
        page = QWidget()
        page.setMaximumWidth(_WIDTH)
        top = row(logo, (heading, 1), spacing=16)
        page.setLayout(column(None, top, ways, self._recent, private, None, spacing=26))
        self.setLayout(row(None, (page, 100), None))
        self.setContentsMargins(24, 12, 24, 60)

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        if recent := recent_files()[:_RECENT_SHOWN]:
            self._recent.addWidget(Label("Recent studies", "heading"))
        for path in recent:
            link = button(path.stem, partial(self._document.open, path), "link")
            link.setToolTip(plain_tip(str(path)))
            self._recent.addLayout(row(link, None))
        self.example.setFocus()


def _way(title: str, words: str, action: QPushButton) -> tuple[Card, int]:
    card = Card(title, Label(words, "muted", wrap=True), None, row(action, None))
    card.body.setContentsMargins(18, 16, 18, 18)
    card.setFixedHeight(card.fontMetrics().height() * 7 + 56)
    return card, 1
