"""A flowchart as formulas: a few cells for each step down it, however many nodes it has."""

from collections.abc import Sequence

from costscreen.models.terms import Term
from costscreen.screens.flowchart.nodes import Node, depths
from costscreen.screens.formulas import NEVER, Address, ModelSheet, PersonSheet, Route
from costscreen.screens.screen import ScreeningTest


class FlowchartFormulas:
    """Nodes and items are numbered from 1. An end leads to itself, and has item 0."""

    def __init__(
        self, model: ModelSheet, test: ScreeningTest, nodes: Sequence[Node], first: set[int]
    ) -> None:
        number = {item: at for at, item in enumerate(test.screen.items, 1)}
        self._names = [test.features[item].name for item in number]
        # `items` lists the first items first.
        self._first = len(first)
        self._depth = max(1, *depths(nodes).values())
        questions = [node.question or Term(-1, "blank") for node in nodes]
        yes = [node.yes + 1 if node.question else at for at, node in enumerate(nodes, 1)]
        no = [node.no + 1 if node.question else at for at, node in enumerate(nodes, 1)]
        first_names = (test.features[item].name for item in sorted(first))

        self._asked_first = model.value("Asked first", "".join(f";{name}" for name in first_names))
        self._item_names = model.row("Item", self._names)
        self._item = model.row("Node's item", (number.get(q.feature, 0) for q in questions))
        self._shape = model.row("Question", (question.shape for question in questions))
        self._at = model.row("Compared with", (question.at for question in questions))
        self._yes, self._no = model.row("If yes", yes), model.row("If no", no)
        self._unknown = model.row(
            "If unknown", ((yes if q.if_blank > 0.5 else no)[at] for at, q in enumerate(questions))
        )
        self._risk = model.row("Risk", (node.risk for node in nodes))

    def route(self, work: PersonSheet, codes: Address) -> Route:
        steps = range(1, self._depth + 1)
        nodes = ["1"]
        for step in steps:
            nodes.append(work.step(f"Node after step {step}", self._onward(nodes[-1], codes)))
        items = work.steps(
            (f"Item of step {step}" for step in steps),
            (f"INDEX({self._item},1,{node})" for node in nodes[:-1]),
        )
        rounds = work.steps(
            (f"Round of {name}" for name in self._names),
            (
                "1" if number <= self._first else f"IFERROR(1+MATCH({number},{items},0),{NEVER})"
                for number in range(1, len(self._names) + 1)
            ),
        )
        asked = self._asked_first
        for step in steps:
            item = items[step - 1]
            is_new = f"AND({item}>{self._first},MATCH({item},{items},0)={step})"
            name = f'";"&INDEX({self._item_names},1,{item})'
            asked = work.step(f"Asked by step {step}", f'{asked}&IF({is_new},{name},"")')
        risk = work.step("Risk", f"INDEX({self._risk},1,{nodes[-1]})")
        return Route(rounds, str(NEVER - 1), risk, work.step("Asked", f"MID({asked},2,32000)"))

    def _onward(self, node: str, codes: Address) -> str:
        item, shape, at, yes, no, unknown = (
            f"INDEX({row},1,{node})"
            for row in (self._item, self._shape, self._at, self._yes, self._no, self._unknown)
        )
        code = f"INDEX({codes},1,MAX(1,{item}))"
        is_yes = f'OR(AND({shape}="from",{code}>={at}),AND({shape}="is",{code}={at}))'
        return f"IF(ISNUMBER({code}),IF({is_yes},{yes},{no}),{unknown})"
