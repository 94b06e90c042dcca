"""The commands that give a saved test to new records."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from costscreen.cli.console import Command, Console, say, say_written
from costscreen.cli.reading_options import (
    add_file_options,
    add_row_options,
    answer_keywords,
    import_plan,
    missing_codes,
    pairs,
)
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted

if TYPE_CHECKING:
    from costscreen.api import Screened

_FOR_ICARE = ("outcome", "positive", "index_above", "budget", "cap", "min_sensitivity")
_COMMONEST = 5


def _apply_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("screen", metavar="SCREEN", help="screen.json or acquirer.json")
    add("records", metavar="RECORDS", help="it needs only the columns that the test asks for")
    add("--out", required=True, metavar="RESULTS.csv", help="a .csv or .xlsx file to write")
    add(
        "--id", dest="id_column", metavar="COLUMN", help="a column to copy, first, into the results"
    )
    add("--part-filled", action="store_true", help="a blank is not yet asked: say what to ask next")
    add_file_options(parser)


def _apply(arguments: argparse.Namespace) -> int:
    from costscreen.api import screen
    from costscreen.screens import Result

    with Console() as console:
        screened = screen(
            arguments.screen,
            import_plan(arguments.records, arguments),
            part_filled=arguments.part_filled,
            **_shared_keywords(arguments, console),
        )
        _note_warnings(screened, console)
    counts = (f"{n:,} {result.name.lower()}" for result in Result if (n := screened.count(result)))
    say(f"{counted(len(screened), 'row')}: {', '.join(counts)}.")
    say_written([Path(arguments.out)])
    return 0


def _recommend_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("test", metavar="SCREEN|POOL", help="a saved test or, with --costs, known cases for iCARE")
    add("records", metavar="RECORDS", help="a blank is not yet asked; Unknown is unobtainable")
    add("--out", required=True, metavar="NEXT.csv", help="a .csv or .xlsx file to write")
    add("--id", dest="id_column", metavar="COLUMN", help="the resident's number, copied first")

    add = parser.add_argument_group("iCARE, from a pool of known cases").add_argument
    add("--costs", metavar="SHEET", help="the cost sheet: a row for each candidate feature")
    add("--outcome", metavar="COLUMN", help="in the pool")
    add("--positive", action="append", metavar="VALUE", help="an answer of the outcome to find")
    add("--index-above", type=float, metavar="CUT-OFF", help="a frailty index, such as 0.21")
    add("--budget", type=float, metavar="COST", help="a mean cost; without it, go on until sure")
    add("--cap", type=float, metavar="COST", help="the most that any one person may cost")
    add("--min-sensitivity", type=float, metavar="P", help="sets the cut-off")
    add("--set", action="append", metavar="icare.OPTION=VALUE", help="see: costscreen methods")
    add_file_options(parser)


def _recommend(arguments: argparse.Namespace) -> int:
    from costscreen.api import recommend, screen
    from costscreen.records.reading.files import SUFFIXES
    from costscreen.screens import Result

    plan = import_plan(arguments.records, arguments)
    for_icare = {
        name: value for name in _FOR_ICARE if (value := getattr(arguments, name)) is not None
    }
    if arguments.set:
        for_icare["options"] = pairs(arguments.set, "--set", "icare.OPTION=VALUE")
    if not arguments.costs and (for_icare or arguments.test.lower().endswith(tuple(SUFFIXES))):
        raise InputError(
            "To recommend by iCARE, give the known cases first, with their cost sheet (--costs) "
            "and outcome. To use a saved test, give its screen.json and none of iCARE's options."
        )
    with Console() as console:
        shared = _shared_keywords(arguments, console)
        if arguments.costs:
            screened = recommend(arguments.test, plan, arguments.costs, **for_icare, **shared)
        else:
            screened = screen(arguments.test, plan, part_filled=True, **shared)
        _note_warnings(screened, console)
    waiting = screened.count(Result.WAITING)
    say(f"{counted(len(screened), 'row')}: {waiting:,} waiting for answers.")
    wanted = Counter(
        screened.test.features[each].name for each in screened.results.wanted.nonzero()[1]
    )
    if wanted:
        commonest = (f"{name} ({rows:,})" for name, rows in wanted.most_common(_COMMONEST))
        say(f"Most often next: {', '.join(commonest)}.")
    say_written([Path(arguments.out)])
    return 0


def _check_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("screen", metavar="SCREEN", help="screen.json or acquirer.json")
    add("records", metavar="RECORDS", help="next year's file, or another home's")
    add("--out", metavar="REPORT.pdf", help="also write the findings, as .pdf or .xlsx")
    add("--id", dest="id_column", metavar="COLUMN", help="the resident's number")
    add = parser.add_argument_group("the outcome (decided as at design, unless given)").add_argument
    add("--outcome", metavar="COLUMN")
    add("--positive", action="append", metavar="VALUE", help="an answer of the outcome to find")
    add("--no-outcome", action="store_true", help="the records have none: check cost and drift")
    add_file_options(parser)
    add_row_options(parser)


def _check(arguments: argparse.Namespace) -> int:
    from costscreen.api import check

    with Console() as console:
        checked = check(
            arguments.screen,
            import_plan(arguments.records, arguments),
            outcome=arguments.outcome,
            positive=arguments.positive or (),
            no_outcome=arguments.no_outcome,
            **_shared_keywords(arguments, console),
        )
        for note in checked.notes:
            console.note(note)
    say(str(checked))
    say_written([Path(arguments.out)] if arguments.out else [])
    return 0


def _shared_keywords(arguments: argparse.Namespace, console: Console) -> dict[str, Any]:
    return {
        "id_column": arguments.id_column,
        "missing": missing_codes(arguments),
        "out": arguments.out,
        "overwrite": arguments.overwrite,
        "watcher": console,
        **answer_keywords(arguments),
    }


def _note_warnings(screened: "Screened", console: Console) -> None:
    for each in (*screened.warnings, *screened.offers):
        console.note(str(each))


APPLY = Command(
    "Give a saved test to a file of records, and write a result for each row.",
    _apply_arguments,
    _apply,
)
RECOMMEND = Command(
    "Say what to collect next for each row of part-filled records, by a saved test or by iCARE.",
    _recommend_arguments,
    _recommend,
)
CHECK = Command(
    "Check a saved test on new records: accuracy, cost, calibration and what drifted.",
    _check_arguments,
    _check,
)
