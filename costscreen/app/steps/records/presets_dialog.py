"""Confirm or correct which column is which item of ACFI, AN-ACC or the eFI; save it; reuse it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from costscreen.api import load_mapping, save_mapping
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.widgets import (
    EditableTable,
    FormDialog,
    Label,
    TableColumn,
    button,
    row,
    size_window,
)
from costscreen.cohort.mapping import Mapping, Match
from costscreen.cohort.presets import all_presets
from costscreen.common.phrases import counted, listed
from costscreen.common.words import fold
from costscreen.records.column import Column
from costscreen.records.records import Records

_NO_ITEM = "(not a preset item)"
_FILES = "Column mappings (*.json)"


class PresetsDialog(FormDialog):
    """`on_confirm` gets the mapping, and whether the eFI is to be the outcome."""

    def __init__(
        self,
        parent: QWidget,
        records: Records,
        mapping: Mapping,
        as_outcome: bool,
        on_confirm: Callable[[Mapping, bool], object],
        inputs: Sequence[str],
    ) -> None:
        super().__init__(
            parent,
            "Match columns to presets",
            "A matched column gets its item's type, order, range, label and low or high cost. "
            "Double-click an item to correct it.",
            "Use these presets",
        )
        self._records, self._on_confirm, self._inputs = records, on_confirm, inputs
        self._runner = Runner(self)
        self._matches: dict[str, Match] = {}
        self._items = {
            f"{preset.name}: {item.label}": (preset.name, item.label)
            for preset in all_presets()
            for item in preset.items
        }
        self.grid: EditableTable[Column] = EditableTable(
            "Matches",
            [
                TableColumn("Your column", lambda c: c.name),
                TableColumn("Its answers", lambda c: ", ".join(c.levels[:8]) or c.kind, 24),
                TableColumn(
                    "Item", self._item, edit=self._match, choices=lambda: [_NO_ITEM, *self._items]
                ),
            ],
            key=lambda c: c.name,
            tone=lambda c: "" if fold(c.name) in self._matches else "muted",
        )
        self.grid.setSelectionMode(EditableTable.SelectionMode.SingleSelection)
        self._count = Label(role="muted")
        self.as_outcome = QCheckBox("Use the eFI as the outcome")
        self.as_outcome.setChecked(as_outcome)
        load = button("Load a saved mapping…", self._load, "link")
        save = button("Save this mapping…", self._save, "link")
        self.lay_out(
            row(self.grid.search, None, self._count),
            (self.grid, 1),
            row(self.as_outcome, None, load, save),
        )
        size_window(self, 860, 600)
        self._show(mapping)

    def apply(self) -> None:
        self._on_confirm(self._mapping, self.as_outcome.isEnabled() and self.as_outcome.isChecked())

    def _show(self, mapping: Mapping) -> None:
        self._mapping = mapping
        self._matches = {fold(match.column): match for match in mapping.matches}
        self.grid.show_rows(self._records.columns)
        found = len(mapping.matches) - len(mapping.absent(self._records))
        self._count.setText(f"{found:,} of {counted(len(self._records.columns), 'column')} matched")
        index = mapping.index(self._records)
        self.as_outcome.setEnabled(index is not None)
        deficits = f"{len(index.deficits)} deficits found" if index else "too few deficits found"
        self.as_outcome.setText(f"Use the eFI as the outcome ({deficits})")

    def _item(self, column: Column) -> str:
        match = self._matches.get(fold(column.name))
        return f"{match.preset}: {match.item}" if match else _NO_ITEM

    def _match(self, columns: list[Column], item: str) -> None:
        name, mapping = columns[0].name, self._mapping
        chosen = self._items.get(item)
        self._show(mapping.with_match(name, *chosen) if chosen else mapping.without(name))

    def _load(self) -> None:
        if path := dialogs.file_to_open(self, "Load a column mapping", _FILES):
            self._runner.start(lambda _: load_mapping(path), self._loaded, self.banner.show_error)

    def _loaded(self, mapping: Mapping) -> None:
        self._show(mapping)
        absent = mapping.absent(self._records)
        self.banner.say(f"These records lack {listed(absent)}." if absent else "", "warning")

    def _save(self) -> None:
        mapping, title, refuse = self._mapping, "Save the column mapping", self.banner.show_error
        if path := dialogs.output_file(self, title, "mapping.json", _FILES, refuse, self._inputs):
            self._runner.start(
                lambda _: save_mapping(mapping, path),
                lambda _: self.banner.say(f"Saved as {path.name}.", "good"),
                self.banner.show_error,
            )
