"""Tables that copy to Excel, where text stays text."""

import html
import re
from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QMimeData,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from costscreen.app.widgets.text import add_action
from costscreen.common.sections import TextTable
from costscreen.common.spreadsheets import guarded

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_NUMBER = re.compile(r"-?(0|[1-9][\d,]{0,14})(\.\d+)?%?")
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableView):
    def __init__(self, model: QAbstractTableModel | None = None, name: str = "") -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        add_action(self, "Copy", self.copy)
        add_action(self, "Copy the whole table", self.copy_all)

    def fit_rows(self) -> None:
        """Be as tall as the rows, for a short table that is read whole."""
        self.resizeColumnsToContents()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(heading + self.verticalHeader().length() + 2 * self.frameWidth())

    def share_width(self) -> None:
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def stretch_column(self, at: int) -> None:
        """Give the spare width to this column, not the last."""
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """The selection; with headings if it is everything, or nothing."""
        selection, model = self.selectionModel().selection(), self.model()
        spans = [selection.at(at) for at in range(selection.count())]
        rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        columns = sorted({c for span in spans for c in range(span.left(), span.right() + 1)})
        if not spans or (len(rows), len(columns)) == (model.rowCount(), model.columnCount()):
            self.copy_all()
        else:
            _to_clipboard(self._cells(rows, columns))

    def copy_all(self) -> None:
        model = self.model()
        columns = [c for c in range(model.columnCount()) if not self.isColumnHidden(c)]
        headings = [model.headerData(c, Qt.Orientation.Horizontal) for c in columns]
        _to_clipboard([headings, *self._cells(range(model.rowCount()), columns)])

    def _cells(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[object]]:
        model = self.model()
        shown = (row for row in rows if not self.isRowHidden(row))
        return [[model.index(row, column).data() for column in columns] for row in shown]


def _to_clipboard(rows: list[list[object]]) -> None:
    texts = [["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in rows]
    lines = "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in texts)
    data = QMimeData()
    data.setText("".join("\t".join(map(_text_cell, row)) + "\n" for row in texts))
    data.setHtml(f'<meta charset="utf-8"><table>{lines}</table>')
    QApplication.clipboard().setMimeData(data)


def _text_cell(text: str) -> str:
    if _NUMBER.fullmatch(text):
        return text
    # A spreadsheet strips the quotes from a quoted cell, and would then run what is inside.
    return f"'{text}" if text.startswith('"') else guarded(text)


def _html_cell(text: str) -> str:
    # Excel prefers this form, which can also stop "1-2" from turning into a date.
    style = "" if _NUMBER.fullmatch(text) else " style='mso-number-format:\"\\@\"'"
    return f"<td{style}>{html.escape(text)}</td>"


class RowsModel(QAbstractTableModel):
    """Rows of ready-made text to read. `numeric` columns are aligned right."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self._numeric: Collection[int] = ()

    def set_rows(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], numeric: Collection[int] = ()
    ) -> None:
        self.beginResetModel()
        self.headings, self.rows, self._numeric = headings, rows, numeric
        self.endResetModel()

    def set_table(self, table: TextTable) -> None:
        self.set_rows(table.headings, table.rows, table.figures)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()][index.column()]
        return self._alignment(index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.headings[section]
        return self._alignment(section, role)

    def _alignment(self, column: int, role: int) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if column in self._numeric else LEFT
        return None
