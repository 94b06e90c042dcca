"""Blank and unreadable cells: found off the window's thread, and listed with their rows."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from costscreen.api import match_presets
from costscreen.app.session import Session
from costscreen.app.widgets import EditableTable, Label, TableColumn, button, column, row
from costscreen.cohort.mapping import Mapping
from costscreen.cohort.people import evident_id_column
from costscreen.common.progress import Progress
from costscreen.records.records import Problem, Records, filled

_MOST_LISTED = 5000


@dataclass(frozen=True, eq=False)
class Inspection:
    records: Records
    # The share of rows with no answer, by column.
    blank: dict[str, float]
    # How many cells cannot be read, for the columns that have any.
    bad: dict[str, int]
    problems: tuple[Problem, ...]
    proposal: Mapping
    evident_id: str | None


def inspect(records: Records, progress: Progress) -> Inspection:
    blank, bad = {}, {}
    for at, coded in enumerate(records.coded_columns):
        progress(at / len(records.columns))
        name = coded.column.name
        blank[name] = float(coded.cells.counts[~filled(coded)].sum()) / len(records)
        if count := records.bad_cell_count(name):
            bad[name] = count
    proposal = match_presets(records)
    return Inspection(records, blank, bad, records.problems, proposal, evident_id_column(records))


class BadCellsTab(QWidget):
    # The Problem to show in the preview.
    cell_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Inspection | None = None
        self.grid: EditableTable[Problem] = EditableTable(
            "Bad cells",
            [
                TableColumn("Column", lambda p: p.column, 24),
                TableColumn("Row", lambda p: str(p.row), 8),
                TableColumn("Cell", lambda p: p.value[:200], 20),
                TableColumn("What is wrong", lambda p: f"It {p.why}"),
                TableColumn("File", lambda p: p.file, 22),
            ],
            key=lambda p: (p.column, p.index),
        )
        self.grid.setSelectionMode(EditableTable.SelectionMode.SingleSelection)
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
