"""Find our own files, open any with errors that the analyst can act on, and write them whole."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import platformdirs

from costscreen.common.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent
HOME_VARIABLE = "COSTSCREEN_HOME"


@dataclass(frozen=True)
class Stamp:
    """What a saved file says that it is."""

    format: str = ""
    version: int = 0

    def is_of(self, ours: "Stamp", name: str) -> bool:
        """Whether it has our format. A later version of it is refused."""
        if self.format == ours.format and self.version > ours.version:
            raise InputError(
                f"{name} was saved by a newer costscreen (file version {self.version}; this one "
                f"reads up to {ours.version}). Update costscreen to open it."
            )
        return self.format == ours.format and self.version >= 1


@contextmanager
def open_to_read(path: Path, wanted: str) -> Iterator[BinaryIO]:
    """`wanted` is what the file should be, such as "screen.json"."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose the {wanted} inside it.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError as error:
        raise InputError(f"{path} was not found. Check its name and folder.") from error
    except OSError as error:
        raise InputError(
            f"{path} could not be opened ({error.strerror}). If it is open in another program, "
            "close it; otherwise copy it to a folder of your own."
        ) from error


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Replace the files together: none is touched until all are safely on disk.

    A replaced file keeps its permissions, and a link goes on leading to it.
    """
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    drafts = {path: targets[path].with_name(f".{uuid.uuid4().hex}.part") for path in contents}
    path = Path()
    try:
        for path in contents:
            check_replaceable(path)
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as draft:
                _copy_permissions(targets[path], drafts[path])
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path in contents:
            drafts[path].replace(targets[path])
    except OSError as error:
        raise InputError(
            f"{path} could not be written ({error.strerror}). If it is open in Excel, close it; "
            "otherwise choose a folder that you can write to and that has room."
        ) from error
    finally:
        for leftover in drafts.values():
            with suppress(OSError):
                leftover.unlink()


def write_file(path: Path, content: bytes) -> None:
    write_files({path: content})


def _copy_permissions(old: Path, new: Path) -> None:
    # There may be no old file, and some drives, such as a memory stick, have no permissions.
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    with suppress(OSError):
        shutil.copystat(old, new)


def check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Give the name of a file to write.")
    # Windows refuses to open a file that Excel holds. Elsewhere only the lock file tells.
    path.open("r+b").close()
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(lock).exists():
            raise InputError(
                f"{path} is open in Excel or LibreOffice. Close it there and try again. "
                f"If it is not open, delete the leftover file {lock} beside it."
            )


def resource_path(*parts: str) -> Path:
    """A wheel holds the resources inside the package; a checkout has them beside it."""
    installed = _PACKAGE / "_resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def home_folder() -> Path:
    chosen = os.environ.get(HOME_VARIABLE)
    return Path(chosen) if chosen else platformdirs.user_data_path("costscreen", appauthor=False)
