"""Steps that work along the rows: age from a date of birth, filters and the latest appraisal."""

import operator
from dataclasses import replace

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, number_text, rows_named
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells
from costscreen.records.coding import CodedColumn, code_answer, code_column, take_rows
from costscreen.records.column import Column
from costscreen.records.dates import whole_years
from costscreen.records.personal_answers import personal_in
from costscreen.records.plan import AgeFromBirth, KeepLatest, RowFilter
from costscreen.records.records import Records, filled, key_texts, resident_keys
from costscreen.records.table import Notation

UNQUOTED = "on a list"
_COMPARISONS = {
    "at least": operator.ge,
    "at most": operator.le,
    "above": operator.gt,
    "below": operator.lt,
}


def leave_out(records: Records, rows: Flags, reason: str) -> Records:
    if not rows.any():
        return records
    if rows.all():
        raise InputError(
            f"No rows of {records.name} are left. The last {len(rows):,} were left out for this "
            f"reason: {reason}. Change or remove that step."
        )
    kept = np.flatnonzero(~rows)
    return replace(
        records,
        coded_columns=tuple(take_rows(list(records.coded_columns), kept)),
        row_numbers=records.row_numbers[kept],
        left_out=(*records.left_out, (reason, int(rows.sum()))),
    )


def add_age(records: Records, age: AgeFromBirth, coding: Column | None = None) -> Records:
    if age.name in records:
        raise InputError(
            f'{records.name} already has a column "{age.name}". '
            "Give the age from the date of birth another name."
        )
    sources = (age.born, age.at) if age.at in records else (age.born,)
    column = replace(coding or Column(age.name, "number"), name=age.name, kind="number", levels=())
    coded = age_column(records, replace(column, age_from=sources), age.at)
    return replace(records, coded_columns=(*records.coded_columns, coded))


def age_column(records: Records, column: Column, at: str) -> CodedColumn:
    born = dates_in(records, column.age_from[0])
    then = dates_at(records, at, "The date for ages")
    ages, codes = np.unique(whole_years(born, then), return_inverse=True)
    distinct = Cells.of(["" if np.isnan(age) else number_text(age) for age in ages])
    answers = Answers(distinct.take(codes), Notation())
    source = records.coded(column.age_from[0])
    return code_column(column, answers, source.file, source.row_numbers)


def choice_column(records: Records, column: Column, part_filled: bool = False) -> CodedColumn:
    """The tick box for one choice, from the column that lists all that apply."""
    listed = records.coded(column.choice_in[0])
    answers = listed.answers()
    return code_column(column, answers, listed.file, listed.row_numbers, part_filled)


def filter_rows(records: Records, row_filter: RowFilter) -> Records:
    coded = records.coded(row_filter.column)
    blank = ~coded.cells.spread(filled(coded))
    if row_filter.test != "is not":
        records = leave_out(records, blank, f"{coded.column.name} is blank")
    if row_filter.test == "is not blank":
        return records
    # The reason is printed, and goes into studies and reports.
    private = row_filter.test in ("is", "is not") and (
        coded.column.kind == "identifier" or personal_in(records, row_filter.values)
    )
    shown = replace(row_filter, values=(UNQUOTED,)) if private else row_filter
    return leave_out(records, ~_passes(records, row_filter), f"Fails the filter: {shown}")


def keep_latest(records: Records, latest: KeepLatest) -> Records:
    """Rows with no resident's number cannot be told apart, so all of them stay."""
    residents = resident_keys(records, latest.resident, latest.within)
    kind = records.column(latest.date).kind
    dates = records.values(latest.date) if kind == "number" else dates_in(records, latest.date)
    dates = np.nan_to_num(dates, nan=-np.inf)
    order = np.lexsort((dates, residents))
    followed = (residents[order][:-1] == residents[order][1:]) & (residents[order][:-1] >= 0)
    earlier = np.zeros(len(records), dtype=bool)
    earlier[order[:-1][followed]] = True
    tied = order[1:][followed & (dates[order][:-1] == dates[order][1:])]
    if len(tied := np.sort(tied[~earlier[tied]])):
        note = (
            f"{counted(len(tied), 'resident')} in {records.name} had two rows with the same latest "
            f"date, or no date. The one further down was kept: {_rows(records, tied)}."
        )
        records = replace(records, notes=(*records.notes, note))
    return leave_out(records, earlier, "An earlier row of the same resident")


def _rows(records: Records, rows: Ints) -> str:
    return rows_named(records.row_numbers[rows].tolist())


def _passes(records: Records, row_filter: RowFilter) -> Flags:
    coded = records.coded(row_filter.column)
    column, compare = coded.column, _COMPARISONS.get(row_filter.test)
    if not (row_filter.values and all(map(str.strip, row_filter.values))) or (
        compare and len(row_filter.values) > 1
    ):
        raise InputError(f'The filter "{row_filter}" needs one value to compare with.')
    if compare and column.kind in ("identifier", "category"):
        raise InputError(
            f'The answers of "{column.name}" have no order, so the filter "{row_filter}" cannot '
            'be used. Filter with "is" or "is not", or make the column ordered.'
        )
    if column.kind == "identifier":
        listed = key_texts(Cells.of(row_filter.values).texts[1:]).to_pylist()
        found = coded.cells.spread(np.isin(key_texts(coded.cells.texts).to_pylist(), listed))
    else:
        values = records.values(column.name)
        wanted = [
            code_answer(replace(column, low=-np.inf, high=np.inf), v) for v in row_filter.values
        ]
        if compare:
            return compare(values, wanted[0])
        found = np.isin(values, wanted)
    return found if row_filter.test == "is" else ~found


def dates_at(records: Records, at: str, title: str) -> Floats:
    """`at` is a date column, or one date for every row, which an error calls by its `title`."""
    if at in records or not at[:1].isdigit():
        return dates_in(records, at)
    return np.full(len(records), code_answer(Column(title, "date"), at))


def dates_in(records: Records, name: str) -> Floats:
    if records.column(name).kind != "date":
        raise InputError(
            f'"{name}" in {records.name} is not a column of dates. '
            "Choose another column, or change its type to date."
        )
    return records.values(name)
