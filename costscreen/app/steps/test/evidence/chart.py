"""Draw any chart of the evidence."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent

from costscreen.app.theme import colours
from costscreen.app.widgets.plot import Plot, percent_ticks
from costscreen.common.sections import Axis, Chart, Series

_HEIGHT, _PICTURE_HEIGHT, _ROW_HEIGHT = 330, 230, 22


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
