"""A column of text cells, held as its distinct texts so that each is examined only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from costscreen.common.arrays import Flags, Ints

# The usual spaces, no-break and zero-width ones, and byte order marks left by pasted files.
_SPACES = " \t\r\n\x0b\x0c\x1a\u00a0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\ufeff"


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
        renumbered = (np.cumsum(used) - 1).astype(self.codes.dtype)
        kept = Cells(taken.spread(renumbered), self.texts.filter(used))
        vars(kept)["counts"] = taken.counts[used]
        return kept


def matches(texts: pa.Array, pattern: str) -> Flags:
    """Which texts match the whole pattern, in any case."""
    found = pc.match_substring_regex(texts, f"(?is)^(?:{pattern})$")
    return found.to_numpy(zero_copy_only=False)


def _encode(chunks: Sequence[pa.Array]) -> tuple[NDArray[Any], pa.StringArray]:
    encoded = pa.chunked_array([pa.array([""]), *chunks]).dictionary_encode()
    texts = encoded.chunk(0).dictionary
    codes = np.concatenate(
        [chunk.indices.to_numpy() for chunk in encoded.chunks],
        dtype=np.min_scalar_type(len(texts)),
        casting="unsafe",
    )
    return codes[1:], texts
