"""The nodes of a flowchart, and what follows from the ways through them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Flags, Floats, Share
from costscreen.models.terms import Term, term_values
from costscreen.stats.shapley import shapley_of_rule


@dataclass(frozen=True)
class Node:
    """A question, or without one an end. `yes` and `no` are positions of later nodes."""

    risk: Share
    # A "from", "is" or "blank" term, worth 1 for yes; `if_blank` says where a blank goes.
    question: Term | None = None
    yes: int = 0
    no: int = 0

    @property
    def if_unknown(self) -> int:
        return self.yes if self.question and self.question.if_blank > 0.5 else self.no


def depths(nodes: Sequence[Node]) -> dict[int, int]:
    """The most questions on a way to each node that can be reached."""
    found = {0: 0}
    for at, node in enumerate(nodes):
        if node.question and at in found:
            for onward in (node.yes, node.no):
                found[onward] = max(found.get(onward, 0), found[at] + 1)
    return found


def question_numbers(nodes: Sequence[Node]) -> dict[int, int]:
    """By position. Each branch is numbered to its end before the next, to read as an outline."""
    numbers: dict[int, int] = {}
    waiting = [0]
    while waiting:
        at = waiting.pop()
        if nodes[at].question and at not in numbers:
            numbers[at] = len(numbers) + 1
            waiting += [nodes[at].no, nodes[at].yes]
    return numbers


def shap_of_nodes(nodes: Sequence[Node], values: Floats, weights: Floats) -> Floats:
    shap = np.zeros(values.shape)
    # Each way through is a rule: for each feature on it, who answers so as to stay on it.
    ways: list[tuple[int, dict[int, Flags]]] = [(0, {})]
    while ways:
        at, met = ways.pop()
        node = nodes[at]
        if node.question:
            item, yes = node.question.feature, term_values([node.question], values)[0] > 0.5
            for onward, answers in ((node.yes, yes), (node.no, ~yes)):
                ways.append((onward, met | {item: answers & met.get(item, True)}))
        elif met:
            rule = np.stack(list(met.values()), axis=1)
            shap[:, list(met)] += node.risk * shapley_of_rule(rule, weights)
    return shap
