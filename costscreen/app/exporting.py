"""The buttons that write the chosen test to disk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from costscreen.api import Chosen, export_choice, export_one_file, exported_files, form_warning
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import GatheredEvidence, Session
from costscreen.app.widgets import Notice
from costscreen.common.overwriting import WouldOverwrite, check_outputs
from costscreen.common.progress import Progress, no_progress


class Exporter(QObject):
    """Asks where, writes off the window's thread, and reports in `banner`."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self.banner = Notice()
        self._session, self._page = session, page
        self._runner = Runner(self)
        session.choice_changed.connect(self.banner.clear)

    def usual(self) -> None:
        """A card's form goes out with the other files. Any other test is used from its workbook."""
        chosen = self._session.chosen
        if chosen and chosen.choice.curve.of_cards:
            self.folder()
        else:
            self.workbook()

    def workbook(self) -> None:
        self._file("Export the workbook", "screen.xlsx", "Excel workbook (*.xlsx)")

    def report(self) -> None:
        self._file("Export the report", "report.pdf", "PDF report (*.pdf)")

    def folder(self) -> None:
        if (chosen := self._session.chosen) is None or self._runner.busy:
            return
        evidence, sources = self._session.evidence.work(), self._session.study.source_paths
        path = dialogs.folder_to_fill(self._page, "Choose a folder for the test's files")
        if path and self._may_fill(path):
            write = partial(export_choice, overwrite=True, inputs=sources)
            self._write(path, chosen, evidence, write)

    def _file(self, title: str, name: str, kinds: str) -> None:
        if (chosen := self._session.chosen) is None or self._runner.busy:
            return
        evidence, sources = self._session.evidence.work(), self._session.study.source_paths
        path = dialogs.output_file(self._page, title, name, kinds, self.banner.show_error, sources)
        if path is not None:
            self._write(path, chosen, evidence, partial(export_one_file, inputs=sources))

    def _may_fill(self, folder: Path) -> bool:
        def check() -> None:
            check_outputs(exported_files(folder), self._session.study.source_paths)
            if any(path.exists() for path in exported_files(folder)):
                raise WouldOverwrite(f"{folder.name} already holds an exported test.")

        return dialogs.may_write(self._page, check, self.banner.show_error)

    def _write(
        self,
        path: Path,
        chosen: Chosen,
        evidence: Callable[[Progress], GatheredEvidence],
        write: Callable[..., object],
    ) -> None:
        def work(progress: Progress) -> str:
            # It cannot be cancelled, so that quitting straight after Export still gives the file.
            write(chosen.run, chosen.choice, path, evidence(no_progress).sections)
            return form_warning(chosen.run, chosen.choice) if path.is_dir() else ""

        def done(warning: str) -> None:
            # Another test may have been chosen while this one was being written.
            text = f"Exported to {path}"
            if self._session.chosen is not chosen:
                warning = f"{path} holds the test that was chosen before."
            elif warning:
                warning = f"{text}. {warning}"
            url = QUrl.fromLocalFile(path)
            self.banner.say(
                warning or text,
                "warning" if warning else "good",
                ("Open", lambda: QDesktopServices.openUrl(url)),
                ("Dismiss", self.banner.clear),
            )

        self.banner.say(f"Writing {path.name}…")
        self._runner.start(work, done, self.banner.show_error)
