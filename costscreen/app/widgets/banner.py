"""A message in the page, where a dialog would interrupt."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtWidgets import QFrame

from costscreen.app.theme import set_role
from costscreen.app.widgets.layout import clear, row
from costscreen.app.widgets.text import Label, button

Tone = Literal["note", "good", "warning", "error"]
# Colour alone must not tell them apart.
_MARKS = {"note": "i", "good": "✓", "warning": "!", "error": "✕"}


class Banner(QFrame):
    """Hidden until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self.tone: Tone = "note"
        self._mark = Label(role="heading")
        self._message = Label(wrap=True, selectable=True)
        self._buttons = row()
        layout = row(self._mark, (self._message, 1), self._buttons, spacing=10)
        layout.setContentsMargins(12, 6, 8, 6)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return self._message.text()

    def say(
        self, text: str, tone: Tone = "note", *actions: tuple[str, Callable[[], object]]
    ) -> None:
        """Show the text, with a button for each action. Empty text hides the banner."""
        self.tone = tone
        self._mark.setText(_MARKS[tone])
        self._message.setText(text)
        set_role(self, f"banner-{tone}")
        clear(self._buttons)
        for caption, action in actions:
            self._buttons.addWidget(button(caption, action, "link"))
        self.setVisible(bool(text))

    def show_error(self, text: str) -> None:
        self.say(text, "error")

    def clear(self) -> None:
        self.say("")
