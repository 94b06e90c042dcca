"""When to stop, by backward induction.

Going on from a stage is worth the chance that later answers overturn today's result, weighed by
how wrong it would then be, less a price for each unit of cost. Every price gives a set of bounds.
"""

import numpy as np

from costscreen.common.types import Floats, Ints
from costscreen.methods.staged.sequence import StageSequence
from costscreen.stats.logit import expit, logit

# Log-odds from the cut-off. No grid value lies on the cut-off itself.
_STEP = 0.125
_HALF = 64
GRID = (np.arange(2 * _HALF) - _HALF + 0.5) * _STEP
_PRICES = 140


class Induction:
    """Bounds on one sequence for one cut-off, for all prices at once."""

    def __init__(self, sequence: StageSequence, cutoff: float) -> None:
        self._sequence = sequence
        self._middle = float(logit(cutoff))
        self._paths = (sequence.unseen - self._middle).clip(GRID[0], GRID[-1])
        # What a wrong result loses, in balanced accuracy when the cut-off is the prevalence.
        self._stake = np.abs(expit(GRID + self._middle) - cutoff) / (2 * cutoff * (1 - cutoff))
        steps = np.diff(sequence.costs)
        cheapest = steps[steps > 0].min(initial=np.inf)
        span = sequence.costs[-1] - sequence.costs[0]
        self.prices = np.geomspace(0.5 / cheapest, 1e-4 / span, _PRICES) if span else np.zeros(1)
        self._moves: dict[tuple[int, ...], Floats] = {}
        self._worths: dict[tuple[int, ...], Floats] = {}

    def bounds(self, stops: tuple[int, ...]) -> Floats:
        """(prices, stops, 2): go on while the log-odds lie strictly between the two."""
        bounds = np.zeros((len(self.prices), len(stops), 2))
        for position in range(len(stops) - 1):
            worth = self._worth(stops[position:])
            bounds[:, position, 0] = -_reach(worth[_HALF - 1 :: -1])
            bounds[:, position, 1] = _reach(worth[_HALF:])
        return bounds + self._middle

    def value(self, stops: tuple[int, ...]) -> Floats:
        """(prices,): the expected gain over stopping everyone at the first stage."""
        start = np.bincount(_cell(self._paths[0]), self._sequence.weights, len(GRID))
        return start @ self._worth(stops).clip(0) / start.sum()

    def _worth(self, stops: tuple[int, ...]) -> Floats:
        """What going on from the first of `stops` is worth, (grid, prices)."""
        if len(stops) == 1:
            return np.zeros((len(GRID), len(self.prices)))
        if stops not in self._worths:
            if stops[:2] not in self._moves:
                self._moves[stops[:2]] = self._estimate_moves(*stops[:2])
            moves = self._moves[stops[:2]]
            overturned = (moves * (GRID[:, None] * GRID < 0)) @ self._stake
            later = moves @ self._worth(stops[1:]).clip(0)
            cost = self._sequence.costs[stops[1]] - self._sequence.costs[stops[0]]
            self._worths[stops] = overturned[:, None] + later - cost * self.prices
        return self._worths[stops]

    def _estimate_moves(self, start: int, end: int) -> Floats:
        """(grid, grid): where someone at each score goes, borrowing the steps of people nearby."""
        size, paths = len(GRID), self._paths
        step = (self._sequence.unseen[end] - self._sequence.unseen[start]) / _STEP
        step = step.clip(1 - size, size - 1.001) + size - 1
        whole, part = step.astype(np.int64), step % 1
        slot = _cell(paths[start]) * (2 * size - 1) + whole
        weights, slots = self._sequence.weights, size * (2 * size - 1)
        steps = np.bincount(slot, weights * (1 - part), slots)
        steps += np.bincount(slot + 1, weights * part, slots)
        width = 3 * len(step) ** -0.2
        nearness = np.exp(-0.5 * ((GRID[:, None] - GRID) / width) ** 2) + 1e-12
        steps = nearness @ steps.reshape(size, -1)
        landing = (np.arange(size)[:, None] + np.arange(1 - size, size)).clip(0, size - 1)
        landing += size * np.arange(size)[:, None]
        moves = np.bincount(landing.ravel(), steps.ravel(), size * size).reshape(size, size)
        return moves / moves.sum(axis=1, keepdims=True)


def _cell(scores: Floats) -> Ints:
    return np.floor(scores / _STEP).astype(np.int64) + _HALF


def _reach(worth: Floats) -> Floats:
    """How far out from the cut-off going on stays worth it. worth: (half the grid, prices)."""
    spent = np.vstack([worth, np.full(worth.shape[1], -np.inf)])
    first, price = (spent <= 0).argmax(axis=0), np.arange(worth.shape[1])
    before, after = spent[np.maximum(first - 1, 0), price], spent[first, price]
    crossing = np.divide(before, before - after, out=np.zeros(len(first)), where=first > 0)
    return np.where(first > 0, (first - 0.5 + crossing) * _STEP, 0.0)
