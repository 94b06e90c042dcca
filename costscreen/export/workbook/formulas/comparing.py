"""Compare each pasted column with the design's, by the rules of `export/new_records.py`.

Where `apply` asks a question, the sheet gives the rows in doubt no result, and says why.
"""

from enum import IntEnum

import numpy as np
import pyarrow as pa

from costscreen.export.workbook.formulas import CellRange, Tables
from costscreen.export.workbook.formulas.reading import (
    UNKNOWN,
    UNREADABLE,
    Limits,
    Reader,
    accepted_range,
    refused_codes,
)
from costscreen.export.workbook.styles import Formula, Value, WholeArray
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import Column
from costscreen.records.column import ANY_OTHER
from costscreen.records.expected import (
    HIGH_CODES,
    LOW_CODES,
    PART_IN_OTHER_UNIT,
    same_unit_medians,
    same_unit_numbers,
)
from costscreen.records.numbers import read_numbers
from costscreen.screening.new_records import MOST_CODED_ANSWERS
from costscreen.screens.formulas import FAR, finite


class Unlike(IntEnum):
    """How a column differs from the design's."""

    NOT = 0
    UNIT = 1
    CODING = 2
    UNIT_IN_PART = 3
    TICKS = 4


class Comparison:
    """Of one column. `body` is what its cells say; `trusted`, that the analyst has checked it."""

    def __init__(
        self, checks: Tables, reader: Reader, position: int, column: Column, body: str, trusted: str
    ) -> None:
        self._checks, self._reader, self._position = checks, reader, position
        self._column, self._body, self._trusted = column, body, trusted
        self._spellings = reader.spellings[position]
        is_number = column.kind == "number"
        # A reference to its `Unlike`, or "0" where it cannot differ.
        self.unlike = self._numbers_unlike() if is_number else self._answers_unlike()
        self._limits = self._number_limits() if is_number else None

    def meaning(self, said: str) -> str:
        """The coded answer of a cell that is not empty."""
        column, reader, at = self._column, self._reader, self._position
        coded = reader.meaning(at, said, self._limits)
        if column.kind == "number":
            return coded
        if ANY_OTHER in column.levels:
            other = column.levels.index(ANY_OTHER)
            coded = f"IF({self._spellings.found(said)}=0,{other},{coded})"
        if reader.minus_one_is_yes(at):
            # Beside any other yes, -1 is a code for no answer.
            yes = f"IF({self._count('-1')}=0,1,IF({self.meaning_count('=1')}=0,1,{UNREADABLE}))"
            coded = f'IF({said}="-1",{self._value("-1 means", yes)},{coded})'
        return coded if self.unlike == "0" else f"IF({self.unlike}>0,{UNREADABLE},{coded})"

    def meaning_count(self, comparison: str) -> str:
        """For an array formula: how many cells have a code that meets the comparison."""
        texts, meanings = self._spellings.texts, self._spellings.meanings
        return f"SUM(EXACT({self._body},{texts})*({meanings}{comparison}))"

    @property
    def yeses(self) -> str:
        """Likewise, how many cells say yes, as Access does or otherwise."""
        access = self._count(-1) if self._reader.minus_one_is_yes(self._position) else 0
        return f"({self.meaning_count('=1')}+{access})"

    def _value(self, label: str, formula: str) -> str:
        return self._checks.value(f"{label}: {self._column.name}", WholeArray(formula))

    def _row(self, label: str, numbers: list[float]) -> CellRange:
        return self._checks.row(f"{label}: {self._column.name}", numbers)

    def _count(self, *numbers: object) -> str:
        texts = ",".join(f'"{number}"' for number in numbers)
        return f"SUM(1*({self._body}={{{texts}}}))"

    def _answers_unlike(self) -> str:
        column, body = self._column, self._body
        given = f'(SUM(1*({body}<>""))-{self.meaning_count(f"={UNKNOWN}")})'
        # In a comparison, any text is above any number.
        read = self.meaning_count(f"<{FAR}")
        if ANY_OTHER in column.levels:
            unlisted = f"({given}-{read})"
            differs = f"AND({unlisted}>={FEWEST},2*{unlisted}>{given})"
            return self._value("Unlike", f"IF({self._trusted},0,IF({differs},{Unlike.CODING},0))")
        unlike = "0"
        for first in (0, 1) if len(column.levels) <= MOST_CODED_ANSWERS else ():
            numbers = [str(number) for number in range(first, first + len(column.levels))]
            if unread := [each for each in numbers if each not in self._spellings.listed]:
                numbered, bad = self._count(*numbers), self._count(*unread)
                differs = f"AND({read}={numbered}-{bad},{numbered}>0.8*{given})"
                # The count of what can be read is slow, and seldom needed.
                shifted = self._value("Numbered otherwise", f"IF({bad}=0,FALSE,{differs})")
                unlike = f"IF({shifted},{Unlike.CODING},{unlike})"
        return unlike if unlike == "0" else self._value("Unlike", f"IF({self._trusted},0,{unlike})")

    def _numbers_unlike(self) -> str:
        column = self._column
        if not column.seen:
            return "0"
        plain = self._numbers_but([-1, *HIGH_CODES, *LOW_CODES])
        count = self._value("Numbers", f"COUNT({plain})")
        median = self._value("Median", f"IFERROR(MEDIAN({plain}),0)")

        def outside(number: str, limits: tuple[float, float]) -> str:
            least, most = map(finite, limits)
            return f"({number}>0)*(({number}<{least})+({number}>{most}))"

        unlike = "0"
        if np.isfinite(limits := same_unit_numbers(column)).all():
            odd = f"SUM(ISNUMBER({plain})*{outside(self._body, limits)})"
            enough = f"MAX({FEWEST},{count}*{PART_IN_OTHER_UNIT})"
            unlike = f"IF({odd}>={enough},{Unlike.UNIT_IN_PART},0)"
        many, few = (outside(median, same_unit_medians(column, each)) for each in (True, False))
        scaled = f"IF({count}>={FEWEST},{many},{few})"
        unlike = f"IF({scaled}>0,{Unlike.UNIT},{unlike})"
        for shifted in self._shifts():
            unlike = f"IF({shifted},{Unlike.CODING},{unlike})"
        return self._value("Unlike", f"IF({self._trusted},0,{unlike})")

    def _numbers_but(self, codes: list[float]) -> str:
        """An array of the column's numbers, without these or its own codes for no answer."""
        declared = read_numbers(pa.array(["", *self._column.missing_codes]), ".")
        left_out = self._row("Not counted", [*codes, *declared[~np.isnan(declared)].tolist(), FAR])
        body = self._body
        return f'IF(ISNUMBER({body})*ISNA(MATCH({body},{left_out},0)),{body},"")'

    def _shifts(self) -> list[str]:
        """When a few whole numbers at design now begin and end one lower, or one higher."""
        column = self._column
        assert column.seen
        low, _, high = map(int, column.seen)
        is_whole = not any(end % 1 for end in (*column.seen, *(column.usual or ())))
        if not is_whole or not 0 <= low < high <= MOST_CODED_ANSWERS:
            return []
        present = self._value("Answers", f"COUNT({self._numbers_but(refused_codes(column))})")
        shifts = []
        for step, end, fewest in ((-1, low - 1, 1), (1, high + 1, FEWEST)):
            among = "+".join(f"COUNTIF({self._body},{n + step})" for n in range(low, high + 1))
            enough = f"COUNTIF({self._body},{end})>=MAX({fewest},{present}/10)"
            shifts += [f"AND({enough},{among}={present})"] if end >= 0 else []
        return shifts

    def _number_limits(self) -> Limits:
        column, unlike = self._column, self.unlike
        ends = zip(
            accepted_range(column, trusted=True),
            accepted_range(column),
            same_unit_numbers(column),
            (("MAX", FAR), ("MIN", -FAR)),
            strict=True,
        )
        least, most = (
            self._value(
                "Limit",
                f"IF({self._trusted},{finite(stated)},IF({unlike}=0,{finite(plausible)},"
                f"IF({unlike}={Unlike.UNIT_IN_PART},"
                f"{inner}({finite(plausible)},{finite(same_unit)}),{none})))",
            )
            for stated, plausible, same_unit, (inner, none) in ends
        )
        codes: list[Value] = [FAR, *refused_codes(column), *self._piled_up()]
        return Limits(least, most, str(self._checks.row(f"Codes: {column.name}", codes)))

    def _piled_up(self) -> list[Formula]:
        """A code such as 99 could be a weight, but not that of one person in ten."""
        column, body = self._column, self._body
        if not (usual := column.usual or column.seen):
            return []
        most, refused = accepted_range(column)[1], refused_codes(column)
        codes = [c for c in HIGH_CODES if max(usual[2], 50) < c <= most and c not in refused]
        if not codes:
            return []
        others = self._numbers_but([7, 8, 9, -1, *HIGH_CODES, *LOW_CODES])
        commonest = f"IFERROR(COUNTIF({body},MODE({others})),1)"
        enough = self._value(
            "A pile",
            f'IF({self._trusted},{FAR},MAX({FEWEST},SUM(1*({body}<>""))/20,2*{commonest}))',
        )
        return [Formula(f'IF(COUNTIF({body},{code})>={enough},{code},"")') for code in codes]
