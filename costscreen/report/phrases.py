"""Numbers and answers as a reader says them."""

import math
from collections.abc import Callable

from costscreen.common.phrases import percent, signed
from costscreen.privacy.small_counts import FEWEST, Shown, is_small, shown_alone
from costscreen.stats.intervals import Estimate

HIDDEN = "hidden"
UNCORRECTED = "Held out, but not corrected for picking the best of many tests."
SMALL_COUNTS = (
    f"Counts under {FEWEST} are hidden, as is whatever would give one away. A bound in their place "
    "is what was seen in these people, not an interval."
)


def with_interval(estimate: Estimate | None, show: Callable[[float], str] = percent) -> str:
    if estimate is None:
        return "not defined"
    if estimate.high - estimate.low < 1e-6:
        return show(estimate.value)
    return f"{show(estimate.value)} ({show(estimate.low)} to {show(estimate.high)})"


def percentage_gap(difference: float) -> str:
    """A difference between two shares, in percentage points."""
    return signed(100 * difference, 1)


def count_words(people: float) -> str:
    return f"under {FEWEST}" if is_small(people) else f"{people:,.0f}"


def share_words(part: float, whole: float, shown: Shown | None = None) -> str:
    """A percentage of people, or a bound where it would give a small count away."""
    shown = shown or shown_alone(part, whole)
    if shown is Shown.NOT:
        return HIDDEN
    bound = math.ceil(100 * FEWEST / whole - 1e-9)
    bounds = {Shown.FEW: f"under {bound}%", Shown.NEARLY_ALL: f"over {100 - bound}%"}
    return bounds.get(shown, percent(part / whole))
