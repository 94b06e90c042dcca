"""Where costscreen keeps its own files for this user."""

import os
from pathlib import Path

import platformdirs

HOME_VARIABLE = "COSTSCREEN_HOME"


def home_folder() -> Path:
    chosen = os.environ.get(HOME_VARIABLE)
    return Path(chosen) if chosen else platformdirs.user_data_path("costscreen", appauthor=False)
