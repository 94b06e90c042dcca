"""Work done off the window's thread, and the garbage collection that must stay on it.

    self._runner = Runner(self)
    self._runner.start(lambda progress: read(path, progress), self._show, self._banner.show_error)

The work must touch no widget. The callbacks and signals arrive on the window's thread.
"""

import gc
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from costscreen.common.errors import InputError
from costscreen.common.progress import Cancelled, Progress

T = TypeVar("T")
_SECONDS_BETWEEN_REPORTS = 0.05
_COLLECT_EVERY_MS = 250
_IDLE_TICKS_BEFORE_FULL = 8
_MODULES_IN_A_LARGE_LIBRARY = 300


class Reporter:
    """A job's `Progress`. It can also `share` a partial result. Both raise once cancelled."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._reported_at = 0.0

    def __call__(self, done: float) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            _postbox().posted.emit((self, "progress", float(done)))

    def share(self, partial: object) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        _postbox().posted.emit((self, "partial", partial))


@dataclass(frozen=True)
class _Job:
    runner: "Runner"
    thread: threading.Thread
    on_done: Callable[[Any], object]
    on_error: Callable[[str], object]


# Every job whose thread has yet to report its end. Only the window's thread touches it.
_jobs: dict[Reporter, _Job] = {}


class Runner(QObject):
    """Runs one job at a time: starting another cancels the last, whose results are dropped.

    Each job ends exactly once, with `ended` saying "done", "cancelled" or "failed".
    """

    started = Signal()
    progressed = Signal(float)
    shared = Signal(object)
    ended = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._current: Reporter | None = None
        # The kind of error that the last job failed with, if it did.
        self.failure: type[Exception] | None = None

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(
        self,
        work: Callable[[Reporter], T] | Callable[[Progress], T],
        on_done: Callable[[T], object],
        on_error: Callable[[str], object],
    ) -> None:
        """`on_error` gets an InputError's message. Any other error goes on to the error dialog."""
        self.cancel()
        _postbox()
        self._current = reporter = Reporter()
        self.failure = None
        # A Python thread: Qt's own have too small a stack on macOS for OpenBLAS.
        thread = threading.Thread(target=_work, args=(work, reporter), name="job", daemon=True)
        _jobs[reporter] = _Job(self, thread, on_done, on_error)
        thread.start()
        self.started.emit()

    def cancel(self) -> None:
        """The job ends now. Its thread unwinds at its next report of progress."""
        if self._current is not None:
            self._current.cancelled.set()
            self._current = None
            self.ended.emit("cancelled")

    def _receive(self, job: _Job, kind: str, value: Any) -> None:
        if kind == "progress":
            self.progressed.emit(value)
            return
        if kind == "partial":
            self.shared.emit(value)
            return
        self._current = None
        self.failure = type(value) if kind == "failed" else None
        try:
            if kind == "done":
                job.on_done(value)
            elif isinstance(value, InputError):
                job.on_error(str(value))
            else:
                job.on_error("Something unexpected went wrong. Your study is unchanged.")
                raise value
        finally:
            self.ended.emit(kind)


class Follower(Runner):
    """Works something out again only when the key that it depends on has changed."""

    key: object = None

    def follow(
        self,
        key: object,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object],
        on_error: Callable[[str], object],
    ) -> None:
        if key != self.key:
            self.key = key
            self.start(work, on_done, on_error)

    def forget(self) -> None:
        self.key = None
        self.cancel()


def jobs_running() -> bool:
    return bool(_jobs)


def stop_all_jobs(seconds: float = 10) -> None:
    """Cancel everything and wait for the threads, so that none is cut off as Python exits."""
    deadline = time.monotonic() + seconds
    for reporter in _jobs:
        reporter.cancelled.set()
    for job in _jobs.values():
        job.thread.join(max(0, deadline - time.monotonic()))
    _jobs.clear()


class _Postbox(QObject):
    """Outlives every window, so that a worker never signals to an object that has gone."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, message: tuple[Reporter, str, object]) -> None:
        reporter, kind, value = message
        job = _jobs.pop(reporter, None) if kind in ("done", "failed") else _jobs.get(reporter)
        if job is not None and not isValid(job.runner):
            reporter.cancelled.set()
        elif job is not None and not reporter.cancelled.is_set():
            job.runner._receive(job, kind, value)


class GarbageCollector(QObject):
    """Garbage is collected on the window's thread alone: a Qt object freed elsewhere can crash."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._idle_ticks = self._modules = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._collect)

    def freeze(self) -> None:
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
                self.freeze()
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(int(gc.get_count()[1] >= gc.get_threshold()[1]))


def _work(work: Callable[[Reporter], object], reporter: Reporter) -> None:
    try:
        ending = (reporter, "done", work(reporter))
    except Exception as error:
        ending = (reporter, "failed", error)
    _postbox().posted.emit(ending)


@cache
def _postbox() -> _Postbox:
    return _Postbox()
