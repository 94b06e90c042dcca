"""Knowledge distillation: teach a test that fits on paper to act like one that does not."""

from dataclasses import dataclass

import numpy as np

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.budgets import SLACK
from costscreen.methods.fixed_list import flowchart_nodes
from costscreen.methods.method import INNER_FOLDS, Task
from costscreen.methods.staged.fitting import StageModels
from costscreen.methods.staged.plans import tests_for_budgets
from costscreen.methods.training import graded_outcome
from costscreen.models.calibration import Calibration, calibrate
from costscreen.models.encoding import learn_encoding
from costscreen.models.tree import NODES, BinnedTerms, Tree, best_splits, smallest_leaf
from costscreen.screens import Flowchart, Known, Result, ScreeningTest, administer
from costscreen.stats.logit import logit
from costscreen.stats.metrics import two_by_two

_OBSERVED_ROWS = 600
_PRICES = 16


@dataclass(frozen=True, eq=False)
class _Teacher:
    """What a teacher's tests show of themselves when they are given to training rows."""

    # The features that the teacher asks for, soonest and most often first.
    order: list[int]
    # (rows,): the outcome, averaged with the teacher's risk where the teacher was run.
    target: Floats


def distil_to_staged(task: Task, tests: list[ScreeningTest]) -> list[ScreeningTest]:
    """A staged test that asks in the teacher's usual order."""
    teacher = _observe_teacher(task, tests, part_of(task.progress, 0, 0.6))
    models = StageModels(task, teacher.target)
    order = models.order(part_of(task.progress, 0.6, 0.65), teacher.order)
    sequence = models.sequence(order, part_of(task.progress, 0.65, 0.9))
    return tests_for_budgets(task, [sequence], 0, part_of(task.progress, 0.9, 1))


def distil_to_flowchart(task: Task, tests: list[ScreeningTest]) -> list[ScreeningTest]:
    """A small flowchart over the teacher's features, grown once for each price of cost."""
    cohort, costs = task.cohort, task.cohort.costs
    builder = _TreeBuilder(task, _observe_teacher(task, tests, part_of(task.progress, 0, 0.6)))
    extras = costs.of_next(costs.required)
    paid = extras[extras > 0] if extras.any() else np.ones(1)
    # The first price is above any gain in entropy, so its flowchart costs nothing extra.
    prices = np.geomspace(1 / paid.min(), 1e-3 / paid.max(), _PRICES)
    charts, mean_costs, merits = [], [], []
    for position, price in enumerate(prices):
        task.progress(0.6 + 0.4 * position / len(prices))
        chart, unseen_referred = builder.test(price)
        results = administer(chart, cohort.values)
        # An incomplete result is a referral, but it earns no credit for whoever it finds.
        referred = unseen_referred | ((results.result == Result.INCOMPLETE) & ~cohort.positive)
        table = two_by_two(cohort.positive, referred, cohort.weights)
        charts.append(chart)
        mean_costs.append(np.average(results.cost, weights=cohort.weights))
        merit = table.balanced_accuracy if task.min_sensitivity is None else table.specificity
        merits.append(merit.value)
    affordable = np.array(mean_costs) <= np.array(task.budgets)[:, None] + SLACK
    return [charts[best] for best in np.where(affordable, merits, -1).argmax(axis=1)]


def _observe_teacher(task: Task, tests: list[ScreeningTest], progress: Progress) -> _Teacher:
    """Watch a cheap, a middling and the fullest of the teacher's tests."""
    cohort, distinct = task.cohort, list(dict.fromkeys(tests))
    watched = dict.fromkeys(distinct[round(share * (len(distinct) - 1))] for share in (0.3, 0.6, 1))
    rows = task.random().permutation(len(cohort))[: round(_OBSERVED_ROWS * task.effort)]
    priority = np.zeros(len(cohort.features))
    for position, test in enumerate(watched):
        part = part_of(progress, position / len(watched), (position + 1) / len(watched))
        results = administer(test, cohort.values[rows], progress=part)
        rounds = results.round_asked
        priority += ((rounds > 0) / np.sqrt(np.maximum(rounds, 1))).mean(axis=0)
    target = graded_outcome(cohort)
    target[rows] = (target[rows] + results.risk) / 2
    order = np.argsort(-priority, kind="stable")[: np.count_nonzero(priority)]
    return _Teacher(order.tolist(), target)


class _TreeBuilder:
    def __init__(self, task: Task, teacher: _Teacher) -> None:
        cohort = task.cohort
        self._task, self._people, self._cases = (
            task,
            cohort.weights,
            cohort.weights * teacher.target,
        )
        taught = np.isin(np.arange(len(cohort.features)), teacher.order)
        encoding = learn_encoding(
            cohort.features, cohort.values, cohort.positive, among=taught, weights=cohort.weights
        )
        self._owner, self._binned = encoding.owner, BinnedTerms(encoding.terms, cohort.values)
        self._fold = task.inner_folds(INNER_FOLDS)
        self._everything = Known(cohort.values, np.ones(cohort.values.shape, bool))
        self._splits: dict[tuple[int, ...], tuple[Floats, Ints]] = {}

    def test(self, price: float) -> tuple[ScreeningTest, Flags]:
        """The flowchart for a price, and whom the flowcharts of the inner folds refer."""
        task, cohort = self._task, self._task.cohort
        scores = np.empty(len(cohort))
        for fold in range(INNER_FOLDS):
            risks = self._chart(self._grow(price, fold), Calibration()).risk(self._everything)
            scores[self._fold == fold] = logit(risks[self._fold == fold])
        calibration = calibrate(scores, cohort.positive, cohort.weights)
        tree = self._grow(price, -1)
        risks = self._chart(tree, calibration).risk(self._everything)
        cutoff = task.refit_cutoff(calibration.risk(scores), risks)
        _prune(tree, calibration.risk(tree.score) >= cutoff)
        return task.test(self._chart(tree, calibration), cutoff), calibration.risk(scores) >= cutoff

    def _chart(self, tree: Tree, calibration: Calibration) -> Flowchart:
        nodes = flowchart_nodes(tree, self._binned, calibration)
        return Flowchart(nodes, self._task.cohort.costs.always)

    def _grow(self, price: float, left_out: int) -> Tree:
        costs, cap = self._task.cohort.costs, np.inf if self._task.cap is None else self._task.cap
        tree = Tree(np.full(NODES, -1), np.zeros(NODES, np.int64), np.zeros(NODES))
        path: tuple[int, ...] = (left_out,)
        waiting = [(0, np.flatnonzero(self._fold != left_out), costs.required, path)]
        prior = self._cases.sum() / self._people.sum()
        while waiting:
            node, rows, collected, path = waiting.pop()
            people = self._people[rows].sum()
            tree.score[node] = logit((self._cases[rows].sum() + 2 * prior) / (people + 2))
            if 2 * node + 2 >= NODES or not len(self._owner):
                continue
            gains, cuts = self._best_splits(rows, path)
            extra = costs.of_next(collected)[self._owner]
            # A split must gain more than chance would, as well as pay for its item.
            worth = gains - 1 - price * extra * people
            worth[costs.of(collected) + extra > cap + SLACK] = -1
            best = int(worth.argmax())
            if worth[best] > 0:
                tree.column[node], tree.first_yes[node] = best + 1, cuts[best]
                says_yes = self._binned.bins[best + 1, rows] >= cuts[best]
                collected = collected | (np.arange(len(collected)) == self._owner[best])
                for answer, members in enumerate((rows[~says_yes], rows[says_yes])):
                    waiting.append(
                        (2 * node + 1 + answer, members, collected, (*path, best, answer))
                    )
        return tree

    def _best_splits(self, rows: Ints, path: tuple[int, ...]) -> tuple[Floats, Ints]:
        """Remembered by the path to the node, as trees for like prices share their tops."""
        if path not in self._splits:
            self._splits[path] = best_splits(
                self._binned.bins,
                self._binned.sizes,
                np.arange(1, 1 + len(self._owner)),
                rows,
                self._people[rows],
                self._cases[rows],
                smallest_leaf(self._people),
            )
        return self._splits[path]


def _prune(tree: Tree, positive: Flags) -> None:
    """Drop each question whose answers lead to the same result."""
    for node in reversed(np.flatnonzero(tree.column >= 0)):
        answers = [2 * node + 1, 2 * node + 2]
        if (tree.column[answers] < 0).all() and (positive[answers] == positive[node]).all():
            tree.column[node] = -1
