"""Find out before a long job whether its results can be written."""

import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from costscreen.api.reading import FilePath
from costscreen.common.errors import InputError
from costscreen.common.files import check_replaceable
from costscreen.study import STUDY_SUFFIX

EXPORTED_FILES = ("curve.csv", "screen.json", "screen.xlsx", "report.pdf", "acquirer.json")


def design_outputs(folder: FilePath | None, study: FilePath | None = None) -> list[Path]:
    exported = [] if folder is None else [Path(folder, name) for name in EXPORTED_FILES]
    if study is not None and Path(study).suffix.lower() != STUDY_SUFFIX:
        raise InputError(
            f"{study} cannot hold a study. Give it a name that ends in {STUDY_SUFFIX}."
        )
    return exported if study is None else [*exported, Path(study)]


def check_outputs(outputs: Iterable[Path], inputs: Iterable[FilePath]) -> None:
    """It leaves nothing behind, not even a folder."""
    sources = list(inputs)
    for path in outputs:
        if any(_same_file(path, source) for source in sources):
            raise InputError(f"{path} is an input, and would be overwritten. Choose another name.")
        try:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Give the name of a file to write.")
            check_replaceable(path)
            folder = next(each for each in path.absolute().parents if each.exists())
            if not folder.is_dir():
                raise InputError(f"{folder} is a file, so nothing can go in it. Choose a folder.")
            _try_writing_in(folder)
        except (OSError, StopIteration) as error:
            raise InputError(
                f"{path} cannot be written ({getattr(error, 'strerror', 'no such drive')}). If it "
                "is open in Excel, close it; otherwise choose a folder that you can write to."
            ) from error


def check_new(outputs: Sequence[Path]) -> None:
    """For files that the analyst fills in, and so would not want replaced."""
    check_outputs(outputs, ())
    for path in outputs:
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name, or delete it first.")


def _try_writing_in(folder: Path) -> None:
    # Not tempfile, which on Windows tries names for ever in a folder that refuses them.
    probe = folder / f".{uuid.uuid4().hex}.part"
    probe.touch()
    probe.unlink()


def _same_file(path: Path, other: FilePath) -> bool:
    with suppress(OSError, ValueError):
        return path.samefile(other)
    return False
