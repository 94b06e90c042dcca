"""Numbers and lists as a reader says them."""

import math
from collections.abc import Iterable, Sequence


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def some_of(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def listed(names: Iterable[str], most: int = 6) -> str:
    quoted = [f'"{name}"' for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most} more"
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def rows_named(numbers: Sequence[int]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {some_of(numbers)}"


def whole_percent(share: float) -> str:
    """Never 0% for some, nor 100% for nearly all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def number_text(number: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(number)).removesuffix(".0")


def percent(share: float) -> str:
    return f"{share:.1%}"


def in_100(share: float) -> int:
    """The whole number nearest to `percent`, but never all or none unless that is so."""
    nearest = math.floor(float(f"{100 * share:.1f}") + 0.5)
    return min(max(nearest, int(share > 1e-9)), 100 - (share < 1 - 1e-9))


def amount(number: float) -> str:
    """At most two decimals, unless that would show something as nothing."""
    if 0 < abs(number) < 0.01:
        return f"{number:.2g}"
    return f"{number + 0.0:,.2f}".rstrip("0").rstrip(".")


def decimals(number: float, places: int = 2) -> str:
    return f"{round(number, places) + 0.0:.{places}f}"


def signed(difference: float, places: int = 2) -> str:
    return f"{round(difference, places) + 0.0:+.{places}f}"


def cost_words(cost: float, unit: str) -> str:
    one = amount(cost) == "1" and unit in (
        "units",
        "points",
        "minutes",
        "dollars",
        "hours",
        "items",
    )
    return f"{amount(cost)} {unit[:-1] if one else unit}".strip()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
