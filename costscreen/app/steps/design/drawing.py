"""How a series looks. One item paints a whole panel: an item a curve is too slow during a run."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from costscreen.app.steps.design.series import PlotSeries
from costscreen.app.theme import colours
from costscreen.common.types import Floats

_MARKERS = ("o", "s", "t1", "d", "t", "star", "+", "x")
_LINES = {
    "main": (2.0, Qt.PenStyle.SolidLine),
    "original": (1.3, Qt.PenStyle.DashLine),
    "reference": (1.1, Qt.PenStyle.SolidLine),
    "compared": (1.6, Qt.PenStyle.DashDotLine),
    "provisional": (1.0, Qt.PenStyle.DotLine),
}
_MARKER_SIZES = {"main": 6.5, "original": 4.5, "reference": 5.5, "compared": 0, "provisional": 7}
_CARD_LINE, _CARD_MARKER = 2.0, 1.45
# More bands than this hide one another, so then only the curve in question has one.
_MOST_BANDS = 3


@dataclass(frozen=True)
class Spot:
    """One point of a series."""

    series: PlotSeries
    index: int


@dataclass(frozen=True, eq=False)
class Picture:
    series: tuple[PlotSeries, ...] = ()
    chosen: Spot | None = None
    cursor: Spot | None = None
    # A series to bring forward, while the mouse is on its name.
    singled_out: PlotSeries | None = None
    budget: float | None = None
    # For each measure: a level to rule across it, and its name.
    levels: tuple[tuple[float, str] | None, ...] = (None, None, None)
    # (measures, 3): the chosen point's figures, corrected for picking.
    corrected: Floats | None = None

    def figures_at(self, spot: Spot) -> Floats:
        """(measures, 3). For the chosen point they are those that the Test step gives."""
        if spot == self.chosen and self.corrected is not None:
            return self.corrected
        return spot.series.figures[:, :, spot.index]


def colour_of(series: PlotSeries, opacity: float = 1) -> QColor:
    theme = colours()
    slot = series.colour
    colour = QColor(theme.muted if slot is None else theme.series[slot % len(theme.series)])
    colour.setAlphaF(opacity * (0.65 if series.kind in ("reference", "provisional") else 1))
    return colour


def draw_line(
    painter: QPainter,
    series: PlotSeries,
    x: Floats,
    y: Floats,
    opacity: float = 1,
    weight: float = 1,
) -> None:
    width, style = _LINES[series.kind]
    width *= _CARD_LINE if series.of_cards else 1
    painter.setPen(QPen(colour_of(series, opacity), width * weight, style))
    painter.drawPolyline(_polygon(x, y))


def draw_markers(
    painter: QPainter,
    series: PlotSeries,
    x: Floats,
    y: Floats,
    opacity: float = 1,
    weight: float = 1,
) -> None:
    """Provisional markers are hollow; validated ones never are."""
    size, colour = _MARKER_SIZES[series.kind] * weight, colour_of(series, opacity)
    size *= _CARD_MARKER if series.of_cards else 1
    symbol = pg.graphicsItems.ScatterPlotItem.Symbols[_MARKERS[series.marker % len(_MARKERS)]]
    shape = QTransform.fromScale(size, size).map(symbol)
    hollow = series.kind == "provisional"
    painter.setPen(QPen(colour, 1.2) if hollow else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours().card) if hollow else colour)
    for across, down in zip(x.tolist(), y.tolist(), strict=True) if size else ():
        painter.drawPath(shape.translated(across, down))


def draw_key(painter: QPainter, series: PlotSeries, box: QRectF) -> None:
    """The sample beside a name in a legend."""
    y = np.full(2, box.center().y())
    draw_line(painter, series, np.array([box.left(), box.right()]), y)
    draw_markers(painter, series, np.array([box.center().x()]), y[:1], weight=1.3)


def _polygon(x: Floats, y: Floats) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(x, y)


class PanelDrawing(pg.GraphicsObject):
    """One measure against cost. It works in the panel's pixels."""

    def __init__(self, view: pg.ViewBox, measure: int) -> None:
        super().__init__()
        self.picture = Picture()
        self._view, self._measure = view, measure
        self._area = QRectF()
        self.setParentItem(view)
        view.sigResized.connect(self._fit)

    def _fit(self) -> None:
        self.prepareGeometryChange()
        self._area = self._view.rect()

    def boundingRect(self) -> QRectF:
        return self._area

    def places(self, series: PlotSeries, end: int = 0) -> tuple[Floats, Floats]:
        """Where its values are drawn, or with `end` 1 or 2 the ends of their intervals."""
        return self._x(series.costs), self._y(series.figures[self._measure, end])

    def _x(self, costs: Floats) -> Floats:
        low, high = self._view.state["viewRange"][0]
        return (costs - low) / (high - low) * self._area.width()

    def _y(self, values: Floats) -> Floats:
        low, high = self._view.state["viewRange"][1]
        return (high - values) / (high - low) * self._area.height()

    def paint(self, painter: QPainter, *_: object) -> None:
        picture = self.picture
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self._area, Qt.ClipOperation.IntersectClip)
        spot = picture.cursor or picture.chosen
        front = picture.singled_out or (spot.series if spot else None)
        main = [each for each in picture.series if each.kind == "main"]
        # Beside a card, its rivals are drawn lightly.
        crowded = len(main) > _MOST_BANDS or any(each.of_cards for each in main)
        for series in picture.series:
            if series is front or (series in main and not crowded and not picture.singled_out):
                self._band(painter, series)
        self._goal(painter)
        back_to_front = picture.series[::-1]
        for series in sorted(back_to_front, key=lambda each: each is front):
            behind = series is not front
            opacity = 0.2 if behind and picture.singled_out else 1
            weight = 0.7 if (behind and crowded and not series.of_cards) or self._measure else 1
            self._curve(painter, series, opacity, weight)
        for spot, colour in ((picture.chosen, colours().text), (picture.cursor, colours().accent)):
            if spot is not None:
                self._ring(painter, spot, QColor(colour))

    def _band(self, painter: QPainter, series: PlotSeries) -> None:
        (x, low), (_, high) = self.places(series, 1), self.places(series, 2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour_of(series, 0.14))
        painter.drawPolygon(_polygon(np.r_[x, x[::-1]], np.r_[low, high[::-1]]))

    def _curve(self, painter: QPainter, series: PlotSeries, opacity: float, weight: float) -> None:
        x, y = self.places(series)
        if series.kind == "reference" and x[0] == x[-1]:
            # A yardstick with one cost is a level to compare with, wherever its point lies.
            painter.setPen(QPen(colour_of(series, 0.7 * opacity), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(0, y[0], self._area.width(), y[0]))
        draw_line(painter, series, x, y, opacity, weight)
        if not self._measure or x[0] == x[-1] or series.kind == "provisional":
            inside = x <= self._area.width()
            draw_markers(painter, series, x[inside], y[inside], opacity, weight)

    def _goal(self, painter: QPainter) -> None:
        area, theme = self._area, colours()
        painter.setPen(QPen(QColor(theme.text), 1, Qt.PenStyle.DashLine))
        if (level := self.picture.levels[self._measure]) is not None:
            y = float(self._y(np.array(level[0])))
            painter.drawLine(QLineF(0, y, area.width(), y))
            # The curves start low, so there is room above the line at the left.
            height = painter.fontMetrics().height()
            painter.drawText(QPointF(6, y - 4 if y > height else y + height), level[1])
        if self.picture.budget is not None:
            x = float(self._x(np.array(self.picture.budget)))
            painter.drawLine(QLineF(x, 0, x, area.height()))
            shade = QColor(theme.muted)
            shade.setAlphaF(0.07)
            painter.fillRect(QRectF(x, 0, max(0, area.width() - x), area.height()), shade)
            if not self._measure:
                painter.drawText(QPointF(x + 5, area.height() - 6), "Over budget")

    def _ring(self, painter: QPainter, spot: Spot, colour: QColor) -> None:
        x = float(self.places(spot.series)[0][spot.index])
        y, low, high = self._y(self.picture.figures_at(spot)[self._measure]).tolist()
        radius = 5 if self._measure else 7
        painter.setPen(QPen(colour, 1.2))
        painter.drawLine(QLineF(x, low, x, high))
        painter.setPen(QPen(colour, 2))
        hollow = spot.series.kind == "provisional"
        painter.setBrush(QColor(colours().card) if hollow else colour_of(spot.series))
        painter.drawEllipse(QPointF(x, y), radius, radius)
