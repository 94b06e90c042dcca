"""Find the answers that the rule for rare answers hides, and recode records without them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from costscreen.common.types import Ints
from costscreen.common.words import fold
from costscreen.privacy.rare_answers import Occurrence, numbers_residents, personal_among
from costscreen.records.coding import CodedColumn
from costscreen.records.column import ANY_OTHER, Column
from costscreen.records.records import Records


def personal_in(records: Records, texts: Iterable[str], person: Ints | None = None) -> set[str]:
    """`person` says whose each row is. Any column that numbers people is heeded as well."""
    people = partial(_ways_to_tell_people_apart, records, person)
    return personal_among(texts, people, partial(_occurrences, records))


def _occurrences(records: Records, wanted: Set[str]) -> Iterator[Occurrence]:
    # The caller drops each answer from `wanted` once it is found to be common.
    for coded in takewhile(lambda _: wanted, records.coded_columns):
        answers = coded.answers()
        quoted, spellings = answers.among(wanted), defaultdict[str, list[int]](list)
        codes = np.flatnonzero(quoted).tolist()
        for code, (word, _, _) in zip(codes, answers.listed(quoted), strict=True):
            spellings[word].append(code)
        for word, codes in spellings.items():
            rows = np.isin(coded.cells.codes, codes)
            yield Occurrence(word, rows, coded.column.kind == "identifier")


def _ways_to_tell_people_apart(records: Records, person: Ints | None) -> list[Ints]:
    """Each is equal for one person's rows. A row with no number is a person of its own."""
    rows = np.arange(len(records))
    ways = [rows if person is None else person]
    for coded in records.coded_columns:
        repeats = numbers_residents(len(coded.cells.texts), len(records))
        if coded.column.kind == "identifier" and repeats:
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
    personal = personal_in(records, (text for text in quoted if fold(text) not in kept), person)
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
