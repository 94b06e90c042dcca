"""The run under way. When it ends, the methods that finished join the study."""

from contextlib import closing
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from costscreen.api import RunSnapshot, run_inputs
from costscreen.app.jobs import Reporter, Runner
from costscreen.common.phrases import counted

if TYPE_CHECKING:
    from costscreen.app.session import Session


class LiveRun(QObject):
    """The session's `changed` tells of its start and end; `advanced` of each snapshot between."""

    advanced = Signal()

    def __init__(self, session: "Session") -> None:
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
