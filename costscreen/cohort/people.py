"""Which rows belong to one person."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from costscreen.common.types import Ints
from costscreen.common.words import plain
from costscreen.records import Records
from costscreen.records.records import first_rows, person_numbers

_RESIDENT_NUMBER = re.compile(
    r"(res|resident|patient|pat|pt|client|person|participant|u?subj|subject|respondent|consumer"
    r"|care recipient|medical record|unit record|ur|nhs|medicare)"
    r" ?(id|identifier|no|num|nbr|number|code)|urn|ur|mrn|acid|seqn|resid"
)
# These may number rows or visits, so any of the above comes first.
_VAGUE_HEADINGS = (
    *("id", "resident", "patient", "client", "person", "subject", "participant"),
    *("record id", "study id", "pid"),
)
_FACILITY = re.compile(
    r"(facility|home|care home|site|racf)( ?(id|name|code|no|number))?|(\w+ )?fac ?id"
)

# What rows with the same answers are, unless the whole table is repeated.
SameRows = Literal["by chance", "copies", "people"]


@dataclass(frozen=True)
class People:
    """The columns that tell one person from another. A test keeps them, for new records."""

    number: str | None = None
    # The facility, where each home numbers its own residents.
    within: str | None = None
    alike_in: tuple[str, ...] = ()
    same_rows: SameRows | None = None

    def found_in(self, records: Records, number: str | None = None) -> "People":
        """As far as these records have the columns. A `number` that is named must be there."""
        if not number and self.number and self.number in records:
            number = self.number
        return People(
            records.column(number, "the id").name if number else evident_id_column(records),
            self.within if self.within and self.within in records else None,
            self.alike_in if all(name in records for name in self.alike_in) else (),
            self.same_rows,
        )

    def numbers(self, records: Records) -> Ints:
        person = person_numbers(records, self.number, self.within)
        if self.alike_in:
            return join_people(person, people_alike_in(records, self.alike_in))
        return person


def evident_id_column(records: Records) -> str | None:
    """The column that is plainly the resident's number, if there is one."""
    headings = {c.name: plain(c.name) for c in records.columns if c.kind == "identifier"}
    named = [name for name, words in headings.items() if _RESIDENT_NUMBER.fullmatch(words)]
    named += [name for name, words in headings.items() if words in _VAGUE_HEADINGS]
    # With scores of rows to each value, it numbers something else, such as the homes.
    values = {name: np.count_nonzero(records.coded(name).cells.counts[1:]) for name in named}
    return next((name for name in named if 50 * (values[name] - 1) > len(records)), None)


def evident_facility_column(records: Records) -> str | None:
    return next((c.name for c in records.columns if _FACILITY.fullmatch(plain(c.name))), None)


def people_alike_in(records: Records, columns: Sequence[str]) -> Ints:
    """As `person_numbers`, for rows that agree in all these columns."""
    keys = np.column_stack([records.keys(name) for name in columns])
    return first_rows(np.unique(keys, axis=0, return_inverse=True)[1].ravel())


def join_people(person: Ints, original: Ints) -> Ints:
    """One number for all the rows that an id or a copy links."""
    linked = person != person[original]
    if not linked.any():
        return person
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = person[linked], person[original[linked]]
    links = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(person), len(person)))
    return connected_components(links, directed=False)[1][person].astype(np.int64)
