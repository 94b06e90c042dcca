"""Where costscreen keeps things: its bundled resources, and its own files for this user."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent


def resource_path(*parts: str) -> Path:
    """A wheel holds the resources inside the package; a checkout has them beside it."""
    installed = _PACKAGE / "_resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


HOME_VARIABLE = "COSTSCREEN_HOME"


def home_folder() -> Path:
    chosen = os.environ.get(HOME_VARIABLE)
    return Path(chosen) if chosen else platformdirs.user_data_path("costscreen", appauthor=False)
