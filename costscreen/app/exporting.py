"""The buttons that write the chosen test to disk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from costscreen.api import export_choice, export_one_file, exported_files
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import GatheredEvidence, Session
from costscreen.app.widgets import Banner
from costscreen.common.overwriting import WouldOverwrite, check_outputs
from costscreen.common.progress import Progress, no_progress
from costscreen.validation.choice import Choice


class Exporter(QObject):
    """Asks where, writes off the window's thread, and reports in `banner`."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self.banner = Banner()
        self._session, self._page = session, page
        self._runner = Runner(self)
        session.choice_changed.connect(self.banner.clear)

    def workbook(self) -> None:
        self._file("Export the workbook", "screen.xlsx", "Excel workbook (*.xlsx)")

    def report(self) -> None:
        self._file("Export the report", "report.pdf", "PDF report (*.pdf)")

    def folder(self) -> None:
        if self._session.chosen is None or self._runner.busy:
            return
        evidence = self._session.evidence.work()
        path = dialogs.folder_to_fill(self._page, "Choose a folder for the test's files")
        if path and self._may_fill(path):
            sources = self._session.study.source_paths
            self._write(path, evidence, partial(export_choice, overwrite=True, inputs=sources))

    def _file(self, title: str, name: str, kinds: str) -> None:
        if self._session.chosen is None or self._runner.busy:
            return
        evidence, sources = self._session.evidence.work(), self._session.study.source_paths
        path = dialogs.output_file(self._page, title, name, kinds, self.banner.show_error, sources)
        if path is not None:
            self._write(path, evidence, partial(export_one_file, inputs=sources))

    def _may_fill(self, folder: Path) -> bool:
        def check() -> None:
            check_outputs(exported_files(folder), self._session.study.source_paths)
            if any(path.exists() for path in exported_files(folder)):
                raise WouldOverwrite(f"{folder.name} already holds an exported test.")

        return dialogs.may_write(self._page, check, self.banner.show_error)

    def _write(
        self,
        path: Path,
        evidence: Callable[[Progress], GatheredEvidence],
        write: Callable[..., object],
    ) -> None:
        def work(progress: Progress) -> Choice:
            # It cannot be cancelled, so that quitting straight after Export still gives the file.
            gathered = evidence(no_progress)
            write(gathered.subject.run, gathered.subject.choice, path, gathered.sections)
            return gathered.subject.choice

        def done(choice: Choice) -> None:
            # Another test may have been chosen while this one was being written.
            shown = self._session.chosen
            same = shown is not None and shown.choice is choice
            url = QUrl.fromLocalFile(path)
            self.banner.say(
                f"Exported to {path}" if same else f"{path} holds the test that was chosen before.",
                "good" if same else "warning",
                ("Open", lambda: QDesktopServices.openUrl(url)),
                ("Dismiss", self.banner.clear),
            )

        self.banner.say(f"Writing {path.name}…")
        self._runner.start(work, done, self.banner.show_error)
