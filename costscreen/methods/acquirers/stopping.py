"""The rule for stopping that meets each budget, from rows that the networks did not learn from."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.acquirers.networks import Networks
from costscreen.methods.acquirers.screen import Acquirer, Confidence
from costscreen.methods.budgets import SLACK, Paths
from costscreen.methods.method import Preview, Task
from costscreen.models.calibration import Calibration, calibrate
from costscreen.screens import Known, ScreeningTest, administer
from costscreen.stats.cutoffs import between_observed
from costscreen.stats.logit import expit, logit

_HORIZONS = 14
_BISECTIONS = 7
# The share of a budget that a penalty must spend to end the search.
_CLOSE_ENOUGH = 0.95


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A screen, and how it ended for each checking row."""

    screen: Acquirer
    risk: Floats
    mean_cost: float


@dataclass(frozen=True, eq=False)
class _Recording:
    """Each array is (people, steps), from just after the opening round."""

    # Calibrated, and stopping only at the cap.
    endless: Acquirer
    log_odds: Floats
    spent: Floats
    must_go_on: Flags


def tests_for_budgets(
    task: Task, networks: Networks, people: Cohort, by_budget: bool, progress: Progress
) -> list[ScreeningTest]:
    tests: dict[Acquirer, ScreeningTest] = {}
    chosen: list[ScreeningTest] = []
    previews = []

    def tick(_: float) -> None:
        progress(0.5 + 0.5 * len(chosen) / len(task.budgets))

    rules = _Rules(task, _record(task, networks, people, part_of(progress, 0, 0.5)), people, tick)
    for budget in task.budgets:
        tried = rules.per_person(budget) if by_budget else rules.on_average(budget)
        cutoff = between_observed(task.cutoff(tried.risk, people), tried.risk)
        chosen.append(tests.setdefault(tried.screen, task.test(tried.screen, cutoff)))
        right = (tried.risk >= cutoff) == people.positive
        shares = (float(right[side].mean()) for side in (people.positive, ~people.positive))
        previews.append(Preview(tried.mean_cost, *shares))
        task.preview(previews)
    return chosen


class _Rules:
    def __init__(self, task: Task, recording: _Recording, people: Cohort, tick: Progress) -> None:
        self._task, self._people, self._tick = task, people, tick
        self._endless, self._blueprint = recording.endless, recording.endless.networks.blueprint
        self._log_odds, self._spent = recording.log_odds, recording.spent
        self._must_go_on = recording.must_go_on
        self._by_penalty: dict[float, _Candidate] = {}

    def per_person(self, budget: float) -> _Candidate:
        limit = budget if self._task.cap is None else min(budget, self._task.cap)
        return self._try(replace(self._endless, limit=limit))

    def on_average(self, budget: float) -> _Candidate:
        self._tick(0.0)
        if budget + SLACK >= self._spent[:, -1].mean():
            return _Candidate(
                self._endless, expit(self._log_odds[:, -1]), self._spent[:, -1].mean()
            )
        tried = (
            self._with_penalty(budget) if self._blueprint.decides else self._with_threshold(budget)
        )
        floor = self._spent[:, 0].mean()
        if floor + SLACK < tried.mean_cost <= budget + SLACK:
            return tried
        # The first choice is too dear, or blanks use up the budget: buy what each can afford.
        return self.per_person(budget)

    def _with_threshold(self, budget: float) -> _Candidate:
        position, rows = self._task.budgets.index(budget), np.arange(len(self._spent))
        options = []
        for confidence, paths, thresholds in self._boundaries:
            if confidence.horizon is None or confidence.horizon > budget:
                threshold = float(thresholds[position])
                ends = rows, paths.stops(threshold)
                screen = replace(self._endless, confidence=confidence, threshold=threshold)
                options.append(
                    _Candidate(screen, expit(self._log_odds[ends]), self._spent[ends].mean())
                )
        return max(options, key=self._merit)

    @cached_property
    def _boundaries(self) -> list[tuple[Confidence, Paths, Floats]]:
        # With a minimum sensitivity, the cut-off moves as more becomes known.
        looks = np.linspace(0, 1, 4) ** 2 * (self._spent.shape[1] - 1)
        risks = (expit(self._log_odds[:, math.ceil(step)]) for step in looks)
        centres = {float(logit(self._task.cutoff(risk, self._people))) for risk in risks}
        after_next = np.column_stack([self._spent[:, 1:], self._spent[:, -1]])
        floor, extra = self._spent.min(), after_next - self._spent.min()
        spread = np.geomspace(2.2 * extra[extra > 0].min(), 1.5 * extra.max(), _HORIZONS)
        boundaries = []
        for centre in sorted(centres):
            for horizon in (None, *(floor + spread).tolist()):
                self._tick(0.0)
                confidence = Confidence(centre, horizon)
                sure = np.where(
                    self._must_go_on, -np.inf, confidence.of(self._log_odds, after_next)
                )
                paths = Paths(sure, self._spent)
                boundaries.append((confidence, paths, paths.thresholds(self._task.budgets)))
        return boundaries

    def _with_penalty(self, budget: float) -> _Candidate:
        """Bisect, starting from the penalties that earlier budgets tried."""
        low, high = self._blueprint.penalty_range
        for _ in range(_BISECTIONS):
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

    def _try(self, screen: Acquirer) -> _Candidate:
        results = administer(self._task.test(screen, 0.5), self._people.values, progress=self._tick)
        return _Candidate(screen, results.risk, float(results.cost.mean()))

    def _merit(self, tried: _Candidate) -> float:
        """The accuracy that the risks themselves promise, which is steadier than a count."""
        risk = np.sort(tried.risk)
        missed = np.append(0, risk.cumsum()) / risk.sum()
        specificity = np.append(0, (1 - risk).cumsum()) / (1 - risk).sum()
        aim = self._task.aim(self._people.cases)
        if aim is None:
            return float((specificity - missed).max())
        return float(np.interp(1 - aim, missed, specificity))


def _record(task: Task, networks: Networks, people: Cohort, progress: Progress) -> _Recording:
    """Follow people to the end of their paths, and calibrate the risk along the way."""
    blueprint = networks.blueprint
    penalty = blueprint.penalty_range[1] / 5 if blueprint.decides else 1.0
    endless = Acquirer(networks, (Calibration(),), task.cap, penalty=penalty)
    test = task.test(endless, 0.5)
    rounds = administer(test, people.values, progress=part_of(progress, 0, 0.8)).round_asked
    steps, last = [], int(rounds.max())
    for step in range(int(blueprint.opening.any()), last + 1):
        progress(0.8 + 0.2 * step / (last + 1))
        asked = (rounds > 0) & (rounds <= step)
        known = Known(np.where(asked, people.values, np.nan), asked)
        state = (asked.sum(axis=1), test.costs.of(asked), known.mostly_unobtainable)
        steps.append((endless.output(known).log_odds, *state))
    raw, count, spent, must_go_on = (np.column_stack(each) for each in zip(*steps, strict=True))
    endless = replace(
        endless, calibrations=_calibrations(raw, endless.band(count), people.positive)
    )
    return _Recording(endless, endless.calibrated(raw, count), spent, must_go_on)


def _calibrations(raw: Floats, band: Ints, positive: Flags) -> tuple[Calibration, ...]:
    """From one step of each person's in each band: more steps would not be more people."""
    people, calibrations = np.arange(len(raw)), []
    for each in range(band.max() + 1):
        # The middle of the band or, for a path that ends before it or skips it, the step before.
        first, after = (band < each).sum(axis=1), (band <= each).sum(axis=1)
        step = np.minimum((first + after) // 2, after - 1)
        calibrations.append(calibrate(raw[people, step], positive, np.ones(len(raw))))
    return tuple(calibrations)
