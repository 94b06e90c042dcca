"""An outcome that is a column of the records."""

from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import Target
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed, number_text
from costscreen.common.types import Floats, Ints
from costscreen.common.words import find_answers, plain, yes_or_no
from costscreen.records import Column, Records
from costscreen.records.personal_answers import personal_in

MOST_CLASSES = 20
RARE_CLASS = "rare answer"


class OutcomeError(InputError):
    """The outcome or the index is at fault, and not the features or their costs."""


@dataclass(frozen=True)
class Outcome:
    column: str
    # The answers that the test should find. May be empty for a plain 0/1 or yes/no column.
    positive: tuple[str, ...] = ()


def answers_of(column: Column, values: Floats) -> tuple[tuple[str, ...], Ints]:
    """A column's possible answers, and each row's position among them (-1 for a blank)."""
    if column.levels:
        return column.levels, np.nan_to_num(values, nan=-1).astype(np.int64)
    numbers = np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), -1, np.searchsorted(numbers, values))
    return tuple(number_text(number) for number in numbers), codes


def outcome_classes(records: Records, name: str) -> tuple[str, ...]:
    """The answers that occur in a column, from which the analyst picks the positive ones."""
    answers, codes = _read_answers(records, records.column(name, "the outcome"))
    return tuple(answers[code] for code in np.unique(codes[codes >= 0]))


def label_by_column(records: Records, outcome: Outcome) -> tuple[Target, Ints]:
    """The outcome in words, and each row's class (-1 where the outcome is blank)."""
    column = records.column(outcome.column, "the outcome")
    answers, codes = _read_answers(records, column)
    present = np.unique(codes[codes >= 0])
    classes = tuple(answers[code] for code in present)
    place = f'In {records.name}, the outcome "{column.name}"'
    if len(classes) < 2:
        holds = f"is {listed(classes)} for everyone" if classes else "is blank for everyone"
        raise InputError(
            f"{place} {holds}. A test needs people with and without the outcome: "
            "choose another column, or add records of both kinds."
        )
    typed = outcome.positive or _the_yes(classes)
    if not typed:
        raise InputError(
            f"{place} has the answers {listed(classes, MOST_CLASSES)}. Say which of them the "
            "test should find.",
            "--positive VALUE",
        )
    chosen = find_answers(answers, typed)
    if None in chosen:
        raise InputError(
            f'{place} has no answer "{typed[chosen.index(None)]}". '
            f"Choose from {listed(classes, MOST_CLASSES)}."
        )
    positive = tuple(code in chosen for code in present)
    if all(positive) or not any(positive):
        raise InputError(
            f"{place} is positive for {'everyone' if all(positive) else 'nobody'}. "
            f"Choose some, but not all, of {listed(classes, MOST_CLASSES)}."
        )
    # The two sides of an outcome, the steps of a scale and what the analyst named are no names.
    unreviewed = len(classes) > 2 and column.kind != "ordered" and not column.instrument
    others = [name for name, is_positive in zip(classes, positive, strict=True) if not is_positive]
    personal = personal_in(records, others if unreviewed else ())
    classes = tuple(f"{RARE_CLASS} {at}" if c in personal else c for at, c in enumerate(classes, 1))
    target = Target(column.title, classes, positive, *_names(column, classes, positive))
    return target, np.where(codes < 0, -1, np.searchsorted(present, codes))


def _read_answers(records: Records, column: Column) -> tuple[tuple[str, ...], Ints]:
    if column.kind not in ("identifier", "date"):
        answers, codes = answers_of(column, records.values(column.name))
        if len(answers) <= MOST_CLASSES:
            return answers, codes
    raise InputError(
        f'In {records.name}, "{column.name}" cannot be the outcome: it holds names, dates or '
        f"more than {MOST_CLASSES} different answers. Choose a column of classes, such as yes "
        "and no, or build an index with a cut-off."
    )


def _the_yes(classes: tuple[str, ...]) -> tuple[str, ...]:
    """The answer that means yes, if the classes are plainly a yes and a no."""
    meanings = [yes_or_no(name) for name in classes]
    return (classes[meanings.index(True)],) if meanings in ([False, True], [True, False]) else ()


def _names(column: Column, classes: tuple[str, ...], positive: tuple[bool, ...]) -> tuple[str, str]:
    """What positive and negative people are called, so that "likely ..." reads well."""
    found = [name for name, is_positive in zip(classes, positive, strict=True) if is_positive]
    rest = [name for name in classes if name not in found]
    subject = " ".join(column.title.replace("_", " ").split()).rstrip("?")
    if _the_yes(classes):
        frail = plain(subject) in ("frail", "frailty", "is frail")
        if yes_or_no(found[0]):
            if frail:
                return "frail", "not frail"
            return f"positive for {subject}", f"negative for {subject}"
        if frail:
            return "not frail", "frail"
    name = " or ".join(found)
    # Codes such as "2" or "D" say nothing without their column.
    if column.kind == "number" or _the_yes(classes) or all(len(answer) <= 2 for answer in classes):
        return f"{subject} = {name}", f"{subject} = {' or '.join(rest)}"
    return name, rest[0] if len(rest) == 1 else f"not {name}"
