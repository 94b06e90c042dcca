"""Layers as views of one flat vector of weights, and the one loop that trains them."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from costscreen.common.progress import Progress
from costscreen.methods.acquirers.networks import Layout

_CHECKS = 16
_PATIENCE = 4


def use_one_thread() -> None:
    """Fits already run side by side, and one thread adds up its sums in one order."""
    if torch.get_num_threads() != 1:
        torch.set_num_threads(1)


class Layers:
    def __init__(self, layout: Layout, weights: Tensor) -> None:
        sizes = [size for ins, outs in layout.values() for size in (ins * outs, outs)]
        pieces = iter(weights.split(sizes))
        self.matrix: dict[str, Tensor] = {}
        self.bias: dict[str, Tensor] = {}
        for name, shape in layout.items():
            self.matrix[name], self.bias[name] = next(pieces).view(shape), next(pieces)

    def __call__(self, name: str, inputs: Tensor) -> Tensor:
        return torch.addmm(self.bias[name], inputs, self.matrix[name])


def first_weights(layout: Layout, silent: set[str], rng: np.random.Generator) -> Tensor:
    """Random weights, but for the `silent` layers, which start by saying nothing."""
    pieces = []
    for name, (inputs, outputs) in layout.items():
        spread = 0 if name in silent else inputs**-0.5
        pieces += [rng.normal(0, spread, inputs * outputs), np.zeros(outputs)]
    return torch.from_numpy(np.concatenate(pieces)).float()


def train(
    weights: Tensor,
    batch_loss: Callable[[Tensor, float], Tensor],
    validation_loss: Callable[[Tensor], float],
    steps: int,
    rate: float,
    decay: Tensor | float,
    progress: Progress,
) -> Tensor:
    """AdamW with early stopping. Returns the running average of the weights at its best.

    `batch_loss` is given the weights and the share of the steps done. The update is written out
    because torch.optim takes longer to import than a small fit takes to run.
    """
    weights = weights.clone().requires_grad_()
    average = weights.detach().clone()
    momentum, variance = torch.zeros_like(average), torch.zeros_like(average)
    best, least, stale = average.clone(), np.inf, 0
    between_checks = max(steps // _CHECKS, 1)
    kept = 1 - rate * decay
    for step in range(1, steps + 1):
        progress(step / steps)
        (gradient,) = torch.autograd.grad(batch_loss(weights, (step - 1) / steps), weights)
        with torch.no_grad():
            momentum.lerp_(gradient, max(0.1, 1 / step))
            variance.lerp_(gradient.square_(), max(0.01, 1 / step))
            weights.mul_(kept).addcdiv_(momentum, variance.sqrt().add_(1e-8), value=-rate)
            average.lerp_(weights, min(1.0, 6 / step))
            if step % between_checks == 0:
                loss, stale = validation_loss(average), stale + 1
                if loss < least:
                    best, least, stale = average.clone(), loss, 0
                if stale == _PATIENCE:
                    break
    return best
