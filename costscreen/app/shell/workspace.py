"""What fills the main window: the rail and the step on show, or the welcome page."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from costscreen.app import dialogs
from costscreen.app.session import Session
from costscreen.app.shell.document import Document
from costscreen.app.shell.dropped_files import DroppedFiles
from costscreen.app.shell.help import HelpWindow
from costscreen.app.shell.menus import Menus
from costscreen.app.shell.rail import Rail
from costscreen.app.shell.welcome import Welcome
from costscreen.app.steps import STEPS
from costscreen.app.steps.step import Step
from costscreen.app.widgets import Banner, column, row, scrolling


class _Pages(QStackedWidget):
    """It needs only as much room as the page on show."""

    def minimumSizeHint(self) -> QSize:
        page = self.currentWidget()
        return page.minimumSizeHint() if page else QSize()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def hasHeightForWidth(self) -> bool:
        return False


class Workspace(QStackedWidget):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.session = session = Session(self)
        self.document = Document(session, self)
        self.help: HelpWindow | None = None
        self.welcome = Welcome(self.document, self.ask_for_records)
        self.steps = [kind(session) for kind in STEPS]
        self.rail = Rail([step.title for step in self.steps])
        self.banner = Banner()
        self._pages = _Pages()
        for step in self.steps:
            self._pages.addWidget(step)
        self._work = QWidget()
        # On a screen too small for a page, the page scrolls and the window still fits.
        area = scrolling(column(self._pages))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        pages = column(self.banner, (area, 1), spacing=0)
        self._work.setLayout(row(self.rail, (pages, 1), spacing=0))
        self.addWidget(self.welcome)
        self.addWidget(self._work)
        self._dropped = DroppedFiles(self, session, self.document, self.steps, lambda: self.step)
        Menus(
            window,
            session,
            self.document,
            self.steps,
            open_records=self.ask_for_records,
            import_nhanes=self.import_nhanes,
            find_deficits=self.find_deficits,
            show_help=self.show_help,
        )

        self.rail.chosen.connect(self.show_step)
        session.step_wanted.connect(self.show_titled)
        session.progressed.connect(self.rail.progress.put)
        for signal in (session.changed, session.live.advanced, self.document.changed):
            signal.connect(self._refresh)
        self.document.replaced.connect(self._show_first_step)
        self.document.autosaver.failed.connect(self._warn)
        self.rail.mark_current(0)
        self._refresh()

    @property
    def step(self) -> QWidget:
        """The page on show."""
        return self.steps[self._pages.currentIndex()] if self.currentIndex() else self.welcome

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rail.fit(self.width())

    def begin(self, files: Sequence[Path]) -> None:
        if not self.document.recover():
            self.open_files(files)

    def shut(self) -> None:
        self.document.autosaver.shut()
        if self.help is not None:
            self.help.close()

    def show_step(self, position: int) -> None:
        self._pages.setCurrentIndex(position)
        self._pages.updateGeometry()
        self.rail.mark_current(position)
        self.setCurrentWidget(self._work)

    def show_help(self) -> None:
        self.help = self.help or HelpWindow(self)
        self.help.open_at(getattr(self.step, "manual", Step.manual))

    def ask_for_records(self) -> None:
        if path := dialogs.table_to_open(self, "Open records"):
            self.show_titled("Records").open_file(path)

    def find_deficits(self) -> None:
        from costscreen.app.deficits import DeficitsDialog

        dialog = DeficitsDialog(self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def import_nhanes(self) -> None:
        from costscreen.app.nhanes import NhanesDialog

        dialog = NhanesDialog(self)
        dialog.imported.connect(self.document.begin_with)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def open_files(self, files: Sequence[Path]) -> None:
        self._dropped.open(files)

    def show_titled(self, title: str) -> Step:
        position = [step.title for step in self.steps].index(title)
        self.show_step(position)
        return self.steps[position]

    def _show_first_step(self) -> None:
        study = self.session.study
        question = study.inputs.question
        self.banner.clear()
        if study.runs or question.outcome or question.index:
            self.show_titled("Design")
        elif study.inputs.plan:
            self.show_step(0)
        else:
            self.setCurrentWidget(self.welcome)

    def _warn(self, message: str) -> None:
        self.banner.say(message, "warning", ("Dismiss", self.banner.clear))

    def _refresh(self) -> None:
        session, document = self.session, self.document
        for entry, step in zip(self.rail.entries, self.steps, strict=True):
            entry.put(step.status())
        reading = "Reading the records…" if session.reading else ""
        self.rail.activity.setText(document.activity or reading)
        self.rail.progress.setVisible(session.reading)
        self._window.setWindowTitle(f"{document.name}[*] - costscreen")
        self._window.setWindowModified(document.modified)
