"""The ROC curve with a cut-off to drag. It explores: the exported test never changes."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QWidget

from costscreen.app.steps.test.evidence.chart import ChartPlot
from costscreen.app.theme import colours
from costscreen.app.widgets import Label, column, row
from costscreen.common.sections import Chart
from costscreen.report.sections.cutoffs import exploration_sentence
from costscreen.stats.roc import Roc

_PERCENTS = np.arange(1, 100)


class RocExplorer(QWidget):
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
