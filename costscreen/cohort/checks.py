"""What the analyst should know before a run. Every finding is safe to ignore."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from costscreen.cohort.blanks import notable_gaps
from costscreen.cohort.build import COPIES, NO_INDEX, NO_OUTCOME, build_cohort
from costscreen.cohort.cohort import Cohort
from costscreen.cohort.index import FrailtyIndex, score_deficits
from costscreen.cohort.information import Tally
from costscreen.cohort.leakage import is_strong
from costscreen.cohort.outcome import RARE_CLASS
from costscreen.cohort.people import evident_id_column
from costscreen.cohort.question import Question
from costscreen.cohort.sample_size import expected_r2, most_parameters, people_needed
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Floats
from costscreen.common.words import plain
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import Records, fold
from costscreen.records.column import ANY_OTHER

# An error stops a run; advice may be taken or left; a note says what has been done already.
# What must be answered first is a `Doubt`, which the review finds.
Severity = Literal["error", "advice", "note"]
Fix = Callable[[Question], Question]

MOSTLY_BLANK = 0.5
_GAPS = {
    "not done": (
        "Done for only some kinds of people: {}. The figures are for a test that collects it on "
        "request.",
        "Not needed",
    ),
    "perhaps unable": (
        "Blank mostly for people with the outcome: {}. They may have been unable to do it, so the "
        "figures take the worse of their being able and unable.",
        "Unable",
    ),
    "skipped": (
        "Skipped for nearly everyone who has some other answer: {}. What it would show in them "
        'cannot be judged, so it is used only if marked "always".',
        "Not needed",
    ),
}

_FEWEST_DEFICITS = 30
_NEAR_COPY = 0.95
# Correlations are as good as exact on this many rows.
_MOST_ROWS = 50_000


@dataclass(frozen=True)
class Finding:
    name: str
    severity: Severity
    message: str
    columns: tuple[str, ...] = ()
    # The words on the button, and what it does. Fixes can be applied one after another.
    fix_label: str = ""
    fix: Fix | None = field(default=None, compare=False)


def check_question(
    records: Records, question: Question, progress: Progress = no_progress
) -> tuple[Finding, ...]:
    """The findings, most pressing first. A question that cannot be run gives one error."""
    try:
        cohort = build_cohort(records, question, part_of(progress, 0, 0.7))
    except InputError as error:
        return (Finding("cannot_run", "error", str(error)),)
    return check_cohort(records, question, cohort, part_of(progress, 0.7, 1))


def check_cohort(
    records: Records, question: Question, cohort: Cohort, progress: Progress = no_progress
) -> tuple[Finding, ...]:
    """The same findings, for a caller that has built the cohort already."""
    tallies = []
    for position, column in enumerate(cohort.features):
        progress(position / len(cohort.features))
        tally = Tally.of(column, cohort.values[:, position])
        tallies.append(_Feature.of(column.name, tally, most_parameters([column]), cohort))
    return (
        *_strong_predictors(records, tallies),
        *_gaps(records, cohort),
        *_mostly_blank(records, tallies),
        *_too_few_cases(cohort, tallies),
        *_dropped(records, cohort),
        *_rare_answers(records, cohort),
        *_information_filter(cohort),
        *(Finding("cost_sheet_note", "note", note) for note in question.costs.notes),
        *_duplicates(records, question, cohort),
        *_without_outcome(cohort),
        *_retired_instrument(cohort),
    )


def check_index(
    records: Records, index: FrailtyIndex, age_column: str | None = None
) -> tuple[Finding, ...]:
    """Searle's (2008) and Theou's (2023) checks on an index. In residential care they are advice.

    Unnamed, age is the number column headed "Age".
    """
    scores = score_deficits(records, index.deficits)
    names = np.array([deficit.name for deficit in index.deficits])
    titles = np.array([deficit.title(records) for deficit in index.deficits])
    observed = (~np.isnan(scores)).sum(axis=0)
    prevalence = np.where(observed, np.nansum(scores, axis=0) / np.maximum(observed, 1), np.nan)
    step = -(-len(scores) // _MOST_ROWS)
    sample = _standardised(scores[::step])
    faults = [
        ("deficit_often_blank", "Blank for over 5% of people", observed < 0.95 * len(scores)),
        ("deficit_rare", "Present in under 1% of people", prevalence < 0.01),
        ("deficit_common", "Present in over 80% of people", prevalence > 0.8),
    ]
    if age := age_column or _evident_age(records):
        with_age = _standardised(records.readable_values(age)[::step, None])[:, 0] @ sample
        words = "Not more common with age, as is usual where the young are admitted frail"
        faults.append(("deficit_not_rising_with_age", words, with_age < 0))
    findings = [
        _take_out(name, f"{words}: {listed(titles[found])}.", names[found].tolist())
        for name, words, found in faults
        if found.any()
    ]
    findings += _near_copies(names.tolist(), titles.tolist(), sample)
    if len(names) < _FEWEST_DEFICITS:
        message = f"An index is steadier with 30 deficits or more. This one has {len(names)}."
        findings.append(Finding("few_deficits", "advice", message))
    return tuple(findings)


@dataclass(frozen=True)
class _Feature:
    name: str
    auc: float
    blank: float
    # The share of everyone with an answer other than the commonest.
    spread: float
    parameters: int

    @classmethod
    def of(cls, name: str, tally: Tally, parameters: int, cohort: Cohort) -> "_Feature":
        spread = (tally.counts.sum() - tally.counts.max()) / len(cohort)
        return cls(name, tally.auc(cohort.positive), 1 - tally.known.mean(), spread, parameters)


def _leave_out(name: str, severity: Severity, message: str, columns: list[str]) -> Finding:
    wanted = {fold(column) for column in columns}

    def fix(question: Question) -> Question:
        rows = [feature for feature in question.costs.features if fold(feature) in wanted]
        return replace(question, costs=question.costs.with_use(rows, "never"))

    label = "Leave it out" if len(columns) == 1 else f"Leave these {len(columns)} out"
    return Finding(name, severity, message, tuple(columns), label, fix)


def _titled(records: Records, names: Sequence[str]) -> str:
    return listed(records.column(name).title for name in names)


def _strong_predictors(records: Records, features: list[_Feature]) -> Iterator[Finding]:
    for feature in features:
        if is_strong(feature.auc):
            message = (
                f"{_titled(records, [feature.name])} alone predicts the outcome very well "
                f"(AUC {max(feature.auc, 1 - feature.auc):.2f}). If it is worked out from the "
                "outcome, or known only afterwards, leave it out. Otherwise keep it."
            )
            yield _leave_out("strong_predictor", "advice", message, [feature.name])


def _gaps(records: Records, cohort: Cohort) -> Iterator[Finding]:
    gaps = notable_gaps(cohort)
    for reason, (words, answer) in _GAPS.items():
        if names := tuple(name for name in gaps if gaps[name] == reason):
            advice = f'If a blank is an answer, such as "{answer}", say so in the cost sheet.'
            message = f"{words.format(_titled(records, names))} {advice}"
            label = f'A blank means "{answer}"'
            yield Finding(
                "gaps", "note", message, names, label, partial(_blank_means, names, answer)
            )


def _blank_means(names: tuple[str, ...], answer: str, question: Question) -> Question:
    rows = [feature for feature in question.costs.features if fold(feature) in map(fold, names)]
    return replace(question, costs=question.costs.with_blank_answer(rows, answer))


def _mostly_blank(records: Records, features: list[_Feature]) -> Iterator[Finding]:
    if names := [feature.name for feature in features if feature.blank > MOSTLY_BLANK]:
        message = (
            f"Blank for more than half of the people: {_titled(records, names)}. "
            "A test is charged for asking even when there is no answer."
        )
        yield _leave_out("mostly_blank", "advice", message, names)


def _too_few_cases(cohort: Cohort, features: list[_Feature]) -> Iterator[Finding]:
    people = round(cohort.weights.sum())
    prevalence, r2 = cohort.prevalence, expected_r2(cohort)
    parameters = sum(feature.parameters for feature in features)
    needed = people_needed(parameters, prevalence, r2)
    if people >= needed:
        return
    message = (
        f"{people:,} people, {round(people * prevalence):,} of them with the outcome, are few for "
        f"{len(features):,} candidates: about {needed:,} are advised. The held-out figures allow "
        "for this, but other records might lead to other items."
    )
    # The fix never looks at the outcome: a choice that did would flatter the held-out figures.
    optional = [feature for at, feature in enumerate(features) if at not in cohort.costs.always]
    spare = []
    for feature in sorted(optional, key=lambda feature: feature.spread)[:-1]:
        spare.append(feature.name)
        parameters -= feature.parameters
        if people >= people_needed(parameters, prevalence, r2):
            finding = _leave_out("too_few_cases", "advice", message, spare)
            yield replace(finding, fix_label=f"Leave out the {len(spare)} that vary least")
            return
    yield Finding("too_few_cases", "advice", message)


def _dropped(records: Records, cohort: Cohort) -> Iterator[Finding]:
    alike: dict[tuple[str, str], list[str]] = {}
    for dropped in cohort.dropped:
        alike.setdefault((dropped.kind, dropped.reason), []).append(dropped.column)
    for (kind, reason), names in alike.items():
        yield _leave_out(kind, "note", f"Not used, as {reason}: {_titled(records, names)}.", names)


def _rare_answers(records: Records, cohort: Cohort) -> Iterator[Finding]:
    if names := [c.name for c in cohort.features if c.levels != records.column(c.name).levels]:
        message = (
            f"Answers that fewer than {FEWEST} rows hold could identify someone, "
            f'so they count together as "{ANY_OTHER}" in {_titled(records, names)}.'
        )
        yield Finding("rare_answers", "note", message, tuple(names))
    target = cohort.target
    if unnamed := [name for name in target.classes if name.startswith(RARE_CLASS)]:
        message = (
            f'An answer to "{target.name}" that fewer than {FEWEST} rows hold could identify '
            f"someone, so it is shown as {listed(unnamed)}. Those people count as "
            f"{target.negative_name}. If they should be found, name the answer as positive."
        )
        yield Finding("rare_outcome", "note", message)


def _information_filter(cohort: Cohort) -> Iterator[Finding]:
    if cohort.min_information:
        yield Finding(
            "information_filter",
            "note",
            "Each fold uses only the features whose mutual information with the outcome reaches "
            f"{cohort.min_information:g} nats in its own training rows.",
            fix_label="Use every feature",
            fix=lambda asked: replace(asked, costs=replace(asked.costs, min_information=0.0)),
        )


def _duplicates(records: Records, question: Question, cohort: Cohort) -> Iterator[Finding]:
    if copies := dict(cohort.flow.left_out).get(COPIES):
        yield Finding(
            "repeated_rows",
            "note",
            f"Rows left out as copies of other rows: {copies:,}. Copies add no information, "
            "and would make a test look better than it is.",
            fix_label="Keep the copies, as one person",
            fix=lambda question: replace(question, keep_copies=True),
        )
    people = round(cohort.weights.sum())
    if people == len(cohort):
        return
    message = (
        f"The {len(cohort):,} rows belong to {people:,} people. "
        "Each person counts once, and their rows stay together in one fold."
    )
    if question.keep_copies:
        yield Finding(
            "kept_copies",
            "note",
            message,
            fix_label="Leave the copies out",
            fix=lambda question: replace(question, keep_copies=False),
        )
    elif question.id_column is None and (evident := evident_id_column(records)):
        yield Finding(
            "repeated_people",
            "note",
            f'{message} "{evident}" is taken to be the resident\'s number.',
            (evident,),
            "Confirm the resident's number",
            lambda question: replace(question, id_column=evident),
        )
    else:
        yield Finding("repeated_people", "note", message)


def _without_outcome(cohort: Cohort) -> Iterator[Finding]:
    for reason, rows in cohort.flow.left_out:
        if reason in (NO_OUTCOME, NO_INDEX):
            yield Finding("no_outcome", "note", f"Rows left out with {reason}: {rows:,}.")


def _retired_instrument(cohort: Cohort) -> Iterator[Finding]:
    if names := [column.name for column in cohort.features if column.instrument == "ACFI"]:
        message = (
            "ACFI appraisals ended in September 2022. A test that uses ACFI items suits only "
            "residents who have one, or a home that still collects those items."
        )
        yield _leave_out("acfi_items", "note", message, names)


def _evident_age(records: Records) -> str | None:
    numbers = (column.name for column in records.columns if column.kind == "number")
    return next((name for name in numbers if plain(name).split()[:1] == ["age"]), None)


def _standardised(values: Floats) -> Floats:
    """Columns of mean 0 and length 1, with blanks at the mean, so products are correlations."""
    means = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    centred = np.nan_to_num(values - means)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)


def _near_copies(names: list[str], titles: list[str], standardised: Floats) -> Iterator[Finding]:
    alike = np.triu(standardised.T @ standardised, 1) > _NEAR_COPY
    for second in np.flatnonzero(alike.any(axis=0)):
        first = alike[:, second].argmax()
        message = f'"{titles[second]}" is nearly a copy of "{titles[first]}", so it counts twice.'
        yield _take_out("deficit_near_copy", message, [names[second]])


def _take_out(name: str, message: str, deficits: list[str]) -> Finding:
    def fix(question: Question) -> Question:
        if question.index is None:
            return question
        kept = tuple(d for d in question.index.deficits if d.name not in deficits)
        return replace(question, index=replace(question.index, deficits=kept))

    return Finding(name, "advice", message, tuple(deficits), "Take out of the index", fix)
