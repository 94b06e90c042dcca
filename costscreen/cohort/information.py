"""What features tell about the outcome, and about each other."""

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.cohort.leaks import Tally
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records import BLANK_ANSWER

_BINS = 10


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


def _bins(tally: Tally) -> Ints:
    """(rows,), 0 for a blank."""
    of_answer = np.arange(len(tally.answers))
    if tally.ordered and len(of_answer) > _BINS:
        of_answer = _BINS * (np.cumsum(tally.counts) - tally.counts) // len(tally.codes)
        of_answer[tally.answers == BLANK_ANSWER] = _BINS
    bins = np.zeros(len(tally.known), np.int64)
    bins[tally.known] = 1 + of_answer[tally.codes]
    return bins
