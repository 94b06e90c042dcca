"""Form controls that report only what the analyst did, never what `refresh` put in them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)

from costscreen.app.theme import set_role
from costscreen.app.widgets import Banner, Label, column, plain_caption
from costscreen.app.widgets.fields import ChoiceField, Form
from costscreen.app.widgets.layout import Part
from costscreen.common.errors import InputError

Choices = Sequence[tuple[str, Any]]


def named(names: Iterable[str]) -> list[tuple[str, Any]]:
    """Choices that stand for their own captions."""
    return [(name, name) for name in names]


class Picker(ChoiceField):
    """A drop-down of (caption, value), whose choices change with the records."""

    def __init__(self, name: str, on_pick: Callable[[Any], object] | None = None) -> None:
        super().__init__({})
        self._choices: Choices = ()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(18)
        self.setMinimumContentsLength(10)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if on_pick:
            self.activated.connect(lambda at: on_pick(self._choices[at][1]))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, choices: Choices, current: object) -> None:
        if choices != self._choices:
            self._choices = choices
            self.clear()
            self.addItems([caption for caption, _ in choices])
        self.setCurrentIndex(next((at for at, c in enumerate(choices) if c[1] == current), -1))


class TextField(QLineEdit):
    def __init__(
        self, name: str, on_commit: Callable[[str], object] | None = None, hint: str = ""
    ) -> None:
        super().__init__()
        self._on_commit = on_commit
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.editingFinished.connect(self._commit)

    def show_text(self, text: str) -> None:
        """Unless the analyst is typing in it."""
        if not (self.isModified() and self.hasFocus()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _commit(self) -> None:
        if self._on_commit and self.isModified():
            self.setModified(False)
            self._on_commit(self.text().strip())


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    layout = Form()
    layout.setHorizontalSpacing(12)
    for caption, widget in lines:
        layout.addRow(Label(caption, "muted"), widget)
    return layout


def menu_button(text: str, *entries: tuple[str, Callable[[], object]] | None) -> QPushButton:
    """A button that drops a menu. None is a dividing line."""
    made = QPushButton(text)
    made.setStyleSheet("QPushButton { padding-right: 24px; }")
    menu = QMenu(made)
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            action = menu.addAction(plain_caption(entry[0]))
            action.triggered.connect(lambda checked=False, slot=entry[1]: slot())
    made.setMenu(menu)
    return made


class FormDialog(QDialog):
    """Show it with `open`. It stays open, with the reason, if `apply` raises InputError."""

    def __init__(self, parent: QWidget, title: str, explanation: str, confirm: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner = Banner()
        self.buttons = QDialogButtonBox()
        roles = QDialogButtonBox.ButtonRole
        confirming = self.buttons.addButton(confirm, roles.AcceptRole)
        confirming.setDefault(True)
        set_role(confirming, "primary")
        self.buttons.addButton("Cancel", roles.RejectRole).setAutoDefault(False)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._top = (Label(title, "heading"), Label(explanation, "muted", wrap=True))

    def lay_out(self, *parts: Part) -> None:
        layout = column(*self._top, *parts, self.banner, self.buttons, spacing=10)
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except InputError as error:
            self.banner.show_error(str(error))
        else:
            super().accept()
