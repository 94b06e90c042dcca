"""Show sections of evidence: the finding first, then cards of plots and tables."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from costscreen.app.steps.test.charts import ChartPlot
from costscreen.app.widgets import (
    Card,
    Label,
    RowsModel,
    TableView,
    button,
    clear,
    column,
    row,
    scrolling,
)
from costscreen.common.sections import Chart, Section, TextTable

_MOST_ROWS_IN_VIEW = 14
# In pixels.
_ROOM_BESIDE_A_PLOT, _WIDEST_COLUMN, _PADDING = 540, 480, 20


class SectionsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sections: Sequence[Section] = ()
        self._cards = column(spacing=10)
        self._area = scrolling(column(self._cards, None))
        self.setLayout(column(self._area))

    def show_sections(
        self, sections: Sequence[Section], draw: Callable[[Chart], QWidget] = ChartPlot
    ) -> None:
        self.sections = sections
        clear(self._cards)
        self._area.verticalScrollBar().setValue(0)
        for section in sections:
            self._add(section, draw)

    def _add(self, section: Section, draw: Callable[[Chart], QWidget]) -> None:
        card = Card(section.title, Label(section.lead, "lead", wrap=True, selectable=True), None)
        self._cards.addWidget(card)
        beside = None
        for block in section.blocks:
            if isinstance(block, Chart):
                card = _chart_card(block, draw(block))
                beside = row((card, 1), spacing=10)
                self._cards.addLayout(beside)
            elif isinstance(block, TextTable):
                view = _Table(block)
                card = _table_card(block, view)
                if beside and sum(view.needs) <= _ROOM_BESIDE_A_PLOT:
                    view.setMinimumWidth(sum(view.needs) + _PADDING)
                    beside.addWidget(card, 1)
                else:
                    self._cards.addWidget(card)
                beside = None
            else:
                role = "muted" if block.note else ""
                words = Label(block.text, role, wrap=True, selectable=True)
                # Above the gap that ends each card.
                card.body.insertWidget(card.body.count() - 1, words)


def _chart_card(chart: Chart, drawn: QWidget) -> Card:
    plot = drawn if isinstance(drawn, ChartPlot) else drawn.findChildren(ChartPlot)[0]
    card = Card(chart.title, drawn, None)
    card.top.addWidget(button("Save picture…", plot.ask_to_save, "link"))
    return card


def _table_card(table: TextTable, view: "_Table") -> Card:
    card = Card(table.title, view, None)
    card.top.addWidget(button("Copy", view.copy_all, "link"))
    return card


class _Table(TableView):
    """As tall as its rows, up to a point, with any spare width shared among the columns."""

    def __init__(self, table: TextTable) -> None:
        super().__init__(name=table.title)
        model, rows = RowsModel(self), self.verticalHeader()
        model.set_table(table)
        self.setModel(model)
        measure = self.fontMetrics().horizontalAdvance
        self.needs = [
            min(max(map(measure, cells)), _WIDEST_COLUMN) + _PADDING
            for cells in zip(table.headings, *table.rows, strict=True)
        ]
        self._ends_in_figures = len(table.headings) - 1 in table.figures
        lines = min(len(table.rows), _MOST_ROWS_IN_VIEW)
        if max(self.needs) > _WIDEST_COLUMN:
            self.setWordWrap(True)
            rows.setMinimumSectionSize(rows.defaultSectionSize())
            rows.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            lines = min(2 * lines, _MOST_ROWS_IN_VIEW)
        heading = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(heading + lines * rows.defaultSectionSize() + 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        spare = max(0, self.viewport().width() - sum(self.needs)) if self._ends_in_figures else 0
        for at, need in enumerate(self.needs[:-1]):
            self.setColumnWidth(at, need + spare // len(self.needs))
