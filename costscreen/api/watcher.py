"""How a whole job tells its caller what is going on."""

from typing import Protocol


class Watcher(Protocol):
    """Raise from either method to cancel the job."""

    def note(self, text: str) -> None:
        """Something that was left out, assumed or worth checking."""

    def progress(self, task: str, done: float, seconds_left: float | None = None) -> None:
        """`done` goes from 0 to 1 for the reading, and again for the run."""


class Unwatched(Watcher):
    def note(self, text: str) -> None:
        pass

    def progress(self, task: str, done: float, seconds_left: float | None = None) -> None:
        pass
