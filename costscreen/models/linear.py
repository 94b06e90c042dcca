"""Cross-validate and fit linear classifiers on many subsets of one matrix's columns."""

import numpy as np

from costscreen.common.types import Floats, Ints
from costscreen.models.solver import hessian_at, kernel, predict, ridge, solve

# Close enough that the cross-validated loss is right to about four decimals.
_SEARCH_TOLERANCE = 2e-3
# A change in log-likelihood this small is far inside any sampling error.
_FINAL_TOLERANCE = 1e-4


class LinearSubsets:
    """Logistic regression, or with `hinge` a linear SVM, with scikit-learn's C=1.

    matrix: (columns, rows); target, weights, fold: (rows,). Each fit starts from the one before,
    and from a block of one Hessian. A fold is left out by giving its rows no weight.
    """

    def __init__(
        self,
        matrix: Floats,
        target: Floats,
        weights: Floats,
        fold: Ints,
        hinge: bool = False,
        penalty: Floats | None = None,
    ) -> None:
        self._matrix, self._target, self._fold, self._hinge = matrix, target, fold, hinge
        self._penalty = ridge(len(matrix)) if penalty is None else penalty
        folds = int(fold.max()) + 1
        self._weights = weights
        self._fold_weights = weights * (fold != np.arange(folds)[:, None])
        share = np.average(target, weights=weights)
        # The curvature of a fairly good model, as most subsets are.
        curvature = 0.7 * share * (1 - share) * (8 if hinge else 1)
        self._hessian = hessian_at(matrix, weights * curvature, self._penalty)
        self._fold_hessian = self._hessian * (1 - 1 / folds)
        self._last = np.zeros((folds, len(matrix)))

    def out_of_fold(self, columns: Ints) -> Floats:
        """Each row's score from the model that did not see it, (rows,)."""
        return _out_of_fold(
            self._matrix,
            columns,
            self._target,
            self._fold_weights,
            self._fold,
            self._penalty,
            self._hinge,
            self._fold_hessian,
            self._last,
        )

    def fit(self, columns: Ints, directions: Floats | None = None) -> Floats:
        """Coefficients from all rows, (all columns,), 0 for those not used.

        A column whose coefficient runs against its sign in `directions` is left out.
        """
        coefficients = self._last.mean(axis=0)
        while True:
            beta = coefficients[columns]
            solve(
                self._matrix,
                columns,
                self._target,
                self._weights,
                self._penalty,
                self._hinge,
                self._hessian,
                beta,
                _FINAL_TOLERANCE,
            )
            coefficients[:] = 0
            coefficients[columns] = beta
            if directions is None or (beta * directions[columns] >= 0).all():
                return coefficients
            columns = columns[beta * directions[columns] >= 0]


@kernel
def _out_of_fold(
    matrix: Floats,
    columns: Ints,
    target: Floats,
    fold_weights: Floats,
    fold: Ints,
    penalty: Floats,
    hinge: bool,
    hessian: Floats,
    last: Floats,
) -> Floats:
    held_out, scores = np.empty(len(target)), np.empty(len(target))
    for each in range(len(fold_weights)):
        beta = last[each][columns]
        weights = fold_weights[each]
        solve(matrix, columns, target, weights, penalty, hinge, hessian, beta, _SEARCH_TOLERANCE)
        for position in range(len(columns)):
            last[each, columns[position]] = beta[position]
        predict(matrix, columns, beta, scores)
        for row in range(len(target)):
            if fold[row] == each:
                held_out[row] = scores[row]
    return held_out
