"""Accuracy against cost, read with the mouse or the arrow keys."""

import html
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from costscreen.app.steps.design.drawing import PanelDrawing, Picture, Spot, draw_key
from costscreen.app.steps.design.series import (
    MEASURES,
    PlotSeries,
    cost_limit,
    measures_of,
    value_range,
)
from costscreen.app.theme import colours
from costscreen.app.widgets.plot import Plot, show_percentages
from costscreen.validation.choice import Choice
from costscreen.validation.settings import Goal

_REACH_PIXELS = 24
_KEY_WIDTH, _KEY_HEIGHT = 380, 20


class CurvePlot(Plot):
    # A Spot, or None.
    cursor_moved = Signal(object)
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Accuracy against cost")
        self.picture = Picture()
        self._unit = ""
        self._ranges: object = None
        self.add_panel(0, 0, rowspan=2)
        self.add_panel(0, 1)
        self.add_panel(1, 1)
        grid = self.ci.layout
        grid.setColumnStretchFactor(0, 5)
        grid.setColumnStretchFactor(1, 3)
        grid.setHorizontalSpacing(12)
        self._drawings = [PanelDrawing(panel.vb, at) for at, panel in enumerate(self.panels)]
        for panel in self.panels:
            show_percentages(panel)
        self.setMinimumHeight(170)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.redraw()

    def show_series(
        self,
        series: Sequence[PlotSeries],
        choice: Choice | None,
        goal: Goal,
        unit: str,
        all_costs: bool,
    ) -> None:
        chosen = choice.point if choice else None
        corrected = measures_of(choice.figures) if choice else None
        spots = (Spot(s, s.points.index(chosen)) for s in series if chosen and chosen in s.points)
        spot = next(spots, None)
        target = (goal.target, f"Target {100 * goal.target:g}%") if goal.budget is None else None
        least = goal.min_sensitivity
        levels = (target, (least, f"At least {100 * least:g}%") if least else None, None)
        cursor = self._same_spot(self.picture.cursor, series)
        self._draw(Picture(tuple(series), spot, cursor, None, goal.budget, levels, corrected))
        self.cursor_moved.emit(cursor)

        limit = cost_limit(series, goal, chosen.figures.mean_cost.value if chosen else 0, all_costs)
        ranges = []
        for measure, level in enumerate(levels):
            marks = [level[0]] if level else []
            marks += self.picture.figures_at(spot)[measure].tolist() if spot else []
            ranges.append(value_range(series, measure, limit, marks))
        if (limit, ranges) != self._ranges:
            self._ranges = (limit, ranges)
            for panel, values in zip(self.panels, ranges, strict=True):
                panel.setRange(xRange=(-0.02 * limit, limit), yRange=values, padding=0)
        if unit != self._unit:
            self._unit = unit
            self.redraw()

    def redraw(self) -> None:
        for panel, measure in zip(self.panels, MEASURES, strict=True):
            self.set_title(panel, measure)
        cost = html.escape(f"Mean cost a person ({self._unit})")
        self.panels[0].setLabel("bottom", cost)
        self.panels[2].setLabel("bottom", "Mean cost")

    def single_out(self, series: PlotSeries | None) -> None:
        self._draw(replace(self.picture, singled_out=series))

    def position_of(self, spot: Spot, measure: int = 0) -> QPoint:
        drawing = self._drawings[measure]
        x, y = drawing.places(spot.series)
        return self.mapFromScene(drawing.mapToScene(QPointF(x[spot.index], y[spot.index])))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_near(event.position())
        self._move_cursor(spot)
        hand = spot is not None and spot.series.curve is not None
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.PointingHandCursor if hand else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._move_cursor(self._spot_near(event.position()))
            self._pick()

    def leaveEvent(self, event: QEvent) -> None:
        self._move_cursor(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        moves: dict[Any, tuple[int, int]] = {
            keys.Key_Left: (0, -1),
            keys.Key_Right: (0, 1),
            keys.Key_Up: (-1, 0),
            keys.Key_Down: (1, 0),
        }
        if event.key() in (keys.Key_Return, keys.Key_Enter, keys.Key_Space):
            self._pick()
        elif event.key() in moves and self.picture.series:
            self._move_cursor(self._stepped(*moves[event.key()]))
        else:
            event.ignore()

    def _stepped(self, curves: int, points: int) -> Spot:
        """Only among the points in view."""
        picture, limit = self.picture, self.panels[0].viewRange()[0][1]
        shown = [each for each in picture.series if each.costs[0] <= limit] or picture.series
        spot = picture.cursor or picture.chosen
        if spot is None or spot.series not in shown:
            return Spot(shown[0], 0)
        series = shown[(shown.index(spot.series) + curves) % len(shown)]
        nearest = int(np.abs(series.costs - spot.series.costs[spot.index]).argmin())
        last = max(0, int((series.costs <= limit).sum()) - 1)
        return Spot(series, int(np.clip(nearest if curves else spot.index + points, 0, last)))

    def _spot_near(self, position: QPointF) -> Spot | None:
        nearest, reach = None, float(_REACH_PIXELS)
        for drawing in self._drawings:
            at = drawing.mapFromScene(self.mapToScene(position.toPoint()))
            for series in self.picture.series if drawing.boundingRect().contains(at) else ():
                x, y = drawing.places(series)
                # Where points coincide, a method's wins over a yardstick's.
                distances = np.hypot(x - at.x(), y - at.y()) + (0 if series.kind == "main" else 2)
                if distances.min() < reach:
                    nearest, reach = Spot(series, int(distances.argmin())), distances.min()
        return nearest

    @staticmethod
    def _same_spot(spot: Spot | None, series: Sequence[PlotSeries]) -> Spot | None:
        same = (each for each in series if spot and each.costs is spot.series.costs)
        return next((Spot(each, spot.index) for each in same if spot), None)

    def _move_cursor(self, spot: Spot | None) -> None:
        if spot != self.picture.cursor:
            self._draw(replace(self.picture, cursor=spot))
            self.cursor_moved.emit(spot)

    def _pick(self) -> None:
        spot = self.picture.cursor
        if spot is not None and spot.series.curve is not None:
            self.picked.emit(spot)

    def _draw(self, picture: Picture) -> None:
        self.picture = picture
        for drawing in self._drawings:
            drawing.picture = picture
            drawing.update()

    def picture_size(self) -> QSize:
        rows = math.ceil(len(self.picture.series) / self._key_columns)
        return super().picture_size() + QSize(0, rows * _KEY_HEIGHT + 8)

    def paint_picture(self, painter: QPainter) -> None:
        """A saved picture carries its own legend."""
        self._move_cursor(None)
        super().paint_picture(painter)
        painter.setFont(self.font())
        for at, series in enumerate(self.picture.series):
            row, column = divmod(at, self._key_columns)
            left, top = 16 + column * _KEY_WIDTH, self.viewport().height() + row * _KEY_HEIGHT
            draw_key(painter, series, QRectF(left, top, 26, _KEY_HEIGHT))
            painter.setPen(QColor(colours().text))
            words = QRectF(left + 32, top, _KEY_WIDTH - 36, _KEY_HEIGHT)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, series.label)

    @property
    def _key_columns(self) -> int:
        return max(1, self.viewport().width() // _KEY_WIDTH)
