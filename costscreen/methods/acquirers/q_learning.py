"""Deep Q-learning: play a round of episodes with the target net, then learn from the replay."""

import numpy as np
import torch
from torch import Tensor

from costscreen.common.progress import Progress
from costscreen.methods.acquirers.episodes import Game, Moves
from costscreen.methods.acquirers.layers import Layers, first_weights, train
from costscreen.methods.acquirers.predictor import Predictor, Rows
from costscreen.methods.acquirers.q_net import QNet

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


def train_q_net(
    predictor: Predictor,
    layers: Layers,
    learning: Rows,
    checking: Rows,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Tensor:
    q, blueprint = QNet(predictor), predictor.blueprint
    weights = first_weights(q.layout, {"q_gains"}, rng)
    if not blueprint.paid:
        return weights
    game, check = Game(predictor, layers, learning), Game(predictor, layers, checking)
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
            moves, _ = game.play(target_net, episodes, exploring, rng, 3 * moves_a_round)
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
        self._recent: list[Moves] = []
        self._older_net: Layers | None = None
        self.rounds, self.moves_an_episode = 0, 8.0

    def add(self, moves: Moves, episodes: int, target_net: Layers) -> None:
        self.rounds, self.moves_an_episode = self.rounds + 1, len(moves.action) / episodes
        self._recent = [*self._recent[1 - _ROUNDS_KEPT :], moves]
        self._moves = Moves.joined(self._recent)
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
