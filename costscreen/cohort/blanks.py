"""Why an item is blank: it could not be had, or it was done for some people only.

A walking test may be done for those who look ill, but a nurse will do it for whoever our test asks.
So such a blank must teach nothing, and must not be there when the test is judged. The one
assumption is that a blank depends only on the outcome and the known answers.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from costscreen.cohort.cohort import Cohort
from costscreen.cohort.information import correlations, standardised
from costscreen.common.types import Flags, Floats, Ints

# not done: people alike can stand in for each other.
# perhaps unable: it is the ill who lack it, and may do so again, so their blanks stay.
# skipped: a known answer marks many ill people of whom hardly any has it, so nobody can stand in.
Reason = Literal["not done", "perhaps unable", "skipped"]

# Blank rates must differ by this many standard errors before the rest is put down to choice:
# between the outcomes, and between the groups of the likeliest of many known answers.
_CHANCE, _CHANCE_OF_MANY = 2.0, 3.5
# An item that is blank for this share of either side must show that it tells something...
THIN = 1 / 3
# ...in this many people a side, by this many standard errors.
FEWEST_ANSWERS, _TELLING = 10, 2.5
# A share of one side of the outcome that is worth allowing for, and telling the analyst of.
_NOTABLE = 0.1
_FEWEST_TO_STAND_IN, _LEAST_GAP, _SAMPLE_ROWS = 5, 0.25, 3000


@dataclass(frozen=True, eq=False)
class Gap:
    """A feature whose blanks did not fall at random."""

    feature: int
    reason: Reason
    # (rows,): the chance that the row's blank, if it has one, is filled in.
    chance: Floats
    notable: bool


def find_gaps(cohort: Cohort) -> list[Gap]:
    """The fullest first. An index is defined over the deficits observed, so theirs are no gaps."""
    people, blanks = _blank_counts(cohort)
    features = np.flatnonzero(blanks.any(axis=0) & ~_index_deficits(cohort))
    common = features[(blanks / people).max(axis=0)[features] > _NOTABLE]
    guides = dict(zip(common.tolist(), _likeliest_guides(cohort, common), strict=True))
    fullest_first = sorted(features.tolist(), key=lambda feature: blanks[:, feature].sum())
    return list(filter(None, (_gap(cohort, each, guides.get(each)) for each in fullest_first)))


def notable_gaps(cohort: Cohort) -> dict[str, Reason]:
    """By the feature's name."""
    gaps = sorted(find_gaps(cohort), key=lambda gap: gap.feature)
    return {cohort.features[gap.feature].name: gap.reason for gap in gaps if gap.notable}


def evenly_blank(cohort: Cohort, rng: np.random.Generator) -> Cohort:
    """Hide the well's answers at random, until they lack each item as often as the ill do.

    For a learner that can see which answers it has, and would take a blank for a sign of illness.
    Unlike `find_gaps`, it evens out a difference that may be chance: that would be learned too.
    """
    people, blanks = _blank_counts(cohort)
    well, ill = blanks / people
    features = np.flatnonzero((ill > well + _NOTABLE) & ~_index_deficits(cohort))
    if not len(features):
        return cohort
    values = cohort.values.copy()
    for feature in features:
        luck = rng.random(cohort.person.max() + 1)[cohort.person]
        hidden = luck < (ill[feature] - well[feature]) / (1 - well[feature])
        values[hidden & ~cohort.positive, feature] = np.nan
    return replace(cohort, values=values)


def _gap(cohort: Cohort, feature: int, guide: int | None) -> Gap | None:
    """Blanks that are as common in every group will recur in new people, and stay. The more two
    groups differ, the fewer stay: the lower rate, over the odds ratio that is beyond chance."""
    blank, weights, ill = np.isnan(cohort.values[:, feature]), cohort.weights, cohort.positive
    rates, by_outcome = _contrast(blank, weights, ~ill, ill, _CHANCE)
    unable = bool(by_outcome and rates[1] > rates[0] + _NOTABLE)
    staying = [rates[1] * np.exp(-by_outcome)] if by_outcome and rates[1] < rates[0] else []
    cell = ill.astype(np.int64)
    for groups in () if guide is None else _splits(cohort, guide):
        rates, beyond = _contrast(blank, weights, *groups, _CHANCE_OF_MANY)
        if not beyond or np.ptp(rates) < _LEAST_GAP:
            continue
        lacking = weights * (groups[rates.argmax()] & ill)
        if lacking.sum() > max(_NOTABLE * cohort.cases, 2 * _FEWEST_TO_STAND_IN) and (
            lacking @ ~blank < min(_FEWEST_TO_STAND_IN, lacking.sum() / 4)
        ):
            return Gap(feature, "skipped", np.zeros(len(cohort)), True)
        staying.append(rates.min() * np.exp(-beyond))
        if staying[-1] == min(staying):
            cell = ill + 2 * groups[rates.argmax()]
    if not (staying or unable):
        return None
    blanks, people = (np.bincount(cell, each, 4) for each in (weights * blank, weights))
    chance = (1 - min(staying, default=1) * people / np.maximum(blanks, 1e-12)).clip(0)[cell]
    if unable:
        return Gap(feature, "perhaps unable", chance * ~ill, True)
    filled = max(np.average((chance * blank)[side], weights=weights[side]) for side in (ill, ~ill))
    return Gap(feature, "not done", chance, bool(filled > _NOTABLE))


def _contrast(
    blank: Flags, weights: Floats, first: Flags, second: Flags, errors: float
) -> tuple[Floats, float]:
    """Two groups' blank rates, and how far their log odds ratio is beyond so many errors."""
    counts = np.array([[weights @ (g & b) for g in (first, second)] for b in (blank, ~blank)])
    cells = counts + 0.5
    ratio = abs(np.diff(np.log(cells[0] / cells[1]))[0])
    beyond = max(0.0, float(ratio - errors * np.sqrt((1 / cells).sum())))
    return counts[0] / counts.sum(axis=0).clip(1e-12), beyond


def _likeliest_guides(cohort: Cohort, features: Ints) -> list[int]:
    """For each feature, the one whose answers best tell whether it is blank."""
    if not len(features):
        return []
    sample = cohort.take(np.arange(0, len(cohort), -(-len(cohort) // _SAMPLE_ROWS)))
    table, owner = standardised(sample)
    blank = np.isnan(sample.values[:, features])
    pull = np.abs((blank - blank.mean(axis=0)).T @ table)
    return owner[pull.argmax(axis=1)].tolist()


def _splits(cohort: Cohort, guide: int) -> list[tuple[Flags, Flags]]:
    """Ways to part the people who have an answer for `guide` in two."""
    answers = cohort.values[:, guide]
    known = ~np.isnan(answers)
    if not known.any():
        return []
    if cohort.features[guide].kind == "category":
        groups = [answers == each for each in pd.Series(answers).value_counts().index[:6]]
    else:
        cuts = np.quantile(answers[known], np.linspace(0.05, 0.95, 10), method="lower")
        groups = [answers <= cut for cut in np.unique(cuts)]
    return [(group, known & ~group) for group in groups]


def worth_asking(cohort: Cohort, gaps: list[Gap]) -> Flags:
    """(features,): all but the skipped, and the often blank whose own answers tell nothing.

    A few answers, lent to many people, would look far more telling than they are.
    """
    people, blanks = _blank_counts(cohort)
    thin = (blanks / people).max(axis=0) > THIN
    worth = ~thin
    for feature in np.flatnonzero(thin & ((people - blanks).min(axis=0) >= FEWEST_ANSWERS)):
        known = ~np.isnan(cohort.values[:, feature])
        answers, weights = pd.Series(cohort.values[known, feature]), cohort.weights[known]
        # Ranks show a trend; each common answer, or either end of a number, shows anything else.
        ranks = answers.rank(pct=True).to_numpy()
        common = answers.value_counts()[lambda count: count >= FEWEST_ANSWERS].index[:6]
        views = [ranks, np.abs(ranks - 0.5), *(answers.to_numpy() == each for each in common)]
        strength = np.abs(correlations(np.array(views).T, cohort.positive[known], weights)).max()
        worth[feature] = strength * np.sqrt(weights.sum()) > _TELLING
    worth[[gap.feature for gap in gaps if gap.reason == "skipped"]] = False
    worth |= cohort.costs.required | _index_deficits(cohort)
    return worth if worth.any() else ~worth


def _blank_counts(cohort: Cohort) -> tuple[Floats, Floats]:
    """Negative and positive people, (2, 1), and how many of them have each blank, (2, features)."""
    sides = cohort.weights * np.array([~cohort.positive, cohort.positive])
    rows, features = np.nonzero(np.isnan(cohort.values))
    blanks = [np.bincount(features, each[rows], len(cohort.features)) for each in sides]
    return sides.sum(axis=1, keepdims=True), np.array(blanks)


def _index_deficits(cohort: Cohort) -> Flags:
    counted = np.zeros(len(cohort.features), bool)
    if cohort.deficits is not None and cohort.index_above is not None:
        counted[cohort.deficits.features[cohort.deficits.features >= 0]] = True
    return counted
