"""Calibrate trained networks, and find the rule for stopping that meets each budget.

All of it is done on rows that the networks did not learn from.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.arrays import Floats
from costscreen.common.progress import Progress, part_of
from costscreen.methods.acquirers.networks import Networks
from costscreen.methods.acquirers.q_learning import penalty_range
from costscreen.methods.acquirers.screen import Acquirer, Confidence
from costscreen.methods.budgets import SLACK
from costscreen.methods.method import Preview, Task
from costscreen.methods.stopping import Paths
from costscreen.models.calibration import Calibration, calibrate
from costscreen.screens import Known, ScreeningTest, administer
from costscreen.stats.cutoffs import between_observed, choose_cutoff
from costscreen.stats.logit import expit, logit

_HORIZONS = 14
_CLOSE_ENOUGH = 0.95


@dataclass(frozen=True, eq=False)
class Tried:
    """A screen, and how it ended for each checking row."""

    screen: Acquirer
    risk: Floats
    mean_cost: float


def tests_for_budgets(
    task: Task, networks: Networks, people: Cohort, by_budget: bool, progress: Progress
) -> list[ScreeningTest]:
    rules = _Rules(task, networks, people, part_of(progress, 0, 0.6))
    tests: dict[Acquirer, ScreeningTest] = {}
    chosen, previews = [], []
    for position, budget in enumerate(task.budgets):
        rules.tick = part_of(progress, *[0.6 + 0.4 * position / len(task.budgets)] * 2)
        tried = rules.per_person(budget) if by_budget else rules.on_average(budget)
        cutoff = choose_cutoff(tried.risk, people.positive, task.min_sensitivity)
        cutoff = between_observed(cutoff, tried.risk)
        chosen.append(tests.setdefault(tried.screen, task.test(tried.screen, cutoff)))
        right = (tried.risk >= cutoff) == people.positive
        shares = (float(right[side].mean()) for side in (people.positive, ~people.positive))
        previews.append(Preview(tried.mean_cost, *shares))
        task.preview(previews)
    return chosen


class _Rules:
    def __init__(self, task: Task, networks: Networks, people: Cohort, progress: Progress) -> None:
        self._task, self._people, self.tick = task, people, progress
        self._decides = networks.blueprint.kind == "reinforcement"
        self._penalties = penalty_range(networks.blueprint)
        penalty = self._penalties[1] / 5 if self._decides else 1.0
        self._record(Acquirer(networks, (Calibration(),), task.cap, penalty=penalty), progress)
        self._by_penalty: dict[float, Tried] = {}

    def _record(self, endless: Acquirer, progress: Progress) -> None:
        """Follow everyone to the end. Each array is (people, steps), from after the opening."""
        people, blueprint = self._people, endless.networks.blueprint
        test = self._task.test(endless, 0.5)
        rounds = administer(test, people.values, progress=part_of(progress, 0, 0.8)).round_asked
        steps, last = [], int(rounds.max())
        for step in range(int(blueprint.opening.any()), last + 1):
            progress(0.8 + 0.2 * step / (last + 1))
            asked = (rounds > 0) & (rounds <= step)
            known = Known(np.where(asked, people.values, np.nan), asked)
            state = (asked.sum(axis=1), blueprint.costs.of(asked), known.mostly_unobtainable)
            steps.append((endless.uncalibrated(known), *state))
        raw, count, self._spent, self._must_go_on = (
            np.column_stack(each) for each in zip(*steps, strict=True)
        )
        band = endless.band(count)
        positive = np.broadcast_to(people.positive[:, None], raw.shape)
        calibrations: list[Calibration] = []
        for each in range(band.max() + 1):
            here = band == each
            # A band that only a few people reach, as under a cap, takes the one before.
            thin = each and (here.any(axis=1).mean() < 0.9 or np.ptp(positive[here] * 1) == 0)
            calibrations.append(calibrations[-1] if thin else calibrate(raw[here], positive[here]))
        self._endless = replace(endless, calibrations=tuple(calibrations))
        self._log_odds = self._endless.calibrated(raw, count)

    def per_person(self, budget: float) -> Tried:
        limit = budget if self._task.cap is None else min(budget, self._task.cap)
        return self._try(replace(self._endless, limit=limit))

    def on_average(self, budget: float) -> Tried:
        self.tick(0.0)
        if budget + SLACK >= self._spent[:, -1].mean():
            return Tried(self._endless, expit(self._log_odds[:, -1]), self._spent[:, -1].mean())
        tried = self._with_penalty(budget) if self._decides else self._with_threshold(budget)
        floor = self._spent[:, 0].mean()
        if floor + SLACK < tried.mean_cost <= budget + SLACK:
            return tried
        # The first choice is too dear, or blanks use up the budget: buy what each can afford.
        return self.per_person(budget)

    def _with_threshold(self, budget: float) -> Tried:
        position, rows = self._task.budgets.index(budget), np.arange(len(self._spent))
        options = []
        for confidence, paths, thresholds in self._boundaries:
            if confidence.horizon is None or confidence.horizon > budget:
                threshold = float(thresholds[position])
                ends = rows, paths.stops(threshold)
                screen = replace(self._endless, confidence=confidence, threshold=threshold)
                options.append(Tried(screen, expit(self._log_odds[ends]), self._spent[ends].mean()))
        return max(options, key=self._merit)

    @cached_property
    def _boundaries(self) -> list[tuple[Confidence, Paths, Floats]]:
        positive, wanted = self._people.positive, self._task.min_sensitivity
        # With a minimum sensitivity, the cut-off moves as more becomes known.
        looks = np.linspace(0, 1, 4) ** 2 * (self._spent.shape[1] - 1)
        risks = (expit(self._log_odds[:, math.ceil(step)]) for step in looks)
        centres = {float(logit(choose_cutoff(risk, positive, wanted))) for risk in risks}
        after_next = np.column_stack([self._spent[:, 1:], self._spent[:, -1]])
        floor, extra = self._spent.min(), after_next - self._spent.min()
        spread = np.geomspace(2.2 * extra[extra > 0].min(), 1.5 * extra.max(), _HORIZONS)
        boundaries = []
        for centre in sorted(centres):
            for horizon in (None, *(floor + spread).tolist()):
                self.tick(0.0)
                confidence = Confidence(centre, horizon)
                sure = np.where(
                    self._must_go_on, -np.inf, confidence.of(self._log_odds, after_next)
                )
                paths = Paths(sure, self._spent)
                boundaries.append((confidence, paths, paths.thresholds(self._task.budgets)))
        return boundaries

    def _with_penalty(self, budget: float) -> Tried:
        """Bisect, starting from the penalties that earlier budgets tried."""
        low, high = self._penalties
        for _ in range(7):
            penalty = math.sqrt(low * high) if self._by_penalty else low
            if penalty not in self._by_penalty:
                screen = replace(self._endless, penalty=penalty, decides=True)
                self._by_penalty[penalty] = self._try(screen)
            cost = self._by_penalty[penalty].mean_cost
            if _CLOSE_ENOUGH * budget <= cost <= budget:
                break
            low, high = (penalty, high) if cost <= budget else (low, penalty)
        within = [each for each in self._by_penalty.values() if each.mean_cost <= budget + SLACK]
        return max(within or self._by_penalty.values(), key=self._merit)

    def _try(self, screen: Acquirer) -> Tried:
        results = administer(self._task.test(screen, 0.5), self._people.values, progress=self.tick)
        return Tried(screen, results.risk, float(results.cost.mean()))

    def _merit(self, tried: Tried) -> float:
        """The accuracy that the risks themselves promise, which is steadier than a count."""
        risk = np.sort(tried.risk)
        missed = np.append(0, risk.cumsum()) / risk.sum()
        specificity = np.append(0, (1 - risk).cumsum()) / (1 - risk).sum()
        if self._task.min_sensitivity is None:
            return float((specificity - missed).max())
        return float(np.interp(1 - self._task.min_sensitivity, missed, specificity))
