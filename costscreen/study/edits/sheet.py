"""The cost sheet as the table lists it, and what typing or pasting into it does."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from costscreen.cohort import CostRow, CostSheet, Finding, Question, Sign, default_cost_sheet
from costscreen.cohort.sheet import Use
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.spreadsheets import unguarded
from costscreen.common.words import plain, yes_or_no
from costscreen.records import Records, fold
from costscreen.study.edits.plan import typed_number

USES: dict[str, Use] = {"if worth it": "", "always": "always", "never": "never"}


@dataclass(frozen=True)
class Line:
    row: CostRow
    # Blank where it adds nothing to the feature's name.
    label: str
    # Why it is not used, if that is not the analyst's choice.
    note: str = ""


def unlisted(sheet: CostSheet, records: Records) -> list[CostRow]:
    """The columns that could be features but are not in the sheet, and so are never used."""
    taken = {records.headings.find(name) for name in sheet.features}
    rows = default_cost_sheet(records).rows
    return [replace(r, use="never") for r in rows if records.headings.find(r.feature) not in taken]


def lines_of(question: Question, records: Records, dropped: dict[str, str]) -> list[Line]:
    """With an index in use, it decides which features are deficits."""
    deficits = question.index.deficits if question.index else ()
    counted = {records.headings.find(name) for each in deficits for name in each.columns}
    lines = []
    for row in (*question.costs.rows, *unlisted(question.costs, records)):
        at = records.headings.find(row.feature)
        if at is None:
            lines.append(Line(row, "", "not in the records"))
        else:
            column = records.columns[at]
            row = replace(row, deficit=at in counted) if question.index else row
            label = "" if column.label.casefold() in column.name.casefold() else column.label
            lines.append(Line(row, label, dropped.get(column.name, "")))
    return lines


def absent_features(sheet: CostSheet, records: Records) -> Finding | None:
    names = [r.feature for r in sheet.rows if r.use != "never" and r.feature not in records]
    if not names:
        return None
    return Finding(
        "absent_features",
        "error",
        f"The cost sheet lists columns that {records.name} lacks: {listed(names)}.",
        tuple(names),
        "Take them off the cost sheet",
        lambda question: replace(question, costs=question.costs.without(names)),
    )


def sheet_to_save(question: Question) -> CostSheet:
    """Its marks must rebuild the index in use. Half an index would be another outcome."""
    sheet = question.costs
    if question.index is None:
        return sheet
    sheet, deficits = sheet.with_deficit(sheet.features, False), question.index.deficits
    if any(each.signs != (Sign(each.columns[0]),) for each in deficits):
        return sheet
    names = {fold(each.columns[0]): each.columns[0] for each in deficits}
    rows = [replace(row, deficit=bool(names.pop(fold(row.feature), ""))) for row in sheet.rows]
    rows += [CostRow(name, deficit=True, use="never") for name in names.values()]
    return replace(sheet, rows=tuple(rows))


def kept_in_step(sheet: CostSheet, before: Records | None, records: Records) -> CostSheet:
    """Price the columns that are new since `before`, and drop those that have gone."""
    if before is None and sheet.rows:
        return sheet
    default = default_cost_sheet(records)
    if before is None:
        return replace(sheet, rows=default.rows)
    known = {*default_cost_sheet(before).features, *sheet.features}
    gone = (name for name in sheet.features if name in before and name not in records)
    new = (row for row in default.rows if row.feature not in known)
    return replace(sheet, rows=(*sheet.without(gone).rows, *new))


def _amount(text: str, alternatives: str = "") -> float:
    try:
        amount = typed_number(text, "Cost")
    except InputError:
        amount = None
    if amount is None or amount < 0:
        raise InputError(f'"{text[:60]}" is not a cost. Give zero or more{alternatives}.')
    return abs(amount)


def _set_cost(sheet: CostSheet, features: Sequence[str], text: str) -> CostSheet:
    if fold(text) in sheet.category_costs:
        return sheet.with_cost(features, fold(text))
    return sheet.with_cost(
        features, _amount(text, f", or one of {', '.join(sheet.category_costs)}")
    )


def _set_group(sheet: CostSheet, features: Sequence[str], text: str) -> CostSheet:
    known = next((row for row in sheet.rows if row.group and fold(row.group) == fold(text)), None)
    return sheet.with_group(
        features, known.group if known else text, known.group_cost if known else 0
    )


def _set_charge(sheet: CostSheet, features: Sequence[str], text: str) -> CostSheet:
    charge, chosen = _amount(text or "0"), set(features)
    groups = {row.group for row in sheet.rows if row.feature in chosen} - {""}
    if charge and not groups:
        raise InputError("A charge belongs to a group. Name the group first.")
    for group in groups:
        sheet = sheet.with_group((), group, charge)
    return sheet


def _set_deficit(sheet: CostSheet, features: Sequence[str], text: str) -> CostSheet:
    if (deficit := yes_or_no(text or "no")) is None:
        raise InputError(f'"{text[:60]}" does not say whether it is a deficit. Give yes or no.')
    return sheet.with_deficit(features, deficit)


def _set_use(sheet: CostSheet, features: Sequence[str], text: str) -> CostSheet:
    if (use := USES.get(fold(text) or "if worth it")) is None:
        raise InputError(f'"{text[:60]}" is not a use. Give "always", "never" or "if worth it".')
    return sheet.with_use(features, use)


# By heading, in the order of a saved cost sheet.
_SETTERS: dict[str, Callable[[CostSheet, Sequence[str], str], CostSheet]] = {
    "cost": _set_cost,
    "group": _set_group,
    "group cost": _set_charge,
    "deficit": _set_deficit,
    "use": _set_use,
    "blank means": CostSheet.with_blank_answer,
}


def with_cells(
    sheet: CostSheet, records: Records, heading: str, features: Sequence[str], text: str
) -> CostSheet:
    """Type the text under this heading for each feature. Unlisted ones join the sheet, unused."""
    if missing := set(features).difference(sheet.features):
        rows = (row for row in unlisted(sheet, records) if row.feature in missing)
        sheet = replace(sheet, rows=(*sheet.rows, *rows))
    return _SETTERS[plain(heading)](sheet, features, text)


def with_pasted(
    sheet: CostSheet,
    records: Records,
    text: str,
    headings: Sequence[str],
    below: Sequence[str],
    selected: Sequence[str],
    column: int,
) -> CostSheet:
    """Rows that begin with features' names go to those features, wherever they are.

    One row of cells goes to all the `selected` features, and several rows go to the features
    `below`, in order. Both start at `column` of the table's `headings`.
    """
    try:
        cells = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
    except csv.Error as error:
        raise InputError("The clipboard does not hold a table. Copy cells in Excel.") from error
    rows = [[unguarded(cell.strip()) for cell in row] or [""] for row in cells]
    if not rows:
        raise InputError("There is nothing to paste. Copy some cells in Excel first.")
    names = {fold(r.feature): r.feature for r in (*sheet.rows, *unlisted(sheet, records))}
    headed = plain(rows[0][0]) in ("feature", "features")
    if headed or (len(rows[0]) > 1 and any(fold(row[0]) in names for row in rows)):
        own = headings if len(rows[0]) == len(headings) else ["feature", *_SETTERS]
        under = rows.pop(0) if headed else own
        rows = [row for row in rows if any(row)]
        if unknown := [row[0] for row in rows if fold(row[0]) not in names]:
            raise InputError(f"Nothing was pasted, as there is no feature {listed(unknown)}.")
        targets = [[names[fold(row[0])]] for row in rows]
    else:
        if len(rows) > len(below):
            raise InputError(
                f"Nothing was pasted: {len(rows):,} rows were copied, and there is room for "
                f"{len(below):,}. Click the first cell to fill, or copy the features' names too."
            )
        # Pasted on a name, cells can only be meant for the first column that takes any.
        first = next(at for at, heading in enumerate(headings) if plain(heading) in _SETTERS)
        under = headings[max(column, first) :]
        targets = [list(selected or below[:1])] if len(rows) == 1 else [[name] for name in below]
    return _filled(sheet, records, under, list(zip(targets, rows, strict=False)))


def _filled(
    sheet: CostSheet,
    records: Records,
    headings: Sequence[str],
    rows: list[tuple[list[str], list[str]]],
) -> CostSheet:
    places = {plain(heading): at for at, heading in enumerate(headings)}
    if not any(places.get(name, len(cells)) < len(cells) for name in _SETTERS for _, cells in rows):
        raise InputError(f"Nothing was pasted. Paste under one of {listed(_SETTERS)}.")
    for heading in (name for name in _SETTERS if name in places):
        alike: dict[str, list[str]] = {}
        for features, cells in rows:
            if places[heading] < len(cells):
                alike.setdefault(cells[places[heading]], []).extend(features)
        # A group's charge need be given only once.
        if heading == "group cost":
            alike.pop("", None)
        for text, features in alike.items():
            try:
                sheet = with_cells(sheet, records, heading, features, text)
            except InputError as error:
                raise InputError(f'Nothing was pasted. For "{features[0]}": {error}') from error
        if heading == "group cost":
            _refuse_two_charges(sheet, alike)
    return sheet


def _refuse_two_charges(sheet: CostSheet, pasted: dict[str, list[str]]) -> None:
    rows = {row.feature: row for row in sheet.rows}
    for text, features in pasted.items():
        charge = _amount(text)
        for row in (rows[name] for name in features):
            if row.group_cost != charge:
                fault = f'"{row.group}" has two charges' if row.group else "a charge has no group"
                raise InputError(f'Nothing was pasted. For "{row.feature}", {fault}.')
