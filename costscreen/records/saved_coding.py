"""Read new records with the coding that a screen was designed with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, listed, rows_named, some_of
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Flags, Floats
from costscreen.common.words import fold
from costscreen.privacy.names import is_name
from costscreen.privacy.rare_answers import is_common, may_identify
from costscreen.privacy.small_counts import FEWEST
from costscreen.records.coding import CodedColumn, Fault, code_column
from costscreen.records.column import ANY_OTHER, BLANK_ANSWER, Column
from costscreen.records.prepare import PathOrPlan, blank_note, read_records, tick_note
from costscreen.records.records import Records, filled, problem_at
from costscreen.records.rows import age_column

_WARNINGS_A_COLUMN = 5
_ABSENT_NAMED = 5


@dataclass(frozen=True, eq=False)
class Coded:
    """The arrays are (rows, columns). A value is NaN if blank or unknown."""

    values: Floats
    # The cell says "Unknown", or holds an answer that the screen cannot use. It was asked.
    unknown: Flags
    # The second kind alone.
    unreadable: Flags
    records: Records
    warnings: tuple[str, ...]

    def with_blank_rows(self) -> "Coded":
        """Where nothing identifies a row but its place, a blank row is a person with no answers."""
        records = self.records
        named = any(
            coded.column.kind == "identifier" and coded.cells.counts[0] < len(records) / 10
            for coded in records.coded_columns
        )
        if named or records.left_out or not records.blank_rows:
            return self
        at = np.searchsorted(records.row_numbers, records.blank_rows)
        rows = np.insert(np.arange(len(records)), at, -1)
        numbers = np.insert(records.row_numbers, at, records.blank_rows)
        columns = tuple(coded.take(rows, numbers) for coded in records.coded_columns)
        kept = f"{records.name} has no answers in {rows_named(records.blank_rows)}."
        return Coded(
            np.insert(self.values, at, np.nan, axis=0),
            np.insert(self.unknown, at, False, axis=0),
            np.insert(self.unreadable, at, False, axis=0),
            replace(records, coded_columns=columns, row_numbers=numbers, blank_rows=()),
            tuple(kept if each == blank_note(records) else each for each in self.warnings),
        )


def code_like(
    path_or_records: PathOrPlan | Records,
    columns: Sequence[Column],
    progress: Progress = no_progress,
    *,
    part_filled: bool = False,
) -> Coded:
    """A row for each row of the file, in order.

    In a `part_filled` file a blank is not yet asked, even among ticks, and so is an absent column.
    """
    if isinstance(path_or_records, Records):
        records = path_or_records
    else:
        records = read_records(path_or_records, part_of(progress, 0, 0.9))
    refuse_absent(records, columns, part_filled)
    found = [read_as(records, column, part_filled) for column in columns]
    # Here the saved coding decides which columns are ticks, not what was detected in the file.
    detected = tick_note([column.title for column in records.columns if column.blank_is_no])
    warnings = [note for note in records.notes if note != detected]
    if absent := [c.name for c, coded in zip(columns, found, strict=True) if coded is None]:
        warnings.append(f"{records.name} lacks {some_of(absent, _ABSENT_NAMED)}: read as blank.")
    values = np.full((len(records), len(columns)), np.nan)
    unknown, unreadable = np.zeros((2, *values.shape), dtype=bool)
    for at, coded in enumerate(found):
        progress(0.9 + 0.1 * at / len(found))
        if coded is not None:
            coded, common = with_others(coded)
            if common:
                warnings.append(
                    f'{coded.file}, column "{coded.column.name}": the test does not list '
                    f'{listed(common)}, common here and read as "{ANY_OTHER}".'
                )
            warnings += _unreadable_answers(coded)
            if coded.column.age_from and coded.column.name not in records:
                warnings.append(f'"{coded.column.name}" was worked out from the date of birth.')
            values[:, at] = coded.values()
            unknown[:, at] = coded.cells.spread(coded.unknown | (coded.faults != Fault.NONE))
            unreadable[coded.bad_rows, at] = True
    unticked = _unticked(found)
    values[:, unticked] = 0
    empty = [
        c.column.title
        for at, c in enumerate(found)
        if c and not len(c.bad_rows) and not (values[:, at] > BLANK_ANSWER).any()
    ]
    if empty and len(records) >= FEWEST and not part_filled:
        warnings.append(f"Nobody in {records.name} has an answer for {some_of(empty)}.")
    ticks = [
        coded.column.title
        for at, coded in enumerate(found)
        if coded and not coded.column.blank_is_no and (at in unticked or _is_ticks(coded))
    ]
    if ticks:
        warnings.append(tick_note(ticks))
    return Coded(values, unknown, unreadable, records, tuple(warnings))


def recoded(records: Records, columns: Sequence[Column]) -> Records:
    """Only those of the `columns` that the records have, read with these codings."""
    found = (read_as(records, column) for column in columns)
    return replace(records, coded_columns=tuple(coded for coded in found if coded))


def headings_read(column: Column) -> tuple[str, ...]:
    """Its own, or those that it is worked out from."""
    return (column.name, *column.age_from, *column.choice_in[:1])


def refuse_absent(records: Records, columns: Sequence[Column], part_filled: bool) -> None:
    absent = [c.name for c in columns if not any(name in records for name in headings_read(c)[:2])]
    if absent and (not part_filled or len(absent) == len(columns)):
        raise InputError(_absent_message(records, absent))


def read_as(records: Records, column: Column, part_filled: bool = False) -> CodedColumn | None:
    """The records' column under a saved coding. None if they lack it."""
    if column.name in records:
        read = records.coded(column.name)
        # A choice from "all that apply" may come as a yes/no column of its own.
        column = column if read.column.choice_in else replace(column, choice_in=())
    elif column.choice_in and column.choice_in[0] in records:
        read = records.coded(column.choice_in[0])
    elif column.age_from and column.age_from[0] in records:
        dated = [name for name in column.age_from[1:] if name in records]
        return age_column(records, column, dated[0] if dated else date.today().isoformat())
    else:
        return None
    # Codes that the analyst gave for this file count too, unless the screen has them as answers.
    levels = {fold(level) for level in column.levels}
    extra = (code for code in read.column.missing_codes if fold(code) not in levels)
    coding = replace(column, missing_codes=(*column.missing_codes, *extra))
    answers = read.answers()
    return code_column(coding, answers, read.file, read.row_numbers, part_filled)


def _unreadable_answers(coded: CodedColumn) -> list[str]:
    bad = coded.bad_rows
    _, firsts, counts = np.unique(coded.cells.codes[bad], return_index=True, return_counts=True)
    order, warnings = np.argsort(firsts), []
    for first, count in zip(bad[firsts[order[:_WARNINGS_A_COLUMN]]], counts[order], strict=False):
        problem = problem_at(coded, int(first))
        private = is_name(problem.value) or (count < FEWEST and may_identify(problem.value))
        answer = "a rare answer" if private else f'"{problem.value[:60]}"'
        warnings.append(
            f'{problem.file}, column "{problem.column}": {answer} {problem.why}. There is no '
            f"result for {counted(count, 'row')}, first row {problem.row}."
        )
    if rest := int(counts[order[_WARNINGS_A_COLUMN:]].sum()):
        warnings.append(
            f'{coded.file}, column "{coded.column.name}": other answers that cannot be read leave '
            f"no result for {counted(rest, 'row')}."
        )
    return warnings


def _is_ticks(coded: CodedColumn) -> bool:
    return coded.column.kind == "yes_no" and coded.coded[0] == 0


def _unticked(found: list[CodedColumn | None]) -> list[int]:
    """Empty yes/no columns, in a file where all the other yes/no columns are ticks."""
    yes_no = {
        at: c
        for at, c in enumerate(found)
        if c and c.column.kind == "yes_no" and not c.column.blank_answer
    }
    answered = [coded for coded in yes_no.values() if len(coded.cells.texts) > 1]
    if not answered or not all(_is_ticks(c) and not c.column.blank_is_no for c in answered):
        return []
    return [at for at, coded in yes_no.items() if len(coded.cells.texts) == 1]


def _absent_message(records: Records, absent: list[str]) -> str:
    named = [
        f'"{name}" (is it "{close}"?)' if (close := records.headings.closest(name)) else f'"{name}"'
        for name in absent[:_ABSENT_NAMED]
    ]
    more = f" and {len(absent) - len(named):,} more" if len(absent) > len(named) else ""
    return (
        f"{records.name} lacks {counted(len(absent), 'column')} that the screen needs: "
        f"{', '.join(named)}{more}. Add or rename the columns, so that the headings match."
    )


def with_others(coded: CodedColumn) -> tuple[CodedColumn, list[str]]:
    """New records under a coding with `ANY_OTHER`, and those answers in it that are common here.

    Where such answers are most of the column it is coded another way, and they stay unread.
    """
    if ANY_OTHER not in coded.column.levels:
        return coded, []
    unlisted, rows = coded.faults == Fault.UNLISTED, Counter[str]()
    for word, _, count in coded.answers().listed(unlisted):
        rows[word] += count
    answered = coded.cells.counts[filled(coded)].sum()
    common = [word for word in rows if is_common(rows[word], answered)]
    if 2 * sum(rows[word] for word in common) > answered:
        return coded, []
    values = np.where(unlisted, coded.column.levels.index(ANY_OTHER), coded.coded)
    return replace(coded, coded=values, faults=coded.faults * ~unlisted), sorted(common)
