"""From tables of text to typed records, as an import plan says."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from costscreen.common.phrases import rows_named, some_of
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.words import fold
from costscreen.records.answers import Answers
from costscreen.records.coding import code_column, only_says_yes
from costscreen.records.column import Column, labelled
from costscreen.records.detection import complete_column, detect_column
from costscreen.records.forms import (
    numbers_rows,
    with_spread_gathered,
    with_whole_rows,
    without_unopened,
)
from costscreen.records.joining import join_records, joined_heading
from costscreen.records.measures import how_read
from costscreen.records.plan import ImportPlan, Source
from costscreen.records.reading.files import read_table
from costscreen.records.reading.frames import table_from_frame
from costscreen.records.records import Records
from costscreen.records.rows import add_age, choice_column, filter_rows, keep_latest
from costscreen.records.table import Notation, Table

if TYPE_CHECKING:
    import pandas as pd

PathOrPlan = str | os.PathLike[str] | Source | ImportPlan


def read_records(path_or_plan: PathOrPlan, progress: Progress = no_progress) -> Records:
    plan = as_plan(path_or_plan)
    tables = read_tables(plan, part_of(progress, 0, 0.8))
    return prepare_records(tables, plan, part_of(progress, 0.8, 1))


def as_plan(given: PathOrPlan) -> ImportPlan:
    if isinstance(given, ImportPlan):
        return given
    return ImportPlan(given if isinstance(given, Source) else Source(os.fspath(given)))


def read_tables(plan: ImportPlan, progress: Progress = no_progress) -> tuple[Table, ...]:
    """A table for each of `plan.sources`."""
    share = 1 / len(plan.sources)
    return tuple(
        read_table(source, part_of(progress, at * share, (at + 1) * share))
        for at, source in enumerate(plan.sources)
    )


def prepare_records(
    tables: Table | Sequence[Table], plan: ImportPlan, progress: Progress = no_progress
) -> Records:
    """`tables` go with `plan.sources`. The disk is not touched."""
    given = [tables] if isinstance(tables, Table) else tables
    main, *others = (
        _as_planned(table, source, plan) for table, source in zip(given, plan.sources, strict=True)
    )
    codings = {fold(column.name): column for column in plan.columns}
    share = 0.9 / (1 + len(others))
    records = _type_table(main, codings, part_of(progress, 0, share))
    if main.blank_rows and all(column.blank_is_no for column in records.columns):
        # In a table of nothing but ticks, a blank row is someone who has none.
        records = _type_table(main.with_blank_rows(), codings, no_progress)
    for at, (join, table) in enumerate(zip(plan.joins, others, strict=True), start=1):
        names = [joined_heading(heading, records, table.name) for heading in table.headings]
        theirs = {
            fold(heading): codings[fold(name)]
            for heading, name in zip(table.headings, names, strict=True)
            if fold(name) in codings
        }
        other = _type_table(table, theirs, part_of(progress, at * share, (at + 1) * share))
        records = join_records(records, other, join)
    boxes = (c for c in plan.columns if c.choice_in and c.choice_in[0] in records)
    added = tuple(choice_column(records, box) for box in boxes if box.name not in records)
    records = replace(records, coded_columns=records.coded_columns + added)
    if plan.age:
        records = add_age(records, plan.age, codings.get(fold(plan.age.name)))
    if plan.labels:
        columns = zip(records.coded_columns, labelled(records.columns, plan.labels), strict=True)
        relabelled = tuple(replace(coded, column=column) for coded, column in columns)
        records = replace(records, coded_columns=relabelled)
    for row_filter in plan.filters:
        records = filter_rows(records, row_filter)
    if plan.latest:
        records = keep_latest(records, plan.latest)
    notes = records.notes
    if records.blank_rows:
        notes += (blank_note(records),)
    if ticks := [column.title for column in records.columns if column.blank_is_no]:
        notes += (tick_note(ticks),)
    notes += tuple(f'In "{c.title}", {how_read(c.unit)}.' for c in records.columns if c.unit)
    if absent := [column.name for column in plan.columns if column.name not in records]:
        notes += (f"These columns have a saved type but are not in the file: {some_of(absent)}.",)
    fingerprint = main.fingerprint
    for table in others:
        fingerprint = hashlib.sha256((fingerprint + table.fingerprint).encode()).hexdigest()
    progress(1)
    return replace(records, notes=notes, fingerprint=fingerprint)


def _as_planned(table: Table, source: Source, plan: ImportPlan) -> Table:
    """The marks may have been chosen since the table was read."""
    found = table.notation
    notation = Notation(source.decimal or found.decimal, source.date_order or found.date_order)
    table = with_whole_rows(replace(table, notation=notation))
    return without_unopened(with_spread_gathered(table, plan.spread), plan.form_statuses)


def blank_note(records: Records) -> str:
    return f"{records.name}: skipped {rows_named(records.blank_rows)} (empty)."


def tick_note(names: Sequence[str]) -> str:
    return f'In tick-box columns a blank is read as "no": {some_of(names)}.'


def records_from_frame(
    frame: "pd.DataFrame", name: str = "the table", columns: Sequence[Column] = ()
) -> Records:
    """Records from a data frame, typed as a file would be. Its first row is row 2."""
    return prepare_records(table_from_frame(frame, name), ImportPlan(Source(name), tuple(columns)))


def _type_table(table: Table, codings: dict[str, Column], progress: Progress) -> Records:
    coded = []
    for at, (heading, cells) in enumerate(zip(table.headings, table.cells, strict=True)):
        progress(at / len(table.headings))
        answers = Answers(cells, table.notation)
        if given := codings.get(fold(heading)):
            column = complete_column(replace(given, name=heading), answers, table.name)
        elif numbers_rows(heading):
            column = Column(heading, "identifier")
        else:
            column = replace(detect_column(heading, answers), label=table.labels.get(heading, ""))
            if column.kind in ("ordered", "category") and heading in table.orders:
                column = replace(column, kind="ordered", levels=table.orders[heading])
        read = code_column(column, answers, table.name, table.row_numbers)
        if not given and not column.blank_is_no and only_says_yes(read):
            column = replace(column, blank_is_no=True)
            read = code_column(column, answers, table.name, table.row_numbers)
        coded.append(read)
    return Records(
        table.name,
        tuple(coded),
        table.row_numbers,
        len(table),
        notes=table.notes,
        blank_rows=table.blank_rows,
    )
