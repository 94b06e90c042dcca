"""Add the columns of another file, matched on the resident's number."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, rows_named
from costscreen.common.types import Ints
from costscreen.common.words import fold
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells
from costscreen.records.coding import code_column, take_rows
from costscreen.records.column import Column
from costscreen.records.plan import Join, KeepLatest
from costscreen.records.reading.limits import check_size
from costscreen.records.records import Records, Unmatched, filled, key_texts, refuse_rounded
from costscreen.records.rows import keep_latest, leave_out
from costscreen.records.table import Notation


def joined_heading(heading: str, records: Records, file: str) -> str:
    return f"{heading} ({file})" if heading in records else heading


def join_records(records: Records, other: Records, join: Join) -> Records:
    their_key = other.column(join.other_key or join.key).name
    if join.listed_in:
        other = _one_column_a_deficit(other, their_key, join.listed_in)
    elif join.latest_by:
        other = keep_latest(other, KeepLatest(their_key, join.latest_by))
    check_size(records.name, len(records), len(records.columns) + len(other.columns) - 1)
    ours, theirs = shared_keys(records, join.key, other, their_key)
    # The spare last entry is where key -1, a blank, looks.
    row_of = np.full(max(ours.max(), theirs.max()) + 2, -1)
    row_of[theirs] = np.arange(len(other))
    row_of[-1] = -1
    _refuse_conflicts(
        other, their_key, np.where(theirs >= 0, row_of[theirs], np.arange(len(other)))
    )
    rows = row_of[ours]
    if (rows < 0).all():
        raise InputError(
            f'No "{join.key}" in {records.name} matches a "{their_key}" in {other.name}. '
            "Choose the columns that hold the same resident's number in both files."
        )
    added = [
        replace(
            c, column=replace(c.column, name=joined_heading(c.column.name, records, other.name))
        )
        for c in take_rows(list(other.coded_columns), rows)
        if c.column.name != their_key
    ]
    spare = np.flatnonzero((theirs < 0) | ~np.isin(theirs, ours))
    sides = (
        _unmatched(records, join.key, np.flatnonzero(rows < 0), other.name),
        _unmatched(other, their_key, spare, records.name),
    )
    unmatched = tuple(side for side in sides if side.rows)
    notes = (
        f"{counted(len(side.rows), 'row')} of {side.file} had no match in {side.other_file}: "
        f"{rows_named(side.rows)}."
        for side in unmatched
    )
    joined = replace(
        records,
        coded_columns=(*records.coded_columns, *added),
        notes=(*records.notes, *other.notes, *notes),
        unmatched=records.unmatched + unmatched,
    )
    return joined if join.keep_unmatched else leave_out(joined, rows < 0, f"Not in {other.name}")


def shared_keys(records: Records, key: str, other: Records, their_key: str) -> tuple[Ints, Ints]:
    """Keys that are equal across the two files, -1 for a blank."""
    sides = (records.coded(key), other.coded(their_key))
    for side in sides:
        refuse_rounded(side)
    texts = [key_texts(side.cells.texts) for side in sides]
    # Excel drops leading zeros, so 123 is 00123, unless one file itself tells the two apart.
    bare = [pc.replace_substring_regex(side, r"^0+(\d+)$", r"\1") for side in texts]
    if all(len(a.unique()) == len(b.unique()) for a, b in zip(texts, bare, strict=True)):
        texts = bare
    keys = pa.concat_arrays(texts).dictionary_encode().indices.to_numpy().astype(np.int64)
    ours, theirs = (
        side.cells.spread(np.where(filled(side), part, -1))
        for side, part in zip(sides, np.split(keys, [len(texts[0])]), strict=True)
    )
    return ours, theirs


def _refuse_conflicts(other: Records, key: str, chosen: Ints) -> None:
    """A resident's rows in the other file must agree with the one that was chosen."""
    duplicates = np.flatnonzero(chosen != np.arange(len(other)))
    for column in other.columns if len(duplicates) else ():
        keys = other.keys(column.name)
        if len(differ := duplicates[keys[duplicates] != keys[chosen[duplicates]]]):
            first, second = other.row_numbers[[differ[0], chosen[differ[0]]]]
            raise InputError(
                f'{other.name}, rows {first} and {second} have the same "{key}" but differ in '
                f'"{column.name}". Choose a date column to keep the latest row, say which column '
                "lists the deficits, or remove one of the rows."
            )


def _unmatched(records: Records, key: str, rows: Ints, other_file: str) -> Unmatched:
    residents = records.coded(key).cells.take(rows).as_text()
    return Unmatched(
        records.name, other_file, tuple(records.row_numbers[rows].tolist()), tuple(residents)
    )


def _one_column_a_deficit(other: Records, key: str, listed_in: str) -> Records:
    """From a row for each deficit that a resident has, to a row for each resident."""
    _, first, resident = np.unique(other.keys(key), return_index=True, return_inverse=True)
    deficits, names = other.keys(listed_in), other.text(listed_in)
    check_size(f"{other.name}, with a column for each deficit,", len(first), deficits.max() + 1)
    [key_column] = take_rows([other.coded(key)], first)
    columns = [key_column]
    for deficit in range(deficits.max() + 1):
        rows = deficits == deficit
        name = " ".join(min(set(names[rows])).split())
        if fold(name) in ("none", "nil"):
            continue
        has = np.zeros(len(first), dtype=np.int64)
        has[resident[rows]] = 1
        answers = Answers(Cells.of(["no", "yes"]).take(has), Notation())
        column = Column(name, "yes_no", ("no", "yes"))
        columns.append(code_column(column, answers, other.name, key_column.row_numbers))
    return replace(other, coded_columns=tuple(columns), row_numbers=key_column.row_numbers)
