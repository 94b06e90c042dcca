"""The models that are fitted to a weighted pool and explained by SHAP values."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from costscreen.common.types import Floats, Ints
from costscreen.methods.icare.pool import Pool
from costscreen.models.solver import fit_linear, hessian_at, kernel, ridge, solve
from costscreen.stats.logit import expit, logit

_TOLERANCE, _PAPER_TOLERANCE = 1e-2, 1e-6
_TREES, _DEPTH, _ROWS_EXPLAINED = 16, 5, 64


class FittedModel(Protocol):
    """Terms are one person's, (1 + terms,), as `Pool.terms_of` gives them."""

    def score(self, terms: Floats) -> float:
        """The log-odds of the outcome."""

    def contributions(self, terms: Floats) -> Floats:
        """Each feature's SHAP value in log-odds, (features,)."""


class Learner(Protocol):
    """Weights are the pool's rows', (rows,)."""

    def importances(self, weights: Floats) -> Floats:
        """Each feature's mean |SHAP value| in a model of all of them, (features,)."""

    def fit(self, weights: Floats, columns: Ints) -> FittedModel: ...


def background(pool: Pool, weights: Floats) -> Floats:
    """Whom importance is averaged over: the whole pool in the paper, else those alike."""
    chosen = pool.weights if pool.paper else weights
    return chosen / chosen.sum()


class Logistic:
    """Every fit starts from the whole pool's model, and so depends on no other fit."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._penalty = ridge(len(pool.matrix))
        self._everything = np.arange(len(pool.matrix))
        self._unsigned = np.zeros(len(pool.matrix))
        self.coefficients = fit_linear(pool.matrix, pool.target, self._penalty, pool.weights)
        risk = expit(self.coefficients @ pool.matrix)
        self._curvature = risk * (1 - risk)
        # The Hessian for one unit of weight. A model of fewer features is less sure of people.
        share = pool.weights / pool.weights.sum()
        self._of_all = hessian_at(pool.matrix, share * self._curvature, self._unsigned)
        unsure = (self._curvature + pool.prevalence * (1 - pool.prevalence)) / 2
        self._of_some = hessian_at(pool.matrix, share * unsure, self._unsigned)

    def importances(self, weights: Floats) -> Floats:
        pool = self._pool
        beta = self._solve(weights, self._everything, self._of_all, self._unsigned)
        among = background(pool, weights)
        return _mean_absolute_shap(pool.matrix, pool.owner, beta, among, pool.features)

    def fit(self, weights: Floats, columns: Ints) -> "LinearModel":
        return LinearModel(
            self._pool, self._solve(weights, columns, self._of_some, self._pool.directions)
        )

    def _solve(self, weights: Floats, columns: Ints, hessian: Floats, directions: Floats) -> Floats:
        pool = self._pool
        if pool.paper:
            # These weights span nine orders of magnitude, so no shared Hessian is near enough.
            hessian = hessian_at(pool.matrix, weights * self._curvature, self._unsigned)
        return _signed_fit(
            pool.matrix,
            columns,
            pool.target,
            weights,
            self._penalty,
            hessian,
            1.0 if pool.paper else weights.sum(),
            self.coefficients,
            directions,
            _PAPER_TOLERANCE if pool.paper else _TOLERANCE,
        )


@dataclass(frozen=True, eq=False)
class LinearModel:
    pool: Pool
    # (1 + terms,), 0 for those not used.
    beta: Floats

    def score(self, terms: Floats) -> float:
        return float(self.beta @ terms)

    def contributions(self, terms: Floats) -> Floats:
        pool = self.pool
        typical = np.average(pool.matrix, axis=1, weights=pool.weights)
        return pool.owns @ (self.beta * (terms - typical))


@kernel
def _signed_fit(
    matrix: Floats,
    columns: Ints,
    target: Floats,
    weights: Floats,
    penalty: Floats,
    unit_hessian: Floats,
    units: float,
    start: Floats,
    directions: Floats,
    tolerance: float,
) -> Floats:
    """A column whose coefficient runs against its sign in `directions` is left out."""
    hessian = unit_hessian * units
    for column in columns:
        hessian[column, column] += penalty[column]
    beta = start[columns]
    while True:
        solve(matrix, columns, target, weights, penalty, False, hessian, beta, tolerance)
        kept = beta * directions[columns] >= 0
        if kept.all():
            coefficients = np.zeros(len(matrix))
            coefficients[columns] = beta
            return coefficients
        columns, beta = columns[kept], beta[kept]


@kernel
def _mean_absolute_shap(
    matrix: Floats, owner: Ints, beta: Floats, among: Floats, features: int
) -> Floats:
    """A linear model's SHAP value is coefficient x (term - its mean), summed over a feature."""
    importances, shap = np.zeros(features), np.zeros(len(among))
    mean = 0.0
    for column in range(1, len(matrix)):
        terms, weight = matrix[column], beta[column]
        for row in range(len(shap)):
            shap[row] += weight * terms[row]
            mean += among[row] * weight * terms[row]
        if column + 1 == len(matrix) or owner[column + 1] != owner[column]:
            total = 0.0
            for row in range(len(shap)):
                total += among[row] * abs(shap[row] - mean)
                shap[row] = 0.0
            importances[owner[column]], mean = total, 0.0
    return importances


class Forest:
    """A random forest, explained by shap's tree explainer."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def importances(self, weights: Floats) -> Floats:
        pool = self._pool
        trees = self.fit(weights, np.arange(len(pool.matrix)))
        spaced = (np.arange(_ROWS_EXPLAINED) + 0.5) / _ROWS_EXPLAINED
        rows = np.searchsorted(background(pool, weights).cumsum(), spaced)
        # Near even odds, a change in risk is a quarter of that in log-odds.
        return 4 * np.abs(trees.shap_values(pool.matrix.T[rows])).mean(axis=0)

    def fit(self, weights: Floats, columns: Ints) -> "ForestModel":
        from sklearn.ensemble import RandomForestRegressor

        forest = RandomForestRegressor(
            _TREES, max_depth=_DEPTH, min_samples_leaf=5, max_features=0.5, random_state=0
        )
        rows = weights > 0
        forest.fit(self._pool.matrix[columns].T[rows], self._pool.target[rows], weights[rows])
        return ForestModel(self._pool, forest, columns)


@dataclass(frozen=True, eq=False)
class ForestModel:
    pool: Pool
    forest: Any
    columns: Ints

    def score(self, terms: Floats) -> float:
        risk = self.forest.predict(terms[None, self.columns])[0]
        return float(logit(np.clip(risk, 0.005, 0.995)))

    def contributions(self, terms: Floats) -> Floats:
        shares = self.shap_values(terms[None])[0]
        risk = expit(self.score(terms))
        # The shares add up to a change in risk. Stretch them to that change in log-odds.
        before = np.clip(risk - shares.sum(), 0.005, 0.995)
        if abs(risk - before) < 1e-6:
            return shares / (risk * (1 - risk))
        return shares * (logit(risk) - logit(before)) / (risk - before)

    def shap_values(self, terms: Floats) -> Floats:
        """(people, 1 + terms) -> (people, features), as changes in risk."""
        import shap

        explainer = shap.TreeExplainer(self.forest)
        by_term = explainer.shap_values(terms[:, self.columns], check_additivity=False)
        return by_term @ self.pool.owns[:, self.columns].T


def learner_for(pool: Pool, model: str) -> Learner:
    return Forest(pool) if model == "forest" else Logistic(pool)
