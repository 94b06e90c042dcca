"""Edits that are worked out off the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.study.study import Inputs


class SlowEdits(QObject):
    """Edits that read a file or scan the records. One made meanwhile is never overwritten."""

    def __init__(self, parent: QWidget, session: Session, on_error: Callable[[str], object]):
        super().__init__(parent)
        self._runner = Runner(self)
        self._runner.started.connect(lambda: parent.setCursor(Qt.CursorShape.BusyCursor))
        self._runner.ended.connect(lambda: None if self._runner.busy else parent.unsetCursor())
        self._session, self._on_error = session, on_error

    def make(self, change: Callable[[Inputs], Inputs], then: Callable[[Inputs], object]) -> None:
        """`then` gets the changed inputs, and hands them to the session."""
        before, records = self._session.inputs, self._session.records

        def finish(after: Inputs) -> None:
            if self._session.inputs == before:
                then(after)
            elif self._session.records is records and not self._session.reading:
                self.make(change, then)
            else:
                self._on_error("The records changed meanwhile, so nothing was done. Try it again.")

        self._runner.start(lambda progress: change(before), finish, self._on_error)
