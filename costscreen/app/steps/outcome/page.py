"""The page: the head count, over a tab for each kind of outcome."""

from PySide6.QtWidgets import QTabWidget, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.index_offer import IndexOffer
from costscreen.app.steps.later_step import LaterStep
from costscreen.app.steps.outcome.column_tab import ColumnTab
from costscreen.app.steps.outcome.head_count import HeadCount
from costscreen.app.steps.outcome.index_tab import IndexTab
from costscreen.app.steps.step import Status
from costscreen.app.widgets import Banner
from costscreen.common.phrases import whole_percent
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
            self.obstacle.say(error, "error", *self.ways_to_cure())

    def _show_set_aside(self) -> None:
        session, words = self.session, ""
        outcome = session.inputs.question.outcome
        if outcome and session.study.index_set_aside and self.tabs.currentWidget() is self.index:
            words = f'The test finds "{outcome.column}". This index is kept, but is not in use.'
        if words != self.set_aside.text:
            self.set_aside.say(words, "note", ("Find the index instead", self._use_index))

    def _use_index(self) -> None:
        self.session.edit("Use the index as the outcome", with_outcome(self.session.study, None))
