"""The command that edits, words and names a study's card."""

import argparse
from typing import TYPE_CHECKING, Any

from costscreen.cli.console import Command
from costscreen.cli.design import show_design
from costscreen.common.errors import InputError

if TYPE_CHECKING:
    from costscreen.api import CardEdit

_WORDING = ("if_positive", "if_negative", "paper_size")


class _InOrder(argparse.Action):
    """Edits are made in the order given, whatever their kind."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: str | None = None) -> None:
        namespace.edits = [*namespace.edits, (self.dest, *values)]


def _edit_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(edits=[])
    add = parser.add_argument
    add("study", metavar="STUDY", help="a .costscreen file; it is saved with the changes")
    add("--test", metavar="NAME", help="begin from a kept test, in place of the chosen one")
    add("--name", metavar="NAME", help="keep the result under this name, which the form bears")
    add("--out", metavar="DIR", help="also export it to this folder")
    add = parser.add_argument_group("edits, which are validated on the run's records").add_argument
    add("--drop", action=_InOrder, nargs=1, metavar="ITEM")
    add("--move", action=_InOrder, nargs=2, metavar=("ITEM", "LINE"), help="1 is the first line")
    add("--limits", action=_InOrder, nargs="+", metavar=("ITEM", "N"), help="where its bands begin")
    add = parser.add_argument_group("wording, which changes no result").add_argument
    add("--ask", action="append", nargs=2, default=[], metavar=("ITEM", "QUESTION"))
    add("--reword", action="append", nargs=3, default=[], metavar=("ITEM", "ANSWER", "WORDS"))
    add("--if-positive", metavar="TEXT", help="what to do next for someone who is referred")
    add("--if-negative", metavar="TEXT", help="and for someone who is not")
    add("--paper-size", choices=("A4", "Letter"), type=str.capitalize)


def _edit(arguments: argparse.Namespace) -> int:
    from costscreen.api import edit_study

    given = vars(arguments)
    design = edit_study(
        arguments.study,
        [_card_edit(*each) for each in arguments.edits],
        test=arguments.test,
        name=arguments.name,
        texts=[*((item, "", text) for item, text in arguments.ask), *arguments.reword],
        out=arguments.out,
        overwrite=arguments.overwrite,
        **{name: given[name] for name in _WORDING if given[name] is not None},
    )
    show_design(design)
    return 0


def _card_edit(action: str, item: str, *numbers: str) -> "CardEdit":
    from costscreen.api import CardEdit

    try:
        if action == "move":
            return CardEdit("move", item, place=int(numbers[0]))
        if action == "limits":
            return CardEdit("limits", item, limits=tuple(map(float, numbers)))
    except ValueError as error:
        raise InputError(f'--{action} takes an item, then numbers: "{item}" 1.') from error
    return CardEdit("drop", item)


EDIT = Command("Edit, word or name a saved study's card.", _edit_arguments, _edit)
