"""Keep the window answering while workers share the interpreter with it."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from costscreen.app.jobs import jobs_running

# Each call from Qt into Python may wait this long for a worker, and one repaint makes hundreds.
_SWITCH_SECONDS = 0.0005
_COLLECT_EVERY_MS = 250
_IDLE_TICKS_BEFORE_FULL = 8
_MODULES_IN_A_LARGE_LIBRARY = 300


class Pacing(QObject):
    """Garbage is collected on the window's thread alone: a Qt object freed elsewhere can crash."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.disable()
        self._idle_ticks = self._modules = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._collect)

    def settle(self) -> None:
        """Call it after slow imports. What exists by then lasts, and is never scanned again."""
        gc.freeze()
        self._modules = len(sys.modules)
        self._timer.start(_COLLECT_EVERY_MS)

    def _collect(self) -> None:
        # A full collection is slow, so it waits for the quiet after a job.
        self._idle_ticks = 0 if jobs_running() else self._idle_ticks + 1
        if self._idle_ticks == _IDLE_TICKS_BEFORE_FULL:
            gc.collect()
            if len(sys.modules) > self._modules + _MODULES_IN_A_LARGE_LIBRARY:
                self.settle()
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(int(gc.get_count()[1] >= gc.get_threshold()[1]))
