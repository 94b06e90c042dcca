"""Start the application. The window is up before anything slow has been imported."""

import importlib
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from costscreen import __version__
from costscreen.app.faults import Faults
from costscreen.app.jobs import GarbageCollector, Runner, stop_all_jobs
from costscreen.app.theme import follow_platform
from costscreen.app.window import Window
from costscreen.common.files import resource_path

# Each call from Qt into Python may wait this long for a worker, and one repaint makes hundreds.
_SWITCH_SECONDS = 0.0005


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(["costscreen"])
        self.setOrganizationName("costscreen")
        self.setApplicationName("costscreen")
        self.setApplicationVersion(__version__)
        self.setWindowIcon(QIcon(str(resource_path("icons", "costscreen.svg"))))
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        follow_platform(self)
        self.faults = Faults(self)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._collector = GarbageCollector(self)
        self.window = Window()

    def start(self, files: Sequence[Path]) -> None:
        self.window.open_files(files)
        self.window.show()
        Runner(self).start(
            lambda progress: importlib.import_module("costscreen.app.shell.workspace"),
            lambda _: self._load_workspace(),
            self.window.starting.setText,
        )

    def event(self, event: QEvent) -> bool:
        # This is how macOS says that a study was double-clicked.
        if isinstance(event, QFileOpenEvent):
            self.window.open_files([Path(event.file())])
        return super().event(event)

    def _load_workspace(self) -> None:
        self.window.load_workspace()
        self._collector.freeze()
        from costscreen.study.warm_up import warm_up_once

        # At the first launch, compile while the analyst reads, and not when they press Run.
        Runner(self).start(warm_up_once, lambda _: None, lambda _: None)


def launch(arguments: Sequence[str]) -> int:
    app = Application()
    app.faults.install()
    app.start([Path(argument) for argument in arguments])
    status = app.exec()
    stop_all_jobs()
    return status
