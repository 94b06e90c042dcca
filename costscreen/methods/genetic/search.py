"""One search for every budget at once: NSGA-II over cost and loss, with a champion per budget."""

from collections.abc import Callable, Sequence

import numpy as np
from deap import base, tools

from costscreen.cohort.costs import Costs
from costscreen.common.progress import Progress
from costscreen.common.types import Flags
from costscreen.methods.budgets import SLACK

_CROSSOVER = 0.5
_PREVIEW_EVERY = 10


class _CostAndLoss(base.Fitness):
    weights = (-1.0, -1.0)


class _Individual:
    def __init__(self, features: Flags, cost: float, loss: float) -> None:
        self.features, self.cost = features, cost
        self.fitness = _CostAndLoss((cost, loss))


class Search:
    """Sets hold all of `fixed` and any of `genes`. All randomness comes from `rng`."""

    def __init__(
        self,
        loss: Callable[[Flags], float],
        costs: Costs,
        fixed: Flags,
        genes: Flags,
        budgets: Sequence[float],
        rng: np.random.Generator,
    ) -> None:
        self._loss, self._costs, self._fixed, self._genes = loss, costs, fixed, genes
        self._budgets, self._rng = np.array(budgets), rng
        self._seen: set[bytes] = set()
        self._best_loss = np.full(len(budgets), np.inf)
        # The set with least loss within each budget.
        self.best = [fixed] * len(budgets)
        self._toolbox = base.Toolbox()
        self._toolbox.register("mate", self._mate)
        self._toolbox.register("mutate", self._mutate)
        self._toolbox.register("select", tools.selNSGA2, nd="log")

    def run(
        self,
        seeds: Sequence[Flags],
        size: int,
        generations: int,
        progress: Progress,
        show: Callable[[], None] = lambda: None,
    ) -> None:
        population = self._evaluate([self._fixed, *seeds], progress, 0.0)
        for generation in range(generations if self._genes.any() else 0):
            if generation % _PREVIEW_EVERY == 0:
                show()
            population.sort(key=lambda individual: individual.cost)
            # In order of cost, each fit starts from a similar model.
            parents = np.sort(self._rng.integers(len(population), size=size))
            children = [self._child(population, parent) for parent in parents]
            population += self._evaluate(children, progress, generation / generations)
            if len(population) > size:
                population = self._toolbox.select(population, size)

    def _child(self, population: list[_Individual], parent: int) -> Flags:
        features = population[parent].features
        if self._rng.random() < _CROSSOVER:
            # Mates of like cost have like children; a cheap and a dear one rarely beat either.
            mate = min(max(parent + int(self._rng.integers(-4, 5)), 0), len(population) - 1)
            features = self._toolbox.mate(features, population[mate].features)
        for _ in range(5):
            if features.tobytes() not in self._seen:
                break
            features = self._toolbox.mutate(features)
        return features

    def _mate(self, first: Flags, second: Flags) -> Flags:
        return np.where(self._rng.random(len(first)) < 0.5, first, second)

    def _mutate(self, features: Flags) -> Flags:
        """Drop a feature, add one, or most often swap one for another."""
        child, move = features.copy(), self._rng.random()
        if move < 0.8:
            self._flip_one(child, features & self._genes)
        if move > 0.2:
            self._flip_one(child, ~features & self._genes)
        return child

    def _flip_one(self, features: Flags, among: Flags) -> None:
        choices = np.flatnonzero(among)
        if len(choices):
            features[choices[self._rng.integers(len(choices))]] ^= True

    def _evaluate(
        self, sets: Sequence[Flags], progress: Progress, done: float
    ) -> list[_Individual]:
        individuals = []
        for features in sets:
            progress(done)
            # The budget is a hard limit: a set over it is repaired, not penalised.
            while (cost := float(self._costs.of(features))) > self._budgets[-1] + SLACK:
                features = features.copy()
                self._flip_one(features, features & self._genes)
            if features.tobytes() in self._seen:
                continue
            self._seen.add(features.tobytes())
            loss = self._loss(features)
            improved = (cost <= self._budgets + SLACK) & (loss < self._best_loss)
            self._best_loss[improved] = loss
            for position in np.flatnonzero(improved):
                self.best[position] = features
            individuals.append(_Individual(features, cost, loss))
        return individuals
