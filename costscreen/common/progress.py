"""How a long job says where it is, and how it is stopped."""

from collections.abc import Callable
from typing import Protocol

# Called often with the share done, 0 to 1. It raises Cancelled to stop the job.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """Raised by a progress callback to unwind the job that called it."""


def no_progress(done: float) -> None:
    """For callers that neither watch nor cancel."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that spans `start` to `end` of a larger job."""
    return lambda done: progress(start + (end - start) * done)


class Watcher(Protocol):
    """Raise from either method to cancel the job."""

    def note(self, text: str) -> None:
        """Something that was left out, assumed or worth checking."""

    def progress(self, task: str, done: float, seconds_left: float | None = None) -> None:
        """`done` goes from 0 to 1 for the reading, and again for the run."""


class ProgressOnly(Watcher):
    """For a caller that finds the notes in the result."""

    def __init__(self, progress: Progress = no_progress) -> None:
        self._progress = progress

    def note(self, text: str) -> None:
        pass

    def progress(self, task: str, done: float, seconds_left: float | None = None) -> None:
        self._progress(done)
