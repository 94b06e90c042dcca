"""Compare new records with those that a test was designed on, and ask where they differ.

A reply rewrites the cells in memory, so that the test then reads them with its own coding.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product

import numpy as np

from costscreen.cohort.people import People
from costscreen.cohort.profiles import Profile
from costscreen.common.doubts import Answer, Answering, Doubt, Reply, Settled, settle
from costscreen.common.phrases import capitalised, counted, listed, number_text, some_of
from costscreen.common.types import Flags, Floats
from costscreen.common.words import heading_words
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import BLANK_ANSWER, Column, Records, fold
from costscreen.records.answers import Answers
from costscreen.records.cells import Cells
from costscreen.records.coding import CodedColumn, Fault, code_column
from costscreen.records.column import ANY_OTHER
from costscreen.records.expected import (
    HIGH_CODES,
    LOW_CODES,
    PART_IN_OTHER_UNIT,
    same_unit_medians,
    same_unit_numbers,
)
from costscreen.records.measures import how_read
from costscreen.records.records import filled
from costscreen.records.saved_coding import read_as, with_others
from costscreen.screens import ScreeningTest
from costscreen.validation import DataSummary

# Fewer cells than this are strays, which flag their rows and raise no question.
_REPEATED = 3
MOST_CODED_ANSWERS = 10
_CODES = (7, 8, 9, -1, *HIGH_CODES, *LOW_CODES)
# One unit in terms of another, and the headings that it is likeliest under.
_FACTORS = {
    2.2046: "weight|mass|grip|kg|lbs?",
    2.54: "height|length|circumference|waist|cm",
    10: "albumin|ha?emoglobin|protein",
    18: "glucose",
    38.67: "cholesterol|hdl|ldl",
    60: "time|minutes|seconds|hours",
    88.4: "creatinine",
    100: "height|percent",
    1000: "weight|mass",
}
_COPY_NUMBER = re.compile(r" \(\d+\)$")
_NO_ANSWER = "Unobtainable"


@dataclass(frozen=True, eq=False)
class NewRecords:
    """Records, and how a test's columns are read from them."""

    records: Records
    # The screen's items, in order, and then any others that are wanted.
    columns: tuple[Column, ...]
    part_filled: bool = False
    # What people answered at design, by column.
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    # By column, the rows whose answer is not to be trusted. They get no result.
    flagged: Mapping[str, Flags] = field(default_factory=dict)
    answers: tuple[Answer, ...] = ()
    # Questions that need no answer: until they get one, their rows have no result.
    offers: tuple[Doubt["NewRecords"], ...] = ()
    people: People = field(default_factory=People)
    # Those that were read, with any that were joined.
    files: tuple[str, ...] = ()

    @cached_property
    def read(self) -> list[CodedColumn]:
        found = (read_as(self.records, each, self.part_filled) for each in self.columns)
        return [
            with_others(coded)[0] for coded in found if coded and coded.column.name in self.records
        ]


_Doubts = Iterator[Doubt[NewRecords]]


def compare_with_design(
    test: ScreeningTest,
    records: Records,
    answering: Answering | None = None,
    design: DataSummary | None = None,
    part_filled: bool = False,
    also: Sequence[Column] = (),
) -> Settled[NewRecords]:
    """`require` gives what `screen_records` takes, or raises every open question at once."""
    columns = tuple(test.features[item] for item in test.screen.items)
    columns += tuple(each for each in also if each.name not in {c.name for c in columns})
    by_name = {profile.feature: profile for profile in (design.profiles if design else ())}
    described = {
        c.name: by_name[c.name]
        for c in columns
        if c.name in by_name and by_name[c.name].describes(c)
    }
    new = NewRecords(records, columns, part_filled, described)
    kinds = [_other_unit, _codes, _other_coding, _yes_or_blank, _unreadable, _extreme]
    if not (design and design.fingerprint == records.fingerprint):
        kinds.insert(0, _repeated_heading)
    return settle(new, lambda now: (kind(now) for kind in kinds), answering or Answering())


def _repeated_heading(new: NewRecords) -> _Doubts:
    """Only their order tells such columns apart, and another export may have another order."""
    records = new.records
    if not any("repeats headings" in note for note in records.notes):
        return
    for column in (each for each in new.columns if each.name in records):
        own, heading = records.coded(column.name), _COPY_NUMBER.sub("", column.name)
        twins = [
            coded
            for coded in records.coded_columns
            if fold(_COPY_NUMBER.sub("", coded.column.name)) == fold(heading)
        ]
        if all((each.cells.as_text() == own.cells.as_text()).all() for each in twins):
            continue
        replies = [
            Reply(str(at), f"Number {at}, from the left", partial(_take_cells, column.name, each))
            for at, each in enumerate(twins, 1)
        ]
        replies.insert(0, replies.pop(twins.index(own)))
        starts = (
            f"Number {at} begins {listed(each.cells.take(slice(3)).as_text())}."
            for at, each in enumerate(twins, 1)
        )
        yield Doubt(
            "twins",
            column.name,
            f'Which of the columns headed "{heading}" is the test\'s "{column.title}"?',
            " ".join(starts),
            tuple(replies),
        )


def _other_unit(new: NewRecords) -> _Doubts:
    for coded in new.read:
        column = with_usual(coded.column, new.profiles.get(coded.column.name))
        if column.kind != "number" or not column.seen or _code_numbers(coded):
            continue
        written = _numbers(coded)
        numbers = coded.cells.spread(np.where(np.isin(written, _CODES[3:]), np.nan, written))
        numbers = numbers[~np.isnan(numbers)]
        if not len(numbers):
            continue
        least, most = same_unit_medians(column, len(numbers) >= FEWEST)
        lower, usual, upper = column.usual or column.seen
        median, which = float(np.median(numbers)), ~np.isnan(written)
        if median <= 0 or least <= median <= most:
            least, most = same_unit_numbers(column)
            which = (written > 0) & ((written < least) | (written > most))
            odd = numbers[(numbers > 0) & ((numbers < least) | (numbers > most))]
            if len(odd) < max(FEWEST, len(numbers) * PART_IN_OTHER_UNIT):
                continue
            median = float(np.median(odd))
        # 99 among numbers of that size is one of them.
        plain = written[which & ~np.isin(written, _CODES[3:])]
        which &= (written >= plain.min()) & (written <= plain.max())
        conversions = [
            Reply(name, words, partial(_multiply, column.name, which, factor))
            for name, words, factor in _conversions(column, usual / median)
        ]
        real = Reply("real", "They are in the same unit", partial(_trust, column.name))
        yield Doubt(
            "unit",
            column.name,
            f'Is "{column.title}" in another unit than the test was designed on?',
            f"It holds numbers of about {median:.3g} in {_where(coded, which)}. At design they "
            f"were about {usual:g}, and nearly all from {lower:g} to {upper:g}.",
            (*conversions, _flag(coded, which), real),
        )


def _conversions(column: Column, wanted: float) -> list[tuple[str, str, float]]:
    """The known factors near the one that is `wanted`, likeliest first."""
    heading, found = heading_words(f"{column.name} {column.label}"), []
    for (size, headings), divides in product(_FACTORS.items(), (False, True)):
        factor = 1 / size if divides else size
        misfit, is_usual = abs(np.log(factor / wanted)), re.search(rf"\b(?:{headings})\b", heading)
        if misfit < (0.4 if is_usual else 0.2):
            verb = "divide" if divides else "multiply"
            words = f"{verb.capitalize()} them by {size:g}"
            found.append((not is_usual, misfit, f"{verb}-by-{size:g}", words, factor))
    return [each[2:] for each in sorted(found)]


def with_usual(column: Column, profile: Profile | None) -> Column:
    """A test from 0.1.0 has only a rough range, but its quartiles tell about the same."""
    if column.usual or not (column.seen and profile and len(profile.edges) == 3):
        return column
    (low, _, high), (first, median, third) = column.seen, profile.edges
    if not 0 < first < third < 2 * first:
        return column
    reach = (third / first) ** 1.3
    lower, upper = (float(f"{end:.2g}") for end in (first / reach, third * reach))
    return replace(column, usual=(max(low, lower), median, min(high, upper)))


def _codes(new: NewRecords) -> _Doubts:
    for coded in new.read:
        column, counts, written = coded.column, coded.cells.counts, _numbers(coded)
        if column.kind == "number":
            suspect = (coded.faults != 0) | _piled_up(coded)
        else:
            # A 7 among the numbers 1 to 7 is an answer in another coding.
            is_next = np.isin(written - 1, written) & ~np.isin(written - 1, _CODES)
            suspect = (coded.faults != 0) & ~(is_next & (written > 0))
        found = suspect & np.isin(written, _CODES) & (counts >= _REPEATED)
        if not found.any():
            continue
        codes = [number_text(code) for code in np.unique(written[found])]
        blank = partial(_rewrite, column.name, dict.fromkeys(np.flatnonzero(found), _NO_ANSWER))
        option = f'--missing "{column.name}={"|".join(codes)}"'
        if column.kind == "number":
            other = Reply("real", "It is real", partial(_trust, column.name))
        else:
            other = _flag(coded, found)
        yield Doubt(
            "codes",
            column.name,
            f'In "{column.title}", does {" or ".join(codes)} stand for no answer?',
            f"{_at_design(column)} See {_where(coded, found)}.",
            (Reply("blank", "It is no answer", blank, option), other),
        )


def _piled_up(coded: CodedColumn) -> Flags:
    """A code such as 99 could be a weight, but not that of one person in ten."""
    usual, counts = coded.column.usual or coded.column.seen, coded.cells.counts
    if not usual:
        return np.zeros(len(counts), bool)
    beyond = coded.coded > max(usual[2], 50)
    others = counts[(coded.coded > BLANK_ANSWER) & ~np.isin(coded.coded, _CODES)]
    return beyond & (counts >= max(FEWEST, counts[1:].sum() / 20, 2 * others.max(initial=0)))


def _other_coding(new: NewRecords) -> _Doubts:
    """Answers that are numbered, and otherwise than the test expects."""
    for coded in new.read:
        column = coded.column
        codes = _code_numbers(coded) if column.kind == "number" else _level_numbers(coded)
        if not codes:
            continue
        if column.kind == "number":
            assert column.seen
            answers = [str(each) for each in range(int(column.seen[0]), int(column.seen[2]) + 1)]
        else:
            answers = list(column.levels)
        ways = {"in-order": answers, "reversed": answers[::-1]}
        # With 0 and 1, or 1 and 2, it is usual for 1 to be the yes.
        if len(codes) == 2 and column.kind in ("number", "yes_no"):
            ways = dict(reversed(ways.items()))
        written, replies, misfits = _numbers(coded), [], []
        for name, way in ways.items():
            meanings = dict(zip(codes, way, strict=True))
            texts = {at: meanings[n] for at, n in enumerate(written.tolist()) if n in meanings}
            change = partial(_rewrite, column.name, texts)
            words = some_of([f"{code} is {answer}" for code, answer in meanings.items()], 4)
            replies.append(Reply(name, words, change))
            misfits.append(_misfit(change(new), column))
        if misfits[1] < min(0.1, misfits[0] - 0.2):
            replies.reverse()
        elif not misfits[0] < min(0.1, misfits[1] + 1e-9):
            # The wrong way round would turn every result, so nothing is suggested on a hunch.
            replies.insert(0, _flag(coded, filled(coded)))
        if len(replies) == len(ways):
            replies.append(_flag(coded, filled(coded)))
        yield Doubt(
            "coding",
            column.name,
            f'What do the numbers in "{column.title}" stand for?',
            f"In {coded.file} they run from {codes[0]} to {codes[-1]}. {_at_design(column)}",
            tuple(replies),
        )


def _code_numbers(coded: CodedColumn) -> list[int]:
    """Where a few whole numbers at design now begin and end one lower, or one higher: these."""
    column, written = coded.column, _numbers(coded)
    if not column.seen or any(end % 1 for end in (*column.seen, *(column.usual or ()))):
        return []
    low, _, high = map(int, column.seen)
    present = coded.cells.occurring & ~np.isnan(written)
    present &= coded.faults != Fault.MISSING_CODE
    if not 0 <= low < high <= MOST_CODED_ANSWERS:
        return []
    for new_end, codes in ((low - 1, range(low - 1, high)), (high + 1, range(low + 1, high + 2))):
        rows = coded.cells.counts[written == new_end].sum()
        # The ill may go one higher than anyone did at design, but then it is a few of them.
        enough = max(1 if new_end < low else FEWEST, coded.cells.counts[present].sum() / 10)
        if new_end >= 0 and rows >= enough and np.isin(written[present], codes).all():
            return list(codes)
    return []


def _level_numbers(coded: CodedColumn) -> list[int]:
    """Where the answers are numbered, and some cannot be read: the numbers, one for each level."""
    column, written, counts = coded.column, _numbers(coded), coded.cells.counts
    if ANY_OTHER in column.levels or len(column.levels) > MOST_CODED_ANSWERS:
        return []
    given = filled(coded) & (counts > 0)
    given[0] = False
    for first in (1, 0):
        codes = range(first, first + len(column.levels))
        numbered = np.isin(written, codes) & given
        unread = counts[numbered & (coded.faults != 0)].sum()
        # An answer that is read rightly as it stands shows that the others are strays.
        worded = (given & ~numbered & (coded.faults == 0)).any()
        if unread and not worded and counts[numbered].sum() > 0.8 * counts[given].sum():
            return list(codes)
    return []


def _misfit(new: NewRecords, column: Column) -> float:
    """The share of people who would have to answer otherwise to match the design. 1 if unknown."""
    profile, coded = new.profiles.get(column.name), read_as(new.records, column, new.part_filled)
    assert coded is not None
    values = coded.values()
    values = values[~np.isnan(values)]
    if profile is None or len(values) < 4 * FEWEST:
        return 1
    blank = (profile.blank_cell(column),)
    then = np.array([0 if band.cells == blank else band.people for band in profile.bands])
    now = np.bincount(profile.bands_of(column, values), minlength=len(then))
    return float(np.abs(now / now.sum() - then / max(then.sum(), 1)).sum() / 2)


def _yes_or_blank(new: NewRecords) -> _Doubts:
    without_noes = [
        coded
        for coded in new.read
        if coded.column.kind == "yes_no"
        and not (new.part_filled or coded.column.blank_answer or (coded.coded == 0).any())
        and coded.cells.counts[0] >= max(2, len(coded.cells) / 5)
    ]
    # Beside a column of yeses and blanks, one that is all blank may be all noes.
    if not any((coded.coded == 1).any() for coded in without_noes):
        return
    for coded in without_noes:
        column = coded.column
        named = f'"{column.label}" ({column.name})' if column.label else f'"{column.name}"'
        yield Doubt(
            "ticks",
            column.name,
            f'Is {named} a tick box, in which a blank means "no"?',
            f'In {coded.file} it has {counted(int(coded.cells.counts[0]), "blank")} and no "no".',
            (
                Reply("ticks", 'A blank means "no"', partial(_as_ticks, column.name)),
                Reply("blank", "A blank is no answer"),
            ),
        )


def _unreadable(new: NewRecords) -> _Doubts:
    """Too many bad cells to be slips."""
    for coded in new.read:
        column, counts = coded.column, coded.cells.counts
        bad = (coded.faults != 0) & (counts > 0)
        given = counts[1:][filled(coded)[1:]].sum()
        if counts[bad].sum() < max(_REPEATED, given / 4):
            continue
        texts = [text[:30] for text in coded.cells.texts.filter(bad)[:4].to_pylist()]
        blank = partial(_rewrite, column.name, dict.fromkeys(np.flatnonzero(bad), _NO_ANSWER))
        replies = [
            _flag(coded, bad),
            Reply("blank", "Read them as no answer", blank),
        ]
        unit = new.records.column(column.name).unit
        if unit and column.kind == "number" and unit != column.unit:
            with_unit = partial(_recode, column.name, partial(replace, unit=unit))
            replies.insert(0, Reply("numbers", capitalised(how_read(unit)), with_unit))
        if np.isin(coded.faults[bad], (Fault.UNLIKE_DESIGN, Fault.MISSING_CODE)).any():
            replies.append(Reply("real", "They are real", partial(_trust, column.name)))
        yield Doubt(
            "cells",
            column.name,
            f'What should be done with the answers in "{column.title}" that the test cannot read?',
            f"{listed(texts)}: see {_where(coded, bad)}. {_at_design(column)}",
            tuple(replies),
        )


def _extreme(new: NewRecords) -> _Doubts:
    """A few numbers far from the design's are likelier to be slips, but somebody may vouch."""
    for coded in new.read:
        column, used = coded.column, coded.cells.occurring
        far = (coded.faults == Fault.UNLIKE_DESIGN) & used
        # Vouching for a real 400 must not let 999 in with it.
        if not far.any():
            far = (coded.faults == Fault.MISSING_CODE) & used
        if not far.any():
            continue
        numbers = np.unique(_numbers(coded)[far]).tolist()
        real = partial(replace, real_codes=(*column.real_codes, *numbers))
        yield Doubt(
            "extreme",
            column.name,
            f'Are the numbers in "{column.title}" that lie far from the design\'s real?',
            f"It holds {some_of([number_text(each) for each in numbers], 4)} in "
            f"{_where(coded, far)}. {_at_design(column)}",
            (
                Reply("flag", "Give those rows no result"),
                Reply("real", "They are real", partial(_recode, column.name, real)),
            ),
            offer=True,
        )


def _numbers(coded: CodedColumn) -> Floats:
    """Each distinct text as a number, whether or not the test expects it."""
    column, answers = coded.column, Answers(coded.cells, coded.notation)
    written = np.where(answers.among(column.missing_codes), np.nan, answers.measures(column.unit))
    if column.kind != "number":
        return written
    return np.where(coded.coded > BLANK_ANSWER, coded.coded, written)


def _where(coded: CodedColumn, texts: Flags) -> str:
    rows = coded.row_numbers[coded.cells.spread(texts)]
    return f"{counted(len(rows), 'row')} of {coded.file}, from row {rows[0]}"


def _at_design(column: Column) -> str:
    if column.levels:
        return f"The test's answers are {listed(column.levels)}."
    if column.seen:
        return f"At design the numbers lay within {column.seen[0]:g} to {column.seen[2]:g}."
    return "The test expects a number."


def _flag(coded: CodedColumn, texts: Flags) -> Reply[NewRecords]:
    name, rows = coded.column.name, coded.cells.spread(texts)

    def change(new: NewRecords) -> NewRecords:
        flagged = {**new.flagged, name: rows | new.flagged.get(name, False)}
        without = _rewrite(name, dict.fromkeys(np.flatnonzero(texts), _NO_ANSWER), new)
        return replace(without, flagged=flagged)

    return Reply("flag", "Give those rows no result", change)


def _trust(name: str, new: NewRecords) -> NewRecords:
    return _recode(name, partial(replace, seen=None, usual=None, real_codes=_CODES), new)


def _as_ticks(name: str, new: NewRecords) -> NewRecords:
    return _recode(name, partial(replace, blank_is_no=True), new)


def _recode(name: str, change: Callable[[Column], Column], new: NewRecords) -> NewRecords:
    return replace(new, columns=tuple(change(c) if c.name == name else c for c in new.columns))


def _multiply(name: str, which: Flags, factor: float, new: NewRecords) -> NewRecords:
    [coded] = (each for each in new.read if each.column.name == name)
    numbers, mark = (_numbers(coded) * factor).round(6), coded.notation.decimal or "."
    texts = {
        at: number_text(numbers[at]).replace(".", mark) for at in np.flatnonzero(which).tolist()
    }
    return _rewrite(name, texts, new)


def _rewrite(name: str, changes: Mapping[int, str], new: NewRecords) -> NewRecords:
    """`changes` are by position among the column's distinct texts."""
    old = new.records.coded(name)
    texts = [changes.get(at, text) for at, text in enumerate(old.cells.texts.to_pylist())]
    cells = Cells.of(texts).take(old.cells.codes.astype(np.int64))
    return _take_cells(name, replace(old, cells=cells), new)


def _take_cells(name: str, source: CodedColumn, new: NewRecords) -> NewRecords:
    old = new.records.coded(name)
    answers = Answers(source.cells, source.notation)
    column = replace(source.column, name=old.column.name)
    coded = code_column(column, answers, source.file, source.row_numbers)
    columns = tuple(coded if each is old else each for each in new.records.coded_columns)
    return replace(new, records=replace(new.records, coded_columns=columns))
