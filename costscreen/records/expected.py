"""The numbers that a test expects in a column, from those that it was designed on.

Each rule comes down to a few constants, so that the workbook's formulas can apply it too.
"""

import math
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context

import numpy as np

from costscreen.common.types import Floats
from costscreen.privacy.small_counts import FEWEST
from costscreen.records.column import BLANK_ANSWER, Column

HIGH_CODES = (77, 88, 98, 99, 777, 888, 997, 998, 999, 999.9, 7777, 8888, 9998, 9999, 99999)
LOW_CODES = (-7, -8, -9, -77, -88, -98, -99, -999, -9999)

# One number this many times beyond the range at design is more likely a slip than real.
_FAR = 3
# A count can reach this, however low it was at design.
_SMALL_COUNT = 10
# Pounds are 2.2 times kilograms, and sicker people's numbers are seldom this far out.
_MANY_IN_OTHER_UNIT, _FEW_IN_OTHER_UNIT = 1.5, 1.7
# The least share of a column's numbers that is taken to be in another unit.
PART_IN_OTHER_UNIT = 0.05
# Few even of the ill are this many times beyond the middle 95%.
_PAST_USUAL = 1.25


def with_seen(column: Column, values: Floats) -> Column:
    """The coding to save with a test. The limits are rounded outwards, so none is anyone's own."""
    known = values[values > BLANK_ANSWER]
    if column.kind != "number" or not len(known):
        return column
    low, lower, median, upper, high = np.quantile(
        known, [0, 0.025, 0.5, 0.975, 1], method="nearest"
    )
    # In a small cohort the middle 95% ends at someone's own number, so it is as rough as the range.
    digits = 2 if 0.025 * len(known) >= FEWEST else 1
    return replace(
        column,
        seen=(_rounded(low, 1, ROUND_FLOOR), _rounded(median, 1), _rounded(high, 1, ROUND_CEILING)),
        usual=(
            _rounded(lower, digits, ROUND_FLOOR),
            _rounded(median, 2),
            _rounded(upper, digits, ROUND_CEILING),
        ),
    )


def plausible_numbers(column: Column) -> tuple[float, float]:
    """The least and the most that one cell may hold. A stated range comes first."""
    least, most = -math.inf, math.inf
    if column.seen:
        low, _, high = column.seen
        span = high - min(low, 0)
        most = max(high + (_FAR - 1) * span, _SMALL_COUNT)
        least = low / _FAR if _is_narrow(column) else 0
        if low < 0:
            least = low - (_FAR - 1) * span
        if column.usual == column.seen and (low, high) == (1, 2):
            # These are two answers, and no amounts.
            least, most = 1, 2
    return (
        least if column.low is None else column.low,
        most if column.high is None else column.high,
    )


def codes_for_no_answer(column: Column) -> tuple[float, ...]:
    """The usual codes, where they lie well beyond the numbers at design."""
    if not column.seen:
        return ()
    low, _, high = column.seen
    above = [code for code in HIGH_CODES if code > high * (1.2 if code > 100 else 1.5)]
    above += [9] if 2 * high < 9 else []
    below = [code for code in (-1, *LOW_CODES) if code < _FAR * min(low, 0)]
    return (*(above if column.high is None else ()), *(below if column.low is None else ()))


def same_unit_medians(column: Column, many: bool) -> tuple[float, float]:
    """A column whose median is above 0 and outside these may be in another unit.

    `many` says that it has FEWEST numbers or more. Fewer may be extreme people's.
    """
    if not column.seen or not (many or _is_narrow(column)):
        return 0, math.inf
    if (median := (column.usual or column.seen)[1]) <= 0:
        return 0, math.inf
    lower, _, upper = column.usual if many and column.usual else column.seen
    if column.seen[0] == 0 and column.seen[2] > 1:
        upper = max(upper, _SMALL_COUNT)
    ratio = _MANY_IN_OTHER_UNIT if many else _FEW_IN_OTHER_UNIT
    return min(lower, median / ratio), max(upper, median * ratio)


def same_unit_numbers(column: Column) -> tuple[float, float]:
    """Numbers above 0 and outside these may be in another unit, if a part of the column holds them.

    Only where people are much alike, as in weight, can such a part be told from the ill.
    """
    if not column.seen:
        return 0, math.inf
    (low, _, high), (lower, median, upper) = column.seen, column.usual or column.seen
    if upper > _FAR * lower or lower <= 0:
        return 0, math.inf
    # One very heavy person at design must not hide those in pounds.
    top = min(high, _PAST_USUAL * upper)
    return min(low, median / _FEW_IN_OTHER_UNIT), max(top, median * _FEW_IN_OTHER_UNIT)


def _is_narrow(column: Column) -> bool:
    """Whether people are much alike in it. Nobody weighs nothing, but somebody may have no grip."""
    assert column.seen
    (low, median, _), lower = column.seen, (column.usual or column.seen)[0]
    return _FAR * low >= median > 0 or 2 * lower >= median > 0


def _rounded(number: float, digits: int, way: str = ROUND_HALF_UP) -> float:
    rounded = float(Context(digits, way).create_decimal(str(number)))
    # From 100 straight to 200 would hide a change from kilograms to pounds.
    if digits == 1 and way == ROUND_CEILING and number > 0 and f"{rounded:e}".startswith("2"):
        steps = (float(f"{rounded * share:.2g}") for share in (0.6, 0.75, 1))
        return next(step for step in steps if step > number or step == rounded)
    return rounded
