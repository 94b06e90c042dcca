"""A method's options are a frozen dataclass. The window's form and `--set` are derived from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

import msgspec

from costscreen.common.errors import InputError

T = TypeVar("T")
OptionValue = bool | int | float | str | None


@dataclass(frozen=True)
class OptionHelp:
    label: str
    explanation: str
    # Each allowed value, with its name in the analyst's words.
    choices: Mapping[str, str] | None = None
    low: float | None = None
    high: float | None = None
    # What 0 means, where it is not an amount. The window shows these words in an empty field.
    zero: str = ""


@dataclass(frozen=True)
class NoOptions:
    pass


def option(default: T, label: str, explanation: str, **limits: Any) -> T:
    """A field of type bool, int, float, `float | None` or str. `limits` are as in OptionHelp."""
    return field(default=default, metadata={"help": OptionHelp(label, explanation, **limits)})


def options_help(options: type) -> dict[str, OptionHelp]:
    return {each.name: each.metadata["help"] for each in fields(options)}


def parse_options(method: str, options: type[T], given: Mapping[str, OptionValue]) -> T:
    """Options from values or their text, checked against their limits."""
    known = options_help(options)
    types = {each.name: each.type for each in fields(options)}  # type: ignore[arg-type]
    values = {}
    for name, value in given.items():
        if name not in known:
            offered = ", ".join(known) or "none"
            raise InputError(f"{method} has no option '{name}'. Its options are: {offered}.")
        about = known[name]
        try:
            values[name] = msgspec.convert(value, types[name], strict=False)
            valid = _within(values[name], about)
        except msgspec.ValidationError:
            valid = False
        if not valid:
            allowed = _allowed(types[name], about)
            raise InputError(f"{method}.{name} cannot be '{value}'. Give {allowed}.")
    return options(**values)


def _within(value: Any, about: OptionHelp) -> bool:
    if about.choices is not None:
        return value in about.choices
    if value is None:
        return True
    return (about.low is None or value >= about.low) and (about.high is None or value <= about.high)


def _allowed(kind: object, about: OptionHelp) -> str:
    if about.choices is not None:
        return "one of " + ", ".join(about.choices)
    if kind is bool:
        return "true or false"
    if kind is str:
        return "text"
    number = "a whole number" if kind is int else "a number"
    if about.low is None:
        return number if about.high is None else f"{number} up to {about.high:.15g}"
    upper = "" if about.high is None else f" to {about.high:.15g}"
    return f"{number} from {about.low:.15g}{upper}"
