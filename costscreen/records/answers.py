"""What each distinct text of a column looks like: a number, a blank or a word."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.arrays import Flags, Floats
from costscreen.records.cells import Cells
from costscreen.records.numbers import looks_numeric, read_numbers
from costscreen.records.table import Notation
from costscreen.records.words import BLANKS, fold

_FOLD_ONE_BY_ONE = 2000


class Answers:
    """Every array here has an entry for each of `cells.texts`."""

    def __init__(self, cells: Cells, notation: Notation) -> None:
        self.cells, self.notation = cells, notation

    @cached_property
    def numbers(self) -> Floats:
        return read_numbers(self.cells.texts, self.notation.decimal)

    @cached_property
    def numeric(self) -> Flags:
        """Numbers, including those written with the other decimal mark."""
        numeric = ~np.isnan(self.numbers)
        rest = np.flatnonzero(~numeric)[1:]
        if len(rest):
            numeric[rest] = looks_numeric(self.cells.texts.take(rest))
        return numeric

    @cached_property
    def blank(self) -> Flags:
        """Words such as MISSING, which usually stand for no answer."""
        return self.among(BLANKS)

    @cached_property
    def given(self) -> Flags:
        given = ~self.blank
        given[0] = False
        return given

    def among(self, spellings: Collection[str]) -> Flags:
        found = np.zeros(len(self.cells.texts), dtype=bool)
        if not spellings:
            return found
        words = spellings if spellings is BLANKS else {fold(text) for text in spellings}
        positions, folded = self._words
        if isinstance(folded, list):
            found[positions] = [word in words for word in folded]
        else:
            found[positions] = pc.is_in(folded, pa.array(list(words), pa.string())).to_numpy(False)
        if spellings is not BLANKS and any(word[-1:].isdigit() for word in words):
            found |= np.isin(self.numbers, read_numbers(pa.array(list(words)), "."))
        return found

    def listed(self, which: Flags) -> Iterator[tuple[str, str, int]]:
        """The folded text, the text and the number of rows, for each chosen text."""
        texts = self.cells.texts
        for position in np.flatnonzero(which).tolist():
            text = texts[position].as_py()
            yield fold(text), text, int(self.cells.counts[position])

    @cached_property
    def _words(self) -> tuple[np.ndarray, list[str] | pa.Array]:
        """The texts that are not numbers, folded. Long lists of names need only lower case."""
        positions = np.flatnonzero(np.isnan(self.numbers))[1:]
        texts = self.cells.texts.take(positions)
        if len(texts) > _FOLD_ONE_BY_ONE:
            return positions, pc.utf8_lower(texts)
        return positions, [fold(text) for text in texts.to_pylist()]
