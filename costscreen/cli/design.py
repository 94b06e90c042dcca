"""The commands that design a test, run or export a saved study, and list the methods."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from costscreen.cli.console import Command, Console, say, say_written
from costscreen.cli.reading_options import (
    add_answer_options,
    add_file_options,
    add_row_options,
    answer_keywords,
    import_plan,
    missing_codes,
    pairs,
)

if TYPE_CHECKING:
    from costscreen.api import Design

# A heading and its answers may have equals signs too: "Aid (1=stick)=ordered:<=1|2".
_BEFORE_A_TYPE = r"=(?=\s*[A-Za-z_/-]+\s*(?::|$))"


def _design_arguments(parser: argparse.ArgumentParser) -> None:
    # What is not given is left out, so that each default is stated once, in `costscreen.design`.
    parser.argument_default = argparse.SUPPRESS
    add = parser.add_argument
    add("records", metavar="RECORDS", help="a CSV, Excel, SPSS, Stata or SAS file")
    add(
        "--costs",
        metavar="SHEET",
        help="the candidate features and their costs (default: all, at 1)",
    )
    add("--unit", metavar="NAME", help="what costs are in, such as minutes")
    _add_output_options(parser)

    add = parser.add_argument_group("what the test should find").add_argument
    add("--outcome", metavar="COLUMN")
    add("--positive", action="append", metavar="VALUE", help="an answer of the outcome to find")
    add("--index-above", type=float, metavar="CUT-OFF", help="a frailty index, such as 0.21")

    add = parser.add_argument_group("choosing the test").add_argument
    add("--budget", type=float, metavar="COST", help="the mean cost a person")
    add("--target", type=float, metavar="P", help="enough balanced accuracy, with no budget")
    add("--min-sensitivity", type=float, metavar="P", help="then the most specific test wins")
    add("--cap", type=float, metavar="COST", help="the most that any one person may cost")
    add(
        "--referral-cost",
        type=float,
        metavar="COST",
        help="of assessing someone referred, for the saving",
    )

    add = parser.add_argument_group("methods (see: costscreen methods)").add_argument
    add("--method", dest="methods", action="append", metavar="NAME")
    add("--set", action="append", metavar="METHOD.OPTION=VALUE")
    add("--paper-scenarios", action="store_true", help="the frailty paper's twelve genetic runs")
    add("--effort", metavar="LEVEL", help="quick, standard or thorough")
    add("--points", action="store_true", help="make a card from each method's items")
    add("--max-items", type=int, metavar="N", help="the most items on a card (default: 15)")
    add("--distil-to", metavar="FORM", help="staged or flowchart, for what Excel cannot hold")
    add("--no-references", dest="references", action="store_false", help="skip the yardsticks")

    add = parser.add_argument_group("validation").add_argument
    add("--id", dest="id_column", metavar="COLUMN", help="the resident's number")
    add("--facility", dest="facility_column", metavar="COLUMN", help="the home")
    add("--hold-out-facilities", action="store_true", help="test in homes that were not seen")
    add("--keep-copies", action="store_true", help="keep copies of a row, as one person")
    add("--folds", type=int, metavar="N")
    add("--seed", type=int, metavar="N")

    add = parser.add_argument_group("what the columns hold").add_argument
    add(
        "--preset",
        dest="presets",
        action="append",
        metavar="NAME",
        help="ACFI, eFI, AN-ACC or auto: sets types, and any costs and outcome not given",
    )
    add("--mapping", metavar="FILE", help="a column mapping saved from the window, as a preset")
    add("--codebook", metavar="FILE|SHEET", help="labels and codes for the columns")
    add(
        "--type",
        action="append",
        metavar="COLUMN=TYPE",
        help="number, yes-no, ticks, category, identifier or date; or with its answers or range: "
        '"ordered:Low|Mid|High", "yes-no:2|1", "number:0|200"',
    )
    add_file_options(parser)
    add_row_options(parser)


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the results")
    parser.add_argument("--save-study", metavar="FILE.costscreen", help="also save the study")


def _design(arguments: argparse.Namespace) -> int:
    given = vars(arguments)
    options = pairs(given.get("set", ()), "--set", "METHOD.OPTION=VALUE")
    types = pairs(given.get("type", ()), "--type", "COLUMN=TYPE", _BEFORE_A_TYPE)

    import inspect

    from costscreen.api import design

    known = inspect.signature(design).parameters
    keywords = {name: value for name, value in given.items() if name in known}
    keywords |= {
        "records": import_plan(arguments.records, arguments),
        "options": options,
        "types": types,
        "missing": missing_codes(arguments),
        **answer_keywords(arguments),
    }
    with Console() as console:
        designed = design(**keywords, watcher=console)
    show_design(designed)
    return 0


def show_design(design: "Design") -> None:
    say(f"\n{design}\n")
    if design.form_warning:
        say(f"- {design.form_warning}")
    say_written(design.files)


def _run_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", metavar="STUDY", help="a .costscreen file")
    _add_output_options(parser)
    add("--run", type=int, metavar="N", help="which of its runs, from 1 (default: the one on show)")
    add("--records", metavar="FILE", help="where the records are now")
    add("--accept-changes", action="store_true", help="run even if the records have changed")
    add_answer_options(parser)


def _run(arguments: argparse.Namespace) -> int:
    from costscreen.api import repeat

    with Console() as console:
        designed = repeat(
            arguments.study,
            run=arguments.run,
            records=arguments.records,
            accept_changes=arguments.accept_changes,
            out=arguments.out,
            save_study=arguments.save_study,
            overwrite=arguments.overwrite,
            watcher=console,
            **answer_keywords(arguments),
        )
    show_design(designed)
    return 0


def _export_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", help="a .costscreen file")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the results")
    parser.add_argument("--test", metavar="NAME", help="a kept test, in place of the chosen one")


def _export(arguments: argparse.Namespace) -> int:
    from costscreen.api import export_study

    design = export_study(arguments.study, arguments.out, arguments.overwrite, arguments.test)
    for note in design.notes:
        say(f"- {note}")
    show_design(design)
    return 0


def _methods_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these methods")


def _methods(arguments: argparse.Namespace) -> int:
    from costscreen.methods.options import options_help
    from costscreen.methods.registry import DEFAULT_METHODS, METHODS, find_method

    for method in [find_method(name) for name in arguments.names or METHODS]:
        role = " (a reference)" if method.reference else ""
        role += " (a default)" if method.name in DEFAULT_METHODS else ""
        say(f"{method.name}: {method.title}{role}")
        _paragraph(method.summary, 2)
        for name, about in options_help(method.options).items():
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


DESIGN = Command(
    "Design screening tests from records, validate them, and export the chosen one.",
    _design_arguments,
    _design,
)
RUN = Command(
    "Run a saved study again, exactly, and export its test.",
    _run_arguments,
    _run,
)
EXPORT = Command(
    "Export a saved study's test, with no run. Its records need not be there.",
    _export_arguments,
    _export,
)
METHODS = Command(
    "List the methods, and the options that --set can change.",
    _methods_arguments,
    _methods,
    writes_files=False,
)
