"""Does personalising help here? The iCARE paper's experiment, and a verdict from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Flags, Floats
from costscreen.methods.icare import IcareOptions
from costscreen.methods.icare.learners import FittedModel, Learner, learner_for
from costscreen.methods.icare.pool import Pool
from costscreen.methods.training import search_rows
from costscreen.stats.differences import corrected_t_test, holm
from costscreen.stats.folds import stratified_folds
from costscreen.stats.intervals import Estimate
from costscreen.stats.roc import auc

APPROACHES = ("Global", "iCARE", "Global + LW", "iCARE + LW")
MEASURES = ("Accuracy", "AUC")
SPLITS = 100
_FIFTHS = 5
_STARTS = 4
# More people in a split would take longer than more splits of as many are worth.
_MOST_TESTED = 250
ALPHA = 0.05
# Pairs of positions in APPROACHES.
_PERSONALISING = ((1, 0), (3, 2))
_LOCAL_WEIGHTING = ((2, 0), (3, 1))


@dataclass(frozen=True, eq=False)
class Experiment:
    # The names of the features known at each start.
    starts: tuple[tuple[str, ...], ...]
    # (starts, APPROACHES, MEASURES, splits)
    figures: Floats
    # With every feature known: (MEASURES, splits).
    ceiling: Floats
    # The people tested in a split, for each one who is not.
    test_to_training: float


@dataclass(frozen=True)
class ApproachComparison:
    features_known: int
    approach: str
    against: str
    measure: str
    gain: Estimate
    # One-sided, and Holm-adjusted among the comparisons that answer the same question.
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < ALPHA


@dataclass(frozen=True)
class Verdict:
    # iCARE against Global, without and with locally weighted (LW) risks.
    personalising: tuple[ApproachComparison, ...]
    # LW against plain risks.
    local_weighting: tuple[ApproachComparison, ...]

    @property
    def helps(self) -> bool:
        return any(each.significant for each in self.personalising)

    @property
    def headline(self) -> str:
        return "Yes, personalising helps here." if self.helps else "No, not on this evidence."

    @property
    def explanation(self) -> str:
        best = min(self.personalising, key=lambda each: (each.p_value, -each.gain.value))
        gain, known = best.gain, counted(best.features_known, "feature")
        figures = (
            f"with {known} known, {best.approach} against "
            f"{best.against}: {best.measure} {gain.value:+.3f} "
            f"(95% interval {gain.low:+.3f} to {gain.high:+.3f})."
        )
        if self.helps:
            return (
                "Choosing the next feature for each resident beat asking everyone the same one, "
                f"by more than chance explains. The clearest gain was {figures}"
            )
        return (
            "Choosing the next feature for each resident did not beat asking everyone the same "
            f"one by more than chance explains. The nearest it came was {figures} Stopping "
            "early for clear cases is another matter, and may still save cost."
        )


def run_experiment(
    cohort: Cohort,
    options: IcareOptions,
    splits: int = SPLITS,
    seed: int = 0,
    starts: Sequence[Flags] = (),
    progress: Progress = no_progress,
) -> Experiment:
    """One more feature, the same for all or chosen for each person, in repeated 80/20 splits.

    Each person's rows are on one side. `starts` are (features,) masks.
    """
    _check(cohort)
    rng = np.random.default_rng(seed)
    starts = starts or _default_starts(cohort, options, rng)
    figures = np.empty((len(starts), len(APPROACHES), len(MEASURES), splits))
    ceiling, tested = np.empty((len(MEASURES), splits)), 0
    for number in range(splits):
        split = _TrainTestSplit(cohort, options, rng)
        ceiling[:, number] = split.measure(split.with_everything())
        tested += split.people
        for at, start in enumerate(starts):
            done = (number + np.array([at, at + 1]) / len(starts)) / splits
            scores = split.with_one_more(start, part_of(progress, *done))
            figures[at, :, :, number] = [split.measure(each) for each in scores]
    names = np.array([column.title for column in cohort.features], object)
    ratio = tested / (splits * len(np.unique(cohort.person)) - tested)
    return Experiment(tuple(tuple(names[start]) for start in starts), figures, ceiling, ratio)


def judge(experiment: Experiment) -> Verdict:
    return Verdict(_compare(experiment, _PERSONALISING), _compare(experiment, _LOCAL_WEIGHTING))


def _compare(
    experiment: Experiment, pairs: tuple[tuple[int, int], ...]
) -> tuple[ApproachComparison, ...]:
    figures = experiment.figures
    cells = list(product(range(len(figures)), pairs, range(len(MEASURES))))
    tests = [
        corrected_t_test(
            figures[start, first, measure] - figures[start, second, measure],
            experiment.test_to_training,
        )
        for start, (first, second), measure in cells
    ]
    adjusted = holm(np.array([test.p_of_gain for test in tests]))
    return tuple(
        ApproachComparison(
            len(experiment.starts[start]),
            APPROACHES[first],
            APPROACHES[second],
            MEASURES[measure],
            test.estimate,
            float(p_value),
        )
        for (start, (first, second), measure), test, p_value in zip(
            cells, tests, adjusted, strict=True
        )
    )


class _TrainTestSplit:
    def __init__(self, cohort: Cohort, options: IcareOptions, rng: np.random.Generator) -> None:
        held_out = _random_fifth(cohort, rng)
        training = cohort.take(np.flatnonzero(~held_out))
        self._pool = pool = Pool(training, options.pool_size, options.weights == "paper", rng)
        self._learner: Learner = learner_for(pool, options.model)
        self._importance = self._learner.importances(pool.weights)
        self._plain: dict[bytes, FittedModel] = {}
        tested = cohort.take(np.flatnonzero(held_out))
        rows, self._weights = search_rows(tested, _MOST_TESTED, rng)
        self._values, self._positive = tested.values[rows], tested.positive[rows]
        self._terms = pool.terms_of(self._values)
        self.people = len(np.unique(tested.person[rows]))

    def with_everything(self) -> Floats:
        known = self._pool.known_terms(self._values, np.ones(self._values.shape, bool))
        return np.array([self._plain_score(*each) for each in zip(self._terms, known, strict=True)])

    def with_one_more(self, start: Flags, progress: Progress) -> Floats:
        """The scores of each approach, (APPROACHES, people)."""
        pool, scores = self._pool, np.empty((len(APPROACHES), len(self._values)))
        for_all = _best(self._importance, start)
        for person, (values, terms) in enumerate(zip(self._values, self._terms, strict=True)):
            progress(person / len(self._values))
            alike = pool.similarity(pool.case(terms, pool.known_terms(values, start)), pool.weights)
            own = _best(self._learner.importances(alike), start)
            by_feature = {}
            for feature in {for_all, own}:
                known = pool.known_terms(values, start | (np.arange(len(start)) == feature))
                case = pool.case(terms, known)
                # The paper keeps the weights from before the new answer; a screen uses it too.
                weights = alike if pool.paper else pool.similarity(case, pool.weights)
                local = self._learner.fit(weights, case.columns).score(terms)
                by_feature[feature] = self._plain_score(terms, known), local
            scores[:, person] = np.transpose([by_feature[for_all], by_feature[own]]).ravel()
        return scores

    def measure(self, scores: Floats) -> tuple[float, float]:
        right = (scores > self._pool.tilt) == self._positive
        area = auc(self._positive, scores, self._weights).value
        return float(np.average(right, weights=self._weights)), area

    def _plain_score(self, terms: Floats, known: Flags) -> float:
        key = known.tobytes()
        if key not in self._plain:
            self._plain[key] = self._learner.fit(self._pool.weights, np.flatnonzero(known))
        return self._plain[key].score(terms)


def _random_fifth(cohort: Cohort, rng: np.random.Generator) -> Flags:
    """Not stratified, as in the paper, but drawn again until both sides have both classes."""
    while True:
        fifth = stratified_folds(np.zeros(len(cohort), np.int64), cohort.person, _FIFTHS, rng) == 0
        if np.bincount(2 * fifth + cohort.positive, minlength=4).all():
            return fifth


def _best(importance: Floats, known: Flags) -> int:
    return int(np.where(known, -1, importance).argmax())


def _default_starts(cohort: Cohort, options: IcareOptions, rng: np.random.Generator) -> list[Flags]:
    """What is free or required, then more and more of the least important other features."""
    pool = Pool(cohort, options.pool_size, options.weights == "paper", rng)
    importance = learner_for(pool, options.model).importances(pool.weights)
    given = cohort.costs.free | cohort.costs.required
    # With fewer than two features left there is no choice to make.
    most = len(given) - 2
    given = given if given.sum() <= most else np.zeros_like(given)
    rank = np.argsort(np.argsort(np.where(given, -1, importance), kind="stable"))
    counts = np.linspace(max(given.sum(), 1), most, _STARTS).round()
    return [rank < count for count in np.unique(counts)]


def _check(cohort: Cohort) -> None:
    if len(cohort.features) < 3:
        raise InputError(
            "Personalising needs at least three features: one that is known, and two to choose "
            "between. Use more features in the cost sheet."
        )
    cases = np.unique(cohort.person[cohort.positive])
    if min(len(cases), len(np.unique(cohort.person)) - len(cases)) < 2 * _FIFTHS:
        raise InputError(
            f"To tell whether personalising helps, at least {2 * _FIFTHS} people must be "
            f"{cohort.target.positive_name} and as many {cohort.target.negative_name}. Add records."
        )
