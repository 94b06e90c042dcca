"""The index as the builder lists it, and changes to it, each from one study to the next."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from costscreen.cohort import Deficit, FrailtyIndex, Outcome, Sign
from costscreen.common.errors import InputError
from costscreen.common.phrases import number_text
from costscreen.common.words import find_answers, fold, means_no_answer
from costscreen.records import Column, Records
from costscreen.study.study import Study

_NO_PROBLEM = re.compile(r"(?:needs? |has )?(?:no|none|nil|never|neither|independent)\b")


@dataclass(frozen=True)
class Candidate:
    """A deficit of the index, or a column that could become one."""

    deficit: Deficit
    counted: bool
    title: str
    rule: str


def can_show_deficit(column: Column) -> bool:
    return column.kind not in ("identifier", "date")


def stands_alone(records: Records, name: str) -> bool:
    """Whether a column is a deficit with no rule: yes/no, ordered, or a score from 0 to 1."""
    coded = records.coded(name)
    if coded.column.kind == "number":
        return not ((coded.coded < 0) | (coded.coded > 1)).any()
    return coded.column.kind in ("yes_no", "ordered")


def evident_deficit(records: Records, name: str) -> Deficit | None:
    """A column as it stands, or any answer but the one that says there is no problem."""
    if stands_alone(records, name):
        return Deficit.of(name)
    levels = [each for each in records.column(name).levels if not means_no_answer(each)]
    present = tuple(each for each in levels if not _NO_PROBLEM.match(fold(each)))
    return Deficit.of(name, present) if present and len(present) == len(levels) - 1 else None


def candidates(records: Records, index: FrailtyIndex | None, first: Set[str]) -> list[Candidate]:
    """The `first` columns, then the rest, in the records' order: a tick does not move a row."""
    deficits = index.deficits if index else ()
    places = [[records.headings.find(name) for name in d.columns] for d in deficits]
    listed = [
        (-1 if at[0] is None else at[0], _candidate(records, deficit, True))
        for deficit, at in zip(deficits, places, strict=True)
    ]
    used = {at for each in places for at in each}
    listed += [
        (at, _candidate(records, Deficit.of(column.name), False))
        for at, column in enumerate(records.columns)
        if at not in used and can_show_deficit(column)
    ]
    listed.sort(key=lambda entry: (entry[1].deficit.columns[0] not in first, entry[0]))
    return [candidate for _, candidate in listed]


def index_being_built(study: Study) -> FrailtyIndex | None:
    return study.inputs.question.index or study.index_set_aside


def with_outcome(study: Study, outcome: Outcome | None) -> Study:
    """A column sets the index aside. With None, the index is the outcome again."""
    index = index_being_built(study)
    in_use, aside = (None, index) if outcome else (index, None)
    question = replace(study.inputs.question, outcome=outcome, index=in_use)
    return replace(study, inputs=replace(study.inputs, question=question), index_set_aside=aside)


def with_deficits(study: Study, added: Sequence[Deficit], removed: Iterable[Deficit] = ()) -> Study:
    """An outcome column stays the outcome: only `with_outcome` changes what the test finds."""
    question = study.inputs.question
    index, gone = index_being_built(study) or FrailtyIndex(()), set(removed)
    kept = [deficit for deficit in index.deficits if deficit not in gone]
    if taken := {deficit.name for deficit in kept}.intersection(d.name for d in added):
        raise InputError(f'The index already has a deficit called "{min(taken)}". Rename one.')
    built = replace(index, deficits=(*kept, *added)) if kept or added else None
    inputs = replace(study.inputs, question=replace(question, index=None))
    return with_outcome(replace(study, inputs=inputs, index_set_aside=built), question.outcome)


def scores_of(column: Column, sign: Sign) -> list[float]:
    """What each of the column's answers scores."""
    if not (sign.levels or sign.grades):
        return evenly(column) if column.kind != "category" else [0.0] * len(column.levels)
    grades = dict(sign.grades) | dict.fromkeys(sign.levels, 1.0)
    given = dict(zip(find_answers(column.levels, grades), grades.values(), strict=True))
    return [given.get(at, 0.0) for at in range(len(column.levels))]


def evenly(column: Column) -> list[float]:
    return np.linspace(0, 1, len(column.levels)).tolist()


def sign_scoring(column: Column, scores: Sequence[float]) -> Sign:
    if not any(scores):
        raise InputError(f'Tick the answers of "{column.name}" that show the deficit.')
    if column.kind != "category" and list(scores) == evenly(column):
        return Sign(column.name)
    scored = list(zip(column.levels, scores, strict=True))
    levels = tuple(level for level, score in scored if score == 1)
    return Sign(column.name, levels, tuple(pair for pair in scored if 0 < pair[1] < 1))


def _candidate(records: Records, deficit: Deficit, counted: bool) -> Candidate:
    first = deficit.columns[0]
    usual = records.column(first).title if first in records else first
    title = usual if deficit.name == first else deficit.name
    self_evident = title == usual and len(deficit.signs) == 1
    if self_evident:
        return Candidate(deficit, counted, title, _rule(records, deficit.signs[0]))
    rules = "; ".join(f"{sign.column}: {_rule(records, sign)}" for sign in deficit.signs)
    return Candidate(deficit, counted, title, f"Any of {rules}" if deficit.signs[1:] else rules)


def _rule(records: Records, sign: Sign) -> str:
    if sign.column not in records:
        return "not in the records"
    column = records.column(sign.column)
    if sign.levels or sign.grades:
        return " or ".join([*sign.levels, *(f"{level} ({at:.2g})" for level, at in sign.grades)])
    ends = (("below", sign.below), ("at least", sign.at_least))
    if limits := [f"{words} {number_text(end)}" for words, end in ends if end is not None]:
        return " or ".join(limits)
    if not stands_alone(records, column.name):
        return "needs a threshold" if column.kind == "number" else "needs its answers chosen"
    if column.kind == "number":
        return "its value, from 0 to 1"
    if len(column.levels) <= 2:
        return "".join(column.levels[1:])
    return f"graded from {column.levels[0]} to {column.levels[-1]}"
