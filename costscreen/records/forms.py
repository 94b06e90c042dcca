"""What a forms system such as REDCap does to a table: repeating rows, and forms never opened."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from costscreen.common.types import Flags, Ints
from costscreen.common.words import NO, plain
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells
from costscreen.records.table import Table

# Its two kinds of export have different headings.
_INSTRUMENT = ("redcap repeat instrument", "repeat instrument")
_EVENT = ("redcap event name", "event name")
_BOOKKEEPING = re.compile(r"(?:redcap )?repeat (?:instrument|instance)")
_STATUS = re.compile(r".+_complete|complete\?(?: \(\d+\))?", re.I)
_BOX = re.compile(r".+___\w+|.+\(choice=.+\)")
_NOT_OPENED = "Not recorded"


def numbers_rows(heading: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(plain(heading)))


def with_whole_rows(table: Table) -> Table:
    """A repeating form has rows of its own. Each row gets the person's answers to the other forms.

    Of several instances, the other rows get the last.
    """
    headings = [plain(heading) for heading in table.headings]
    at = next((headings.index(name) for name in _INSTRUMENT if name in headings), None)
    if at is None or not table.cells[at].codes.any():
        return table
    form, person = table.cells[at].codes, table.cells[0].codes.astype(np.int64)
    for event in (table.cells[headings.index(name)] for name in _EVENT if name in headings):
        person = person * len(event.texts) + event.codes
    person = np.unique(person, return_inverse=True)[1]
    columns = []
    for heading, cells in zip(table.headings, table.cells, strict=True):
        elsewhere = ~np.isin(form, np.unique(form[cells.codes != 0])) & (table.cells[0].codes != 0)
        columns.append(cells if numbers_rows(heading) else _filled_in(cells, person, elsewhere))
    note = (
        f"{table.name} keeps repeating forms on rows of their own. Each row was completed from "
        f'the others with its "{table.headings[0]}".'
    )
    return replace(table, cells=tuple(columns), notes=(*table.notes, note))


def with_spread_gathered(table: Table, spread: tuple[str, ...]) -> Table:
    """`spread` is the resident's number, and then the columns to fill in from their other rows."""
    columns = dict(zip(table.headings, table.cells, strict=True))
    if not spread or spread[0] not in columns:
        return table
    person = columns[spread[0]].codes.astype(np.int64)
    for name in columns.keys() & spread[1:]:
        columns[name] = _filled_in(columns[name], person, (columns[name].codes == 0) & (person > 0))
    return replace(table, cells=tuple(columns.values()))


def with_side_rows_completed(table: Table, spread: tuple[str, ...], names: Sequence[str]) -> Table:
    """A row with none of these columns, but for the `spread` ones, gets its person's answers.

    Every row is given a result, and one from a part of the assessment would mislead.
    """
    columns = dict(zip(table.headings, table.cells, strict=True))
    person, rest = columns[spread[0]].codes.astype(np.int64), set(names).difference(spread)
    bare = (person > 0) & np.all([columns[name].codes == 0 for name in rest], axis=0)
    for name in rest:
        columns[name] = _filled_in(columns[name], person, bare)
    return replace(table, cells=tuple(columns.values()))


def _filled_in(cells: Cells, person: Ints, rows: Flags) -> Cells:
    """These rows get their person's last answer."""
    latest = np.zeros(person.max() + 1, cells.codes.dtype)
    latest[person[cells.codes != 0]] = cells.codes[cells.codes != 0]
    return Cells(np.where(rows, latest[person], cells.codes), cells.texts)


def unopened_forms(table: Table) -> dict[str, tuple[list[str], Flags]]:
    """By each form's status column: its tick boxes, and the rows where it was left bare."""
    forms, boxes = {}, dict[str, Cells]()
    for heading, cells in zip(table.headings, table.cells, strict=True):
        if _BOX.fullmatch(heading):
            boxes[heading] = cells
        elif _STATUS.fullmatch(heading) and boxes:
            rows = cells.spread(Answers(cells, table.notation).among(["0", "incomplete"]))
            for box in boxes.values():
                rows &= box.spread(Answers(box, table.notation).among(NO | {""}))
            if rows.any():
                forms[heading] = (list(boxes), rows)
            boxes = {}
    return forms


def without_unopened(table: Table, statuses: tuple[str, ...]) -> Table:
    columns = dict(zip(table.headings, table.cells, strict=True))
    for status, (boxes, rows) in unopened_forms(table).items() if statuses else ():
        for box in boxes if status in statuses else ():
            texts = np.where(rows, _NOT_OPENED, columns[box].as_text())
            columns[box] = Cells.from_chunks([pa.array(texts, pa.string())])
    return replace(table, cells=tuple(columns.values()))
