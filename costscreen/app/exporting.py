"""The buttons that write the chosen test to disk."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.widgets import Banner
from costscreen.common.files import write_file
from costscreen.export import export_choice, workbook_bytes


class Exporter(QObject):
    """Asks where, writes off the window's thread, and reports in `banner`."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self.banner = Banner()
        self._session, self._page = session, page
        self._runner = Runner(self)
        session.choice_changed.connect(self.banner.clear)

    def workbook(self) -> None:
        if (chosen := self._session.chosen) is None or self._runner.busy:
            return
        kinds = "Excel workbook (*.xlsx)"
        if path := dialogs.file_to_save(self._page, "Export the workbook", "screen.xlsx", kinds):
            self._write(path, lambda: write_file(path, workbook_bytes(chosen.run, chosen.choice)))

    def folder(self) -> None:
        if (chosen := self._session.chosen) is None or self._runner.busy:
            return
        path = dialogs.folder_to_fill(self._page, "Choose a folder for the test's files")
        if path and self._may_fill(path):
            self._write(path, lambda: export_choice(chosen.run, chosen.choice, path))

    def _may_fill(self, folder: Path) -> bool:
        if not any([*folder.glob("screen.*"), *folder.glob("curve.csv")]):
            return True
        question = f"{folder.name} already holds an exported test. Replace it?"
        return dialogs.ask(self._page, question, "", ["Replace", "Cancel"]) == "Replace"

    def _write(self, path: Path, write: Callable[[], object]) -> None:
        def done(_: object) -> None:
            url = QUrl.fromLocalFile(path)
            self.banner.say(
                f"Exported to {path}",
                "good",
                ("Open", lambda: QDesktopServices.openUrl(url)),
                ("Dismiss", self.banner.clear),
            )

        self.banner.say(f"Writing {path.name}…")
        self._runner.start(lambda progress: write(), done, self.banner.show_error)
