"""The evidence for the chosen test, worked out once for the window, the workbook and the report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from costscreen.api import residents_of
from costscreen.app.jobs import Runner
from costscreen.common.progress import Progress, part_of
from costscreen.common.sections import Section
from costscreen.report.contents import gather
from costscreen.report.sections.cutoffs import held_out_roc
from costscreen.report.subject import Assumptions, Subject
from costscreen.stats.roc import Roc

if TYPE_CHECKING:
    from costscreen.app.session import Session


@dataclass(frozen=True, eq=False)
class Gathered:
    subject: Subject
    sections: tuple[Section, ...]
    roc: Roc


class LiveEvidence(QObject):
    """Nothing is worked out until `want` is called."""

    changed = Signal()

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.assumptions = Assumptions()
        self.gathered: Gathered | None = None
        self.error = ""
        self._session, self._runner = session, Runner(self)
        self._wanted: object = None
        session.choice_changed.connect(self._follow_choice)

    def assume(self, **changes: Any) -> None:
        self.assumptions = replace(self.assumptions, **changes)
        self.want()

    def want(self) -> None:
        session = self._session
        # Records that arrive late, as those of an opened study do, may add to the evidence.
        key = (session.chosen, self.assumptions, session.records)
        if session.chosen is not None and key != self._wanted:
            self._wanted = key
            self._runner.start(self.work(), self._end, lambda message: self._end(None, message))

    def work(self) -> Callable[[Progress], Gathered]:
        """A job for any thread, for the test that is chosen now."""
        session, assumptions, known = self._session, self.assumptions, self.gathered
        chosen, shown = session.chosen, session.study.current
        assert chosen is not None and shown is not None
        residents = known.subject.residents if known else None
        same_plan = not session.loading and session.inputs.plan == shown.inputs.plan
        records = session.records if same_plan else None
        same_question = same_plan and session.inputs.question == shown.inputs.question
        cohort = session.cohort if same_question else None

        def work(progress: Progress) -> Gathered:
            if known and residents and known.subject.assumptions == assumptions:
                return known
            found = residents or residents_of(shown, records, cohort, part_of(progress, 0, 0.5))
            subject = Subject(chosen.run, chosen.choice, found, assumptions)
            sections = gather(subject, part_of(progress, 0.5, 1))
            return Gathered(subject, sections, held_out_roc(subject))

        return work

    def _follow_choice(self) -> None:
        self._runner.cancel()
        self._wanted = None
        if not self._session.study.runs:
            self.assumptions = Assumptions()
        self._end(None)

    def _end(self, gathered: Gathered | None, error: str = "") -> None:
        self.gathered, self.error = gathered, error
        self.changed.emit()
