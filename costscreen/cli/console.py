"""What a command is, and how it speaks: results on standard output, the rest on standard error."""

import argparse
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

# A heading or an answer could hold characters that a terminal would obey.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LINES = 5


@dataclass(frozen=True)
class Command:
    about: str
    add_arguments: Callable[[argparse.ArgumentParser], None]
    # It returns the exit status. It imports what is slow only when called, so that help is instant.
    run: Callable[[argparse.Namespace], int]
    writes_files: bool = True


def say(text: str = "") -> None:
    _write(sys.stdout, _CONTROLS.sub(" ", text) + "\n")


def complain(text: str) -> None:
    _write(sys.stderr, _CONTROLS.sub(" ", text) + "\n")


def say_written(files: Iterable[Path]) -> None:
    for file in files:
        say(f"Wrote {file}")


class Console:
    """Shows a job's notes and progress. Use it in a `with`, which clears the line of progress."""

    def __init__(self) -> None:
        self._live = sys.stderr is not None and sys.stderr.isatty()
        self._width = 0
        self._last_line = time.monotonic()

    def __enter__(self) -> "Console":
        return self

    def __exit__(self, *error: object) -> None:
        self._show("")

    def note(self, text: str) -> None:
        self._show("")
        say(f"- {text}")

    def progress(self, task: str, done: float, seconds_left: float | None = None) -> None:
        left = f", about {_duration(seconds_left)} left" if seconds_left else ""
        line = f"{int(100 * done):3}% {task or 'Finished'}{left}"
        if self._live:
            self._show(line[: shutil.get_terminal_size().columns - 1])
        elif not task or time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            complain(line)

    def _show(self, line: str) -> None:
        if line or self._width:
            _write(sys.stderr, f"\r{line:<{self._width}}\r")
            self._width = len(line)


def _duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def _write(stream: TextIO | None, text: str) -> None:
    # An installed application that was started without a console has no streams.
    if stream is None:
        return
    # Redirected on Windows, a stream has a code page that lacks most of the world's letters.
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. The job should still finish and write its files.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
