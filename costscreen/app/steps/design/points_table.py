"""Every validated point as a row. Enter or a double click picks one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal

from costscreen.app.steps.design.drawing import Spot
from costscreen.app.steps.design.series import Series, measures_of
from costscreen.app.widgets import RowsModel, TableView
from costscreen.common.phrases import amount, percent
from costscreen.validation.choice import Choice, is_offered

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


class PointsTable(TableView):
    picked = Signal(object)

    def __init__(self) -> None:
        self._model = RowsModel()
        super().__init__(self._model, "Held-out figures of every point")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.spots: list[Spot] = []
        self._shown: object = None
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.activated.connect(lambda index: self._pick(self.spots[index.row()]))

    def show_series(self, series: Sequence[Series], choice: Choice | None) -> None:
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
