"""The usual spellings of yes, no and blank, and how two spellings are compared."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from costscreen.common.errors import InputError


def _words(listed: str) -> frozenset[str]:
    return frozenset(word.strip() for word in listed.split(","))


TICKS = _words("x, ✓, ✔, ☑, ☒, √")
YES = TICKS | _words("1, yes, y, true, t, checked, ticked")
NO = _words("0, no, n, false, f, unchecked, unticked, ☐")
# Pairs that are yes/no in meaning and keep their own words, "no" first.
OPPOSITES = (("negative", "positive"), ("absent", "present"), ("neg", "pos"))

# Somebody tried and could not find out. On a part-filled form that differs from a blank.
UNKNOWN = _words(
    "unknown, unk, not known, don't know, don\u2019t know, dont know, do not know, unobtainable, "
    "refused, declined"
)
NOT_APPLICABLE = _words("inapplicable, not applicable")
# "None" and "Nil" are clinical answers, so they are not here.
BLANKS = (
    UNKNOWN
    | NOT_APPLICABLE
    | _words(
        ", na, n/a, n.a, n.a., \u2013, \u2014, "
        "<na>, nan, nat, null, \\n, ?, ??, -, --, ., missing, "
        "blank, (blank), not stated, not recorded, not assessed, not answered, not available, "
        "no data, #n/a, #null!, #div/0!, #value!, #ref!, #num!, #name?"
    )
)

_PLAIN = str.maketrans("\u2019\u2018\u2013\u2014", "''--")
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """What two spellings of one answer share: no case, no stray spaces, and 1 for 1.0."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    whole = _WHOLE_NUMBER.fullmatch(plain)
    if whole:
        return whole[1]
    return (plain[:-1] if plain[-2:-1].isalpha() and plain[-1] == "." else plain).translate(_PLAIN)


def says_unknown(text: str) -> bool:
    return fold(text) in UNKNOWN


def heading_words(heading: str) -> str:
    """`ResidentID`, `resident_id` and `Resident ID.` all give "resident id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).replace("#", " no ")
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


class Headings:
    """Finds a column by name, forgiving case, spaces and underscores."""

    def __init__(self, names: Sequence[str], file: str) -> None:
        self._names, self._file = names, file
        self._positions = {fold(name): position for position, name in enumerate(names)}
        run_together = Counter(_run_together(name) for name in names)
        self._loosely = {
            key: position
            for position, name in enumerate(names)
            if run_together[key := _run_together(name)] == 1
        }

    def find(self, name: str) -> int | None:
        found = self._positions.get(fold(name))
        return self._loosely.get(_run_together(name)) if found is None else found

    def position(self, name: str) -> int:
        found = self.find(name)
        if found is not None:
            return found
        if close := self.closest(name):
            hint = f'Did you mean "{close}"?'
        else:
            hint = f"Choose one of its columns: {some_of(self._names)}."
        raise InputError(f'{self._file} has no column "{name}". {hint}')

    def closest(self, name: str) -> str:
        close = difflib.get_close_matches(fold(name), self._positions, n=1, cutoff=0.7)
        return self._names[self._positions[close[0]]] if close else ""


def _run_together(heading: str) -> str:
    return re.sub(r"(?<=\D)[ _]|[ _](?=\D)", "", fold(heading))


def some_of(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def rows_named(numbers: Sequence[int]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {some_of(numbers)}"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
