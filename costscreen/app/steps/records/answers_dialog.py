"""Put the answers of one column or many in order, and say which of them mean blank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.widgets import (
    EditableTable,
    FormDialog,
    Picker,
    TableColumn,
    button,
    column,
    form,
    row,
)
from costscreen.common.words import fold
from costscreen.records.column import Column, Kind
from costscreen.study.edits.plan import KINDS, LISTED_KINDS, recoded, with_answers


@dataclass(frozen=True)
class _Answer:
    text: str
    counts: bool


class AnswersDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        editor: PlanEditor,
        columns: Sequence[Column],
        kind: Kind,
        strays: Sequence[str],
    ) -> None:
        shared = f" All {len(columns)} columns get this list." if len(columns) > 1 else ""
        super().__init__(
            parent,
            "Answers and their order",
            'Ordered answers run from least to most, and a yes/no column has its "no" first. '
            f"Untick an answer to read it as blank.{shared}",
            "Use these answers",
        )
        self._editor, self._columns = editor, columns
        answers: dict[str, _Answer] = {}
        for counts, texts in (
            (True, [level for each in columns for level in each.levels]),
            (False, [*strays, *(code for each in columns for code in each.missing_codes)]),
        ):
            for text in texts:
                answers.setdefault(fold(text), _Answer(text, counts))
        self.kind = Picker("Type")
        self.kind.offer([(KINDS[each], each) for each in LISTED_KINDS], kind)
        self.grid: EditableTable[_Answer] = EditableTable(
            "Answers",
            [
                TableColumn("Answer", lambda a: a.text, ticked=lambda a: a.counts, tick=self._tick),
                TableColumn("Read as", lambda a: "an answer" if a.counts else "blank", 11),
            ],
            key=lambda a: a.text,
            tone=lambda a: "" if a.counts else "muted",
        )
        self.grid.setSelectionMode(EditableTable.SelectionMode.SingleSelection)
        self.grid.show_rows(list(answers.values()))
        self.grid.selectRow(0)
        up = button("Move up", lambda: self._move(-1))
        down = button("Move down", lambda: self._move(1))
        for each, keys in ((up, "Alt+Up"), (down, "Alt+Down")):
            each.setShortcut(QKeySequence(keys))
            each.setToolTip(QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText))
        reverse = button("Reverse", self._reverse)
        self.lay_out(
            form(("Type", self.kind)), (row(self.grid, column(up, down, reverse, None)), 1)
        )
        self.resize(620, 440)
        self.grid.setFocus()

    def apply(self) -> None:
        levels = [answer.text for answer in self.grid.rows if answer.counts]
        blank = [answer.text for answer in self.grid.rows if not answer.counts]
        kind = self.kind.value
        plan = recoded(
            self._editor.plan, self._columns, lambda c: with_answers(c, levels, blank, kind)
        )
        self._editor.edit("Change the answers", plan)

    def _tick(self, chosen: list[_Answer], counts: bool) -> None:
        self.grid.show_rows(
            [replace(a, counts=counts) if a in chosen else a for a in self.grid.rows]
        )

    def _move(self, by: int) -> None:
        answers = list(self.grid.rows)
        for answer in self.grid.selected:
            at = answers.index(answer)
            answers.insert(max(at + by, 0), answers.pop(at))
        self.grid.show_rows(answers)

    def _reverse(self) -> None:
        backwards = self.grid.rows[::-1]
        self.grid.show_rows(sorted(backwards, key=lambda answer: not answer.counts))
