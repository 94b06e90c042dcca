"""Draw any chart of the evidence, and the ROC curve with a cut-off to drag."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from costscreen.app.theme import colours
from costscreen.app.widgets import Label, column, row
from costscreen.app.widgets.plot import Plot, percent_ticks
from costscreen.common.sections import Axis, Chart, Series
from costscreen.report.sections.cutoffs import exploration_sentence
from costscreen.stats.roc import Roc

_HEIGHT, _PICTURE_HEIGHT, _ROW_HEIGHT = 330, 230, 22
_PERCENTS = np.arange(1, 100)


class ChartPlot(Plot):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart.title)
        self.chart = chart
        self.panel = self.add_panel()
        self._key = self.ci.addLabel("", 1, 0)
        rows = len(chart.y.names)
        tall = 90 + _ROW_HEIGHT * rows if rows else _HEIGHT
        self.setFixedHeight(_PICTURE_HEIGHT if chart.picture else tall)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # The page scrolls, not the plot.
        event.ignore()

    def redraw(self) -> None:
        chart, panel, theme = self.chart, self.panel, colours()
        panel.clear()
        self._set_axis("bottom", chart.x)
        self._set_axis("left", chart.y)
        panel.invertY(bool(chart.y.names))
        panel.showGrid(not chart.picture, not (chart.picture or chart.y.names), 0.15)
        ranges = {"xRange": (chart.x.low, chart.x.high), "yRange": (chart.y.low, chart.y.high)}
        panel.setRange(**ranges, padding=0.025)
        tones = {
            "main": theme.accent,
            "positive": theme.positive,
            "negative": theme.negative,
            "other": theme.series[2],
            "muted": theme.muted,
        }
        for series in (each for each in chart.series if each.points):
            panel.addItem(self._item(series, tones[series.tone]))
        signs = {"dots": "●", "rings": "○", "dashed": "╌╌"}
        keys = [
            f"<span style='color: {tones[each.tone]}'>{signs.get(each.mark, '━━')}</span>&nbsp;"
            + html.escape(each.name)
            for each in chart.series
            if each.name
        ]
        lines = ("&nbsp;&nbsp;&nbsp; ".join(keys[at : at + 2]) for at in range(0, len(keys), 2))
        self._key.setText("<br>".join(lines), color=theme.text, size=self.text_size)

    def _set_axis(self, side: str, axis: Axis) -> None:
        own = self.panel.getAxis(side)
        self.panel.showAxis(side, not self.chart.picture)
        if axis.names:
            own.setTicks([list(enumerate(axis.names))])
            own.setWidth(14 + max(map(self.fontMetrics().horizontalAdvance, axis.names)))
        elif not self.chart.picture:
            own.setLabel(html.escape(axis.label), color=colours().muted)
        if axis.percent:
            own.tickStrings = percent_ticks

    def _item(self, series: Series, colour: str) -> pg.GraphicsObject:
        x, y = np.array(series.points).T
        if series.mark == "bars":
            ends = {"x0": x[::2], "x1": x[1::2], "y": y[::2]}
            return pg.BarGraphItem(**ends, height=0.65, brush=colour, pen=pg.mkPen(None))
        if series.mark in ("dots", "rings"):
            fill = colour if series.mark == "dots" else colours().card
            size = 13 if self.chart.picture else 8
            return pg.ScatterPlotItem(x, y, size=size, brush=fill, pen=self.pen(colour, 2))
        dash = Qt.PenStyle.DashLine if series.mark == "dashed" else Qt.PenStyle.SolidLine
        pen = self.pen(colour, 2.2 if series.mark == "line" else 1.3, style=dash)
        return pg.PlotCurveItem(x, y, pen=pen, connect="pairs" if series.mark == "spans" else "all")


class RocExplorer(QWidget):
    """It explores: the exported test never changes."""

    def __init__(self, chart: Chart, roc: Roc, cutoff: float) -> None:
        super().__init__()
        self._roc = roc
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Cut-off to explore, in per cent")
        self.slider.setRange(1, 99)
        self.slider.setValue(round(100 * cutoff))
        self.slider.valueChanged.connect(self._explore)
        self.plot = _RocPlot(chart, roc, self.slider)
        self.reading = Label("Drag along the curve to try another cut-off.", "muted", wrap=True)
        self.reading.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.setLayout(column(self.plot, row(Label("Cut-off"), (self.slider, 1)), self.reading))

    def _explore(self, percent: int) -> None:
        self.reading.setText(exploration_sentence(self._roc, percent / 100))
        self.reading.set_role("warning")
        self.plot.explored = percent
        self.plot.redraw()


class _RocPlot(ChartPlot):
    explored: int | None = None

    def __init__(self, chart: Chart, roc: Roc, slider: QSlider) -> None:
        tables = [roc.at(percent / 100) for percent in _PERCENTS]
        self._places = np.array(
            [(t.false_positive / t.negatives, t.true_positive / t.positives) for t in tables]
        )
        self._slider = slider
        super().__init__(chart)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def redraw(self) -> None:
        super().redraw()
        if self.explored is not None:
            (x, y), ink = self._places[self.explored - 1], colours().warning
            ring = {"size": 15, "symbol": "d", "brush": None, "pen": pg.mkPen(ink, width=2)}
            self.panel.addItem(pg.ScatterPlotItem([x], [y], **ring))
            # In the picture itself, so that a saved one says so too.
            words = pg.TextItem(f"Exploring {self.explored}%: not validated", ink, anchor=(1, 1))
            words.setPos(1, 0)
            self.panel.addItem(words)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            at = self.panel.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            distances = np.linalg.norm(self._places - (at.x(), at.y()), axis=1)
            # Of cut-offs that split people alike, the nearest to the present one.
            nearest = _PERCENTS[distances <= distances.min()]
            self._slider.setValue(int(nearest[np.abs(nearest - self._slider.value()).argmin()]))
