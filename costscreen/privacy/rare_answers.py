"""A name can be typed into any column. So a name, or what few people answer, is never saved."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import replace

import numpy as np
import pandas as pd

from costscreen.common.types import Ints
from costscreen.privacy.names import is_name
from costscreen.privacy.small_counts import FEWEST
from costscreen.records.answers import Answers
from costscreen.records.coding import CodedColumn
from costscreen.records.column import ANY_OTHER, Column
from costscreen.records.records import Records
from costscreen.records.words import BLANKS, NO, YES, fold

_EVERYDAY = BLANKS | YES | NO | {"female", "male", "nil", "none", "not done", "other"}
# Too short to be anyone's name or number, or a usual code for a missing value.
_CODE = re.compile(r".{0,2}|-?\d{1,3}(?:[.,]\d{1,2})?|-?[789]+")
# In a small file, even an ordinary answer is held by few.
_RARE_SHARE = 0.05
# An identifier with fewer values, or more rows to each, is of homes or staff and not of residents.
_FEWEST_NUMBERED, _MOST_ROWS_A_PERSON = 20, 50


def may_identify(text: str) -> bool:
    return fold(text) not in _EVERYDAY and not _CODE.fullmatch(fold(text))


def personal_among(records: Records, texts: Iterable[str], person: Ints | None = None) -> set[str]:
    """Those of the texts that are names, or that occur but are no column's common answer.

    `person` says whose each row is. Any column that numbers people is heeded as well.
    """
    texts = [text for text in texts if may_identify(text)]
    names = {text for text in texts if is_name(text)}
    unsettled, found = {fold(text) for text in texts if text not in names}, set[str]()
    people = _ways_to_tell_people_apart(records, person) if unsettled else []
    fewest = min([FEWEST, *(_RARE_SHARE * len(pd.unique(each)) for each in people)])
    for coded in records.coded_columns:
        if not unsettled:
            break
        answers = Answers(coded.cells, coded.notation)
        quoted, spellings = answers.among(unsettled), defaultdict[str, list[int]](list)
        for code, (word, _, _) in zip(
            np.flatnonzero(quoted).tolist(), answers.listed(quoted), strict=True
        ):
            spellings[word].append(code)
        found |= spellings.keys()
        for word, codes in spellings.items() if coded.column.kind != "identifier" else ():
            rows = np.isin(coded.cells.codes, codes)
            if all(len(pd.unique(each[rows])) >= fewest for each in people):
                unsettled.discard(word)
    return names | {text for text in texts if fold(text) in unsettled and fold(text) in found}


def _ways_to_tell_people_apart(records: Records, person: Ints | None) -> list[Ints]:
    """Each is equal for one person's rows. A row with no number is a person of its own."""
    rows = np.arange(len(records))
    ways = [rows if person is None else person]
    for coded in records.coded_columns:
        values = len(coded.cells.texts)
        repeats = values <= len(records) and _MOST_ROWS_A_PERSON * values > len(records)
        if coded.column.kind == "identifier" and repeats and values > _FEWEST_NUMBERED:
            keys = records.keys(coded.column.name)
            ways.append(np.where(keys < 0, -1 - rows, keys))
    return ways


def quoted_by(column: Column) -> tuple[str, ...]:
    """What a coding may have taken from the cells. Ordered answers and a preset's were reviewed."""
    listed = column.kind == "category" and not column.instrument
    return (*column.missing_codes, *(column.levels if listed else ()))


def without_personal(
    records: Records, named: Iterable[str] = (), person: Ints | None = None
) -> Records:
    """With codings that can be shared: a category's rare answers become one, `ANY_OTHER`.

    Answers that the analyst `named` are kept.
    """
    kept = {fold(text) for text in named}
    quoted = (text for each in records.columns for text in quoted_by(each))
    personal = personal_among(records, (text for text in quoted if fold(text) not in kept), person)
    if not personal:
        return records
    columns = (_without(coded, personal) for coded in records.coded_columns)
    return replace(records, coded_columns=tuple(columns))


def pooled(column: Column, hidden: Set[str]) -> Column:
    """The coding, with those of its answers as one."""
    if hidden.isdisjoint(column.levels):
        return column
    kept = (level for level in column.levels if level not in hidden and level != ANY_OTHER)
    aliases = ((code, ANY_OTHER if text in hidden else text) for code, text in column.aliases)
    return replace(column, levels=(*kept, ANY_OTHER), aliases=tuple(aliases))


def _without(coded: CodedColumn, personal: set[str]) -> CodedColumn:
    hidden, values = personal.intersection(quoted_by(coded.column)), coded.coded.copy()
    column = pooled(coded.column, hidden)
    if column is not coded.column:
        places = {level: at for at, level in enumerate(column.levels)}
        moved = np.array([places.get(level, places[ANY_OTHER]) for level in coded.column.levels])
        known = values >= 0
        values[known] = moved[values[known].astype(np.int64)]
    codes = tuple(code for code in column.missing_codes if code not in hidden)
    return replace(coded, column=replace(column, missing_codes=codes), coded=values)
