"""Tell a variable's codes (refused, don't know) from its answers, by a codebook or by the values.

CDC puts them above every real answer, as one digit repeated: 7 and 9, 77 and 99, and so on, and
now and then 666 or 888 for an answer that is off the scale. The same numbers are real elsewhere.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.types import Floats
from costscreen.records.plan import Source
from costscreen.records.reading.files import read_table

REFUSED_OR_UNKNOWN = frozenset(float(digit * width) for digit in "79" for width in range(1, 8))
OFF_THE_SCALE = frozenset(float(digit * width) for digit in "568" for width in range(2, 8))
# A code stands at least this many times above the largest real answer.
CLEAR_GAP = 1.5

CODEBOOK_NAME = "codebook.csv"
_HEADINGS = ("table", "variable", "codes")
# "1=Yes (n=521) [skip to DIQ159]" or "0 to 84=Range of Values (n=10178)".
_ENTRY = re.compile(r"\s*(?:[-\d.]+ to )?(-?\d+(?:\.\d+)?)\s*=\s*(.*?)\s*(?:\(n=.*|\[skip.*)?")
_NO_ANSWER = re.compile(r"\b(?:refused|don.?t know|do not know|dk)\b")


@dataclass(frozen=True)
class Codes:
    """What is known of one variable in one file."""

    missing: frozenset[float] = frozenset()
    # Values that may be either codes or answers.
    doubtful: frozenset[float] = frozenset()
    # Whether 1 is yes and 2 is no, where a codebook says.
    yes_no: bool | None = None


def codes_by_rule(values: Floats) -> Codes:
    """For an interview variable. `values` are one file's, with NaN for a blank."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    seen = dict(zip(distinct.tolist(), counts.tolist(), strict=True))
    plain = [value for value in seen if value not in REFUSED_OR_UNKNOWN | OFF_THE_SCALE]
    top = max(plain, default=0.0)
    above = [value for value in seen if value > top]
    wide = [value for value in above if value > 9]
    if not wide:
        return _one_digit(seen, top, set(above))
    # The codes of a variable are all of one width, so a narrower 7 or 77 is an answer.
    width = len(f"{wide[-1]:.0f}")
    widest = {value for value in wide if value >= 10 ** (width - 1)}
    top = max([top, *(value for value in above if value not in widest)])
    clear = {value for value in widest if value >= CLEAR_GAP * top and (top or width > 2)}
    doubtful = (widest - clear) & REFUSED_OR_UNKNOWN
    return Codes(frozenset(clear), frozenset(doubtful))


def _one_digit(seen: dict[float, int], top: float, above: set[float]) -> Codes:
    rare = all(seen[value] <= sum(seen.values()) / 5 for value in above)
    if 0 < top <= 5 and (rare or 7 not in above):
        return Codes(frozenset(above))
    # A 7 that is as common as its neighbour carries the scale on, as in days a week.
    if top == 6 and above == {7} and seen[7] >= max(20, seen[6] / 2):
        return Codes()
    return Codes(doubtful=frozenset(above))


def read_codebook(path: Path) -> dict[tuple[str, str], Codes]:
    """By CDC's name for the file (DEMO_D) and the variable, from a row for each."""
    table = read_table(Source(str(path)))
    if not all(heading in table for heading in _HEADINGS):
        raise InputError(f"{path.name} needs the headings {', '.join(_HEADINGS)}.")
    rows = zip(*(table.text(heading).tolist() for heading in _HEADINGS), strict=True)
    return {
        (file.upper(), variable.upper()): _codes(meanings)
        for file, variable, listed in rows
        if (meanings := _meanings(listed))
    }


def _meanings(listed: str) -> dict[float, str]:
    """A range goes by its upper end."""
    entries = (_ENTRY.fullmatch(entry) for entry in " ".join(listed.split()).split("|"))
    return {float(entry[1]): entry[2].lower() for entry in entries if entry}


def _codes(meanings: dict[float, str]) -> Codes:
    missing = {
        code for code in meanings.keys() & REFUSED_OR_UNKNOWN if _NO_ANSWER.search(meanings[code])
    }
    odd = {code for code in meanings.keys() & OFF_THE_SCALE if "range of" not in meanings[code]}
    answers = {code: words for code, words in meanings.items() if code not in missing | odd}
    missing |= {code for code in odd if code >= CLEAR_GAP * max(answers, default=code)}
    first_words = {code: re.split(r"\W", words)[0] for code, words in answers.items()}
    return Codes(frozenset(missing), yes_no=first_words == {1: "yes", 2: "no"})
