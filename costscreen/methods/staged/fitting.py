"""Order the items, and fit a model after each item."""

from collections.abc import Sequence

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.budgets import SLACK
from costscreen.methods.method import INNER_FOLDS, Task
from costscreen.methods.staged.index_count import index_count
from costscreen.methods.staged.sequence import (
    FittedStage,
    StageSequence,
    build_sequence,
    collected_by,
)
from costscreen.methods.training import deficit_directions, equal_deficits, search_rows
from costscreen.models.calibration import calibrate
from costscreen.models.encoding import learn_encoding, significant
from costscreen.models.linear import LinearSubsets
from costscreen.models.ordering import ForwardSelection, best_value
from costscreen.models.solver import ridge
from costscreen.models.terms import blanks_apart, term_values
from costscreen.screens import Stage
from costscreen.stats.logit import logit

_MOST_STAGES = 60
SEARCH_ROWS = 12_000
# With an index, every weight is drawn this firmly toward what the count alone would give it.
_DEPARTURE_PENALTY = 10.0
_COUNT_PENALTY = 0.1


class StageModels:
    """Logistic models of `target`, (rows,), that bend with numbers and lean on an index's count."""

    def __init__(self, task: Task, target: Floats) -> None:
        self._task, self._target = task, target
        cohort = task.cohort
        self._encoding = learn_encoding(
            cohort.features,
            cohort.values,
            cohort.positive,
            "curve",
            progress=part_of(task.progress, 0, 0),
            weights=cohort.weights,
        )
        self._count = index_count(cohort)
        none = np.zeros(len(cohort.features), bool)
        self._deficits = none if self._count is None else self._count.settles > 0
        self._sample = search_rows(cohort, round(SEARCH_ROWS * task.effort), task.random())

    def order(
        self, progress: Progress, given: Sequence[int] | None = None, first: Flags | None = None
    ) -> list[tuple[int, ...]]:
        """An opening round of what is free or required, then one paid item a round.

        The paid items come best value first, or in the order `given`. Those of `first` that add
        anything come before the rest.
        """
        task, costs, (rows, weights) = self._task, self._task.cohort.costs, self._sample
        matrix = self._encoding.matrix(task.cohort.values[rows])
        alike = equal_deficits(task.cohort, self._encoding)
        selection = ForwardSelection(self._encoding, matrix, self._target[rows], weights, alike)
        chosen = self._opening(selection, progress)
        rounds = [tuple(np.flatnonzero(chosen).tolist())]
        cap = np.inf if task.cap is None else task.cap + SLACK
        middle, refit_at = logit(np.average(self._target, weights=task.cohort.weights)), 0
        while len(rounds) < _MOST_STAGES:
            progress(len(rounds) / min(_MOST_STAGES, len(chosen) + 1))
            offered = ~chosen & ~costs.free & (costs.of(chosen) + costs.of_next(chosen) <= cap)
            if given is not None:
                feature = next((item for item in given if offered[item]), None)
            else:
                if len(rounds) >= refit_at:
                    scores = selection.refit(chosen, weights)
                    # The next item is asked only of those still in doubt, so judge it on them.
                    doubt = np.exp(-0.5 * (scores - middle) ** 2)
                    selection.refit(chosen, weights * np.maximum(doubt, 1e-6))
                    refit_at = int(1.3 * len(rounds)) + 1
                if first is not None and selection.gains(offered & first).max() > 0:
                    offered &= first
                feature = self._next_item(selection, chosen, offered)
            if feature is None:
                break
            chosen[feature] = True
            rounds.append((feature,))
        return rounds

    def _opening(self, selection: ForwardSelection, progress: Progress) -> Flags:
        """Free items lengthen a form, so they too must add something."""
        costs = self._task.cohort.costs
        chosen = costs.required | (costs.free & self._deficits)
        selection.refit(chosen)
        while (gains := selection.gains(costs.free & ~chosen)).max() > 0:
            progress(0.0)
            chosen[gains.argmax()] = True
            selection.add(int(gains.argmax()))
        return chosen

    def _next_item(self, selection: ForwardSelection, chosen: Flags, offered: Flags) -> int | None:
        if selection.gains(offered).max() <= 0:
            # A deficit counts toward the index, whatever a small sample says of it.
            offered = offered & self._deficits
        if not offered.any():
            return None
        feature = best_value(selection, self._task.cohort.costs, chosen, offered)
        selection.add(feature)
        return feature

    def sequence(self, rounds: Sequence[tuple[int, ...]], progress: Progress) -> StageSequence:
        cohort, count = self._task.cohort, self._count
        collected = collected_by(rounds, len(cohort.features))
        encoding = self._encoding.only(collected[-1])
        matrix, terms = encoding.matrix(cohort.values), encoding.terms
        own = len(matrix)
        penalty, directions = ridge(own), deficit_directions(cohort, encoding)
        if count is not None:
            # One more column a stage: the count so far, in which all deficits weigh the same.
            count_weights = np.array([count.weights_for(features) for features in collected])
            counts = count_weights @ term_values(count.terms, cohort.values)
            centres = counts.mean(axis=1)
            matrix = np.vstack([matrix, counts - centres[:, None]])
            penalty = np.append(ridge(own, _DEPARTURE_PENALTY), [_COUNT_PENALTY] * len(rounds))
            terms += count.terms
        terms, rewrite = blanks_apart(terms, self._deficits)
        fold = self._task.inner_folds(INNER_FOLDS)
        models = LinearSubsets(matrix, self._target, cohort.weights, fold, penalty=penalty)
        fitted = []
        for position, (items, features) in enumerate(zip(rounds, collected, strict=True)):
            progress(position / len(rounds))
            columns = encoding.columns_of(features)
            if count is None:
                unseen, beta = models.out_of_fold(columns), models.fit(columns, directions)
                intercept, weights = encoding.unscaled(beta)
            else:
                columns = np.append(columns, own + position)
                unseen = models.out_of_fold(columns)
                beta = _fit_with_count(models, columns, directions)
                intercept, weights = encoding.unscaled(beta[:own])
                intercept -= beta[columns[-1]] * centres[position]
                weights = np.append(weights, beta[columns[-1]] * count_weights[position])
            seen = beta @ matrix
            unseen = unseen if len(encoding.columns_of(features)) > 1 else seen
            stage = Stage(
                items,
                significant(intercept, 6),
                tuple(significant(weight, 5) for weight in rewrite @ weights),
                calibrate(unseen, cohort.positive, cohort.weights),
            )
            fitted.append(FittedStage(stage, unseen, seen))
        return build_sequence(cohort, terms, fitted, self._sample)


def _fit_with_count(models: LinearSubsets, columns: Ints, directions: Floats) -> Floats:
    """A deficit may weigh less than the others, but never so little that it lowers the score.

    The count is the last of `columns`; `directions` covers the columns before the counts.
    """
    while True:
        beta = models.fit(columns)
        own, count = columns[:-1], columns[-1]
        if beta[count] < 0:
            return models.fit(own, np.pad(directions, (0, len(beta) - len(directions))))
        kept = beta[own] * directions[own] >= -beta[count]
        if kept.all():
            return beta
        columns = np.append(own[kept], count)
