"""The one-click cures for cells that cannot be read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from costscreen.common.errors import InputError
from costscreen.records import Column, ImportPlan, Problem, Records, Table
from costscreen.records.coding import Fault
from costscreen.study.edits.columns import (
    recoded,
    typed_number,
    with_end,
    with_missing_codes,
)
from costscreen.study.edits.files import with_source

# A column with more kinds of bad cell has the wrong type, and they may be names or notes, which
# must not be saved as missing codes.
MOST_CODES = 20
# The setting of the file that settles each unclear cell, and the choices for it.
_SETTLED_BY = {
    Fault.UNCLEAR_NUMBER: ("decimal", (("Decimal point: 1.5", "."), ("Decimal comma: 1,5", ","))),
    Fault.UNCLEAR_DATE: (
        "date_order",
        (("Day first: 31/01", "day_first"), ("Month first: 01/31", "month_first")),
    ),
}


@dataclass(frozen=True)
class Cure:
    caption: str
    plan: ImportPlan


def is_unclear(problem: Problem, records: Records) -> bool:
    """Whether the cell is sound, and only the file's way of writing it is in doubt."""
    return records.coded(problem.column).fault(problem.index) in _SETTLED_BY


def cures_for(
    problem: Problem, records: Records, plan: ImportPlan, tables: Sequence[Table]
) -> list[Cure]:
    coded = records.coded(problem.column)
    column, fault = coded.column, coded.fault(problem.index)
    blank = Cure("Treat it as blank", _blanked(plan, column, [problem.value]))
    if fault in _SETTLED_BY:
        setting, choices = _SETTLED_BY[fault]
        at = [table.name for table in tables].index(problem.file)
        source = plan.sources[at]
        return [
            Cure(caption, with_source(plan, at, replace(source, **{setting: value})))  # type: ignore[arg-type]
            for caption, value in choices
        ] + [blank] * bool(getattr(source, setting))
    if fault == Fault.UNLISTED:
        kind = "category" if column.kind == "yes_no" else column.kind
        wider = replace(column, kind=kind, levels=(*column.levels, problem.value))
        caption = "Add it as the highest answer" if kind == "ordered" else "Add it as an answer"
        return [blank, Cure(caption, recoded(plan, [column], lambda _: wider))]
    if (
        fault in (Fault.MISSING_CODE, Fault.OUT_OF_RANGE)
        and (number := _number(problem)) is not None
    ):
        below = number < (0 if column.low is None else column.low)
        widen = partial(with_end, end="low" if below else "high", value=number)
        return [blank, Cure("It is a real value", recoded(plan, [column], widen))]
    return [blank]


def blank_all(problems: Sequence[Problem], records: Records, plan: ImportPlan) -> Cure | None:
    """For the stray values of every column that has just a few kinds of them."""
    strays: dict[str, set[str]] = {}
    for problem in problems:
        if not is_unclear(problem, records):
            strays.setdefault(problem.column, set()).add(problem.value)
    few = {name: sorted(values) for name, values in strays.items() if len(values) <= MOST_CODES}
    if not few:
        return None
    plan = recoded(
        plan,
        map(records.column, few),
        lambda c: with_missing_codes(c, [*c.missing_codes, *few[records.column(c.name).name]]),
    )
    return Cure("Treat all stray values as blank", plan)


def _blanked(plan: ImportPlan, column: Column, values: Sequence[str]) -> ImportPlan:
    return recoded(plan, [column], lambda c: with_missing_codes(c, [*c.missing_codes, *values]))


def _number(problem: Problem) -> float | None:
    try:
        return typed_number(problem.value, problem.column)
    except InputError:
        return None
