"""Every column's coding, a row each, so that many can be changed at once."""

from PySide6.QtWidgets import QWidget

from costscreen.app.steps.records.column_panel import ColumnPanel
from costscreen.app.steps.records.inspection import Inspection
from costscreen.app.widgets import Grid, GridColumn, Label, column, row
from costscreen.common.phrases import whole_percent
from costscreen.records.column import Column
from costscreen.records.records import Records
from costscreen.study.edits.plan import KINDS

_KIND_NAMED = {word: kind for kind, word in KINDS.items()}


class ColumnsTab(QWidget):
    def __init__(self, panel: ColumnPanel) -> None:
        super().__init__()
        self._shown: tuple[Records, Inspection | None] | None = None
        self._blank: dict[str, float] = {}
        self._bad: dict[str, int] = {}
        self.grid: Grid[Column] = Grid(
            "Columns",
            [
                GridColumn("Column", lambda c: c.name),
                GridColumn("Label", lambda c: c.label, edit=panel.set_label),
                GridColumn(
                    "Type",
                    lambda c: KINDS[c.kind],
                    11,
                    edit=lambda columns, word: panel.set_kind(columns, _KIND_NAMED[word]),
                    choices=lambda: list(_KIND_NAMED),
                ),
                GridColumn("Answers", self._answers),
                GridColumn("Blank", self._blank_share, 6, numeric=True),
            ],
            key=lambda c: c.name,
            tone=self._tone,
        )
        self.grid.selection_changed.connect(
            lambda: panel.choose([c.name for c in self.grid.selected])
        )
        hint = Label("Select several columns to change them together.", "muted")
        self.setLayout(column(row(self.grid.search, None, hint), (self.grid, 1)))

    def show_records(self, records: Records, found: Inspection | None) -> None:
        if self._shown != (records, found):
            self._shown = records, found
            self._blank, self._bad = (found.blank, found.bad) if found else ({}, {})
            self.grid.show_rows(records.columns)

    def _answers(self, shown: Column) -> str:
        if bad := self._bad.get(shown.name):
            return f"{bad:,} bad {'cell' if bad == 1 else 'cells'}"
        return (" < " if shown.kind == "ordered" else " · ").join(shown.levels[:12])

    def _blank_share(self, shown: Column) -> str:
        return whole_percent(share) if (share := self._blank.get(shown.name)) else ""

    def _tone(self, shown: Column) -> str:
        if shown.name in self._bad:
            return "error"
        return "muted" if shown.kind in ("identifier", "date") else ""
