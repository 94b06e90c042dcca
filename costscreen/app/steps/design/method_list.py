"""A tick box for each method in the registry, each with a form made from its options."""

from dataclasses import replace
from typing import Any, get_args, get_type_hints

from PySide6.QtWidgets import QWidget

from costscreen.app.session import Session
from costscreen.app.widgets import (
    Field,
    Form,
    NumberField,
    Picker,
    TickField,
    button,
    column,
    plain_tip,
    row,
)
from costscreen.methods.method import Method
from costscreen.methods.options import OptionHelp, OptionValue, options_help
from costscreen.validation.settings import MethodChoice


class MethodRow(QWidget):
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
        form, types = Form(), get_type_hints(method.options)
        form.setContentsMargins(22, 2, 0, 6)
        form.setRowWrapPolicy(Form.RowWrapPolicy.WrapLongRows)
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
