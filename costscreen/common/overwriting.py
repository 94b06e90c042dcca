"""The one guard on what may be written where. Call it before a long job, and again to write.

An input is never replaced. An output of ours may be. Anything else needs `overwrite`.
"""

import csv
import hashlib
import io
import os
import re
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from costscreen.common.errors import InputError
from costscreen.common.files import check_replaceable

_ANOTHER_STUDY = "holds a different study"
_NOT_OURS = "already exists, and is not an output of costscreen"
_EDITED = "was edited since costscreen wrote it"

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_HEAD_BYTES = 8192
_SCREEN = re.compile(rb'\{\s*"format": *"costscreen screen"')
_CURVE = b"method,mean_cost,sensitivity,specificity,auc,chosen,budget,"
_RESULTS = ["result", "risk", "cost", "asked"]
_MORE_RESULTS = {"score", "next", "likeliest", "row", "problem", "ranked", "unlike_anyone"}


_PROPERTIES, _END = "docProps/core.xml", b"</cp:coreProperties>"
_SEAL = re.compile(rb"costscreen:([0-9a-f]{64})")
_FIRST_SHEETS = re.compile(rb'<sheets><sheet name="(Specification|Results|Accuracy and cost|Cost)"')
_MOST_BYTES = 100_000


class WouldOverwrite(InputError):
    """Writing would lose somebody's work. `loss` says whose, for the window to ask about."""

    def __init__(self, loss: str) -> None:
        super().__init__(f"{loss} Choose another name, or overwrite it.", "--overwrite")
        self.loss = loss


def check_outputs(
    outputs: Iterable[Path], inputs: Iterable[str | os.PathLike[str]] = (), overwrite: bool = False
) -> None:
    """It leaves nothing behind, not even a folder."""
    sources, losses = list(inputs), []
    for path in outputs:
        if any(same_file(path, source) for source in sources):
            raise InputError(f"{path} is an input, and would be overwritten. Choose another name.")
        try:
            _check_writable(path)
            if not overwrite and (loss := _loss(path)):
                losses.append(f"{path} {loss}.")
        except (OSError, StopIteration) as error:
            raise InputError(
                f"{path} cannot be written ({getattr(error, 'strerror', 'no such drive')}). If it "
                "is open in Excel, close it; otherwise choose a folder that you can write to."
            ) from error
    if losses:
        raise WouldOverwrite(" ".join(losses))


def check_new(outputs: Iterable[Path], overwrite: bool = False, inputs: Iterable[str] = ()) -> None:
    """For files that the analyst fills in, so that even one of ours may hold their work."""
    paths = list(outputs)
    check_outputs(paths, inputs, overwrite=True)
    if not overwrite and (taken := [path for path in paths if path.exists()]):
        raise WouldOverwrite(" ".join(f"{path} already exists." for path in taken))


def is_study(path: Path) -> bool:
    with suppress(OSError, *_DAMAGED):
        if path.is_file():
            with zipfile.ZipFile(path) as archive:
                return "study.json" in archive.namelist()
    return False


def same_file(path: Path, other: str | os.PathLike[str]) -> bool:
    with suppress(OSError, ValueError):
        return path.samefile(other)
    return False


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    check_replaceable(path)
    folder = next(each for each in path.absolute().parents if each.exists())
    if not folder.is_dir():
        raise InputError(f"{path} could not be written: {folder} is a file. Choose a folder.")
    # Not tempfile, which on Windows tries names for ever in a folder that refuses them.
    probe = folder / f".{uuid.uuid4().hex}.part"
    probe.touch()
    probe.unlink()


def _loss(path: Path) -> str:
    """Why the file must not be replaced unasked. Empty if it may be."""
    if not path.exists():
        return ""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"PK"):
        return _loss_of_archive(path)
    if head.startswith(b"%PDF"):
        content = path.read_bytes()
        # A reader that adds comments or a signature appends a second ending, or signs its name.
        as_written = content.count(b"\n%%EOF") == 1 and b"/Producer (ReportLab" in content
        if b"/Creator (costscreen)" in content:
            return "" if as_written else _EDITED
    is_ours = not head or _SCREEN.match(head) or head.startswith(_CURVE) or _heads_results(head)
    return "" if is_ours else _NOT_OURS


def _loss_of_archive(path: Path) -> str:
    if is_study(path):
        return _ANOTHER_STUDY
    with suppress(*_DAMAGED), zipfile.ZipFile(path) as archive:
        if _is_our_workbook(archive):
            return "" if _is_as_written(archive) else _EDITED
    return _NOT_OURS


def _heads_results(head: bytes) -> bool:
    """A column of the analyst's own, such as notes, makes the file theirs."""
    with suppress(csv.Error, StopIteration):
        headings = next(csv.reader(head.decode("utf-8-sig", "replace").splitlines(keepends=True)))
        ours = headings if headings[:1] == _RESULTS[:1] else headings[1:]
        return ours[:4] == _RESULTS and "row" in ours and set(ours[4:]) <= _MORE_RESULTS
    return False


def sealed_workbook(parts: Mapping[str, bytes]) -> bytes:
    """Zip the parts, with their digest as the identifier. It tells whether they were edited."""
    digest = _digest((name, zlib.crc32(content)) for name, content in parts.items())
    seal = b"<dc:identifier>costscreen:%b</dc:identifier>" % digest
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in parts.items():
            archive.writestr(
                name, content.replace(_END, seal + _END) if name == _PROPERTIES else content
            )
    return file.getvalue()


def _is_our_workbook(archive: ZipFile) -> bool:
    return bool(
        _SEAL.search(_part(archive, _PROPERTIES))
        or b">costscreen</dc:creator>" in _part(archive, _PROPERTIES)
        or _is_as_first_released(archive)
    )


def _is_as_written(archive: ZipFile) -> bool:
    if seal := _SEAL.search(_part(archive, _PROPERTIES)):
        return seal[1] == _digest((part.filename, part.CRC) for part in archive.infolist())
    return _is_as_first_released(archive)


def _is_as_first_released(archive: ZipFile) -> bool:
    """0.1.0 wrote no seal, but marked its parts as Excel, LibreOffice and openpyxl do not."""
    return (
        b"Openpyxl" in _part(archive, "docProps/app.xml")
        and all(part.external_attr == 0o600 << 16 for part in archive.infolist())
        and bool(_FIRST_SHEETS.search(_part(archive, "xl/workbook.xml")))
    )


def _digest(checksums: Iterable[tuple[str, int]]) -> bytes:
    listed = sorted(each for each in checksums if each[0] != _PROPERTIES)
    return hashlib.sha256(repr(listed).encode()).hexdigest().encode()


def _part(archive: ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        return b""
    with archive.open(name) as part:
        return part.read(_MOST_BYTES)
