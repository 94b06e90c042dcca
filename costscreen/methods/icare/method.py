"""iCARE as a method on the cost curves, and its options."""

from dataclasses import dataclass

import numpy as np

from costscreen.methods.icare.adviser import Adviser, Ranking
from costscreen.methods.icare.budgeting import design_tests
from costscreen.methods.icare.learners import Learner, learner_for
from costscreen.methods.icare.pool import Pool
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.screens import ScreeningTest
from costscreen.stats.logit import logit

# Training rows whose paths set the stopping level, the calibration and the cut-off.
_PATHS, _FOREST_PATHS, _FEWEST_PATHS = 1500, 150, 100
# A round for a batch of people takes a tenth of a second or so: people x cells of the pool.
_CELLS_AT_ONCE = 12_000_000
_CASES_SCORED = 300


@dataclass(frozen=True)
class IcareOptions:
    model: str = option(
        "logistic",
        "Model",
        "What is fitted for each resident. A forest finds non-linear patterns, but is about a "
        "hundred times slower.",
        choices={"logistic": "Logistic regression", "forest": "Random forest"},
    )
    weights: str = option(
        "smooth",
        "Similarity",
        "How much each known case counts. With the paper's 1 / distance, a case with the same "
        "answers outweighs all the others.",
        choices={"smooth": "Smooth", "paper": "1 / distance, as in the paper"},
    )
    local_risk: bool = option(
        False,
        "Locally weighted risk",
        "Weight known cases by similarity for the risk too, not only for what to collect next.",
    )
    stop: str = option(
        "value",
        "When to stop",
        "The level at which a resident stops is set so that the mean cost meets the budget.",
        choices={
            "value": "When the next item is not worth its cost",
            "confidence": "When the risk is far enough from the cut-off",
        },
    )
    pool_size: int = option(
        2000,
        "Known cases",
        "The most records to compare a resident with. A larger cohort is sampled.",
        low=50,
        high=1_000_000,
    )


def local_ranking(pool: Pool, learner: Learner) -> Ranking:
    """The paper's recommendation: importance in a model weighted towards similar cases."""
    return lambda case, weights: learner.importances(pool.similarity(case, weights))


def personalised_tests(
    task: Task, options: IcareOptions, pool: Pool, learner: Learner, ranking: Ranking
) -> list[ScreeningTest]:
    centre = _likely_cutoff(pool, learner, task.aim(task.cohort.cases))
    costs = task.cohort.costs
    adviser = Adviser(pool, learner, ranking, options.local_risk, costs, task.cap, centre)
    slow = options.model == "forest"
    return design_tests(
        task,
        adviser,
        weighs_value=options.stop == "value",
        people_at_once=1 if slow else min(max(_CELLS_AT_ONCE // pool.matrix.size, 1), 256),
        most_paths=max(round((_FOREST_PATHS if slow else _PATHS) * task.effort), _FEWEST_PATHS),
    )


def _likely_cutoff(pool: Pool, learner: Learner, aim: float | None) -> float:
    """As a score. It only tells whose paths can be cut short."""
    if aim is None:
        return float(logit(pool.prevalence))
    model = learner.fit(pool.weights, np.arange(len(pool.matrix)))
    cases = pool.matrix.T[pool.target > 0.5][:_CASES_SCORED]
    scores = np.array([model.score(terms) for terms in cases])
    return float(np.quantile(scores, 1 - aim, method="lower"))


def _design(task: Task, options: IcareOptions) -> list[ScreeningTest]:
    pool = Pool(task.cohort, options.pool_size, options.weights == "paper", task.random())
    learner = learner_for(pool, options.model)
    return personalised_tests(task, options, pool, learner, local_ranking(pool, learner))


ICARE = Method(
    "icare",
    "iCARE",
    "Fits a model to the known cases most like each resident, and asks what matters most in it.",
    _design,
    IcareOptions,
    adaptive=True,
    exportable=False,
    work=5.0,
)
