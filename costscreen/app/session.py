"""What every step is given: the open study, its run under way, and the chosen test's evidence."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from costscreen.api import RunSnapshot, run_inputs
from costscreen.app.cards import LiveCards
from costscreen.app.jobs import Reporter, Runner
from costscreen.app.live_study import LiveStudy
from costscreen.common.phrases import counted
from costscreen.common.progress import Progress, part_of
from costscreen.common.sections import Section
from costscreen.report.contents import gather
from costscreen.report.sections.cutoffs import held_out_roc
from costscreen.report.subject import Assumptions, Subject
from costscreen.stats.roc import Roc
from costscreen.study.study import History, Study


class Session(LiveStudy):
    """Every step shows the one Session, and edits it as `LiveStudy` describes."""

    # Emit a step's title to bring that step into view.
    step_wanted = Signal(str)
    # Emit it to bring the list of questions into view.
    questions_wanted = Signal()
    # Emit it to have the analyst asked where the records have moved to.
    source_wanted = Signal()
    # Another study has taken this one's place: forget all that was typed or opened for it.
    was_reset = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.live = LiveRun(self)
        self.evidence = LiveEvidence(self)
        self.cards = LiveCards(self)

    def _follow(self) -> None:
        self.cards.count_undone_edits()
        super()._follow()

    def reset(self, study: Study) -> None:
        """Begin on another study, with nothing to undo."""
        self.live.cancel()
        self.cards.forget()
        self.history = History(study)
        self.was_reset.emit()
        self.reload()


class LiveRun(QObject):
    """The run under way. When it ends, the methods that finished join the study.

    The session's `changed` tells of its start and end; `advanced` of each snapshot between.
    """

    advanced = Signal()

    def __init__(self, session: LiveStudy) -> None:
        super().__init__(session)
        self.snapshot: RunSnapshot | None = None
        # Why the last run failed, if it did.
        self.error = ""
        self._session = session
        self._inputs = session.inputs
        self._waiting = False
        self._runner = Runner(self)
        self._runner.shared.connect(self._advance)
        session.changed.connect(self._start_when_loaded)

    @property
    def busy(self) -> bool:
        return self._waiting or self._runner.busy

    def start(self) -> None:
        """Run today's inputs, as soon as the session has caught up with them."""
        if not self.busy:
            self._waiting, self.error = True, ""
            self._session.changed.emit()

    def cancel(self) -> None:
        if self.busy:
            self._waiting = False
            self._runner.cancel()
            self._end()

    def _start_when_loaded(self) -> None:
        session = self._session
        if session.inputs != self._inputs:
            self.error = ""
        if not self._waiting or session.loading:
            return
        self._waiting = False
        inputs, records, cohort = session.inputs, session.records, session.cohort
        if session.questions:
            self._inputs = inputs
            self.error = f"Answer {counted(len(session.questions), 'question')} before a run."
            session.changed.emit()
        if records is None or cohort is None or session.questions:
            return

        def work(reporter: Reporter) -> None:
            with closing(run_inputs(inputs, records, cohort)) as snapshots:
                for snapshot in snapshots:
                    reporter.share(snapshot)

        self._inputs = inputs
        self._runner.start(work, lambda _: self._end(), self._end)

    def _advance(self, snapshot: RunSnapshot) -> None:
        self.snapshot = snapshot
        self.advanced.emit()

    def _end(self, error: str = "") -> None:
        run = self.snapshot.as_run() if self.snapshot else None
        self.snapshot, self.error = None, error
        # Yardsticks alone are not worth hiding an earlier run for.
        if run is not None and any(curve.candidate for curve in run.curves):
            self._session.edit("Run", self._session.study.with_run(self._inputs, run))
        else:
            self._session.changed.emit()


@dataclass(frozen=True, eq=False)
class GatheredEvidence:
    subject: Subject
    sections: tuple[Section, ...]
    roc: Roc


class LiveEvidence(QObject):
    """Worked out once for the window, the workbook and the report, when `want` is called."""

    changed = Signal()

    def __init__(self, session: LiveStudy) -> None:
        super().__init__(session)
        self.assumptions = Assumptions()
        self.gathered: GatheredEvidence | None = None
        self.error = ""
        self._session, self._runner = session, Runner(self)
        self._wanted: object = None
        self._about: object = None
        for signal in (session.choice_changed, session.study_changed):
            signal.connect(self._follow_choice)

    def assume(self, **changes: Any) -> None:
        self.assumptions = replace(self.assumptions, **changes)
        self.want()

    def want(self) -> None:
        session = self._session
        # Records that arrive late, as those of an opened study do, may add to the evidence.
        key = (self._about, self.assumptions, session.records)
        if session.chosen is not None and key != self._wanted:
            self._wanted = key
            self._runner.start(self.work(), self._end, lambda message: self._end(None, message))

    def work(self) -> Callable[[Progress], GatheredEvidence]:
        """A job for any thread, for the test that is chosen now."""
        session, assumptions, known = self._session, self.assumptions, self.gathered
        chosen, find_residents = session.chosen, session.residents_work()
        assert chosen is not None
        residents = known.subject.residents if known else None

        def work(progress: Progress) -> GatheredEvidence:
            if known and residents and known.subject.assumptions == assumptions:
                return known
            found = residents or find_residents(part_of(progress, 0, 0.5))
            subject = Subject(chosen.run, chosen.choice, found, assumptions)
            sections = gather(subject, part_of(progress, 0.5, 1))
            return GatheredEvidence(subject, sections, held_out_roc(subject))

        return work

    def _follow_choice(self) -> None:
        if not self._session.study.runs:
            self.assumptions = Assumptions()
        # The evidence names features by their labels, but has none of the form's wording.
        choice = self._session.chosen and self._session.chosen.choice
        about = choice and (
            choice.point,
            choice.goal,
            choice.by_hand,
            choice.test.features,
            choice.checked,
        )
        if about != self._about:
            self._runner.cancel()
            self._about, self._wanted = about, None
            self._end(None)

    def _end(self, gathered: GatheredEvidence | None, error: str = "") -> None:
        self.gathered, self.error = gathered, error
        self.changed.emit()
