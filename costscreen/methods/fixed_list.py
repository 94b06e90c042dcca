"""Judge sets of features with a classifier, and turn a set into a test that asks all of it."""

from functools import cached_property

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.method import INNER_FOLDS, Preview, Task
from costscreen.methods.training import (
    deficit_directions,
    equal_deficits,
    graded_outcome,
    search_rows,
)
from costscreen.models.calibration import Calibration, calibrate
from costscreen.models.encoding import Style, learn_encoding, significant
from costscreen.models.linear import LinearSubsets
from costscreen.models.ordering import ForwardSelection, greedy_order
from costscreen.models.terms import Term
from costscreen.models.tree import BinnedTerms, Tree, TreeSubsets
from costscreen.screens import Flowchart, Known, Node, Screen, ScreeningTest, Stage, StagedScore
from costscreen.stats.logit import logit
from costscreen.stats.metrics import two_by_two

CLASSIFIERS = {
    "logistic": "Logistic regression",
    "svm": "Support vector machine",
    "tree": "Decision tree",
}
_SEARCH_ROWS = 8000


class FixedLists:
    """A set of features is a (features,) mask. Only those `among` can get a weight."""

    def __init__(
        self,
        task: Task,
        classifier: str = "logistic",
        style: Style = "line",
        graded: bool = True,
        by_accuracy: bool = False,
        among: Flags | None = None,
    ) -> None:
        cohort = task.cohort
        self._task, self._classifier, self._by_accuracy = task, classifier, by_accuracy
        self._encoding = learn_encoding(
            cohort.features,
            cohort.values,
            cohort.positive,
            style,
            among=among,
            progress=part_of(task.progress, 0, 0),
            weights=cohort.weights,
        )
        graded = graded and classifier != "svm"
        self._target = graded_outcome(cohort) if graded else cohort.positive.astype(float)
        self._fold = task.inner_folds(INNER_FOLDS)
        most = round(_SEARCH_ROWS * task.effort)
        self._rows, self._weights = search_rows(cohort, most, task.random())
        self._search_target = self._target[self._rows]
        self._search_positive = cohort.positive[self._rows]
        self._blanks = np.ascontiguousarray(np.isnan(cohort.values[self._rows]).T)
        self._most_blanks = self._blanks.sum(axis=0).max()
        self._losses: dict[bytes, float] = {}
        self._tests: dict[bytes, ScreeningTest] = {}

    def greedy_order(self, start: Flags, progress: Progress) -> list[int]:
        matrix = self._encoding.matrix(self._task.cohort.values[self._rows])
        alike = equal_deficits(self._task.cohort, self._encoding)
        selection = ForwardSelection(
            self._encoding, matrix, self._search_target, self._weights, alike
        )
        return greedy_order(selection, self._task.cohort.costs, start, progress)

    def loss(self, features: Flags) -> float:
        """The 3-fold cross-validated loss, remembered."""
        key = features.tobytes()
        if key not in self._losses:
            losses = self._row_losses(self._search_scores(features))
            self._losses[key] = float(losses @ self._weights) / len(losses)
        return self._losses[key]

    def weakest_first(self, features: Flags) -> Ints:
        """The features, by how little the model leans on them."""
        owner, columns = self._encoding.owner, self._encoding.columns_of(features)
        model = self._search.fit(columns)
        if isinstance(model, Tree):
            use = np.bincount(owner[model.column[model.column > 0] - 1], minlength=len(features))
        else:
            use = np.bincount(owner, np.abs(model[1:]), minlength=len(features))
        members = np.flatnonzero(features)
        return members[np.argsort(use[members], kind="stable")]

    def preview(self, features: Flags) -> Preview:
        scores, positive = self._search_scores(features), self._search_positive
        prevalence = self._task.cohort.prevalence
        middle = 2 * prevalence - 1 if self._classifier == "svm" else self._base_score
        referred = scores > middle
        cost = float(self._task.cohort.costs.of(features))
        table = two_by_two(positive, referred, self._weights)
        return Preview(cost, table.sensitivity.value, table.specificity.value)

    def test(self, features: Flags) -> ScreeningTest:
        """The model on all training rows, calibrated and cut on out-of-fold scores."""
        key = features.tobytes()
        if key not in self._tests:
            task, cohort = self._task, self._task.cohort
            columns = self._encoding.columns_of(features)
            scores = self._final.out_of_fold(columns)
            if len(columns) == 1:
                # With no feature, scores differ between folds only by each fold's prevalence.
                scores[:] = 0.0
            calibration = calibrate(scores, cohort.positive, cohort.weights)
            screen = self._screen(features, columns, calibration)
            risks = screen.risk(Known(cohort.values, np.ones(cohort.values.shape, bool)))
            cutoff = task.refit_cutoff(calibration.risk(scores), risks, self._classifier == "tree")
            self._tests[key] = task.test(screen, cutoff)
        return self._tests[key]

    def _screen(self, features: Flags, columns: Ints, calibration: Calibration) -> Screen:
        required = self._task.cohort.costs.always
        if isinstance(self._final, TreeSubsets):
            nodes = flowchart_nodes(self._final.fit(columns), self._binned, calibration)
            used = {node.question.feature for node in nodes if node.question}
            return Flowchart(nodes, tuple(sorted({*required, *used})))
        intercept, weights = self._encoding.unscaled(self._final.fit(columns, self._directions))
        kept = np.flatnonzero(weights)
        terms: tuple[Term, ...] = tuple(self._encoding.terms[position] for position in kept)
        stage = Stage(
            items=tuple(np.flatnonzero(features).tolist()),
            intercept=significant(intercept, 6) if len(columns) > 1 else 0.0,
            weights=tuple(significant(weight, 5) for weight in weights[kept]),
            calibration=calibration,
        )
        return StagedScore(terms, (stage,))

    def _search_scores(self, features: Flags) -> Floats:
        scores = self._search.out_of_fold(self._encoding.columns_of(features))
        asked = np.count_nonzero(features)
        if 2 * self._most_blanks > asked:
            # An incomplete result tells nothing about the person.
            incomplete = 2 * self._blanks[features].sum(axis=0, dtype=np.int16) > asked
            scores[incomplete] = 0.0 if self._classifier == "svm" else self._base_score
        return scores

    def _row_losses(self, scores: Floats) -> Floats:
        if self._by_accuracy:
            return ((scores > 0) != self._search_positive).astype(float)
        if self._classifier == "svm":
            return np.maximum(0, 1 - np.where(self._search_positive, scores, -scores)) ** 2
        return np.log1p(np.exp(scores.clip(max=50))) - self._search_target * scores.clip(max=50)

    @cached_property
    def _base_score(self) -> float:
        return float(logit(np.average(self._target, weights=self._task.cohort.weights)))

    @cached_property
    def _directions(self) -> Floats:
        return deficit_directions(self._task.cohort, self._encoding)

    @cached_property
    def _binned(self) -> BinnedTerms:
        return BinnedTerms(self._encoding.terms, self._task.cohort.values)

    @cached_property
    def _final(self) -> LinearSubsets | TreeSubsets:
        return self._subsets(np.arange(len(self._target)), self._task.cohort.weights)

    @cached_property
    def _search(self) -> LinearSubsets | TreeSubsets:
        everyone = len(self._rows) == len(self._target)
        return self._final if everyone else self._subsets(self._rows, self._weights)

    def _subsets(self, rows: Ints, weights: Floats) -> LinearSubsets | TreeSubsets:
        target, fold = self._target[rows], self._fold[rows]
        if self._classifier == "tree":
            bins = np.ascontiguousarray(self._binned.bins[:, rows])
            return TreeSubsets(bins, self._binned.sizes, target, weights, fold)
        matrix = self._encoding.matrix(self._task.cohort.values[rows])
        return LinearSubsets(matrix, target, weights, fold, hinge=self._classifier == "svm")


def flowchart_nodes(tree: Tree, binned: BinnedTerms, calibration: Calibration) -> tuple[Node, ...]:
    """A fitted tree as the nodes of a flowchart."""
    reached, nodes = [0], []
    for heap in reached:
        risk = float(calibration.risk(tree.score[heap]))
        if tree.column[heap] < 0:
            nodes.append(Node(risk))
        else:
            question = binned.question(tree.column[heap], tree.first_yes[heap])
            nodes.append(Node(risk, question, yes=len(reached) + 1, no=len(reached)))
            reached += [2 * heap + 1, 2 * heap + 2]
    return tuple(nodes)
