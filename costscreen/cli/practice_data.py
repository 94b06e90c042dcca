"""The commands that write records to start from: the example, a template and NHANES."""

import argparse
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from costscreen.cli.console import Command, Console, say, say_written
from costscreen.common.errors import InputError

if TYPE_CHECKING:
    from costscreen.records.nhanes.folder import Survey


def _example_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the two files")


def _example(arguments: argparse.Namespace) -> int:
    from costscreen.api import write_example

    export, costs = write_example(Path(arguments.out), arguments.overwrite)
    say_written([export, costs])
    say("No row describes a real person. Try:")
    say(f'  costscreen design "{export}" --costs "{costs}" --index-above 0.21 --out results')
    return 0


def _template_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="FILE.xlsx", help="the workbook to write")
    add("--preset", action="append", metavar="NAME", help="ACFI, eFI or AN-ACC (default: all)")


def _template(arguments: argparse.Namespace) -> int:
    from costscreen.api import write_template
    from costscreen.common.overwriting import check_new

    path = Path(arguments.out)
    check_new([path], arguments.overwrite)
    if arguments.preset:
        write_template(path, tuple(dict.fromkeys(arguments.preset)))
    else:
        write_template(path)
    say_written([path])
    return 0


def _nhanes_arguments(parser: argparse.ArgumentParser) -> None:
    # What is not given is left out, so that each default is stated once, in `Request`.
    parser.argument_default = argparse.SUPPRESS
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="the .XPT files, gzipped or not, in any subfolders")
    add("--out", metavar="DIR", help="the folder for records.csv, costs.csv and variables.csv")
    add("--list", nargs="*", metavar="WORD", help="only list the variables with these words")

    add = parser.add_argument_group("what the test should find").add_argument
    add("--task", metavar="NAME", help="diabetes, heart or hypertension")
    add("--outcome", metavar="VARIABLE", help="any variable, in place of a task")
    add("--positive", action="append", metavar="VALUE", help="an answer of the outcome to find")
    add("--above", type=float, metavar="VALUE", help="positive means above this")
    add("--below", type=float, metavar="VALUE", help="positive means below this")

    add = parser.add_argument_group("features (a task's own list, or else automatic)").add_argument
    add("--features", action="extend", nargs="+", metavar="VARIABLE", help="take these")
    add("--automatic", action="store_true", help="take every variable within the thresholds")
    add("--max-missing", type=float, metavar="SHARE", help="the most that may be blank, 0 to 1")
    add("--min-information", type=float, metavar="NATS", help="applied later, inside each fold")

    add = parser.add_argument_group("people").add_argument
    add("--cycles", action="extend", nargs="+", metavar="YEAR", help="such as 2013 2015-2016")
    add("--min-age", type=float, metavar="YEARS", help="the youngest age")


def _nhanes(arguments: argparse.Namespace) -> int:
    from costscreen.api import NhanesFiles, import_nhanes, open_survey
    from costscreen.records.nhanes.request import Request

    given = vars(arguments)
    for name in given.keys() & {"features", "cycles"}:
        given[name] = " ".join(given[name]).replace(",", " ").split()
    choices = {each.name: given[each.name] for each in fields(Request) if each.name in given}
    request = Request(**{k: tuple(v) if isinstance(v, list) else v for k, v in choices.items()})  # type: ignore[arg-type]
    if "list" in given:
        _list(open_survey(arguments.folder).within(request.cycles), " ".join(arguments.list))
        return 0
    if "out" not in given:
        raise InputError("Give a folder for the results (--out), or see the variables (--list).")
    request.check()
    if given.keys() & {"max_missing", "min_information"} and not request.is_automatic:
        raise InputError("The thresholds apply only to the automatic choice. Add --automatic.")
    files = NhanesFiles.within(Path(arguments.out))
    with Console() as console:
        survey, progress = open_survey(arguments.folder), partial(console.progress, "Importing")
        inputs, notes = import_nhanes(survey, request, files, arguments.overwrite, progress)
        for note in notes:
            console.note(note)
    say_written(files)
    question, outcome = inputs.question, inputs.question.outcome
    assert outcome is not None
    positive = "".join(f' --positive "{answer}"' for answer in outcome.positive)
    say("Next:")
    say(
        f'  costscreen design "{files.records}" --costs "{files.costs}" --id {question.id_column} '
        f'--outcome "{outcome.column}"{positive} --out "{Path(arguments.out, "results")}"'
    )
    return 0


def _list(survey: "Survey", words: str) -> None:
    for note in survey.notes:
        say(f"- {note}")
    found = [variable for variable in survey.variables.values() if variable.mentions(words)]
    say(f"{'variable':<20} {'table':<8} {'category':<13} cycles  label")
    for each in found:
        place = f"{each.table:<8} {each.category:<13} {len(each.cycles):>6}"
        say(f"{each.name:<20} {place}  {each.label}")
    say(f"{len(found):,} of {len(survey.variables):,} variables, {', '.join(survey.cycles)}.")


EXAMPLE = Command(
    "Write synthetic records and their cost sheet to practise on.",
    _example_arguments,
    _example,
)
TEMPLATE = Command(
    "Write a blank workbook, with the headings that the presets recognise.",
    _template_arguments,
    _template,
)
NHANES = Command(
    "Make records and a cost sheet from a folder of CDC's NHANES files.",
    _nhanes_arguments,
    _nhanes,
)
