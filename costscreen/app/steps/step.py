"""What every step in the rail is, and the parts that steps are built on.

    class CostsStep(Step):
        title = "Costs"
        purpose = "Say what each feature costs to collect."

        def __init__(self, session):
            super().__init__(session)
            self.header.buttons.addWidget(button("Load a cost sheet…", self._load))
            self.body.addWidget(Card("Prices", self._table), 1)

        def refresh(self):  # Show the session. Never edit it from here.
        def status(self):   # Status("done", "55 features") or Status("todo", "Type the costs")

Add the class to `STEPS` in `steps/__init__.py`. A step keeps no state of its own: it edits the
session, and `refresh` shows the outcome, so undo and opening a study need no more code.
Any action made with `add_action(self, ...)` goes into the Study menu.
In tests, `show_step(CostsStep)` from tests/app/conftest.py gives one over the `session` fixture.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from costscreen.api import Chosen
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.widgets import Notice, PageHeader, Placeholder, column
from costscreen.study.study import Inputs

# waiting: an earlier step comes first. todo: the analyst is needed here. stale: made from inputs
# that have since changed. attention: usable, with something to look at. error: it stops a run.
State = Literal["waiting", "todo", "busy", "done", "stale", "attention", "error"]


@dataclass(frozen=True)
class Status:
    state: State
    # Under the title in the rail, in about 24 letters: what was done, or what to do next.
    hint: str = ""


class Step(QWidget):
    """A page: `header`, with room for a `banner` of notes, then whatever is added to `body`."""

    title: ClassVar[str]
    purpose: ClassVar[str] = ""
    # The page of the manual that F1 opens.
    manual: ClassVar[str] = "tutorial"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.header = PageHeader(self.title, self.purpose)
        self.banner = Notice()
        self.header.notices.add(self.banner)
        self.body = column(self.header, spacing=8)
        self.body.setContentsMargins(20, 10, 20, 12)
        self.setLayout(self.body)
        session.changed.connect(self._refresh_if_shown)

    def status(self) -> Status:
        """For the rail, after any change to the session, shown or not. It must be quick."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Called when the step comes into view, and after any change to the session while it is.

        The session's values are immutable, so `is` tells whether a part needs filling again.
        """

    def takes_file(self, path: Path) -> bool:
        """Whether `open_file` can use a file dropped on the window. The step on show is asked
        first, then the others in order. A cost sheet goes straight to the Costs step."""
        return False

    def open_file(self, path: Path) -> None:
        raise NotImplementedError

    def fix_buttons(self) -> list[tuple[str, Callable[[], object]]]:
        """Buttons that lead to whatever stops a run: open questions, or `cohort_error`."""
        session, records = self.session, self.session.records
        if session.questions:
            return [
                ("See the questions", session.questions_wanted.emit),
                ("Accept all suggestions", session.accept_suggestions),
            ]
        if records is None or not session.cohort_error:
            return []
        title = session.step_at_fault
        go = (f"Go to {title}", partial(session.step_wanted.emit, title))
        return [] if title == self.title else [go]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()


class LaterStep(Step):
    """A step that has nothing to show until there are records. Add to `content`."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.content = column(spacing=10)
        self._ready, self._placeholder = QWidget(), Placeholder()
        self._ready.setLayout(self.content)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._placeholder)
        self._pages.addWidget(self._ready)
        self.body.addWidget(self._pages, 1)
        session.study_changed.connect(self.banner.clear)

    def status_with_records(self) -> Status:
        raise NotImplementedError

    def refresh_with_records(self) -> None:
        raise NotImplementedError

    def status(self) -> Status:
        if self.session.records is None:
            return Status("waiting", "After the records")
        return self.status_with_records()

    def refresh(self) -> None:
        ready = self.session.records is not None
        self._pages.setCurrentWidget(self._ready if ready else self._placeholder)
        for each in self.header.findChildren(QPushButton):
            each.setEnabled(ready)
        if ready:
            self.refresh_with_records()
        elif self.session.reading:
            self._placeholder.say("Reading the records…", "")
        elif self.session.records_error:
            self._placeholder.say("The records cannot be read", "The Records step says why.")
        else:
            self._placeholder.say(
                "No records yet", "Open a file, or the example, in the Records step."
            )


class Panel(QWidget):
    """A tab of the Test step. A new one is one more entry in `PANELS`, in test/page.py."""

    title: ClassVar[str]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def fill(self, chosen: Chosen) -> None:
        """Called for each choice or wording, when the tab is in view. Slow work needs a Runner."""
        raise NotImplementedError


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
