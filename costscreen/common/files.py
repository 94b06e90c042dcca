"""Open files with errors that the analyst can act on, and write them whole or not at all."""

import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from costscreen.common.errors import InputError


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
    """Replace the files together: none is touched until all are safely on disk."""
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.part") for path in contents}
    path = Path()
    try:
        for path in contents:
            check_replaceable(path)
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path in contents:
            drafts[path].replace(path)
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


def check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    # Windows refuses to open a file that Excel holds. Elsewhere only the lock file tells.
    path.open("r+b").close()
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(lock).exists():
            raise InputError(
                f"{path} is open in Excel or LibreOffice. Close it there and try again. "
                f"If it is not open, delete the leftover file {lock} beside it."
            )
