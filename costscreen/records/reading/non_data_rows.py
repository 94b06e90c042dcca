"""Non-data rows under the headings: totals, units, footnotes and the headings again."""

import re

import numpy as np
import pyarrow.compute as pc

from costscreen.common.types import Flags, Ints
from costscreen.common.words import fold, matches
from costscreen.records.cells import Cells, any_contains, ends_in_digit
from costscreen.records.numbers import decimal_mark_of, read_numbers

_TOTAL = (
    r"(?:(?:grand|overall|sub)[ -]?)?totals?"
    r"(?: (?:residents|records|rows|count|for .*|of .*|all.*))?\s*(?:[:(=].*|\d+)?"
)
# These could be names or answers, so they count only at the foot of the table.
_SUMMARY = re.compile(r"(average|mean|median|sum|count|minimum|maximum|all residents|all homes):?")
_FOOTNOTE = (
    r"[#*©] .*|[-=_*`]{3,}.*|\(?\d[\d,]* (?:rows?|records?|residents?)\b.*|page \d.*"
    r"|(?:notes?|source|key|legend):.*|(?:.* )?(?:printed|generated|exported|confidential)\b.*"
    r"|end of .*|(?:totals?|report|run)\b.*[:\d].*"
)
_UNIT = re.compile(
    r"\(\D.*\)|\[.*\]|[$€£%]|[a-zµ]{1,5}/[a-z]{1,4}\d?|[kmc]?g|[cm]m|mmhg|bpm|aud|usd|eur|"
    r"years?|yrs|months|days|hours|min(ute)?s|points|score|count|units?|dd/mm/yy(yy)?"
)
_LABEL_COLUMNS = 5
_LAST_ROWS = 10
_MOST_ANSWERS, _ROWS_COMPARED = 20, 2000


def find_non_data_rows(
    columns: list[Cells], header: int, rows: Ints, filled: np.ndarray
) -> dict[str, Ints]:
    """Such rows among `rows`, by what they are. `filled` counts each row's filled cells."""
    if not len(rows):
        return {}
    headings = _repeated_headings(columns, header, rows)
    rows = rows[~np.isin(rows, headings)]
    units = rows[:1] if _is_units_row(columns, header, rows) else rows[:0]
    rows = rows[len(units) :]
    footnotes = _footnotes(columns, rows, filled) if filled[header] > 1 else rows[:0]
    rows = rows[~np.isin(rows, footnotes)]
    summaries = _closing_summaries(columns, rows)
    rows = rows[: len(rows) - len(summaries)]
    totals = _labelled_totals(columns, rows)
    rows = rows[~np.isin(rows, totals)]
    # Averages may stand above the total as well as below it.
    summaries = np.union1d(summaries, _closing_summaries(columns, rows))
    totals, rows = np.union1d(totals, summaries), rows[~np.isin(rows, summaries)]
    if _last_row_adds_up(columns, rows):
        totals = np.union1d(totals, rows[-1:])
    return {"the headings again": headings, "units": units, "totals": totals, "notes": footnotes}


def _repeated_headings(columns: list[Cells], header: int, rows: Ints) -> Ints:
    for cells in sorted(columns, key=lambda cells: len(cells.texts)):
        if len(rows) and cells.codes[header]:
            same = pc.equal(pc.utf8_lower(cells.texts), pc.utf8_lower(cells[header]))
            rows = rows[same.to_numpy(zero_copy_only=False)[cells.codes[rows]]]
    return rows


def _is_units_row(columns: list[Cells], header: int, rows: Ints) -> bool:
    if len(rows) < 2 or rows[0] != header + 1:
        return False
    return all(
        _UNIT.fullmatch(fold(cells[rows[0]])) and cells.counts[cells.codes[rows[0]]] == 1
        for cells in columns
        if cells[rows[0]].strip("-")
    )


def _labelled_totals(columns: list[Cells], rows: Ints) -> Ints:
    """Rows whose first filled cell says "Total", where that is not one of the column's answers."""
    totals, everyone = [rows[:0]], rows
    for cells in columns:
        if not len(rows):
            break
        codes = cells.codes[rows]
        if any_contains(cells.texts, "(?i)total"):
            label = matches(cells.texts, _TOTAL)
            # Excel's subtotals read "Rose Court Total". That is safe to assume beside its grand
            # total, or in a column of residents' numbers.
            loose = matches(cells.texts, r"(?:sub ?-?)?totals? .*|.* totals?")
            others = codes[~(label | loose)[codes] & (codes != 0)]
            numbered = len(others) and ends_in_digit(cells.texts)[others].all()
            if numbered or matches(cells.texts.filter(label), "grand total").any():
                label |= loose
            found = rows[label[codes]]
            totals.append(found[~_are_residents(columns, cells, found, everyone)])
        rows = rows[codes == 0]
    return np.sort(np.concatenate(totals))


def _closing_summaries(columns: list[Cells], rows: Ints) -> Ints:
    kept = len(rows)
    while kept > max(1, len(rows) - _LAST_ROWS):
        last = rows[kept - 1 : kept]
        cells = next(cells for cells in columns if cells[last[0]])
        if not _SUMMARY.fullmatch(fold(cells[last[0]])) or _are_residents(
            columns, cells, last, rows
        ):
            break
        kept -= 1
    return rows[kept:]


def _are_residents(columns: list[Cells], labels: Cells, found: Ints, rows: Ints) -> Flags:
    """Which `found` rows only give "Total" as an answer: their other cells are like anyone's."""
    others = rows[~np.isin(rows, found)]
    others = others[:: 1 + len(others) // _ROWS_COMPARED]
    if not len(found) or not len(others):
        return np.ones(len(found), bool)
    answers = labels.texts.take(np.unique(labels.codes[others]))
    if len(answers) > _MOST_ANSWERS or ends_in_digit(answers).mean() > 0.4:
        return np.zeros(len(found), bool)
    odd, rest = np.zeros(len(found)), [cells for cells in columns if cells is not labels]
    for cells in rest:
        theirs, usual = cells.codes[found], cells.codes[others]
        used = np.unique(usual)
        numbers = read_numbers(cells.texts.take(np.append(used, theirs)), "")
        known, own = np.nan_to_num(numbers[: len(used)]), np.nan_to_num(numbers[len(used) :])
        blank = (theirs == 0) & ((usual != 0).mean() > 0.9)
        summed = (own > 1.5 * known.max()) & ~np.isin(theirs, used)
        averaged = (own % 1 != 0) & (known % 1 == 0).all()
        odd += blank | summed | averaged
    # Where most such rows are residents', so is one with many blanks.
    ordinary = odd <= len(rest) // 5
    return ordinary | (ordinary.mean() > 0.5 and len(found) > _LAST_ROWS)


def _footnotes(columns: list[Cells], rows: Ints, filled: np.ndarray) -> Ints:
    """Rows of one cell that read as a remark. A resident's name or number alone is not one."""
    lone = rows[filled[rows] == 1]
    found = [rows[:0]]
    for cells in columns[:_LABEL_COLUMNS] if len(lone) else ():
        here = lone[cells.codes[lone] != 0]
        texts = cells.texts.take(cells.codes[here])
        remark = matches(texts, _FOOTNOTE)
        others = cells.texts.take(cells.codes[rows[filled[rows] > 1][:1000]])
        if len(others) and not matches(others, r".* .*").any():
            remark |= matches(texts, r"\S+ \S+ .*") & np.isin(here, rows[-_LAST_ROWS:])
        found.append(here[remark])
    return np.sort(np.concatenate(found))


def _last_row_adds_up(columns: list[Cells], rows: Ints) -> bool:
    """A total with no label: most of its cells are the sums of the columns above."""
    if len(rows) < 6:
        return False
    written = [cells for cells in columns if re.search(r"[1-9]", cells[rows[-1]])]
    needed = max(2, (len(written) + 1) // 2)
    sums = misses = 0
    for cells in written:
        codes = cells.codes[rows]
        # A sum is larger than its parts, so it appears nowhere else in its column.
        if not (codes[:-1] == codes[-1]).any() and _is_sum(cells, codes):
            sums += 1
        else:
            misses += 1
        if sums >= needed or misses > len(written) - needed:
            break
    return sums >= needed


def _is_sum(cells: Cells, codes: np.ndarray) -> bool:
    # The last cell and a few before it settle the decimal mark, and usually the question.
    tail = cells.texts.take(codes[-_LAST_ROWS:])
    decimal = decimal_mark_of([tail]) or "."
    *before, last = np.nan_to_num(read_numbers(tail, decimal))
    if not last or last < np.abs(before).sum() * 0.999:
        return False
    total = np.nansum(read_numbers(cells.texts, decimal)[codes[:-1]])
    return bool(np.isclose(total, last, rtol=1e-4))
