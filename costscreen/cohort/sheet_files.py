"""Costs in CSV or Excel files: the cost sheet, and a survey of how convenient assessments are."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from costscreen.cohort.sheet import (
    CATEGORY_COSTS,
    MOST_COST,
    SURVEY_COSTS,
    CostRow,
    CostSheet,
    Use,
    blank_answer_named,
)
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed, rows_named
from costscreen.common.spreadsheets import Rows, unguarded, write_table
from costscreen.common.words import BLANKS, plain, yes_or_no
from costscreen.records import Source, Table, fold, read_table

_HEADINGS = ("feature", "cost", "group", "group_cost", "deficit", "use")
# Written only where they have something to say.
_EXTRA_HEADINGS = ("blank_means", "survey_category", "unit", "min_information")
_USES: dict[str, Use] = {"": "", "if worth it": "", "always": "always", "never": "never"}
_MOST_ROWS = 10_000
_TOTAL = re.compile(r"^(?:grand |sub-?)?totals?\b|\btotals?$", re.I)

_STEMS = dict(zip(SURVEY_COSTS, ("demograph", "questionnaire", "exam", "lab"), strict=True))


def read_cost_sheet(path: str | os.PathLike[str] | Source) -> CostSheet:
    return cost_sheet_in(read_table(path, keep_totals=True))


def cost_sheet_in(table: Table) -> CostSheet:
    rows: dict[str, tuple[CostRow, _Line]] = {}
    charges: dict[str, tuple[str, float, int]] = {}
    unit, information = "", 0.0
    lines, totals = _apart_from_totals(_lines(table))
    for line in lines:
        row = line.cost_row()
        if earlier := rows.get(fold(row.feature)):
            raise line.error("feature", f"is also in row {earlier[1].number}. Keep one of the two.")
        rows[fold(row.feature)] = row, line
        if line.text["group_cost"] and row.group:
            first = charges.setdefault(_group_key(row), (row.group, row.group_cost, line.number))
            if first[1] != row.group_cost:
                raise line.error(
                    "group_cost",
                    f'differs from the charge for "{row.group}" in row {first[2]}. Give it one.',
                )
        unit = unit or line.text["unit"]
        information = line.min_information(information)
    if not rows:
        raise InputError(f"{table.name} lists no features. Add a row for each candidate feature.")
    # A group's charge need be typed only once.
    charged = []
    for row, _ in rows.values():
        group, charge, _ = charges.get(_group_key(row), (row.group, 0.0, 0))
        charged.append(replace(row, group=group, group_cost=charge))
    survey = {row.category: row.cost for row, line in rows.values() if line.surveyed}
    unit = unit or CostSheet.unit
    notes = table.notes
    if totals:
        notes += (f"{table.name}: skipped {rows_named(totals)} (totals).",)
    return CostSheet(tuple(charged), unit, tuple(sorted(survey.items())), notes, information)


def write_cost_sheet(sheet: CostSheet, path: str | os.PathLike[str]) -> None:
    write_table(Path(path), "Costs", cost_sheet_rows(sheet))


def cost_sheet_rows(sheet: CostSheet) -> Rows:
    lines: list[tuple[object, ...]] = []
    for row in sheet.rows:
        standard = CATEGORY_COSTS.get(row.category) == row.cost
        lines.append(
            (
                row.feature,
                row.category if standard else row.cost,
                row.group,
                row.group_cost if row.group else "",
                "yes" if row.deficit else "",
                row.use,
                row.blank_answer,
                "" if standard else row.category,
                "" if lines or sheet.unit == CostSheet.unit else sheet.unit,
                # On every row, so that deleting one in Excel does not lose it.
                sheet.min_information or "",
            )
        )
    table = [_HEADINGS + _EXTRA_HEADINGS, *lines]
    used = [
        at for at, name in enumerate(table[0]) if name in _HEADINGS or any(c[at] for c in lines)
    ]
    return [[line[at] for at in used] for line in table]


def read_survey(path: str | os.PathLike[str] | Source) -> tuple[tuple[str, float], ...]:
    """(category, cost) for `CostSheet.with_survey`: 11 less the median rating.

    Ratings run from 1 to 10, the most convenient. The file has a row per respondent and a column
    per category, or else the two columns "category" and "rating".
    """
    table = read_table(path)
    ratings: dict[str, list[float]] = {}
    if "category" in table and "rating" in table:
        columns = {"rating": table.text("category").tolist()}
    else:
        columns = {h: [h] * len(table) for h in table.headings if _category(h)}
    for heading, subjects in columns.items():
        cells = zip(subjects, table.text(heading), table.numbers(heading), strict=True)
        for row, (subject, text, rating) in zip(table.row_numbers, cells, strict=True):
            if not text or fold(text) in BLANKS:
                continue
            if not (category := _category(subject)):
                raise InputError(
                    f'{table.name}, row {row}: "{subject}" is not a category. '
                    f"Use {listed(SURVEY_COSTS)}."
                )
            if not 1 <= rating <= 10:
                raise InputError(
                    f'{table.name}, row {row}, column "{heading}": "{text[:60]}" is not a rating. '
                    "Give a number from 1 to 10 (the most convenient), or leave it blank."
                )
            ratings.setdefault(category, []).append(rating)
    if not ratings:
        raise InputError(
            f"{table.name} holds no ratings. Give it a row per respondent, and ratings from 1 to "
            f"10 under the headings {listed(SURVEY_COSTS)}."
        )
    return tuple((name, 11 - float(np.median(ratings[name]))) for name in sorted(ratings))


def _category(heading: str) -> str | None:
    words = plain(heading).split()
    named = [name for name, stem in _STEMS.items() if any(w.startswith(stem) for w in words)]
    return named[0] if len(named) == 1 else None


def _group_key(row: CostRow) -> str:
    return fold(row.group).rstrip(".")


class _Line:
    """One row of the file, by our headings."""

    def __init__(self, file: str, number: int, text: dict[str, str], amounts: dict[str, float]):
        self.file, self.number, self.text, self.amounts = file, number, text, amounts
        self.surveyed = fold(text["survey_category"]) in CATEGORY_COSTS

    @property
    def price(self) -> float:
        return CATEGORY_COSTS.get(fold(self.text["cost"]), self.amounts["cost"])

    @property
    def says_more(self) -> bool:
        return any(self.text[heading] for heading in ("cost", "deficit", "use"))

    def error(self, heading: str, fault: str) -> InputError:
        cell = f'"{self.text[heading][:60]}"' if self.text[heading] else "the blank"
        return InputError(f'{self.file}, row {self.number}, column "{heading}": {cell} {fault}')

    def cost_row(self) -> CostRow:
        text = self.text
        if not text["feature"]:
            raise self.error("feature", "should name a column of the records.")
        use = _USES.get(fold(text["use"]))
        if use is None:
            raise self.error("use", 'should be "always", "never" or blank.')
        deficit = yes_or_no(text["deficit"] or "no")
        if deficit is None:
            raise self.error("deficit", 'should be "yes", "no" or blank.')
        charge = self._amount("group_cost", "") if text["group_cost"] else 0.0
        if charge and not text["group"]:
            raise self.error("group_cost", 'has no group. Name one in the "group" column.')
        category = fold(text["cost"])
        if category in CATEGORY_COSTS:
            cost = CATEGORY_COSTS[category]
        elif use == "never" and not category:
            cost = 0.0
        else:
            cost = self._amount("cost", f", or one of {', '.join(CATEGORY_COSTS)}")
            category = fold(text["survey_category"]) if self.surveyed else ""
        try:
            blank = blank_answer_named(text["blank_means"])
        except InputError as error:
            raise self.error("blank_means", f"cannot be an answer. {error}") from error
        return CostRow(text["feature"], cost, category, text["group"], charge, deficit, use, blank)

    def min_information(self, earlier: float) -> float:
        if not self.text["min_information"]:
            return earlier
        threshold = self.amounts["min_information"]
        if not 0 <= threshold <= 1:
            raise self.error("min_information", "should be from 0 to 1, such as 0.002, or blank.")
        if earlier and threshold != earlier:
            raise self.error("min_information", "differs from an earlier row. Give one value.")
        return threshold

    def _amount(self, heading: str, alternatives: str) -> float:
        if not 0 <= self.amounts[heading] <= MOST_COST:
            raise self.error(
                heading, f"is not a cost. Give zero or more, in the form 1234.5{alternatives}."
            )
        return abs(self.amounts[heading])


def _apart_from_totals(lines: Iterable[_Line]) -> tuple[list[_Line], list[int]]:
    """A feature may be called "total". A row of totals has no cost, or that of the rows above."""
    kept: list[_Line] = []
    totals, section = [], 0
    for line in lines:
        name, cost = line.text["feature"], line.amounts["cost"]
        if not name or _TOTAL.search(name):
            costs = np.nan_to_num([each.price for each in kept])
            sums = [part.sum() for part in (costs, costs[section:]) if np.count_nonzero(part) > 1]
            if np.isclose(cost, sums, atol=0.005).any() or (name and not line.says_more):
                totals.append(line.number)
                section = len(kept)
                continue
        kept.append(line)
    return kept, totals


def _lines(table: Table) -> Iterator[_Line]:
    ours = _HEADINGS + _EXTRA_HEADINGS
    keys = {plain(heading).replace(" ", "_"): heading for heading in table.headings}
    theirs = {key if key in ours else key.removesuffix("s"): keys[key] for key in keys}
    if absent := [heading for heading in ours[:2] if heading not in theirs]:
        raise InputError(
            f"{table.name} is not a cost sheet: it lacks the heading {listed(absent)}. "
            f"Its headings are {listed(table.headings)}; a cost sheet's are {listed(_HEADINGS)}."
        )
    if len(table) > _MOST_ROWS:
        raise InputError(f"{table.name} has over {_MOST_ROWS:,} rows. List each feature once.")
    # A misspelt or doubled heading would quietly lose its charges or its "never".
    for key, heading in theirs.items():
        near = difflib.get_close_matches(
            key.rstrip("_0123456789"), (*_HEADINGS, "blank_means"), 1, 0.8
        )
        if near and key not in ours:
            raise InputError(
                f'{table.name} has the heading "{heading}". Keep one column headed "{near[0]}", '
                "or give this one a different name."
            )
    blank = np.full(len(table), "")
    texts = {key: table.text(theirs[key]) if key in theirs else blank for key in ours}
    numeric = ("cost", "group_cost", "min_information")
    amounts = {key: table.numbers(theirs[key]) for key in numeric if key in theirs}
    for at, number in enumerate(table.row_numbers.tolist()):
        text = {key: unguarded(str(cells[at])) for key, cells in texts.items()}
        if any(text.values()):
            yield _Line(table.name, number, text, {k: float(a[at]) for k, a in amounts.items()})
