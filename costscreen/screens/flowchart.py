"""Follow yes/no questions down to a risk."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from costscreen.common.arrays import Flags, Floats, Ints
from costscreen.models.terms import Term, pack, weighted_sums
from costscreen.screens.screen import Known, Screen


@dataclass(frozen=True)
class Node:
    """A question, or without one an end. `yes` and `no` are positions of later nodes."""

    risk: float
    # A "from", "is" or "blank" term, worth 1 for yes; `if_blank` says where a blank goes.
    question: Term | None = None
    yes: int = 0
    no: int = 0


@dataclass(frozen=True)
class Flowchart(Screen):
    """Everyone is asked `first_items`; any other item is collected when a question needs it."""

    nodes: tuple[Node, ...]
    first_items: tuple[int, ...] = ()

    @property
    def items(self) -> tuple[int, ...]:
        questioned = (node.question.feature for node in self.nodes if node.question)
        return tuple(dict.fromkeys((*self.first_items, *questioned)))

    def next_items(self, known: Known) -> Flags:
        request = np.zeros(known.asked.shape, bool)
        request[:, list(self.first_items)] = True
        request &= ~known.asked
        feature = self._routes[0, self.node_reached(known)]
        going_on = np.flatnonzero((feature >= 0) & ~request.any(axis=1))
        request[going_on, feature[going_on]] = True
        return request

    def risk(self, known: Known) -> Floats:
        return np.array([node.risk for node in self.nodes])[self.node_reached(known)]

    def node_reached(self, known: Known) -> Ints:
        """Where each person stands: at an end, or at a question that has not been asked."""
        feature, yes, no = self._routes
        node = np.zeros(len(known.asked), np.int64)
        people = np.arange(len(node))
        while True:
            moves = (feature[node] >= 0) & known.asked[people, feature[node]]
            if not moves.any():
                return node
            answer = weighted_sums(self._questions, self._own_question, node, known.values)
            node = np.where(moves, np.where(answer > 0.5, yes[node], no[node]), node)

    @cached_property
    def _routes(self) -> Ints:
        return np.array(
            [(n.question.feature if n.question else -1, n.yes, n.no) for n in self.nodes]
        ).T

    @cached_property
    def _questions(self) -> Floats:
        return pack([node.question or Term(0, "blank") for node in self.nodes])

    @cached_property
    def _own_question(self) -> Floats:
        return np.eye(len(self.nodes))
