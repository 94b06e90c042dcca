"""Order the items, and fit a model for each point along the order."""

import os
from collections.abc import Sequence

import numpy as np

from costscreen.common.arrays import Flags, Floats
from costscreen.common.progress import Progress
from costscreen.methods.budgets import SLACK
from costscreen.methods.method import Task
from costscreen.methods.staged.index_count import index_count
from costscreen.methods.staged.ladder import Ladder, Rung, build_ladder, collected_by
from costscreen.methods.training import deficit_directions, search_rows
from costscreen.models.encoding import learn_encoding, significant
from costscreen.models.linear import LinearSubsets
from costscreen.models.ordering import ForwardSelection, best_value
from costscreen.models.solver import ridge
from costscreen.models.terms import term_values
from costscreen.stats.logit import expit

K = {}
MOST_RUNGS = 60
_INNER_FOLDS = 3
_SEARCH_ROWS = 12_000


class StageModels:
    """Logistic models of `target`, (rows,), that bend with numbers and lean on an index's count."""

    def __init__(self, task: Task, target: Floats) -> None:
        self._task, self._target = task, target
        cohort = task.cohort
        self._encoding = learn_encoding(cohort.features, cohort.values, cohort.positive, "curve")
        self._count = index_count(cohort)
        self.sample = search_rows(cohort, round(_SEARCH_ROWS * task.effort), task.random())

    def order(self, progress: Progress) -> list[tuple[int, ...]]:
        task, costs = self._task, self._task.cohort.costs
        rows, weights = self.sample
        target = self._target
        if self._count is not None and K.get("os"):
            margin = task.cohort.surplus.sum(axis=1)
            target = expit(margin / (K["os"] * margin.std()))
        matrix = self._encoding.matrix(task.cohort.values[rows])
        if K.get("bal"):
            pos = task.cohort.positive[rows]
            p = task.cohort.positive.mean()
            weights = weights * np.where(pos, 0.5 / p, 0.5 / (1 - p)) * 4 * p * (1 - p)
        selection = ForwardSelection(self._encoding, matrix, target[rows], weights)
        deficits = np.zeros(len(costs.prices), bool) if self._count is None else self._count.settles > 0
        chosen = costs.required | (costs.free & deficits)
        selection.refit(chosen)
        while (gains := selection.gains(costs.free & ~chosen)).max() > K.get("free", 0):
            chosen[gains.argmax()] = True
            selection.add(int(gains.argmax()))
        rounds = [tuple(np.flatnonzero(chosen).tolist())]
        cap = np.inf if task.cap is None else task.cap + SLACK
        refit_at = 0
        while len(rounds) < MOST_RUNGS:
            progress(len(rounds) / min(MOST_RUNGS, len(chosen) + 1))
            offered = ~chosen & ~costs.free & (costs.of(chosen) + costs.of_next(chosen) <= cap)
            if not offered.any():
                break
            if len(rounds) >= refit_at:
                scores = selection.refit(chosen, weights)
                if K.get("focus") and len(rounds) > 1:
                    mid = np.quantile(scores, 1 - task.cohort.positive.mean()) if self._count else np.log(np.average(target[rows], weights=weights) / (1 - np.average(target[rows], weights=weights)))
                    selection.refit(chosen, weights * np.exp(-0.5 * ((scores - mid) / K["focus"]) ** 2))
                refit_at = int(1.3 * len(rounds)) + 1
            if selection.gains(offered).max() <= 0:
                offered &= deficits
                if not offered.any():
                    break
            feature = best_value(selection, costs, chosen, offered)
            chosen[feature] = True
            selection.add(feature)
            rounds.append((feature,))
        return rounds

    def ladder(self, rounds: Sequence[tuple[int, ...]], progress: Progress) -> Ladder:
        cohort, count = self._task.cohort, self._count
        collected = collected_by(rounds, len(cohort.features))
        encoding = self._encoding.only(collected[-1])
        matrix, terms = encoding.matrix(cohort.values), encoding.terms
        penalty, directions = ridge(len(matrix), K.get("l2", 1)), deficit_directions(cohort, encoding)
        own = len(matrix)
        if count is not None:
            # One more column a rung, the count so far. The deficits' own columns then only say
            # how each departs from equal weight, and a firm penalty keeps that small.
            count_weights = np.array([count.weights_for(features) for features in collected])
            counts = count_weights @ term_values(count.terms, cohort.values)
            centres = counts.mean(axis=1)
            matrix = np.vstack([matrix, counts - centres[:, None]])
            penalty = np.append(ridge(own, K.get("dev", 8)), np.full(len(rounds), 0.1))
            penalty[1:own][count.settles[encoding.owner] == 0] = K.get("other", 3)
            directions = np.append(directions * 0, np.ones(len(rounds)))
            terms += count.terms
        fold = self._task.inner_folds(K.get("folds", _INNER_FOLDS))
        models = LinearSubsets(matrix, self._target, np.ones(len(cohort)), fold, penalty=penalty)
        rungs = []
        for position, (items, features) in enumerate(zip(rounds, collected, strict=True)):
            progress(position / len(rounds))
            columns = encoding.columns_of(features)
            if count is not None:
                columns = np.append(columns, own + position)
            unseen = models.out_of_fold(columns)
            beta = models.fit(columns, directions)
            intercept, weights = encoding.unscaled(beta[:own])
            if count is not None:
                intercept -= beta[own + position] * centres[position]
                weights = np.append(weights, beta[own + position] * count_weights[position])
            seen = beta @ matrix
            weights = np.array([significant(weight, 5) for weight in weights])
            rungs.append(Rung(items, significant(intercept, 6), weights, unseen if features.any() else seen, seen))
        return build_ladder(cohort, terms, rungs, self.sample)
