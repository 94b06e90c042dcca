"""Follow training rows to the end of their paths, and find where each budget makes them stop."""

from dataclasses import replace

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Floats, Ints
from costscreen.methods.budgets import SLACK, Paths
from costscreen.methods.icare.adviser import Adviser
from costscreen.methods.icare.screen import IcareScreen, StopRule
from costscreen.methods.method import Task
from costscreen.methods.references import free_and_required
from costscreen.methods.training import search_rows
from costscreen.models.calibration import Calibration, calibrate
from costscreen.screens import Known, ScreeningTest, administer
from costscreen.stats.cutoffs import choose_cutoff

# The cut-off depends on where people stop, and that on the cut-off.
_PASSES = 2


def design_tests(
    task: Task, adviser: Adviser, weighs_value: bool, people_at_once: int, most_paths: int
) -> list[ScreeningTest]:
    """A test for each budget. They share the adviser, and differ in when they stop."""
    endless = IcareScreen(
        adviser,
        tuple(np.flatnonzero(free_and_required(task)).tolist()),
        StopRule(adviser.centre, weighs_value, level=0.0),
        Calibration(),
        people_at_once,
    )
    paths = _TrainingPaths(task, endless, most_paths)
    tests: list[ScreeningTest] = []
    for budget in task.budgets:
        task.progress(1)
        test = paths.test(budget)
        repeats = tests and vars(tests[-1].screen) == vars(test.screen)
        tests.append(tests[-1] if repeats else test)
    return tests


class _TrainingPaths:
    """What a screen that never stops early does with some training rows.

    The arrays are (people, steps): step 0 is after the first items, and each later one after one
    more item. A score comes from a model without that person.
    """

    def __init__(self, task: Task, endless: IcareScreen, most: int) -> None:
        cohort = task.cohort
        self._task, self._endless = task, endless
        rows, self._weights = search_rows(cohort, most, np.random.default_rng([task.seed, 1]))
        self._positive = cohort.positive[rows]
        self._aim = task.aim(float(cohort.weights[rows] @ self._positive))
        shape = len(rows), len(cohort.features) - len(endless.first_items) + 1
        self._score, self._unseen_score, self._value, self._spent = np.zeros((4, *shape))
        self._must_go_on, self._goes_on = np.zeros((2, *shape), bool)
        for start in range(0, len(rows), endless.people_at_once):
            batch = np.arange(start, min(start + endless.people_at_once, len(rows)))
            done = start / len(rows)
            self._follow(batch, rows[batch], part_of(task.progress, done, done))

    def test(self, budget: float) -> ScreeningTest:
        rule = self._endless.rule
        for _ in range(_PASSES):
            level, last = self._stops(rule, budget)
            used = replace(rule, level=level)
            scores = self._unseen_score[np.arange(len(last)), last]
            calibration, cutoff = self._calibrate(scores)
            rule = replace(rule, centre=self._centre(calibration, cutoff, scores))
        return self._task.test(replace(self._endless, rule=used, calibration=calibration), cutoff)

    def _follow(self, batch: Ints, rows: Ints, progress: Progress) -> None:
        cohort, adviser = self._task.cohort, self._endless.adviser
        values = cohort.values[rows]
        rounds = administer(self._task.test(self._endless, 0.5), values, None, progress).round_asked
        opening_rounds = 1 if self._endless.first_items else 0
        rounds = np.where(rounds > 0, rounds - opening_rounds, np.inf)
        length = np.count_nonzero(np.isfinite(rounds) & (rounds > 0), axis=1)
        for step in range(length.max() + 1):
            progress(0)
            there = length >= step
            asked = rounds[there] <= step
            known = Known(np.where(asked, values[there], np.nan), asked)
            advice, at = adviser.advise(known), (batch[there], step)
            self._score[at], self._value[at] = advice.score, advice.value
            self._unseen_score[at] = adviser.scores_without(known, cohort.person[rows[there]])
            self._spent[batch[there], step:] = cohort.costs.of(asked)[:, None]
            self._must_go_on[at], self._goes_on[at] = (
                known.mostly_unobtainable,
                length[there] > step,
            )

    def _stops(self, rule: StopRule, budget: float) -> tuple[float, Ints]:
        """The level that keeps the mean cost within the budget, and each person's last step."""
        with np.errstate(divide="ignore"):
            confidence = -np.log(rule.worth(self._score, self._value))
        confidence = np.where(
            self._goes_on, np.where(self._must_go_on, -np.inf, confidence), np.inf
        )
        spent = self._spent * (self._weights / self._weights.mean())[:, None]
        paths = Paths(confidence, spent)
        threshold = float(paths.thresholds(budget))
        last = paths.stops(threshold)
        too_dear = spent[np.arange(len(last)), last].mean() > budget + 2 * SLACK
        if too_dear or budget <= self._spent[0, 0] + SLACK:
            return np.inf, np.zeros_like(last)
        return float(np.exp(-threshold)), last

    def _calibrate(self, scores: Floats) -> tuple[Calibration, float]:
        people = self._positive, self._weights
        calibration = calibrate(scores, *people)
        return calibration, choose_cutoff(calibration.risk(scores), *people, self._aim)

    @staticmethod
    def _centre(calibration: Calibration, cutoff: float, scores: Floats) -> float:
        return float(np.clip(calibration.score_at(cutoff), scores.min(), scores.max()))
