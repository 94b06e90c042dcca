"""Which answers raised or lowered a resident's risk: SHAP values as bars."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from costscreen.app.theme import colours
from costscreen.app.widgets.plot import Plot
from costscreen.common.types import Floats

_MOST_BARS = 7
_NAME_WIDTH = 230


class ContributionsPlot(Plot):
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
