"""The records as they were read. Only the cells in view are ever looked at."""

import textwrap
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from costscreen.app.theme import colours
from costscreen.app.widgets import TableView, plain_tip
from costscreen.app.widgets.table import RIGHT, ROOT, Index
from costscreen.records.records import Records, problem_at
from costscreen.study.edits.plan import KINDS

# Plain numbers: painting asks for these thousands of times, and enums are slow to look up.
_TEXT, _TIP, _ALIGNMENT, _BACKGROUND, _FOREGROUND = (
    Qt.ItemDataRole[f"{name}Role"].value
    for name in ("Display", "ToolTip", "TextAlignment", "Background", "Foreground")
)
_MOST_LETTERS = 300
_WIDEST = 26


class RecordsPreview(TableView):
    column_chosen = Signal(str)

    def __init__(self) -> None:
        self._model = _RecordsModel()
        super().__init__(self._model, "Preview of the records")
        self._model.setParent(self)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self.verticalHeader().show()
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.sectionClicked.connect(lambda at: self.go_to(max(self.rowAt(0), 0), at))
        self.selectionModel().currentColumnChanged.connect(self._announce_column)

    def show_records(self, records: Records) -> None:
        model, before = self._model, self._model.records
        if records is before:
            return
        if before and before.name == records.name and model.shape == model.shape_of(records):
            model.records = records
            model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(records.columns) - 1)
            self.verticalHeader().viewport().update()
            self.viewport().update()
            if [c.title for c in before.columns] != [c.title for c in records.columns]:
                self._fit_columns(records)
        else:
            model.beginResetModel()
            model.records, model.shape = records, model.shape_of(records)
            model.endResetModel()
            self._fit_columns(records)

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self._model.index(row, column))
        self.scrollTo(self.currentIndex())

    def copy_all(self) -> None:
        """A million rows would freeze the window, and the analyst has the file."""

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row of the column for each key pressed."""

    def _fit_columns(self, records: Records) -> None:
        """By counting letters: measuring the cells of thousands of columns would take seconds."""
        letter = self.fontMetrics().horizontalAdvance("0")
        for at, coded in enumerate(records.coded_columns):
            answers = coded.column.levels[:12] or [coded.cells[0]]
            letters = max(9, *(len(text) for text in (coded.column.title, *answers)))
            self.setColumnWidth(at, letter * min(letters, _WIDEST) + 16)

    def _announce_column(self, index: QModelIndex) -> None:
        if index.isValid() and self._model.records:
            self.column_chosen.emit(self._model.records.columns[index.column()].name)


class _RecordsModel(QAbstractTableModel):
    records: Records | None = None
    shape = (0, 0)

    @staticmethod
    def shape_of(records: Records) -> tuple[int, int]:
        return len(records), len(records.columns)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP, _ALIGNMENT, _BACKGROUND, _FOREGROUND) or self.records is None:
            return None
        coded, row = self.records.coded_columns[index.column()], index.row()
        if role == _TEXT:
            text = coded.cells[row][:_MOST_LETTERS]
            return text.removesuffix(".0") if coded.column.kind == "identifier" else text
        if role == _ALIGNMENT:
            return RIGHT if coded.column.kind == "number" else None
        code = coded.cells.codes[row]
        bad, value = coded.faults[code], coded.coded[code]
        if role == _TIP:
            return plain_tip(str(problem_at(coded, row)) if bad else self.data(index))
        if role == _BACKGROUND:
            return QColor(colours().error_soft) if bad else None
        if value == value:
            return None
        return QColor(colours().error if bad else colours().muted)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP, _ALIGNMENT) or self.records is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.records.row_numbers[section]) if role == _TEXT else None
        column = self.records.columns[section]
        if role == _TIP:
            return plain_tip(f"{column.name}\n{column.label}".strip())
        if role == _ALIGNMENT:
            return RIGHT if column.kind == "number" else None
        # Long labels often differ only at their ends.
        lines = textwrap.wrap(column.title[:_MOST_LETTERS], _WIDEST, max_lines=2, placeholder="…")
        return "\n".join([*lines, KINDS[column.kind].lower()])
