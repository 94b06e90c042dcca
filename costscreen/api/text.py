"""Find residents' deficits in diagnosis lists, codes and notes."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from costscreen.api.reading import FRAME_NAME, FilePath, GivenRecords, Import, plan_of, several
from costscreen.cohort.text_deficits import ROCKWOOD, FoundDeficits, find_in_records
from costscreen.cohort.text_entries import TextSearch
from costscreen.common.errors import InputError
from costscreen.common.overwriting import check_new
from costscreen.common.progress import ProgressOnly, Watcher, no_progress
from costscreen.common.spreadsheets import unguarded, write_table
from costscreen.export.results import write_columns
from costscreen.free_text.vocabulary import NOTHING, OwnTerm
from costscreen.records import ImportPlan, read_records

_TERM_HEADINGS = ("phrase", "deficit")


def deficits(records: GivenRecords, **options: Any) -> pd.DataFrame:
    """A row for each resident, as `costscreen deficits` writes. See `find_deficits`."""
    table = pd.DataFrame(find_deficits(records, **options).columns)
    return table.astype({ROCKWOOD: "Int64"}) if ROCKWOOD in table else table


def find_deficits(
    records: GivenRecords,
    *,
    id_column: str,
    text: str | Iterable[str] = (),
    medicines: str = "",
    entry_date: str = "",
    assessed: str = "",
    look_back_years: float | None = None,
    status: str = "",
    terms: FilePath | Sequence[OwnTerm] = (),
    out: FilePath | None = None,
    overwrite: bool = False,
    watcher: Watcher | None = None,
) -> FoundDeficits:
    """Rows with one `id_column` are one resident's. A joined file may have many rows for each.

    `assessed` is a column or a date. Naming a `status` column leaves resolved entries out.
    """
    plan, watcher = plan_of(records), watcher or ProgressOnly()
    inputs = tuple(source.path for source in plan.sources if source.path != FRAME_NAME)
    if isinstance(terms, str | os.PathLike):
        inputs, terms = (*inputs, os.fspath(terms)), load_terms(terms)
    if out is not None:
        check_new([Path(out)], overwrite, inputs)
    reading = partial(watcher.progress, "Reading")
    alone = records if isinstance(records, pd.DataFrame) else replace(plan, joins=())
    main = Import(alone, reading).records()
    joined = [(join, read_records(ImportPlan(join.source), reading)) for join in plan.joins]
    search = TextSearch(
        tuple(several(text)), medicines, entry_date, assessed, look_back_years, status, tuple(terms)
    )
    found = find_in_records(main, id_column, joined, search, partial(watcher.progress, "Searching"))
    found = replace(found, inputs=inputs)
    for note in found.notes:
        watcher.note(note)
    if out is not None:
        write_deficits(found, out, overwrite)
    return found


def write_deficits(found: FoundDeficits, path: FilePath, overwrite: bool = False) -> None:
    """An earlier file may have been corrected by hand, so it is not replaced unasked."""
    check_new([Path(path)], overwrite, found.inputs)
    write_columns(found.columns, Path(path))


def load_terms(path: FilePath) -> tuple[OwnTerm, ...]:
    table = read_records(path, no_progress)
    phrases, names = (map(unguarded, table.text(heading)) for heading in _TERM_HEADINGS)
    terms = tuple(OwnTerm(*each) for each in zip(phrases, names, strict=True))
    for term, row in zip(terms, table.row_numbers.tolist(), strict=True):
        if not (term.phrase and term.deficit):
            raise InputError(
                f'{table.name}, row {row}: give a phrase and its deficit, or "{NOTHING}".'
            )
    return terms


def save_terms(terms: Sequence[OwnTerm], path: FilePath, overwrite: bool = False) -> None:
    check_new([Path(path)], overwrite)
    write_table(Path(path), "Terms", [_TERM_HEADINGS, *((t.phrase, t.deficit) for t in terms)])
