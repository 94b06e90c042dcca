"""The base of every plot: themed, still under the mouse wheel, and saved as PNG or SVG."""

import html
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from costscreen.app import dialogs
from costscreen.app.theme import Colours, colours
from costscreen.app.widgets.text import add_action
from costscreen.common.errors import InputError
from costscreen.common.files import write_file

_PNG_SCALE = 3


class Savable:
    """For a widget that calls `offer_picture`, and gives `picture_size` and `paint_picture`."""

    def picture_size(self) -> QSize:
        raise NotImplementedError

    def paint_picture(self, painter: QPainter) -> None:
        raise NotImplementedError

    def offer_picture(self, name: str) -> None:
        """Put Copy and Save in the widget's context menu."""
        assert isinstance(self, QWidget)
        self._widget: QWidget = self
        self.setAccessibleName(name)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        add_action(self, "Copy picture", self.copy)
        add_action(self, "Save picture…", self.ask_to_save)

    def copy(self) -> None:
        QApplication.clipboard().setImage(self._image())

    def ask_to_save(self) -> None:
        kinds = "PNG picture (*.png);;SVG drawing (*.svg)"
        name, refuse = f"{self._widget.accessibleName()}.png", partial(dialogs.tell, self._widget)
        path = dialogs.output_file(self._widget, "Save picture", name, kinds, refuse)
        try:
            if path is not None:
                self.save(path)
        except InputError as error:
            refuse(str(error))

    def save(self, path: Path) -> None:
        """As SVG if the name ends so, else as PNG."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setTitle(self._widget.accessibleName())
            drawing.setResolution(self._widget.logicalDpiX())
            drawing.setSize(self.picture_size())
            drawing.setViewBox(QRectF(0, 0, drawing.width(), drawing.height()))
            with QPainter(drawing) as painter:
                painter.fillRect(drawing.viewBoxF(), QColor(colours().card))
                self.paint_picture(painter)
        else:
            self._image().save(buffer, "PNG")  # type: ignore[call-overload]
        write_file(path, bytes(buffer.data().data()))

    def _image(self) -> QImage:
        image = QImage(self.picture_size() * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        image.fill(QColor(colours().card))
        with QPainter(image) as painter:
            self.paint_picture(painter)
        return image


def percent_ticks(values: Sequence[float], *_: object) -> list[str]:
    return [f"{100 * value + 0.0:.4g}%" for value in values]


def show_percentages(panel: pg.PlotItem) -> None:
    """Label the upright axis, which runs from 0 to 1, in per cent, and rule it lightly."""
    axis = panel.getAxis("left")
    axis.tickStrings = percent_ticks
    axis.setWidth(44)
    axis.setTickDensity(1.5)
    axis.setStyle(tickAlpha=60)
    axis.setGrid(255)
    axis.setZValue(-1000)


class _Axis(pg.AxisItem):
    def paint(self, painter: QPainter, *rest: object) -> None:
        # Qt's SVG writer would keep the clip of whatever was painted last, and lose the lines.
        painter.setClipRect(self.boundingRect().adjusted(-2, -2, 2, 2))
        super().paint(painter, *rest)


class Plot(Savable, pg.GraphicsLayoutWidget):
    """Make panels with `add_panel`, and draw in `redraw`, which runs when the theme changes.

    pyqtgraph reads titles and labels as HTML: pass users' text through `html.escape`.
    """

    _theme: Colours | None = None

    def __init__(self, name: str) -> None:
        super().__init__()
        self.panels: list[pg.PlotItem] = []
        self.offer_picture(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAntialiasing(True)
        self.ci.setContentsMargins(0, 4, 8, 0)
        self._restyle()

    def add_panel(self, row: int = 0, column: int = 0, **spans: int) -> pg.PlotItem:
        axes = {side: _Axis(side) for side in ("left", "bottom")}
        panel = self.ci.addPlot(row, column, enableMenu=False, axisItems=axes, **spans)
        panel.setMouseEnabled(False, False)
        panel.hideButtons()
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=0, maxTickLevel=0, tickTextOffset=6)
        self.panels.append(panel)
        self._restyle()
        return panel

    @property
    def text_size(self) -> str:
        return f"{self.font().pointSizeF():g}pt"

    def pen(self, colour: str, width: float = 1, **look: object) -> QPen:
        """pyqtgraph measures lines in the screen's own dots, which are smaller at high DPI."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), **look)

    def set_title(self, panel: pg.PlotItem, title: str) -> None:
        panel.setTitle(html.escape(title), color=colours().text, size=self.text_size, bold=True)

    def redraw(self) -> None:
        """Draw again from what the plot holds, in the present `colours()`."""

    def sizeHint(self) -> QSize:
        # pyqtgraph would ask for whatever size it last had.
        return QSize(240, 160)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._theme not in (None, colours()):
            self._restyle()
            self.redraw()

    def _restyle(self) -> None:
        self._theme = theme = colours()
        self.setBackground(theme.card)
        for panel in self.panels:
            for side in ("left", "bottom"):
                panel.getAxis(side).setPen(theme.outline, cosmetic=False)
                panel.getAxis(side).setTextPen(theme.muted)

    def picture_size(self) -> QSize:
        return self.viewport().size()

    def paint_picture(self, painter: QPainter) -> None:
        """Paint what is saved. Extend it and `picture_size` to add, say, a legend."""
        area = self.viewport().rect()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().render(painter, QRectF(area), self.mapToScene(area).boundingRect())
