"""Changes to which files are read and how their columns are coded, from one plan to the next."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from costscreen.cohort import evident_id_column
from costscreen.common.errors import InputError
from costscreen.common.words import yes_or_no
from costscreen.records import (
    Column,
    ImportPlan,
    Join,
    Kind,
    Records,
    Source,
    code_answer,
    fold,
    read_records,
)
from costscreen.records.codebook import codebook_columns

KINDS: dict[Kind, str] = {
    "number": "Number",
    "yes_no": "Yes/no",
    "ordered": "Ordered",
    "category": "Category",
    "date": "Date",
    "identifier": "Identifier",
}
LISTED_KINDS: tuple[Kind, ...] = ("yes_no", "ordered", "category")
# A column with more kinds of bad cell has the wrong type.
MOST_CODES = 20
Recode = Callable[[Column], Column]


def with_source(plan: ImportPlan, at: int, source: Source) -> ImportPlan:
    """`at` is a position in `plan.sources`."""
    if at == 0:
        return replace(plan, source=source)
    joins = list(plan.joins)
    joins[at - 1] = replace(joins[at - 1], source=source)
    return replace(plan, joins=tuple(joins))


def with_codebook(plan: ImportPlan, records: Records, codebook: Source) -> ImportPlan:
    return with_descriptions(plan, codebook_columns(records, codebook))


def with_descriptions(plan: ImportPlan, described: Sequence[Column]) -> ImportPlan:
    """A column that the analyst has coded keeps that coding, and gains only its label."""
    codings = {fold(column.name): column for column in plan.columns}
    for column in described:
        own = codings.get(fold(column.name), column)
        codings[fold(column.name)] = replace(own, label=own.label or column.label)
    return replace(plan, columns=tuple(codings.values()))


def likely_join(records: Records, resident: str | None, path: Path) -> Join:
    """On the resident's number if the other file has one, else on a heading that both have."""
    source = Source(str(path))
    key = resident or evident_id_column(records) or records.columns[0].name
    try:
        other = read_records(source)
    except InputError:
        # Loading meets the same error, which is then shown beside the settings that may remedy it.
        return Join(source, key)
    if key in other:
        return Join(source, key)
    if theirs := evident_id_column(other):
        return Join(source, key, theirs)
    shared = next((each.name for each in other.columns if each.name in records), None)
    return Join(source, shared) if shared else Join(source, key, other.columns[0].name)


def recoded(plan: ImportPlan, columns: Iterable[Column], change: Recode) -> ImportPlan:
    """A change builds on the plan's own coding, as the records may not have caught up with it."""
    codings = {fold(column.name): column for column in plan.columns}
    for column in columns:
        before = codings.get(fold(column.name), column)
        if (after := change(before)) != before:
            codings[fold(column.name)] = after
    return replace(plan, columns=tuple(codings.values()))


def with_label(plan: ImportPlan, column: Column, label: str) -> ImportPlan:
    if label == column.label:
        return plan
    return replace(plan, labels=tuple((dict(plan.labels) | {column.name: label}).items()))


def with_kind(column: Column, kind: Kind) -> Column:
    if kind == column.kind:
        return column
    # Only a yes/no column reads 1 or TRUE as "yes", so any other takes its answers from the file.
    levels = column.levels if kind in LISTED_KINDS and column.levels != ("no", "yes") else ()
    if kind == "yes_no":
        levels = levels if len(levels) == 2 else ()
        if levels and (yes_or_no(levels[0]) is True or yes_or_no(levels[1]) is False):
            levels = levels[::-1]
    column = replace(column, low=None, high=None, unit="", other_unit=None, blank_is_no=False)
    return replace(column, kind=kind, levels=levels)


def with_missing_codes(column: Column, codes: Sequence[str]) -> Column:
    """An answer that becomes a missing code is no longer one of the answers."""
    blank = {fold(code) for code in codes}
    levels = tuple(level for level in column.levels if fold(level) not in blank)
    levels = column.levels if column.kind == "yes_no" else levels
    return replace(column, levels=levels, missing_codes=tuple(dict.fromkeys(codes)))


def with_answers(column: Column, levels: Sequence[str], blank: Sequence[str], kind: Kind) -> Column:
    if kind == "yes_no" and len(levels) != 2:
        raise InputError("A yes/no column has two answers. Tick two, or choose another type.")
    if not levels:
        raise InputError("Tick at least one answer.")
    ticks = column.blank_is_no and kind == "yes_no"
    return replace(
        column, kind=kind, levels=tuple(levels), missing_codes=tuple(blank), blank_is_no=ticks
    )


def with_end(column: Column, end: str, value: float | None) -> Column:
    """Set the "low" or the "high" end of the valid range."""
    column = replace(column, low=value) if end == "low" else replace(column, high=value)
    if column.low is not None and column.high is not None and column.low > column.high:
        raise InputError(f'The lowest valid value of "{column.name}" is above its highest.')
    return column


def typed_codes(text: str) -> list[str]:
    """Codes between semicolons or, where there are none, commas."""
    return [code.strip() for code in text.split(";" if ";" in text else ",") if code.strip()]


def typed_number(text: str, what: str) -> float | None:
    """A number as people type one; None for nothing."""
    if not text.strip():
        return None
    number = code_answer(Column(what, "number", low=-math.inf, high=math.inf), text)
    if not math.isfinite(number):
        raise InputError(f'{what}: "{text}" is not a number.')
    return number
