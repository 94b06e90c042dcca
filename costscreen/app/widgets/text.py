"""Text that stays as it was typed: Qt would read `<b>` as markup and `&` as a shortcut."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QWidget

from costscreen.app.theme import set_role


class Label(QLabel):
    """Roles: display, title, heading, lead, strong, muted, good, warning, error."""

    def __init__(
        self, text: str = "", role: str = "", wrap: bool = False, selectable: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def set_role(self, role: str) -> None:
        set_role(self, role)


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    """Roles: primary (one a page), link."""
    made = QPushButton(plain_caption(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: on_click())
    return made


def menu_button(text: str, *entries: tuple[str, Callable[[], object]] | None) -> QPushButton:
    """A button that drops a menu. None is a dividing line."""
    made = QPushButton(text)
    made.setProperty("role", "menu")
    menu = QMenu(made)
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            add_action(menu, plain_caption(entry[0]), entry[1])
    made.setMenu(menu)
    return made


def add_action(widget: QWidget, caption: str, do: Callable[[], object], *keys: str) -> QAction:
    """For a menu, a context menu or a step. `&` in the caption marks its access key."""
    action = QAction(caption, widget)
    action.setShortcuts([QKeySequence(each) for each in keys])
    action.triggered.connect(lambda: do())
    widget.addAction(action)
    return action


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def plain_caption(text: str) -> str:
    """For a button, tick box, tab or menu item."""
    return text.replace("&", "&&")


def plain_tip(text: str) -> str:
    """For a tooltip, which then also wraps."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""
