"""Whole jobs in one call, for Python and for the command line."""

from costscreen.api.applying import apply, screen
from costscreen.api.checking import check
from costscreen.api.designing import design
from costscreen.api.repeating import repeat
from costscreen.api.result import Design
from costscreen.api.watcher import Watcher

__all__ = ["Design", "Watcher", "apply", "check", "design", "repeat", "screen"]
