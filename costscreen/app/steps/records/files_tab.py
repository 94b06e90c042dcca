"""The files in use: how each is read and joined, what was done, and who did not match."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from costscreen.api import sheet_names
from costscreen.app import dialogs
from costscreen.app.jobs import Follower
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.steps.step import SlowEdits
from costscreen.app.widgets import (
    Card,
    Label,
    Picker,
    RowsModel,
    TableView,
    TextField,
    button,
    column,
    form,
    named,
    row,
    scrolling,
)
from costscreen.common.phrases import counted
from costscreen.records.plan import Join, Source
from costscreen.records.records import Records
from costscreen.records.table import Table
from costscreen.study.edits.plan import likely_join, with_source
from costscreen.study.study import EXAMPLE_SOURCE, Inputs

_MOST_UNMATCHED = 2000
_AUTOMATIC = ("Automatic", "")
# A field of Source, its caption and its choices.
_SETTINGS = {
    "decimal": ("Decimal mark", [("Dot: 1,234.5", "."), ("Comma: 1.234,5", ",")]),
    "date_order": (
        "Dates",
        [("Day first: 31/01/2024", "day_first"), ("Month first: 01/31/2024", "month_first")],
    ),
    "separator": ("Separator", [("Comma", ","), ("Semicolon", ";"), ("Tab", "\t"), ("Bar", "|")]),
    "encoding": (
        "Encoding",
        [
            ("UTF-8", "utf_8"),
            ("UTF-16", "utf_16"),
            ("Windows, Western", "cp1252"),
            ("Windows, Central European", "cp1250"),
            ("Windows, Cyrillic", "cp1251"),
            ("Mac Roman", "mac_roman"),
        ],
    ),
}


class FilesTab(QWidget):
    def __init__(self, editor: PlanEditor) -> None:
        super().__init__()
        self._editor = editor
        self._records: Records | None = None
        self.cards: list[FileCard] = []
        self._files = column(spacing=10)
        self._notes = Label(wrap=True)
        self._notes_card = Card("What was done in reading", self._notes)
        self.unmatched = RowsModel(self)
        self._unmatched_count = Label(role="muted", wrap=True)
        table = TableView(self.unmatched, "Who did not match")
        table.horizontalHeader().setDefaultSectionSize(130)
        table.setMinimumHeight(200)
        self._unmatched_card = Card("Who did not match", self._unmatched_count, (table, 1))
        hint = Label(
            "Deficits in a second file? Match them on the resident's number.", "muted", True
        )
        self._edits = SlowEdits(self, editor.session, editor.on_error)
        self._joining = QWidget()
        self._joining.setLayout(
            row(button("Join another file…", self._join), (hint, 1), spacing=12)
        )
        left = column(self._files, self._joining, None, spacing=10)
        right = column(self._unmatched_card, self._notes_card, None, spacing=10)
        self.setLayout(column(scrolling(row((left, 3), (right, 2), spacing=10))))

    def refresh(self) -> None:
        session, sources = self._editor.session, self._editor.plan.sources
        while len(self.cards) > len(sources):
            self.cards[-1].hide()
            self.cards.pop().deleteLater()
        while len(self.cards) < len(sources):
            self.cards.append(FileCard(self._editor, len(self.cards)))
            self._files.addWidget(self.cards[-1])
        for card in self.cards:
            card.refresh()
        records = session.records
        self._joining.setVisible(records is not None)
        self._notes_card.setVisible(bool(records and records.notes))
        self._unmatched_card.setVisible(bool(records and records.unmatched))
        if records is not None and records is not self._records:
            self._notes.setText("\n\n".join(records.notes))
            self._show_unmatched(records)
        self._records = records

    def _join(self) -> None:
        records = self._editor.session.records
        path = dialogs.table_to_open(self, "Join another file")
        if path is None or records is None:
            return

        def joined(inputs: Inputs) -> Inputs:
            assert inputs.plan is not None
            join = likely_join(records, inputs.question.id_column, path)
            return replace(inputs, plan=replace(inputs.plan, joins=(*inputs.plan.joins, join)))

        self._edits.make(joined, partial(self._editor.edit, "Join a file"))

    def _show_unmatched(self, records: Records) -> None:
        rows, lines = [], []
        for side in records.unmatched:
            listed = zip(side.residents[:_MOST_UNMATCHED], side.rows, strict=False)
            rows += [(resident, str(number), side.file) for resident, number in listed]
            line = (
                f"{counted(len(side.rows), 'row')} of {side.file} not found in {side.other_file}."
            )
            if len(side.rows) > _MOST_UNMATCHED:
                line += f" The first {_MOST_UNMATCHED:,} are listed."
            lines.append(line)
        self._unmatched_count.setText("\n".join(lines))
        self.unmatched.set_rows(("Resident", "Row", "Only in"), rows)


class FileCard(Card):
    """The file at this position in the plan's sources."""

    def __init__(self, editor: PlanEditor, position: int) -> None:
        super().__init__("File")
        self._editor, self._position = editor, position
        self._sheets: tuple[str, ...] = ()
        self._sheet_finder = Follower(self)
        self.title.setWordWrap(True)
        self.top.setStretch(0, 100)
        self.sheet = Picker("Sheet", self._set_sheet)
        self.header_row = TextField("Row of headings", self._set_header_row)
        self.settings = {
            name: Picker(caption, partial(self._set, name))
            for name, (caption, _) in _SETTINGS.items()
        }
        lines = [(picker.accessibleName(), picker) for picker in self.settings.values()]
        self._layout_form = form(
            ("Sheet", self.sheet), ("Row of headings", self.header_row), *lines[2:]
        )
        self._reading = QWidget()
        self._reading.setLayout(
            row((self._layout_form, 1), (column(form(*lines[:2]), None), 1), spacing=20)
        )
        self.body.addWidget(self._reading)
        if position:
            self.top.addWidget(button("Replace…", self._replace, "link"))
            self.top.addWidget(button("Remove this file", self._remove, "link"))
            self.body.addSpacing(4)
            self.body.addLayout(self._join_form())

    def refresh(self) -> None:
        source, tables = self._source, self._editor.session.tables
        table = tables[self._position] if tables else None
        example = source.path == EXAMPLE_SOURCE.path
        self.title.setText("The synthetic example" if example else Path(source.path).name)
        self._reading.setVisible(not example)
        if not example:
            self._sheet_finder.follow(
                source.path,
                lambda progress: sheet_names(source.path),
                self._found_sheets,
                lambda message: self._found_sheets(()),
            )
            self._show_reading(source, table)
        if self._position:
            self._show_join(self._editor.plan.joins[self._position - 1], tables)

    @property
    def _source(self) -> Source:
        return self._editor.plan.sources[self._position]

    def _found_sheets(self, sheets: tuple[str, ...]) -> None:
        self._sheets = sheets
        plan = self._editor.session.inputs.plan
        if plan is not None and self._position < len(plan.sources):
            self.refresh()

    def _show_reading(self, source: Source, table: Table | None) -> None:
        self.sheet.offer(named(self._sheets), table.sheet if table else source.sheet)
        self._layout_form.setRowVisible(self.sheet, bool(self._sheets))
        self.header_row.show_text(str(source.header_row or ""))
        self.header_row.setPlaceholderText(
            f"Automatic: {table.header_row}" if table else "Automatic"
        )
        for name, picker in self.settings.items():
            picker.offer([_AUTOMATIC, *_SETTINGS[name][1]], getattr(source, name))
        for name in ("separator", "encoding"):
            self._layout_form.setRowVisible(self.settings[name], not self._sheets)

    def _change(self, label: str, **changes: Any) -> None:
        source = replace(self._source, **changes)
        self._editor.edit(label, with_source(self._editor.plan, self._position, source))

    def _set(self, name: str, value: str) -> None:
        self._change("Change how the file is read", **{name: value})

    def _set_sheet(self, sheet: str) -> None:
        self._change("Choose the sheet", sheet=sheet, header_row=None)

    def _set_header_row(self, text: str) -> None:
        if text and not (text.isdecimal() and len(text) < 9 and int(text)):
            self._editor.on_error(f'"{text}" is not a row. Give its number as Excel shows it.')
        else:
            self._change("Choose the row of headings", header_row=int(text) if text else None)

    def _join_form(self) -> QFormLayout:
        self.key = Picker("Resident's number in the records", lambda name: self._join(key=name))
        self.other_key = Picker("Resident's number in this file", lambda n: self._join(other_key=n))
        self.shape = Picker(
            "This file has", lambda by: self._join(latest_by=by[0], listed_in=by[1])
        )
        self.others = Picker("Residents it lacks", lambda keep: self._join(keep_unmatched=keep))
        pickers = (self.key, self.other_key, self.shape, self.others)
        return form(*((picker.accessibleName(), picker) for picker in pickers))

    def _show_join(self, join: Join, tables: tuple[Table, ...]) -> None:
        ours = [heading for table in tables[: self._position] for heading in table.headings]
        theirs = tables[self._position].headings if tables else ()
        self.key.offer(named(dict.fromkeys(ours)), join.key)
        wanted = (join.other_key or join.key).casefold()
        self.other_key.offer(
            named(theirs), next((h for h in theirs if h.casefold() == wanted), None)
        )
        self.shape.offer(
            [
                ("One row a resident", ("", "")),
                *((f"Several rows a resident: keep the latest by {h}", (h, "")) for h in theirs),
                *((f"A row for each deficit, named in {h}", ("", h)) for h in theirs),
            ],
            (join.latest_by, join.listed_in),
        )
        choices = [("Keep them, with blanks", True), ("Leave them out", False)]
        self.others.offer(choices, join.keep_unmatched)

    def _join(self, **changes: Any) -> None:
        joins = list(self._editor.plan.joins)
        join = joins[self._position - 1]
        # Naming the other key keeps it from following a change of ours.
        changes.setdefault("other_key", join.other_key or join.key)
        joins[self._position - 1] = replace(join, **changes)
        self._editor.change("Change the join", joins=tuple(joins))

    def _replace(self) -> None:
        if path := dialogs.table_to_open(self, "Replace the joined file"):
            plan = with_source(self._editor.plan, self._position, Source(str(path)))
            if plan == self._editor.plan:
                self._editor.session.reload()
            self._editor.edit("Replace the joined file", plan)

    def _remove(self) -> None:
        joins = self._editor.plan.joins
        kept = joins[: self._position - 1] + joins[self._position :]
        self._editor.change("Remove the joined file", joins=kept)
