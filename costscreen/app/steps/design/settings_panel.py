"""The goal, the methods and how they are validated."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace

from PySide6.QtWidgets import QLayout, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.design.method_list import MethodRow
from costscreen.app.widgets import (
    Card,
    Field,
    Form,
    Label,
    NumberField,
    Picker,
    TickField,
    button,
    column,
    scrolling,
)
from costscreen.methods.registry import DEFAULT_REFERENCES, METHODS
from costscreen.validation.settings import DISTILLED_FORMS, EFFORTS, MOST_FOLDS, Goal, Settings

_GOAL_FIELDS = {field.name for field in fields(Goal)}


class SettingsPanel(Card):
    def __init__(self, session: Session, run_scenarios: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        # By their names in Goal and Settings.
        self.fields: dict[str, Field] = {}
        self.methods = {
            name: MethodRow(session, method)
            for name, method in METHODS.items()
            if name not in DEFAULT_REFERENCES
        }
        self._cost_heading = Label(role="muted", wrap=True)
        self.scenarios = button("Run the paper's 12 scenarios", run_scenarios, "link")
        self.scenarios.setToolTip("Three classifiers, each with four sets of free features.")
        self.usual = button("Back to the usual methods", self._usual_methods, "link")
        rows = [row for name, row in self.methods.items() if not METHODS[name].reference]
        yardsticks = [row for row in self.methods.values() if row not in rows]
        content = column(
            _section("Goal", self._goal_form(), self._cost_heading),
            _section("Methods", column(*rows, self.scenarios, self.usual, spacing=1)),
            _section("Form of the test", self._test_form()),
            _section("Validation", self._validation_form()),
            _section("Yardsticks", self._yardstick_form(), column(*yardsticks, spacing=1)),
            None,
            spacing=14,
        )
        content.setContentsMargins(12, 8, 8, 8)
        self._area = scrolling(content)
        self.body.setContentsMargins(2, 2, 2, 2)
        self.body.addWidget(self._area)
        self.setFixedWidth(max(276, 16 * self.fontMetrics().height()))

    def refresh(self) -> None:
        inputs = self._session.inputs
        settings = inputs.settings
        for name, field in self.fields.items():
            field.put(getattr(settings.goal if name in _GOAL_FIELDS else settings, name))
        for row in self.methods.values():
            row.refresh()
        self.fields["target"].setEnabled(settings.goal.budget is None)
        self.fields["hold_out_facilities"].setEnabled(
            bool(inputs.question.facility_column) or settings.hold_out_facilities
        )
        self.usual.setVisible(any(choice.variant for choice in settings.methods))
        rule = "The cheapest test that reaches the target wins."
        if settings.goal.budget is not None:
            rule = "The best test within the budget wins."
        self._cost_heading.setText(f"{rule} Costs are in {inputs.question.costs.unit}.")

    def commit(self) -> bool:
        """Take in what is still being typed. If it will not do, go to it and return False."""
        for field in self.findChildren(NumberField):
            field.commit()
            if field.fault.text() and field.isEnabled() and field.isVisibleTo(self):
                self._area.ensureWidgetVisible(field)
                field.setFocus()
                return False
        return True

    def _goal_form(self) -> Form:
        return self._form(
            (
                "target",
                "Target accuracy",
                NumberField(0.01, 1, share=True),
                "The balanced accuracy that is good enough. A budget takes its place.",
            ),
            (
                "budget",
                "Budget a person",
                NumberField(if_blank="None"),
                "The most that the test may cost on average.",
            ),
            (
                "min_sensitivity",
                "Min. sensitivity",
                NumberField(0.01, 1, share=True, if_blank="None"),
                "The share of positive people that the test must find in new people. It moves "
                "every cut-off, so it needs a new run.",
            ),
            (
                "cap",
                "Cap on anyone",
                NumberField(if_blank="None"),
                "The most that any one person may cost. It needs a new run.",
            ),
            (
                "referral_cost",
                "Cost of a referral",
                NumberField(0.001, if_blank="The other items"),
                "What it costs to assess someone who is referred. The saving counts it.",
            ),
        )

    def _test_form(self) -> Form:
        return self._form(
            (
                "score_cards",
                "Whole-number score card",
                TickField("Whole-number score card"),
                "Round each test to points that can be added up on paper, and validate it so.",
            ),
            (
                "distil_to",
                "Distil into",
                _picker(DISTILLED_FORMS),
                "What a test that Excel cannot hold is turned into. It is validated in that form.",
            ),
        )

    def _validation_form(self) -> Form:
        return self._form(
            (
                "effort",
                "Effort",
                _picker(EFFORTS),
                "How long each method searches or trains. Quick is for a first look.",
            ),
            (
                "folds",
                "Folds",
                NumberField(2, MOST_FOLDS, whole=True),
                "Each fold of people is tested by a design that never saw them.",
            ),
            (
                "seed",
                "Seed",
                NumberField(0, 2**32 - 1, whole=True),
                "The same seed gives the same results.",
            ),
            (
                "hold_out_facilities",
                "Hold out whole facilities",
                TickField("Hold out whole facilities"),
                "See how a test does in a home that it has never met. It needs a facility column.",
            ),
        )

    def _yardstick_form(self) -> Form:
        titles = ", ".join(METHODS[name].title for name in DEFAULT_REFERENCES)
        caption = "The usual yardsticks"
        return self._form(("references", caption, TickField(caption), f"Drawn in grey: {titles}."))

    def _form(self, *rows: tuple[str, str, Field, str]) -> Form:
        form = Form(self.fontMetrics().horizontalAdvance("Budget a person") + 10)
        for name, label, field, explanation in rows:
            self.fields[name] = field
            field.edited.connect(
                lambda value, name=name, label=label: self._set(name, label, value)
            )
            form.add(label, field, explanation)
        return form

    def _set(self, name: str, label: str, value: object) -> None:
        session, study = self._session, self._session.study
        settings, change = study.inputs.settings, {name: value}
        if name in _GOAL_FIELDS:
            change = {"goal": replace(settings.goal, **change)}  # type: ignore[arg-type]
        if name in ("budget", "target") and study.current:
            # A new goal asks for a new choice.
            study = study.with_pick(None)
        inputs = replace(study.inputs, settings=replace(settings, **change))  # type: ignore[arg-type]
        session.edit(f"Change “{label}”", replace(study, inputs=inputs))

    def _usual_methods(self) -> None:
        self._session.edit_settings("Change the methods", methods=Settings().methods)


def _picker(values: Iterable[str]) -> Picker:
    return Picker("", choices=[(value.capitalize(), value) for value in values])


def _section(title: str, *parts: QLayout | QWidget) -> QLayout:
    return column(Label(title, "heading"), *parts, spacing=5)
