"""From drafts to cards: the best stop lines at each price of cost, and the best for each budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from costscreen.common.types import Floats, Ints
from costscreen.methods.budgets import SLACK
from costscreen.methods.card.drafts import CardDraft
from costscreen.methods.card.stop_lines import (
    best_lines,
    calibrated,
    follow,
    reachable,
    risk_curve,
    running_totals,
)
from costscreen.methods.method import Task
from costscreen.methods.staged.sequence import collected_by
from costscreen.methods.training import graded_outcome, search_rows
from costscreen.models.encoding import learn_encoding
from costscreen.models.solver import fit_linear, ridge
from costscreen.screens.card import MOST_POINTS, StopLine
from costscreen.screens.screen import ScreeningTest
from costscreen.stats.cutoffs import choose_cutoff
from costscreen.stats.logit import expit, logit

_SEARCH_ROWS = 8000
_PRICES = 31
# The best of many plans keeps a sensitivity partly by luck, so its margin is this share wider.
_PICKING = 0.5
# With fewer, items are judged on more of an index's range than the part near its cut-off.
_MANY_PEOPLE = 2000
# With a minimum sensitivity, the cut-offs to try: log-odds from the one for the whole draft.
_CUTOFF_STEPS = (0.3, 0.0, -0.3, -0.6, -0.9, -1.3, -1.8, -2.5)


@dataclass(frozen=True, eq=False)
class CardPlan:
    """A draft with its stop lines, and how they do on the training rows."""

    draft: CardDraft
    lines: Ints
    mean_cost: float
    merit: float


class Planner:
    """It searches on some of the task's rows, which have `values`, `weights` and a `target`."""

    def __init__(self, task: Task, rounds: int) -> None:
        cohort, self.task, self._rounds = task.cohort, task, rounds
        rows, self.weights = search_rows(cohort, round(_SEARCH_ROWS * task.effort), task.random())
        self.values, self._positive = cohort.values[rows], cohort.positive[rows]
        self.target = _smoothed_outcome(task, rows)

    def plans(self, draft: CardDraft, whole: bool = False) -> Iterator[CardPlan]:
        """The best stop lines at each price for a unit of cost.

        With `whole`, no item is cut off, and some training row is decided at the last line.
        """
        task, cohort, items = self.task, self.task.cohort, [each.feature for each in draft]
        positive, weights, shares = self._positive, self.weights, self.weights / self.weights.sum()
        totals = running_totals(draft, self.values)
        collected = collected_by([(), *zip(items)], len(cohort.features))
        held = collected @ (2.0 * np.isnan(self.values).T - 1) > 0
        costs = cohort.costs.of(collected)
        # No line comes before the end of what is required, or then free.
        required = int(collected[:, cohort.costs.required].all(axis=1).argmax())
        first = int(np.count_nonzero(costs <= costs[required])) - 1
        steps = np.diff(costs[first:])
        steps = steps[steps > 0] if steps.any() else np.ones(1)
        # In balanced accuracy for a unit of cost. At the added price, nobody is asked a paid item.
        prices = np.geomspace(0.3 / steps.min(), 0.003 / steps.sum(), _PRICES)
        charges = np.outer(costs - costs[first], np.append(1e6 * prices[0], prices))
        # Rows count by the whole draft's risk, so bounds do not chase what it could never know.
        risk = risk_curve(totals[-1], positive, weights).risk(totals[-1])
        aim, cutoffs = task.aim(cohort.cases), np.array([shares @ risk])
        if aim is not None:
            aim += min(_PICKING * (aim - (task.min_sensitivity or 0)), (1 - aim) / 2)
            cutoffs = expit(
                logit(choose_cutoff(risk, positive, weights, aim)) + np.array(_CUTOFF_STEPS)
            )
        ill, well, cases = (side / side.sum() for side in shares * [risk, 1 - risk, positive])
        # Many lines can between them stop everyone short of the end. Fewer leave a way there.
        rounds = range(1 if whole else self._rounds, self._rounds + 1)
        for cutoff in cutoffs:
            gains = shares * (risk - cutoff) / (2 * cutoff * (1 - cutoff))
            found = (
                best_lines(totals, held, shares, gains, charges, most, first, whole)
                for most in rounds
            )
            for padded in (each for by_price in found for each in np.unique(by_price, axis=0)):
                lines = padded[padded[:, 0] >= 0]
                place, referred, cleared = follow(lines, totals, held)
                if whole and not (referred | cleared)[place == len(draft)].any():
                    continue
                merit = ill @ referred + well @ cleared
                if aim is not None:
                    # As in `choose_cutoff`, the aim is met by risks and by count.
                    counted = min(1.0, aim * (cohort.cases + 1) / cohort.cases)
                    if min(ill @ referred - aim, cases @ referred - counted) < -SLACK:
                        continue
                    merit = well @ cleared
                yield CardPlan(draft[: lines[-1, 0]], lines, shares @ costs[place], merit)

    def best_tests(self, plans: Sequence[CardPlan], required: CardDraft) -> list[ScreeningTest]:
        """For each budget. Where no plan is affordable, only the `required` items are asked."""
        task, ranked = self.task, sorted(plans, key=lambda plan: (-plan.merit, plan.mean_cost))
        test_of = cache(self.test)
        last_resort, tests = self.last_resort(required), []
        for budget in task.budgets:
            affordable = (test_of(plan) for plan in ranked if plan.mean_cost <= budget + SLACK)
            tests.append(next(filter(None, affordable), last_resort))
        return tests

    def last_resort(self, draft: CardDraft) -> ScreeningTest:
        """It clears everyone or, to keep a sensitivity, refers them."""
        refer_at = 0 if self.task.min_sensitivity else 1 + MOST_POINTS * len(draft)
        line = StopLine(len(draft), refer_at - 1, refer_at)
        return self.task.test(*calibrated(draft, [line], self.task.cohort))

    def test(self, plan: CardPlan) -> ScreeningTest | None:
        """None if no run of answers gives one of the two results."""
        lines = reachable(plan.draft, plan.lines)
        return self.task.test(*calibrated(plan.draft, lines, self.task.cohort)) if lines else None


def _smoothed_outcome(task: Task, rows: Ints) -> Floats:
    """The rows' graded index, or their risk given every feature: less luck than yes or no."""
    cohort = task.cohort
    if cohort.surplus is not None:
        # A promise turns on who can be cleared, which a wide edge blurs.
        widen = 1 if task.min_sensitivity else max(1, _MANY_PEOPLE / cohort.people)
        return graded_outcome(cohort, widen)[rows]
    taught, weights = search_rows(cohort, round(3 * _SEARCH_ROWS * task.effort), task.random())
    values, positive = cohort.values[taught], cohort.positive[taught]
    encoding = learn_encoding(cohort.features, values, positive, "curve", weights=weights)
    matrix = encoding.matrix(values)
    beta = fit_linear(matrix, positive.astype(float), ridge(len(matrix)), weights)
    return expit(beta @ encoding.matrix(cohort.values[rows]))
