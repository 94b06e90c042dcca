"""Fields that show a value with `put` and signal `edited` only when the analyst changes it."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QKeySequence, QPaintEvent, QShortcut, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from costscreen.app.theme import set_role
from costscreen.app.widgets.layout import Banner, Part, column, row
from costscreen.app.widgets.text import Label, plain_caption, plain_tip
from costscreen.common.errors import InputError

_ARROW_AND_PADDING = 32
Choices = Sequence[tuple[str, Any]]


class NumberField(QWidget):
    """A number that is typed, with its fault shown beneath. A share is typed as a percentage.

    Where `if_blank` gives words for it, the field may be left empty, which means None.
    """

    edited = Signal(object)

    def __init__(
        self,
        low: float | None = 0,
        high: float | None = None,
        *,
        whole: bool = False,
        share: bool = False,
        if_blank: str = "",
    ) -> None:
        super().__init__()
        self._low = -math.inf if low is None else low
        self._high = math.inf if high is None else high
        self._whole, self._scale = whole, 100 if share else 1
        self._value: float | None = None
        self._numbers = QLocale()
        self._numbers.setNumberOptions(
            QLocale.NumberOption.OmitGroupSeparator | QLocale.NumberOption.RejectGroupSeparator
        )
        self.box = QLineEdit()
        self.box.setPlaceholderText(if_blank)
        self.box.setMinimumWidth(40)
        self.box.editingFinished.connect(self.commit)
        if share:
            inside = row(None, Label("%", "muted"))
            inside.setContentsMargins(0, 0, 8, 0)
            self.box.setLayout(inside)
        self.fault = Label(role="error", wrap=True)
        self.fault.hide()
        self.setLayout(column(self.box, self.fault, spacing=2))
        self.setFocusProxy(self.box)

    @property
    def value(self) -> float | None:
        return self._value

    def put(self, value: float | None) -> None:
        """What is being typed is left alone, unless the value itself has changed."""
        if value != self._value or not (self.box.isModified() or self.fault.text()):
            self._value = value
            shown = (
                "" if value is None else self._numbers.toString(value * self._scale + 0.0, "g", 12)
            )
            self.box.setText(shown)
            self._complain("")

    def commit(self) -> None:
        if not self.box.isModified():
            return
        self.box.setModified(False)
        text = self.box.text().strip()
        if self._scale > 1:
            text = text.removesuffix("%").strip()
        number, valid = self._numbers.toDouble(text)
        valid = valid and math.isfinite(number) and self._low <= number / self._scale <= self._high
        if not text and self.box.placeholderText():
            self._accept(None)
        elif valid and (number.is_integer() or not self._whole):
            self._accept(int(number) if self._whole else number / self._scale)
        else:
            low, high = (f"{limit * self._scale:.12g}" for limit in (self._low, self._high))
            span = f"from {low} to {high}" if self._high < math.inf else f"of {low} or more"
            kind = "whole number" if self._whole else "number"
            self._complain(f"Give a {kind} {span}.")

    def _accept(self, value: float | None) -> None:
        self._complain("")
        if value != self._value:
            self._value = value
            self.edited.emit(value)

    def _complain(self, fault: str) -> None:
        self.fault.setText(fault)
        self.fault.setVisible(bool(fault))
        set_role(self.box, "faulty" if fault else "")


def numbered(captions: Iterable[str]) -> Choices:
    """Choices that stand for their positions."""
    return [(caption, at) for at, caption in enumerate(captions)]


def named(names: Iterable[str]) -> list[tuple[str, Any]]:
    """Choices that stand for their own captions."""
    return [(name, name) for name in names]


class Picker(QComboBox):
    """A drop-down of (caption, value)."""

    edited = Signal(object)

    def __init__(
        self, name: str, on_pick: Callable[[Any], object] | None = None, choices: Choices = ()
    ) -> None:
        super().__init__()
        self._choices: Choices = ()
        self.offer(choices)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(18)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.activated.connect(lambda at: self.edited.emit(self._choices[at][1]))
        if on_pick:
            self.activated.connect(lambda at: on_pick(self._choices[at][1]))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, choices: Choices, current: object = None) -> None:
        if choices != self._choices:
            self._choices = choices
            self.clear()
            self.addItems([caption for caption, _ in choices])
        self.put(current)

    def put(self, value: object) -> None:
        """Nothing is shown for a value that is not on offer."""
        places = (at for at, (_, each) in enumerate(self._choices) if each == value)
        self.setCurrentIndex(next(places, -1))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isEditable() or self.currentIndex() < 0:
            super().paintEvent(event)
            return
        # Qt would cut a long choice off in mid-letter.
        look = QStyleOptionComboBox()
        self.initStyleOption(look)
        elide, room = Qt.TextElideMode.ElideRight, self.width() - _ARROW_AND_PADDING
        look.currentText = self.fontMetrics().elidedText(self.currentText(), elide, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, look)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a form must not change what is in it.
        event.ignore()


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


class TickField(QCheckBox):
    edited = Signal(object)

    def __init__(self, caption: str) -> None:
        super().__init__(plain_caption(caption))
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def put(self, value: bool) -> None:
        self.setChecked(value)


class RadioField(QWidget):
    """A few (caption, value), all in view."""

    edited = Signal(object)

    def __init__(self, choices: Choices) -> None:
        super().__init__()
        self.buttons = {value: QRadioButton(plain_caption(caption)) for caption, value in choices}
        for value, each in self.buttons.items():
            each.clicked.connect(lambda _=False, value=value: self.edited.emit(value))
        self.setLayout(column(*self.buttons.values(), spacing=5))

    def put(self, value: object) -> None:
        self.buttons[value].setChecked(True)


Field = NumberField | Picker | RadioField | TickField


class FormLayout(QFormLayout):
    def __init__(self, label_width: int = 0) -> None:
        """Forms with the same `label_width` line up."""
        super().__init__()
        self._label_width = label_width
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(6)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, label: str, field: Field, explanation: str) -> None:
        field.setToolTip(plain_tip(explanation))
        (field.focusProxy() or field).setAccessibleName(label)
        if isinstance(field, TickField):
            self.addRow(field)
            return
        caption = Label(label)
        caption.setMinimumWidth(self._label_width)
        caption.setToolTip(field.toolTip())
        self.addRow(caption, field)


def search_box(name: str, hint: str = "Search") -> QLineEdit:
    box = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    box.setAccessibleName(name)
    box.setMinimumWidth(90)
    box.setMaximumWidth(240)
    QShortcut(QKeySequence.StandardKey.Find, box, box.setFocus)
    return box


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    layout = FormLayout()
    layout.setHorizontalSpacing(12)
    for caption, widget in lines:
        layout.addRow(Label(caption, "muted"), widget)
    return layout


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
