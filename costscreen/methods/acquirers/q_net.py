"""The Q-net of the two acquirers that learn by trial, and how any gain is set against a price."""

import numpy as np
import torch
from torch import Tensor

from costscreen.common.types import Flags, Floats
from costscreen.methods.acquirers.layers import Layers
from costscreen.methods.acquirers.networks import Blueprint
from costscreen.methods.acquirers.predictor import Predictor, Seen


class QNet:
    """It learns what a feature gains before its price, which is known and is applied afterwards.

    So a group's charge needs no learning. For `reinforcement`, a gain is in units of the penalty,
    over deciding now: Q(buy) = Q(best class) + penalty x gain - price.
    """

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self.layout = predictor, predictor.blueprint.q_layout
        self.log_penalties = np.log(predictor.blueprint.penalty_range)

    def state(self, seen: Seen, asked: Flags, penalty: Floats) -> Tensor:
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
