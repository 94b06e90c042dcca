"""How much each unknown feature would move the prediction: tried out, or read off a gradient."""

import numpy as np
import torch
from torch import Tensor

from costscreen.common.types import Flags
from costscreen.methods.acquirers.inputs import answer_table, full_inputs, term_spans
from costscreen.methods.acquirers.layers import Layers
from costscreen.methods.acquirers.predictor import Predictor

_TRIALS_AT_ONCE = 1024


class Exhaustive:
    """The expected squared change in the prediction, over the answers that a feature may have."""

    def __init__(self, predictor: Predictor, layers: Layers) -> None:
        self._predictor, self._layers = predictor, layers
        self._owner, values = answer_table(predictor.blueprint)
        alone = self._owner[:, None] == np.arange(predictor.blueprint.features)
        answered = full_inputs(predictor.blueprint, np.where(alone, values[:, None], np.nan))
        # The first layer is linear, so an answer adds the same to it whatever else is known.
        added = predictor.masked(torch.from_numpy(answered), alone)
        self._adds = {name: added @ layers.matrix[name] for name in ("first", "skip")}

    def __call__(self, inputs: Tensor, offered: Flags) -> tuple[Tensor, Tensor]:
        """The logits, (people, classes), and each feature's worth, (people, features)."""
        predictor, layers = self._predictor, self._layers
        sums, skip = layers("first", inputs), layers("skip", inputs)
        seen = predictor.finish(layers, sums, skip)
        people, answers = np.nonzero(offered[:, self._owner])
        outcomes = torch.empty(len(people), dtype=inputs.dtype)
        for start in range(0, len(people), _TRIALS_AT_ONCE):
            part = slice(start, start + _TRIALS_AT_ONCE)
            who, what = torch.from_numpy(people[part]), torch.from_numpy(answers[part])
            tried = [
                base.index_select(0, who).add_(self._adds[name].index_select(0, what))
                for name, base in (("first", sums), ("skip", skip))
            ]
            outcomes[part] = predictor.log_odds(predictor.finish(layers, tried[0], tried[1]).logits)
        chance = layers("decoder", seen.hidden[0]).sigmoid_().numpy()[people, answers]
        cell, risk = people * offered.shape[1] + self._owner[answers], outcomes.sigmoid_().numpy()
        chance /= np.bincount(cell, chance)[cell] + 1e-300
        change = risk - np.bincount(cell, chance * risk)[cell]
        worth = np.bincount(cell, chance * change**2, offered.size).reshape(offered.shape)
        return seen.logits, torch.from_numpy(worth)


class Fact:
    """Over a feature's bits, the sum of |gradient| x the chance that the bit is a surprise."""

    def __init__(self, predictor: Predictor, layers: Layers) -> None:
        self._predictor, self._layers = predictor, layers
        blueprint = predictor.blueprint
        term, place = blueprint.bits.T
        # The encoder reads a bit by its place value, which is then the chain rule's last factor.
        moves = place * (term_spans(blueprint)[1] / blueprint.encoding.scale)[term.astype(int)]
        self._term, self._moves = torch.from_numpy(term).long(), torch.from_numpy(moves)
        self._owner = torch.from_numpy(blueprint.encoding.owner)

    def __call__(self, inputs: Tensor, offered: Flags) -> tuple[Tensor, Tensor]:
        """The logits, (people, classes), and each feature's worth, (people, features)."""
        with torch.enable_grad():
            seen = self._predictor.forward(self._layers, inputs.requires_grad_())
            (gradient,) = torch.autograd.grad(self._predictor.log_odds(seen.logits).sum(), inputs)
        chance = self._layers("decoder", seen.hidden[0].detach()).sigmoid_()
        surprise = chance * (1 - chance)
        terms = len(self._owner)
        moved = inputs.new_zeros(len(inputs), terms).index_add_(
            1, self._term, surprise * self._moves
        )
        worth = inputs.new_zeros(offered.shape)
        worth.index_add_(1, self._owner, moved * gradient[:, :terms].abs())
        return seen.logits.detach(), worth
