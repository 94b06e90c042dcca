"""A name can be typed into any column. So an answer that few rows hold is never quoted or saved."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from costscreen.records.answers import Answers
from costscreen.records.coding import CodedColumn, Fault
from costscreen.records.column import Column
from costscreen.records.records import Records, filled
from costscreen.records.words import BLANKS, NO, YES, fold
from costscreen.stats.disclosure import FEWEST

ANY_OTHER = "Any other answer"

_EVERYDAY = BLANKS | YES | NO | {"female", "male", "nil", "none", "not done", "other"}
# Too short to be anyone's name or number, or a usual code for a missing value.
_CODE = re.compile(r".{0,2}|-?\d{1,3}(?:[.,]\d{1,2})?|-?[789]+")
# In a small file, even an ordinary answer is held by few.
_RARE_SHARE = 0.05


def may_identify(text: str) -> bool:
    return fold(text) not in _EVERYDAY and not _CODE.fullmatch(fold(text))


def personal_among(records: Records, texts: Iterable[str]) -> set[str]:
    """Those of the texts that occur in the records, and are not a common answer of any column."""
    texts = [text for text in texts if may_identify(text)]
    unsettled = {fold(text) for text in texts}
    fewest, found = min(FEWEST, _RARE_SHARE * len(records)), set[str]()
    for coded in records.coded_columns:
        if not unsettled:
            break
        answers, rows = Answers(coded.cells, coded.notation), dict[str, int]()
        for word, _, count in answers.listed(answers.among(unsettled)):
            rows[word] = rows.get(word, 0) + count
        found |= rows.keys()
        if coded.column.kind != "identifier":
            unsettled -= {word for word, count in rows.items() if count >= fewest}
    return {text for text in texts if fold(text) in unsettled and fold(text) in found}


def quoted_by(column: Column) -> tuple[str, ...]:
    """What a coding may have taken from the cells. Ordered answers and a preset's were reviewed."""
    listed = column.kind == "category" and not column.instrument
    return (*column.missing_codes, *(column.levels if listed else ()))


def without_personal(records: Records, named: Iterable[str] = ()) -> Records:
    """With codings that can be shared: a category's rare answers become one, `ANY_OTHER`.

    Answers that the analyst `named` are kept.
    """
    kept = {fold(text) for text in named}
    quoted = (text for each in records.columns for text in quoted_by(each))
    personal = personal_among(records, (text for text in quoted if fold(text) not in kept))
    if not personal:
        return records
    columns = (_without(coded, personal) for coded in records.coded_columns)
    return replace(records, coded_columns=tuple(columns))


def _without(coded: CodedColumn, personal: set[str]) -> CodedColumn:
    column, values, levels = coded.column, coded.coded.copy(), coded.column.levels
    hidden = personal.intersection(quoted_by(column))
    if hidden.intersection(levels):
        kept = np.array([level not in hidden and level != ANY_OTHER for level in levels])
        known = ~np.isnan(values)
        moved = np.where(kept, kept.cumsum() - 1, kept.sum())
        values[known] = moved[values[known].astype(np.int64)]
        levels = (*compress(levels, kept), ANY_OTHER)
    codes = tuple(code for code in column.missing_codes if code not in hidden)
    return replace(coded, column=replace(column, levels=levels, missing_codes=codes), coded=values)


def with_others(coded: CodedColumn) -> tuple[CodedColumn, list[str]]:
    """New records under a coding with `ANY_OTHER`, and those answers in it that are common here.

    Where such answers are most of the column it is coded another way, and they stay unread.
    """
    if ANY_OTHER not in coded.column.levels:
        return coded, []
    unlisted, rows = coded.faults == Fault.UNLISTED, Counter[str]()
    for word, _, count in Answers(coded.cells, coded.notation).listed(unlisted):
        rows[word] += count
    answered = coded.cells.counts[filled(coded)].sum()
    common = [word for word in rows if rows[word] >= max(FEWEST, _RARE_SHARE * answered)]
    if 2 * sum(rows[word] for word in common) > answered:
        return coded, []
    values = np.where(unlisted, coded.column.levels.index(ANY_OTHER), coded.coded)
    return replace(coded, coded=values, faults=coded.faults * ~unlisted), sorted(common)
