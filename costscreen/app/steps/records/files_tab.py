"""The files in use, what was done in reading them, and who did not match."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from costscreen.app import dialogs
from costscreen.app.steps.records.file_card import FileCard
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.steps.slow_edits import SlowEdits
from costscreen.app.widgets import (
    Card,
    Label,
    RowsModel,
    TableView,
    button,
    column,
    row,
    scrolling,
)
from costscreen.common.phrases import counted
from costscreen.records.records import Records
from costscreen.study.edits.plan import likely_join
from costscreen.study.study import Inputs

_MOST_UNMATCHED = 2000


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
            lines.append(
                f"{counted(len(side.rows), 'row')} of {side.file} not found in {side.other_file}."
                + f" The first {_MOST_UNMATCHED:,} are listed." * (len(side.rows) > _MOST_UNMATCHED)
            )
        self._unmatched_count.setText("\n".join(lines))
        self.unmatched.set_rows(("Resident", "Row", "Only in"), rows)
