"""Searle's (2008) and Theou's (2023) checks on an index. In residential care they are advice."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from costscreen.cohort.checks import Finding
from costscreen.cohort.index import FrailtyIndex, score_deficits
from costscreen.cohort.question import Question
from costscreen.common.phrases import listed
from costscreen.common.types import Floats
from costscreen.common.words import plain
from costscreen.records import Records

_FEWEST_DEFICITS = 30
_NEAR_COPY = 0.95
# Correlations are as good as exact on this many rows.
_MOST_ROWS = 50_000


def check_index(
    records: Records, index: FrailtyIndex, age_column: str | None = None
) -> tuple[Finding, ...]:
    """Advice on the deficits. Unnamed, age is the number column headed "Age"."""
    scores = score_deficits(records, index.deficits)
    names = np.array([deficit.name for deficit in index.deficits])
    titles = np.array(
        [records.column(d.name).title if d.columns == (d.name,) else d.name for d in index.deficits]
    )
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
    def cure(question: Question) -> Question:
        if question.index is None:
            return question
        kept = tuple(d for d in question.index.deficits if d.name not in deficits)
        return replace(question, index=replace(question.index, deficits=kept))

    return Finding(name, "advice", message, tuple(deficits), "Take out of the index", cure)
