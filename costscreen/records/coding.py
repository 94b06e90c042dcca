"""Turn a column's answers into numbers, as its `Column` says, and find the cells that will not."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from costscreen.common.errors import InputError
from costscreen.common.phrases import number_text, some_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import NO, OPPOSITES, TICKS, UNKNOWN, YES, fold, heading_words, matches
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells, ends_in
from costscreen.records.column import BLANK_ANSWER, Column
from costscreen.records.dates import date_order_of, read_dates
from costscreen.records.expected import (
    HIGH_CODES,
    LOW_CODES,
    codes_for_no_answer,
    plausible_numbers,
)
from costscreen.records.numbers import read_numbers
from costscreen.records.table import Notation

_AGE_HEADING = re.compile(r"(?:resident |patient |client )?age(?: \d| (?:in )?y(?:ea)?rs| at .*)?")
_BIRTH_HEADING = re.compile(r"birth|\bdob\b|\bborn\b|\bd o b\b")
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_OLDEST = 125
ENOUGH_ROWS = 20
_PAIR_AND_NINE = ({0, 1, 9}, {1, 2, 9})
_CODES = HIGH_CODES + LOW_CODES


class Fault(IntEnum):
    NONE = 0
    NOT_A_NUMBER = 1
    UNCLEAR_NUMBER = 2
    OUT_OF_RANGE = 3
    NOT_AN_AGE = 4
    MISSING_CODE = 5
    NOT_A_DATE = 6
    UNCLEAR_DATE = 7
    UNLISTED = 8
    MIXED_PERCENT = 9
    UNLIKE_DESIGN = 10
    # It would be taken for BLANK_ANSWER.
    TOO_LOW = 11


@dataclass(frozen=True, eq=False)
class CodedColumn:
    """`coded`, `faults` and `unknown` have an entry for each of `cells.texts`."""

    column: Column
    cells: Cells
    coded: Floats
    faults: NDArray[np.int8]
    unknown: Flags
    # Where each cell came from, which after a join is not the main file.
    file: str
    row_numbers: Ints
    notation: Notation

    def answers(self) -> Answers:
        return Answers(self.cells, self.notation)

    def values(self) -> Floats:
        return self.cells.spread(self.coded)

    @cached_property
    def bad_rows(self) -> Ints:
        if not self.faults.any():
            return np.empty(0, dtype=np.int64)
        return np.flatnonzero(self.cells.spread(self.faults))

    def fault(self, row: int) -> Fault:
        return Fault(self.faults[self.cells.codes[row]])

    def take(self, rows: Ints, row_numbers: Ints) -> "CodedColumn":
        """These rows. Row -1 has no record, which is a blank even in a tick-box column."""
        if (rows >= 0).all():
            cells = Cells(self.cells.codes[rows], self.cells.texts)
            return replace(self, cells=cells, row_numbers=row_numbers)
        absent = len(self.cells.texts)
        codes = np.append(self.cells.codes, self.cells.codes.dtype.type(absent))[rows]
        return replace(
            self,
            cells=Cells(codes, pa.concat_arrays([self.cells.texts, pa.array([""])])),
            coded=np.append(self.coded, np.nan),
            faults=np.append(self.faults, np.int8(Fault.NONE)),
            unknown=np.append(self.unknown, False),
            row_numbers=row_numbers,
        )


def take_rows(columns: list[CodedColumn], rows: Ints) -> list[CodedColumn]:
    # Columns of one file go on sharing one array of row numbers.
    shared = {id(coded.row_numbers): coded.row_numbers for coded in columns}
    taken = {key: numbers[rows] for key, numbers in shared.items()}
    return [coded.take(rows, taken[id(coded.row_numbers)]) for coded in columns]


def code_column(
    column: Column,
    answers: Answers,
    file: str,
    row_numbers: Ints,
    part_filled: bool = False,
) -> CodedColumn:
    missing = answers.among(column.missing_codes)
    missing[0] = True
    if column.kind == "number":
        coded, faults = _code_numbers(column, answers, missing)
    elif column.choice_in:
        coded = _code_choice(answers, *column.choice_in[1:])
        faults = np.zeros(len(missing), dtype=np.int64)
    elif column.kind == "date":
        coded, faults = _code_dates(column, answers)
    elif column.kind == "identifier":
        coded = np.arange(len(missing), dtype=np.float64)
        coded[answers.blank] = np.nan
        faults = np.zeros(len(missing), dtype=np.int64)
    else:
        coded = _code_levels(column, answers)
        faults = np.where(np.isnan(coded), Fault.UNLISTED, Fault.NONE)
    missing |= answers.blank & np.isnan(coded)
    faults[missing] = Fault.NONE
    coded[missing | (faults != Fault.NONE)] = np.nan
    if column.choice_in and not part_filled:
        coded[0] = 0
    elif column.kind == "yes_no" and not part_filled and not (coded == 0).any():
        ticked = (coded == 1).any() and answers.among(TICKS)[coded == 1].all()
        if column.blank_is_no or ticked:
            coded[0] = 0
    unknown = answers.among(UNKNOWN) & missing if answers.blank.any() else answers.blank
    read = CodedColumn(
        column,
        answers.cells,
        coded,
        faults.astype(np.int8),
        unknown,
        file,
        row_numbers,
        answers.notation,
    )
    return with_blank_answer(read, column.blank_answer, part_filled)


def with_blank_answer(coded: CodedColumn, name: str, part_filled: bool = False) -> CodedColumn:
    """Read empty cells, and those that say `name`, as that answer. "Unknown" stays unknown."""
    if not name:
        return coded
    said = coded.answers().among([name])
    said[0] = not part_filled
    return replace(
        coded,
        column=replace(coded.column, blank_answer=name),
        coded=np.where(said, BLANK_ANSWER, coded.coded),
        faults=coded.faults * ~said,
        unknown=coded.unknown & ~said,
    )


def code_answer(column: Column, text: str) -> float:
    """One typed answer. NaN if it is blank or unknown; InputError if the column cannot hold it."""
    answers = Answers(Cells.of([text]), Notation("" if "," in text else "."))
    coded = code_column(column, answers, "", np.ones(1, dtype=np.int64), part_filled=True)
    if fault := coded.fault(0):
        raise InputError(f'{column.title}: "{text.strip()}" {explain(fault, column)[0]}.')
    return float(coded.values()[0])


def only_says_yes(coded: CodedColumn) -> bool:
    """Whether a yes/no column has many blanks and never a no."""
    if coded.column.kind != "yes_no" or len(coded.cells) < ENOUGH_ROWS:
        return False
    counts = coded.cells.counts
    answers = set(coded.coded[1:][counts[1:] > 0]) & {0, 1}
    return answers == {1} and bool(counts[0] > len(coded.cells) / 5)


def option_for(fault: Fault, column: Column) -> str:
    """The fix on the command line."""
    missing = f'--missing "{column.name}=CODE"'
    return {
        Fault.UNCLEAR_NUMBER: "--decimal",
        Fault.UNCLEAR_DATE: "--date-order",
        Fault.MISSING_CODE: f'{missing} or --type "{column.name}=number:LOW|HIGH"',
    }.get(fault, missing)


def explain(fault: Fault, column: Column) -> tuple[str, str]:
    """Why a cell cannot be read, and the fix."""
    correct = "Correct or clear the cell, or add it to the column's missing codes."
    if fault == Fault.UNLISTED:
        return f"is not one of the answers ({some_of(column.levels)})", correct
    if fault == Fault.OUT_OF_RANGE:
        bounds = (("at least", column.low), ("at most", column.high))
        limits = [f"{word} {number_text(end)}" for word, end in bounds if end is not None]
        return f"is out of range ({' and '.join(limits)})", correct
    return {
        Fault.NOT_A_NUMBER: ("is not a number", correct),
        Fault.UNLIKE_DESIGN: ("is far from the numbers that the test was designed on", correct),
        Fault.TOO_LOW: ("is minus a billion or lower, which cannot be used", correct),
        Fault.NOT_AN_AGE: ("is not a possible age", correct),
        Fault.NOT_A_DATE: ("is not a date", correct),
        Fault.UNCLEAR_NUMBER: (
            "has a point or comma that could mark either decimals or thousands",
            "Choose the file's decimal mark, or write all its numbers in the form 1234.5.",
        ),
        Fault.MIXED_PERCENT: (
            "is a percentage among numbers without a % sign",
            "Write them all in one way: 45% is read as 0.45.",
        ),
        Fault.UNCLEAR_DATE: (
            "could be day first or month first",
            "Choose the file's date order, or write its dates in the form 2024-01-31.",
        ),
        Fault.MISSING_CODE: (
            "looks like a code for a missing value",
            "If it is, clear such cells or add it to the column's missing codes. "
            "If it is real, give the column a range that includes it.",
        ),
    }[fault]


def _code_numbers(column: Column, answers: Answers, missing: Flags) -> tuple[Floats, Ints]:
    numbers = np.where(missing, np.nan, _numbers(column, answers))
    unread = np.where(answers.numeric, Fault.UNCLEAR_NUMBER, Fault.NOT_A_NUMBER)
    faults = np.where(np.isnan(numbers), unread, Fault.NONE)
    if column.high is None:
        if column.age_from or _AGE_HEADING.fullmatch(heading_words(column.name)):
            # Ages that were standardised are negative as often as not, and never whole.
            negative = (numbers < 0) & (numbers == np.round(numbers))
            faults[(numbers > _OLDEST) | negative] = Fault.NOT_AN_AGE
            faults[(faults == Fault.NOT_AN_AGE) & np.isin(numbers, _CODES)] = Fault.MISSING_CODE
        else:
            faults[_stand_apart(numbers, HIGH_CODES, answers, column)] = Fault.MISSING_CODE
    else:
        faults[numbers > column.high] = Fault.OUT_OF_RANGE
    if column.low is None:
        faults[_stand_apart(numbers, LOW_CODES, answers, column)] = Fault.MISSING_CODE
    else:
        faults[numbers < column.low] = Fault.OUT_OF_RANGE
    if column.seen:
        least, most = plausible_numbers(column)
        faults[(faults == Fault.NONE) & ((numbers < least) | (numbers > most))] = (
            Fault.UNLIKE_DESIGN
        )
    if column.real_codes:
        doubted = (faults == Fault.MISSING_CODE) | (faults == Fault.UNLIKE_DESIGN)
        faults[doubted & np.isin(numbers, column.real_codes)] = Fault.NONE
    faults[numbers <= BLANK_ANSWER] = Fault.TOO_LOW
    percent = ends_in(answers.cells.texts, "%") & ~np.isnan(numbers)
    if (
        column.unit != "%"
        and percent.any()
        and (numbers[~percent & (faults == Fault.NONE)] > 1).any()
    ):
        faults[percent] = Fault.MIXED_PERCENT
    return numbers, faults


def _numbers(column: Column, answers: Answers) -> Floats:
    numbers, texts = answers.measures(column.unit), answers.cells.texts
    if column.either_mark:
        numbers = np.where(matches(texts, r"-?\d+,\d+"), read_numbers(texts, ","), numbers)
        numbers = np.where(matches(texts, r"-?\d+\.\d+"), read_numbers(texts, "."), numbers)
    if column.other_unit:
        above, up_to, factor = column.other_unit
        other = (numbers > above) & (numbers <= up_to)
        numbers = np.where(other, np.round(numbers * factor, 6), numbers)
    return numbers


def choices_in(text: str, joiner: str = "") -> list[str]:
    """What a cell of "all that apply" lists. Beside another mark, a comma is part of a choice.

    So is /, + or &, unless it is the column's `joiner`.
    """
    if joiner:
        return [choice.strip() for choice in text.split(joiner) if choice.strip()]
    if re.fullmatch(r"[\d ,]+", text):
        return re.findall(r"\d+", text)
    marks = "[;|\n]" if re.search("[;|\n]", text) else ","
    return [choice.strip() for choice in re.split(marks, text) if choice.strip()]


def _code_choice(answers: Answers, choice: str, joiner: str = "") -> Floats:
    texts = answers.cells.texts.to_pylist()
    cells = (map(fold, [text, *choices_in(text, joiner)]) for text in texts)
    return np.where(answers.blank, np.nan, [fold(choice) in listed for listed in cells])


def _stand_apart(
    numbers: Floats, codes: tuple[float, ...], answers: Answers, column: Column
) -> Flags:
    """The usual codes for a missing value, where they lie far from every other number."""
    if column.seen:
        return np.isin(numbers, codes_for_no_answer(column))
    many = len(answers.cells) >= ENOUGH_ROWS and len(numbers) < 10
    if codes[0] > 0 and many and set(numbers[~np.isnan(numbers)]) in _PAIR_AND_NINE:
        return numbers == 9
    suspect = np.isin(numbers, codes)
    # With no range from a design, only the blatant are refused. The review asks about the rest.
    others = ~np.isnan(numbers) & ~np.isin(numbers, _CODES)
    if not suspect.any() or answers.cells.counts[others].sum() < ENOUGH_ROWS:
        return suspect & False
    low, high = min(numbers[others].min(), 0), numbers[others].max()
    return suspect & ((numbers > max(98, 3 * high)) | (numbers < 3 * low))


def _code_dates(column: Column, answers: Answers) -> tuple[Floats, Ints]:
    texts = answers.cells.texts
    of_birth = bool(_BIRTH_HEADING.search(heading_words(column.name)))
    order = answers.notation.date_order or date_order_of([texts])
    days = read_dates(texts, order, of_birth)
    faults = np.where(np.isnan(days), Fault.NOT_A_DATE, Fault.NONE)
    if not order:
        faults[np.isnan(days) & ~np.isnan(read_dates(texts, "day_first"))] = Fault.UNCLEAR_DATE
    return days, faults


def _code_levels(column: Column, answers: Answers) -> Floats:
    words = [fold(text) for text in answers.cells.texts.to_pylist()]
    levels = {fold(level): at for at, level in enumerate(column.levels)}
    aliases = {fold(text): levels[fold(to)] for text, to in column.aliases if fold(to) in levels}
    positions = _other_spellings(column, levels) | aliases | levels
    # Access writes yes as -1. Beside any other yes, -1 is a code for no answer.
    if column.kind == "yes_no" and positions.get("0") == 0 and 1 not in map(positions.get, words):
        positions.setdefault("-1", 1)
    if "m" in words and "m" not in positions and "f" not in levels:
        # Beside M, an F is female rather than false.
        positions.pop("f", None)
    by_number = {float(word): at for word, at in positions.items() if _PLAIN_NUMBER.fullmatch(word)}
    numbers = answers.numbers.tolist()
    return np.array(
        [positions.get(w, by_number.get(n, np.nan)) for w, n in zip(words, numbers, strict=True)],
        dtype=np.float64,
    )


def _other_spellings(column: Column, levels: dict[str, int]) -> dict[str, int]:
    """Other ways to write the levels, where there is no doubt which is meant."""
    if set(levels) <= {"f", "m", "female", "male"}:
        sexes = (("f", "female"), ("m", "male"))
        return {word: levels[k] for sex in sexes for k in sex if k in levels for word in sex}
    sides = [words | {pair[at] for pair in OPPOSITES} for at, words in enumerate((NO, YES))]
    if column.kind != "yes_no":
        short = {"no": ("n", "false"), "yes": ("y", "true")}
        return {word: levels[k] for k, words in short.items() if k in levels for word in words}
    return {word: at for level, at in levels.items() if level in sides[at] for word in sides[at]}
