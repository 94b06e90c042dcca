"""A resident's risk, drawn: against the cut-off, and as the answers that moved it."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from costscreen.app.theme import colours
from costscreen.app.widgets.plot import Plot
from costscreen.common.phrases import percent
from costscreen.common.types import Floats

_THICKNESS = 10
_MOST_BARS = 7
_NAME_WIDTH = 230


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


class ContributionsPlot(Plot):
    """SHAP values as bars."""

    def __init__(self) -> None:
        super().__init__("What moved the risk")
        self.bars: list[tuple[str, float]] = []
        self._panel = self.add_panel()
        self._panel.getAxis("left").setWidth(_NAME_WIDTH + 12)
        self._panel.getAxis("left").setStyle(hideOverlappingLabels=False)

    def show_contributions(self, names: Sequence[str], contributions: Floats) -> None:
        """The largest on their own, and the others added up."""
        order = np.argsort(-np.abs(contributions), kind="stable")[: np.count_nonzero(contributions)]
        alone = len(order) if len(order) <= _MOST_BARS else _MOST_BARS - 1
        self.bars = [(names[each], float(contributions[each])) for each in order[:alone]]
        if len(rest := order[alone:]):
            self.bars.append((f"{len(rest)} other answers", float(contributions[rest].sum())))
        self.redraw()

    def redraw(self) -> None:
        panel, theme = self._panel, colours()
        panel.clear()
        sizes = np.array([size for _, size in self.bars])
        elide = self.fontMetrics().elidedText
        names = [elide(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH) for name, _ in self.bars]
        panel.getAxis("left").setTicks([[(-at, name) for at, name in enumerate(names)]])
        panel.setLabel("bottom", "← lowers the risk · log-odds · raises it →", color=theme.muted)
        if self.bars:
            bars = pg.BarGraphItem(
                x0=np.minimum(sizes, 0),
                width=np.abs(sizes),
                y=-np.arange(len(sizes)),
                height=0.66,
                pen=pg.mkPen(None),
                brushes=[theme.positive if size > 0 else theme.negative for size in sizes],
            )
            panel.addItem(bars)
        panel.addLine(x=0, pen=theme.outline)
        reach = 1.1 * np.abs(sizes).max(initial=0.5)
        panel.setRange(xRange=(-reach, reach), yRange=(0.4 - _MOST_BARS, 0.6), padding=0)
