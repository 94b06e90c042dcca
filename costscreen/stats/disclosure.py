"""Which counts may be shared. None under FEWEST may be, nor any from which one could be had."""

from enum import Enum, auto

import numpy as np

from costscreen.common.arrays import Flags, Floats

FEWEST = 5


class Shown(Enum):
    """How much is told about a part of a group."""

    EXACTLY = auto()
    # Only that it is under FEWEST people, or that the rest of the group is.
    FEW = auto()
    NEARLY_ALL = auto()
    NOT = auto()


def is_small(people: float) -> bool:
    """Zero is small too: "nobody here" tells something about everyone here."""
    return people < FEWEST - 1e-6


def shown_alone(part: float, whole: float) -> Shown:
    if is_small(whole / 2):
        return Shown.NOT
    if is_small(part):
        return Shown.FEW
    return Shown.NEARLY_ALL if is_small(whole - part) else Shown.EXACTLY


def shown_together(
    parts: Floats, wholes: Floats, barred: Flags | None = None, wanted: Flags | None = None
) -> list[Shown]:
    """For the parts, (groups,), of groups whose total is shared too. `barred` ones are never told.

    Further parts are hidden until subtraction gives no small count away: the smallest group
    first, and the `wanted` ones last.
    """
    shown = [shown_alone(*pair) for pair in zip(parts, wholes, strict=True)]
    if barred is not None:
        shown = [Shown.NOT if bar else each for each, bar in zip(shown, barred, strict=True)]
    order = np.lexsort((-wholes,) if wanted is None else (-wholes, ~wanted))
    spare = [at for at in order if shown[at] is Shown.EXACTLY]
    while _gives_one_away(shown, parts, wholes):
        if not spare:
            return [Shown.NOT] * len(shown)
        shown[spare.pop()] = Shown.NOT
    return shown


def _gives_one_away(shown: list[Shown], parts: Floats, wholes: Floats) -> bool:
    """Whether the total pins a small count, for a reader who knows these rules."""
    hidden = np.array([each is not Shown.EXACTLY for each in shown])
    parts, wholes = parts[hidden], wholes[hidden]
    alone = [shown_alone(*pair) for pair in zip(parts, wholes, strict=True)]
    ranges = [
        {
            Shown.FEW: (0, FEWEST - 1),
            Shown.NEARLY_ALL: (whole - FEWEST + 1, whole),
            Shown.EXACTLY: (FEWEST, whole - FEWEST),
            Shown.NOT: (0, whole),
        }[each]
        for each, whole in zip(alone, wholes, strict=True)
    ]
    lows, highs = np.array(ranges, float).reshape(-1, 2).T
    least = np.maximum(lows, parts.sum() - (highs.sum() - highs))
    most = np.minimum(highs, parts.sum() - (lows.sum() - lows))
    small = np.array([each is not Shown.EXACTLY for each in alone], bool)
    return bool((small & (most - least < 1 - 1e-6)).any())
