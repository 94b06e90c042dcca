"""Spellings of yes, no and blank, and how words and headings are compared."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.errors import InputError
from costscreen.common.phrases import some_of
from costscreen.common.types import Flags


def _words(listed: str) -> frozenset[str]:
    return frozenset(word.strip() for word in listed.split(","))


TICKS = _words("x, ✓, ✔, ☑, ☒, √")
YES = TICKS | _words("1, yes, y, true, t, checked, ticked")
NO = _words("0, no, n, false, f, unchecked, unticked, ☐")
# Pairs that are yes/no in meaning and keep their own words, "no" first.
OPPOSITES = (
    *(("negative", "positive"), ("absent", "present"), ("neg", "pos")),
    *(("no", "sí"), ("no", "si"), ("no", "sì"), ("non", "oui"), ("não", "sim")),
    *(("nein", "ja"), ("nee", "ja"), ("nej", "ja")),
)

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

# How a codebook, a value label or an outcome says that there is no answer.
_NO_ANSWER = re.compile(
    r"(?:refus(?:al|ed)|declined|missing|unknown|skipped|pending|omitted|unanswered|unassessed"
    r"|untested|inapplicable|indeterminate|incomplete|awaiting|lost to follow|prefer not"
    r"|(?:don't|do not) know|(?:unable to|not able to|could not|cannot|can't) (?:be )?"
    r"(?:assess|test|say|complete|determine|score|rate|classif|obtain)\w*"
    r"|inconclusive|undetermined|unclassified|invalid|(?:un|not )(?:evaluable|assessable|testable)"
    r"|no (?:answer|response|data|result)|not (?:yet )?(?:asked|done|tested|measured|applicable"
    r"|ascertained|administered|collected|performed|completed|assessed|screened|stated|known))\b"
    r"(?! (?:teeth|limb|care|food|meal|medic)).*|nd|dk|tb[acd]"
)

_PLAIN = str.maketrans("\u2019\u2018\u2013\u2014", "''--")
_SHORT_LIST = 64
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """What two spellings of one answer share: no case, no stray spaces, and 1 for 1.0."""
    tidy = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    whole = _WHOLE_NUMBER.fullmatch(tidy)
    if whole:
        return whole[1]
    return (tidy[:-1] if tidy[-2:-1].isalpha() and tidy[-1] == "." else tidy).translate(_PLAIN)


def means_no_answer(label: str) -> bool:
    return fold(label) in BLANKS or bool(_NO_ANSWER.fullmatch(fold(label)))


def find_answers(answers: Sequence[str], typed: Iterable[str]) -> list[int | None]:
    """The position of each typed answer: `1`, `1.0`, `yes` and `TRUE` all find a `Yes`."""
    spelled = {fold(answer): position for position, answer in enumerate(answers)}
    meant = {_meaning(answer): position for position, answer in enumerate(answers)}
    return [spelled.get(fold(text), meant.get(_meaning(text))) for text in typed]


def yes_or_no(text: str) -> bool | None:
    meaning = _meaning(text)
    return meaning == 1 if meaning in (0, 1) else None


def _meaning(text: str) -> float | str:
    word = fold(text)
    if word in YES or word in NO:
        return float(word in YES)
    try:
        return float(word)
    except ValueError:
        return word


def plain(text: str) -> str:
    """A heading as lower-case words: `ACFI_01Nutrition` becomes `acfi 1 nutrition`."""
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return " ".join(word.lstrip("0") or "0" for word in words)


def heading_words(heading: str) -> str:
    """`ResidentID`, `resident_id` and `Resident ID.` all give "resident id"."""
    return plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).replace("#", " no "))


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

    def position(self, name: str, wanted_as: str = "") -> int:
        """`wanted_as` says where the name came from, such as "the outcome"."""
        found = self.find(name)
        if found is not None:
            return found
        if close := self.closest(name):
            hint = f'Did you mean "{close}"?'
        else:
            hint = f"Choose one of its columns: {some_of(self._names)}."
        origin = f'"{name}" is named as {wanted_as}, but ' if wanted_as else ""
        raise InputError(f'{origin}{self._file} has no column "{name}". {hint}')

    def closest(self, name: str) -> str:
        close = difflib.get_close_matches(fold(name), self._positions, n=1, cutoff=0.7)
        return self._names[self._positions[close[0]]] if close else ""


def _run_together(heading: str) -> str:
    return re.sub(r"(?<=\D)[ _]|[ _](?=\D)", "", fold(heading))


def matches(texts: pa.Array, pattern: str) -> Flags:
    """Which texts match the whole pattern, in any case."""
    # Arrow compiles the pattern on every call, which a short list does not repay.
    if len(texts) <= _SHORT_LIST:
        whole = re.compile(pattern, re.I | re.S | re.A).fullmatch
        return np.array([whole(text) is not None for text in texts.to_pylist()], dtype=bool)
    found = pc.match_substring_regex(texts, f"(?is)^(?:{pattern})$")
    return found.to_numpy(zero_copy_only=False)
