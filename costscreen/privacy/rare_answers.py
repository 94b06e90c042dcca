"""A name can be typed into any column. So a name, or what few people answer, is never saved."""

import re
from collections.abc import Callable, Iterable, Set
from typing import NamedTuple

import pandas as pd

from costscreen.common.types import Flags, Ints
from costscreen.common.words import BLANKS, NO, YES, fold
from costscreen.privacy.names import is_name
from costscreen.privacy.small_counts import FEWEST

_EVERYDAY = BLANKS | YES | NO | {"female", "male", "nil", "none", "not done", "other"}
# Too short to be anyone's name or number, or a usual code for a missing value.
_CODE = re.compile(r".{0,2}|-?\d{1,3}(?:[.,]\d{1,2})?|-?[789]+")
# In a small file, even an ordinary answer is held by few.
_RARE_SHARE = 0.05
# An identifier with fewer values, or more rows to each, is of homes or staff and not of residents.
_FEWEST_NUMBERED, _MOST_ROWS_A_PERSON = 20, 50


def may_identify(text: str) -> bool:
    return fold(text) not in _EVERYDAY and not _CODE.fullmatch(fold(text))


class Occurrence(NamedTuple):
    """Where one column holds an answer."""

    # Folded.
    answer: str
    rows: Flags
    in_identifier: bool


def personal_among(
    texts: Iterable[str],
    people: Callable[[], list[Ints]],
    occurrences: Callable[[Set[str]], Iterable[Occurrence]],
) -> set[str]:
    """Those of the texts that are names, or that occur but are no column's common answer.

    `people` gives every way to tell whose each row is, and an answer must be common by all.
    """
    texts = [text for text in texts if may_identify(text)]
    names = {text for text in texts if is_name(text)}
    unsettled, found = {fold(text) for text in texts if text not in names}, set[str]()
    ways = people() if unsettled else []
    fewest = min([FEWEST, *(_RARE_SHARE * len(pd.unique(each)) for each in ways)])
    for answer, rows, in_identifier in occurrences(unsettled):
        found.add(answer)
        if not in_identifier and all(len(pd.unique(each[rows])) >= fewest for each in ways):
            unsettled.discard(answer)
    rare = unsettled & found
    return names | {text for text in texts if fold(text) in rare}


def numbers_residents(different: int, rows: int) -> bool:
    """Whether an identifier with this many values brings one resident's rows together."""
    return _FEWEST_NUMBERED < different <= rows < _MOST_ROWS_A_PERSON * different


def is_common(rows: int, among: int) -> bool:
    return rows >= max(FEWEST, _RARE_SHARE * among)
