"""Questions about some of a column's cells."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from costscreen.common.doubts import Doubt, Reply
from costscreen.common.phrases import listed, number_text, some_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import heading_words, matches, means_no_answer
from costscreen.records import Column, fold
from costscreen.records.cells import any_contains
from costscreen.records.coding import CodedColumn, Fault, explain
from costscreen.records.expected import HIGH_CODES
from costscreen.review.draft import (
    Doubts,
    Draft,
    blank,
    leaving_out,
    missing_option,
    named,
    recode,
    where,
)
from costscreen.study import Inputs
from costscreen.study.edits.plan import MOST_CODES, with_kind

# One digit that fills the field, such as 888.8 or 9999999.
_FILLED = [
    float(f"{digit * whole}.{digit * decimals}")
    for digit, whole, decimals in product("6789", range(2, 9), range(3))
    if digit == "9" or whole > 2 or not decimals
]
_HIGH = (7, 8, 9, 95, 96, 97, 555, 995, 996, 9997, *_FILLED, *HIGH_CODES)
_LOW = (*range(-9, 0), -97, -98, -998, *(-code for code in _FILLED))
_FEWEST_OTHERS = 10
# One unit in terms of another, and an example.
_UNITS = (
    (2.2046, "kilograms and pounds"),
    (2.54, "inches and centimetres"),
    (10, "g/dL and g/L"),
    (18, "mmol/L and mg/dL of glucose"),
    (38.67, "mmol/L and mg/dL of cholesterol"),
    (88.4, "mg/dL and µmol/L of creatinine"),
    (100, "metres and centimetres, or fractions and percentages"),
    (1000, "kilograms and grams"),
)
_BODY_SIZE = re.compile(r"\b(?:weight|wt|mass|height|ht|kg|lbs?)\b")
# Under this ratio, the two units' numbers may overlap.
_FAR_APART = 5
_BY_CHANCE = 0.001


def _numbers(draft: Draft) -> Iterator[CodedColumn]:
    return (coded for coded in draft.used if coded.column.kind == "number")


def _is_body_size(column: Column) -> bool:
    """Such a column often mixes units, and is never 0."""
    return bool(_BODY_SIZE.search(heading_words(f"{column.name} {column.label}")))


def _tally(coded: CodedColumn) -> tuple[Floats, Ints]:
    """The different numbers that were read, rising, and the rows that hold each."""
    read = ~np.isnan(coded.coded) & coded.cells.occurring
    values, at = np.unique(coded.coded[read], return_inverse=True)
    return values, np.bincount(at, coded.cells.counts[read]).astype(np.int64)


def decimal_mark(draft: Draft) -> Doubts:
    """A column that may use the other decimal mark than the rest of its file."""
    for coded in _numbers(draft):
        column, texts, usual = coded.column, coded.cells.texts, coded.notation.decimal
        other, word = (".", "point") if usual == "," else (",", "comma")
        if column.either_mark or not any_contains(texts, f"[{other}]"):
            continue
        marked = matches(texts, rf"-?\d+[{other}]\d+") & coded.cells.occurring
        unread = (coded.faults[marked] == Fault.UNCLEAR_NUMBER).any()
        # Thousands show themselves by a neighbour in the hundreds, or by a second mark.
        thousands = matches(texts, r"\d{3}|.*[$€£].*|.*[.,].*[.,].*").any()
        if not marked.any() or (thousands and not unread):
            continue
        decimals = recode(column, partial(replace, either_mark=True))
        replies = [
            Reply("decimals", f"It marks decimals: 1{other}290 is 1.29", decimals),
            Reply("thousands", f"It marks thousands: 1{other}290 is 1290"),
        ]
        if not unread and matches(texts.filter(marked), r".*000").mean() > 0.5:
            replies.reverse()
        yield Doubt(
            "mark",
            column.name,
            f"What does the {word} in {named(column)} mark?",
            f'The file\'s other numbers do not use it for decimals. "{texts[marked.argmax()]}" and '
            f"the like are in {where(coded, marked)}.",
            tuple(replies),
        )


def percent_signs(draft: Draft) -> Doubts:
    for coded in _numbers(draft):
        column, signed = coded.column, coded.faults == Fault.MIXED_PERCENT
        if coded.cells.counts[signed].any():
            change = recode(column, partial(replace, unit="%"))
            yield Doubt(
                "percent",
                column.name,
                f"Are all the numbers in {named(column)} percentages?",
                f'Only some have a % sign, such as "{coded.cells.texts[signed.argmax()]}": '
                f"{where(coded, signed)}.",
                (Reply("percent", "Read 71% as 71", change), *leaving_out(draft, column)),
            )


def missing_codes(draft: Draft) -> Doubts:
    for coded in _numbers(draft):
        column, (values, counts) = coded.column, _tally(coded)
        suspect = _suspect_codes(values, counts, column)
        refused = (coded.faults == Fault.MISSING_CODE) & coded.cells.occurring
        found = np.isin(coded.coded, values[suspect]) | refused
        if not found.any():
            continue
        numbers = np.unique(coded.answers().numbers[found])
        codes, others = [number_text(code) for code in numbers], values[~suspect]
        span = f"{others.min():g} to {others.max():g}" if len(others) else "nothing"
        real = recode(column, partial(_with_real_codes, tuple(numbers.tolist())))
        option = missing_option(column, codes)
        ranged = f'--type "{column.name}=number:LOW|HIGH"'
        yield Doubt(
            "codes",
            column.name,
            f"In {named(column)}, does {' or '.join(codes)} stand for no answer?",
            f"The other numbers run from {span}. See {where(coded, found)}.",
            (
                blank(column, codes, "It is no answer", option),
                Reply("real", "It is real", real, ranged),
            ),
        )


def _with_real_codes(codes: tuple[float, ...], column: Column) -> Column:
    return replace(column, real_codes=(*column.real_codes, *codes))


def _suspect_codes(values: Floats, counts: Ints, column: Column) -> Flags:
    """The usual codes, where they stand apart from the other numbers or pile up among them."""
    suspect, fresh = np.zeros(len(values), bool), ~np.isin(values, column.real_codes)
    if len(values) < 3 or counts.sum() < 2 * _FEWEST_OTHERS:
        return suspect
    if column.high is None:
        codes = np.isin(values, _HIGH) & fresh
        suspect |= _beyond_the_tail(values, counts, codes)
        for at in np.flatnonzero(codes & (values > 50) & (counts >= 5)).tolist():
            near = np.delete(counts[max(at - 10, 0) : at + 11], min(at, 10))
            piled = len(values) > 20 and counts[at] > 5 * near.max()
            off_the_scale = values[at] % 5 and not (values[~codes] % 5).any()
            # Oxygen saturations pile up at 95 to 98.
            suspect[at] |= not 95 <= values[at] <= 98 and bool(piled or off_the_scale)
    if column.low is None:
        negative, codes = values < 0, np.isin(values, _LOW) & fresh
        # A change in a score, or a scale from -2 to 2, runs through 0 and about as far each way.
        below, above = negative.sum(), (values > 0).sum()
        if np.isin([-2, -1, 0, 1, 2], values).all() and 3 * below > above:
            suspect |= _beyond_the_tail(-values[::-1], counts[::-1], codes[::-1])[::-1]
        elif codes[negative].all():
            suspect |= negative
        rest = np.flatnonzero(~suspect)
        if len(rest) > _FEWEST_OTHERS and values[rest[0]] == 0 and fresh[rest[0]]:
            lowest, typical = values[rest[1]], np.median(values[rest[1:]])
            far = lowest > max(typical / 4, 5 * np.median(np.diff(values[rest])))
            # A score's long tail, as the MMSE has, may end in a real 0 or two.
            reach = _reach(-values[rest[:0:-1]], counts[rest[:0:-1]])
            unlikely = counts[rest[0]] >= 3 or lowest > 5 * reach or _is_body_size(column)
            suspect[rest[0]] = far and unlikely
    return suspect


def _beyond_the_tail(values: Floats, counts: Ints, codes: Flags) -> Flags:
    """Those of the `codes` that are the highest numbers, and stand apart from the rest."""
    first = len(values) - np.append(codes[::-1], False).argmin()
    starts = (at for at in range(first, len(values)) if _apart(values, counts, at))
    return np.arange(len(values)) >= next(starts, len(values))


def _apart(values: Floats, counts: Ints, at: int) -> bool:
    """Whether the numbers from `at` up lie beyond where the tail of the others could reach."""
    rows, coded = int(counts[:at].sum()), int(counts[at:].sum())
    if at < 2 or rows < _FEWEST_OTHERS:
        return False
    top, gap = values[at - 1], values[at] - values[at - 1]
    reach = _reach(values[:at], counts[:at])
    return bool(gap >= max(reach * (3.5 if coded >= 3 else 10), 0.15 * top))


def _reach(values: Floats, counts: Ints) -> float:
    """The distance in which the upper tail, if it is exponential, thins by a factor of e."""
    tail = max(counts.sum() // 10, 5)
    upper = values[np.searchsorted(np.cumsum(counts), counts.sum() - tail)]
    return float(max((values[-1] - upper) / np.log(tail), np.diff(values).min() / 2))


def no_result_as_answer(draft: Draft) -> Doubts:
    """Words such as "Not done" say who looked well, and will not once the item is asked for."""
    for coded in draft.candidates:
        column = coded.column
        found = [level for level in column.levels if means_no_answer(level)]
        # "Done" and "Not done" alone are a yes and a no.
        if not found or len(column.levels) - len(found) < 2:
            continue
        rows = coded.answers().among(found) & coded.cells.occurring
        if rows.any():
            option = missing_option(column, found)
            yield Doubt(
                "unanswered",
                column.name,
                f"In {named(column)}, does {listed(found)} mean that there is no answer?",
                f"See {where(coded, rows)}. If it is kept, the test relies on the item being "
                "skipped for the same people as in these records.",
                (
                    blank(column, found, "It is no answer", option),
                    Reply("keep", "It is an answer that a nurse would give"),
                ),
            )


def bad_cells(draft: Draft) -> Doubts:
    """Whatever still cannot be read."""
    for coded in draft.used:
        if not len(coded.bad_rows):
            continue
        column, bad = coded.column, (coded.faults != 0) & coded.cells.occurring
        texts, fault = coded.cells.texts.filter(bad).to_pylist(), coded.fault(coded.bad_rows[0])
        replies = [*_as_written(coded, texts, fault), *leaving_out(draft, column)]
        # Many different ones may be names or notes, which must not be saved as missing codes.
        if len(texts) <= MOST_CODES:
            option = f'--missing "{column.name}=CODE"'
            replies.insert(0, blank(column, texts, "Read them as blank", option))
        first, why = coded.cells[coded.bad_rows[0]], explain(fault, column)[0]
        more = [f'"{text[:30]}"' for text in texts if text != first]
        if replies:
            yield Doubt(
                "cells",
                column.name,
                f"What should be done with the cells of {named(column)} that cannot be read?",
                f'"{first[:60]}" {why}. See {where(coded, bad)}.'
                + (f" The others hold {some_of(more, 4)}." if more else ""),
                tuple(replies),
            )


def _as_written(coded: CodedColumn, texts: list[str], fault: Fault) -> Iterator[Reply[Inputs]]:
    column = coded.column
    if fault == Fault.OUT_OF_RANGE:
        unlimited = recode(column, partial(replace, low=None, high=None))
        yield Reply("real", "They are real, so drop the range", unlimited)
    elif fault == Fault.UNLISTED and len(texts) <= MOST_CODES:
        levels = (*column.levels, *{fold(text): text for text in texts}.values())
        wider = recode(column, partial(replace, kind="category", levels=levels))
        yield Reply("answers", "They are further answers, in no order", wider)
    elif fault == Fault.NOT_A_NUMBER and len(coded.cells.texts) <= MOST_CODES:
        listing = recode(column, partial(with_kind, kind="category"))
        option = f'--type "{column.name}=category"'
        yield Reply("answers", "The column is a list of answers", listing, option)


def two_units(draft: Draft) -> Doubts:
    for coded in _numbers(draft):
        column, (values, counts) = coded.column, _tally(coded)
        likely = _is_body_size(column)
        found = _two_groups(values[values > 0], counts[values > 0], likely)
        if likely and not found:
            found = _stragglers(values[values > 0], counts[values > 0])
        if column.other_unit or not found:
            continue
        border, factor, example = found
        small = (values > 0) & (values <= border)
        few_small = 2 * counts[small].sum() <= counts[values > 0].sum()
        span = (0.0, border, factor) if few_small else (border, border * factor, 1 / factor)
        how = f"Multiply those up to {border:g}" if few_small else f"Divide those over {border:g}"
        change = recode(column, partial(replace, other_unit=span))
        convert = (Reply("convert", f"{how} by {factor:g}", change),)
        leave = leaving_out(draft, column)
        fewer = np.isin(coded.coded, values[small if few_small else values > border])
        yield Doubt(
            "units",
            column.name,
            f"Does {named(column)} mix two units, such as {example}?",
            f"Some numbers are about {np.median(values[small]):.3g} and others about "
            f"{np.median(values[values > border]):.3g}, with few between. "
            f"See {where(coded, fewer)}.",
            (
                *(convert + leave if factor > _FAR_APART else leave + convert),
                Reply("one", "It is all in one unit"),
            ),
        )


def _stragglers(values: Floats, counts: Ints) -> tuple[float, float, str] | None:
    """As `_two_groups`, for too few to make a peak. Weights and heights are about log-normal."""
    from scipy.special import ndtr, pdtrc

    if len(values) < 2 * _FEWEST_OTHERS:
        return None
    logs = np.repeat(np.log(values), counts)
    centre, found = np.median(logs), []
    for (factor, example), side in product(_UNITS[:2], (-1, 1)):
        step, away = np.log(factor), side * (logs - centre)
        far = away[away > 0.75 * step]
        if not len(far):
            continue
        # Each side has its own spread, and the lower one is stretched by taking logarithms.
        spread = max(np.quantile(away, 0.85), 0.01)
        limit = 0.75 * step / spread if side > 0 else np.expm1(-0.75 * step) / np.expm1(-spread)
        # One person's visits repeat a number, and are no further proof.
        chance = pdtrc(len(np.unique(far)) - 1, len(logs) * ndtr(-limit))
        # A heavy tail crowds its near end. Another unit lies a whole step away.
        misfit = abs(np.median(far) - step)
        if chance < _BY_CHANCE and misfit < step / 20 + 2 * spread / np.sqrt(len(far)):
            border = np.exp(centre + side * step / 2)
            found.append((misfit, float(f"{border:.2g}"), factor, example))
    return min(found)[1:] if found else None


def _two_groups(values: Floats, counts: Ints, likely: bool) -> tuple[float, float, str] | None:
    """The border between two groups of numbers that differ by a unit's factor, if there are two."""
    if len(values) < 2 * _FEWEST_OTHERS:
        return None
    fractions, rest = values[values < 1], values[values > 1]
    # Excel holds a cell that shows 71% as 0.71.
    whole_percentages = len(rest) and 20 < rest.max() <= 100 and not (rest % 1).any()
    if len(fractions) > 2 and whole_percentages:
        return 1.0, 100, "fractions and percentages"
    logs, below = np.log(values), np.append(0, np.cumsum(counts))

    def rows(centre: float, reach: float) -> int:
        low, high = np.searchsorted(logs, [centre - reach, centre + reach])
        return int(below[high] - below[low])

    def quantile(share: float, start: int = 0, end: int = len(values)) -> float:
        rank = below[start] + share * (below[end] - below[start])
        return float(logs[np.searchsorted(below[1:], rank)])

    found = []
    for (factor, example), side in product(_UNITS, (-1, 1)):
        step, split = np.log(factor), 0
        middle = quantile(0.5) + side * step / 2
        for _ in range(5):
            split = int(np.searchsorted(logs, middle))
            if not 0 < split < len(values):
                break
            low, high = quantile(0.5, 0, split), quantile(0.5, split)
            middle = (low + high) / 2
        else:
            reach, distinct = step / 6, min(split, len(values) - split)
            valley, peak = rows(middle, reach), min(rows(low, reach), rows(high, reach))
            misfit = abs(high - low - step)
            if factor > _FAR_APART:
                clear = not rows(middle, step / 5) and (distinct > 2 or factor >= 100)
            else:
                # People round to 15, 30 and 60, which leaves valleys too.
                heaped = counts.max() > counts.sum() / 10
                proof = 0 if likely else 2.5 * np.sqrt(peak + valley)
                clear = not heaped and distinct >= 8 and peak - valley > proof
            if clear and misfit < min(step / 6, 0.4):
                found.append((misfit, float(f"{np.exp(middle):.2g}"), factor, example))
    return min(found)[1:] if found else None
