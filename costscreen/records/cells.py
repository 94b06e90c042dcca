"""A column of text cells, held as its distinct texts so that each is examined only once."""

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
        if any_contains(trimmed, "[\uff10-\uff19]"):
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
        return np.bincount(self.codes, minlength=len(self.texts))

    @property
    def occurring(self) -> Flags:
        """Which texts some row holds."""
        return self.counts > 0

    def spread(self, per_text: NDArray[Any]) -> NDArray[Any]:
        """From one value for each distinct text to one for each row."""
        return per_text.take(self.codes)

    def as_text(self) -> NDArray[np.object_]:
        return self.spread(self.texts.to_numpy(zero_copy_only=False))

    def take(self, rows: Ints | slice) -> "Cells":
        """These rows only, without the texts that none of them holds."""
        taken = Cells(self.codes[rows], self.texts)
        used = taken.occurring
        used[0] = True
        if used.all():
            return taken
        codes = taken.spread((np.cumsum(used) - 1).astype(self.codes.dtype))
        return Cells(codes, self.texts.filter(used))


def any_contains(texts: pa.Array, pattern: str) -> bool:
    """Whether the regular expression is found in any of the texts."""
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def ends_in(texts: pa.Array, ending: str) -> Flags:
    return pc.ends_with(texts, ending).to_numpy(zero_copy_only=False)


def ends_in_digit(texts: pa.Array) -> Flags:
    return pc.ascii_is_decimal(pc.utf8_slice_codeunits(texts, -1)).to_numpy(zero_copy_only=False)


def _encode(chunks: Sequence[pa.Array]) -> tuple[NDArray[Any], pa.StringArray]:
    """Each cell's code, and the distinct texts. A blank goes in first, so that its code is 0."""
    encoded = pa.chunked_array([pa.array([""]), *chunks]).dictionary_encode()
    texts = encoded.chunk(0).dictionary
    codes = [chunk.indices.to_numpy() for chunk in encoded.chunks]
    # The smallest type with a code to spare, which `CodedColumn.take` uses.
    return np.concatenate(codes, dtype=np.min_scalar_type(len(texts)), casting="unsafe")[1:], texts
