"""Leakage: variables that say the outcome over again, and so would flatter any test."""

import re

import numpy as np
import pandas as pd

from costscreen.common.types import Flags, Floats
from costscreen.records.nhanes.facts import known, matches
from costscreen.records.nhanes.folder import Variable
from costscreen.records.nhanes.outcomes import Labelled
from costscreen.records.nhanes.pooling import Pooled

_FEWEST = 20
_SAME_RANKS = 0.9
# Answered this many times as often in one class as in another, or by this much more of it.
_ASKED_RATIO, _ASKED_GAP = 10, 0.5
_MOST_ANSWERS = 12
_SETTLED = 0.9


def forbidden(variable: Variable, outcome: Labelled) -> str:
    """Why it may never be a feature, or nothing."""
    if any(variable.name == source.name for source in outcome.sources):
        return "it defines the outcome"
    if any(matches(name, outcome.leaking) for name in variable.measure.sources):
        return "it restates the outcome"
    return ""


def related_by_name(variable: Variable, outcome: Labelled) -> str:
    """Why it is not taken unasked, as far as names and labels tell."""
    for source in outcome.sources:
        for family in known().families:
            sides = (variable.measure.sources, source.measure.sources)
            if all(any(matches(name, family) for name in side) for side in sides):
                return "it measures the same thing as the outcome"
        if variable.table == source.table and source.table not in known().mixed_tables:
            return "it comes from the outcome's own questionnaire or test"
        if _subject(variable.label) == _subject(source.label):
            return "it measures the same thing as the outcome"
    return ""


def related_by_values(pooled: Pooled, outcome: Labelled) -> str:
    """Why it is not taken unasked, as far as its values tell. This only ever removes features."""
    values, labels = pooled.values[pooled.offered], outcome.labels[pooled.offered]
    answered = ~np.isnan(values)
    splits = [outcome.is_positive[pooled.offered], *(labels == each for each in np.unique(labels))]
    if any(_asked_of_one_side(answered, split) for split in splits):
        return "it was asked mainly of people with one outcome, so its blanks give that away"
    if outcome.measured is not None and _same_ranks(pooled.values, outcome.measured):
        return "it rises and falls with the outcome's own measurement"
    if any(_an_answer_settles(values[answered], split[answered]) for split in splits):
        return "one of its answers all but settles the outcome"
    return ""


def _subject(label: str) -> str:
    """A label without its units."""
    return " ".join(re.findall(r"\w+", re.sub(r"\(.*", "", label.lower())))


def _asked_of_one_side(answered: Flags, side: Flags) -> bool:
    if min(side.sum(), (~side).sum(), answered.sum()) < _FEWEST:
        return False
    less, more = sorted((answered[side].mean(), answered[~side].mean()))
    return bool(more >= _ASKED_RATIO * less or more - less >= _ASKED_GAP)


def _same_ranks(values: Floats, measured: Floats) -> bool:
    both = pd.DataFrame({"values": values, "measured": measured}).dropna()
    return len(both) >= _FEWEST and abs(both.corr("spearman").to_numpy()[0, 1]) >= _SAME_RANKS


def _an_answer_settles(values: Floats, side: Flags) -> bool:
    """As taking insulin does diabetes. Only for a class that is the exception."""
    codes, answers = pd.factorize(values)
    if not 1 < len(answers) <= _MOST_ANSWERS or side.mean() > 0.5:
        return False
    people = np.bincount(codes)
    return bool(((people >= _FEWEST) & (np.bincount(codes, side) >= _SETTLED * people)).any())
