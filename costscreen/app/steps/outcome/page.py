"""The page: the head count, over a tab for each kind of outcome."""

from PySide6.QtWidgets import QTabWidget, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.findings import IndexOffer
from costscreen.app.steps.outcome.column_tab import ColumnTab
from costscreen.app.steps.outcome.index_tab import IndexTab
from costscreen.app.steps.step import LaterStep, Status
from costscreen.app.widgets import Banner, Card, Label, column, row, shortened
from costscreen.cohort.cohort import Cohort
from costscreen.common.phrases import capitalised, whole_percent
from costscreen.study.edits.index import with_outcome


class OutcomeStep(LaterStep):
    title = "Outcome"
    manual = "outcome"
    purpose = "Say what the test should find."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.obstacle, self.offer = Banner(), IndexOffer(session, self.banner.show_error)
        self.set_aside, self.head_count = Banner(), HeadCount()
        self.index = IndexTab(session, lambda words: self.banner.say(words, "warning"))
        self.column = ColumnTab(session)
        self._in_use: QWidget | None = None
        self.tabs = QTabWidget()
        for caption, tab in (
            ("A frailty index", self.index),
            ("A column of the records", self.column),
        ):
            tab.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(tab, caption)
        self.tabs.currentChanged.connect(lambda: self.refresh())
        for part in (self.obstacle, self.offer, self.set_aside, self.head_count):
            self.content.addWidget(part)
        self.content.addWidget(self.tabs, 1)

    def status_with_records(self) -> Status:
        session, question = self.session, self.session.inputs.question
        if not (question.outcome or question.index):
            return Status("todo", "Choose what to find")
        if session.loading:
            return Status("busy", "Counting…")
        if session.step_at_fault == self.title:
            return Status("error", "Cannot be used yet")
        if session.cohort is None:
            return Status("attention", "Not counted yet")
        share = whole_percent(float(session.cohort.positive.mean()))
        return Status("done", f"{share} {session.cohort.target.positive_name}")

    def refresh_with_records(self) -> None:
        session, question = self.session, self.session.inputs.question
        in_use = self.index if question.index else self.column if question.outcome else None
        if in_use is not self._in_use:
            self._in_use = in_use
            if in_use is not None:
                self.tabs.setCurrentWidget(in_use)
        self.head_count.show_cohort(session.cohort)
        self.head_count.setEnabled(not session.loading)
        self.offer.refresh(question.index is None and self.tabs.currentWidget() is self.index)
        self._show_set_aside()
        self.column.refresh()
        self.index.refresh()
        error = "" if self.column.figures.busy else session.cohort_error
        if error and self.column.needs_answers:
            self.obstacle.say("Now tick the answers that the test should find.")
        elif error != self.obstacle.text:
            self.obstacle.say(error, "error", *self.fix_buttons())

    def _show_set_aside(self) -> None:
        session, words = self.session, ""
        outcome = session.inputs.question.outcome
        if outcome and session.study.index_set_aside and self.tabs.currentWidget() is self.index:
            words = f'The test finds "{outcome.column}". This index is kept, but is not in use.'
        if words != self.set_aside.text:
            self.set_aside.say(words, "note", ("Find the index instead", self._use_index))

    def _use_index(self) -> None:
        self.session.edit("Use the index as the outcome", with_outcome(self.session.study, None))


class HeadCount(Card):
    """How many people are positive, negative and left out, and why."""

    def __init__(self) -> None:
        self._cohort: Cohort | None = None
        self.numbers = [Label("\u2013", "title") for _ in range(3)]
        self.captions = [Label(words, "muted") for words in ("positive", "negative", "left out")]
        self.reasons = Label(role="muted", wrap=True)
        tiles = (column(n, c, spacing=0) for n, c in zip(self.numbers, self.captions, strict=True))
        super().__init__("", row(*tiles, (self.reasons, 1), spacing=36))
        self.body.setContentsMargins(16, 8, 14, 8)

    def show_cohort(self, cohort: Cohort | None) -> None:
        if cohort is self._cohort:
            return
        self._cohort = cohort
        numbers, captions, reasons = ["\u2013"] * 3, ["positive", "negative", "left out"], []
        if cohort is not None:
            positive, rows, target = int(cohort.positive.sum()), len(cohort), cohort.target
            numbers = [f"{n:,}" for n in (positive, rows - positive, cohort.flow.rows_read - rows)]
            captions[:2] = (
                f"{shortened(name, 32)} ({whole_percent(count / rows)})"
                for name, count in (
                    (target.positive_name, positive),
                    (target.negative_name, rows - positive),
                )
            )
            reasons = [f"{capitalised(why)}: {n:,}." for why, n in cohort.flow.left_out]
            if (people := round(cohort.weights.sum())) < rows:
                reasons.append(f"The {rows:,} rows that remain belong to {people:,} people.")
        for label, text in zip([*self.numbers, *self.captions], numbers + captions, strict=True):
            label.setText(text)
        self.reasons.setText(("\n" if len(reasons) <= 2 else " ").join(reasons))
