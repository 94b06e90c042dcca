"""Load torch's libraries without holding up the window's thread."""

import ctypes
import importlib.util
import os
import sys
from functools import cache
from pathlib import Path


@cache
def preload_torch() -> None:
    """Call it before importing torch, which would keep Python's lock for a quarter of a second.

    A call through ctypes lets go of the lock. On Windows torch loads them that way itself.
    """
    spec = importlib.util.find_spec("torch")
    if sys.platform == "win32" or spec is None or spec.origin is None:
        return
    ending = "dylib" if sys.platform == "darwin" else "so"
    # In torch's own order. If one fails here, the import loads it or says why it cannot.
    for name, scope in (("global_deps", os.RTLD_GLOBAL), ("cpu", os.RTLD_LOCAL)):
        path = Path(spec.origin).with_name("lib") / f"libtorch_{name}.{ending}"
        ctypes.CDLL(None).dlopen(os.fsencode(path), os.RTLD_NOW | scope)
