"""Records from a path, a plan or a data frame, typed as the caller says."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, get_args

import pandas as pd

from costscreen.cohort import Question
from costscreen.common.doubts import Answering
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted
from costscreen.common.progress import Progress, no_progress
from costscreen.records import Column, ImportPlan, Kind, Records, Source, Table, fold, sheet_names
from costscreen.records.answers import Answers
from costscreen.records.prepare import as_plan
from costscreen.records.reading.frames import table_from_frame
from costscreen.review import Review, review
from costscreen.study import Inputs, load_records, load_tables
from costscreen.study.edits.plan import (
    recoded,
    with_answers,
    with_codebook,
    with_kind,
    with_missing_codes,
)
from costscreen.validation import Settings

FilePath = str | os.PathLike[str]
GivenRecords: TypeAlias = FilePath | Source | ImportPlan | pd.DataFrame
# "category", or with its answers in order: "ordered:Nil|Low|High".
Types = Mapping[str, str]
# The codes that mean "no answer", by column. The column "*" is every column.
MissingCodes = Mapping[str, object]

FRAME_NAME = "the data frame"
_KINDS: dict[str, Kind] = {kind.replace("_", "-"): kind for kind in get_args(Kind)} | {
    "ticks": "yes_no"
}


def plan_of(given: GivenRecords) -> ImportPlan:
    return ImportPlan(Source(FRAME_NAME)) if isinstance(given, pd.DataFrame) else as_plan(given)


def several(given: object) -> list[Any]:
    """One value, or a list of them, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


class Import:
    """A plan that is refined step by step, over tables that are read once."""

    def __init__(self, given: GivenRecords, progress: Progress) -> None:
        self.plan = plan_of(given)
        self._read: dict[ImportPlan, Records] = {}
        if isinstance(given, pd.DataFrame):
            self.tables: tuple[Table, ...] = (frame_table(given, FRAME_NAME, progress),)
        else:
            self.tables = load_tables(self.plan, progress)

    def records(self) -> Records:
        return self._records(self.plan)

    def every_row(self, with_age: bool = True) -> Records:
        """Before the steps that rely on the columns' final types."""
        age = self.plan.age if with_age else None
        return self._records(replace(self.plan, age=age, filters=(), latest=None))

    def _records(self, plan: ImportPlan) -> Records:
        if plan not in self._read:
            self._read = {plan: load_records(plan, tables=self.tables)}
        return self._read[plan]

    def before_review(self) -> Records:
        """The records as far as they can be read before their questions are answered."""
        with suppress(InputError):
            return self.every_row()
        return self.every_row(with_age=False)

    def review(self, question: Question, settings: Settings, answering: Answering) -> Review:
        """With a cohort, or else it raises OpenQuestions or another InputError."""
        inputs = Inputs(self.plan, question, settings)
        reviewed = review(inputs, self.tables, answering, records=self._read.get(self.plan))
        reviewed.require()
        return reviewed

    def use_codebook(self, given: FilePath | Source) -> str:
        """`given` is a file, or a sheet of the records' own workbook. Returns what was done."""
        if isinstance(given, Source):
            source = given
        elif self.tables[0].sheet and str(given) in sheet_names(self.plan.source.path):
            source = Source(self.plan.source.path, str(given))
        else:
            source = Source(os.fspath(given))
        before = self.plan.columns
        self.plan = with_codebook(self.plan, self.every_row(with_age=False), source)
        return f"The codebook describes {counted(len({*self.plan.columns} - {*before}), 'column')}."

    def set_types(self, types: Types) -> list[str]:
        """Returns the columns that were named."""
        if not types:
            return []
        found, named = self.every_row(with_age=False), list[Column]()
        for name, text in types.items():
            columns = _answered_so(found, text) if name == "*" else [found.column(name)]
            self.plan = recoded(self.plan, columns, partial(_typed, text))
            named += columns
        return [column.name for column in named]

    def set_missing(self, missing: MissingCodes) -> None:
        for name, given in missing.items():
            found = self.every_row(with_age=False)
            answers = [column for column in found.columns if column.kind != "identifier"]
            columns = answers if name == "*" else [found.column(name)]
            codes = [str(code) for code in several(given)]
            self.plan = recoded(self.plan, columns, partial(_with_more_codes, codes))


def frame_table(frame: pd.DataFrame, title: str, progress: Progress = no_progress) -> Table:
    """An index such as the resident's number is a column too."""
    names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return table_from_frame(frame.reset_index(names) if names else frame, title, progress)


def _answered_so(records: Records, text: str) -> list[Column]:
    """The columns whose answers are those that a type lists."""
    levels = text.partition(":")[2].split("|")
    columns = []
    for coded in records.coded_columns:
        answers = Answers(coded.cells, coded.notation)
        given = answers.given & ~answers.among(coded.column.missing_codes)
        if given.any() and answers.among(levels)[given].all():
            columns.append(coded.column)
    if not columns:
        raise InputError(
            f'No column of {records.name} has just the answers in "{text}". '
            'List them after the type, as in "yes-no:2|1".'
        )
    return columns


def _typed(text: str, column: Column) -> Column:
    word, _, listed = text.partition(":")
    levels = tuple(level.strip() for level in listed.split("|")) if listed else ()
    kind = _KINDS.get(re.sub("[_/]", "-", fold(word)))
    if kind is None:
        raise InputError(
            f'"{column.name}" cannot be of the type "{word}". Choose from: {", ".join(_KINDS)}.'
        )
    if kind == "yes_no" and column.kind != kind:
        # Nobody is there to see which of two words became the yes, so the file must show it.
        column = replace(column, levels=())
    column = with_kind(column, kind)
    if fold(word) == "ticks":
        return replace(column, levels=("no", "yes"), blank_is_no=True)
    if not levels:
        return column
    if kind == "number":
        return _with_range(column, levels)
    distinct = len({fold(level) for level in levels if level}) == len(levels)
    suited = kind in ("ordered", "category") or (kind == "yes_no" and len(levels) == 2)
    if not (distinct and suited):
        raise InputError(
            f'The answers "{listed}" do not suit "{column.name}". List different answers, joined '
            'by "|": lowest first for ordered, and the no then the yes for yes-no.'
        )
    named = {fold(level) for level in levels}
    codes = tuple(code for code in column.missing_codes if fold(code) not in named)
    return with_answers(replace(column, blank_is_no=False), levels, codes, kind)


def _with_range(column: Column, ends: Sequence[str]) -> Column:
    with suppress(ValueError):
        low, high = map(float, ends)
        if -math.inf < low < high < math.inf:
            return replace(column, low=low, high=high)
    raise InputError(f'Give "{column.name}" its lowest and highest number, as in "number:0|200".')


def _with_more_codes(codes: Sequence[str], column: Column) -> Column:
    return with_missing_codes(column, (*column.missing_codes, *codes))
