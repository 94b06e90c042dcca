"""What a teacher's tests show of themselves when they are given to training rows."""

from dataclasses import dataclass

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Floats
from costscreen.methods.method import Task
from costscreen.methods.training import graded_outcome
from costscreen.screens import ScreeningTest, administer

_PUPILS = 600


@dataclass(frozen=True, eq=False)
class Lesson:
    # The features that the teacher asks for, soonest and most often first.
    order: list[int]
    # (rows,): the outcome, averaged with the teacher's risk where the teacher was run.
    target: Floats


def take_lesson(task: Task, tests: list[ScreeningTest], progress: Progress) -> Lesson:
    """Watch a thrifty, a middling and the fullest of the teacher's tests."""
    cohort, distinct = task.cohort, list(dict.fromkeys(tests))
    watched = dict.fromkeys(distinct[round(share * (len(distinct) - 1))] for share in (0.3, 0.6, 1))
    rows = task.random().permutation(len(cohort))[: round(_PUPILS * task.effort)]
    eagerness = np.zeros(len(cohort.features))
    for position, test in enumerate(watched):
        part = part_of(progress, position / len(watched), (position + 1) / len(watched))
        results = administer(test, cohort.values[rows], progress=part)
        rounds = results.round_asked
        eagerness += ((rounds > 0) / np.sqrt(np.maximum(rounds, 1))).mean(axis=0)
    target = graded_outcome(cohort)
    target[rows] = (target[rows] + results.risk) / 2
    order = np.argsort(-eagerness, kind="stable")[: np.count_nonzero(eagerness)]
    return Lesson(order.tolist(), target)
