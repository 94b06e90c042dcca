"""The cells that cannot be read, each with its row."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from costscreen.app.session import Session
from costscreen.app.steps.records.inspection import Inspection
from costscreen.app.widgets import Grid, GridColumn, Label, button, column, row
from costscreen.records.records import Problem

_MOST_LISTED = 5000


class BadCellsTab(QWidget):
    # The Problem to show in the preview.
    cell_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Inspection | None = None
        self.grid: Grid[Problem] = Grid(
            "Bad cells",
            [
                GridColumn("Column", lambda p: p.column, 24),
                GridColumn("Row", lambda p: str(p.row), 8),
                GridColumn("Cell", lambda p: p.value[:200], 20),
                GridColumn("What is wrong", lambda p: f"It {p.why}"),
                GridColumn("File", lambda p: p.file, 22),
            ],
            key=lambda p: (p.column, p.index),
        )
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.grid.activated.connect(lambda index: self._show_row())
        self._count = Label(role="muted", wrap=True)
        top = row((self._count, 1), button("Show the row", self._show_row))
        self.setLayout(column(top, (self.grid, 1)))

    def show_inspection(self, found: Inspection) -> None:
        self.setEnabled(found.records is self._session.records)
        if found is self._found:
            return
        self._found = found
        listed, total = found.problems[:_MOST_LISTED], sum(found.bad.values())
        words = "Those in columns that are used are settled on the Questions tab."
        if len(listed) < total:
            words += f" The first {len(listed):,} of {total:,} are listed."
        self._count.setText(words)
        self.grid.show_rows(listed)
        if listed and not self.grid.selected:
            self.grid.selectRow(0)

    def _show_row(self) -> None:
        for problem in self.grid.selected:
            self.cell_wanted.emit(problem)
