"""Formulas that code a typed answer as `apply` does, from its own tables of spellings."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.common.phrases import number_text
from costscreen.common.words import BLANKS, NO, OPPOSITES, YES
from costscreen.export.workbook.formulas import CellRange, Tables, Workings
from costscreen.export.workbook.styles import Value
from costscreen.records import BLANK_ANSWER, Column
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells
from costscreen.records.coding import CodedColumn, Fault, code_column
from costscreen.records.expected import HIGH_CODES, LOW_CODES, plausible_numbers
from costscreen.records.table import Notation
from costscreen.screens.formulas import FAR, finite
from costscreen.screens.wording import answer_names

# A coded answer is a number, or one of these as a formula writes it.
UNKNOWN, UNREADABLE, NOT_ASKED = '"unknown"', '"unreadable"', '"not asked"'

_COMMON_WORDS = YES | NO | {"f", "m", "female", "male"} | {w for pair in OPPOSITES for w in pair}
_OLDEST = 125
# What may be written around a number. Each counts only where `apply` reads past it.
_BEFORE = ("<", ">", "<=", ">=", "\u2264", "\u2265", "$", "under", "over", "less than", "more than")
_AFTER = ("+", "%", "kg", "cm", "mmhg", "bpm", "year", "years", "yrs", "or more", "or less")


def tidied(text: str) -> str:
    """Without case, stray spaces, line breaks or the no-break spaces of web pages."""
    return f'LOWER(TRIM(CLEAN(SUBSTITUTE(SUBSTITUTE({text}&"","\u00a0"," "),CHAR(10)," "))))'


def tidy(text: str) -> str:
    return " ".join(text.lower().split())


@dataclass(frozen=True)
class Spellings:
    """Two rows. The first entry has no spelling, and is the meaning of any other text."""

    texts: CellRange
    meanings: CellRange
    listed: frozenset[str]

    def found(self, said: str) -> str:
        """Its place among the texts, or 0. MATCH would take "?" and "*" for wildcards."""
        texts = self.texts
        return f"SUMPRODUCT(EXACT({texts},{said})*(COLUMN({texts})-{texts.first_column}))"


@dataclass(frozen=True)
class Limits:
    """What a number must lie between, and a row of codes that it must not be."""

    least: str
    most: str
    codes: str


class Reader:
    def __init__(self, model: Tables, columns: list[Column]) -> None:
        # A choice from "all that apply" has a column of its own here, as on a form.
        self._model, self._columns = model, [replace(column, choice_in=()) for column in columns]
        self._rows: dict[tuple[Value, ...], CellRange] = {}
        self.spellings: list[Spellings] = []
        for column in self._columns:
            table = _spellings(column)
            texts = self._row(f"Spellings: {column.name}", ("", *table))
            meanings = self._row("Their codes", ("unreadable", *table.values()))
            self.spellings.append(Spellings(texts, meanings, frozenset(table)))

    def read(self, work: Workings, cells: list[str]) -> list[str]:
        """Add the steps to what each cell says: a number where the item is one, or tidy text."""
        said = []
        for position, (column, cell) in enumerate(zip(self._columns, cells, strict=True)):
            if column.kind == "number":
                text = f'IFERROR(IF(ISNUMBER({cell}),{cell},{tidied(cell)}),"#n/a")'
                said.append(self._number(work, position, work.step(column.name, text)))
            else:
                said.append(work.step(column.name, f'IFERROR({tidied(cell)},"#n/a")'))
        return said

    def meaning(self, position: int, said: str, limits: Limits | None = None) -> str:
        """The coded answer of a cell that is not empty. Without `limits`, it is judged alone."""
        column, spellings = self._columns[position], self.spellings[position]
        coded = f"INDEX({spellings.meanings},1,1+{spellings.found(said)})"
        if column.kind != "number":
            return coded
        if limits is None:
            least, most = (str(finite(end)) for end in accepted_range(column))
            codes = self._row(f"Codes: {column.name}", (FAR, *refused_codes(column)))
            limits = Limits(least, most, str(codes))
        bad = f"{said}<{limits.least},{said}>{limits.most},ISNUMBER(MATCH({said},{limits.codes},0))"
        checked = f"IF(OR({bad}),{UNREADABLE},{said})"
        return f"IF(AND(ISNUMBER({said}),{spellings.found(said)}=0),{checked},{coded})"

    def minus_one_is_yes(self, position: int) -> bool:
        """As Access writes it."""
        column = self._columns[position]
        is_new = column.kind == "yes_no" and "-1" not in self.spellings[position].listed
        return is_new and _coded(column, ["-1"]).values()[0] == 1

    def _number(self, work: Workings, position: int, text: str) -> str:
        column = self._columns[position]
        before = self._row("Before a number", _marks(column, _BEFORE, "{} 7"))
        after = self._row("After a number", _marks(column, (*_AFTER, column.unit), "7 {}"))
        start, end = (
            f"SUMPRODUCT(MAX(({side}({text},LEN({marks}))={marks})*LEN({marks})))"
            for side, marks in (("LEFT", before), ("RIGHT", after))
        )
        digits = f"TRIM(MID(LEFT({text},LEN({text})-{end}),1+{start},99))"
        # VALUE alone would read "1/2" as a date, and "1,290" by the computer's own settings.
        value = f'VALUE(SUBSTITUTE({digits},",","{"." if column.either_mark else "x"}")&"e0")'
        read = f"IF({self.spellings[position].found(text)}>0,{text},IFERROR({value},{text}))"
        number = work.step(column.name, f"IF(ISNUMBER({text}),{text},{read})")
        if not column.other_unit:
            return number
        above, up_to, factor = map(finite, column.other_unit)
        is_other = f"AND(ISNUMBER({number}),{number}>{above},{number}<={up_to})"
        return work.step(column.name, f"IF({is_other},ROUND({number}*{factor},6),{number})")

    def _row(self, label: str, values: tuple[Value, ...]) -> CellRange:
        """Items share a row where they can."""
        if values not in self._rows:
            self._rows[values] = self._model.row(label, values)
        return self._rows[values]


def _coded(column: Column, texts: list[str]) -> CodedColumn:
    answers = Answers(Cells.of(texts), Notation())
    return code_column(column, answers, "", np.arange(len(texts)), part_filled=True)


def _spellings(column: Column) -> dict[str, Value]:
    """Each usual spelling that the column accepts, with its code."""
    words = {*BLANKS, *column.missing_codes, column.blank_answer}
    if column.kind != "number":
        words |= {*_COMMON_WORDS, *column.levels, *answer_names(column)}
        words |= {spelling for spelling, _ in column.aliases}
        words |= {f"{word}." for word in ("yes", "no", *column.levels) if word[-1:].isalpha()}
    # Excel drops the zero of "01" when it opens a file.
    words |= {word.lstrip("0") for word in words if word.isdigit()}
    words |= {word + zeros for word in words if word.isdigit() for zeros in (".0", ".00")}
    words |= {word.removesuffix(".0") for word in words}
    words |= {word.replace("'", "\u2019") for word in words}
    texts = sorted({tidy(word) for word in words} - {""})
    coded = _coded(column, texts)
    return {
        text: "unknown" if np.isnan(code) else code
        for row, (text, code) in enumerate(zip(texts, coded.values().tolist(), strict=True))
        if not coded.fault(row) and (column.kind != "number" or not code > BLANK_ANSWER)
    }


def _marks(column: Column, marks: tuple[str, ...], around: str) -> tuple[str, ...]:
    plain = Column("", "number", unit=column.unit)
    tried = sorted({tidy(mark) for mark in marks} - {""})
    numbers = _coded(plain, [around.format(mark) for mark in tried]).values()
    return tuple(mark for mark, number in zip(tried, numbers, strict=True) if number == 7)


def accepted_range(column: Column, trusted: bool = False) -> tuple[float, float]:
    """A `trusted` column is held only to its stated range, and not to the numbers at design."""
    least, most = plausible_numbers(replace(column, seen=None) if trusted else column)
    is_age = _coded(column, [str(_OLDEST + 1)]).fault(0) == Fault.NOT_AN_AGE
    return least, min(most, _OLDEST) if is_age else most


def refused_codes(column: Column) -> list[float]:
    """The usual codes for no answer, such as 999, that `apply` refuses even in a single row."""
    codes = (9, -1, *HIGH_CODES, *LOW_CODES)
    coded = _coded(column, [number_text(code) for code in codes])
    return [code for row, code in enumerate(codes) if coded.fault(row) == Fault.MISSING_CODE]
