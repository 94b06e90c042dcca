"""What features tell about the outcome, and about each other."""

from dataclasses import dataclass
from math import lgamma

import numpy as np
import pandas as pd

from costscreen.cohort.cohort import Cohort
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records import BLANK_ANSWER, Column

_BINS = 10


@dataclass(frozen=True, eq=False)
class Tally:
    """A column's distinct answers, in order, and which of them each row that is not blank has."""

    answers: Floats
    known: Flags
    codes: Ints
    counts: Ints
    ordered: bool

    @classmethod
    def of(cls, column: Column, values: Floats) -> "Tally":
        codes, answers = pd.factorize(values, sort=True)
        known = codes >= 0
        codes = codes[known]
        return cls(answers, known, codes, np.bincount(codes), column.kind != "category")

    def sums(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.codes, values[self.known], len(self.answers)).astype(float)

    def auc(self, positive: Flags) -> float:
        """The chance that a case has the higher answer. Categories are ranked by their rates."""
        cases = self.sums(positive)
        others = self.counts - cases
        if not self.ordered:
            order = np.argsort(cases / self.counts)
            cases, others = cases[order], others[order]
        elif BLANK_ANSWER in self.answers[:1]:
            # It has no place in the order, so it goes at whichever end tells more.
            ends = _auc(cases, others), _auc(np.roll(cases, -1), np.roll(others, -1))
            return max(ends, key=lambda auc: abs(auc - 0.5))
        return _auc(cases, others)


def informative_features(cohort: Cohort) -> Ints:
    """The positions of those that reach `cohort.min_information`, or of the best if none does.

    Features marked "always" and the deficits of an index stay, whatever they tell. Give it
    training rows only.
    """
    if not cohort.min_information:
        return np.arange(len(cohort.features))
    information = mutual_information(cohort)
    kept = (information >= min(cohort.min_information, information.max())) | cohort.costs.required
    if cohort.deficits is not None:
        kept[cohort.deficits.features[cohort.deficits.features >= 0]] = True
    return np.flatnonzero(kept)


def mutual_information(cohort: Cohort) -> Floats:
    """(features,), in nats, with the outcome's classes, less what chance gives a sample this size.

    A measurement is cut into tenths, and a blank counts as one more answer.
    """
    classes, people = len(cohort.target.classes), cohort.weights.sum()
    information = np.empty(len(cohort.features))
    for position, column in enumerate(cohort.features):
        bins = _bins(Tally.of(column, np.ascontiguousarray(cohort.values[:, position])))
        cells = np.bincount(
            bins * classes + cohort.labels, cohort.weights, (bins.max() + 1) * classes
        )
        joint = cells.reshape(-1, classes) / people
        by_bin, by_class, seen = joint.sum(axis=1), joint.sum(axis=0), joint > 0
        observed = joint[seen] @ np.log(joint[seen] / np.outer(by_bin, by_class)[seen])
        chance = (np.count_nonzero(by_bin) - 1) * (np.count_nonzero(by_class) - 1) / (2 * people)
        information[position] = observed - chance
    return information


def standardised(cohort: Cohort) -> tuple[Floats, Ints]:
    """(rows, columns), with 0 for a blank and outliers tamed; and the feature of each column.

    A category has a column for each of its commonest answers.
    """
    columns, owners = [], []
    for at, answers in enumerate(np.ascontiguousarray(cohort.values.T)):
        given, views = answers > BLANK_ANSWER, [answers]
        if cohort.features[at].kind == "category":
            common = np.argsort(-np.bincount(answers[given].astype(int), minlength=1))[:5]
            views = [(answers == each) * 1.0 for each in common]
        for view in views:
            centre, spread = (view[given].mean(), view[given].std()) if given.any() else (0, 0)
            columns.append(np.where(given, (view - centre) / (spread or 1), 0).clip(-3, 3))
            owners.append(at)
    return np.array(columns).T, np.array(owners)


def correlations(columns: Floats, target: Floats | Flags, weights: Floats) -> Floats:
    columns = columns - np.average(columns, axis=0, weights=weights)
    centred = target - np.average(target, weights=weights)
    spread = np.sqrt((weights @ columns**2) * (weights @ centred**2))
    return (weights * centred) @ columns / np.maximum(spread, 1e-12)


def log_combinations(count: int, chosen: int) -> float:
    return lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1)


def _bins(tally: Tally) -> Ints:
    """(rows,), 0 for a blank."""
    of_answer = np.arange(len(tally.answers))
    if tally.ordered and len(of_answer) > _BINS:
        of_answer = _BINS * (np.cumsum(tally.counts) - tally.counts) // len(tally.codes)
        of_answer[tally.answers == BLANK_ANSWER] = _BINS
    bins = np.zeros(len(tally.known), np.int64)
    bins[tally.known] = 1 + of_answer[tally.codes]
    return bins


def _auc(cases: Floats, others: Floats) -> float:
    pairs = cases.sum() * others.sum()
    return float(cases @ (np.cumsum(others) - others / 2) / pairs) if pairs else 0.5
