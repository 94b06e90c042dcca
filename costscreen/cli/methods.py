"""List the methods, and the options that --set can change."""

import argparse
import textwrap

from costscreen.cli.console import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these methods")


def run(arguments: argparse.Namespace) -> int:
    from costscreen.methods.options import describe
    from costscreen.methods.registry import DEFAULT_METHODS, METHODS, find_method

    for method in [find_method(name) for name in arguments.names or METHODS]:
        role = " (a reference)" * method.reference + " (a default)" * (
            method.name in DEFAULT_METHODS
        )
        say(f"{method.name}: {method.title}{role}")
        _paragraph(method.summary, 2)
        for name, about in describe(method.options).items():
            default = getattr(method.options(), name)
            shown = "null" if default is None else str(default).lower()
            say(f"  --set {method.name}.{name}={shown}")
            allowed = f" One of: {', '.join(about.choices)}." if about.choices else ""
            if about.low is not None:
                allowed = (
                    f" From {about.low:g}{'' if about.high is None else f' to {about.high:g}'}."
                )
            _paragraph(f"{about.label}. {about.explanation}{allowed}", 6)
        say()
    return 0


def _paragraph(text: str, indent: int) -> None:
    say(textwrap.indent(textwrap.fill(text, 98 - indent), " " * indent))
