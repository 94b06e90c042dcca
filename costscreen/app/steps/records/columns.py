"""The columns' coding: a table of them all, and a panel that edits and sums up those selected."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from costscreen.app.jobs import Follower
from costscreen.app.steps.records.answers_dialog import AnswersDialog
from costscreen.app.steps.records.inspection import Inspection
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.theme import colours
from costscreen.app.widgets import (
    Card,
    EditableTable,
    Label,
    Picker,
    TableColumn,
    TextField,
    button,
    column,
    form,
    plain_tip,
    row,
    scrolling,
)
from costscreen.app.widgets.table import LEFT, RIGHT
from costscreen.cohort.cohort import Cohort
from costscreen.cohort.summary import Bar, ColumnSummary, summarise_column
from costscreen.common.phrases import counted, number_text, whole_percent
from costscreen.records.column import Column, Kind
from costscreen.records.records import Records
from costscreen.study.edits import plan as edits
from costscreen.study.edits.plan import KINDS

_UNUSED = {
    "identifier": "Identifiers are never used as features.",
    "date": "Dates are not used as features, but can give an age or the latest appraisal.",
}
_MOST_BARS = 30
_KIND_NAMED = {word: kind for kind, word in KINDS.items()}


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
        self._editor.edit(
            "Change the label", edits.with_label(self._editor.plan, columns[0], label)
        )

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
        rows = counted(summary.rows, "row")
        if cohort is not None:
            rows += " with an outcome"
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


class SummaryBars(QWidget):
    """A column's answers as bars, split by the outcome where there is one."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Distribution")
        self.bars: list[Bar] = []
        self._positive_name = ""

    def show_summary(self, summary: ColumnSummary | None, positive_name: str = "") -> None:
        self.bars, self._positive_name = [], positive_name
        if summary and summary.bars:
            rest = summary.bars[_MOST_BARS:]
            cases = sum(bar.positive or 0 for bar in rest) if positive_name else None
            others = Bar(counted(len(rest), "other answer"), sum(bar.rows for bar in rest), cases)
            extra = (bar for bar in (others, summary.blank) if bar.rows)
            self.bars = [*summary.bars[:_MOST_BARS], *extra]
        words = "\n".join(_bar_words(bar, positive_name) for bar in self.bars)
        self.setAccessibleDescription(words)
        self.setToolTip(plain_tip(words))
        self.setFixedHeight((len(self.bars) + 1) * self._line if self.bars else 0)
        self.update()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 4

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        theme, metrics, line, width = colours(), self.fontMetrics(), self._line, self.width()
        most = max(max(bar.rows for bar in self.bars), 1)
        shares = metrics.horizontalAdvance("positive") + 10 if self._positive_name else 0
        counts = max(metrics.horizontalAdvance(text) for text in (f"{most:,}", "rows")) + 8
        longest = max(metrics.horizontalAdvance(bar.label) for bar in self.bars) + 10
        labels = min(longest, int((width - shares - counts) * 0.68))
        room = width - labels - counts - shares
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(0, 0, width - shares, line), RIGHT, "rows")
            if shares:
                painter.setPen(QColor(theme.positive))
                fits = len(self._positive_name) <= len("positive")
                heading = self._positive_name if fits else "positive"
                painter.drawText(QRectF(0, 0, width, line), RIGHT, heading)
            painter.setPen(QColor(theme.text))
            for at, bar in enumerate(self.bars, 1):
                top = at * line
                label = metrics.elidedText(bar.label, Qt.TextElideMode.ElideRight, labels - 6)
                painter.drawText(QRectF(0, top, labels, line), LEFT, label)
                for rows, colour in ((bar.rows, theme.negative), (bar.positive, theme.positive)):
                    if rows:
                        area = QRectF(labels, top + 4, max(room * rows / most, 1), line - 8)
                        painter.fillRect(area, QColor(colour))
                painter.drawText(QRectF(0, top, width - shares, line), RIGHT, f"{bar.rows:,}")
                painter.drawText(QRectF(0, top, width, line), RIGHT, _share(bar))


class ColumnsTab(QWidget):
    """A row for each column, so that many can be changed at once."""

    def __init__(self, panel: ColumnPanel) -> None:
        super().__init__()
        self._shown: tuple[Records, Inspection | None] | None = None
        self._blank: dict[str, float] = {}
        self._bad: dict[str, int] = {}
        self.grid: EditableTable[Column] = EditableTable(
            "Columns",
            [
                TableColumn("Column", lambda c: c.name),
                TableColumn("Label", lambda c: c.label, edit=panel.set_label),
                TableColumn(
                    "Type",
                    lambda c: KINDS[c.kind],
                    11,
                    edit=lambda columns, word: panel.set_kind(columns, _KIND_NAMED[word]),
                    choices=lambda: list(_KIND_NAMED),
                ),
                TableColumn("Answers", self._answers),
                TableColumn("Blank", self._blank_share, 6, numeric=True),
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
            return counted(bad, "bad cell")
        return (" < " if shown.kind == "ordered" else " · ").join(shown.levels[:12])

    def _blank_share(self, shown: Column) -> str:
        return whole_percent(share) if (share := self._blank.get(shown.name)) else ""

    def _tone(self, shown: Column) -> str:
        if shown.name in self._bad:
            return "error"
        return "muted" if shown.kind in ("identifier", "date") else ""


def _bar_words(bar: Bar, positive_name: str) -> str:
    words, share = f"{bar.label}: {bar.rows:,}", _share(bar)
    return f"{words}, {share} {positive_name}" if share else words


def _share(bar: Bar) -> str:
    return whole_percent(bar.positive / bar.rows) if bar.rows and bar.positive is not None else ""
