"""The curves' names. A click hides or shows one, and resting on one brings it forward."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from costscreen.app.steps.design.drawing import draw_key
from costscreen.app.steps.design.series import PlotSeries
from costscreen.app.theme import colours
from costscreen.app.widgets import add_action, plain_tip

_SAMPLE_WIDTH = 30
_MOST_ROWS = 6


class Legend(QWidget):
    toggled = Signal()
    # A PlotSeries, or None.
    pointed_at = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.hidden: set[str] = set()
        self.keys: list[_Key] = []

    def show_series(self, series: Sequence[PlotSeries]) -> None:
        while len(self.keys) > len(series):
            spare = self.keys.pop()
            spare.hide()
            spare.deleteLater()
        self.keys += [_Key(self, each) for each in series[len(self.keys) :]]
        for key, each in zip(self.keys, series, strict=True):
            key.put(each, each.label not in self.hidden)
        self._arrange()

    def hide_only(self, labels: set[str]) -> None:
        self.hidden = labels
        self.toggled.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """In the fewest rows that fit, read down each column. Past the most, names are cut."""
        height, wanted = self.fontMetrics().height() + 4, [k.sizeHint().width() for k in self.keys]
        for rows in range(1, _MOST_ROWS + 1):
            widths = [max(wanted[at : at + rows]) for at in range(0, len(wanted), rows)]
            if sum(widths) <= self.width():
                break
        scale = min(1.2, self.width() / max(sum(widths), 1))
        widths = [int(width * scale) for width in widths]
        for at, key in enumerate(self.keys):
            column, row = divmod(at, rows)
            key.setGeometry(sum(widths[:column]), row * height, widths[column], height)
        self.setFixedHeight(rows * height)


class _Key(QAbstractButton):
    def __init__(self, legend: Legend, series: PlotSeries) -> None:
        super().__init__(legend)
        self.series, self._legend = series, legend
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: legend.hide_only(legend.hidden ^ {self.series.label}))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        add_action(self, "Show only this curve", self._hide_the_rest)
        add_action(self, "Show every curve", lambda: legend.hide_only(set()))
        self.show()

    def put(self, series: PlotSeries, shown: bool) -> None:
        self.series = series
        self.setChecked(shown)
        if self.accessibleName() != series.label:
            self.setAccessibleName(series.label)
            self.setToolTip(plain_tip(f"{series.label}\nClick to hide or show it."))
            self.update()

    def _hide_the_rest(self) -> None:
        self._legend.hide_only({key.series.label for key in self._legend.keys if key is not self})

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(0, self.series.label)
        return text + QSize(_SAMPLE_WIDTH + 7, 0)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._legend.pointed_at.emit(self.series if self.isChecked() else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._legend.pointed_at.emit(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, font = colours(), self.font()
        font.setStrikeOut(not self.isChecked())
        font.setItalic(self.series.kind == "provisional")
        words = QRectF(self.rect()).adjusted(_SAMPLE_WIDTH, 0, -4, 0)
        elide = Qt.TextElideMode.ElideMiddle
        label = self.fontMetrics().elidedText(self.series.label, elide, int(words.width()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.fillRect(self.rect(), QColor(theme.accent_soft))
            painter.setOpacity(1 if self.isChecked() else 0.45)
            draw_key(painter, self.series, QRectF(4, 0, _SAMPLE_WIDTH - 10, self.height()))
            painter.setPen(QColor(theme.text if self.series.kind == "main" else theme.muted))
            painter.setFont(font)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, label)
