"""Questions about a file as a whole."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from costscreen.common.doubts import Doubt, Reply
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, listed, rows_named
from costscreen.records import SUFFIXES, Column, Source, fold
from costscreen.records.codebook import codebook_columns
from costscreen.records.coding import Fault
from costscreen.records.forms import unopened_forms
from costscreen.review.draft import Change, Doubts, Draft, replan, where
from costscreen.study import Inputs
from costscreen.study.edits.plan import with_descriptions, with_source

_CODEBOOK = re.compile(r"variables|code ?_?book|dictionary|description|labels", re.I)
_MOST_CODEBOOK_BYTES = 5_000_000


def codebook(draft: Draft) -> Doubts:
    records = draft.every_row
    if 2 * sum(bool(column.label) for column in records.columns) > len(records.columns):
        return
    for source in _possible_codebooks(draft):
        with suppress(InputError):
            described = codebook_columns(records, source)
            if 2 * sum(bool(column.label) for column in described) > len(records.columns):
                name = f'the sheet "{source.sheet}"' if source.sheet else Path(source.path).name
                option = f'--codebook "{source.sheet or source.path}"'
                yield Doubt(
                    "codebook",
                    "",
                    f"Is {name} the codebook?",
                    f"It describes {counted(len(described), 'column')}.",
                    (
                        Reply("use", "Use its labels and codes", _describe(described), option),
                        Reply("ignore", "Do without it"),
                    ),
                    offer=True,
                )
                return


def _possible_codebooks(draft: Draft) -> Iterator[Source]:
    path = Path(draft.plan.source.path)
    yield from (Source(str(path), sheet) for sheet in draft.tables[0].codebook_sheets)
    with suppress(OSError):
        for file in sorted(path.parent.iterdir()) if path.is_file() else ():
            likely = _CODEBOOK.search(file.stem) and file.suffix.lower() in SUFFIXES
            if likely and file != path and file.stat().st_size < _MOST_CODEBOOK_BYTES:
                yield Source(str(file))


def _describe(columns: list[Column]) -> Change:
    return lambda inputs: replace(
        inputs, plan=inputs.plan and with_descriptions(inputs.plan, columns)
    )


def unopened_form(draft: Draft) -> Doubts:
    forms = ((table, form) for table in draft.tables for form in unopened_forms(table).items())
    for table, (status, (boxes, rows)) in forms:
        used = {fold(coded.column.name) for coded in draft.used}
        if status in draft.plan.form_statuses or not used.intersection(map(fold, boxes)):
            continue
        yield Doubt(
            "unopened",
            status,
            f'Where "{status}" is incomplete and no box is ticked, was the form never opened?',
            f"REDCap then writes 0 in every box, such as {listed(boxes[:1])}. That is so in "
            f"{counted(int(rows.sum()), 'row')} of {table.name}: "
            f"{rows_named(table.row_numbers[rows].tolist())}.",
            (
                Reply("blank", "Those boxes have no answer", _never_opened(status)),
                Reply("no", 'Those boxes mean "no"'),
            ),
        )


def _never_opened(status: str) -> Change:
    return lambda inputs: replan(
        form_statuses=(*inputs.plan.form_statuses, status) if inputs.plan else ()
    )(inputs)


def notation(draft: Draft) -> Doubts:
    """The decimal mark and the order of dates, where nothing in a file shows them."""
    for at, table in enumerate(draft.tables):
        file = f"file {at + 1}" if at else ""
        for coded in draft.used:
            if coded.file != table.name or not coded.faults.any():
                continue
            present = coded.cells.occurring
            numbers = (coded.faults == Fault.UNCLEAR_NUMBER) & present
            dates = (coded.faults == Fault.UNCLEAR_DATE) & present
            if numbers.any() and not coded.notation.decimal:
                yield Doubt(
                    "decimal",
                    file,
                    "Which mark comes before the decimals?",
                    f'No number shows it, and "{coded.cells.texts[numbers.argmax()]}" in '
                    f'"{coded.column.name}" could be either: {where(coded, numbers)}.',
                    _marks(at, "," in coded.cells.texts[numbers.argmax()].as_py()),
                )
            if dates.any():
                yield Doubt(
                    "dates",
                    file,
                    "Are dates day first or month first?",
                    f'No date shows it, and "{coded.cells.texts[dates.argmax()]}" in '
                    f'"{coded.column.name}" could be either: {where(coded, dates)}.',
                    tuple(
                        Reply(name, words, _set(at, date_order=order), f"--date-order {name}")
                        for name, words, order in (
                            ("day-first", "Day first: 31/01", "day_first"),
                            ("month-first", "Month first: 01/31", "month_first"),
                        )
                    ),
                )


def _marks(at: int, comma_first: bool) -> tuple[Reply[Inputs], ...]:
    point = Reply("point", "A point: 1.5", _set(at, decimal="."), "--decimal point")
    comma = Reply("comma", "A comma: 1,5", _set(at, decimal=","), "--decimal comma")
    return (comma, point) if comma_first else (point, comma)


def _set(at: int, **settings: Any) -> Change:
    def change(inputs: Inputs) -> Inputs:
        assert inputs.plan is not None
        source = replace(inputs.plan.sources[at], **settings)
        return replace(inputs, plan=with_source(inputs.plan, at, source))

    return change
