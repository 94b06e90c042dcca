"""The masked predictor that all four acquirers share, and its training on random masks."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from costscreen.cohort.cohort import Cohort
from costscreen.common.progress import Progress
from costscreen.common.types import Flags
from costscreen.methods.acquirers.inputs import decoder_targets, full_inputs
from costscreen.methods.acquirers.layers import Layers, first_weights, train
from costscreen.methods.acquirers.networks import HIDDEN, Blueprint
from costscreen.methods.training import graded_outcome
from costscreen.models.solver import fit_linear, ridge

DROPOUT = 0.1
_BATCH = 256
# The decoder is by far the widest layer, and learns enough from this much of a batch.
_DECODED = 64
_STEPS = 1600
_RATE = 5e-3
_VALIDATION_MASKS = 4096
# Weight decay times the number of people.
_DECAY, _DECODER_DECAY = 2000, 30


@dataclass(frozen=True, eq=False)
class Activations:
    """What the predictor makes of a batch. Its logits treat positive and negative as equally
    common, so that they are on the fence where the screen's cut-off is."""

    hidden: tuple[Tensor, Tensor, Tensor]
    logits: Tensor


class Predictor:
    """Three hidden layers, which correct a logistic regression that runs beside them."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self.layout = blueprint, blueprint.predictor_layout
        # The feature of each input.
        self.owner = np.append(blueprint.encoding.owner, np.arange(blueprint.features))
        self._sides = [np.flatnonzero(np.equal(blueprint.positive, side)) for side in (True, False)]

    def masked(self, inputs: Tensor, asked: Flags) -> Tensor:
        return inputs * torch.from_numpy(asked.take(self.owner, axis=1))

    def forward(
        self, layers: Layers, inputs: Tensor, keep: tuple[Tensor, ...] | None = None
    ) -> Activations:
        return self.finish(layers, layers("first", inputs), layers("skip", inputs), keep)

    def finish(
        self, layers: Layers, sums: Tensor, skip: Tensor, keep: tuple[Tensor, ...] | None = None
    ) -> Activations:
        """From the first layer's sums onwards. `keep` is from `dropout_masks`."""
        first = sums.relu()
        second = layers("second", first if keep is None else first * keep[0]).relu_()
        third = layers("third", second if keep is None else second * keep[1]).relu_()
        return Activations((first, second, third), layers("classes", third) + skip)

    def log_odds(self, logits: Tensor) -> Tensor:
        """Of the positive classes against the others, (people,)."""
        columns = logits.unbind(1)
        positive, negative = (
            reduce(torch.logaddexp, (columns[at] for at in side)) for side in self._sides
        )
        return positive - negative


def dropout_masks(people: int, rng: np.random.Generator) -> tuple[Tensor, ...]:
    draws = np.frombuffer(rng.bytes(people * sum(HIDDEN[:2])), np.uint8).reshape(people, -1)
    keep = torch.from_numpy((draws >= 256 * DROPOUT) * np.float32(1 / (1 - DROPOUT)))
    return keep.split(list(HIDDEN[:2]), dim=1)


class Rows:
    """People to learn from or to check on, as tensors."""

    def __init__(self, blueprint: Blueprint, cohort: Cohort) -> None:
        self.positive, values = cohort.positive, cohort.values[:, blueprint.items]
        self.weights = cohort.weights
        self.prevalence, self.people = cohort.prevalence, cohort.people
        self._chances = cohort.weights.cumsum()[:-1] / cohort.people
        self.inputs = torch.from_numpy(full_inputs(blueprint, values)).float().contiguous()
        if len(blueprint.positive) == 2:
            graded = graded_outcome(cohort)[:, None]
            classes = np.where(blueprint.positive, graded, 1 - graded)
        else:
            classes = np.eye(len(blueprint.positive))[cohort.labels]
        self.classes = torch.from_numpy(classes).float()
        self.codes = torch.from_numpy(decoder_targets(blueprint, values))

    def __len__(self) -> int:
        return len(self.positive)

    def draw(self, count: int, rng: np.random.Generator) -> Tensor:
        """Rows at random, with each person as likely as any other."""
        return torch.from_numpy(np.searchsorted(self._chances, rng.random(count)))


def random_masks(blueprint: Blueprint, people: int, rng: np.random.Generator) -> Flags:
    """Mostly a few features, the promising ones likelier, as early in a test; sometimes all."""
    appeal = np.zeros(blueprint.features, np.float32)
    appeal[blueprint.paid] = 6 / np.arange(1, len(blueprint.paid) + 1)
    share = (1.08 * rng.random((people, 1), np.float32)) ** 2
    odds = appeal * (share / np.maximum(1 - share, 1e-6))
    return (rng.random(odds.shape, np.float32) * (1 + odds) < odds) | blueprint.opening


def _starting_weights(
    blueprint: Blueprint, rows: Rows, rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """Weights that give logistic regression on all features, and the decay of each."""
    layout, positive = blueprint.predictor_layout, np.array(blueprint.positive)
    weights = first_weights(layout, {"classes", "skip", "decoder"}, rng)
    layers, terms = Layers(layout, weights), len(blueprint.terms)
    matrix = np.vstack([np.ones(len(rows)), rows.inputs[:, :terms].numpy().T])
    target = rows.classes.numpy() @ positive.astype(float)
    slopes = fit_linear(matrix, target, ridge(len(matrix)), rows.weights)[1:]
    layers.matrix["skip"][:terms] = torch.from_numpy(np.outer(slopes, positive - 0.5))
    if "decoder" in layout:
        layers.bias["decoder"] += (rows.codes.sum(0) / len(rows)).logit(1e-3)
    decay = torch.zeros_like(weights)
    for name, part in Layers(layout, decay).matrix.items():
        part += {"skip": 0, "decoder": _DECODER_DECAY}.get(name, _DECAY) / max(rows.people, 100)
    return weights, decay


def train_predictor(
    predictor: Predictor,
    learning: Rows,
    checking: Rows,
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Tensor:
    blueprint, layout = predictor.blueprint, predictor.layout
    share = learning.prevalence
    prior = torch.tensor(np.log(np.where(blueprint.positive, share, 1 - share))).float()
    place = torch.from_numpy(blueprint.bits[:, 1]).float() if blueprint.kind == "fact" else 1.0

    def loss(weights: Tensor, rows: Rows, which: Tensor, asked: Flags, learn: bool) -> Tensor:
        layers = Layers(layout, weights)
        # Training on masks would blunt the regression for people of whom much is known.
        layers.matrix["skip"] = layers.matrix["skip"].detach()
        keep = dropout_masks(len(which), rng) if learn else None
        seen = predictor.forward(layers, predictor.masked(rows.inputs[which], asked), keep)
        error = functional.cross_entropy(seen.logits + prior, rows.classes[which])
        if not learn or not rows.codes.numel():
            return error
        guesses = layers("decoder", seen.hidden[0][:_DECODED])
        codes = rows.codes[which[:_DECODED]].float()
        wrong = functional.binary_cross_entropy_with_logits(guesses, codes, reduction="none")
        return error + (wrong * place).mean()

    def batch_loss(weights: Tensor, done: float) -> Tensor:
        which = learning.draw(_BATCH, rng)
        return loss(weights, learning, which, random_masks(blueprint, _BATCH, rng), True)

    checked = torch.arange(max(len(checking), min(8 * len(checking), _VALIDATION_MASKS)))
    checked %= len(checking)
    masks = random_masks(blueprint, len(checked), rng)

    def validation_loss(weights: Tensor) -> float:
        return float(loss(weights, checking, checked, masks, False))

    progress(0.0)
    weights, decay = _starting_weights(blueprint, learning, rng)
    steps = round(effort * min(_STEPS, 300 + len(learning) / 4))
    return train(weights, batch_loss, validation_loss, max(steps, 60), _RATE, decay, progress)
