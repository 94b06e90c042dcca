"""A step that comes after Records, and has nothing to show until there are some."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.step import Status, Step
from costscreen.app.widgets import Placeholder, column


class LaterStep(Step):
    """Add to `content`."""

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
        else:
            self._placeholder.say(
                "No records yet", "Open a file, or the example, in the Records step."
            )

    def ways_to_cure(self, error: str) -> list[tuple[str, Callable[[], object]]]:
        """Buttons for an error whose cause lies in another step."""
        records = self.session.records
        bad_cells = records is not None and any(c.faults.any() for c in records.coded_columns)
        causes = (
            ("Records", bad_cells),
            ("Outcome", any(word in error for word in ("outcome", "index", "deficit"))),
            ("Costs", "cost sheet" in error),
        )
        return [
            (f"Go to {title}", partial(self.session.step_wanted.emit, title))
            for title, found in causes
            if found and title != self.title
        ]
