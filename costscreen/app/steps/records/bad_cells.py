"""The cells that cannot be read, each with its row and its cures."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from costscreen.app.steps.records.inspection import Inspection
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.widgets import Grid, GridColumn, Label, button, clear, column, row
from costscreen.records import Problem
from costscreen.study.edits.cures import blank_all, cures_for

_MOST_LISTED = 5000


class BadCellsTab(QWidget):
    # The Problem to show in the preview.
    cell_wanted = Signal(object)

    def __init__(self, editor: PlanEditor) -> None:
        super().__init__()
        self._editor = editor
        self._found: Inspection | None = None
        # The keyboard comes back to the list after a cure.
        self._curing = False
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
        self.grid.selection_changed.connect(self._offer_cures)
        self._count = Label(role="muted", wrap=True)
        self._all = button("Treat all stray values as blank", self._blank_all)
        self._chosen = Label(wrap=True)
        self._cures = row()
        self.setLayout(
            column(
                row((self._count, 1), self._all),
                (self.grid, 1),
                row((self._chosen, 1), self._cures),
            )
        )

    def show_inspection(self, found: Inspection) -> None:
        session = self._editor.session
        # Cures hold only for the records in which the bad cells were found.
        self.setEnabled(found.records is session.records and not session.reading)
        if found is self._found:
            return
        self._found = found
        listed, total = found.problems[:_MOST_LISTED], sum(found.bad.values())
        self._count.setText(
            "A column cannot be used until its bad cells are settled. Your file is never changed."
            + f" The first {len(listed):,} of {total:,} are listed." * (len(listed) < total)
        )
        self.grid.show_rows(listed)
        if listed and not self.grid.selected:
            self.grid.selectRow(0)
        self._offer_cures()
        if self._curing:
            self._curing = False
            self.grid.setFocus()

    def _offer_cures(self) -> None:
        clear(self._cures)
        self._chosen.clear()
        session = self._editor.session
        if self._found is None or not self.isEnabled():
            return
        for problem in self.grid.selected:
            self._chosen.setText(f'Row {problem.row}: "{problem.value[:60]}" {problem.why}.')
            show = partial(self.cell_wanted.emit, problem)
            self._cures.addWidget(button("Show the row", show, "link"))
            cures = cures_for(problem, self._found.records, self._editor.plan, session.tables)
            for at, cure in enumerate(cures):
                self._cures.addWidget(button(cure.caption, partial(self._cure, problem, at)))

    def _cure(self, problem: Problem, at: int) -> None:
        assert self._found is not None
        editor = self._editor
        cure = cures_for(problem, self._found.records, editor.plan, editor.session.tables)[at]
        self._curing = True
        editor.edit(cure.caption, cure.plan)

    def _blank_all(self) -> None:
        assert self._found is not None
        if cure := blank_all(self.grid.rows, self._found.records, self._editor.plan):
            self._editor.edit(cure.caption, cure.plan)
        else:
            self._editor.on_error(
                "These are more than stray values. Settle them below, or change the column's type."
            )
