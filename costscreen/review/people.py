"""Questions about which rows are one person."""

from dataclasses import replace
from functools import partial

import numpy as np

from costscreen.cohort.duplicates import answer_columns, find_people, share_of_unlikely_twins
from costscreen.cohort.people import people_alike_in
from costscreen.common.doubts import Doubt, Reply
from costscreen.common.phrases import listed
from costscreen.common.types import Floats, Ints
from costscreen.common.words import heading_words
from costscreen.records import Records, fold
from costscreen.records.coding import CodedColumn
from costscreen.review.draft import Doubts, Draft, leave_out, named, reask, replan
from costscreen.study import Inputs

# Of the sets of answers, the share that may be held too often before it is asked about.
_FULL_OF_TWINS = 0.3
_FEWEST_PAIRS, _MOST_PAIRS, _MOST_COLUMNS = 10, 1000, 60
_MOST_ROWS_A_PERSON = 50
_FEWEST_IN_SERIES = 30
# A column is steady if one person's rows differ by under this share of what strangers' do.
_STEADY = 0.35
# How far two rows of one person can differ.
_LEEWAY = {"sex": 0, "gender": 0, "age": 10, "dob": 0, "date of birth": 0}


def facility(draft: Draft) -> Doubts:
    name = draft.facility_column
    if name and not draft.question.facility_column and draft.every_row.keys(name).max() > 0:
        use = reask(facility_column=name)
        yield Doubt(
            "facility",
            "",
            f'Is "{name}" the facility?',
            "If so it should not be a feature, as the test would not carry over to another home, "
            "and results can be given by facility.",
            (
                Reply("use", "Use it as the facility", use, f'--facility "{name}"'),
                Reply("ignore", "It is something else"),
            ),
            offer=True,
        )


def numbers_restart(draft: Draft) -> Doubts:
    records, number = draft.every_row, draft.id_column
    home = draft.facility_column or (number and _unnamed_home(records, number))
    if not (number and home and home in records) or draft.question.ids_within_facility:
        return
    homes = records.keys(home)
    first, second = _pairs(records.keys(number), homes)
    known = (homes[first] >= 0) & (homes[second] >= 0)
    first, second = first[known], second[known]
    # A resident who moved home is like themselves.
    alike = len(first) and _steady_share(records, (number, home), first, second) >= 0.25
    if len(first) and not alike:
        rows = records.row_numbers[[first[0], second[0]]]
        yield Doubt(
            "numbering",
            number,
            f'Does each home number its own residents in "{number}"?',
            f'Rows {rows[0]} and {rows[1]} of {records.name} share a number, differ in "{home}" '
            "and do not look like one person.",
            (
                Reply("each-home", "They are different people", partial(numbered_within, home)),
                Reply("one-person", "One number is one person, in any home"),
            ),
        )


def _unnamed_home(records: Records, number: str) -> str | None:
    """Where one number has several sexes or ages: the column within which numbers never repeat."""
    if len(records.coded(number).cells.texts) > 0.8 * len(records):
        return None
    keys = records.keys(number)
    first, second = _pairs(keys, np.arange(len(keys)))
    changes = [
        (_distance(coded, first, second) > leeway).sum() > len(first) / 5
        for coded in records.coded_columns
        if (leeway := _LEEWAY.get(heading_words(coded.column.name))) is not None
    ]
    shortest_first = sorted(records.coded_columns, key=lambda coded: len(coded.cells.texts))
    for coded in shortest_first if any(changes) else ():
        own = records.keys(coded.column.name)
        if 0 < own.max() < len(keys) / 5 and len(np.unique(keys * len(keys) + own)) == len(keys):
            return coded.column.name
    return None


def numbered_within(home: str, inputs: Inputs) -> Inputs:
    if inputs.plan and inputs.plan.latest:
        inputs = replan(latest=replace(inputs.plan.latest, within=home))(inputs)
    return reask(facility_column=home, ids_within_facility=True)(inputs)


def serial_number(draft: Draft) -> Doubts:
    """A feature that only ever rises down the file. Early and late residents may well differ."""
    for coded in draft.candidates:
        column, rows = coded.column, len(coded.cells)
        if column.kind != "number" or not _FEWEST_IN_SERIES <= rows < len(coded.cells.texts):
            continue
        numbers = coded.values()
        if (np.diff(numbers) > 0).all() and not (numbers % 1).any():
            yield Doubt(
                "serial",
                column.name,
                f"Is {named(column)} a number that was handed out, and no measurement?",
                "Every row has a higher whole number than the row before.",
                (leave_out(column.name), Reply("keep", "It is a measurement")),
            )


def copies(draft: Draft) -> Doubts:
    cohort, records, number = draft.cohort, draft.records, draft.id_column
    if draft.question.same_rows or (cohort is None and not draft.is_for_saved_test):
        return
    if cohort is None:
        person = find_people(records, replace(draft.question.people, number=number))[0]
        rows = np.arange(len(records))
    else:
        person, rows = cohort.person, cohort.source_rows
    names = [column.name for column in answer_columns(records, number)]
    rows = rows[np.sort(np.unique(person, return_index=True)[1])]
    if (share := share_of_unlikely_twins(records, names, rows)) > _FULL_OF_TWINS:
        yield Doubt(
            "copies",
            "",
            "Are rows with the same answers copies of one person?",
            f"In {records.name}, {share:.0%} of the sets of answers occur more often than chance "
            "would have them. Copies would make a test look better than it is.",
            (
                Reply("copies", "Count each such set once", reask(same_rows="copies")),
                Reply("people", "They are different people"),
            ),
        )


def unnamed_person(draft: Draft) -> Doubts:
    """A column whose repeated values bring together rows that look like one person's."""
    cohort, records = draft.cohort, draft.records
    if cohort is None or draft.question.person_columns:
        return
    rows, found = cohort.source_rows, []
    for coded in records.coded_columns:
        column, values = coded.column, len(coded.cells.texts)
        if column.name in (draft.id_column, draft.facility_column):
            continue
        if values * _MOST_ROWS_A_PERSON < len(rows) or not _FEWEST_PAIRS < values < len(records):
            continue
        whole = column.kind == "number" and not (coded.coded % 1 > 0).any()
        if not (whole or column.kind in ("identifier", "category")):
            continue
        first, second = (rows[at] for at in _pairs(records.keys(column.name)[rows], cohort.person))
        if len(first) >= _FEWEST_PAIRS:
            steady = _steady_share(records, (column.name,), first, second)
            identifies = column.kind == "identifier" or (whole and _is_sparse(coded))
            if steady >= (0.15 if identifies else 0.5):
                found.append(((identifies, steady, values), column.name, first, second))
    if not found:
        return
    (identifies, _, _), name, first, second = max(found, key=lambda each: each[0])
    fixed = [c.column.name for c in records.coded_columns if _is_fixed(draft, c, first, second)]
    names, people = [name], len(np.unique(records.keys(name)))
    numbered = reask(id_column=name)
    reply = Reply("one-person", "It is the resident's number", numbered, f'--id "{name}"')
    # Age brings one person's rows together too, but it lumps in other people's.
    if not identifies and fixed[1:]:
        alike = len(np.unique(people_alike_in(records, fixed)))
        if 1.3 * people < alike < len(records):
            names, people = fixed, alike
            reply = Reply("one-person", "They are one person", reask(person_columns=tuple(fixed)))
    rows = records.row_numbers[[first[0], second[0]]]
    yield Doubt(
        "person",
        name,
        f"Are rows with the same {listed(names)} one person?",
        f"That would make {people:,} people of {len(records):,} rows. Such rows are alike, as are "
        f"rows {rows[0]} and {rows[1]}. Counted apart, they would flatter the test.",
        (reply, Reply("people", "They are different people")),
    )


def _is_sparse(coded: CodedColumn) -> bool:
    """Whether long numbers repeat though they lie too far apart to, and are not round ones."""
    numbers = np.unique(coded.coded[~np.isnan(coded.coded)])
    if len(numbers) < _FEWEST_PAIRS or np.median(numbers) < 1000 or (numbers % 5 == 0).mean() > 0.5:
        return False
    repeats = coded.cells.counts[~np.isnan(coded.coded)].sum() - len(numbers)
    # A measurement is as often 1 away from another as equal to it.
    return bool(repeats > 5 * (np.diff(numbers) == 1).sum())


def _is_fixed(draft: Draft, coded: CodedColumn, first: Ints, second: Ints) -> bool:
    outcome, codes = draft.question.outcome, coded.cells.codes
    is_outcome = outcome is not None and fold(outcome.column) == fold(coded.column.name)
    return not is_outcome and bool((codes[first] == codes[second]).mean() > 0.8)


def spread_rows(draft: Draft) -> Doubts:
    """Columns that are filled in only on a person's other rows, which have no outcome."""
    cohort, records, number = draft.cohort, draft.records, draft.id_column
    if cohort is None or not number or draft.plan.spread or len(cohort) == len(records):
        return
    keys, rows = records.keys(number), cohort.source_rows
    theirs = np.isin(keys, keys[rows]) & (keys >= 0)
    names = [
        coded.column.name
        for coded in draft.candidates
        if coded.file == records.name
        and not coded.cells.codes[rows].any()
        and coded.cells.codes[theirs].any()
    ]
    if names:
        yield Doubt(
            "spread",
            "",
            f'Is one assessment spread over several rows with the same "{number}"?',
            f"Only rows with no outcome have an answer for {listed(names)}.",
            (
                Reply("gather", "Take each person's last answer", replan(spread=(number, *names))),
                Reply("apart", "The rows are separate"),
            ),
        )


def _pairs(keys: Ints, apart: Ints) -> tuple[Ints, Ints]:
    """Some pairs of rows that share a key and differ in `apart`."""
    order = np.argsort(keys.astype(np.min_scalar_type(-keys.max() - 2)), kind="stable")
    first, second = order[:-1], order[1:]
    paired = (keys[first] == keys[second]) & (keys[first] >= 0) & (apart[first] != apart[second])
    some = np.flatnonzero(paired)[:: 1 + int(paired.sum()) // _MOST_PAIRS]
    return first[some], second[some]


def _steady_share(records: Records, besides: tuple[str, ...], first: Ints, second: Ints) -> float:
    """The share of columns in which these pairs of rows are far closer than strangers are.

    The pairs agree in the first column of `besides`.
    """
    usable = [
        coded
        for coded in records.coded_columns
        if coded.column.kind != "identifier"
        and not {coded.column.name, *coded.column.choice_in[:1]}.intersection(besides)
    ]
    # In a sorted file neighbours are alike whoever they are, so the strangers lie as near.
    rng, keys = np.random.default_rng(0), records.keys(besides[0])
    gaps = rng.choice(second - first, _MOST_PAIRS) + rng.integers(1, 6, _MOST_PAIRS)
    one = rng.integers(np.maximum(len(records) - gaps, 1))
    other = (one + gaps) % len(records)
    strangers = np.array([one, other])[:, keys[one] != keys[other]]
    steady = []
    for coded in usable[:: 1 + len(usable) // _MOST_COLUMNS]:
        own, chance = (_distance(coded, *pair) for pair in ((first, second), strangers))
        # A column in which strangers seldom differ says nothing.
        if len(own) and len(chance) and (chance > 0).mean() > 0.1:
            steady.append(own.mean() < _STEADY * chance.mean())
    return float(np.mean(steady)) if len(steady) > 1 else 0


def _distance(coded: CodedColumn, first: Ints, second: Ints) -> Floats:
    apart = np.abs(coded.coded[coded.cells.codes[first]] - coded.coded[coded.cells.codes[second]])
    apart = apart[~np.isnan(apart)]
    return np.sign(apart) if coded.column.kind == "category" else apart
