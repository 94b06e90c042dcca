"""The open questions about a file of new records, all answered with one click."""

from collections.abc import Callable, Sequence
from typing import Any

from costscreen.app.widgets.fields import Picker
from costscreen.app.widgets.layout import Card, clear, column, row, scrolling
from costscreen.app.widgets.text import Label, button
from costscreen.common.doubts import Doubt


class Questions(Card):
    """Hidden until it has some. `on_answer` follows each change to `answers`."""

    def __init__(self, on_answer: Callable[[], object]) -> None:
        self._list = column(spacing=12)
        super().__init__("Questions about this file", (scrolling(column(self._list, None)), 1))
        self.go_on = button("Go on with these answers", self._answer, "primary")
        self.top.addWidget(
            Label("The suggested ones are chosen. Your file is not changed.", "muted")
        )
        self.top.addWidget(self.go_on)
        self.pickers: dict[str, Picker] = {}
        self.answers: dict[str, str] = {}
        self._on_answer = on_answer
        self.hide()

    def ask(self, doubts: Sequence[Doubt[Any]]) -> None:
        clear(self._list)
        self.pickers = {}
        for doubt in doubts:
            picker = self.pickers[doubt.key] = Picker(doubt.asks)
            picker.offer([(each.words, each.name) for each in doubt.replies], doubt.suggested.name)
            asks, seen = Label(doubt.asks, "strong", True), Label(doubt.seen, "muted", True)
            self._list.addLayout(row((column(asks, seen, spacing=2), 5), (picker, 2), spacing=16))
        self.setVisible(bool(doubts))

    def forget(self) -> None:
        self.answers = {}

    def _answer(self) -> None:
        chosen = {key: picker.value for key, picker in self.pickers.items()}
        self.answers = self.answers | chosen
        self._on_answer()
