"""Who is asked what in which order, and which features matter most."""

import html
import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from costscreen.api import Chosen
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.steps.step import Panel
from costscreen.app.theme import colours
from costscreen.app.widgets import Card, Label, Picker, Placeholder, numbered, row, shortened
from costscreen.app.widgets.plot import Plot
from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress
from costscreen.common.types import Floats, Ints
from costscreen.records.column import labelled
from costscreen.screens import ScreeningTest
from costscreen.validation.acquisition import (
    AcquisitionOrder,
    acquisition_order,
    feature_importance,
)

_MOST_BARS = 16
_MOST_LINES = 24
_LONGEST_NAME = 26
_MIDDLE_SHADE = "#e8c55a"
_NO_RECORDS = "The pictures need the records, outcome and costs that this test was designed on."


@dataclass(frozen=True, eq=False)
class Pictures:
    names: list[str]
    order: AcquisitionOrder
    importance: Floats


def _work_out(
    test: ScreeningTest, cohort: Cohort, named: dict[str, str], progress: Progress
) -> Pictures:
    names = [shortened(feature.title, _LONGEST_NAME) for feature in test.features]
    order = acquisition_order(test, cohort.values, named, progress)
    return Pictures(names, order, feature_importance(cohort))


class AcquisitionPanel(Panel):
    title = "Order"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen: Chosen | None = None
        self._runner = Runner(self)
        self.order, self.importance, self.empty = OrderPlot(), ImportancePlot(), Placeholder()
        self.which = Picker("Whose order to show", lambda _: self._start())
        self.which.offer(numbered(["The chosen test", "The method that it was made from"]), 0)
        self.which.setMinimumContentsLength(24)
        people = Label(
            "Each column is one unnamed person, drawn at random. The cheapest come first.",
            "muted",
            wrap=True,
        )
        weights = Label("Weight in a logistic regression on all features.", "muted", wrap=True)
        self._cards = (
            Card("Order of asking", people, (self.order, 1)),
            Card("Feature importance", weights, (self.importance, 1)),
        )
        self._cards[0].top.addWidget(self.which)
        self.setLayout(row((self._cards[0], 3), (self._cards[1], 2), (self.empty, 1), spacing=10))
        session.cohort_changed.connect(self._follow_records)

    def fill(self, chosen: Chosen) -> None:
        self._chosen = chosen
        original = chosen.choice.original
        both = original is not None and original[1].test.screen.usable
        self.which.setVisible(both)
        self.which.setCurrentIndex(self.which.currentIndex() if both else 0)
        self._start()

    def _follow_records(self) -> None:
        # An opened study's records arrive after its test.
        if self._chosen is not None and not self.empty.isHidden():
            self._start()

    def _start(self) -> None:
        assert self._chosen is not None
        cohort, choice = self.session.cohort, self._chosen.choice
        original = choice.original if self.which.currentIndex() else None
        test = original[1].test if original else choice.test
        if cohort is not None:
            # A label may have been changed since the run.
            labels = ((each.name, each.label) for each in cohort.features)
            test = replace(test, features=labelled(test.features, labels))
        if cohort is not None and set(test.features) <= set(cohort.features):
            cohort = cohort.as_seen_by(test.features)
        if cohort is None or (cohort.features, cohort.target) != (test.features, test.target):
            self._runner.cancel()
            self._say(_NO_RECORDS)
            return
        named = {each.feature: each.category for each in self.session.inputs.question.costs.rows}
        self._show(None)
        self._runner.start(partial(_work_out, test, cohort, named), self._show, self._say)

    def _say(self, why: str) -> None:
        self.empty.say("No pictures", why)
        self.empty.show()
        for card in self._cards:
            card.hide()

    def _show(self, pictures: Pictures | None) -> None:
        self.empty.hide()
        for card, plot in zip(self._cards, (self.order, self.importance), strict=True):
            card.show()
            plot.pictures = pictures
            plot.redraw()


class _FeaturePlot(Plot):
    """A line for each feature, from the top down."""

    pictures: Pictures | None = None

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._panel = self.add_panel()
        self._panel.invertY()
        self._panel.getAxis("left").setStyle(textFillLimits=[(0, 99)])

    def _name_lines(self, names: list[str], width: float) -> None:
        axis = self._panel.getAxis("left")
        axis.setTicks([list(enumerate(names))])
        axis.setWidth(12 + max(map(self.fontMetrics().horizontalAdvance, names), default=0))
        self._panel.setRange(xRange=(0, width), yRange=(-0.6, max(len(names), 8) - 0.4), padding=0)


class OrderPlot(_FeaturePlot):
    def __init__(self) -> None:
        super().__init__("Order of asking")
        # It shows single people, so it stays on the screen.
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._panel.hideAxis("bottom")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.pictures is not None:
            self.redraw()

    def redraw(self) -> None:
        self._panel.clear()
        if self.pictures is None:
            self._name_lines([], 1)
            return
        order = self.pictures.order
        names: list[str] = []
        lines = np.zeros(len(order.features))
        for category, members in groupby(range(len(lines)), order.categories.__getitem__):
            heading = pg.TextItem(anchor=(0, 0.5))
            heading.setHtml(f"<b style='color: {colours().text}'>{html.escape(category)}</b>")
            heading.setPos(0, len(names))
            self._panel.addItem(heading)
            names.append("")
            own = list(members)
            # A long opening round is the same for everyone, and would crowd out the rest.
            opening = [at for at in own if (order.rounds[:, at] == 1).all()]
            if len(lines) > _MOST_LINES and len(opening) > 1:
                lines[opening] = len(names)
                names.append(f"{len(opening)} asked of everyone")
                own = [at for at in own if at not in opening]
            for at in own:
                lines[at] = len(names)
                names.append(self.pictures.names[order.features[at]])
        self._draw_cells(order.rounds, lines)
        # Where lines are too close for their names, only some are named.
        room = max(self.height() - 40, 1) / (0.7 * self.fontMetrics().height())
        every = math.ceil(len(names) / room)
        shown = [name if line % every == 0 else "" for line, name in enumerate(names)]
        self._name_lines(shown, len(order.rounds))

    def _draw_cells(self, rounds: Ints, lines: Floats) -> None:
        theme, key = colours(), "Nothing is asked"
        person, at = np.nonzero(rounds)
        if len(person):
            # Warm is early. Early rounds are few and matter most, so they get more of the colours.
            scale = pg.ColorMap(None, [theme.positive, _MIDDLE_SHADE, theme.negative])
            last = int(rounds.max())
            shades = scale.map(np.log(np.arange(1, last + 1)) / np.log(max(last, 2)), "qcolor")
            fills = [shades[each - 1] for each in rounds[person, at]]
            cells = {"x0": person + 0.06, "width": 0.88, "y0": lines[at] - 0.44, "height": 0.88}
            self._panel.addItem(pg.BarGraphItem(**cells, brushes=fills, pen=pg.mkPen(None)))
            key = "Asked in round" + "".join(
                f"&nbsp;&nbsp; <span style='color: {shades[each - 1].name()}'>■</span> {each}"
                for each in np.unique(np.geomspace(1, last, 5).round().astype(int))
            )
        self._panel.setTitle(key, color=theme.text, size=self.text_size)


class ImportancePlot(_FeaturePlot):
    def __init__(self) -> None:
        super().__init__("Feature importance")

    def redraw(self) -> None:
        panel, theme = self._panel, colours()
        panel.clear()
        if self.pictures is None:
            self._name_lines([], 1.03)
            return
        top = np.argsort(-self.pictures.importance, kind="stable")[:_MOST_BARS]
        bars = {"x0": 0, "width": self.pictures.importance[top], "y": np.arange(len(top))}
        panel.addItem(pg.BarGraphItem(**bars, height=0.7, brush=theme.accent, pen=pg.mkPen(None)))
        panel.setLabel("bottom", "Relative to the highest")
        self._name_lines([self.pictures.names[feature] for feature in top], 1.03)
