"""Drafts of a card: items in order, with their points, and no stop lines yet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from costscreen.common.types import Flags, Floats
from costscreen.methods.budgets import SLACK
from costscreen.methods.card.bands import items_by_top
from costscreen.methods.card.stop_lines import running_totals
from costscreen.methods.method import Task
from costscreen.methods.training import deficit_directions, equal_deficits
from costscreen.models.encoding import Encoding
from costscreen.models.ordering import ForwardSelection, best_value
from costscreen.models.solver import fit_linear
from costscreen.models.terms import Term
from costscreen.screens.card import MOST_POINTS, CardItem
from costscreen.stats.logit import expit

CardDraft = tuple[CardItem, ...]

# Room on the card is scarce, so each draft adds a rent to every price, as a share of a usual
# price. A low rent fills the card with cheap items, and a high one with telling ones.
_RENTS = (0.03, 0.1, 0.2, 0.3, 0.5, 0.8, 1.3, 3)
# With an index, every deficit's weight is drawn this firmly toward that of the others.
_DEPARTURE_PENALTY = 30.0
_PENALTY = 0.1
# A minimum sensitivity turns on who can be cleared, so bands and items are chosen for low risks.
_WEIGHT_OF_A_MISS = 3
# Few deficits fit on a card, so each also stands for those like it, and their worths differ widely.
_DEFICIT_SPREAD = 0.4
# A coarser scale is taken if it explains this share of what the best one does.
_AS_GOOD = 0.9999


class Drafter:
    """Learns from some rows' `values`, and their `target` from 0 to 1."""

    def __init__(
        self, task: Task, values: Floats, target: Floats, weights: Floats, among: Flags | None
    ) -> None:
        cohort, self._task, count = task.cohort, task, len(task.cohort.features)
        self._values = values
        self._among = np.ones(count, bool) if among is None else among
        # The ill and the well weigh the same, as in balanced accuracy. The cut is then at 0.
        ill, well = (side / np.average(side, weights=weights) for side in (target, 1 - target))
        ill = ill * (_WEIGHT_OF_A_MISS if task.min_sensitivity else 1)
        self._target, self._weights = ill / (ill + well), weights * (ill + well) / 2
        # One column for each feature: its finest points, scaled to run from 0 to 1.
        terms = tuple(Term(feature, "ramp") for feature in range(count))
        self._encoding = Encoding(terms, np.zeros(count), np.ones(count))
        self._alike = np.abs(equal_deficits(cohort, self._encoding))
        directions = deficit_directions(cohort, self._encoding)[1:]
        self._matrix, self._by_top = np.ones((1 + count, len(values))), []
        for feature, (column, answers) in enumerate(zip(cohort.features, values.T, strict=True)):
            task.progress(0.0)
            by_top = items_by_top(
                feature, column, answers, self._target, self._weights, directions[feature]
            )
            worth = by_top[max(by_top)].score(answers) / max(1, *by_top)
            self._matrix[1 + feature] = worth - np.average(worth, weights=self._weights)
            self._by_top.append(by_top)

    def drafts(self, most: int) -> Iterator[CardDraft]:
        """Required and free items come first. The first draft has only the required ones."""
        costs = self._task.cohort.costs
        yield self._with_points(list(costs.always))
        paid = costs.of_next(costs.required)
        usual = np.median(paid[paid > 0]) if paid.any() else 1.0
        for rent in _RENTS:
            order = self._order(rent * usual, most)
            # A small budget never reaches the later items, so they should not set the points.
            for length in ((most + 1) // 2, most):
                items = order[: max(length, len(costs.always))]
                yield self._with_points(sorted(items, key=lambda item: paid[item] > 0))

    def _order(self, rent: float, most: int) -> list[int]:
        task, costs = self._task, self._task.cohort.costs
        rented = replace(costs, prices=tuple(price + rent for price in costs.prices))
        cap = np.inf if task.cap is None else task.cap + SLACK
        matrix, target = self._matrix, self._target
        selection = ForwardSelection(
            self._encoding, matrix, target, self._weights, self._alike, _DEFICIT_SPREAD
        )
        chosen, order = costs.required, list(costs.always)
        while len(order) < most:
            task.progress(0.0)
            # The next item is asked only of those still in doubt, so judge it on them.
            scores = selection.refit(chosen, self._weights)
            doubt = self._weights * np.maximum(np.exp(-0.25 * scores**2), 1e-6)
            missed = doubt * (target - expit(selection.refit(chosen, doubt)))
            # Points only ever add, so an item must go with what the score has missed.
            offered = self._among & ~chosen & (matrix[1:] @ missed > 0)
            offered &= costs.of(chosen) + costs.of_next(chosen) <= cap
            if selection.gains(offered).max() <= 0:
                break
            order.append(best_value(selection, rented, chosen, offered))
            chosen[order[-1]] = True
        return order

    def _with_points(self, items: list[int]) -> CardDraft:
        """On the coarsest scale that tells about as much as any, since small points add easily."""
        columns = 1 + np.array(items, np.int64)
        alike, matrix = self._alike[columns], self._matrix[columns]
        # The last row is the count of deficits, which gives them a shared weight.
        beta = fit_linear(
            np.vstack([self._matrix[0], matrix, alike @ matrix]),
            self._target,
            np.array([_PENALTY, *np.where(alike, _DEPARTURE_PENALTY, _PENALTY), _PENALTY]),
            self._weights,
        )
        exact = beta[1:-1] + alike * beta[-1]
        exact /= exact.max(initial=1e-9)
        drafts = [self._rounded(items, top * exact) for top in range(1, MOST_POINTS + 1)]
        told = np.array([self._explained(draft) for draft in drafts])
        return drafts[int(np.argmax(told >= _AS_GOOD * told.max()))]

    def _rounded(self, items: list[int], tops: Floats) -> CardDraft:
        always, draft = self._task.cohort.costs.always, []
        for item, top in zip(items, np.round(tops).astype(int).tolist(), strict=True):
            each = self._by_top[item].get(top, self._by_top[item][0])
            if item in always or any(each.points) or each.if_blank_answer:
                draft.append(each)
        return tuple(draft)

    def _explained(self, draft: CardDraft) -> float:
        """How much of the target's variance the draft's total explains."""
        total = running_totals(draft, self._values)[-1]
        (spread, shared), _ = np.cov(total, self._target, aweights=self._weights, ddof=0)
        return float(shared**2 / max(spread, 1e-12))
