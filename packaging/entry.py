"""Where the installed application starts."""

import multiprocessing
import os
import sys
from pathlib import Path

import platformdirs


def prepare():
    # A windowed program on Windows has no streams, and libraries write to them all the same.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    # The installed folder may be read-only, and writing in a signed one breaks its seal. numba
    # ties its cache to the executable, so the two executables would spoil a cache that they shared.
    cache = platformdirs.user_cache_path("costscreen", appauthor=False)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache / Path(sys.executable).stem))


if __name__ == "__main__":
    multiprocessing.freeze_support()
    prepare()
    from costscreen.cli import main

    sys.exit(main())
