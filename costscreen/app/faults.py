"""An unexpected error: tell the analyst, carry on, and log where it happened and nothing else."""

import platform
import sys
import threading
import time
import traceback
from contextlib import closing, suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from costscreen import __version__
from costscreen.app import dialogs
from costscreen.common.errors import InputError
from costscreen.common.files import home_folder

# An error in painting comes back with every repaint, and must not bury the window in dialogs.
_QUIET_SECONDS = 5
_MOST_LOG_BYTES = 1_000_000


class Faults(QObject):
    _raised = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._quiet_until: dict[str, float] = {}
        self._telling = False
        self._raised.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda failure: self.report(failure.exc_value)

    def report(self, error: BaseException | None) -> None:
        """From any thread."""
        self._raised.emit(error)

    def _tell(self, error: BaseException | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.exit(130)
            return
        trace = trace_of(error)
        if self._telling or time.monotonic() < self._quiet_until.get(trace, 0):
            return
        self._telling = True
        try:
            if isinstance(error, InputError):
                dialogs.tell(QApplication.activeWindow(), str(error))
            else:
                dialogs.tell(QApplication.activeWindow(), *_words(error, _log(trace)))
        finally:
            self._telling = False
            self._quiet_until[trace] = time.monotonic() + _QUIET_SECONDS


def trace_of(error: BaseException | None) -> str:
    """Types and places in the code only: a message or a local could quote a resident's record."""
    lines, seen = [], set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        lines.append(f"{type(error).__module__}.{type(error).__qualname__}")
        lines += [
            f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        error = error.__cause__ or error.__context__
    return "\n".join(lines)


def _log(trace: str) -> Path | None:
    with suppress(OSError, ImportError):
        # Imported here, so that the window does not wait for them at start-up.
        from logging import Formatter, makeLogRecord
        from logging.handlers import RotatingFileHandler

        path = home_folder() / "errors.log"
        path.parent.mkdir(parents=True, exist_ok=True)
        versions = f"costscreen {__version__}, Python {platform.python_version()}, {sys.platform}"
        # It is attached to no logger, so no library's message can reach the file.
        log = RotatingFileHandler(path, maxBytes=_MOST_LOG_BYTES, backupCount=1, encoding="utf-8")
        with closing(log):
            log.setFormatter(Formatter("%(asctime)s %(message)s\n", "%Y-%m-%d %H:%M:%S"))
            log.handle(makeLogRecord({"msg": f"{versions}\n{trace}"}))
        return path
    return None


def _words(error: BaseException | None, log: Path | None) -> tuple[str, str]:
    cause = "The computer ran out of memory." if isinstance(error, MemoryError) else ""
    logged = f"A log that holds none of your records was written to {log}." if log else ""
    return (
        cause or f"Something unexpected went wrong ({type(error).__name__}).",
        f"Your study is still open, and can be saved. {logged}",
    )
