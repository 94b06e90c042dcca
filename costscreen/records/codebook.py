"""A codebook or data dictionary: each column's label, what its codes mean, and which are blanks."""

import html
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.words import find_answers, fold, means_no_answer, plain
from costscreen.privacy.small_counts import FEWEST
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells
from costscreen.records.coding import CodedColumn
from costscreen.records.column import Column
from costscreen.records.detection import detect_column
from costscreen.records.plan import Source
from costscreen.records.reading.files import read_table
from costscreen.records.records import Records
from costscreen.records.table import Table

# What a codebook may call its own columns, as `plain` gives them, the likeliest first.
_HEADINGS = {
    "name": ("(variable )?(field |column |var )?(name)?", "variable|field|column|var|item|heading"),
    "label": ("(variable |field )?label", "description|meaning|definition|question( text)?|title"),
    "codes": ("value labels|levels|codes|coding|choices.*|(allowed )?values|answers|categories",),
    "code": ("code|value",),
    "meaning": ("(value|code) (label|meaning|description)",),
    "missing": ("missing( codes?| values?)?",),
}
_CODE_AND_LABEL = re.compile(r"(-?\d+(?:\.\d+)?|\w{1,3}) ?[=:,] ?(.+?)(?: \(n=\d+\))?")


@dataclass
class CodebookEntry:
    label: str = ""
    meanings: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)


def codebook_columns(records: Records, source: Source) -> list[Column]:
    """The codings of the columns that the codebook has something to say about."""
    codebook = _read(source)
    entries = ((coded, codebook.get(fold(coded.column.name))) for coded in records.coded_columns)
    if described := [_described(coded, entry) for coded, entry in entries if entry]:
        return described
    raise InputError(
        f"{source.sheet or Path(source.path).name} describes no column of {records.name}. "
        "Choose the codebook that goes with these records."
    )


def _read(source: Source) -> dict[str, CodebookEntry]:
    """By folded name. It has a row for each variable, or for each of a variable's codes."""
    table = read_table(source, keep_totals=True)
    columns = {role: _column(table, patterns) for role, patterns in _HEADINGS.items()}
    if not any(columns["name"]) or not any(columns["label"] + columns["codes"] + columns["code"]):
        raise InputError(
            f'{table.name} is not a codebook: it needs the headings "variable" and "label", and '
            f'may have "codes" and "missing". Its headings are {listed(table.headings)}.'
        )
    entries: dict[str, CodebookEntry] = {}
    entry = CodebookEntry()
    for name, label, codes, code, meaning, missing in zip(*columns.values(), strict=True):
        entry = entries.setdefault(fold(name), CodebookEntry()) if name else entry
        if code and (meaning or label):
            entry.meanings[code] = meaning or label
        if meaning or not code:
            entry.label = entry.label or _without_markup(label)
        for part in re.split(r"\|" if "|" in codes else r"[;\n]|, (?=-?\d+ ?[=:])", codes):
            if found := _CODE_AND_LABEL.fullmatch(part.strip()):
                entry.meanings[found[1]] = found[2]
        entry.missing += filter(None, map(str.strip, re.split("[|;]|, ", missing)))
    # REDCap exports a column for each choice of a tick-box question.
    for name, entry in list(entries.items()):
        for code, choice in entry.meanings.items():
            entries.setdefault(f"{name}___{fold(code)}", CodebookEntry(f"{entry.label}: {choice}"))
    return entries


def _column(table: Table, patterns: tuple[str, ...]) -> list[str]:
    for pattern in patterns:
        for heading in table.headings:
            if re.fullmatch(pattern, plain(heading)):
                return table.text(heading).tolist()
    return [""] * len(table)


def _without_markup(label: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-z][^>]*>", " ", label)).split())


def _described(coded: CodedColumn, entry: CodebookEntry) -> Column:
    column = replace(coded.column, label=entry.label or coded.column.label)
    if column.kind in ("identifier", "date"):
        return column
    blanks = [code for code, meaning in entry.meanings.items() if means_no_answer(meaning)]
    answers = coded.answers()
    declared = [code for text in entry.missing for code in _codes_in(text, answers)]
    missing = tuple(dict.fromkeys((*column.missing_codes, *declared, *blanks)))
    levels = tuple(level for level in column.levels if fold(level) not in map(fold, missing))
    column = replace(column, missing_codes=missing, levels=levels)
    meanings = {fold(code): text for code, text in entry.meanings.items() if code not in missing}
    given = answers.given & ~answers.among(missing) & coded.cells.occurring
    # Labels that only annotate a scale of numbers leave it one.
    if not given.any() or not answers.among(meanings)[given].all():
        return column
    words = np.where(given, [meanings.get(fold(t), "") for t in coded.cells.texts.to_pylist()], "")
    labelled = Cells.of(words.tolist()).take(coded.cells.codes.astype(np.int64))
    found = detect_column(column.name, Answers(labelled, coded.notation))
    if not found.levels:
        return column if found.kind == "number" else replace(found, label=column.label)
    if found.kind == "yes_no" and column.kind == "yes_no" and "2" not in meanings:
        return column
    aliases = {code: text for code, text in meanings.items() if text in words}
    if found.kind == "category":
        # A rare answer may be a name, so it goes by its code.
        aliases = {c: text for c, text in aliases.items() if _rows(labelled, text) >= FEWEST}
        codes = (code for code, text in meanings.items() if text in words)
        found = replace(found, levels=tuple(dict.fromkeys(aliases.get(c, c) for c in codes)))
    elif found.kind == "yes_no":
        aliases = {code: _level(found, text) for code, text in meanings.items()}
    return replace(
        column, kind=found.kind, levels=found.levels, aliases=tuple(aliases.items()), unit=""
    )


def _codes_in(text: str, answers: Answers) -> list[str]:
    """8,9 is two codes, but a spreadsheet may write one as 999,0 or as 9,999."""
    text = re.sub(r",0+$", "", text)
    if re.fullmatch(r"-?\d{1,3}(?:[,.\s]\d{3})+(?:\.0+)?", text):
        whole = re.sub(r"\.0{1,2}$|[,.\s]", "", text)
        # Taken apart wrongly, it would blank every real 9.
        is_list = "," in text and answers.among([text.rpartition(",")[2]]).any()
        if answers.among([whole]).any() or ("," in text and not is_list):
            return [whole]
    return [code.strip() for code in text.split(",") if code.strip()]


def _rows(cells: Cells, text: str) -> int:
    return int(cells.counts[cells.texts.index(text).as_py()])


def _level(column: Column, text: str) -> str:
    [position] = find_answers(column.levels, [text])
    return text if position is None else column.levels[position]
