"""From an import plan to records. The built-in example is read like any file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from costscreen.cohort import example_question, example_records
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.records import (
    Column,
    ImportPlan,
    Records,
    Table,
    fold,
    prepare_records,
    read_table,
)
from costscreen.records.plan import Source
from costscreen.study.redacted_plan import Tokens, has_tokens, revealed_plan
from costscreen.study.study import EXAMPLE_SOURCE, Inputs


def example_inputs() -> Inputs:
    return Inputs(ImportPlan(EXAMPLE_SOURCE), example_question())


def load_tables(
    plan: ImportPlan, progress: Progress = no_progress, known: Mapping[Source, Table] | None = None
) -> tuple[Table, ...]:
    """A table for each of `plan.sources`. Those that are `known` are not read again."""
    tables, share = [], 1 / len(plan.sources)
    for at, source in enumerate(plan.sources):
        if known and source in known:
            tables.append(known[source])
        elif source.path == EXAMPLE_SOURCE.path:
            tables.append(_example_table())
        else:
            tables.append(read_table(source, part_of(progress, at * share, (at + 1) * share)))
    return tuple(tables)


def load_records(
    plan: ImportPlan, progress: Progress = no_progress, tables: Sequence[Table] | None = None
) -> Records:
    """Given the `tables` of an earlier `load_tables`, the disk is not touched."""
    if tables is None:
        tables = load_tables(plan, part_of(progress, 0, 0.8))
        progress = part_of(progress, 0.8, 1)
    if has_tokens(plan):
        plan = revealed_plan(plan, tokens_for(plan, tables))
    return _prepare(tables, plan, progress)


def tokens_for(plan: ImportPlan, tables: Sequence[Table]) -> Tokens:
    return Tokens(tables, _prepare(tables, replace(plan, filters=(), latest=None), no_progress))


def _prepare(tables: Sequence[Table], plan: ImportPlan, progress: Progress) -> Records:
    if plan.source.path == EXAMPLE_SOURCE.path:
        plan = replace(plan, columns=_example_codings(plan.columns))
    return prepare_records(tables, plan, progress)


def _example_table() -> Table:
    records = example_records()
    return Table(
        records.name,
        tuple(column.name for column in records.columns),
        tuple(coded.cells for coded in records.coded_columns),
        records.row_numbers,
        fingerprint=records.fingerprint,
    )


def _example_codings(edited: Sequence[Column]) -> tuple[Column, ...]:
    codings = {fold(column.name): column for column in example_records().columns}
    for column in edited:
        label = codings.get(fold(column.name), column).label
        codings[fold(column.name)] = replace(column, label=column.label or label)
    return tuple(codings.values())
