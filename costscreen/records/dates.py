"""Dates as people write them, read as days since 1 January 1970."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import matches
from costscreen.records.cells import any_contains
from costscreen.records.plan import DateOrder

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:letters]: number
    for number, name in enumerate(_MONTHS.split(), start=1)
    for letters in (3, 4, 9)
}
_NAME = f"(?P<month>{'|'.join(_MONTH_NUMBERS)})\\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = r"(?:(?:t|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d*)?)?"
_EITHER_ORDER = rf"(?P<day>\d\d?)[-/.] ?(?P<month>\d\d?)[-/.] ?{_YEAR}"
_CLEAR_FORMS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"{_DAY}[-/ .]*{_NAME}[-/ ,]*{_YEAR}",
    rf"{_NAME}[-/ ]{_DAY}[-/ ,]+{_YEAR}",
)
_ANY_FORM = re.sub(
    r"P<\w+>", ":", f"{_WEEKDAY}(?:{'|'.join((_EITHER_ORDER, *_CLEAR_FORMS))}){_TIME}"
)
# These pass for plain numbers, so they count only in a column that is known to hold dates.
_DIGITS_ONLY = r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
_EXCEL_SERIAL = r"[1-6]\d{4}(?:\.\d+)?|[3-9]\d{3}"
_EXCEL_1970 = 25569
# A two-digit year is the latest that it can be, up to these.
_LATEST_YEAR, _LATEST_BIRTH_YEAR = 2049, 2009
_GLANCE, _SAMPLE = 40, 5000


def looks_like_date(texts: pa.Array) -> Flags:
    return matches(texts, _ANY_FORM)


def read_dates(texts: pa.Array, order: DateOrder, of_birth: bool = False) -> Floats:
    """NaN for what is not a date. With no order, also for one that could be either."""
    latest_year = _LATEST_BIRTH_YEAR if of_birth else _LATEST_YEAR
    days = np.full(len(texts), np.nan)
    for form in (*_CLEAR_FORMS, _DIGITS_ONLY):
        found, year, month, day = _parts(texts, form, latest_year)
        days[found] = _days(year, month, day)
        if found[1:].all():
            return days
    serial = matches(texts, _EXCEL_SERIAL)
    days[serial] = np.floor(texts.filter(serial).cast(pa.float64()).to_numpy()) - _EXCEL_1970
    found, year, second, first = _parts(texts, _EITHER_ORDER, latest_year)
    day_first, month_first = _days(year, second, first), _days(year, first, second)
    if order:
        days[found] = day_first if order == "day_first" else month_first
    else:
        clear = (first > 12) | (second > 12) | (first == second)
        days[found] = np.where(clear, np.fmax(day_first, month_first), np.nan)
    return days


def date_order_of(columns: Iterable[pa.Array]) -> DateOrder:
    """The order that the dates show, by a day above 12. Empty if they show neither or both."""
    day_first = month_first = 0
    for texts in columns:
        if not any_contains(texts[:_GLANCE], r"\d[-/.] ?\d"):
            continue
        if not matches(texts[:_GLANCE], _EITHER_ORDER + ".*").any():
            continue
        _, _, second, first = _parts(texts[:_SAMPLE], _EITHER_ORDER, 0)
        if 2 * len(first) >= min(len(texts), _SAMPLE) - 1:
            day_first += int(((first > 12) & (second <= 12)).sum())
            month_first += int(((second > 12) & (first <= 12)).sum())
    # A stray slip should be shown as the bad cell that it is, not put the whole file in doubt.
    if day_first > 9 * month_first:
        return "day_first"
    return "month_first" if month_first > 9 * day_first else ""


def whole_years(born: Floats, at: Floats) -> Floats:
    """Age at the last birthday."""
    known = ~np.isnan(born + at)
    years = np.full(len(born), np.nan)
    years[known] = (_as_yyyymmdd(at[known]) - _as_yyyymmdd(born[known])) // 10_000
    return years


def _as_yyyymmdd(days: Floats) -> Ints:
    dates = days.astype(np.int64).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    year, month = np.divmod(months.astype(np.int64), 12)
    return year * 10_000 + month * 100 + (dates - months).astype(np.int64)


def _parts(texts: pa.Array, form: str, latest_year: int) -> tuple[Flags, Ints, Ints, Ints]:
    parts = pc.extract_regex(texts, f"(?i)^{_WEEKDAY}{form}{_TIME}$")
    found = parts.is_valid().to_numpy(zero_copy_only=False)
    parts = parts.drop_null()
    year, day = (parts.field(name).cast(pa.int64()).to_numpy() for name in ("year", "day"))
    months = parts.field("month").dictionary_encode()
    numbers = [_MONTH_NUMBERS.get(m.casefold()) or int(m) for m in months.dictionary.to_pylist()]
    month = np.array(numbers, dtype=np.int64)[months.indices.to_numpy()]
    year = np.where(year < 100, latest_year - (latest_year - year) % 100, year)
    return found, year, month, day


def _days(year: Ints, month: Ints, day: Ints) -> Floats:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1)
    real = (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    return np.where(real & (year > 1850) & (year < 2200), dates.astype(np.int64), np.nan)
