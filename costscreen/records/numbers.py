"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, $12, 45%."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.types import Flags, Floats
from costscreen.common.words import matches
from costscreen.records.cells import any_contains, ends_in
from costscreen.records.plan import DecimalMark

_FEW, _MANY = 30, 5000
# Longer than any number that single precision holds.
_NOISY_LENGTH = 13
# One unit for each quantity, so that a column which mixes kg and lb has bad cells.
_UNITS = "%|€|kg|cm|mmhg|bpm|years?|yrs"
_MINUS = "\u2212"
_GAPS = " '\u2019\u00a0\u202f\u2009"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GAPS}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?"
    return rf"'?[+\-{_MINUS}]?(?:[$€£]\s?)?{digits}(?:[{_GAPS}]?(?:{_UNITS}))?"


_WRITTEN_WITH = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def read_numbers(texts: pa.Array, decimal: DecimalMark) -> Floats:
    """NaN for what is not a number. With no decimal mark, also for 1,234 and 1.234."""
    if not decimal:
        point, comma = read_numbers(texts, "."), read_numbers(texts, ",")
        return np.where(
            np.isnan(point) | np.isnan(comma) | (point == comma), np.fmin(point, comma), np.nan
        )
    numbers = np.full(len(texts), np.nan)
    if not any_contains(texts[:_MANY], r"\d") and not any_contains(texts[_MANY:], r"\d"):
        return numbers
    # The cast refuses any other text, but slowly, so it is tried only after a plain start.
    if decimal == "." and not texts[0].as_py() and not any_contains(texts[:_MANY], r"[^\d.e-]"):
        with suppress(pa.ArrowInvalid):
            numbers[1:] = texts[1:].cast(pa.float64()).to_numpy()
            return np.where(np.isinf(numbers), np.nan, numbers)
    plain = matches(texts, r"-?\d+(?:\.\d+)?" if decimal == "." else r"-?\d+")
    numbers[plain] = texts.filter(plain).cast(pa.float64()).to_numpy()
    rest = np.flatnonzero(~plain)
    dressed = rest[matches(texts.take(rest), _WRITTEN_WITH[decimal])]
    if len(dressed):
        bare = pc.replace_substring(texts.take(dressed), _MINUS, "-")
        bare = pc.replace_substring_regex(bare, rf"(?i){_UNITS}|[^0-9e{decimal}\-]", "")
        numbers[dressed] = pc.replace_substring(bare, ",", ".").cast(pa.float64()).to_numpy()
        # As Excel holds it, so that a workbook and the CSV saved from it agree.
        percent = dressed[ends_in(texts.take(dressed), "%")]
        numbers[percent] = [float(f"{number / 100:.15g}") for number in numbers[percent]]
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def looks_numeric(texts: pa.Array) -> Flags:
    """Which texts are numbers under either decimal mark."""
    return matches(texts, "|".join(_WRITTEN_WITH.values()))


def decimal_mark_of(columns: Iterable[pa.Array]) -> DecimalMark:
    """The mark that most columns of numbers can only have been written with."""
    votes = sum(_vote(texts[1:_FEW]) or _vote(texts[1:_MANY]) for texts in columns)
    return "." if votes > 0 else "," if votes < 0 else ""


def _vote(texts: pa.Array) -> int:
    """1 for a point, -1 for a comma, and 0 for a column that does not tell."""
    if not any_contains(texts, r"[.,]\d"):
        return 0
    point, comma = (matches(texts, _WRITTEN_WITH[mark]) for mark in ".,")
    return int(np.sign(point.sum() - comma.sum())) if 2 * (point | comma).sum() >= len(texts) else 0


def without_float32_noise(numbers: Floats, texts: pa.Array) -> Floats:
    """0.2 for 0.20000000298023224, where a column was kept in single precision, as by Stata."""
    if pc.max(pc.binary_length(texts[:_MANY])).as_py() < _NOISY_LENGTH:
        return numbers
    with np.errstate(over="ignore"):
        single = numbers.astype(np.float32)
    if not np.array_equal(single, numbers, equal_nan=True):
        return numbers
    return pa.array(single).cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
