"""The parts that a page is laid out from."""

from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from costscreen.app import dialogs
from costscreen.app.theme import set_role
from costscreen.app.widgets.text import Label, button

Box = TypeVar("Box", bound=QBoxLayout)
# None is a gap that stretches. A pair gives a part its share of the spare room.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Tone = Literal["note", "good", "warning", "error"]
# Colour alone must not tell them apart.
_MARKS = {"note": "i", "good": "✓", "warning": "!", "error": "✕"}
_STEPS = 1000


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def clear(layout: QLayout) -> None:
    """Remove and delete all that a layout holds."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


def size_window(window: QWidget, width: int, height: int) -> None:
    """No larger than the screen, with room for a title bar."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(0, 32)))


def scrolling(layout: QLayout) -> QScrollArea:
    """A see-through area that scrolls up and down when the layout does not fit."""
    content = QWidget()
    content.setProperty("role", "clear")
    content.setLayout(layout)
    area = QScrollArea()
    area.viewport().setProperty("role", "clear")
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


class Card(QFrame):
    """A panel. Add to `body`, or beside the title to `top`."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = Label(title, "heading")
        self.top = row(self.title, None)
        self.body = column(*([self.top] if title else []), *parts)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)


class PageHeader(QWidget):
    """A page's title, at the right its `buttons`, and a line on what it is for or its `notices`."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.title = Label(title, "title")
        self.subtitle = Label(subtitle, "muted", wrap=True)
        self.buttons = row()
        # As tall as the tallest button, so that one that becomes primary moves nothing.
        self.title.setMinimumHeight(self.fontMetrics().height() + 16)
        self.notices = NoticeBar(self.subtitle)
        self.setLayout(column(row((self.title, 1), self.buttons), self.notices, spacing=4))


class Placeholder(QWidget):
    """Says why an area is empty, and what would fill it."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.detail = Label(role="title"), Label(role="muted", wrap=True)
        for label in (self.heading, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(None, (column(None, self.heading, self.detail, None), 3), None))

    def say(self, heading: str, detail: str) -> None:
        self.heading.setText(heading)
        self.detail.setText(detail)


class Banner(QFrame):
    """A message in the page, where a dialog would interrupt. It is hidden while it has none."""

    said = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tone: Tone = "note"
        self._mark = Label(role="heading")
        self._message = Label(wrap=True, selectable=True)
        self._buttons = row()
        self._row = row(self._mark, (self._message, 1), self._buttons, spacing=10)
        self._row.setContentsMargins(12, 6, 8, 6)
        self.setLayout(self._row)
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
        self.said.emit()

    def show_error(self, text: str) -> None:
        self.say(text, "error")

    def clear(self) -> None:
        self.say("")


class Notice(Banner):
    """A banner of two lines. What does not fit is one click away."""

    def __init__(self) -> None:
        super().__init__()
        self.more = button("Read all", lambda: dialogs.tell(self, self.text), "link")
        self.more.hide()
        self._message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._message.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 1)
        self._row.insertWidget(2, self.more)
        self._row.setContentsMargins(12, 0, 8, 0)
        self.said.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.more.hide()
        for each in (self._buttons.itemAt(at) for at in range(self._buttons.count())):
            if each and (made := each.widget()):
                made.show()
        self._row.activate()
        room = self._message.rect()
        needed = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, self.text)
        cut = needed.height() > room.height() + 1
        self.more.setVisible(cut)
        sides = Qt.AlignmentFlag
        self._message.setAlignment(sides.AlignTop if cut else sides.AlignVCenter)


class NoticeBar(QWidget):
    """Room that is kept for notices, so that none moves a control. `usual` fills it meanwhile."""

    def __init__(self, usual: Label) -> None:
        super().__init__()
        self._usual, self._row = usual, row((usual, 1))
        self._notices: list[Notice] = []
        usual.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(self._row)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 9)

    def add(self, notice: Notice) -> None:
        self._notices.append(notice)
        self._row.addWidget(notice, 1)
        notice.said.connect(self._make_way)

    def _make_way(self) -> None:
        self._usual.setVisible(not any(each.text for each in self._notices))


class ShareBar(QProgressBar):
    """A thin bar for a share, such as how much of a job is done."""

    def __init__(self, name: str) -> None:
        super().__init__(maximum=_STEPS, textVisible=False)
        self.setAccessibleName(name)

    def put(self, share: float) -> None:
        self.setValue(round(_STEPS * share))


def _filled(box: Box, parts: tuple[Part, ...], spacing: int) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box
