"""Round a linear test to a score card: whole points for each answer, and one running total."""

from dataclasses import replace

import numpy as np

from costscreen.common.progress import part_of
from costscreen.common.types import Flags, Floats
from costscreen.methods.method import Task
from costscreen.methods.staged.fitting import SEARCH_ROWS
from costscreen.methods.staged.index_count import index_count
from costscreen.methods.staged.plans import tests_for_budgets
from costscreen.methods.staged.sequence import (
    FittedStage,
    StageSequence,
    build_sequence,
    collected_by,
)
from costscreen.methods.training import deficit_directions, search_rows
from costscreen.models.calibration import calibrate_to_risks
from costscreen.models.encoding import Encoding, learn_encoding
from costscreen.models.linear import LinearSubsets
from costscreen.models.solver import ridge
from costscreen.models.terms import blanks_apart, term_values
from costscreen.records import BLANK_ANSWER
from costscreen.screens import ScreeningTest, Stage, StagedScore, administer
from costscreen.stats.logit import logit

# The smallest points that leave at most this share of the score's variance as rounding error.
_ROUNDING_ERROR = 0.004
_MOST_POINTS = 30
_LONGEST_RATING = 6
_STACKED_ROWS = 15_000
# Staged tests at neighbouring budgets give much the same card, so only so many are rounded.
_STAGED_CARDS = 10


def to_score_cards(task: Task, tests: list[ScreeningTest]) -> list[ScreeningTest]:
    """Each card imitates a test's calibrated risks, then gets its own stopping bounds."""
    cards = _Cards(task)
    distinct = list(dict.fromkeys(tests))
    if all(len(_score_of(test).stages) == 1 for test in distinct):
        rounded = {}
        for position, test in enumerate(distinct):
            progress = part_of(task.progress, *[position / len(distinct)] * 2)
            alone = replace(task, budgets=task.budgets[-1:])
            rounded[test] = tests_for_budgets(alone, [cards.sequence(test)], 0, progress)[0]
        return [rounded[test] for test in tests]
    sequences = []
    for position in np.unique(np.linspace(0, len(distinct) - 1, _STAGED_CARDS).round()):
        task.progress(0.5 * position / len(distinct))
        sequences.append(cards.sequence(distinct[int(position)]))
    return tests_for_budgets(task, sequences, 0, part_of(task.progress, 0.5, 1))


def _score_of(test: ScreeningTest) -> StagedScore:
    assert isinstance(test.screen, StagedScore)
    return test.screen


class _Cards:
    def __init__(self, task: Task) -> None:
        rows, self._weights = search_rows(task.cohort, SEARCH_ROWS, task.random())
        self._task, self._cohort = task, task.cohort.take(rows)
        count = index_count(task.cohort)
        # A deficit that starts at a threshold needs a band that starts there too.
        steps = [term for term in (count.terms if count else ()) if term.shape == "from"]
        cohort = task.cohort
        self._bands = learn_encoding(
            cohort.features, cohort.values, cohort.positive, "bands", steps, weights=cohort.weights
        )

    def sequence(self, test: ScreeningTest) -> StageSequence:
        cohort, score = self._cohort, _score_of(test)
        collected = collected_by([stage.items for stage in score.stages], len(cohort.features))
        encoding = self._bands.only(collected[-1])
        risks = np.array(
            [
                stage.calibration.risk(score.score(cohort.values, np.full(len(cohort), position)))
                for position, stage in enumerate(score.stages)
            ]
        )
        exact, stacked = self._imitate(test, encoding, risks, collected)
        terms, rewrite = blanks_apart(encoding.terms, collected[-1])
        points = _whole_points(exact, stacked)
        points = np.round(rewrite @ points)
        owner = np.array([term.feature for term in terms], np.int64)
        worth = term_values(terms, cohort.values)
        needed = {*owner[points != 0].tolist(), *cohort.costs.always}
        fitted: list[FittedStage] = []
        for stage, features, risk in zip(score.stages, collected, risks, strict=True):
            items = tuple(item for item in stage.items if item in needed)
            if items or not fitted:
                weights = points * features[owner] + 0.0
                total = weights @ worth
                calibration = calibrate_to_risks(total, risk, self._weights)
                rounded = Stage(items, 0.0, tuple(weights.tolist()), calibration)
                fitted.append(FittedStage(rounded, total, total))
        sample = (np.arange(len(cohort)), self._weights)
        return build_sequence(cohort, terms, fitted, sample, whole_points=True)

    def _imitate(
        self, test: ScreeningTest, encoding: Encoding, risks: Floats, collected: Flags
    ) -> tuple[Floats, Floats]:
        """One set of weights for all stages, fitted to each person at each stage they reach.

        Returns the weights, and those rows' terms, weighted and centred, to judge rounding by.
        """
        cohort, stages = self._cohort, len(risks)
        rounds = administer(test, cohort.values).round_asked.max(axis=1)
        stage, row = np.nonzero(np.arange(stages)[:, None] < np.maximum(rounds, 1))
        kept = self._task.random().permutation(len(row))[:_STACKED_ROWS]
        stage, row = stage[kept], row[kept]
        known = collected[:, encoding.owner].T[:, stage]
        terms = encoding.matrix(cohort.values)[1:, row] * known
        by_stage = (stage == np.arange(stages)[:, None]).astype(float)
        target, weights = risks[stage, row], self._weights[row]
        directions = np.append(self._directions(encoding, risks, collected), np.zeros(stages))
        penalty = ridge(len(directions), 0.05)
        steepness = np.ones(stages)
        # Later stages are surer of the same points, so each gets a slope, fitted in turn.
        for turn in range(3 if stages > 1 else 1):
            matrix = np.vstack([np.ones(len(row)), terms * steepness[stage], by_stage])
            models = LinearSubsets(matrix, target, weights, np.zeros_like(row), penalty=penalty)
            exact = models.fit(np.arange(len(matrix)), directions)[1 : 1 + len(terms)]
            if turn < 2:
                steepness = _slopes(
                    exact @ terms, logit(target), by_stage * weights * target * (1 - target)
                )
        doubt = weights * target * (1 - target)
        means = (terms * doubt) @ by_stage.T / np.maximum(by_stage @ doubt, 1e-12)
        return exact, (terms - means[:, stage]) * np.sqrt(doubt)

    def _directions(self, encoding: Encoding, risks: Floats, collected: Flags) -> Floats:
        """A deficit never lowers the score, and the points for a short rating run one way.

        Points that go up and then down along a rating are mostly noise, and look wrong on paper.
        """
        cohort = self._cohort
        directions = deficit_directions(cohort, encoding)
        for feature in np.flatnonzero(collected[-1]):
            answers = cohort.values[:, feature]
            seen = answers > BLANK_ANSWER
            if 2 < len(np.unique(answers[seen])) <= _LONGEST_RATING:
                risk = risks[collected[:, feature].argmax(), seen]
                trend = np.sign((answers[seen] - answers[seen].mean()) @ risk)
                for position in np.flatnonzero(encoding.owner == feature):
                    if encoding.terms[position].shape == "from" and not directions[1 + position]:
                        directions[1 + position] = trend
        return directions


def _slopes(total: Floats, log_odds: Floats, weights: Floats) -> Floats:
    """Each stage's slope of log-odds on the total, drawn toward 1. weights: (stages, rows)."""
    means = weights @ total / np.maximum(weights.sum(axis=1), 1e-12)
    centred = total - means[:, None]
    return ((weights * centred) @ log_odds + 1) / ((weights * centred**2).sum(axis=1) + 1)


def _whole_points(exact: Floats, rows: Floats) -> Floats:
    spread = rows @ rows.T
    if not exact @ spread @ exact > 0:
        return np.zeros(len(exact))
    for top in np.arange(1, _MOST_POINTS + 0.1, 0.125):
        points = np.round(exact * top / np.abs(exact).max())
        shared = (points @ spread @ exact) ** 2
        if (
            shared
            >= (1 - _ROUNDING_ERROR) * (points @ spread @ points) * (exact @ spread @ exact)
            > 0
        ):
            break
    return points
