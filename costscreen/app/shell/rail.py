"""The list of steps, each with its state and what to do next."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QFrame

from costscreen.app.steps.step import Status
from costscreen.app.theme import colours
from costscreen.app.widgets import Label, ShareBar, button, column, plain_tip

_BADGE_RADIUS = 11
_TEXT_LEFT = 42
_ROOMY_LETTERS = 150


class Rail(QFrame):
    chosen = Signal(int)

    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.setProperty("role", "rail")
        self.entries = [RailEntry(at + 1, title) for at, title in enumerate(titles)]
        self._current = 0
        for at, entry in enumerate(self.entries):
            entry.clicked.connect(lambda _=False, at=at: self.chosen.emit(at))
        self.next = button("", lambda: self.chosen.emit(self._current + 1))
        self.activity = Label(role="muted", wrap=True)
        self.activity.setMinimumWidth(1)
        self.progress = ShareBar("Progress of reading")
        steps = column(*self.entries, spacing=2)
        layout = column(steps, None, self.activity, self.progress, self.next)
        layout.setContentsMargins(8, 14, 9, 16)
        self.setLayout(layout)
        self._narrow = False

    def fit(self, window_width: int) -> None:
        """In a narrow window the hints give way to the page, and stay as tooltips."""
        letter = self.fontMetrics().horizontalAdvance("0")
        self._narrow = window_width < _ROOMY_LETTERS * letter
        self.setFixedWidth(10 * letter + 8 if self._narrow else max(200, 25 * letter))
        for entry in self.entries:
            entry.narrow = self._narrow
        self.mark_current(self._current)

    def mark_current(self, position: int) -> None:
        self._current = position
        self.entries[position].setChecked(True)
        following = self.entries[position + 1 :]
        self.next.setVisible(bool(following))
        self.next.setText(
            f"Next: {following[0].text()}" if following and not self._narrow else "Next"
        )


class RailEntry(QAbstractButton):
    def __init__(self, number: int, title: str) -> None:
        super().__init__()
        self.status = Status("waiting")
        self._number, self.narrow = number, False
        self.setText(title)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def put(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self.setAccessibleDescription(f"{status.state}: {status.hint}")
            self.setToolTip(plain_tip(status.hint))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * self.fontMetrics().height() + 22)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, state, area = colours(), self.status.state, QRectF(self.rect())
        alarm = {"stale": theme.warning, "attention": theme.warning, "error": theme.error}.get(
            state
        )
        strong, middle = QFont(self.font()), area.center().y()
        strong.setWeight(QFont.Weight.DemiBold)
        room = self.width() - _TEXT_LEFT - 4
        hint = self.fontMetrics().elidedText(self.status.hint, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.isChecked() or self.underMouse() or self.hasFocus():
                painter.setPen(QColor(theme.accent if self.hasFocus() else theme.border))
                painter.setBrush(QColor(theme.card if self.isChecked() else theme.page))
                painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            if not self.narrow:
                painter.setPen(QColor(alarm or theme.muted))
                painter.drawText(QRectF(_TEXT_LEFT, middle + 1, room, middle), hint)
            painter.setFont(strong)
            painter.setPen(QColor(theme.muted if state == "waiting" else theme.text))
            if self.narrow:
                title = area.adjusted(0, middle, 0, 0)
                painter.drawText(title, Qt.AlignmentFlag.AlignCenter, self.text())
                self._paint_badge(painter, QPointF(area.center().x(), middle - 10), alarm)
            else:
                title = QRectF(_TEXT_LEFT, 0, room, middle)
                painter.drawText(title, Qt.AlignmentFlag.AlignBottom, self.text())
                self._paint_badge(painter, QPointF(21, middle), alarm)

    def _paint_badge(self, painter: QPainter, centre: QPointF, alarm: str | None) -> None:
        theme, state = colours(), self.status.state
        marks = {"done": "✓", "stale": "↻", "attention": "!", "error": "✕", "busy": "…"}
        colour = alarm or {"done": theme.good, "waiting": theme.outline}.get(state, theme.accent)
        hollow = state in ("waiting", "stale", "busy")
        painter.setPen(QPen(QColor(colour), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush if hollow else QColor(colour))
        painter.drawEllipse(centre, _BADGE_RADIUS, _BADGE_RADIUS)
        painter.setPen(QColor((alarm or theme.muted) if hollow else theme.on_accent))
        box = QRectF(centre.x() - 20, centre.y() - 20, 40, 40)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, marks.get(state, str(self._number)))
