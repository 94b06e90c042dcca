"""A step that comes after Records, and has nothing to show until there are some."""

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
        elif self.session.records_error:
            self._placeholder.say("The records cannot be read", "The Records step says why.")
        else:
            self._placeholder.say(
                "No records yet", "Open a file, or the example, in the Records step."
            )
