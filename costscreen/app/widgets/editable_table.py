"""A searchable table in which an edit to one selected row is made to all of them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from costscreen.app.theme import colours
from costscreen.app.widgets.fields import search_box
from costscreen.app.widgets.table import RIGHT, ROOT, Index, TableView
from costscreen.app.widgets.text import plain_tip

R = TypeVar("R")
_Role = Qt.ItemDataRole
_Flag = Qt.ItemFlag


@dataclass(frozen=True)
class TableColumn(Generic[R]):
    """A column of an EditableTable whose rows are of type R."""

    heading: str
    text: Callable[[R], str]
    # In average letters. Columns of width 0 share the room that is left.
    width: int = 0
    numeric: bool = False
    edit: Callable[[list[R], str], object] | None = None
    choices: Callable[[], Sequence[str]] | None = None
    # Whether something other than one of the choices may be typed.
    typed: bool = False
    # A tick box, for the first column.
    ticked: Callable[[R], bool] | None = None
    tick: Callable[[list[R], bool], object] | None = None


class EditableTable(TableView, Generic[R]):
    """A long one has its `search` put above it. `tone` names the theme's colour for a row."""

    selection_changed = Signal()

    def __init__(
        self,
        name: str,
        fields: Sequence[TableColumn[R]],
        key: Callable[[R], Hashable],
        tone: Callable[[R], str] = lambda row: "",
    ) -> None:
        self.fields, self.tone, self._key = fields, tone, key
        self.rows: list[R] = []
        self._all: Sequence[R] = ()
        self._model = _EditableModel(self)
        super().__init__(self._model, name)
        self._model.setParent(self)
        self.setItemDelegate(_Editors(self))
        self.setStyleSheet("QTableView::item { padding: 0 3px; }")
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.search = search_box(f"Search {name.lower()}")
        self.search.textChanged.connect(lambda: self.show_rows(self._all))
        header, letter = self.horizontalHeader(), self.fontMetrics().horizontalAdvance("0")
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(6 * letter)
        # A header asks about every selected cell each time that it paints.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        for at, field in enumerate(fields):
            if field.width:
                self.setColumnWidth(at, field.width * letter + 12)
            else:
                header.setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def selected(self) -> list[R]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = {at for span in spans for at in range(span.top(), span.bottom() + 1)}
        return [self.rows[at] for at in sorted(rows)]

    def show_rows(self, rows: Sequence[R]) -> None:
        """Rows that were selected stay so."""
        self._all = rows
        words = self.search.text().casefold().split()
        shown = [row for row in rows if not words or self._matches(row, words)]
        if list(map(self._key, shown)) == list(map(self._key, self.rows)):
            self.rows = shown
            last = self._model.index(len(shown) - 1, len(self.fields) - 1)
            if shown:
                self._model.dataChanged.emit(self._model.index(0, 0), last)
            return
        keys, scrolled = set(map(self._key, self.selected)), self.verticalScrollBar().value()
        self._model.beginResetModel()
        self.rows = shown
        self._model.endResetModel()
        self.verticalScrollBar().setValue(scrolled)
        self.select(lambda row: self._key(row) in keys)

    def fit_column(self, at: int, least: int) -> None:
        """Narrow a column to its longest text, from its usual width down to `least` letters."""
        field, letter = self.fields[at], self.fontMetrics().horizontalAdvance("0")
        longest = max((len(field.text(row)) for row in self._all), default=0)
        self.setColumnWidth(at, min(max(longest, least), field.width) * letter + 12)

    def select(self, wanted: Callable[[R], bool]) -> None:
        runs: list[list[int]] = []
        for at in (at for at, row in enumerate(self.rows) if wanted(row)):
            if runs and runs[-1][1] == at - 1:
                runs[-1][1] = at
            else:
                runs.append([at, at])
        spans, flags, index = QItemSelection(), QItemSelectionModel.SelectionFlag, self._model.index
        for first, last in runs:
            spans.select(index(first, 0), index(last, len(self.fields) - 1))
        if runs:
            current = index(runs[0][0], max(self.currentIndex().column(), 0))
            self.selectionModel().setCurrentIndex(current, flags.NoUpdate)
        self.selectionModel().select(spans, flags.ClearAndSelect)
        self.selection_changed.emit()

    def edited_with(self, index: Index) -> list[R]:
        return (
            self.selected if self.selectionModel().isSelected(index) else [self.rows[index.row()]]
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        field, index = self.fields[0], self.currentIndex()
        rows = self.selected or ([self.rows[index.row()]] if index.isValid() else [])
        if event.key() == Qt.Key.Key_Space and rows and field.tick and field.ticked:
            field.tick(rows, not all(map(field.ticked, rows)))
        else:
            super().keyPressEvent(event)

    def _matches(self, row: R, words: list[str]) -> bool:
        texts = [str(self._key(row)), *(field.text(row) for field in self.fields)]
        text = " ".join(texts).casefold()
        return all(word in text for word in words)


class _EditableModel(QAbstractTableModel):
    def __init__(self, grid: EditableTable[Any]) -> None:
        super().__init__()
        self._grid = grid

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._grid.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._grid.fields)

    def flags(self, index: Index) -> Qt.ItemFlag:
        field, flags = self._grid.fields[index.column()], _Flag.ItemIsEnabled
        if field.edit:
            flags |= _Flag.ItemIsEditable
        if field.tick:
            flags |= _Flag.ItemIsUserCheckable
        return flags | _Flag.ItemIsSelectable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        field, row = self._grid.fields[index.column()], self._grid.rows[index.row()]
        if role in (_Role.DisplayRole, _Role.EditRole):
            return field.text(row)
        if role == _Role.ToolTipRole:
            return plain_tip(field.text(row))
        if role == _Role.CheckStateRole and field.ticked:
            return Qt.CheckState.Checked if field.ticked(row) else Qt.CheckState.Unchecked
        if role == _Role.ForegroundRole and (tone := self._grid.tone(row)):
            return QColor(getattr(colours(), tone))
        return _alignment(field, role)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        field, rows = self._grid.fields[index.column()], self._grid.edited_with(index)
        if role == _Role.CheckStateRole and field.tick:
            field.tick(rows, Qt.CheckState(value) == Qt.CheckState.Checked)
        elif field.edit:
            field.edit(rows, str(value).strip())
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        field = self._grid.fields[section]
        return field.heading if role == _Role.DisplayRole else _alignment(field, role)


def _alignment(field: TableColumn[Any], role: int) -> Any:
    if role == _Role.TextAlignmentRole and field.numeric:
        return RIGHT
    return None


class _Editors(QStyledItemDelegate):
    def __init__(self, grid: EditableTable[Any]) -> None:
        super().__init__(grid)
        self._grid = grid

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = self._grid.fields[index.column()]
        if field.choices is None:
            return QLineEdit(index.data(), parent)
        box = QComboBox(parent, editable=field.typed, maxVisibleItems=18)
        box.addItems(field.choices())
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        box.setCurrentIndex(box.findText(index.data()))
        if typing := box.lineEdit():
            typing.setText(index.data())
            typing.selectAll()
            typing.textEdited.connect(lambda: box.setProperty("picked", True))
        box.activated.connect(self._picked)
        box.setProperty("picked", False)
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Filled once, when made: a job that ends meanwhile must not wipe what is being typed."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        # Opening a cell and leaving it must not copy it to the other selected rows.
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())
        elif isinstance(editor, QComboBox) and editor.property("picked"):
            editor.setProperty("picked", False)
            model.setData(index, editor.currentText())

    def _picked(self) -> None:
        box = self.sender()
        assert isinstance(box, QComboBox)
        box.setProperty("picked", True)
        self.commitData.emit(box)
