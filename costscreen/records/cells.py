"""A column of text cells, held as its distinct texts so that each is examined only once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from costscreen.common.types import Flags, Ints

# The usual spaces, no-break and zero-width ones, and byte order marks left by pasted files.
_SPACES = " \t\r\n\x0b\x0c\x1a\u00a0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"
# As an East Asian keyboard types digits and the marks that go with them.
_FULL_WIDTH = {ord(mark) + 0xFEE0: mark for mark in "0123456789.,+-%/:<>"}
_HEAD_ROWS = 100
_WORTH_ABRIDGING, _FEW_WORDS = 8000, 8


@dataclass(frozen=True, eq=False)
class Cells:
    """Row `i` holds `texts[codes[i]]`. Texts are trimmed and distinct, and the first is ""."""

    codes: NDArray[np.unsignedinteger[Any]]
    texts: pa.StringArray

    @staticmethod
    def of(texts: Sequence[str]) -> "Cells":
        return Cells.from_chunks([pa.array(texts, pa.string())])

    @staticmethod
    def from_chunks(chunks: Sequence[pa.Array]) -> "Cells":
        codes, texts = _encode(chunks)
        trimmed = pc.utf8_trim(texts, _SPACES)
        if re.search(rb"\xef\xbc[\x90-\x99]", run_together(trimmed)):
            trimmed = pa.array([text.translate(_FULL_WIDTH) for text in trimmed.to_pylist()])
        if not trimmed.equals(texts):
            merged, texts = _encode([trimmed])
            codes = merged[codes]
        return Cells(codes, texts)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])].as_py()

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each text."""
        if len(self.texts) <= 8:
            return np.array(
                [np.count_nonzero(self.codes == code) for code in range(len(self.texts))]
            )
        return np.bincount(self.codes, minlength=len(self.texts))

    def spread(self, per_text: NDArray[Any]) -> NDArray[Any]:
        """From one value for each distinct text to one for each row."""
        return per_text.take(self.codes)

    def as_text(self) -> NDArray[np.object_]:
        return self.spread(self.texts.to_numpy(zero_copy_only=False))

    def take(self, rows: Ints | slice) -> "Cells":
        """These rows only, without the texts that none of them holds."""
        taken = Cells(self.codes[rows], self.texts)
        used = taken.counts > 0
        used[0] = True
        if used.all():
            return taken
        if used[2:].all():
            # Usually only the heading goes, and subtracting is far quicker than looking up.
            codes = taken.codes - (taken.codes != 0)
        else:
            codes = taken.spread((np.cumsum(used) - 1).astype(self.codes.dtype))
        kept = Cells(codes, self.texts.filter(used))
        vars(kept)["counts"] = taken.counts[used]
        return kept


def run_together(texts: pa.Array) -> bytes:
    """All the texts as one string of bytes, for a quick look at which characters occur."""
    offsets, characters = _buffers(texts)
    return characters[offsets[0] : offsets[-1]].tobytes()


def ends_in(texts: pa.Array, characters: bytes) -> Flags:
    offsets, written = _buffers(texts)
    last = written.take(offsets[1:] - 1, mode="clip")
    return np.any([last == each for each in characters], axis=0) & (offsets[1:] > offsets[:-1])


def ends_in_digit(texts: pa.Array) -> Flags:
    return ends_in(texts, b"0123456789")


def _buffers(texts: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    _, offsets, characters = texts.buffers()
    starts = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return starts, np.frombuffer(characters or b" ", np.uint8)


def _single_characters(texts: pa.Array) -> bytes | None:
    """Each cell's one character, 0 for a blank. None if any cell is longer."""
    offsets, characters = _buffers(texts)
    characters = characters[offsets[0] : offsets[-1]]
    if len(characters) > len(texts) or (lengths := np.diff(offsets)).max(initial=0) > 1:
        return None
    if len(characters) == len(texts):
        return characters.tobytes()
    singles = np.zeros(len(texts), dtype=np.uint8)
    singles[lengths != 0] = characters
    return singles.tobytes()


def _encode(chunks: Sequence[pa.Array]) -> tuple[NDArray[Any], pa.StringArray]:
    # Most columns of care records are 0/1 or A-D. Below the heading, these need no hashing.
    first, *rest = chunks
    chunks = [c for c in (pa.array([""]), first[:_HEAD_ROWS], first[_HEAD_ROWS:], *rest) if len(c)]
    singles = [_single_characters(chunk) if len(chunk) > _HEAD_ROWS else None for chunk in chunks]
    letters = _distinct(b"".join(filter(None, singles)))
    longer = [_abridged(each) for each, single in zip(chunks, singles, strict=True) if not single]
    hashed = [words for words, _ in longer]
    # Arrow leaves out empty chunks, and the blank keeps this one from being empty.
    alphabet = pa.array([*(chr(letter).strip("\0") for letter in letters), ""], pa.string())
    encoded = pa.chunked_array([*hashed, alphabet]).dictionary_encode()
    texts = encoded.chunk(0).dictionary
    *indices, letter_codes = (chunk.indices.to_numpy() for chunk in encoded.chunks)
    code_of = np.zeros(256, dtype=np.min_scalar_type(len(texts)))
    code_of[letters] = letter_codes[:-1]
    in_turn = (
        codes if places is None else codes.astype(code_of.dtype).take(places)
        for codes, (_, places) in zip(indices, longer, strict=True)
    )
    parts = [
        code_of.take(np.frombuffer(single, np.uint8)) if single else next(in_turn)
        for single in singles
    ]
    return np.concatenate(parts, dtype=code_of.dtype, casting="unsafe")[1:], texts


def _abridged(texts: pa.Array) -> tuple[pa.Array, NDArray[np.uint8] | None]:
    """A few short words, such as Yes and No, and each cell's place among them; or all the cells.

    Words of up to four bytes are compared as whole numbers, three times as fast as hashing them.
    """
    offsets, characters = _buffers(texts)
    if len(texts) < _WORTH_ABRIDGING or (lengths := np.diff(offsets)).max() > 4:
        return texts, None
    padded = np.append(characters[: offsets[-1]], np.zeros(4, np.uint8))
    four_bytes = np.ndarray(len(padded) - 3, "<u4", padded, strides=(1,)).copy()
    keys = four_bytes.take(offsets[:-1]) << (32 - 8 * lengths).view(np.uint32)
    firsts = np.sort(np.unique(keys[:_HEAD_ROWS], return_index=True)[1])
    if len(firsts) > _FEW_WORDS:
        return texts, None
    places = np.zeros(len(keys), np.uint8)
    for place, key in enumerate(keys[firsts], 1):
        places += (keys == key).view(np.uint8) * np.uint8(place)
    return (texts.take(firsts), places - 1) if places.all() else (texts, None)


def _distinct(characters: bytes) -> list[int]:
    common = bytes(set(characters[:200]))
    return sorted({*common, *characters.translate(None, common)})
