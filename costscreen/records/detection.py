"""Work out what a column holds. Nothing here depends on the order of rows or on letter case."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from costscreen.common.errors import InputError
from costscreen.common.types import Flags
from costscreen.common.words import (
    NO,
    NOT_APPLICABLE,
    OPPOSITES,
    TICKS,
    YES,
    fold,
    heading_words,
    matches,
)
from costscreen.privacy import identifiers
from costscreen.privacy.names import are_names
from costscreen.records.answers import Answers
from costscreen.records.cells import ends_in_digit
from costscreen.records.column import Column
from costscreen.records.dates import looks_like_date
from costscreen.records.measures import LIKE_A_MEASURE, unit_of
from costscreen.records.scales import in_order, natural_key

_DATE_HEADING = re.compile(r"\b(?:date|dob|birthdate|assessed|appraised|admitted|born)\b")
_MOST_LEVELS = 1000
_SHORT_LIST = 60


def detect_column(name: str, answers: Answers) -> Column:
    column = _detect(name, answers)
    if column.kind == "identifier":
        return column
    levels = {fold(level) for level in column.levels}
    blanks = _spellings(answers, answers.blank)
    codes = (spelling for word, spelling in sorted(blanks.items()) if word not in levels)
    return replace(column, missing_codes=tuple(codes))


def complete_column(column: Column, answers: Answers, file: str) -> Column:
    """A coding that the analyst or a preset gave, with any levels it left out filled in."""
    if column.kind == "number" and not column.unit:
        measure = _as_measure(column.name, answers, int(answers.cells.counts[answers.given].sum()))
        # What the analyst has called a missing code stays one, so it sets no unit.
        if measure and not answers.among(column.missing_codes)[answers.given].any():
            column = replace(column, unit=measure.unit)
    if column.kind not in ("yes_no", "ordered", "category"):
        return replace(column, levels=())
    if column.kind == "yes_no" and len(column.levels) == 2:
        return column
    if column.kind != "yes_no" and column.levels:
        return column
    given = answers.given & ~answers.among(column.missing_codes)
    if given.sum() > _MOST_LEVELS:
        raise InputError(
            f'"{column.name}" in {file} has {given.sum():,} different answers, and a list of '
            f"answers can hold {_MOST_LEVELS:,}. Make it a number or an identifier."
        )
    spellings = _spellings(answers, given)
    if column.kind == "yes_no":
        # 1 and 2, or F and M, have no side that is plainly "yes": the analyst must name it.
        return replace(column, levels=_opposites(spellings) or ("no", "yes"))
    order = in_order(spellings) or _sorted(spellings)
    return replace(column, levels=tuple(spellings[word] for word in order))


def _detect(name: str, answers: Answers) -> Column:
    identifier = Column(name, "identifier")
    given = answers.given
    short_list = given.sum() <= _SHORT_LIST
    if not short_list and identifiers.heading_identifies(name):
        return identifier
    counts = answers.cells.counts
    rows = int(counts[given].sum())
    # Spellings differ in case, so a short list of answers can be several times as many texts.
    few = given.sum() <= 10 * identifiers.MOST_ANSWERS
    numeric = 2 * counts[answers.numeric].sum() >= rows
    if not short_list and _holds_dates(name, answers, rows):
        return Column(name, "date")
    spellings = _spellings(answers, given) if short_list or (few and not numeric) else {}
    tally = _tally(answers) if spellings else Counter()
    if yes_no := _as_yes_no(name, spellings, tally) or _as_own_tick(name, spellings, answers):
        return yes_no
    harmless = short_list and identifiers.only_sounds_identifying(name, len(spellings), rows)
    if identifiers.heading_identifies(name) and not harmless:
        return identifier
    if not rows:
        return Column(name, "number")
    if short_list and _holds_dates(name, answers, rows):
        return Column(name, "date")
    order = in_order(spellings)
    rating = numeric and 2 * given.sum() <= rows and not (answers.numbers >= 100).any()
    if identifiers.heading_may_identify(name) and not (order or rating or harmless):
        return identifier
    if order:
        return Column(name, "ordered", tuple(spellings[word] for word in order))
    if measure := _as_measure(name, answers, rows):
        return measure
    if numeric:
        read = ~np.isnan(answers.numbers)
        texts, numbers = answers.cells.texts.filter(read), answers.numbers[read]
        labels = identifiers.numbers_identify(texts, numbers, int(counts[read].sum()))
        return identifier if labels else Column(name, "number")
    if not few or identifiers.texts_identify(pa.array(list(tally)), np.array([*tally.values()])):
        return identifier
    if are_names(name, spellings.values()):
        return identifier
    # Among categories "not applicable" tells something, and among two-letter codes NA is one.
    kept = NOT_APPLICABLE | ({"na"} if all(len(word) == 2 for word in spellings) else set())
    spellings |= _spellings(answers, answers.among(kept))
    return Column(name, "category", tuple(spellings[word] for word in _sorted(spellings)))


def _as_yes_no(name: str, spellings: dict[str, str], tally: Counter[str]) -> Column | None:
    if levels := _opposites(spellings):
        return Column(name, "yes_no", levels)
    if set(tally) == {"0", "-1"}:
        # As Access writes no and yes.
        return Column(name, "yes_no", ("no", "yes"))
    plain = {word for word in tally if word in YES or word in NO}
    # F alone is as likely to be female, and N to be nil.
    if plain <= {"f", "t", "n"} and plain != {"f", "t"}:
        return None
    strays = set(tally) - plain
    if strays:
        if any(re.fullmatch(r"[-+<>\d., ]+", word) for word in strays) and plain <= {"0", "1"}:
            return None
        stray_rows, rows = sum(tally[word] for word in strays), tally.total()
        slips = rows / 5 if plain <= {"0", "1"} else max(rows / 50, rows >= 10)
        # Beside No alone, "Steady" and "Up" are the other answers, however rare.
        one_sided = plain <= NO and any(map(str.isalpha, plain))
        if stray_rows > slips or one_sided or in_order(spellings):
            return None
    return Column(name, "yes_no", ("no", "yes"), blank_is_no=plain <= TICKS)


def _as_own_tick(name: str, spellings: dict[str, str], answers: Answers) -> Column | None:
    """A tick box that writes its own name, as "Stroke" under "Conditions (choice=Stroke)"."""
    if len(spellings) != 1 or not answers.cells.counts[0]:
        return None
    [(word, spelling)] = spellings.items()
    if word in NO or word.isdigit() or f" {heading_words(word)} " not in f" {heading_words(name)} ":
        return None
    return Column(name, "yes_no", ("no", spelling), blank_is_no=True)


def _as_measure(name: str, answers: Answers, rows: int) -> Column | None:
    """Numbers that are written with a unit or a bound."""
    odd, counts = answers.given & np.isnan(answers.numbers), answers.cells.counts
    if not odd.any() or answers.given.sum() < 3:
        return None
    # A glance rules out names and notes, which are slow to go through.
    glance = answers.cells.texts.filter(odd)[:_SHORT_LIST]
    if 2 * matches(glance, LIKE_A_MEASURE).sum() < len(glance):
        return None
    worded = answers.given & ~ends_in_digit(answers.cells.texts)
    unit = unit_of((text, count) for _, text, count in answers.listed(odd | worded))
    before = counts[~np.isnan(answers.numbers)].sum()
    read = {each: counts[~np.isnan(answers.measures(each))].sum() for each in ("", unit)}
    # A unit in one or two cells among plain numbers may not be the column's.
    if read[unit] <= read[""] or counts[odd | worded].sum() < rows / 10:
        unit = ""
    return Column(name, "number", unit=unit) if read[unit] > max(before, 0.8 * rows) else None


def _opposites(spellings: dict[str, str]) -> tuple[str, ...]:
    for pair in OPPOSITES:
        if set(spellings) - NO and set(spellings) <= set(pair):
            return tuple(spellings.get(word, word) for word in pair)
    return ()


def _holds_dates(name: str, answers: Answers, rows: int) -> bool:
    texts, counts = answers.cells.texts, answers.cells.counts
    words = answers.given & ~answers.numeric
    dated = counts[words][looks_like_date(texts.filter(words))].sum() if words.any() else 0
    if _DATE_HEADING.search(heading_words(name)):
        dated += counts[matches(texts, r"(?:19|20)\d{6}|[1-5]\d{4}(?:\.\d+)?")].sum()
    return bool(2 * dated > rows)


def _tally(answers: Answers) -> Counter[str]:
    tally: Counter[str] = Counter()
    for word, _, count in answers.listed(answers.given):
        tally[word] += count
    return tally


def _spellings(answers: Answers, which: Flags) -> dict[str, str]:
    """For each folded answer, its commonest spelling."""
    listed = sorted(answers.listed(which), key=lambda entry: (entry[2], entry[1]))
    return {
        word: word if word.lstrip("-").isdigit() else " ".join(text.split())
        for word, text, _ in listed
    }


def _sorted(words: dict[str, str]) -> list[str]:
    try:
        return sorted(words, key=lambda word: (float(word.replace(",", ".")), word))
    except ValueError:
        return sorted(words, key=natural_key)
