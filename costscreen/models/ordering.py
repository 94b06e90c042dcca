"""Order features by how much each adds to a logistic model for its cost."""

import numpy as np

from costscreen.cohort.costs import Costs
from costscreen.common.progress import Progress
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.encoding import Encoding
from costscreen.models.solver import hessian_at, ridge, solve
from costscreen.stats.logit import expit

# How far coefficients that are believed alike really differ, as a share of their mean.
_ALIKE_SPREAD = 0.15


class ForwardSelection:
    """A growing logistic model that knows what each other feature would add to it.

    Gains are score tests, so no candidate is ever fitted: a step costs one small fit and some
    algebra on a Hessian of all the columns.

    `alike`, (columns,), is 1 or -1 for columns believed to share one coefficient, as an index's
    deficits do. Theirs are drawn together, so that a small sample's luck does not set the order.
    """

    def __init__(
        self,
        encoding: Encoding,
        matrix: Floats,
        target: Floats,
        weights: Floats,
        alike: Floats | None = None,
        spread: float = _ALIKE_SPREAD,
    ) -> None:
        self._alike = np.zeros(len(matrix)) if alike is None else alike
        self._spread = spread
        self._encoding, self._matrix, self._target = encoding, matrix, target
        self._owner = np.append(-1, encoding.owner)
        self._penalty = ridge(len(matrix))
        self._beta = np.zeros(len(matrix))
        self._weights = weights
        self._hessian = hessian_at(matrix, weights / 4, self._penalty)
        self._gradient = np.zeros(len(matrix))
        self._left = self._hessian

    def refit(self, chosen: Flags, weights: Floats | None = None) -> Floats:
        """Make the gains exact for the `chosen` features. Returns each row's log-odds."""
        self._weights = self._weights if weights is None else weights
        matrix, target, penalty = self._matrix, self._target, self._penalty
        columns = self._encoding.columns_of(chosen)
        beta = self._beta[columns]
        solve(matrix, columns, target, self._weights, penalty, False, self._hessian, beta, 1e-4)
        self._beta[:] = 0
        self._beta[columns] = beta
        scores = self._beta @ matrix
        risk = expit(scores)
        self._hessian = hessian_at(matrix, self._weights * risk * (1 - risk), penalty)
        self._gradient = matrix @ (self._weights * (target - risk)) - penalty * self._beta
        self._left = self._hessian.copy()
        self._absorb(columns)
        # Graded targets scatter less than yes/no ones, and so does a useless feature's gain.
        scatter = self._weights**2 @ (target - risk) ** 2
        self._noise = scatter / (self._weights @ (risk * (1 - risk)))
        return scores

    def add(self, feature: int) -> None:
        """Take a feature in without refitting: the gains follow the quadratic approximation."""
        self._absorb(np.flatnonzero(self._owner == feature))

    def gain(self, features: Ints) -> float:
        """Twice the log-likelihood that the features would add, less what chance would add."""
        columns = np.flatnonzero(np.isin(self._owner, features))
        gradient = self._gradient[columns]
        inverse = np.linalg.inv(self._left[np.ix_(columns, columns)])
        freedom = len(columns) - inverse.diagonal() @ self._penalty[columns]
        return float(gradient @ inverse @ gradient - self._noise * freedom)

    def gains(self, candidates: Flags) -> Floats:
        """`gain` of each candidate alone, (features,); minus infinity for the others."""
        gains = np.where(candidates, 0.0, -np.inf)
        sizes = np.bincount(self._owner[1:], minlength=len(candidates))
        starts = 1 + np.cumsum(sizes) - sizes
        steadied, shared = self._steadied_gradient(candidates)
        for size in np.unique(sizes[candidates & (sizes > 0)]):
            features = np.flatnonzero(candidates & (sizes == size))
            columns = starts[features, None] + np.arange(size)
            inverse = np.linalg.inv(self._left[columns[:, :, None], columns[:, None, :]])
            gradient, freedom = steadied[columns], size - shared[columns].sum(axis=1)
            freedom = freedom - np.einsum("fii,fi->f", inverse, (self._penalty * ~shared)[columns])
            gains[features] = np.einsum("fi,fij,fj->f", gradient, inverse, gradient)
            gains[features] -= self._noise * freedom
        return gains

    def _steadied_gradient(self, candidates: Flags) -> tuple[Floats, Flags]:
        """The gradient with the alike columns drawn to their mean, and those columns."""
        gradient = self._gradient.copy()
        shared = (self._alike != 0) & candidates[self._owner]
        if shared.any():
            sign, information = self._alike[shared], self._left.diagonal()[shared]
            own = sign * gradient[shared] / information
            mean = np.average(own, weights=information)
            spread = (self._spread * mean) ** 2 + 1e-12
            trust = spread / (spread + self._noise / information)
            gradient[shared] = sign * information * (mean + trust * (own - mean))
        return gradient, shared

    def _absorb(self, columns: Ints) -> None:
        across = self._left[columns]
        solved = np.linalg.solve(across[:, columns], across)
        self._gradient -= solved.T @ self._gradient[columns]
        self._left -= across.T @ solved


def best_value(selection: ForwardSelection, costs: Costs, chosen: Flags, offered: Flags) -> int:
    """The offered feature with most gain for its cost. A group's charge is shared out."""
    gains, extra = selection.gains(offered), costs.of_next(chosen)
    if gains.max() <= 0:
        return int(gains.argmax())
    value = gains / np.maximum(extra, 1e-12)
    for group in costs.groups:
        members = np.array([member for member in group.members if gains[member] > 0], np.int64)
        if len(members) < 2 or chosen[list(group.members)].any():
            continue
        prices = np.array(costs.prices)[members]
        ranked = np.argsort(-gains[members] / np.maximum(prices, 1e-12), kind="stable")
        for count in range(2, min(len(members), 6) + 1):
            bundle = ranked[:count]
            cost = max(group.charge + prices[bundle].sum(), 1e-12)
            leader = members[ranked[0]]
            value[leader] = max(value[leader], selection.gain(members[bundle]) / cost)
    return int(value.argmax())


def greedy_order(
    selection: ForwardSelection,
    costs: Costs,
    start: Flags,
    progress: Progress,
    most: int | None = None,
) -> list[int]:
    """The features outside `start`, best value first: all of them, or the first `most`."""
    chosen, order = start.copy(), list[int]()
    refit_at = 0
    wanted = min(int((~start).sum()), most or len(start))
    while len(order) < wanted:
        progress(len(order) / wanted)
        if len(order) >= refit_at:
            # Later features move the model less, so it is refitted less often.
            selection.refit(chosen)
            refit_at = int(1.3 * len(order)) + 1
        order.append(best_value(selection, costs, chosen, ~chosen))
        chosen[order[-1]] = True
        selection.add(order[-1])
    return order
