"""The one solver for L2-penalised logistic regression and the squared-hinge linear SVM.

It is limited-memory BFGS begun from a Hessian, so that many similar fits (feature subsets, one
fit a person) can share one Hessian and converge in a few passes over the data.

Matrices are laid out (columns, rows), and column 0 is the intercept's column of ones.
"""

import numpy as np

from costscreen.common.compiling import compiled
from costscreen.common.types import Floats, Ints

kernel = compiled(fastmath=True, error_model="numpy")

EXACT = 1e-11
# Keeps the intercept finite when only one class is present.
_INTERCEPT_PENALTY = 1e-6
# Steps taken from one Hessian before the true one is computed afresh.
_MEMORY = 14
_RESTARTS = 30
# Rows are taken in blocks, so that a Hessian needs no second copy of the matrix.
_HESSIAN_ROWS = 4096


def ridge(columns: int, strength: float = 1.0) -> Floats:
    """The penalty of each column. A strength of 1 is scikit-learn's C=1."""
    penalty = np.full(columns, float(strength))
    penalty[0] = _INTERCEPT_PENALTY
    return penalty


def hessian_at(matrix: Floats, curvature: Floats, penalty: Floats) -> Floats:
    hessian = np.diag(penalty)
    for start in range(0, matrix.shape[1], _HESSIAN_ROWS):
        rows = slice(start, start + _HESSIAN_ROWS)
        scaled = matrix[:, rows] * np.sqrt(curvature[rows])
        hessian += scaled @ scaled.T
    return hessian


def fit_linear(
    matrix: Floats,
    target: Floats,
    penalty: Floats,
    weights: Floats | None = None,
    hinge: bool = False,
) -> Floats:
    """Coefficients, (columns,), for targets between 0 and 1, (rows,)."""
    weights = np.ones(len(target)) if weights is None else weights
    matrix = np.ascontiguousarray(matrix)
    hessian = hessian_at(matrix, weights * (2.0 if hinge else 0.25), penalty)
    beta = np.zeros(len(matrix))
    solve(matrix, np.arange(len(matrix)), target, weights, penalty, hinge, hessian, beta, EXACT)
    return beta


@kernel
def solve(
    matrix: Floats,
    columns: Ints,
    target: Floats,
    weights: Floats,
    penalty: Floats,
    hinge: bool,
    hessian: Floats,
    beta: Floats,
    tolerance: float,
) -> None:
    """Fit the chosen `columns`, in place in `beta`, (len(columns),), which is also the start.

    `penalty` and `hessian` cover all the matrix's columns; the Hessian need only be roughly
    right. It stops when the loss can fall by about `tolerance` at most.
    """
    size, rows = len(columns), matrix.shape[1]
    factor = np.empty((size, size))
    for a in range(size):
        for b in range(a + 1):
            factor[a, b] = hessian[columns[a], columns[b]]
    own_penalty = penalty[columns]
    score, shift, residual = np.empty(rows), np.empty(rows), np.empty(rows)
    gradient, direction = np.empty(size), np.empty(size)
    moves, changes = np.empty((_MEMORY, size)), np.empty((_MEMORY, size))
    predict(matrix, columns, beta, score)
    _residuals(score, score, 0.0, target, weights, hinge, residual)
    _gradient(matrix, columns, residual, own_penalty, beta, gradient)
    for _ in range(_RESTARTS):
        _cholesky(factor)
        for step in range(_MEMORY):
            _descend(factor, moves, changes, step, gradient, direction)
            slope = _dot(gradient, direction)
            if -slope < 2 * tolerance:
                return
            predict(matrix, columns, direction, shift)
            length = _step_length(
                score, shift, target, weights, hinge, own_penalty, beta, direction, slope, residual
            )
            for row in range(rows):
                score[row] += length * shift[row]
            for a in range(size):
                moves[step, a] = length * direction[a]
                beta[a] += moves[step, a]
                changes[step, a] = -gradient[a]
            _gradient(matrix, columns, residual, own_penalty, beta, gradient)
            for a in range(size):
                changes[step, a] += gradient[a]
            if _dot(moves[step], changes[step]) <= 0:
                return  # Nothing but rounding error is left.
        _true_hessian(matrix, columns, score, target, weights, hinge, own_penalty, factor)


@kernel
def predict(matrix: Floats, columns: Ints, beta: Floats, score: Floats) -> None:
    score[:] = 0.0
    for a in range(len(columns)):
        column, weight = matrix[columns[a]], beta[a]
        for row in range(len(score)):
            score[row] += weight * column[row]


@kernel
def sigmoid(score: float) -> float:
    # exp(x) as (a series for x/256) ** 256: unlike the library's exp, a loop over it vectorises.
    x = -min(max(score, -36.0), 36.0) / 256
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x / 720)))))
    for _ in range(8):
        power *= power
    return 1 / (1 + power)


@kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@kernel
def _residuals(
    score: Floats,
    shift: Floats,
    length: float,
    target: Floats,
    weights: Floats,
    hinge: bool,
    residual: Floats,
) -> None:
    """The loss's derivative at `score + length * shift`."""
    if hinge:
        for row in range(len(score)):
            side = 2 * target[row] - 1
            margin = side * (score[row] + length * shift[row])
            residual[row] = -2 * weights[row] * side * max(0.0, 1 - margin)
    else:
        for row in range(len(score)):
            residual[row] = weights[row] * (sigmoid(score[row] + length * shift[row]) - target[row])


@kernel
def _gradient(
    matrix: Floats, columns: Ints, residual: Floats, penalty: Floats, beta: Floats, out: Floats
) -> None:
    for a in range(len(columns)):
        out[a] = _dot(matrix[columns[a]], residual) + penalty[a] * beta[a]


@kernel
def _step_length(
    score: Floats,
    shift: Floats,
    target: Floats,
    weights: Floats,
    hinge: bool,
    penalty: Floats,
    beta: Floats,
    direction: Floats,
    slope: float,
    residual: Floats,
) -> float:
    """A line search on slopes alone: the loss is convex, so it falls while the slope is negative.

    A short step may overshoot a little, as the loss is nearly quadratic there.
    """
    length = 1.0
    for _ in range(60):
        _residuals(score, shift, length, target, weights, hinge, residual)
        new_slope = _dot(residual, shift)
        for a in range(len(beta)):
            new_slope += penalty[a] * (beta[a] + length * direction[a]) * direction[a]
        if new_slope <= 0:
            break
        if new_slope < -0.5 * slope and length**2 * _dot(shift, shift) < len(shift):
            break
        length *= min(0.9, max(0.1, slope / (slope - new_slope)))
    return length


@kernel
def _descend(
    factor: Floats, moves: Floats, changes: Floats, steps: int, gradient: Floats, out: Floats
) -> None:
    """The two-loop recursion, with the factored Hessian as its first guess."""
    size = len(out)
    shares = np.empty(_MEMORY)
    for a in range(size):
        out[a] = -gradient[a]
    for step in range(steps - 1, -1, -1):
        shares[step] = _dot(moves[step], out) / _dot(moves[step], changes[step])
        for a in range(size):
            out[a] -= shares[step] * changes[step, a]
    for a in range(size):
        out[a] = (out[a] - _dot(factor[a, :a], out[:a])) / factor[a, a]
    for a in range(size - 1, -1, -1):
        solved = out[a] / factor[a, a]
        out[a] = solved
        for b in range(a):
            out[b] -= factor[a, b] * solved
    for step in range(steps):
        share = shares[step] - _dot(changes[step], out) / _dot(moves[step], changes[step])
        for a in range(size):
            out[a] += share * moves[step, a]


@kernel
def _cholesky(lower: Floats) -> None:
    for a in range(len(lower)):
        for b in range(a):
            lower[a, b] = (lower[a, b] - _dot(lower[a, :b], lower[b, :b])) / lower[b, b]
        pivot = lower[a, a] - _dot(lower[a, :a], lower[a, :a])
        lower[a, a] = np.sqrt(max(pivot, 1e-14 * lower[a, a]))


@kernel
def _true_hessian(
    matrix: Floats,
    columns: Ints,
    score: Floats,
    target: Floats,
    weights: Floats,
    hinge: bool,
    penalty: Floats,
    lower: Floats,
) -> None:
    curvature, scaled = np.empty(len(score)), np.empty(len(score))
    for row in range(len(score)):
        if hinge:
            curvature[row] = 2 * weights[row] * ((2 * target[row] - 1) * score[row] < 1)
        else:
            risk = sigmoid(score[row])
            curvature[row] = weights[row] * risk * (1 - risk)
    for a in range(len(columns)):
        column = matrix[columns[a]]
        for row in range(len(score)):
            scaled[row] = curvature[row] * column[row]
        for b in range(a + 1):
            lower[a, b] = _dot(scaled, matrix[columns[b]])
        lower[a, a] += penalty[a]
