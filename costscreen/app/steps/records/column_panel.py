"""The selected columns' coding, to edit, and the summary of the first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from costscreen.app.jobs import Follower
from costscreen.app.steps.records.answers_dialog import AnswersDialog
from costscreen.app.steps.records.inspection import Inspection
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.steps.records.summary_bars import SummaryBars
from costscreen.app.widgets import (
    Card,
    Label,
    Picker,
    TextField,
    button,
    column,
    form,
    row,
    scrolling,
)
from costscreen.cohort.cohort import Cohort
from costscreen.cohort.summary import ColumnSummary, summarise_column
from costscreen.common.phrases import counted, number_text, whole_percent
from costscreen.records.column import Column, Kind
from costscreen.study.edits import plan as edits

_UNUSED = {
    "identifier": "Identifiers are never used as features.",
    "date": "Dates are not used as features, but can give an age or the latest appraisal.",
}


class ColumnPanel(Card):
    def __init__(self, editor: PlanEditor) -> None:
        super().__init__()
        self._editor, self._session = editor, editor.session
        self._names: Sequence[str] = ()
        self._summarised = ""
        self._found: Inspection | None = None
        self._summaries = Follower(self)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 42 + 28)
        self.heading = Label(role="heading", wrap=True)
        self.kind = Picker("Type", lambda kind: self.set_kind(self._columns, kind))
        self.label = TextField("Label", lambda text: self.set_label(self._columns, text))
        self.label.setPlaceholderText("As it should read on a form")
        self.codes = TextField("Missing codes", lambda text: self.set_codes(self._columns, text))
        self.codes.setPlaceholderText("For example 999; not done")
        self.low = TextField("Lowest valid value", partial(self._set_end, "low"), "lowest")
        self.high = TextField("Highest valid value", partial(self._set_end, "high"), "highest")
        self._range = QWidget()
        self._range.setLayout(row(self.low, Label("to", "muted"), self.high))
        self._answers = button(
            "Answers and order…", lambda: self._edit_answers(self._columns, self._columns[0].kind)
        )
        self._form = form(
            ("Type", self.kind),
            ("Label", self.label),
            ("Missing codes", self.codes),
            ("Valid range", self._range),
            ("", self._answers),
        )
        self.facts, self.bars = Label(role="muted", wrap=True), SummaryBars()
        self.body.addWidget(self.heading)
        self.body.addLayout(self._form)
        self.body.addSpacing(4)
        self.body.addWidget(scrolling(column(self.facts, self.bars, None)), 1)

    def choose(self, names: Sequence[str]) -> None:
        if names:
            self._names = names
            self.refresh(self._found)

    def refresh(self, found: Inspection | None) -> None:
        self._found = found
        if self._session.records is None:
            return
        columns = self._columns
        first, alone = columns[0], len(columns) == 1
        self.heading.setText(first.name[:120] if alone else f"{len(columns):,} columns")
        self._form.setRowVisible(self.label, alone)
        self._form.setRowVisible(self._range, all(c.kind == "number" for c in columns))
        self._form.setRowVisible(self._answers, all(c.kind in edits.LISTED_KINDS for c in columns))
        # Until the records catch up with an edit, the fields already show it.
        if not self._session.reading:
            self._fill(columns)
        self._summarise(first.name, alone)

    def set_kind(self, columns: Sequence[Column], kind: Kind) -> None:
        # A category's answers are in alphabetical order, which means nothing.
        unordered = [each for each in columns if kind == "ordered" and each.kind == "category"]
        others = [each for each in columns if each not in unordered]
        self._editor.recode("Change the type", others, lambda c: edits.with_kind(c, kind))
        if unordered:
            self._edit_answers(unordered, kind)

    def set_label(self, columns: Sequence[Column], label: str) -> None:
        self._editor.recode("Change the label", columns[:1], lambda c: replace(c, label=label))

    def set_codes(self, columns: Sequence[Column], text: str) -> None:
        """Where the columns' codes differ, the typed ones are added to each one's own."""
        typed, mixed = edits.typed_codes(text), len({c.missing_codes for c in columns}) > 1
        self._editor.recode(
            "Change the missing codes",
            columns,
            lambda c: edits.with_missing_codes(c, [*(c.missing_codes if mixed else ()), *typed]),
        )

    @property
    def _columns(self) -> list[Column]:
        records = self._session.records
        if records is None:
            return []
        usable = (each for each in records.columns if each.kind not in _UNUSED)
        chosen = [records.column(name) for name in self._names if name in records]
        return chosen or [next(usable, records.columns[0])]

    def _fill(self, columns: list[Column]) -> None:
        def shared(text: Callable[[Column], str]) -> str:
            texts = set(map(text, columns))
            return texts.pop() if len(texts) == 1 else ""

        self.kind.offer(
            [(word, kind) for kind, word in edits.KINDS.items()], shared(lambda c: c.kind)
        )
        self.label.show_text(columns[0].label)
        self.codes.show_text(shared(lambda c: "; ".join(c.missing_codes)))
        self.low.show_text(shared(lambda c: "" if c.low is None else number_text(c.low)))
        self.high.show_text(shared(lambda c: "" if c.high is None else number_text(c.high)))

    def _set_end(self, end: str, text: str) -> None:
        self._editor.recode(
            "Change the valid range",
            self._columns,
            lambda c: edits.with_end(c, end, edits.typed_number(text, "Valid range")),
        )

    def _edit_answers(self, columns: Sequence[Column], kind: Kind) -> None:
        names = {each.name for each in columns}
        problems = self._found.problems if self._found else ()
        strays = list(dict.fromkeys(p.value for p in problems if p.column in names))
        AnswersDialog(self.window(), self._editor, columns, kind, strays[: edits.MOST_CODES]).open()

    def _summarise(self, name: str, alone: bool) -> None:
        session, records = self._session, self._session.records
        if not alone:
            self._summaries.forget()
            self._summarised = ""
            self.facts.setText("A change here is made to all of them.")
            self.bars.show_summary(None)
        elif records is not None and not (session.loading and name == self._summarised):
            # A cohort that is being rebuilt may belong to other rows than these records'.
            cohort = None if session.loading else session.cohort
            self._summarised = name
            self._summaries.follow(
                (records, cohort, name),
                lambda progress: summarise_column(records, name, cohort),
                partial(self._show_summary, records.column(name), cohort),
                self.facts.setText,
            )

    def _show_summary(self, shown: Column, cohort: Cohort | None, summary: ColumnSummary) -> None:
        blank = whole_percent(summary.blank.rows / summary.rows)
        rows = f"{summary.rows:,} rows" + " with an outcome" * (cohort is not None)
        lines = [f"{rows}: {counted(summary.distinct, 'different value')}, {blank} blank."]
        if summary.quartiles:
            low, first, median, third, high = (f"{each:,.6g}" for each in summary.quartiles)
            lines.append(f"From {low} to {high}. Median {median}, middle half {first} to {third}.")
        if summary.auc is not None:
            lower = summary.auc < 0.495 and shown.kind != "category"
            lines.append(
                f"Alone, its AUC in these rows is {max(summary.auc, 1 - summary.auc):.2f}"
                + (", with more risk at the low end." if lower else ".")
            )
        self.facts.setText(" ".join([*lines, _UNUSED.get(shown.kind, "")]).strip())
        self.bars.show_summary(summary, cohort.target.positive_name if cohort else "")
