"""What the step shows of an outcome, worked out off the window's thread."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from costscreen.cohort.checks import Finding, check_index
from costscreen.cohort.index import Deficit, FrailtyIndex, index_of, score_deficits
from costscreen.cohort.outcome import Outcome, answers_of, label_by_column, outcome_classes
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress
from costscreen.common.types import Floats
from costscreen.records.records import Records


@dataclass(frozen=True, eq=False)
class IndexFigures:
    # Each row's index, in rising order, without the rows that have none.
    values: Floats
    # By deficit: its mean score, and the share of rows in which it is blank.
    shares: dict[Deficit, tuple[float, float]]
    advice: tuple[Finding, ...]


@dataclass(frozen=True)
class AnswerFigures:
    # (answer, rows)
    answers: tuple[tuple[str, int], ...] = ()
    # The "yes" of a plain yes/no column, which is positive unless the analyst says otherwise.
    evident: tuple[str, ...] = ()


def index_figures(
    records: Records, deficits: tuple[Deficit, ...], progress: Progress
) -> IndexFigures:
    scores = score_deficits(records, deficits, progress)
    values, shares = index_of(scores), {}
    for deficit, each in zip(deficits, scores.T, strict=True):
        progress(1)
        known = each[~np.isnan(each)]
        shares[deficit] = float(known.sum()) / max(len(known), 1), 1 - len(known) / len(each)
    advice = check_index(records, FrailtyIndex(deficits))
    return IndexFigures(np.sort(values[~np.isnan(values)]), shares, advice)


def answer_figures(records: Records, name: str) -> AnswerFigures:
    classes = outcome_classes(records, name)
    answers, codes = answers_of(records.column(name), records.values(name))
    rows = dict(zip(answers, np.bincount(codes[codes >= 0]).tolist(), strict=False))
    evident: tuple[str, ...] = ()
    with suppress(InputError):
        target, _ = label_by_column(records, Outcome(name))
        evident = (target.classes[target.positive.index(True)],)
    return AnswerFigures(tuple((answer, rows[answer]) for answer in classes), evident)
