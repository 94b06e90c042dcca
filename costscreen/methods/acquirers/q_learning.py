"""Deep Q-learning, for the two acquirers that learn by trial."""

from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor

from costscreen.common.progress import Progress
from costscreen.common.types import Flags, Floats
from costscreen.methods.acquirers.layers import Layers, first_weights, train
from costscreen.methods.acquirers.networks import Blueprint
from costscreen.methods.acquirers.predictor import Activations, Predictor, Rows, dropout_masks

_BATCH = 512
_STEPS = 800
_RATE = 5e-3
_DECAY = 0.01
_ROUNDS = 20
_ROUNDS_KEPT = 5
# How often a move is replayed, on average.
_REPLAYS = 3
# The reinforcement learner's. Opportunistic learning has a discount of 0.
_DISCOUNT = 0.8
_LEAST_EXPLORING = 0.3
_DROPOUT_SAMPLES = 4


class QNet:
    """It learns what a feature gains before its price, which is known and is applied afterwards.

    So a group's charge needs no learning. For `reinforcement`, a gain is in units of the penalty,
    over deciding now: Q(buy) = Q(best class) + penalty x gain - price.
    """

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self.layout = predictor, predictor.blueprint.q_layout
        self.log_penalties = np.log(predictor.blueprint.penalty_range)

    def state(self, seen: Activations, asked: Flags, penalty: Floats) -> Tensor:
        log_odds = self._predictor.log_odds(seen.logits)[:, None]
        low, high = self.log_penalties
        level = torch.from_numpy(4 * (np.log(penalty[:, None]) - low) / (high - low) - 2)
        extras = (torch.from_numpy(asked), log_odds.abs() / 2, log_odds.tanh(), level)
        return torch.cat([*seen.hidden, *(each.to(log_odds.dtype) for each in extras)], dim=1)

    def log_gains(self, layers: Layers, state: Tensor) -> Tensor:
        # Gains differ a thousandfold, and the small ones matter as much at a high penalty.
        return (layers("q_gains", layers("q_first", state).relu_()) - 3).clamp(-20, 1)


def advantages(blueprint: Blueprint, gains: Floats, prices: Floats, penalty: Floats) -> Floats:
    """(people, features): the highest is bought next, and only a positive one is worth buying."""
    if blueprint.decides:
        return gains - prices / penalty[:, None]
    return gains / np.maximum(prices, 1e-12)


@dataclass(frozen=True, eq=False)
class Transitions:
    """Purchases, a row each. What comes next is kept only for a learner that looks ahead."""

    state: Tensor
    action: Tensor
    reward: Tensor
    next_state: Tensor
    # In units of the penalty; infinite for what can no longer be bought.
    next_prices: Tensor

    @classmethod
    def joined(cls, parts: list["Transitions"]) -> "Transitions":
        return cls(*(torch.cat([getattr(p, each.name) for p in parts]) for each in fields(cls)))


def train_q_net(
    predictor: Predictor,
    layers: Layers,
    learning: Rows,
    checking: Rows,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Tensor:
    """Play a round of episodes with the target net, then learn from the replay, and repeat."""
    q, blueprint = QNet(predictor), predictor.blueprint
    weights = first_weights(q.layout, {"q_gains"}, rng)
    if not blueprint.paid:
        return weights
    environment, check = (
        Environment(predictor, layers, learning),
        Environment(predictor, layers, checking),
    )
    steps = max(round(effort * min(_STEPS, 200 + len(learning) / 8)), 2 * _ROUNDS)
    # With nothing to look ahead to, fewer and larger rounds do as well.
    rounds = _ROUNDS if blueprint.decides else _ROUNDS // 2
    moves_a_round = steps * _BATCH / rounds / _REPLAYS
    replay = _Replay(q, _DISCOUNT if blueprint.decides else 0.0)
    check_seed = rng.integers(2**32)
    check_moves = (
        None if blueprint.decides else check.play(Layers(q.layout, weights), 512, 1.0, rng)[0]
    )

    def batch_loss(weights: Tensor, done: float) -> Tensor:
        if done * rounds >= replay.rounds:
            target_net = Layers(q.layout, weights.detach().clone())
            exploring = 1.0 if done < 0.1 else max(_LEAST_EXPLORING, 1 - 1.5 * done)
            episodes = max(round(moves_a_round / replay.moves_an_episode), 1)
            moves, _ = environment.play(target_net, episodes, exploring, rng, 3 * moves_a_round)
            replay.add(moves, episodes, target_net)
        return _poisson_loss(q, weights, *replay.sample(rng))

    def validation_loss(weights: Tensor) -> float:
        if check_moves is None:
            again = np.random.default_rng(check_seed)
            return -check.play(Layers(q.layout, weights), 1024, 0.0, again)[1]
        moves = check_moves
        return float(_poisson_loss(q, weights, moves.state, moves.action, moves.reward))

    return train(weights, batch_loss, validation_loss, steps, _RATE, _DECAY, progress)


def _poisson_loss(q: QNet, weights: Tensor, state: Tensor, action: Tensor, aim: Tensor) -> Tensor:
    """Least at the mean of `aim`, like a squared error, but as exact for small gains as large."""
    log_gain = q.log_gains(Layers(q.layout, weights), state).gather(1, action[:, None])[:, 0]
    return (log_gain.exp() - aim * log_gain).mean()


class _Replay:
    """The last few rounds' moves, with what the target net says that each was worth."""

    def __init__(self, q: QNet, discount: float) -> None:
        self._q, self._discount = q, discount
        self._recent: list[Transitions] = []
        self._older_net: Layers | None = None
        self.rounds, self.moves_an_episode = 0, 8.0

    def add(self, moves: Transitions, episodes: int, target_net: Layers) -> None:
        self.rounds, self.moves_an_episode = self.rounds + 1, len(moves.action) / episodes
        self._recent = [*self._recent[1 - _ROUNDS_KEPT :], moves]
        self._moves = Transitions.joined(self._recent)
        self._aims = self._moves.reward
        if self._discount and self._older_net is not None:
            # Early gains are noise, whose maximum would flatter every move: look ahead gradually.
            discount = self._discount * min(1.0, 1.5 * self.rounds / _ROUNDS) ** 2
            self._aims = self._aims + discount * self._onward(target_net, self._older_net)
        self._older_net = target_net

    def _onward(self, chooser: Layers, judge: Layers) -> Tensor:
        """Double Q-learning: one net picks the next move and another values it."""
        moves = self._moves
        picked, judged = (
            self._q.log_gains(net, moves.next_state).exp_() - moves.next_prices
            for net in (chooser, judge)
        )
        return judged.gather(1, picked.argmax(1, keepdim=True))[:, 0].clamp(min=0)

    def sample(self, rng: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
        which = torch.from_numpy(rng.integers(len(self._aims), size=_BATCH))
        return (
            self._moves.state.index_select(0, which),
            self._moves.action[which],
            self._aims[which],
        )


class Environment:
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
    ) -> tuple[Transitions, float]:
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
            moves.append(Transitions(state, torch.from_numpy(action), reward, *ahead))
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
        return Transitions.joined(moves), total / episodes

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
