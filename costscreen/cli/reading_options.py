"""The options that say how to read a file of records, which several commands share."""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from costscreen.common.errors import InputError

if TYPE_CHECKING:
    from costscreen.records.plan import ImportPlan, RowFilter

_SYMBOLS = {">=": "at least", "<=": "at most", "!=": "is not", ">": "above", "<": "below"}
_IN_WORDS = re.compile(
    r"(.+?)(?: is)? (at least|at most|above|below) (.+)|(.+) (is not blank$|is not |is )(.*)"
)
# A heading may have an equals sign of its own: "Aid (1=stick)".
_LAST_EQUALS = r"=(?=[^=]*$)(?![^(]*\))"
_IN_SYMBOLS = re.compile(r"(.+?)(>=|<=|!=|==?|>|<)(?![^(]*\))(.+)")


class _OfTheJoin(argparse.Action):
    """`--join` starts a join, and the options after it belong to that one."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: str | None = None) -> None:
        joins = vars(namespace).setdefault("joins", [])
        if self.dest == "join":
            joins.append({})
        if not joins:
            parser.error(f"{option} must come after the --join that it belongs to")
        joins[-1][self.dest] = values


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)(
        "--missing",
        action="append",
        metavar="[COLUMN=]CODE",
        help="a code for no answer, such as 999, in one column or in all",
    )
    add_answer_options(parser)
    add_join_options(parser)


def add_source_options(parser: argparse.ArgumentParser) -> Callable[..., object]:
    """Returns the way to add another to their group."""
    add = parser.add_argument_group(
        "reading the file (worked out from it, unless given)"
    ).add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", type=int, metavar="N", help="the row of headings, from 1")
    add("--separator", metavar="MARK", help='what parts the cells, such as ";" or tab')
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--decimal", choices=("point", "comma", ".", ","), metavar="MARK", help="point or comma")
    add("--date-order", choices=("day-first", "month-first"))
    return add


def add_join_options(parser: argparse.ArgumentParser, one_row_each: bool = True) -> None:
    add = parser.add_argument_group("adding another file's columns").add_argument
    options = [
        ("--join", "FILE", "a file to add; the options below apply to the --join before them"),
        ("--on", "COLUMN[=OTHER]", "the resident's number, and its heading there (default: --id)"),
        ("--join-sheet", "NAME", "its sheet"),
    ]
    if one_row_each:
        options += [
            ("--join-latest", "DATE", "of its rows for a resident, take the latest"),
            ("--join-listed", "COLUMN", "it has a row for each deficit, named in this column"),
        ]
    for option, metavar, text in options:
        add(option, action=_OfTheJoin, metavar=metavar, help=text)


def add_answer_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("answering questions about the records").add_argument
    add("--answer", action="append", metavar="QUESTION=ANSWER", help="as the question prints it")
    add("--accept-suggestions", action="store_true", help="take the suggested answers; list them")


def add_row_options(parser: argparse.ArgumentParser) -> None:
    """For commands that need not give a result for every row."""
    add = parser.add_argument_group("choosing rows").add_argument
    add(
        "--filter",
        action="append",
        metavar="RULE",
        help='keep the rows that pass: "age at least 75", "wing is A|B", "score is not blank"',
    )
    add(
        "--latest",
        metavar="DATE",
        help="keep each resident's latest row by this column; needs --id",
    )
    add(
        "--age",
        nargs=2,
        metavar=("BORN", "AT"),
        help="add age, from a date of birth column, at a date column or a date such as 2024-06-30",
    )
    add("--age-name", metavar="NAME", help="the new column's heading (default: Age)")
    add("--only-matched", action="store_true", help="leave out residents that a joined file lacks")


def import_plan(path: str, arguments: argparse.Namespace) -> "ImportPlan":
    """`arguments` has the file options, and perhaps the row options and `id_column`."""
    from costscreen.records.plan import AgeFromBirth, ImportPlan, Join, KeepLatest, Source

    given = vars(arguments)
    resident, decimal = given.get("id_column"), given.get("decimal") or ""
    notation: dict[str, Any] = {
        "decimal": {"point": ".", "comma": ","}.get(decimal, decimal),
        "date_order": (given.get("date_order") or "").replace("-", "_"),
    }
    separator = given.get("separator") or ""
    source = Source(
        path,
        sheet=given.get("sheet") or "",
        header_row=given.get("header_row"),
        separator="\t" if separator in ("tab", "\\t") else separator,
        encoding=given.get("encoding") or "",
        **notation,
    )
    joins = []
    for join in given.get("joins", ()):
        key, _, other_key = join.get("on", resident or "").partition("=")
        if not key:
            raise InputError(f"Say which column matches {join['join']} to the records (--on).")
        joins.append(
            Join(
                Source(join["join"], join.get("join_sheet", ""), **notation),
                key,
                other_key,
                keep_unmatched=not given.get("only_matched"),
                latest_by=join.get("join_latest", ""),
                listed_in=join.get("join_listed", ""),
            )
        )
    latest, age = given.get("latest"), given.get("age")
    if latest and not resident:
        raise InputError("--latest needs the column of the resident's number. Add --id COLUMN.")
    return ImportPlan(
        source,
        joins=tuple(joins),
        age=AgeFromBirth(age[0], age[1], given.get("age_name") or AgeFromBirth.name)
        if age
        else None,
        filters=tuple(row_filter(rule) for rule in given.get("filter") or ()),
        latest=KeepLatest(str(resident), latest) if latest else None,
    )


def missing_codes(arguments: argparse.Namespace) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for text in getattr(arguments, "missing", None) or ():
        column, listed = ["", *re.split(_LAST_EQUALS, text)][-2:]
        codes.setdefault(column.strip() or "*", []).extend(_values(listed))
    return codes


def answer_keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    """`answers` and `accept_suggestions`, as every job that reads records takes them."""
    given = vars(arguments)
    return {
        "answers": pairs(given.get("answer") or (), "--answer", "QUESTION=ANSWER", _LAST_EQUALS),
        "accept_suggestions": bool(given.get("accept_suggestions")),
    }


def pairs(texts: Iterable[str], option: str, form: str, divider: str = "=") -> dict[str, str]:
    """NAME=VALUE arguments, by name. The pattern `divider` finds the sign that parts the two."""
    found = {}
    for text in texts:
        name, value = [*re.split(divider, text, maxsplit=1), ""][:2]
        if not name.strip() or not value.strip():
            raise InputError(f'{option} "{text}" is not understood. Write it as {form}.')
        found[name.strip()] = value.strip()
    return found


def row_filter(rule: str) -> "RowFilter":
    from costscreen.records.plan import RowFilter

    test: Any
    if match := _IN_WORDS.fullmatch(rule.strip()):
        column, test, values = (part for part in match.groups() if part is not None)
    elif match := _IN_SYMBOLS.fullmatch(rule.strip()):
        column, symbol, values = match.groups()
        test = _SYMBOLS.get(symbol, "is")
    else:
        raise InputError(
            f'--filter "{rule}" is not understood. Write a column, then is, is not, at least, at '
            'most, above or below, then a value, all in quotes: "age at least 75".'
        )
    return RowFilter(column.strip(), test.strip(), tuple(_values(values)))


def _values(listed: str) -> Sequence[str]:
    return [value.strip() for value in listed.split("|") if value.strip()]
