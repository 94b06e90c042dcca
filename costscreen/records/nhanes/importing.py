"""From a folder and a request to an outcome and its features, and those as tables to save."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa
from pyarrow import csv

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, number_text, some_of
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Ints
from costscreen.records.nhanes.facts import known, matches, tasks
from costscreen.records.nhanes.files import PERSON
from costscreen.records.nhanes.folder import Survey, Variable
from costscreen.records.nhanes.leakage import forbidden, related_by_name, related_by_values
from costscreen.records.nhanes.outcomes import Labelled, label_people
from costscreen.records.nhanes.pooling import Participants, Pooled
from costscreen.records.nhanes.request import Request

# Two columns that agree this closely are one measurement in two units.
_SAME_MEASURE = 0.9995
Feature = tuple[Variable, Pooled]

_HEADINGS = ("variable", "label", "CDC name", "table", "category", "cycles", "used as", "why not")
_FEATURE_HEADINGS = ("missing", "codes made blank", "codes from")


@dataclass(frozen=True, eq=False)
class Imported:
    # (people,), each one's SEQN.
    people: Ints
    outcome: Labelled
    features: tuple[Feature, ...]
    # Each with its reason, which completes "It is not taken because ...".
    passed_over: tuple[tuple[Variable, str], ...]
    # For the cost sheet to carry: 0 where the features were listed.
    min_information: float
    notes: tuple[str, ...]


def import_survey(survey: Survey, request: Request, progress: Progress = no_progress) -> Imported:
    request.check()
    survey = survey.within(request.cycles)
    participants = Participants(survey, request.min_age)
    progress(0.05)
    outcome = label_people(participants, request)
    named = _named(participants, request, outcome)
    middle = 0.2 if request.is_automatic else 1
    features = _take_named(participants, named, request, outcome, part_of(progress, 0.1, middle))
    passed_over: list[tuple[Variable, str]] = []
    if request.is_automatic:
        others = [each for each in survey.variables.values() if each not in named]
        taken, passed_over = _search(
            participants, others, request, outcome, part_of(progress, middle, 1)
        )
        features += taken
    if not features:
        fault = "No feature is left. Name some, add more of CDC's files, or allow more missing."
        raise InputError(" ".join([*participants.notes[:3], fault]))
    return Imported(
        participants.people.index.to_numpy(np.int64),
        outcome,
        tuple(features),
        tuple(passed_over),
        request.min_information if request.is_automatic else 0.0,
        (*_head_counts(participants, outcome), *participants.notes, *_guesses(features)),
    )


def records_csv(imported: Imported) -> bytes:
    outcome = imported.outcome
    columns = {PERSON: pa.array(imported.people)}
    columns |= {variable.heading: _cells(pooled) for variable, pooled in imported.features}
    columns[outcome.heading] = pa.array(outcome.classes).take(outcome.labels)
    content = io.BytesIO()
    csv.write_csv(pa.table(columns), content)
    return content.getvalue()


def variable_rows(imported: Imported) -> list[Sequence[str]]:
    """An account of every variable that was considered."""
    rows: list[Sequence[str]] = [_HEADINGS + _FEATURE_HEADINGS]
    blanks = ("",) * len(_FEATURE_HEADINGS)
    rows += [(*_about(each), "outcome", "", *blanks) for each in imported.outcome.sources]
    for variable, pooled in imported.features:
        missing = f"{np.isnan(pooled.values).mean():.1%}"
        codes = " ".join(map(number_text, sorted(pooled.blanked)))
        origins = ", ".join(sorted(pooled.coded_by))
        rows.append((*_about(variable), "feature", "", missing, codes, origins))
    return rows + [
        (*_about(each), "", reason, *blanks)
        for each, reason in imported.passed_over
        if each not in imported.outcome.sources
    ]


def _named(participants: Participants, request: Request, outcome: Labelled) -> list[Variable]:
    survey = participants.survey
    if request.task and not (request.features or request.automatic):
        wanted = tasks()[request.task.lower()].features
        if absent := [name for name in wanted if name not in survey.variables]:
            names = [f"{name} ({known().measures[name].sources[0]})" for name in absent]
            participants.notes.append(f"No file in the folder holds {some_of(names, len(names))}.")
        return [survey.variables[name] for name in wanted if name not in absent]
    named = {}
    for typed in request.features:
        variable = survey.variable(typed)
        if reason := forbidden(variable, outcome):
            raise InputError(f"{typed} cannot be a feature: {reason}. Leave it out.")
        if len(sources := variable.measure.sources) > 1:
            participants.notes.append(
                f"{variable.name} is the first given of {', '.join(sources)}."
            )
        named[variable.name] = variable
    return list(named.values())


def _take_named(
    participants: Participants,
    named: list[Variable],
    request: Request,
    outcome: Labelled,
    progress: Progress,
) -> list[Feature]:
    features = []
    for variable, pooled in zip(named, participants.load(named, progress), strict=True):
        if reason := _unusable(pooled):
            participants.notes.append(f"{variable.name} is left out: {reason}.")
            continue
        features.append((variable, pooled))
        if request.features and (
            reason := related_by_name(variable, outcome) or related_by_values(pooled, outcome)
        ):
            participants.notes.append(f"{variable.name} is taken as you asked, though {reason}.")
        if pooled.doubtful:
            participants.notes.append(
                f"In {variable.name}, {_doubt(pooled)}. The values are kept as they are: check "
                "CDC's codebook, and mark any codes as missing (Records step, or --missing)."
            )
    return features


def _search(
    participants: Participants,
    variables: list[Variable],
    request: Request,
    outcome: Labelled,
    progress: Progress,
) -> tuple[list[Feature], list[tuple[Variable, str]]]:
    """A table at a time, so that only what is taken stays in memory."""
    taken: list[Feature] = []
    reasons = {each.name: _ruled_out(each, outcome) for each in variables}
    wanted = [each for each in variables if not reasons[each.name]]
    done = 0
    for _, group in groupby(wanted, lambda each: each.table):
        table, first = list(group), len(taken)
        part = part_of(progress, done / len(wanted), (done + len(table)) / len(wanted))
        done += len(table)
        for variable, pooled in zip(table, participants.load(table, part), strict=True):
            missing = np.isnan(pooled.values).mean()
            reasons[variable.name] = (
                _unusable(pooled)
                or (f"it is {missing:.0%} missing" if missing > request.max_missing else "")
                or _doubt(pooled)
                or related_by_values(pooled, outcome)
                or _twin(pooled, taken[first:])
            )
            if not reasons[variable.name]:
                taken.append((variable, pooled))
    return taken, [(each, reasons[each.name]) for each in variables if reasons[each.name]]


def _ruled_out(variable: Variable, outcome: Labelled) -> str:
    if matches(variable.measure.sources[0], known().administrative):
        return "it records how the interview or test went"
    return forbidden(variable, outcome) or related_by_name(variable, outcome)


def _unusable(pooled: Pooled) -> str:
    if pooled.many_a_person:
        return "it has several values for one person"
    if np.isnan(pooled.values).all():
        return "it is blank for all these people"
    if np.nanmin(pooled.values) == np.nanmax(pooled.values):
        return "everyone who has an answer has the same one"
    return ""


def _doubt(pooled: Pooled) -> str:
    codes = " and ".join(map(number_text, sorted(pooled.doubtful)))
    return codes and f"{codes} may be real or may mean refused or don't know"


def _twin(pooled: Pooled, taken: Sequence[Feature]) -> str:
    given = ~np.isnan(pooled.values)
    for variable, other in taken:
        if np.array_equal(given, ~np.isnan(other.values)) and (
            np.corrcoef(pooled.values[given], other.values[given])[0, 1] > _SAME_MEASURE
        ):
            return f"it is {variable.name} in other units"
    return ""


def _head_counts(participants: Participants, outcome: Labelled) -> list[str]:
    cycles = sorted(participants.people["cycle"].unique())
    left_out = ", ".join(f"{people:,} {reason}" for reason, people in participants.left_out)
    counts = np.bincount(outcome.labels, minlength=len(outcome.classes))
    classes = (f"{name} {count:,}" for name, count in zip(outcome.classes, counts, strict=True))
    return [
        f"{len(participants):,} of {participants.surveyed:,} people, from {', '.join(cycles)}."
        + (f" Left out: {left_out}." if left_out else ""),
        f"Outcome, {outcome.heading}: {'; '.join(classes)}.",
        "Figures are unweighted, so they describe this sample only. NHANES leaves out care homes.",
    ]


def _guesses(features: Sequence[Feature]) -> list[str]:
    guessed = [each for each, pooled in features if pooled.blanked and "rule" in pooled.coded_by]
    if not guessed:
        return []
    return [
        f"With no codebook, the codes for no answer in {counted(len(guessed), 'variable')} "
        "were told from their values, and their answers keep CDC's numbers (1 is usually yes, "
        "2 no). variables.csv lists the codes."
    ]


def _about(variable: Variable) -> tuple[str, ...]:
    sources, cycles = " ".join(variable.measure.sources), " ".join(variable.cycles)
    return variable.name, variable.label, sources, variable.table, variable.category, cycles


def _cells(pooled: Pooled) -> pa.Array:
    # The files hold IBM floats, in which 5.2 comes back as 5.200000000000001.
    numbers = pa.array(pooled.values.round(9), from_pandas=True)
    if not pooled.answers:
        return numbers
    coded = numbers.dictionary_encode()
    words = [pooled.answers.get(code, number_text(code)) for code in coded.dictionary.to_pylist()]
    return pa.array(words).take(coded.indices)
