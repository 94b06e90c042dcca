"""How a long job says where it is, and how it is stopped."""

from collections.abc import Callable

# Called often with the share done, 0 to 1. It raises Cancelled to stop the job.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """Raised by a progress callback to unwind the job that called it."""


def no_progress(done: float) -> None:
    """For callers that neither watch nor cancel."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that spans `start` to `end` of a larger job."""
    return lambda done: progress(start + (end - start) * done)
