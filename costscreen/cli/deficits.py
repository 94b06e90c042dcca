"""The command that finds deficits in text."""

import argparse
from pathlib import Path

from costscreen.cli.console import Command, Console, say, say_written
from costscreen.cli.reading_options import add_join_options, add_source_options, import_plan
from costscreen.common.phrases import counted


def _arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("records", metavar="RECORDS", help="a row for each resident, diagnosis or note")
    add("--id", dest="id_column", required=True, metavar="COLUMN", help="the resident's number")
    add("--text", action="append", metavar="COLUMN", help="diagnoses, codes or notes; repeatable")
    add("--out", required=True, metavar="FILE", help="a .csv or .xlsx file to write")
    add("--medicines", default="", metavar="COLUMN", help="a list or a count, for polypharmacy")
    add("--terms", metavar="FILE", help="your own phrases, with the columns phrase and deficit")
    add("--show-phrases", action="store_true", help="list the phrases of five residents or more")
    add = parser.add_argument_group("leaving entries out").add_argument
    add("--entry-date", default="", metavar="COLUMN", help="leave out those after the assessment")
    add("--assessed", default="", metavar="COLUMN|DATE", help="a column, or such as 2024-06-30")
    add("--look-back", type=float, metavar="YEARS", help="and those this long before it")
    add("--status", default="", metavar="COLUMN", help="leave out those that it calls resolved")
    add_source_options(parser)
    add_join_options(parser, one_row_each=False)


def _run(arguments: argparse.Namespace) -> int:
    from costscreen.api import find_deficits
    from costscreen.privacy.small_counts import FEWEST

    with Console() as console:
        found = find_deficits(
            import_plan(arguments.records, arguments),
            id_column=arguments.id_column,
            text=arguments.text or (),
            medicines=arguments.medicines,
            entry_date=arguments.entry_date,
            assessed=arguments.assessed,
            look_back_years=arguments.look_back,
            status=arguments.status,
            terms=arguments.terms or (),
            out=arguments.out,
            overwrite=arguments.overwrite,
            watcher=console,
        )
    if arguments.show_phrases:
        for phrase, deficit, why_not, residents in found.phrases().to_numpy():
            if residents >= FEWEST:
                say(f"{residents:>7,}  {phrase}: {deficit}{f' ({why_not})' if why_not else ''}")
        for phrase, residents in found.unmatched().to_numpy():
            say(f"{residents:>7,}  {phrase}: no match")
    stated = sum(any(found.columns[name]) for name in found.finder.deficits)
    say(
        f"{counted(len(found.residents), 'resident')}. {stated} of the "
        f"{len(found.finder.deficits)} deficits were found in at least one."
    )
    say_written([Path(arguments.out)])
    return 0


DEFICITS = Command(
    "Find each resident's deficits in diagnosis lists, ICD-10 codes and notes.", _arguments, _run
)
