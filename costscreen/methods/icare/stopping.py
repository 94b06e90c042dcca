"""Follow training rows to the end of their paths, and find where each budget makes them stop."""

from dataclasses import replace

import numpy as np

from costscreen.common.arrays import Floats, Ints
from costscreen.common.progress import Progress
from costscreen.methods.budgets import SLACK
from costscreen.methods.icare.adviser import Adviser
from costscreen.methods.icare.screen import IcareScreen, StopRule
from costscreen.methods.method import Task
from costscreen.methods.references import free_and_required
from costscreen.methods.training import search_rows
from costscreen.models.calibration import Calibration, calibrate
from costscreen.screens import Known, ScreeningTest, administer
from costscreen.stats.cutoffs import choose_cutoff
from costscreen.stats.logit import logit

# The cut-off depends on where people stop, and that on the cut-off.
_PASSES = 2


class Paths:
    """What a screen that never stops early does with some training rows.

    The arrays are (people, steps): step 0 is after the first items, and each later one after one
    more item. A score comes from a model without that person.
    """

    def __init__(self, task: Task, endless: IcareScreen, most: int) -> None:
        cohort = task.cohort
        self._task, self._endless = task, endless
        rows, self._weights = search_rows(cohort, most, np.random.default_rng([task.seed, 1]))
        self._positive = cohort.positive[rows]
        shape = len(rows), len(cohort.features) - len(endless.first_items) + 1
        self._score, self._honest_score, self._value, self._spent = np.zeros((4, *shape))
        self._needy, self._goes_on = np.zeros((2, *shape), bool)
        for start in range(0, len(rows), endless.people_at_once):
            batch = np.arange(start, min(start + endless.people_at_once, len(rows)))
            self._follow(batch, rows[batch], lambda _, at=start: task.progress(at / len(rows)))

    def test(self, budget: float) -> ScreeningTest:
        rule = self._endless.rule
        for _ in range(_PASSES):
            worth = np.where(self._needy, np.inf, rule.worth(self._score, self._value))
            # Someone reaches a step only if every step before it was worth taking.
            worth = np.minimum.accumulate(np.where(self._goes_on, worth, 0.0), axis=1)
            used = replace(rule, level=self._level(worth, budget))
            last = np.count_nonzero(worth > used.level, axis=1)
            scores = self._honest_score[np.arange(len(last)), last]
            calibration, cutoff = self._calibrate(scores)
            rule = replace(rule, centre=self._centre(calibration, cutoff, scores))
        return self._task.test(replace(self._endless, rule=used, calibration=calibration), cutoff)

    def _follow(self, batch: Ints, rows: Ints, progress: Progress) -> None:
        cohort, adviser = self._task.cohort, self._endless.adviser
        values = cohort.values[rows]
        rounds = administer(self._task.test(self._endless, 0.5), values, None, progress).round_asked
        rounds = np.where(rounds > 0, rounds - bool(self._endless.first_items), np.inf)
        length = np.count_nonzero(np.isfinite(rounds) & (rounds > 0), axis=1)
        for step in range(length.max() + 1):
            progress(0)
            there = length >= step
            asked = rounds[there] <= step
            known = Known(np.where(asked, values[there], np.nan), asked)
            advice, at = adviser.advise(known), (batch[there], step)
            self._score[at], self._value[at] = advice.score, advice.value
            self._honest_score[at] = adviser.scores_without(known, cohort.person[rows[there]])
            self._spent[at] = cohort.costs.of(asked)
            self._needy[at], self._goes_on[at] = known.mostly_unobtainable, length[there] > step

    def _level(self, worth: Floats, budget: float) -> float:
        """The lowest level at which the mean cost is within the budget. Ties stop together."""
        taken = worth[:, :-1] > 0
        shares = np.diff(self._spent, axis=1) * (self._weights / self._weights.sum())[:, None]
        levels, step = np.unique(-worth[:, :-1][taken], return_inverse=True)
        mean_costs = self._spent[0, 0] + np.bincount(step, shares[taken], len(levels)).cumsum()
        within = int(np.searchsorted(mean_costs, budget + SLACK, side="right"))
        if within == len(levels):
            return 0.0
        # Rounding must not let the first level that is too dear slip through.
        return float(-levels[within]) * (1 + 1e-9) if within else np.inf

    def _calibrate(self, scores: Floats) -> tuple[Calibration, float]:
        task, positive = self._task, self._positive
        prevalence = float(task.cohort.positive.mean())
        fitted = calibrate(scores, positive)
        # The rarer class may have been sampled more, which moves the offset alone.
        tilt = float(logit(positive.mean()) - logit(prevalence))
        calibration = replace(fitted, offset=fitted.offset - tilt)
        if task.min_sensitivity is None:
            return calibration, prevalence
        return calibration, choose_cutoff(calibration.risk(scores), positive, task.min_sensitivity)

    @staticmethod
    def _centre(calibration: Calibration, cutoff: float, scores: Floats) -> float:
        return float(np.clip(calibration.score_at(cutoff), scores.min(), scores.max()))


def design_tests(
    task: Task, adviser: Adviser, weighs_value: bool, people_at_once: int, most_paths: int
) -> list[ScreeningTest]:
    """A test for each budget. They share the adviser, and differ in when they stop."""
    endless = IcareScreen(
        adviser,
        tuple(np.flatnonzero(free_and_required(task)).tolist()),
        StopRule(adviser.pool.middle, weighs_value, level=0.0),
        Calibration(),
        people_at_once,
    )
    paths = Paths(task, endless, most_paths)
    tests: list[ScreeningTest] = []
    for budget in task.budgets:
        task.progress(1)
        test = paths.test(budget)
        repeats = tests and vars(tests[-1].screen) == vars(test.screen)
        tests.append(tests[-1] if repeats else test)
    return tests
