"""The main window. It imports little, so that it can be shown at once and filled later."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLabel, QMainWindow

if TYPE_CHECKING:
    from costscreen.app.shell.workspace import Workspace

_USUAL_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self._files: list[Path] = []
        self._may_close = False
        self.starting = QLabel("Starting costscreen…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.starting.setProperty("role", "muted")
        self.setCentralWidget(self.starting)
        self.setWindowTitle("costscreen")
        self.setAcceptDrops(True)
        geometry = QSettings().value("geometry")
        if not (geometry and self.restoreGeometry(geometry)):
            self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 32)))

    def load_workspace(self) -> "Workspace":
        from costscreen.app.shell.workspace import Workspace

        self.workspace = workspace = Workspace(self)
        self.setCentralWidget(workspace)
        QTimer.singleShot(0, workspace, lambda: workspace.begin(self._files))
        return workspace

    def open_files(self, files: Sequence[Path]) -> None:
        if self.workspace is None:
            self._files += files
        else:
            self.workspace.open_files(files)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_in(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        files = _files_in(event)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # A dialog opened during a drop would freeze the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.open_files(files))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace is not None and not self._may_close:
            self.workspace.document.leave(self._allow_closing)
        event.setAccepted(self.workspace is None or self._may_close)
        if event.isAccepted():
            QSettings().setValue("geometry", self.saveGeometry())

    def _allow_closing(self) -> None:
        """At once, or when a save has finished."""
        assert self.workspace is not None
        self._may_close = True
        self.workspace.shut()
        QTimer.singleShot(0, self, self.close)


def _files_in(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
