"""The three questions that the Design step opens with, in the analyst's words."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QWidget

from costscreen.app.session import Session
from costscreen.app.widgets import Label, NumberField, RadioField, column, row

_TIME = re.compile(r"\b(sec(ond)?s?|min(ute)?s?|h(ou)?rs?)\b", re.IGNORECASE)
_NUMBER_WIDTH = 104


class GoalQuestions(QWidget):
    def __init__(self, session: Session, set_goal: Callable[..., None]) -> None:
        """`set_goal` takes a label for Undo, and the changes to the goal."""
        super().__init__()
        self._session = session
        self.medium = RadioField([("Paper: a one-page card", True), ("A computer", False)])
        self.budget = NumberField(if_blank="No limit")
        self.missed = NumberField(0, 99, if_blank="No limit")
        self.medium.edited.connect(session.cards.ask_for)
        self.budget.edited.connect(lambda cost: set_goal("Change the budget", budget=cost))
        self.missed.edited.connect(
            lambda missed: set_goal(
                "Change how many may be missed",
                min_sensitivity=None if missed is None else round(1 - missed / 100, 12),
            )
        )
        self._budget_asks, self._missed_asks = (Label(role="heading", wrap=True) for _ in range(2))
        self._unit, self._rule = Label(wrap=True), Label(role="muted", wrap=True)
        again = Label("Fewer missed means more referred. It needs a new run.", "muted", wrap=True)
        missed = _with_unit(self.missed, Label("in 100"))
        self.setLayout(
            column(
                column(Label("Paper or computer?", "heading"), self.medium, spacing=6),
                column(
                    self._budget_asks, _with_unit(self.budget, self._unit), self._rule, spacing=6
                ),
                column(self._missed_asks, missed, again, spacing=6),
                spacing=18,
            )
        )

    def refresh(self) -> None:
        inputs, cohort = self._session.inputs, self._session.cohort
        goal, unit = inputs.settings.goal, inputs.question.costs.unit
        least = goal.min_sensitivity
        self.medium.put(goal.on_paper)
        self.budget.put(goal.budget)
        self.missed.put(None if least is None else round(100 * (1 - least), 10))
        self._budget_asks.setText(
            "How much time for each resident?"
            if _TIME.search(unit)
            else "How much may each resident's screening cost?"
        )
        who = f" of those who are {cohort.target.positive_name}" if cohort else ""
        self._missed_asks.setText(f"How many{who} may be missed?")
        self._unit.setText(f"{unit}, on average")
        self._rule.setText(
            f"With no limit, the aim is {100 * goal.target:g}% balanced accuracy at least cost."
        )
        for field, asks in ((self.budget, self._budget_asks), (self.missed, self._missed_asks)):
            field.box.setAccessibleName(asks.text())


def _with_unit(field: NumberField, unit: Label) -> QLayout:
    field.setFixedWidth(_NUMBER_WIDTH)
    unit.setMinimumHeight(field.box.sizeHint().height())
    return row(field, (column(unit, None), 1))
