"""From the records and the analyst's question to a cohort that is safe to learn from."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from costscreen.cohort.cohort import Cohort, Deficits, Dropped, Flow, Target
from costscreen.cohort.duplicates import answer_columns, find_people
from costscreen.cohort.index import (
    MOST_MISSING,
    Deficit,
    index_of,
    label_by_index,
    marked_deficits,
    score_deficits,
)
from costscreen.cohort.leakage import find_derived, find_subtotals
from costscreen.cohort.outcome import OutcomeError, label_by_column
from costscreen.cohort.people import evident_id_column
from costscreen.cohort.question import Question
from costscreen.cohort.sheet import CostRow, costs_of
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Floats, Ints
from costscreen.records import Records
from costscreen.records.coding import with_blank_answer
from costscreen.records.expected import with_seen
from costscreen.records.personal_answers import without_personal

COPIES = "copy of another row"
NO_OUTCOME = "no outcome"
NO_INDEX = f"over {MOST_MISSING:.0%} of the deficits blank"


def build_cohort(records: Records, question: Question, progress: Progress = no_progress) -> Cohort:
    """The features are the sheet's rows, in order, less the `never` ones and `Cohort.dropped`."""
    candidates = _candidates(records, question)
    roles = _roles(records, question)
    try:
        deficits, scores = _deficits(records, question, part_of(progress, 0, 0.1))
        index = None if scores is None else index_of(scores)
        target, labels = _label(records, question, index)
    except InputError as error:
        raise OutcomeError(str(error), error.option) from error
    sources = [
        {records.column(c, "a deficit").name for c in deficit.columns} for deficit in deficits
    ]
    titles = tuple(deficit.title(records) for deficit in deficits)

    answers = answer_columns(records, roles.get("id"))
    people = replace(question.people, number=roles.get("id"))
    person, duplicates = find_people(records, people, part_of(progress, 0.1, 0.5))
    distinct = np.flatnonzero(duplicates.is_original & (labels >= 0))
    totals = [] if scores is None or index is None else [index, scores.sum(1, where=scores > 0)]
    # Columns that the sheet does not list are looked at too: a total there shows up its bands.
    derived = find_derived(
        [c for c in answers if c.kind != "date" and c.name != roles.get("outcome")],
        lambda name: records.readable_values(name)[distinct],
        labels[distinct],
        np.array(target.positive)[labels[distinct]],
        [total[distinct].round(9) for total in totals],
        set().union(*sources),
        part_of(progress, 0.5, 0.85),
    )

    if scores is not None:
        others = [c.name for c in answers if c.kind == "number" and c.name not in derived]
        priced = {row.feature for row in candidates}.difference(*sources)
        parts = {n: records.readable_values(n)[distinct] for n in others if n in priced}
        derived |= find_subtotals(parts, scores[distinct])

    counted = duplicates.is_original | question.keep_copies
    rows = np.flatnonzero(counted & (labels >= 0))
    left_out = (
        (COPIES, int((~counted).sum())),
        (NO_INDEX if question.index else NO_OUTCOME, int(counted.sum()) - len(rows)),
    )
    records = without_personal(records, question.named_answers, person)
    records = _with_blank_answers(records, candidates, sources if question.index else [])
    dropped = _unsafe(records, candidates, roles, derived, rows)
    kept = [row for row in candidates if row.feature not in dropped]
    if not kept:
        reasons = "".join(
            f'"{d.column}" is not used: {d.reason}. ' for d in [*dropped.values()][:3]
        )
        raise InputError(
            f"No column of {records.name} is left to design a test from. {reasons}"
            'List other columns in the cost sheet, and do not mark them all "never".'
        )
    positions = {row.feature: position for position, row in enumerate(kept)}
    settled_by = [positions.get(min(names), -1) if len(names) == 1 else -1 for names in sources]
    facility = roles.get("facility")
    values = _gather(records, list(positions), rows, part_of(progress, 0.85, 1))
    return Cohort(
        features=tuple(
            with_seen(records.column(name), values[:, at]) for name, at in positions.items()
        ),
        values=values,
        costs=costs_of(kept, question.costs.unit),
        target=target,
        labels=labels[rows],
        person=pd.factorize(person[rows])[0],
        source_rows=rows,
        facility=None if facility is None else pd.factorize(records.keys(facility)[rows])[0],
        deficits=None if scores is None else Deficits(scores[rows], np.array(settled_by), titles),
        flow=Flow(records.rows_read, (*records.left_out, *(step for step in left_out if step[1]))),
        dropped=tuple(dropped.values()),
        min_information=question.costs.min_information,
    )


def _candidates(records: Records, question: Question) -> list[CostRow]:
    """The rows in use, with each feature spelled as the records spell it."""
    rows = tuple(
        replace(row, feature=records.column(row.feature, "a feature in the cost sheet").name)
        for row in question.costs.rows
        if row.use != "never"
    )
    # Making a sheet of them refuses two spellings of one column.
    return list(replace(question.costs, rows=rows).rows)


def _with_blank_answers(records: Records, rows: list[CostRow], deficits: list[set[str]]) -> Records:
    answers = {row.feature: row.blank_answer for row in rows if row.blank_answer}
    if both := sorted(answers.keys() & set().union(*deficits)):
        raise InputError(
            f"A blank cannot be an answer to {listed(both)}: the index leaves a blank deficit out. "
            "Write the answer into the records, or clear what a blank means in the cost sheet."
        )
    # A tick box's blank is already an answer. A second would leave "no" with points of its own.
    columns = (
        with_blank_answer(c, answers.get(c.column.name, "")) if np.isnan(c.coded[0]) else c
        for c in records.coded_columns
    )
    return replace(records, coded_columns=tuple(columns))


def _roles(records: Records, question: Question) -> dict[str, str]:
    """The columns that have a job other than being a feature."""
    named = {
        "outcome": question.outcome.column if question.outcome else None,
        "id": question.id_column or evident_id_column(records),
        "facility": question.facility_column,
    }
    return {role: records.column(name, f"the {role}").name for role, name in named.items() if name}


def _deficits(
    records: Records, question: Question, progress: Progress
) -> tuple[tuple[Deficit, ...], Floats | None]:
    if question.index:
        return question.index.deficits, score_deficits(records, question.index.deficits, progress)
    marked = marked_deficits(question.costs)
    # Beside an outcome column the marks are only a hint, so none, or an unusable one, is no error.
    with suppress(InputError):
        return marked, score_deficits(records, marked, progress)
    return (), None


def _label(records: Records, question: Question, index: Floats | None) -> tuple[Target, Ints]:
    if question.outcome and not question.index:
        return label_by_column(records, question.outcome)
    if question.index and index is not None and not question.outcome:
        return label_by_index(index, question.index, records.name)
    raise InputError("Choose what the test should find: an outcome column or a frailty index.")


def _unsafe(
    records: Records,
    candidates: list[CostRow],
    roles: dict[str, str],
    derived: dict[str, str],
    rows: Ints,
) -> dict[str, Dropped]:
    def fault(name: str) -> tuple[str, str] | None:
        for role, reason in (
            ("outcome", "it is the outcome"),
            ("id", "it is the resident's number"),
            ("facility", "it names the facility"),
        ):
            if roles.get(role) == name:
                return role, reason
        if records.column(name).kind == "identifier":
            return (
                "identifier",
                "it looks like names, numbers or free text that could identify people",
            )
        if records.column(name).kind == "date":
            return "date", "it is a date"
        if name in derived:
            return "derived", derived[name]
        values = records.values(name)[rows]
        if np.isnan(values).all():
            return "constant", "it is blank for everyone"
        if np.nanmin(values) == np.nanmax(values):
            return "constant", "everyone who has an answer has the same one"
        return None

    names = (row.feature for row in candidates)
    return {name: Dropped(name, *found) for name in names if (found := fault(name))}


def _gather(records: Records, names: list[str], rows: Ints, progress: Progress) -> Floats:
    """(rows, features), filled a few columns at a time, which is kinder to the cache than one."""
    values = np.empty((len(rows), len(names)))
    for start in range(0, len(names), 8):
        progress(start / len(names))
        block = np.array([records.values(name)[rows] for name in names[start : start + 8]])
        values[:, start : start + 8] = block.T
    return values
