"""Play thousands of episodes of feature buying at once, and reward each purchase."""

from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor

from costscreen.common.types import Flags, Floats
from costscreen.methods.acquirers.layers import Layers
from costscreen.methods.acquirers.predictor import Predictor, Rows, dropout_masks
from costscreen.methods.acquirers.q_net import QNet, advantages

_DROPOUT_SAMPLES = 4


@dataclass(frozen=True, eq=False)
class Moves:
    """Purchases, a row each. What comes next is kept only for a learner that looks ahead."""

    state: Tensor
    action: Tensor
    reward: Tensor
    next_state: Tensor
    # In units of the penalty; infinite for what can no longer be bought.
    next_prices: Tensor

    @classmethod
    def joined(cls, parts: list["Moves"]) -> "Moves":
        return cls(*(torch.cat([getattr(p, each.name) for p in parts]) for each in fields(cls)))


class Game:
    """Episodes on some people, with a trained predictor that the Q-net reads but cannot change."""

    def __init__(self, predictor: Predictor, layers: Layers, rows: Rows) -> None:
        self._predictor, self._layers, self._rows = predictor, layers, rows
        self._blueprint, self._q = predictor.blueprint, QNet(predictor)
        # Drawing the classes equally often weighs them equally, as the screen's cut-off does.
        share = rows.prevalence
        weights = rows.weights * np.where(rows.positive, 1 - share, share) + 1e-9
        self._chances = weights.cumsum() / weights.sum()

    @torch.no_grad()
    def play(
        self,
        q_layers: Layers,
        episodes: int,
        exploring: float,
        rng: np.random.Generator,
        most_moves: float = np.inf,
    ) -> tuple[Moves, float]:
        """Play epsilon-greedily, all episodes in step. Returns the moves and the mean return."""
        q, blueprint = self._q, self._blueprint
        people = np.searchsorted(self._chances[:-1], rng.random(episodes))
        inputs = self._rows.inputs[torch.from_numpy(people)]
        asked = np.tile(blueprint.opening, (episodes, 1))
        low, high = q.log_penalties if blueprint.decides else (0.0, 0.0)
        penalty = np.exp(rng.uniform(low, high, episodes))
        paid = len(blueprint.paid)
        # Most tests end early, so most episodes do.
        length = (
            np.full(episodes, paid) if blueprint.decides else (paid + 1) ** rng.random(episodes) + 1
        )
        sums, skip, state, log_odds = self._look(inputs, asked, penalty)
        prices = self._prices(asked)
        moves, made, total = [], 0, 0.0
        for step in range(1, paid + 1):
            gains = q.log_gains(q_layers, state).exp_().numpy()
            worth = np.where(
                prices < np.inf, advantages(blueprint, gains, prices, penalty), -np.inf
            )
            action, buys = worth.argmax(axis=1), worth.max(axis=1) > 0
            explores = np.flatnonzero(rng.random(len(action)) < exploring)
            luck = rng.random((len(explores), blueprint.features), np.float32)
            action[explores] = (luck - (prices[explores] == np.inf)).argmax(axis=1)
            everyone = np.arange(len(action))
            asked[everyone, action] = True
            next_sums, next_skip, next_state, next_log_odds = self._look(inputs, asked, penalty)
            paid_for, prices = prices[everyone, action], self._prices(asked)
            if blueprint.decides:
                reward = _errors_avoided(log_odds, next_log_odds)
                total += (reward.numpy() - paid_for / penalty) @ buys
                ahead = next_state, torch.from_numpy(prices / penalty[:, None]).float()
            else:
                reward = self._change_in_certainty((sums, next_sums), (skip, next_skip), rng)
                ahead = torch.empty(0), torch.empty(0)
            moves.append(Moves(state, torch.from_numpy(action), reward, *ahead))
            # An episode that would have decided has still made one move, to learn if it was right.
            buys[explores] |= rng.random(len(explores)) < 0.5
            going = np.flatnonzero((buys | (not blueprint.decides)) & (step + 1 <= length))
            made += len(action)
            if not len(going) or made >= most_moves:
                break
            asked, prices = asked[going], prices[going]
            penalty, length = penalty[going], length[going]
            inputs, sums, skip, state, log_odds = (
                each.index_select(0, torch.from_numpy(going))
                for each in (inputs, next_sums, next_skip, next_state, next_log_odds)
            )
        return Moves.joined(moves), total / episodes

    def _look(self, inputs: Tensor, asked: Flags, penalty: Floats) -> tuple[Tensor, ...]:
        known = self._predictor.masked(inputs, asked)
        sums, skip = self._layers("first", known), self._layers("skip", known)
        seen = self._predictor.finish(self._layers, sums, skip)
        return (
            sums,
            skip,
            self._q.state(seen, asked, penalty),
            self._predictor.log_odds(seen.logits),
        )

    def _prices(self, asked: Flags) -> Floats:
        prices = self._blueprint.costs.of_next(asked)
        return np.where(asked, np.inf, prices)

    def _change_in_certainty(
        self, sums: tuple[Tensor, Tensor], skip: tuple[Tensor, Tensor], rng: np.random.Generator
    ) -> Tensor:
        """By Monte Carlo dropout. Dropping the same units before and after cancels their noise."""
        both, change = (torch.cat(sums), torch.cat(skip)), torch.zeros(len(sums[0]))
        for keep in zip(*dropout_masks(_DROPOUT_SAMPLES, rng), strict=True):
            logits = self._predictor.finish(self._layers, *both, keep).logits
            before, after = self._predictor.log_odds(logits).sigmoid_().chunk(2)
            change += after - before
        return change.abs_() * (2 / _DROPOUT_SAMPLES)


def _errors_avoided(before: Tensor, after: Tensor) -> Tensor:
    """The chance of error by keeping the earlier decision, less that by deciding afresh.

    On average this is the fall in wrong results, with far less noise than a count of them.
    """
    return (after / 2).tanh().abs() * (before * after < 0)
