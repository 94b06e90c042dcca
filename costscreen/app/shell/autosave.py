"""Keep a copy of unsaved work, and offer it after a crash."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.common.progress import Progress
from costscreen.study.autosave import Autosave
from costscreen.study.study import Study

_DELAY_MS = 3000


class Autosaver(QObject):
    """`unsaved` gives what `Autosave.save` takes, or None when there is nothing to lose."""

    failed = Signal(str)

    def __init__(
        self, parent: QWidget, unsaved: Callable[[], tuple[Study, Path | None, str] | None]
    ) -> None:
        super().__init__(parent)
        self._window, self._unsaved = parent, unsaved
        self._autosave = Autosave()
        self._in_use = threading.Lock()
        self.runner = Runner(self)
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._catch_up)

    def soon(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def shut(self) -> None:
        self.timer.stop()
        self.runner.cancel()
        with self._in_use:
            self._autosave.discard()

    def offer_recovery(self) -> Autosave | None:
        """The crashed copy's autosave that the analyst wants back: `adopt` or close it."""
        wanted = None
        for left in Autosave.left_behind():
            answer = "Not now" if wanted else self._ask_about(left)
            if answer == "Recover":
                wanted = left
            elif answer == "Delete it":
                left.discard()
            else:
                left.close()
        return wanted

    def adopt(self, recovered: Autosave) -> None:
        """Carry on saving to it, so that a second crash loses nothing either."""
        self.shut()
        self._autosave = recovered

    def _ask_about(self, left: Autosave) -> str:
        name = left.original.stem if left.original else "an unsaved study"
        return dialogs.ask(
            self._window,
            f"costscreen did not close properly. Recover your work on {name}?",
            f"It was kept on {left.saved_at:%d %B at %H:%M}.",
            ["Recover", "Delete it", "Not now"],
        )

    def _catch_up(self) -> None:
        if self.runner.busy:
            self.soon()
            return
        autosave, unsaved = self._autosave, self._unsaved()

        def work(progress: Progress) -> None:
            with self._in_use:
                progress(0)
                if unsaved is None:
                    autosave.discard()
                else:
                    autosave.save(*unsaved)

        self.runner.start(work, lambda _: None, self.failed.emit)
