"""The studies that were opened or saved lately."""

from contextlib import suppress
from pathlib import Path

import msgspec

from costscreen.common.errors import InputError
from costscreen.common.files import write_file
from costscreen.common.folders import home_folder

MOST_RECENT = 10


def recent_files() -> tuple[Path, ...]:
    """Newest first. A file is listed even if its drive is away for now."""
    try:
        return tuple(map(Path, msgspec.json.decode(_list_file().read_bytes(), type=list[str])))
    except (OSError, ValueError):
        return ()


def remember_file(path: Path) -> None:
    path = path.resolve()
    _keep([path, *(other for other in recent_files() if other != path)])


def forget_all_files() -> None:
    _keep([])


def _keep(paths: list[Path]) -> None:
    # Losing this list must never stop a study from being opened or saved.
    with suppress(InputError, UnicodeError):
        write_file(_list_file(), msgspec.json.encode([str(path) for path in paths[:MOST_RECENT]]))


def _list_file() -> Path:
    return home_folder() / "recent.json"
