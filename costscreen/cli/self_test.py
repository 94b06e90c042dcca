"""Check this installation: the window, every method and the export, on the synthetic example."""

import argparse
import gc
import os
import platform
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from costscreen import __version__
from costscreen.cli.console import Command, complain, say


def _self_test_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-window", action="store_true", help="where there is no desktop")


def _self_test(arguments: argparse.Namespace) -> int:
    from unittest.mock import patch

    from costscreen.api.self_test import checks
    from costscreen.common.files import HOME_VARIABLE

    say(f"costscreen {__version__}, Python {platform.python_version()}, {platform.platform()}")
    # The analyst's autosaves and recent files are neither offered nor changed.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        patch.dict(os.environ, {HOME_VARIABLE: name}),
    ):
        # The window goes first, as it does in use: on Windows, torch has failed to load after Qt.
        window = {} if arguments.no_window else {"window": partial(_window, Path(name, "window"))}
        every = window | checks(Path(name))
        failed = [title for title, check in every.items() if not _passes(title, check)]
    say(f"Failed: {', '.join(failed)}." if failed else f"All {len(every)} checks passed.")
    return 1 if failed else 0


def _window(folder: Path) -> str:
    from costscreen.app.self_test import try_the_window

    return try_the_window(folder)


def _passes(title: str, check: Callable[[], str]) -> bool:
    started = time.monotonic()
    try:
        passed, found = True, check()
    except Exception as error:
        # The records are synthetic, so the whole error can be shown.
        complain(traceback.format_exc())
        passed, found = False, repr(error)
    # The window turns automatic collection off.
    gc.collect()
    say(f"{'ok' if passed else 'FAILED':6} {title:18} {time.monotonic() - started:5.1f} s  {found}")
    return passed


SELF_TEST = Command(
    "Check this installation: the window, every method and the export, on the synthetic example.",
    _self_test_arguments,
    _self_test,
    writes_files=False,
)
