"""What a fit learns and all its budgets share, as plain values that can be saved."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from costscreen.cohort.costs import Costs
from costscreen.common.types import Finite, Flags, Floats, Slope
from costscreen.models.encoding import Encoding
from costscreen.models.terms import Term

Kind = Literal["exhaustive", "fact", "opportunistic", "reinforcement"]
# Each layer's name, and its numbers of inputs and outputs.
Layout = dict[str, tuple[int, int]]

HIDDEN = (64, 32, 16)
BITS = 8
WEIGHT_TYPE = np.dtype("<f4")
_Q_HIDDEN = 64


@dataclass(frozen=True)
class PossibleAnswer:
    """An answer that a feature may have: a category, the middle of a band, or None for a blank."""

    feature: int
    value: float | None


@dataclass(frozen=True)
class Blueprint:
    """What the networks read and give."""

    kind: Kind
    # The cohort's features that may be asked for, the most promising first. The networks know of
    # no others: everywhere else here, a feature is a position in `items`.
    items: tuple[int, ...]
    costs: Costs
    terms: tuple[Term, ...]
    centre: tuple[Finite, ...]
    scale: tuple[Slope, ...]
    # For each class.
    positive: tuple[bool, ...]
    # What the exhaustive acquirer tries.
    answers: tuple[PossibleAnswer, ...] = ()

    def __post_init__(self) -> None:
        features = range(self.features)
        if not self.items or min(self.items) < 0 or len(set(self.items)) != self.features:
            raise ValueError("the acquirer does not have one price for each of its features")
        named = [term.feature for term in self.terms] + [each.feature for each in self.answers]
        named += [*self.costs.always, *(m for group in self.costs.groups for m in group.members)]
        if not all(feature in features for feature in named):
            raise ValueError("the acquirer names a feature that has no price")
        if not len(self.terms) == len(self.centre) == len(self.scale):
            raise ValueError("the acquirer does not scale each of its terms")
        if set(self.positive) != {False, True}:
            raise ValueError("the acquirer lacks a positive or a negative class")

    @property
    def features(self) -> int:
        return len(self.costs.prices)

    @property
    def decides(self) -> bool:
        """Whether the networks themselves say when to stop."""
        return self.kind == "reinforcement"

    @property
    def penalty_range(self) -> tuple[float, float]:
        """From a penalty for a wrong result at which nothing is worth buying, to one far above."""
        prices = self.costs.of_next(self.opening)[self.paid]
        return (2 * float(prices.min()), 1000 * float(prices.mean())) if self.paid else (1.0, 2.0)

    @cached_property
    def opening(self) -> Flags:
        """What everyone is asked first."""
        return self.costs.required | self.costs.free

    @cached_property
    def paid(self) -> list[int]:
        """What is left to choose from after the opening."""
        return np.flatnonzero(~self.opening).tolist()

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.terms, np.array(self.centre), np.array(self.scale))

    @cached_property
    def bits(self) -> Floats:
        """FACT's binary layer, (bits, 2): each bit's term and place value. A yes/no is one bit."""
        bits = [
            (position, 0.5**place if term.shape == "ramp" else 1.0)
            for position, term in enumerate(self.terms)
            if not self.opening[term.feature]
            for place in range(1, 1 + (BITS if term.shape == "ramp" else 1))
        ]
        return np.array(bits, float).reshape(-1, 2)

    @property
    def predictor_layout(self) -> Layout:
        inputs, classes = len(self.terms) + self.features, len(self.positive)
        layout = {
            "first": (inputs, HIDDEN[0]),
            "second": (HIDDEN[0], HIDDEN[1]),
            "third": (HIDDEN[1], HIDDEN[2]),
            "classes": (HIDDEN[2], classes),
            "skip": (inputs, classes),
        }
        if self.kind == "exhaustive":
            layout["decoder"] = (HIDDEN[0], len(self.answers))
        if self.kind == "fact":
            layout["decoder"] = (HIDDEN[0], len(self.bits))
        return layout

    @property
    def q_layout(self) -> Layout:
        """The Q-net reads the hidden layers, what was asked, the doubt left, and the penalty."""
        if self.kind in ("exhaustive", "fact"):
            return {}
        return {
            "q_first": (sum(HIDDEN) + self.features + 3, _Q_HIDDEN),
            "q_gains": (_Q_HIDDEN, self.features),
        }


def weight_count(layout: Layout) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in layout.values())


@dataclass(frozen=True)
class Networks:
    blueprint: Blueprint
    # The predictor's layers, then the Q-net's: each a matrix and its biases, as WEIGHT_TYPE.
    weights: bytes

    def __post_init__(self) -> None:
        count = weight_count(self.blueprint.predictor_layout | self.blueprint.q_layout)
        if len(self.weights) != count * WEIGHT_TYPE.itemsize:
            raise ValueError("the acquirer's weights do not fit its layers")
        if not np.isfinite(np.frombuffer(self.weights, WEIGHT_TYPE)).all():
            raise ValueError("the acquirer's weights are not all numbers")

    def __hash__(self) -> int:
        # Bytes remember their hash, and this is asked for at every round of every test.
        return hash(self.weights)
