"""Follow yes/no questions down to a risk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta

from costscreen.common.phrases import counted, percent
from costscreen.common.sections import Block, TextTable
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.terms import Term, pack, weighted_sums
from costscreen.screens.flowchart.formulas import FlowchartFormulas
from costscreen.screens.flowchart.nodes import Node, depths, question_numbers, shap_of_nodes
from costscreen.screens.form import QUESTION_HEADINGS, Form, NumberedQuestion, Way
from costscreen.screens.formulas import ModelSheet, RouteFormulas
from costscreen.screens.integrity import check_positions, check_term, need
from costscreen.screens.screen import (
    Known,
    PrintableScreen,
    Round,
    ScreeningTest,
    ShapValues,
    everyone_then_as_needed,
)
from costscreen.screens.wording import Result, cutoff_sentence, question_words, result_words

MOST_NODES = 4096


@dataclass(frozen=True)
class Flowchart(PrintableScreen):
    """Everyone is asked `first_items`; any other item is collected when a question needs it."""

    nodes: Annotated[tuple[Node, ...], Meta(min_length=1, max_length=MOST_NODES)]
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

    @property
    def summary(self) -> str:
        questions = counted(len(question_numbers(self.nodes)), "question")
        return f"A flowchart of {questions} on {counted(len(self.items), 'item')}"

    def rounds(self, test: ScreeningTest) -> tuple[Round, ...]:
        return everyone_then_as_needed(tuple(dict.fromkeys(self.first_items)), self.items)

    def rule_sentences(self, test: ScreeningTest) -> tuple[str, ...]:
        return (
            "Follow the questions from the first until one ends in a risk.",
            cutoff_sentence(test.target, test.cutoff),
        )

    def check(self, features: int) -> None:
        check_positions(self.first_items, features, "the first round")
        for at, node in enumerate(self.nodes):
            where = f"the node at position {at}"
            # Leading only to later nodes rules out a cycle.
            first = at + 1 if node.question else 0
            onward = first <= min(node.yes, node.no) and max(node.yes, node.no) < len(self.nodes)
            need(onward, f"{where} does not lead to later nodes")
            if node.question:
                check_term(node.question, features, where)
                need(node.question.shape != "ramp", f"{where} is not a yes or no question")

    def renumbered(self, positions: Sequence[int]) -> "Flowchart":
        nodes = (
            replace(node, question=node.question and node.question.renumbered(positions))
            for node in self.nodes
        )
        return Flowchart(tuple(nodes), tuple(positions[item] for item in self.first_items))

    def form(self, test: ScreeningTest) -> Form:
        numbers, depth = question_numbers(self.nodes), depths(self.nodes)

        def way(at: int) -> Way:
            if at in numbers:
                return Way(f"Go to {numbers[at]}")
            risk = self.nodes[at].risk
            result = Result(risk >= test.cutoff)
            words = result_words(test.target, result)
            return Way(f"Stop: {words} (risk\u00a0{percent(risk)})", result)

        def question(at: int) -> NumberedQuestion:
            node = self.nodes[at]
            assert node.question
            words = question_words(node.question, test.features[node.question.feature])
            yes = node.if_unknown if node.question.shape == "blank" else node.yes
            ways = way(yes), way(node.no), way(node.if_unknown)
            return NumberedQuestion(numbers[at], words, depth[at], ways)

        return Form(
            "Start at question 1 and follow the answers.",
            first=tuple(test.features[item] for item in dict.fromkeys(self.first_items)),
            questions=tuple(map(question, numbers)),
            only_way=None if numbers else way(0),
        )

    def full_model(self, test: ScreeningTest) -> tuple[Block, ...]:
        return (TextTable("The flowchart", QUESTION_HEADINGS, self.form(test).question_rows()),)

    def formulas(self, test: ScreeningTest, model: ModelSheet) -> RouteFormulas:
        return FlowchartFormulas(model, test, self.nodes, set(self.first_items)).route

    def shap_values(self, test: ScreeningTest, values: Floats, weights: Floats) -> ShapValues:
        return ShapValues(shap_of_nodes(self.nodes, values, weights), "risk")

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
