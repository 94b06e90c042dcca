"""What is kept between sittings: autosaves for recovery after a crash, and the recent files.

Each running copy has a folder of its own and holds a lock on it. The system frees the lock
however the copy ends, so an unlocked folder is one that was left behind.
"""

import shutil
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from costscreen.common.errors import InputError
from costscreen.common.files import home_folder, write_file
from costscreen.study.saving import open_study, save_study
from costscreen.study.study import Study

MOST_RECENT = 10


class Autosave:
    """One copy's autosave. The disk is not touched until `save`; use one thread at a time."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or _root() / uuid.uuid4().hex
        self.file = self._folder / "study.costscreen"
        self._note = self._folder / "original.txt"
        self._fingerprint = self._folder / "fingerprint.txt"
        self._lock = FileLock(self._folder.with_suffix(".lock"), timeout=0, thread_local=False)

    @classmethod
    def left_behind(cls) -> list["Autosave"]:
        """The autosaves of copies that crashed, newest first.

        They are now this copy's: `discard` each, carry on saving to it, or `close` it.
        """
        claimed = []
        for folder in _root().glob("*/"):
            autosave = cls(folder)
            with suppress(Timeout, OSError):
                autosave._lock.acquire()
                if autosave.file.exists():
                    claimed.append(autosave)
                else:
                    autosave.discard()
        return sorted(claimed, key=lambda autosave: autosave.saved_at, reverse=True)

    @property
    def saved_at(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    @property
    def original(self) -> Path | None:
        """The file that the study belongs in, unless it was never saved."""
        with suppress(OSError, UnicodeError):
            return Path(text) if (text := self._note.read_text("utf-8")) else None
        return None

    @property
    def original_fingerprint(self) -> str:
        """That file's, as the crashed copy last knew it."""
        with suppress(OSError, UnicodeError):
            return self._fingerprint.read_text("ascii")
        return ""

    def save(self, study: Study, original: Path | None = None, fingerprint: str = "") -> None:
        try:
            if not self._lock.is_locked:
                self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock.acquire()
        except OSError as error:
            raise InputError(
                f"The study could not be autosaved in {self._folder.parent} ({error.strerror}). "
                "Save it yourself, and often."
            ) from error
        # If this is cut short, a study must not be offered in place of another study's file.
        if original != self.original:
            write_file(self._note, b"")
        save_study(study, self.file, overwrite=True)
        if fingerprint != self.original_fingerprint:
            write_file(self._fingerprint, fingerprint.encode())
        if original and original != self.original:
            write_file(self._note, str(original.absolute()).encode(errors="replace"))

    def recover(self) -> Study:
        return open_study(self.file)

    def discard(self) -> None:
        """Call it once the study is saved, and on a clean exit. Saving again is allowed."""
        if self._lock.is_locked:
            shutil.rmtree(self._folder, ignore_errors=True)
            self.close()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def close(self) -> None:
        """Leave the autosave to be offered at the next start."""
        self._lock.release()


def _root() -> Path:
    return home_folder() / "autosave"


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
