"""The survey's variables, to search by label and to tick."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from costscreen.app.widgets import Label, RowsModel, TableView, column, plain_tip, search_box
from costscreen.app.widgets.table import Index
from costscreen.records.nhanes.folder import Variable

_HEADINGS = ("Variable", "Label", "Category", "Cycles")


class _Ticks(RowsModel):
    edited = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.ticked: set[str] = set()

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name, label, *_ = self.rows[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(label)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.ticked ^= {self.rows[index.row()][0]}
        self.dataChanged.emit(index, index)
        self.edited.emit()
        return True


class VariableBrowser(QWidget):
    # Another row is the current one.
    changed = Signal()
    ticked_by_hand = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._all: list[Variable] = []
        self._shown: list[Variable] = []
        self._model = _Ticks(self)
        self.search = search_box("Search the variables", "Search by label or name")
        self.table = TableView(self._model, "Variables")
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self._count = Label(role="muted")
        self.setProperty("role", "clear")
        self.setLayout(column(self.search, (self.table, 1), self._count))
        self.search.textChanged.connect(self._filter)
        self.table.selectionModel().currentRowChanged.connect(self.changed)
        self._model.edited.connect(self.ticked_by_hand)
        self._model.edited.connect(self._recount)

    @property
    def current(self) -> Variable | None:
        index = self.table.currentIndex()
        return self._shown[index.row()] if index.isValid() else None

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._all if each.name in self._model.ticked)

    def tick(self, names: Iterable[str]) -> None:
        """These and no others."""
        self._model.ticked = set(names)
        self.table.viewport().update()
        self._recount()

    def show_variables(self, variables: list[Variable]) -> None:
        # Those with a name of ours are the likeliest to be wanted.
        self._all = sorted(variables, key=lambda each: not each.measure.label)
        self._filter()
        self.table.horizontalHeader().setResizeContentsPrecision(100)
        self.table.resizeColumnsToContents()
        self.table.stretch_column(1)

    def _filter(self) -> None:
        self._shown = [each for each in self._all if each.mentions(self.search.text())]
        rows = [(v.name, v.label, v.category, str(len(v.cycles))) for v in self._shown]
        self._model.set_rows(_HEADINGS, rows, numeric=(3,))
        self._recount()
        self.changed.emit()

    def _recount(self) -> None:
        counts = f"{len(self._shown):,} of {len(self._all):,} shown, {len(self.ticked):,} ticked"
        self._count.setText(counts if self._all else "")
