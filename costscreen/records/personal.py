"""A name can be typed into any column. So an answer that few rows hold is never quoted or saved."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from costscreen.records.answers import Answers
from costscreen.records.coding import CodedColumn
from costscreen.records.column import Column
from costscreen.records.records import Records
from costscreen.records.words import BLANKS, NO, YES, fold
from costscreen.stats.disclosure import FEWEST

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


def without_personal(records: Records) -> Records:
    """With codings that can be shared. A rare answer is blank, as it will be to a saved screen."""
    personal = personal_among(records, (t for each in records.columns for t in quoted_by(each)))
    if not personal:
        return records
    columns = (_without(coded, personal) for coded in records.coded_columns)
    return replace(records, coded_columns=tuple(columns))


def _without(coded: CodedColumn, personal: set[str]) -> CodedColumn:
    column, values = coded.column, coded.coded.copy()
    hidden = personal.intersection(quoted_by(column))
    kept = np.array([level not in hidden for level in column.levels], bool)
    if not kept.all():
        known = ~np.isnan(values)
        values[known] = np.where(kept, kept.cumsum() - 1, np.nan)[values[known].astype(np.int64)]
    levels = tuple(compress(column.levels, kept))
    codes = tuple(code for code in column.missing_codes if code not in hidden)
    return replace(coded, column=replace(column, levels=levels, missing_codes=codes), coded=values)
