"""Where people stop, and how their costs are spread."""

import html

import numpy as np
import pyqtgraph as pg

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.step import Panel
from costscreen.app.theme import colours
from costscreen.app.widgets import Card, Label, RowsModel, TableView, column, row
from costscreen.app.widgets.plot import Plot, show_percentages
from costscreen.common.phrases import amount
from costscreen.report.display import PATHWAY_NOTE, cost_histogram, shares_by_round, stops_table
from costscreen.validation.curve import Stop

_MOST_LABELLED_ROUNDS = 12
# A smaller share has no room for its figure.
_LEAST_LABELLED_SHARE = 0.07


class PathwayPanel(Panel):
    title = "Pathway"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pathway, self.spread = PathwayPlot(), SpreadPlot()
        self.stops = RowsModel(self)
        self._table = TableView(self.stops, "Where people stop")
        left = Card("Where people stop", Label(PATHWAY_NOTE, "muted", wrap=True), (self.pathway, 1))
        held_out = Label("Among the held-out people.", "muted")
        right = Card("What each person costs", held_out, (self.spread, 1))
        beside = column((right, 3), (self._table, 2), spacing=10)
        self.setLayout(row((left, 5), (beside, 4), spacing=10))

    def fill(self, chosen: Chosen) -> None:
        stops = chosen.choice.point.pathway
        self.pathway.stops, self.spread.chosen = stops, chosen
        self.pathway.redraw()
        self.spread.redraw()
        self.stops.set_table(stops_table(stops, chosen.words.unit))
        self._table.share_width()


class PathwayPlot(Plot):
    """A column a round: those cleared so far, those still being asked, and those referred."""

    def __init__(self) -> None:
        super().__init__("Where people stop")
        self.stops: tuple[Stop, ...] = ()
        self._panel = self.add_panel()
        show_percentages(self._panel)

    def redraw(self) -> None:
        panel, theme, stops = self._panel, colours(), self.stops
        panel.clear()
        if not stops:
            return
        x, cleared, referred = shares_by_round(stops)
        layers = (
            ("Cleared so far", 0 * cleared, cleared, theme.negative, theme.on_accent),
            ("Still being asked", cleared, 1 - referred, theme.border, theme.text),
            ("Referred so far", 1 - referred, 1 + 0 * referred, theme.positive, theme.on_accent),
        )
        for _, low, high, fill, ink in layers:
            panel.addItem(
                pg.BarGraphItem(x=x, y0=low, y1=high, width=0.84, brush=fill, pen=pg.mkPen(None))
            )
            for at in np.flatnonzero(high - low >= _LEAST_LABELLED_SHARE):
                if len(x) <= _MOST_LABELLED_ROUNDS:
                    share = pg.TextItem(f"{high[at] - low[at]:.0%}", ink, anchor=(0.5, 0.5))
                    share.setPos(x[at], (low[at] + high[at]) / 2)
                    panel.addItem(share)
        keys = (f"<span style='color: {fill}'>■</span> {name}" for name, _, _, fill, _ in layers)
        panel.setTitle("&nbsp;&nbsp;&nbsp;".join(keys), color=theme.text, size=self.text_size)
        labelled = x[:: 1 + len(x) // (_MOST_LABELLED_ROUNDS + 1)].tolist()
        panel.getAxis("bottom").setTicks([[(each, str(each)) for each in labelled]])
        panel.setLabel("bottom", "After round")
        spare = 0.6 + max(0, 3 - len(x)) / 2
        panel.setRange(xRange=(x[0] - spare, x[-1] + spare), yRange=(0, 1.03), padding=0)


class SpreadPlot(Plot):
    def __init__(self) -> None:
        super().__init__("What each person costs")
        self.chosen: Chosen | None = None
        self._panel = self.add_panel()
        show_percentages(self._panel)

    def redraw(self) -> None:
        if self.chosen is None:
            return
        panel, theme, choice = self._panel, colours(), self.chosen.choice
        width, shares = cost_histogram(choice)
        panel.clear()
        x = width * np.arange(len(shares))
        panel.addItem(
            pg.BarGraphItem(
                x=x, height=shares, width=0.86 * width, brush=theme.accent, pen=pg.mkPen(None)
            )
        )
        mean = choice.figures.mean_cost.value
        panel.addItem(
            pg.InfiniteLine(
                mean,
                pen=self.pen(theme.text, dash=[4, 3]),
                label=f"Mean {amount(mean)}",
                labelOpts={"position": 0.96, "color": theme.text},
            )
        )
        panel.setLabel("bottom", html.escape(f"Cost ({self.chosen.words.unit})"))
        panel.setRange(xRange=(-width, x[-1] + width), yRange=(0, 1.12 * shares.max()), padding=0)
