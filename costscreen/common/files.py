"""Write files whole or not at all."""

import os
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from costscreen.common.errors import InputError


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Replace the files together: none is touched until all are safely on disk."""
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.part") for path in contents}
    path = Path()
    try:
        for path in contents:
            _check_replaceable(path)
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


def _check_replaceable(path: Path) -> None:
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
