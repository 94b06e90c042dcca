"""What each distinct text of a column looks like: a number, a blank or a word."""

from collections.abc import Collection
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.types import Flags, Floats
from costscreen.common.words import BLANKS, fold, matches
from costscreen.records.cells import Cells, ends_in_digit
from costscreen.records.measures import LIKE_A_MEASURE, read_measures
from costscreen.records.numbers import looks_numeric, read_numbers, without_float32_noise
from costscreen.records.table import Notation

_FOLD_ONE_BY_ONE = 200


class Answers:
    """Every array here has an entry for each of `cells.texts`."""

    def __init__(self, cells: Cells, notation: Notation) -> None:
        self.cells, self.notation = cells, notation

    @cached_property
    def numbers(self) -> Floats:
        texts = self.cells.texts
        return without_float32_noise(read_numbers(texts, self.notation.decimal), texts)

    def measures(self, unit: str = "") -> Floats:
        """`numbers`, and also bounds such as <5, and whatever can be read in this unit."""
        odd = np.isnan(self.numbers)
        if unit:
            odd |= ~ends_in_digit(self.cells.texts)
        odd[0] = False
        if not odd.any():
            return self.numbers
        odd[odd] = matches(self.cells.texts.filter(odd), LIKE_A_MEASURE)
        numbers, texts = self.numbers.copy(), self.cells.texts.filter(odd).to_pylist()
        numbers[odd] = read_measures(texts, unit, self.notation.decimal)
        return numbers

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
        blank = self._spelled(BLANKS)
        blank[0] = False
        return blank

    @cached_property
    def given(self) -> Flags:
        given = ~self.blank
        given[0] = False
        return given

    def among(self, spellings: Collection[str]) -> Flags:
        """Which texts are one of these, in any case. 999 also finds 999.000."""
        found = self._spelled(frozenset(map(fold, spellings)))
        if any(text[-1:].isdigit() for text in spellings):
            found |= np.isin(self.numbers, read_numbers(pa.array(list(spellings)), "."))
        return found

    def listed(self, which: Flags) -> list[tuple[str, str, int]]:
        """The folded text, the text and the number of rows, for each chosen text."""
        if not which.any():
            return []
        texts = (
            self.cells.texts.filter(which).to_pylist()
            if self._is_long
            else compress(self._texts, which)
        )
        counts = self.cells.counts[which].tolist()
        return [(fold(text), text, count) for text, count in zip(texts, counts, strict=True)]

    def _spelled(self, words: frozenset[str]) -> Flags:
        if not self._is_long:
            return np.array([fold(text) in words for text in self._texts])
        # A long list is of numbers, dates or names, where case is all that varies.
        found = np.zeros(len(self.cells.texts), dtype=bool)
        if words:
            coded = any(word[-1:].isdigit() for word in words)
            rows = np.flatnonzero(~ends_in_digit(self.cells.texts) | coded)
            lower = pc.ascii_lower(self.cells.texts.take(rows))
            found[rows] = pc.is_in(lower, pa.array(list(words))).to_numpy(zero_copy_only=False)
        return found

    @property
    def _is_long(self) -> bool:
        return len(self.cells.texts) > _FOLD_ONE_BY_ONE

    @cached_property
    def _texts(self) -> list[str]:
        return self.cells.texts.to_pylist()
