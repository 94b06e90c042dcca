"""Three questions, and under "Advanced" the rest of the goal, the methods and their validation."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from typing import Any, get_args, get_type_hints

from PySide6.QtWidgets import QLayout, QWidget

from costscreen.app.session import Session
from costscreen.app.steps.design.goal_questions import GoalQuestions
from costscreen.app.widgets import (
    Card,
    Field,
    FormLayout,
    Label,
    NumberField,
    Picker,
    TickField,
    button,
    column,
    plain_tip,
    row,
    scrolling,
)
from costscreen.methods.method import Method
from costscreen.methods.options import OptionHelp, OptionValue, options_help
from costscreen.methods.registry import DEFAULT_REFERENCES, METHODS
from costscreen.validation.settings import (
    DISTILLED_FORMS,
    EFFORTS,
    MOST_CARD_ITEMS,
    MOST_FOLDS,
    Goal,
    MethodChoice,
    Settings,
)

_USUAL_TARGET = Goal().target
_GOAL_FIELDS = {field.name for field in fields(Goal)}


class SettingsPanel(Card):
    def __init__(self, session: Session, run_scenarios: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        # The advanced ones, by their names in Goal and Settings.
        self.fields: dict[str, Field] = {}
        self.methods = {
            name: MethodRow(session, method)
            for name, method in METHODS.items()
            if name not in DEFAULT_REFERENCES
        }
        self.questions = GoalQuestions(session, self._set_goal)
        self.advanced = button("", self.refresh, "link")
        self.advanced.setCheckable(True)
        self.scenarios = button("Run the paper's 12 scenarios", run_scenarios, "link")
        self.scenarios.setToolTip("Three classifiers, each with four sets of free features.")
        self.usual = button("Back to the usual methods", self._usual_methods, "link")
        rows = [row for name, row in self.methods.items() if not METHODS[name].reference]
        yardsticks = [row for row in self.methods.values() if row not in rows]
        advanced = column(
            _section("Goal", self._goal_form()),
            _section("Methods", column(*rows, self.scenarios, self.usual, spacing=1)),
            _section("Form of the test", self._test_form()),
            _section("Validation", self._validation_form()),
            _section("Yardsticks", self._yardstick_form(), column(*yardsticks, spacing=1)),
            spacing=14,
        )
        self._advanced = QWidget()
        self._advanced.setLayout(advanced)
        content = column(self.questions, self.advanced, self._advanced, None, spacing=14)
        content.setContentsMargins(12, 8, 8, 8)
        self._area = scrolling(content)
        self.body.setContentsMargins(2, 2, 2, 2)
        self.body.addWidget(self._area)
        self.setFixedWidth(max(276, 16 * self.fontMetrics().height()))

    def refresh(self) -> None:
        inputs = self._session.inputs
        settings = inputs.settings
        self.questions.refresh()
        opened, goal = self.advanced.isChecked(), settings.goal
        self.advanced.setText("▾ Advanced" if opened else "▸ Advanced")
        self._advanced.setVisible(opened)
        for name, field in self.fields.items():
            value = getattr(goal if name in _GOAL_FIELDS else settings, name)
            unstated = name == "target" and not goal.target_stated and value == _USUAL_TARGET
            field.put(None if unstated else value)  # type: ignore[arg-type]
        for method in self.methods.values():
            method.refresh()
        self.fields["target"].setEnabled(goal.budget is None or goal.target_stated)
        self.fields["hold_out_facilities"].setEnabled(
            bool(inputs.question.facility_column) or settings.hold_out_facilities
        )
        self.usual.setVisible(any(choice.variant for choice in settings.methods))

    def commit(self) -> bool:
        """Take in what is still being typed. If it will not do, go to it and return False."""
        for field in self.findChildren(NumberField):
            field.commit()
            if field.fault.text() and field.isEnabled() and field.isVisibleTo(self):
                self._area.ensureWidgetVisible(field)
                field.setFocus()
                return False
        return True

    def _goal_form(self) -> FormLayout:
        return self._form(
            (
                "target",
                "Target accuracy",
                NumberField(0.01, 1, share=True, if_blank=f"{100 * _USUAL_TARGET:g}"),
                "The balanced accuracy that is good enough. A budget takes its place. Once you "
                "type one, a card that falls short gives way to a test that reaches it.",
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

    def _test_form(self) -> FormLayout:
        return self._form(
            (
                "max_items",
                "Most items",
                NumberField(1, MOST_CARD_ITEMS, whole=True),
                "The most items on a card, free ones included.",
            ),
            (
                "score_cards",
                "A card from every method",
                TickField("A card from every method"),
                "Also make a card from each method's items, and choose among the cards.",
            ),
            (
                "distil_to",
                "Distil into",
                _picker(DISTILLED_FORMS),
                "What a test that Excel cannot hold is turned into. It is validated in that form.",
            ),
        )

    def _validation_form(self) -> FormLayout:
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

    def _yardstick_form(self) -> FormLayout:
        titles = ", ".join(METHODS[name].title for name in DEFAULT_REFERENCES)
        caption = "The usual yardsticks"
        return self._form(("references", caption, TickField(caption), f"Drawn in grey: {titles}."))

    def _form(self, *rows: tuple[str, str, Field, str]) -> FormLayout:
        form = FormLayout(self.fontMetrics().horizontalAdvance("Cost of a referral") + 10)
        for name, label, field, explanation in rows:
            self.fields[name] = field
            field.edited.connect(
                lambda value, name=name, label=label: self._set(name, label, value)
            )
            form.add(label, field, explanation)
        return form

    def _set(self, name: str, caption: str, value: object) -> None:
        label = f"Change “{caption}”"
        if name == "target":
            self._set_goal(label, target=value or _USUAL_TARGET, target_stated=value is not None)
        elif name in _GOAL_FIELDS:
            self._set_goal(label, **{name: value})
        else:
            self._session.edit_settings(label, **{name: value})

    def _set_goal(self, label: str, **changes: Any) -> None:
        study = self._session.study
        if study.current and changes.keys() & {"budget", "target"}:
            # A new goal asks for a new choice.
            study = study.with_pick(None)
        settings = study.inputs.settings
        settings = replace(settings, goal=replace(settings.goal, **changes))
        self._session.edit(label, replace(study, inputs=replace(study.inputs, settings=settings)))

    def _usual_methods(self) -> None:
        usual, goal = Settings(), self._session.inputs.settings.goal
        goal = replace(goal, on_paper=usual.goal.on_paper)
        self._session.edit_settings("Change the methods", methods=usual.methods, goal=goal)


class MethodRow(QWidget):
    """A method's tick box, with a form made from its options."""

    def __init__(self, session: Session, method: Method) -> None:
        super().__init__()
        self._session, self._method = session, method
        self._obstacle: tuple[object, str | None] = (None, None)
        self.tick = TickField(method.title)
        self.tick.setMinimumWidth(60)
        self.tick.edited.connect(self._use)
        self.toggle = button("Options", self.refresh, "link")
        self.toggle.setCheckable(True)
        self.toggle.setAccessibleName(f"Options of {method.title}")
        self.fields: dict[str, Field] = {}
        form, types = FormLayout(), get_type_hints(method.options)
        form.setContentsMargins(22, 2, 0, 6)
        form.setRowWrapPolicy(FormLayout.RowWrapPolicy.WrapLongRows)
        self._about = options_help(method.options)
        for name, about in self._about.items():
            self.fields[name] = field = _field_for(types[name], about)
            field.setMinimumWidth(150 if isinstance(field, Picker) else 60)
            field.edited.connect(lambda value, name=name: self._set_option(name, value))
            form.add(about.label, field, about.explanation)
        self._options = QWidget()
        self._options.setLayout(form)
        for part in (self.tick, self.toggle):
            part.setFixedHeight(self.fontMetrics().height() + 7)
        self.setLayout(
            column(row((self.tick, 1), self.toggle, spacing=0), self._options, spacing=0)
        )

    def refresh(self) -> None:
        method, cohort, own = self._method, self._session.cohort, self._own_choices()
        if cohort is not self._obstacle[0]:
            self._obstacle = (cohort, None if cohort is None else method.obstacle(cohort))
        obstacle = self._obstacle[1]
        self.tick.put(bool(own))
        self.tick.setEnabled(bool(own) or not obstacle)
        self.tick.setToolTip(
            plain_tip(f"It cannot run: {obstacle}" if obstacle else method.summary)
        )
        self.toggle.setVisible(bool(own and self.fields))
        self.toggle.setEnabled(len(own) == 1)
        self.toggle.setText("Options" if len(own) < 2 else f"\u00d7 {len(own)}")
        self._options.setVisible(len(own) == 1 and self.toggle.isChecked())
        defaults = method.options()
        for name, field in self.fields.items():
            value: Any = (own[0].options if own else {}).get(name, getattr(defaults, name))
            if value == 0 and self._about[name].zero:
                value = None
            field.put(value)

    def _own_choices(self) -> list[MethodChoice]:
        choices = self._session.inputs.settings.methods
        return [choice for choice in choices if choice.method == self._method.name]

    def _use(self, used: bool) -> None:
        name, choices = self._method.name, self._session.inputs.settings.methods
        others = tuple(choice for choice in choices if choice.method != name)
        methods = (*others, MethodChoice(name)) if used else others
        self._session.edit_settings("Change the methods", methods=methods)

    def _set_option(self, name: str, value: OptionValue) -> None:
        if value is None and self._about[name].zero:
            value = 0

        def changed(choice: MethodChoice) -> MethodChoice:
            options = {**choice.options, name: value}
            if value == getattr(self._method.options(), name):
                del options[name]
            return replace(choice, options=options)

        own, choices = self._own_choices(), self._session.inputs.settings.methods
        methods = tuple(changed(choice) if choice in own else choice for choice in choices)
        self._session.edit_settings("Change a method's options", methods=methods)


def _picker(values: Iterable[str]) -> Picker:
    return Picker("", choices=[(value.capitalize(), value) for value in values])


def _section(title: str, *parts: QLayout | QWidget) -> QLayout:
    return column(Label(title, "heading"), *parts, spacing=5)


def _field_for(kind: Any, about: OptionHelp) -> Field:
    if about.choices is not None:
        return Picker(
            about.label, choices=[(words, value) for value, words in about.choices.items()]
        )
    if kind is bool:
        return TickField(about.label)
    kinds = get_args(kind) or (kind,)
    if_blank = "Not set" if type(None) in kinds else about.zero
    return NumberField(about.low, about.high, whole=int in kinds, if_blank=if_blank)
