"""A risk on a bar from 0 to 100%, beside the test's cut-off."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from costscreen.app.theme import colours
from costscreen.common.phrases import percent

_THICKNESS = 10


class RiskGauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._risk, self._cutoff, self._settled = 0.0, 0.5, False
        self.setFixedHeight(_THICKNESS + 10 + self.fontMetrics().height())
        self.setAccessibleName("Risk against the cut-off")

    def show_risk(self, risk: float, cutoff: float, settled: bool) -> None:
        self._risk, self._cutoff, self._settled = risk, cutoff, settled
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, width = colours(), self.width()
        side = theme.positive if self._risk >= self._cutoff else theme.negative
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, colour in (
                (1, theme.border),
                (self._risk, side if self._settled else theme.muted),
            ):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 4, width * share, _THICKNESS), 4, 4)
            x = width * self._cutoff
            painter.setPen(QPen(QColor(theme.text), 2))
            painter.drawLine(QPointF(x, 1), QPointF(x, _THICKNESS + 7))
            caption = f"Cut-off {percent(self._cutoff)}"
            room = self.fontMetrics().horizontalAdvance(caption)
            painter.setPen(QColor(theme.muted))
            left = min(max(x - room / 2, 0), width - room)
            painter.drawText(QPointF(left, _THICKNESS + 9 + self.fontMetrics().ascent()), caption)
