"""The methods to run, from their names and from options such as "genetic.classifier"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from costscreen.common.errors import InputError
from costscreen.methods.options import OptionValue, parse_options
from costscreen.methods.registry import DEFAULT_METHODS, find_method
from costscreen.validation import MethodChoice, paper_scenarios


def method_choices(
    names: Sequence[str], options: Mapping[str, OptionValue], scenarios: bool
) -> tuple[MethodChoice, ...]:
    choices = list(paper_scenarios()) if scenarios else []
    for name in names or (() if scenarios else DEFAULT_METHODS):
        method = find_method(name).name
        if all(choice.method != method for choice in choices):
            choices.append(MethodChoice(method))
    for key, value in options.items():
        name, dot, option = key.partition(".")
        if not dot:
            raise InputError(f"'{key}' names no method. Write it as METHOD.OPTION=VALUE.")
        owner, option = find_method(name), option.strip().replace("-", "_")
        parsed = getattr(parse_options(owner.name, owner.options, {option: value}), option)
        theirs = [at for at, choice in enumerate(choices) if choice.method == owner.name]
        if not theirs:
            raise InputError(
                f"{key} is set, but {owner.name} is not run. Add --method {owner.name}."
            )
        for at in theirs:
            if choices[at].variant and option in paper_scenarios()[0].options:
                raise InputError(f"The paper's scenarios each set {key}. Leave one of the two out.")
            choices[at] = replace(choices[at], options=choices[at].options | {option: parsed})
    return tuple(choices)
