"""Which rows of text belong to which resident, and which of them are in date."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, rows_named
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import matches
from costscreen.free_text.vocabulary import OwnTerm
from costscreen.records import Join, Records
from costscreen.records.joining import shared_keys
from costscreen.records.records import first_rows, resident_keys
from costscreen.records.rows import dates_at, dates_in

_RESOLVED = (
    r"(resolved|inactive|ceased|closed|cured|past|historical|ended|stopped|discontinued|"
    r"(in )?remission|not (active|current))\b.*"
)
_NEVER_SO = r"(entered.in.error|error|deleted|refuted|ruled.out|excluded|suspected|query)\b.*"
_YEAR = 365.25


@dataclass(frozen=True)
class TextSearch:
    """Each column may be in the records or in a joined file."""

    text_columns: tuple[str, ...] = ()
    # A list of medicines, or their number.
    medicines_column: str = ""
    # Each entry's date, and the assessment's: a column of the records, or a date.
    date_column: str = ""
    assessed: str = ""
    look_back_years: float | None = None
    # Entries that it calls resolved are left out.
    status_column: str = ""
    terms: tuple[OwnTerm, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.text_columns, self.medicines_column)))


@dataclass(frozen=True, eq=False)
class Entries:
    """The rows of one file. Every array is (rows,)."""

    records: Records
    # A position among the residents, or -1 if the row is left out.
    resident: Ints
    notes: tuple[str, ...]


def entries_of(
    records: Records, id_column: str, joined: Sequence[tuple[Join, Records]], search: TextSearch
) -> tuple[Ints, list[Entries]]:
    """Each resident's first row, and the entries of the records and of each joined file."""
    _check(search, [records, *(other for _, other in joined)])
    keys = resident_keys(records, id_column)
    if (keys < 0).any():
        raise InputError(
            f'{records.name}, {rows_named(records.row_numbers[keys < 0].tolist())}: "{id_column}" '
            "is blank, so the text belongs to nobody. Fill it in on every row."
        )
    first, resident = np.unique(first_rows(keys), return_inverse=True)
    assessed = np.full(len(records), np.nan)
    if search.assessed:
        assessed = dates_at(records, search.assessed, "The date of assessment")
    found = [_in_date(records, resident, assessed, search, ())]
    latest = np.full(len(first) + 1, np.nan)
    np.fmax.at(latest, resident, assessed)
    for join, other in joined:
        ours, theirs = shared_keys(records, join.key, other, join.other_key or join.key)
        # The spare last entry is where key -1, a blank, looks.
        of_key = np.full(max(ours.max(), theirs.max()) + 2, -1)
        of_key[ours], of_key[-1] = resident, -1
        whose = of_key[theirs]
        if (whose < 0).all():
            raise InputError(
                f'No row of {other.name} matches a "{join.key}" in {records.name}. Choose the '
                "columns that hold the same resident's number in both files."
            )
        notes = _left_out(other, whose < 0, f"no match in {records.name}")
        found.append(_in_date(other, whose, latest[whose], search, notes))
    return first, found


def _check(search: TextSearch, files: Sequence[Records]) -> None:
    if not search.columns:
        raise InputError("Choose a column of text to look in.", "--text COLUMN")
    if bool(search.date_column) != bool(search.assessed):
        raise InputError("Give both the entries' dates and the date of assessment, or neither.")
    years = search.look_back_years
    if years is not None and not (search.date_column and years > 0):
        raise InputError("A look-back is a number of years above 0, and needs the entries' dates.")
    for name in filter(None, (*search.columns, search.date_column, search.status_column)):
        if not any(name in each for each in files):
            # It raises the usual error, with the nearest headings.
            files[-1].column(name)


def _in_date(
    records: Records, resident: Ints, assessed: Floats, search: TextSearch, notes: tuple[str, ...]
) -> Entries:
    reasons: dict[str, Flags] = {}
    if search.date_column and search.date_column in records:
        years = (assessed - np.floor(dates_in(records, search.date_column))) / _YEAR
        reasons["after the assessment"] = years < 0
        reasons["before the look-back"] = years > (search.look_back_years or np.inf)
        if undated := int(np.count_nonzero(np.isnan(years) & (resident >= 0))):
            notes += (f"{records.name}: {counted(undated, 'row')} counted without a date.",)
    if search.status_column and search.status_column in records:
        cells = records.coded(search.status_column).cells
        reasons["resolved"] = cells.spread(matches(cells.texts, _RESOLVED))
        reasons["never confirmed"] = cells.spread(matches(cells.texts, _NEVER_SO))
        if not any(reasons[why].any() for why in ("resolved", "never confirmed")):
            notes += (f'No "{search.status_column}" reads as resolved, so every entry counts.',)
    for why, rows in reasons.items():
        notes += _left_out(records, rows & (resident >= 0), why)
        resident = np.where(rows, -1, resident)
    return Entries(records, resident, notes)


def _left_out(records: Records, rows: Flags, why: str) -> tuple[str, ...]:
    count = int(rows.sum())
    return (f"{records.name}: {counted(count, 'row')} left out ({why}).",) if count else ()
