"""The index as a histogram over the eFI's bands, with a cut-off that can be dragged."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from costscreen.app.theme import colours
from costscreen.app.widgets.plot import Savable
from costscreen.cohort.index import EFI_BANDS, count_above, efi_bands
from costscreen.common.phrases import whole_percent
from costscreen.common.types import Floats

_MOST_BARS = 60
_CENTRE = Qt.AlignmentFlag.AlignCenter


class Histogram(Savable, QWidget):
    """The cut-off's spin box does the same from the keyboard."""

    dragged = Signal(float)
    dropped = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.offer_picture("Histogram of the index")
        self.setMinimumHeight(150)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.above, self.dragging = 0.0, False
        self.show_values(np.empty(0), 1)

    def show_values(self, rising: Floats, deficits: int) -> None:
        self._values = rising
        self._top = min(max(math.ceil(10 * rising[-1] + 0.5) / 10, 0.5), 1) if len(rising) else 0.5
        # An index moves in steps of one deficit. Bars of another width would look like a comb.
        self._step = math.ceil(deficits / _MOST_BARS) / deficits
        edges = np.arange(0, self._top + 2 * self._step, self._step) - 0.5 / deficits
        self._edges, self._below = edges, np.searchsorted(rising, edges)
        self._bands = [
            (name, whole_percent(rows / max(len(rising), 1))) for name, rows in efi_bands(rising)
        ]
        self.setAccessibleDescription(", ".join(" ".join(band) for band in self._bands))
        self.show_cut_off(self.above)

    def show_cut_off(self, above: float) -> None:
        self.above, self._frail = above, count_above(self._values, above)
        self.update()

    @property
    def share_above(self) -> float | None:
        return self._frail / len(self._values) if len(self._values) else None

    def x_of(self, value: float) -> float:
        area = self._area
        return area.left() + area.width() * value / self._top

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.dragging = event.button() == Qt.MouseButton.LeftButton and len(self._values) > 0
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            value = (event.position().x() - self._area.left()) / self._area.width() * self._top
            self.show_cut_off(round(min(max(value, 0), self._top, 0.99), 2))
            self.dragged.emit(self.above)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.dragging:
            self.dragging = False
            self.dropped.emit(self.above)

    @property
    def _area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(14, 2 * line + 12, -14, -line - 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)

    def picture_size(self) -> QSize:
        return self.size()

    def paint_picture(self, painter: QPainter) -> None:
        painter.setFont(self.font())
        if len(self._values):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_bands(painter)
            self._paint_bars(painter)
            self._paint_cut_off(painter)
        else:
            painter.setPen(QColor(colours().muted))
            painter.drawText(self.rect(), _CENTRE, "The index will be drawn here.")

    def _paint_bands(self, painter: QPainter) -> None:
        theme, area, metrics = colours(), self._area, self.fontMetrics()
        line = metrics.height()
        ends = [self.x_of(min(top, self._top)) for _, top in EFI_BANDS]
        spans = pairwise([0, *ends[:-1], self.width()])
        painter.setPen(QColor(theme.muted))
        for at, ((name, share), (left, right)) in enumerate(zip(self._bands, spans, strict=True)):
            if at % 2:
                painter.fillRect(QRectF(left, 0, right - left, area.bottom()), QColor(theme.page))
            fits = metrics.horizontalAdvance(name) <= right - left + 8
            words = f"{name if fits else name[:3] + '.'}\n{share}"
            painter.drawText(QRectF(left - 8, 2, right - left + 16, 2 * line + 2), _CENTRE, words)
        for tenth in range(round(10 * self._top) + 1):
            place = QRectF(self.x_of(tenth / 10) - 20, area.bottom() + 3, 40, line)
            painter.drawText(place, _CENTRE, f"{tenth / 10:g}")
        painter.setPen(QColor(theme.outline))
        painter.drawLine(QLineF(0, area.bottom(), self.width(), area.bottom()))

    def _paint_bars(self, painter: QPainter) -> None:
        theme, area = colours(), self._area
        rows = np.diff(self._below)
        frail = np.clip(self._below[1:] - (len(self._values) - self._frail), 0, rows)
        for (low, high), total, above in zip(pairwise(self._edges), rows, frail, strict=True):
            left, right = max(self.x_of(low), 0) + 0.75, self.x_of(high) - 0.75
            for count, colour in ((total, theme.positive), (total - above, theme.negative)):
                if count and (above or colour == theme.negative):
                    height = max(area.height() * count / rows.max(), 1)
                    bar = QRectF(left, area.bottom() - height, right - left, height)
                    painter.fillRect(bar, QColor(colour))

    def _paint_cut_off(self, painter: QPainter) -> None:
        theme, area, x = colours(), self._area, self.x_of(min(self.above, self._top))
        painter.setPen(QPen(QColor(theme.text), 2))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        painter.setBrush(QColor(theme.card))
        painter.drawEllipse(QPointF(x, area.top()), 5, 5)
