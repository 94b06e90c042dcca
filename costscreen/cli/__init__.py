"""The command line. A new command is a `Command`, and one more line in COMMANDS."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from costscreen import __version__
from costscreen.cli import deficits, design, editing, practice_data, screening, self_test
from costscreen.cli.console import complain
from costscreen.common.errors import InputError

COMMANDS = {
    "design": design.DESIGN,
    "apply": screening.APPLY,
    "check": screening.CHECK,
    "recommend": screening.RECOMMEND,
    "deficits": deficits.DEFICITS,
    "run": design.RUN,
    "edit": editing.EDIT,
    "export": design.EXPORT,
    "methods": design.METHODS,
    "example": practice_data.EXAMPLE,
    "template": practice_data.TEMPLATE,
    "nhanes": practice_data.NHANES,
    "self-test": self_test.SELF_TEST,
}
BAD_INPUT, CANCELLED = 2, 130
_OVERWRITE = "replace an edited workbook, a different study, or a file that is not our output"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See: {self.prog} --help")


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if _is_for_the_window(given):
            from costscreen import app

            return app.main(given)
        parsed = build_parser().parse_args(given)
        return COMMANDS[parsed.command].run(parsed)
    except InputError as error:
        complain(f"costscreen: {error.with_option}")
        return BAD_INPUT
    except KeyboardInterrupt:
        complain("costscreen: Cancelled.")
        return CANCELLED


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="costscreen",
        description="Find the cheapest set of questions and tests that still finds the frail "
        "residents. With no command, or with a study's file name, it opens the window.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"costscreen {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        about = command.about
        own = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        command.add_arguments(own)
        if command.writes_files:
            own.add_argument("--overwrite", action="store_true", default=False, help=_OVERWRITE)
    return parser


def _is_for_the_window(arguments: Sequence[str]) -> bool:
    if len(arguments) != 1:
        return not arguments
    name = arguments[0]
    return name not in COMMANDS and (name.lower().endswith(".costscreen") or os.path.isfile(name))  # noqa: PTH113
