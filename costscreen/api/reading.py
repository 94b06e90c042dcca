"""Records from a path, a plan or a data frame, typed as the caller says."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, get_args

import msgspec
import pandas as pd

from costscreen.common.errors import InputError
from costscreen.common.progress import Progress
from costscreen.records import Column, ImportPlan, Kind, Records, Source, Table, fold
from costscreen.records.prepare import as_plan
from costscreen.records.reading.frames import table_from_frame
from costscreen.study import load_records, load_tables

FilePath = str | os.PathLike[str]
GivenRecords: TypeAlias = FilePath | Source | ImportPlan | pd.DataFrame
# "category", or with its answers in order: "ordered:Nil|Low|High".
Types = Mapping[str, str]
# The codes that mean "no answer", by column. The column "*" is every column.
MissingCodes = Mapping[str, object]

FRAME_NAME = "the data frame"


def plan_of(given: GivenRecords) -> ImportPlan:
    return ImportPlan(Source(FRAME_NAME)) if isinstance(given, pd.DataFrame) else as_plan(given)


def several(given: object) -> list[Any]:
    """One value, or a list of them, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


class Import:
    """A plan that is refined step by step, over tables that are read once."""

    def __init__(self, given: GivenRecords, progress: Progress) -> None:
        self.plan = plan_of(given)
        if isinstance(given, pd.DataFrame):
            self._tables: tuple[Table, ...] = (
                table_from_frame(_with_named_index(given), FRAME_NAME, progress),
            )
        else:
            self._tables = load_tables(self.plan, progress)

    def records(self) -> Records:
        return load_records(self.plan, tables=self._tables)

    def every_row(self, with_age: bool = True) -> Records:
        """Before the steps that rely on the columns' final types."""
        age = self.plan.age if with_age else None
        plan = replace(self.plan, age=age, filters=(), latest=None)
        return load_records(plan, tables=self._tables)

    def set_columns(self, columns: Iterable[Column]) -> None:
        merged = {fold(column.name): column for column in (*self.plan.columns, *columns)}
        self.plan = replace(self.plan, columns=tuple(merged.values()))

    def set_types(self, types: Types) -> None:
        if types:
            found = self.every_row(with_age=False)
            self.set_columns(_typed(found.column(name), text) for name, text in types.items())

    def set_missing(self, missing: MissingCodes) -> None:
        for name, given in missing.items():
            found = self.every_row(with_age=False)
            codes = [str(code) for code in several(given)]
            answers = [column for column in found.columns if column.kind != "identifier"]
            columns = answers if name == "*" else [found.column(name)]
            self.set_columns(_with_codes(column, codes) for column in columns)


def _with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index such as the resident's number is a column too."""
    names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(names) if names else frame


def _typed(column: Column, text: str) -> Column:
    word, _, listed = text.partition(":")
    kinds = [kind.replace("_", "-") for kind in get_args(Kind)]
    levels = tuple(level.strip() for level in listed.split("|")) if listed else ()
    try:
        kind = msgspec.convert(word.strip().lower().replace("-", "_").replace("/", "_"), Kind)
    except msgspec.ValidationError as error:
        raise InputError(
            f'"{column.name}" cannot be of the type "{word}". Choose from: {", ".join(kinds)}.'
        ) from error
    distinct = len({fold(level) for level in levels if level}) == len(levels)
    suited = kind in ("ordered", "category") or (kind == "yes_no" and len(levels) == 2)
    if levels and not (distinct and suited):
        raise InputError(
            f'The answers "{listed}" do not suit "{column.name}". List different answers, joined '
            'by "|": lowest first for ordered, and the no then the yes for yes-no.'
        )
    named = {fold(level) for level in levels}
    codes = tuple(code for code in column.missing_codes if fold(code) not in named)
    if kind == column.kind and not levels:
        return column
    return replace(column, kind=kind, levels=levels, missing_codes=codes, blank_is_no=False)


def _with_codes(column: Column, codes: Sequence[str]) -> Column:
    gone = {fold(code) for code in codes}
    levels = tuple(level for level in column.levels if fold(level) not in gone)
    codes = tuple(dict.fromkeys((*column.missing_codes, *codes)))
    return replace(column, levels=levels, missing_codes=codes)
