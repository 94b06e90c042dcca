"""The curves of the run under way or on show, as a plot and as a table."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.design.curve_plot import CurvePlot
from costscreen.app.steps.design.drawing import Spot
from costscreen.app.steps.design.legend import Legend
from costscreen.app.steps.design.runs import RunsBar
from costscreen.app.steps.design.series import MEASURES, PlotSeries, measures_of, series_of
from costscreen.app.widgets import Card, Label, Placeholder, RowsModel, TableView, column, row
from costscreen.common.phrases import amount, cost_words, percent
from costscreen.study.study import Picked
from costscreen.validation.choice import Choice, is_offered

_TABLE_HINT = (
    "Once a run has finished, each row has the figures that it would be quoted with, corrected for "
    "picking. A row marked ! is passed over, as its test changed too much when it was refitted on "
    "everyone. Double-click a row, or press Enter, to choose it."
)
_HINT = (
    "Held-out figures, 95% intervals. The ringed test is corrected for picking.\n"
    "Click a test, or use the arrow keys and Enter. Click a name to hide it."
)
_LIVE_HINT = (
    "Hollow markers are provisional training figures: they flatter, and cannot be chosen.\n"
    "Each method's held-out curve replaces them as it finishes."
)
_CHOSEN, _PASSED_OVER = "✓", "!"
_HEADINGS = (
    "",
    "Method",
    "Cost",
    "Items",
    "Sensitivity",
    "Specificity",
    "Balanced",
    "95% interval",
    "AUC",
)


class ResultsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._unit = ""
        self.plot, self.legend, self.table = CurvePlot(), Legend(), CurveTable()
        self.runs = RunsBar(session)
        self.readout = Label(role="muted")
        self.readout.setMinimumWidth(1)
        self.all_costs = QCheckBox("Every cost")
        self.all_costs.setToolTip("Also show the dear end, where the curves have levelled off.")
        self.tabs = QTabBar()
        self.tabs.addTab("Curves")
        self.tabs.addTab("Table")
        self.empty = Placeholder()
        plot_page = QWidget()
        plot_page.setLayout(column((self.plot, 1), self.legend, self.readout, spacing=4))
        table_page = QWidget()
        table_page.setLayout(column((self.table, 1), Label(_TABLE_HINT, "muted", wrap=True)))
        self._pages = QStackedWidget()
        for page in (plot_page, table_page, self.empty):
            self._pages.addWidget(page)
        self.body.setContentsMargins(12, 6, 12, 8)
        self.body.setSpacing(4)
        self.body.addLayout(row(self.tabs, None, self.all_costs, (self.runs, 20), spacing=12))
        self.body.addWidget(self._pages, 1)

        self.plot.picked.connect(self._pick)
        self.table.picked.connect(self._pick)
        self.plot.cursor_moved.connect(self._read_out)
        self.legend.pointed_at.connect(self.plot.single_out)
        for signal in (
            self.tabs.currentChanged,
            self.all_costs.clicked,
            self.legend.toggled,
            self.runs.compared_changed,
        ):
            signal.connect(lambda *_: self.refresh())

    def refresh(self) -> None:
        session = self._session
        self.runs.refresh()
        series, tab = self._series(), self.tabs.currentIndex()
        self._pages.setCurrentIndex(tab if series else 2)
        self.tabs.setVisible(bool(series))
        self.all_costs.setVisible(bool(series) and tab == 0)
        # Waiting for the choice keeps the plot from jumping twice for one click.
        if not series or (session.choosing and self.plot.picture.chosen and not session.live.busy):
            return
        choice = None if session.live.busy or not session.chosen else session.chosen.choice
        shown = [each for each in series if each.label not in self.legend.hidden]
        if tab == 0:
            self.legend.show_series(series)
            goal = session.inputs.settings.goal
            self.plot.show_series(shown, choice, goal, self._unit, self.all_costs.isChecked())
        else:
            self.table.show_series(shown, choice)

    def _series(self) -> list[PlotSeries]:
        session, series = self._session, []
        self._unit = session.inputs.question.costs.unit
        if (snapshot := session.live.snapshot) is not None:
            series = series_of(snapshot.curves, snapshot.provisional)
        elif not session.live.busy and (shown := session.study.current) is not None:
            picked = shown.picked.curve if shown.picked else ""
            series = series_of(shown.run.curves, pickable=True, picked=picked)
            self._unit = shown.inputs.question.costs.unit
        for name, run in self.runs.compared if series else ():
            series += series_of(run.curves, compared=name)
        return series

    def _pick(self, spot: Spot) -> None:
        assert spot.series.curve is not None
        picked = Picked(spot.series.curve.name, spot.series.points[spot.index].budget)
        self._session.edit("Pick a test", self._session.study.with_pick(picked))

    def _read_out(self, spot: Spot | None) -> None:
        self.readout.set_role("" if spot else "muted")
        if spot is None:
            self.readout.setText(_LIVE_HINT if self._session.live.busy else _HINT)
            return
        series, at = spot.series, spot.index
        chosen = self._session.chosen if spot == self.plot.picture.chosen else None
        quoted = chosen.choice.figures if chosen else None
        cost = quoted.mean_cost.value if quoted else series.costs[at]
        where = f"{series.label}: {cost_words(cost, self._unit)} a person"
        if series.points:
            where += f", {(quoted or series.points[at].figures).mean_items:.1f} items, held out"
        if quoted:
            where += " and corrected for picking"
        figures = []
        for name, (value, low, high) in zip(
            MEASURES, self.plot.picture.figures_at(spot).tolist(), strict=True
        ):
            interval = f" ({100 * low:.1f} to {100 * high:.1f})" if low < high else ""
            figures.append(f"{name} {percent(value)}{interval}")
        self.readout.setText(f"{where}\n{'  ·  '.join(figures)}")
        self.plot.setAccessibleDescription(self.readout.text())


class CurveTable(TableView):
    """Every validated test as a row. Enter or a double click picks one."""

    picked = Signal(object)

    def __init__(self) -> None:
        self._model = RowsModel()
        super().__init__(self._model, "Held-out figures of every test")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.spots: list[Spot] = []
        self._shown: object = None
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.activated.connect(lambda index: self._pick(self.spots[index.row()]))

    def show_series(self, series: Sequence[PlotSeries], choice: Choice | None) -> None:
        shown = ([(each.points, each.curve) for each in series if each.points], choice)
        if shown == self._shown:
            return
        self._shown, scrolled = shown, self.verticalScrollBar().value()
        self.spots = [Spot(each, at) for each in series for at in range(len(each.points))]
        rows = [_row(spot, choice) for spot in self.spots]
        self._model.set_rows(_HEADINGS, rows, numeric=range(2, len(_HEADINGS)))
        self.resizeColumnsToContents()
        self.setColumnWidth(0, self.fontMetrics().height() + 14)
        self.setColumnWidth(7, self.fontMetrics().horizontalAdvance("100.0 to 100.0") + 20)
        self.stretch_column(1)
        self.verticalScrollBar().setValue(scrolled)
        if marked := [at for at, row in enumerate(rows) if row[0] == _CHOSEN]:
            self.selectRow(marked[0])

    def _pick(self, spot: Spot) -> None:
        if spot.series.curve is not None:
            self.picked.emit(spot)


def _row(spot: Spot, choice: Choice | None) -> tuple[str, ...]:
    point = spot.series.points[spot.index]
    figures = choice.offers.get(point, point.figures) if choice else point.figures
    balanced, sensitivity, specificity = measures_of(figures).tolist()
    mark = "" if is_offered(point) else _PASSED_OVER
    return (
        _CHOSEN if choice and point is choice.point else mark,
        spot.series.label,
        amount(figures.mean_cost.value),
        f"{figures.mean_items:.1f}",
        percent(sensitivity[0]),
        percent(specificity[0]),
        percent(balanced[0]),
        f"{100 * balanced[1]:.1f} to {100 * balanced[2]:.1f}",
        f"{figures.auc.value:.3f}",
    )
