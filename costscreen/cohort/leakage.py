"""Leakage: columns that give the outcome away, as against those that merely predict it well."""

import re
from collections.abc import Callable, Sequence
from itertools import compress
from math import log

import numpy as np

from costscreen.cohort.information import Tally, log_combinations
from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import plain
from costscreen.records import Column

# An honest predictor may split a handful of cases from the rest without a miss, but not this many.
_FEWEST_TO_PROVE = 20
# Two columns of a few answers each that agree throughout are the same thing far sooner.
_FEWEST_TO_PROVE_A_COPY = 5
_CHANCE = 1e-5
_MOST_CODES = 12
# No separate measurement tracks a count of deficits this closely.
_SAME_SCORE = 0.99
_FEWEST_STEPS = 5
_ROWS_FITTED = 5000
_INDEX_HEADING = re.compile(
    r"\b(e?fi|frailty index|deficits? (count|total)|(total|of) deficits)\b"
    r"|^(deficits|frailty (score|band|category|level))$"
)
_STRONG_AUC = 0.95


def find_derived(
    columns: Sequence[Column],
    values_of: Callable[[str], Floats],
    labels: Ints,
    positive: Flags,
    scores: Sequence[Floats],
    deficit_columns: set[str],
    progress: Progress = no_progress,
) -> dict[str, str]:
    """The columns that were worked out from the outcome, each with the reason.

    `scores` are the index and the count of deficits, where there are deficits.
    """
    classes = np.unique(labels)
    splits = [positive, *(labels == label for label in classes if len(classes) > 2)]
    derived: dict[str, str] = {}
    totals: list[Floats] = []
    for position, column in enumerate(columns):
        progress(0.9 * position / len(columns))
        values = values_of(column.name)
        tally = Tally.of(column, values)
        if any(_gives_away(tally, split) for split in splits):
            derived[column.name] = "it gives the outcome away for everyone"
            if tally.ordered and len(tally.answers) > _MOST_CODES:
                totals.append(values)
        elif column.name in deficit_columns:
            continue
        elif any(_follows(tally, score) for score in scores):
            derived[column.name] = "it is the frailty index, its count of deficits or a band of it"
        elif _INDEX_HEADING.search(plain(column.name)) and is_strong(tally.auc(positive)):
            derived[column.name] = "its heading and its values are those of the frailty index"
    # A total in the records shows up its own bands, even where the deficits are not known.
    for column in columns if totals else ():
        progress(0.9)
        if column.name not in derived and column.name not in deficit_columns:
            tally = Tally.of(column, values_of(column.name))
            if any(_follows(tally, total) for total in totals[:3]):
                derived[column.name] = "it is a band of a score that gives the outcome away"
    return derived


def find_subtotals(columns: dict[str, Floats], scores: Floats) -> dict[str, str]:
    """Sums of deficits that between them make up the index. `scores` is (rows, deficits).

    One such sum alone, such as a count of diagnoses, is a fair candidate.
    """
    rows = slice(None, None, 1 + len(scores) // _ROWS_FITTED)
    deficits = np.nan_to_num(scores[rows])
    if len(columns) < 2 or len(deficits) < deficits.shape[1] + _FEWEST_TO_PROVE:
        return {}
    values = np.nan_to_num(np.column_stack([column[rows] for column in columns.values()]))
    sums = _are_explained(values, deficits)
    if not sums.any() or not _are_explained(deficits.sum(axis=1)[:, None], values[:, sums])[0]:
        return {}
    return dict.fromkeys(compress(columns, sums), "it is a subtotal of the frailty index")


def _are_explained(targets: Floats, by: Floats) -> Flags:
    """Which columns of `targets` are weighted sums of those of `by`, give or take a few slips."""
    targets, by = targets - targets.mean(axis=0), by - by.mean(axis=0)
    left = ((targets - by @ np.linalg.lstsq(by, targets)[0]) ** 2).sum(axis=0)
    spare = 1 - by.shape[1] / len(by)
    return left < (1 - _SAME_SCORE**2) * spare * (targets**2).sum(axis=0)


def is_strong(auc: float) -> bool:
    return max(auc, 1 - auc) >= _STRONG_AUC


def _gives_away(tally: Tally, positive: Flags) -> bool:
    """Whether the column settles the outcome, for too many people to be luck or mere skill."""
    if np.array_equal(tally.known, positive) or np.array_equal(tally.known, ~positive):
        return bool(min(positive.sum(), (~positive).sum()) >= _FEWEST_TO_PROVE)
    cases = tally.sums(positive)
    if ((cases > 0) & (cases < tally.counts)).any():
        return False
    rows, found, answers = len(tally.codes), int(cases.sum()), len(tally.answers)
    one_cut = tally.ordered and np.count_nonzero(np.diff(cases > 0)) == 1
    if not one_cut and tally.ordered and answers > _MOST_CODES:
        return False
    # Of all the ways to deal the cases out, the share that a rule of this kind would fit.
    ways = log_combinations(rows, found)
    if (1 if one_cut else answers) * log(2) - ways > log(_CHANCE):
        return False
    fewest = _FEWEST_TO_PROVE_A_COPY if answers <= 3 else _FEWEST_TO_PROVE
    return min(found, rows - found) >= fewest


def _follows(tally: Tally, score: Floats) -> bool:
    """Whether the column is the score rounded, rescaled or cut into bands."""
    score = score[tally.known]
    scored = ~np.isnan(score)
    codes, score = tally.codes[scored], score[scored]
    counts = np.bincount(codes, minlength=1)
    if len(codes) - counts.max() < _FEWEST_TO_PROVE:
        return False
    # A total with a few slips in it is still the total.
    graded = tally.ordered and np.count_nonzero(counts) > _FEWEST_STEPS and np.ptp(score) > 0
    if graded and abs(np.corrcoef(tally.answers[codes], score)[0, 1]) >= _SAME_SCORE:
        return True
    low, high = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
    np.minimum.at(low, codes, score)
    np.maximum.at(high, codes, score)
    low, high = low[counts > 0], high[counts > 0]
    if not tally.ordered and len(low) > _MOST_CODES:
        return False
    # Bands may be coded in any order; a finer scale must run one way or the other.
    if len(low) <= _MOST_CODES:
        order = np.argsort(low)
    else:
        order = np.arange(len(low))[:: 1 if low[0] < low[-1] else -1]
    return bool((high[order][:-1] < low[order][1:]).all())
