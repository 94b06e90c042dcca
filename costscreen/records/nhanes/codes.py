"""Tell a variable's codes (refused, don't know) from its answers, by the values alone.

CDC puts them above every real answer, as one digit repeated: 7 and 9, 77 and 99, and so on, and
now and then 666 or 888 for an answer that is off the scale. The same numbers are real elsewhere.
"""

from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Floats

REFUSED_OR_UNKNOWN = frozenset(float(digit * width) for digit in "79" for width in range(1, 8))
OFF_THE_SCALE = frozenset(float(digit * width) for digit in "568" for width in range(2, 8))
# A code stands at least this many times above the largest real answer.
CLEAR_GAP = 1.5


@dataclass(frozen=True)
class Codes:
    """What is known of one variable in one file."""

    missing: frozenset[float] = frozenset()
    # Values that may be either codes or answers.
    doubtful: frozenset[float] = frozenset()
    # Whether 1 is yes and 2 is no, where a codebook says.
    yes_no: bool | None = None


def codes_by_rule(values: Floats) -> Codes:
    """For an interview variable. `values` are one file's, with NaN for a blank."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    seen = dict(zip(distinct.tolist(), counts.tolist(), strict=True))
    plain = [value for value in seen if value not in REFUSED_OR_UNKNOWN | OFF_THE_SCALE]
    top = max(plain, default=0.0)
    above = [value for value in seen if value > top]
    wide = [value for value in above if value > 9]
    if not wide:
        return _one_digit(seen, top, set(above))
    # The codes of a variable are all of one width, so a narrower 7 or 77 is an answer.
    width = len(f"{wide[-1]:.0f}")
    widest = {value for value in wide if value >= 10 ** (width - 1)}
    top = max([top, *(value for value in above if value not in widest)])
    clear = {value for value in widest if value >= CLEAR_GAP * top and (top or width > 2)}
    doubtful = (widest - clear) & REFUSED_OR_UNKNOWN
    return Codes(frozenset(clear), frozenset(doubtful))


def _one_digit(seen: dict[float, int], top: float, above: set[float]) -> Codes:
    rare = all(seen[value] <= sum(seen.values()) / 5 for value in above)
    if 0 < top <= 5 and (rare or 7 not in above):
        return Codes(frozenset(above))
    # A 7 that is as common as its neighbour carries the scale on, as in days a week.
    if top == 6 and above == {7} and seen[7] >= max(20, seen[6] / 2):
        return Codes()
    return Codes(doubtful=frozenset(above))
