"""Recognise answers that have an obvious order."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Literal

from costscreen.common.words import fold

_POOR_TO_GOOD = "very poor, poor, fair, good, very good, excellent"
# Steps run from least to most; "|" separates the spellings of one step. A step also matches an
# answer that begins with it, such as "some difficulty".
_SCALES = (
    "very low, low, normal, high, very high",
    "complete independence|completely independent|fully independent, modified independence,"
    " supervision|setup, minimal assistance, moderate assistance, maximal assistance,"
    " total assistance|complete dependence",
    "no|nil|none|neg|negative|-|0, trace|+/-|±, +|1+, ++|2+, +++|3+, ++++|4+",
    "none|nil|no|not at all|absent|normal|intact, very low|minimal, low|mild|slight|a little|minor,"
    " some|partial|partly, medium|med|moderate|moderately, high|a lot|much|marked|major,"
    " very high|severe|severely, very severe|extreme|profound, cannot|unable|total|complete|full",
    "fit|robust|not frail|non-frail|normal, pre-frail|prefrail|pre frail|vulnerable,"
    " mild|mildly, frail|moderate|moderately, severe|severely, very severely",
    "never|no, rarely|seldom, occasionally, sometimes, often|frequently|usually, always|yes",
    "never, yearly, monthly, weekly, daily",
    "never|non-smoker, former|ex|past, current",
    _POOR_TO_GOOD,
    "strongly disagree, disagree, neutral|neither, agree, strongly agree",
    "independent|independently, supervision|supervised, limited assistance,"
    " assistance|assisted|physical assistance, extensive assistance, dependent|total dependence",
    "independent, supervision, limited, extensive, total",
    "underweight, normal|healthy, overweight, obese",
)
_LETTERED = (("a", "b", "c", "d", "e"), ("n", "l", "m", "h"), ("i", "ii", "iii", "iv", "v"))
_NUMBER = r"[$€£]?(\d+(?:\.\d+)?)"
_UNIT = r" ?[a-z%]*"
_MOST_STEPS = 9
_MOST_SINGLE_NUMBERS = 11


def in_order(answers: Collection[str]) -> list[str] | None:
    """The folded answers from least to most, or None if they are not a scale that we know."""
    if len(answers) < 2:
        return None
    for letters in _LETTERED:
        if set(answers) <= set(letters):
            return sorted(answers, key=letters.index)
    for scale in _SCALES if len(answers) <= _MOST_STEPS else ():
        steps = {answer: _step(answer, scale) for answer in answers}
        if -1 not in steps.values() and len(set(steps.values())) == len(answers):
            return sorted(answers, key=steps.__getitem__)
    return _as_bands(answers) or _as_numbered(answers)


def worse_end(levels: Sequence[str]) -> Literal["first", "last", "both"]:
    """Most scales end at their worst, but "poor" comes before "good", and "low" before "normal"."""
    words = [fold(level) for level in levels]
    if any(word.startswith(("normal", "healthy")) for word in words[1:]):
        return "both"
    steps = [_step(word, _POOR_TO_GOOD) for word in words]
    return "first" if min(steps) >= 0 and steps[0] <= steps[-1] else "last"


def natural_key(answer: str) -> list[tuple[int, str]]:
    """Sorts "home 2" before "home 10"."""
    return [(len(digits), digits + rest) for digits, rest in re.findall(r"(\d*)(\D*)", answer)]


def _step(answer: str, scale: str) -> int:
    fits = [
        (len(spelling), step)
        for step, spellings in enumerate(scale.split(", "))
        for spelling in spellings.split("|")
        if f"{answer} ".startswith(f"{spelling} ")
    ]
    return max(fits)[1] if fits else -1


def _as_bands(answers: Collection[str]) -> list[str] | None:
    """0, 1-2, 3-4, more than 4."""
    spans = {answer: span for answer in answers if (span := _span(answer))}
    singles = sum(bool(re.fullmatch(_NUMBER, answer)) for answer in answers)
    if len(spans) < len(answers) or singles == len(answers) or singles > _MOST_SINGLE_NUMBERS:
        return None
    if any(re.fullmatch(r"\d+\.\d+", answer) for answer in answers):
        return None
    if all(low == high for low, high in spans.values()) and not {"none", "nil"} & set(answers):
        return None
    bands = sorted(answers, key=spans.__getitem__)
    apart = all(spans[a][1] <= spans[b][0] and spans[a] != spans[b] for a, b in pairwise(bands))
    return bands if apart else None


def _span(answer: str) -> tuple[float, float] | None:
    if answer in ("none", "nil"):
        return 0, 0
    # As statistics packages write a band: [70-80) or (70,80].
    answer = re.sub(rf"^[\[(]{_NUMBER} ?[-,;] ?{_NUMBER}[\])]$", r"\1-\2", answer)
    answer = re.sub(r"(?<=\d),(?=\d{3})", "", answer)
    if found := re.fullmatch(rf"{_NUMBER} ?(?:-|\u2013|to) ?{_NUMBER}{_UNIT}", answer):
        return (float(found[1]), float(found[2])) if float(found[1]) < float(found[2]) else None
    below = rf"(?:<=?|≤|under|less than|fewer than|below|up to) ?{_NUMBER}{_UNIT}"
    if found := re.fullmatch(rf"{below}|{_NUMBER}{_UNIT} or (?:less|fewer|under)", answer):
        return -math.inf, float(found[1] or found[2])
    above = rf"(?:>=?|≥|over|more than|above|at least) ?{_NUMBER}{_UNIT}"
    or_more = rf"{_NUMBER}{_UNIT} ?(?:\+|(?:or|and) (?:more|over|above|older)){_UNIT}"
    if found := re.fullmatch(f"{above}|{or_more}", answer):
        return float(found[1] or found[2]), math.inf
    if found := re.fullmatch(rf"{_NUMBER}(?: [a-z]+)?", answer):
        return float(found[1]), float(found[1])
    return None


def _as_numbered(answers: Collection[str]) -> list[str] | None:
    """Stage 1, stage 2; or A - independent, B - supervised."""
    for form in (r"(?:stage|grade|level) (\d)\b.*", r"([a-e\d]) ?[-=:.)] ?[a-z].*"):
        marks = {found[1] for answer in answers if (found := re.fullmatch(form, answer))}
        if len(marks) == len(answers):
            return sorted(answers)
    return None
