"""Which counts may be shared. None under FEWEST may be, nor any from which one could be had."""

from enum import Enum, auto

import numpy as np

from costscreen.common.types import Flags, Floats

FEWEST = 5
_FEW_ANSWERS = 12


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


def none_if_few(people: float) -> float:
    """For a file that must hold a number: 0 then stands for any count under FEWEST."""
    return 0.0 if is_small(people) else people


def common_answers(values: Floats, weights: Floats) -> Floats:
    """A column in which what few people answered, or a few blanks, is read as a common answer.

    A mean or a correlation of the result then gives no small count away.
    """
    answers, at = np.unique(values, return_inverse=True)
    people = np.bincount(at, weights)
    rare = people < FEWEST - 1e-6
    # Most numbers of a measurement are rare, and no mean tells how many people had each.
    if len(answers) > _FEW_ANSWERS:
        rare &= np.isnan(answers) | (people.max() > 0.9 * people.sum())
    return np.where(rare[at], answers[people.argmax()], values)


def shown_alone(part: float, whole: float) -> Shown:
    if is_small(whole / 2):
        return Shown.NOT
    if is_small(part):
        return Shown.FEW
    return Shown.NEARLY_ALL if is_small(whole - part) else Shown.EXACTLY


def shown_together(parts: Floats, wholes: Floats, barred: Flags | None = None) -> list[Shown]:
    """For the parts, (groups,), of groups whose total is shared too. `barred` ones are never told.

    Once any part is small, those of the two smallest groups are hidden to cover it. They are
    picked by size alone, as a pick that looked at the parts would itself give them away.
    """
    shown = [shown_alone(*pair) for pair in zip(parts, wholes, strict=True)]
    for at in np.flatnonzero([] if barred is None else barred):
        shown[at] = Shown.NOT
    if all(each is Shown.EXACTLY for each in shown):
        return shown
    for at in np.argsort(wholes, kind="stable")[:2]:
        shown[at] = Shown.NOT
    # Subtraction gives the sum of what is untold, which must not be near its least or its most.
    room_below = room_above = 0.0
    for how, part, whole in zip(shown, parts, wholes, strict=True):
        if how is not Shown.EXACTLY:
            room_below += part - (whole - FEWEST + 1 if how is Shown.NEARLY_ALL else 0)
            room_above += (FEWEST - 1 if how is Shown.FEW else whole) - part
    rarer = min(parts.sum(), (wholes - parts).sum())
    if is_small(min(room_below, room_above, rarer / 2)):
        return [Shown.NOT] * len(shown)
    return shown
