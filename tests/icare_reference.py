"""The iCARE paper's algorithms in scikit-learn and shap, to hold ours against.

python -m tests.icare_reference    works out SYNTHETIC_REFERENCE again
"""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.preprocessing import MinMaxScaler

from costscreen.cohort import Cohort
from costscreen.methods.icare import IcareOptions
from costscreen.methods.icare.learners import Logistic
from costscreen.methods.icare.method import local_ranking
from costscreen.methods.icare.pool import Pool
from tests.synthetic_data import write_synthetic_data

PAPER = IcareOptions(weights="paper")
# Accuracy by the paper's protocol with scikit-learn, in the order of APPROACHES: on its own sets,
# and on their twins in synthetic_data.py.
REFERENCE = {
    1: (0.784, 0.919, 0.762, 0.934),
    2: (0.558, 0.555, 0.701, 0.811),
    3: (0.814, 0.949, 0.782, 0.950),
    4: (0.720, 0.738, 0.729, 0.741),
    5: (0.810, 0.763, 0.727, 0.708),
}
SYNTHETIC_REFERENCE = {
    1: (0.726, 0.928, 0.692, 0.92),
    2: (0.458, 0.452, 0.605, 0.762),
    3: (0.73, 0.863, 0.705, 0.895),
    4: (0.822, 0.818, 0.816, 0.814),
    5: (0.856, 0.853, 0.886, 0.867),
}


def named(cohort: Cohort, names: tuple[str, ...]) -> np.ndarray:
    return np.array([column.name in names for column in cohort.features])


def recommender(cohort: Cohort, paper: bool) -> Callable[[np.ndarray, np.ndarray], int]:
    """Our top recommendation for one person, with the whole cohort as the pool."""
    pool = Pool(cohort, len(cohort), paper, np.random.default_rng(0))
    ranking = local_ranking(pool, Logistic(pool))

    def recommend(values: np.ndarray, known: np.ndarray) -> int:
        case = pool.case(pool.terms_of(values[None])[0], pool.known_terms(values, known))
        return int(np.where(known, -1, ranking(case, pool.weights)).argmax())

    return recommend


def their_recommender(cohort: Cohort, converged: bool) -> Callable[[np.ndarray, np.ndarray], int]:
    """The paper's two algorithms in scikit-learn and shap."""
    scaler = MinMaxScaler().fit(cohort.values)
    pool = scaler.transform(cohort.values)
    settings = {"solver": "newton-cholesky", "tol": 1e-16, "max_iter": 300} if converged else {}

    def recommend(values: np.ndarray, known: np.ndarray) -> int:
        person = values * scaler.scale_ + scaler.min_
        weights = 1 / (np.linalg.norm((pool - person)[:, known], axis=1) + 1e-9)
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression(**settings).fit(pool, cohort.positive, weights)
        explainer = shap.LinearExplainer(model, shap.maskers.Independent(pool, len(pool)))
        importance = np.abs(explainer.shap_values(pool)).mean(axis=0)
        return int(np.where(known, -1, importance).argmax())

    return recommend


def their_accuracies(table: pd.DataFrame, splits: int = 100) -> list[float]:
    """The paper's protocol: the first column is known, one more is chosen, and a model predicts."""
    *features, outcome = table
    values, target, right = table[features].to_numpy(), table[outcome].to_numpy(), []
    for training, tested in ShuffleSplit(splits, test_size=0.2, random_state=0).split(values):
        scaled = MinMaxScaler().fit(values[training]).transform(values)
        guesses = _their_guesses(scaled[training], target[training], scaled[tested])
        right += [each == truth for each, truth in zip(guesses, target[tested], strict=True)]
    return np.mean(right, axis=0).round(3).tolist()


def _their_guesses(
    pool: np.ndarray, target: np.ndarray, people: np.ndarray
) -> Iterator[np.ndarray]:
    def chosen(weights):
        slopes = LogisticRegression().fit(pool, target, weights).coef_[0]
        importance = np.abs(slopes * (pool - pool.mean(axis=0))).mean(axis=0)
        return 1 + importance[1:].argmax()

    def fitted(added, weights=None):
        return LogisticRegression().fit(pool[:, [0, added]], target, weights)

    for_all, plain = chosen(None), {added: fitted(added) for added in range(1, pool.shape[1])}
    for person in people:
        # The paper keeps these weights after the new answer.
        weights = 1 / (np.abs(pool[:, 0] - person[0]) + 1e-9)
        choices = for_all, chosen(weights)
        local = {added: fitted(added, weights) for added in set(choices)}
        scores = [
            models[added].intercept_[0] + models[added].coef_[0] @ person[[0, added]]
            for models in (plain, local)
            for added in choices
        ]
        yield np.greater(scores, 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_synthetic_data(Path(name))
        for number in REFERENCE:
            table = pd.read_csv(Path(name, "icare", f"synthetic_dataset{number}.csv"))
            print(f"{number}: {tuple(their_accuracies(table))},")
