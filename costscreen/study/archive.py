"""The container of a study: a zip of one JSON document and the arrays that it refers to.

format.json    the format's name and version
arrays.json    the type and shape of each array
arrays.bin     their bytes, one after another
study.json     the document, with {"$array": position} for each array
"""

import io
import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.files import Stamp, open_to_read
from costscreen.common.progress import Progress

FORMAT = "costscreen study"
VERSION = 2
MOST_BYTES = {
    "format.json": 10_000,
    "arrays.json": 20_000_000,
    "study.json": 400_000_000,
    "arrays.bin": 4_000_000_000,
}

_ARRAY = "$array"
_Kind = Literal["bytes", "|b1", "|i1", "|u1", "<i2", "<i4", "<i8", "<f4", "<f8"]
# What the zip and JSON readers raise on bytes that they did not write.
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def pack(document: Any, path: Path, progress: Progress) -> bytes:
    """`document` holds dataclasses, plain values, arrays and bytes. Shared arrays are kept once."""
    arrays: dict[int, tuple[int, Any]] = {}

    def refer(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        return {_ARRAY: arrays.setdefault(id(value), (len(arrays), value))[0]}

    plain = msgspec.to_builtins(document, builtin_types=(bytes,), enc_hook=refer)
    # msgspec would write an infinite bound or an undefined figure as null.
    text = json.dumps(plain, default=refer, separators=(",", ":")).encode()
    blocks = [value for _, value in arrays.values()]
    layout = [
        ("bytes", [len(b)]) if isinstance(b, bytes) else (b.dtype.str, b.shape) for b in blocks
    ]
    _check_size(path, "study.json", len(text))
    _check_size(path, "arrays.bin", sum(memoryview(block).nbytes for block in blocks))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", msgspec.json.encode(Stamp(FORMAT, VERSION)))
        archive.writestr("study.json", text)
        archive.writestr("arrays.json", msgspec.json.encode(layout))
        with archive.open("arrays.bin", "w", force_zip64=True) as stream:
            for at, block in enumerate(blocks):
                progress(at / len(blocks))
                stream.write(block if isinstance(block, bytes) else block.tobytes())
    return content.getvalue()


def unpack(path: Path, progress: Progress) -> tuple[int, Any]:
    """The format's version, and the document as plain values with its arrays and bytes in place."""
    try:
        with open_to_read(path, ".costscreen file") as file, zipfile.ZipFile(file) as archive:
            stamp = msgspec.json.decode(_read(archive, "format.json", path), type=Stamp)
            if not stamp.is_of(Stamp(FORMAT, VERSION), path.name):
                raise damaged(path)
            arrays = _read_arrays(archive, path, progress)
            return stamp.version, json.loads(
                _read(archive, "study.json", path),
                object_hook=lambda each: arrays[each[_ARRAY]] if _ARRAY in each else each,
            )
    except _UNREADABLE as error:
        raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(
        f"{path.name} is damaged, or is not a costscreen study. Choose a .costscreen file, or an "
        "earlier copy of this one from your backups."
    )


def _check_size(path: Path, member: str, size: int) -> None:
    if size > MOST_BYTES[member]:
        raise InputError(
            f"{path.name} is too large for a study: its {member} takes {size / 1e6:,.0f} MB, and "
            f"the limit is {MOST_BYTES[member] / 1e6:,.0f} MB. Keep fewer runs in one study."
        )


def _size(archive: zipfile.ZipFile, member: str, path: Path) -> int:
    about = archive.getinfo(member)
    # Other methods unpack a whole block at once, however large it turns out to be.
    if about.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged(path)
    _check_size(path, member, about.file_size)
    return about.file_size


def _read(archive: zipfile.ZipFile, member: str, path: Path) -> bytes:
    size = _size(archive, member, path)
    with archive.open(member) as stream:
        return stream.read(size)


def _read_arrays(archive: zipfile.ZipFile, path: Path, progress: Progress) -> list[Any]:
    layout = msgspec.json.decode(
        _read(archive, "arrays.json", path), type=list[tuple[_Kind, list[int]]]
    )
    sizes = [
        math.prod(shape) * (1 if kind == "bytes" else np.dtype(kind).itemsize)
        for kind, shape in layout
    ]
    # Reading to the very end is what makes the zip reader test its checksum.
    if sum(sizes) != _size(archive, "arrays.bin", path) or min(sizes, default=0) < 0:
        raise damaged(path)
    arrays: list[Any] = []
    with archive.open("arrays.bin") as stream:
        for (kind, shape), size in zip(layout, sizes, strict=True):
            progress(len(arrays) / len(layout))
            block = stream.read(size)
            arrays.append(
                block if kind == "bytes" else np.frombuffer(block, kind).reshape(shape).copy()
            )
    return arrays
