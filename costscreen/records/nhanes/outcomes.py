"""Label the people. Someone whose outcome is not known gets no label: it is never filled in."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.phrases import number_text, some_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import fold
from costscreen.records.nhanes.facts import tasks
from costscreen.records.nhanes.folder import Variable
from costscreen.records.nhanes.pooling import Participants, Pooled
from costscreen.records.nhanes.request import Request

_MOST_CLASSES = 20
_NO_YES = ("no", "yes")


@dataclass(frozen=True, eq=False)
class Labelled:
    heading: str
    description: str
    classes: tuple[str, ...]
    positive: tuple[str, ...]
    # (people,), positions in `classes`; -1 where unknown.
    labels: Ints
    # What it is made from, and the measurement that its classes are bands of, if any.
    sources: tuple[Variable, ...]
    measured: Floats | None = None
    # As in `PresetTask`.
    leaking: tuple[str, ...] = ()

    @property
    def is_positive(self) -> Flags:
        return np.isin(self.labels, [self.classes.index(name) for name in self.positive])


def label_people(participants: Participants, request: Request) -> Labelled:
    """It also narrows the participants to those who have an outcome."""
    outcome = (
        _by_task(participants, request.task)
        if request.task
        else _by_variable(participants, request)
    )
    known = outcome.labels >= 0
    participants.keep(known, "with no known outcome")
    cases = int(outcome.is_positive.sum())
    if not 0 < cases < len(participants):
        fault = (
            f"Of the {len(participants):,} people with a value for {outcome.heading}, {cases:,} "
            "are positive. A test needs people of both kinds: change the outcome, the youngest "
            "age or the cycles."
        )
        raise InputError(" ".join([*participants.notes[:3], fault]))
    measured = None if outcome.measured is None else outcome.measured[known]
    return replace(outcome, labels=outcome.labels[known], measured=measured)


def _by_task(participants: Participants, typed: str) -> Labelled:
    name = typed.lower()
    if name not in tasks():
        raise InputError(f'"{typed}" is not a task. Choose from {", ".join(tasks())}.')
    task = tasks()[name]
    variables = tuple(
        {(each := participants.survey.variable(s)).name: each for s in task.sources}.values()
    )
    values = np.array([each.values for each in participants.sources(task.sources).values()])
    given = ~np.isnan(values)
    if task.bands:
        classes = tuple(band.name for band in task.bands)
        mean = np.nansum(values, axis=0) / np.where(given.any(axis=0), given.sum(axis=0), np.nan)
        bands = np.searchsorted([band.up_to for band in task.bands], mean)
        labels, measured = np.where(np.isnan(mean), -1, bands), mean
    else:
        # One yes settles it. A no takes an answer to every question.
        classes, measured = _NO_YES, None
        labels = np.where((values == 1).any(axis=0), 1, np.where(given.all(axis=0), 0, -1))
    positive = (task.positive,)
    return Labelled(
        name, task.summary, classes, positive, labels, variables, measured, task.leaking
    )


def _by_variable(participants: Participants, request: Request) -> Labelled:
    variable = participants.survey.variable(request.outcome)
    (pooled,) = participants.load([variable])
    if pooled.many_a_person:
        raise InputError(
            f"{variable.name} has several values for one person, so it cannot be the outcome."
        )
    values = _without_doubtful(participants, variable, pooled, request.positive)
    cut = request.below if request.above is None else request.above
    if cut is None:
        return _by_answer(variable, pooled.answers, values, request.positive)
    if pooled.answers:
        raise InputError(
            f"{variable.name} is not a measurement. Say which answers are positive: "
            f"{', '.join(pooled.answers.values())}."
        )
    side, positive = ("below", values < cut) if request.above is None else ("above", values > cut)
    rule = f"{side} {number_text(cut)}"
    labels = np.where(np.isnan(values), -1, positive)
    heading, description = f"{variable.name} {rule}", f"{variable.label}: {rule}"
    return Labelled(heading, description, _NO_YES, ("yes",), labels, (variable,), values)


def _without_doubtful(
    participants: Participants, variable: Variable, pooled: Pooled, positive: tuple[str, ...]
) -> Floats:
    """Naming a value as positive vouches for it."""
    doubtful = sorted(code for code in pooled.doubtful if number_text(code) not in positive)
    if doubtful:
        participants.notes.append(
            f"In the outcome {variable.name}, {' and '.join(map(number_text, doubtful))} may mean "
            "refused or don't know, so those people are left out. A codebook.csv would settle it."
        )
    return np.where(np.isin(pooled.values, doubtful), np.nan, pooled.values)


def _by_answer(
    variable: Variable, words: dict[int, str], values: Floats, typed: tuple[str, ...]
) -> Labelled:
    codes = np.unique(values[~np.isnan(values)]).tolist()
    if len(codes) > _MOST_CLASSES:
        raise InputError(
            f"{variable.name} runs from {codes[0]:g} to {codes[-1]:g}. Say above or below what "
            "value a person is positive.",
            "--above or --below",
        )
    classes = tuple(words.get(code, number_text(code)) for code in codes)
    spellings = {fold(name): name for name in classes}
    spellings |= {number_text(code): name for code, name in zip(codes, classes, strict=True)}
    if not typed and set(classes) <= set(_NO_YES):
        typed = ("yes",) if "yes" in classes else ()
    elif not typed or any(fold(answer) not in spellings for answer in typed):
        hint = "" if words else " In a yes-or-no question, 1 is yes and 2 is no."
        raise InputError(
            f"{variable.name} has the answers {some_of(classes, _MOST_CLASSES)}. Say which of "
            f"them are positive.{hint}",
            "--positive VALUE",
        )
    positive = tuple(dict.fromkeys(spellings[fold(answer)] for answer in typed))
    labels = np.where(np.isnan(values), -1, np.searchsorted(codes, values))
    measured = None if words else values
    return Labelled(
        variable.heading, variable.label, classes, positive, labels, (variable,), measured
    )
