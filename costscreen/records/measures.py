"""Numbers with something attached: `<5`, `90+`, `135 lb`, `9 st 4 lb`, `8/30`, `120/86` and `1:03`.

A column's `unit` says which: a unit's name, "/30" for a score, `PRESSURE` or `DURATION`. With "%",
71% is 71 and not 0.71. A bound is read as its number in any column.
"""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from costscreen.common.types import Floats
from costscreen.records.numbers import read_numbers
from costscreen.records.plan import DecimalMark

PRESSURE, DURATION = "/", ":"

# A short text with a digit in it. No other is worth taking apart.
LIKE_A_MEASURE = r"[^\d]{0,10}\d.{0,20}"
_NUMBER = r"-?\d[\d.,]*"
_BOUND = re.compile(
    rf"(?:[<>]=?|[≤≥]|under|over|less than|more than) ?({_NUMBER}.*)"
    rf"|({_NUMBER}) ?(?:\+|(?:or|and) (?:more|over|older|above|less|under))"
)
_WITH_UNIT = re.compile(rf"({_NUMBER}) ?((?:[^\W\d]|[%°])[\w/%°^]*)\.?")
_OUT_OF = re.compile(rf"({_NUMBER})(?: ?/ ?| (?:out )?of )(\d+)(?: ?mmhg)?")
_IN_TWO_UNITS = re.compile(r"""(\d+) ?([a-z']+) ?(\d+(?:\.\d+)?) ?([a-z"]+)""")
_CLOCK = re.compile(r"\d+(?::[0-5]\d){1,2}(?:\.\d+)?")
# What each unit measures, and its size. Any other unit is read only where the whole column has it.
_SIZES: dict[str, dict[str, float]] = {
    "mass": {"kg kgs": 1, "g": 0.001, "lb lbs pounds": 0.45359237, "st": 6.35029318},
    "length": {"cm": 1, "mm": 0.1, "m": 100, 'in inches "': 2.54, "ft '": 30.48},
    "time": {"s sec secs seconds": 1, "min mins minutes": 60, "h hr hrs hours": 3600},
    "days": {"day days": 1, "week weeks": 7, "month months": 30.4375, "year years yrs": 365.25},
}
_UNITS = {
    name: (quantity, size)
    for quantity, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}


def read_measures(texts: Iterable[str], unit: str, decimal: DecimalMark) -> Floats:
    """In that unit. NaN for what is not a number, or is in a unit that cannot be converted."""
    parts = [_split(text, unit) for text in texts]
    numbers = read_numbers(pa.array(["", *(number for number, _ in parts)]), decimal)[1:]
    return np.round(numbers * [factor for _, factor in parts], 10)


def unit_of(texts: Iterable[tuple[str, int]]) -> str:
    """The form that most of these (text, rows) share, if there is one."""
    units, below = Counter[str](), Counter[str]()
    for written, rows in texts:
        text = _unbounded(written)
        if found := _OUT_OF.fullmatch(text):
            below[found[2]] += rows
        elif _CLOCK.fullmatch(text):
            units[DURATION] += rows
        elif (found := _IN_TWO_UNITS.fullmatch(text)) and found[4] in _UNITS:
            units[found[4].replace('"', "in")] += rows
        elif found := _WITH_UNIT.fullmatch(text):
            units[found[2]] += rows
    if len(below) == 1:
        units[f"/{min(below)}"] = below.total()
    elif below and 2 * sum(rows for n, rows in below.items() if 30 < int(n) < 160) > below.total():
        units[PRESSURE] = below.total()
    # One letter is as likely to be part of a code, such as room 12A.
    named = [unit for unit in sorted(units) if unit in _UNITS or not re.fullmatch("[a-z]", unit)]
    return max(named, key=units.__getitem__, default="")


def how_read(unit: str) -> str:
    if unit == PRESSURE:
        return "120/80 is read as its first number, 120"
    if unit == DURATION:
        return "a time is read in its smallest unit, so 1:03 is 63"
    if unit.startswith("/"):
        return f"a score such as 1{unit} is read as 1"
    return f"numbers are read in {unit}"


def _unbounded(text: str) -> str:
    text = text.casefold()
    found = _BOUND.fullmatch(text)
    return found[1] or found[2] if found else text


def _split(written: str, unit: str) -> tuple[str, float]:
    """The text of the number, and what to multiply it by."""
    text = _unbounded(written)
    if unit == DURATION and _CLOCK.fullmatch(text):
        *larger, last = text.split(":")
        return "1", float(last) + sum(int(n) * 60**at for at, n in enumerate(larger[::-1], 1))
    if (found := _OUT_OF.fullmatch(text)) and unit in (PRESSURE, f"/{found[2]}"):
        return found[1], 1
    if unit and (found := _IN_TWO_UNITS.fullmatch(text)):
        first = "min" if found[2] == "m" and found[4].startswith("s") else found[2]
        whole = int(found[1]) * _factor(first, unit)
        return "1", whole + float(found[3]) * _factor(found[4], unit)
    # "1st" is a rank, and not a stone.
    if unit and (found := _WITH_UNIT.fullmatch(text)) and not text.endswith("1st"):
        return found[1], _factor(found[2], unit)
    return text, 1


def _factor(given: str, wanted: str) -> float:
    theirs, ours = (_UNITS.get(name, (name, 1)) for name in (given, wanted))
    return theirs[1] / ours[1] if theirs[0] == ours[0] else np.nan
