"""How the answers in new records differ from those that a test was designed on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costscreen.cohort.profiles import Profile
from costscreen.common.phrases import some_of
from costscreen.common.sections import Section, TextTable, note
from costscreen.common.types import Floats
from costscreen.privacy.small_counts import FEWEST, Shown
from costscreen.records import Column
from costscreen.report.phrases import SMALL_COUNTS, share_words
from costscreen.report.sections.people import band_name
from costscreen.stats.differences import holm, same_distribution

TITLE = "Drift"
# A smaller shift is common between homes, and changes few results.
_SHIFT_THAT_MATTERS = 0.1


@dataclass(frozen=True)
class Shift:
    item: str
    # The share of people who would have to answer otherwise for the two files to match.
    size: float
    p_value: float
    # The answer whose share changed most, and that share then and now.
    answer: str
    then: str
    now: str


def drift_warning(shifts: Sequence[Shift]) -> str:
    """Empty unless some item has drifted."""
    drifted = [shift.item for shift, verdict in _judged(shifts) if verdict == "Yes"]
    advice = "Check how they are asked and recorded."
    return f"Answers have drifted for: {some_of(drifted)}. {advice}" if drifted else ""


def _judged(shifts: Sequence[Shift]) -> list[tuple[Shift, str]]:
    ranked = sorted(shifts, key=lambda shift: -shift.size)
    clear = holm(np.array([shift.p_value for shift in ranked])) < 0.05
    return [
        (shift, "No" if not sure else "Yes" if shift.size >= _SHIFT_THAT_MATTERS else "Slightly")
        for shift, sure in zip(ranked, clear, strict=True)
    ]


def drift_section(shifts: Sequence[Shift]) -> Section:
    if not shifts:
        return Section(TITLE, "The saved test holds no summary of its records to compare with.")
    rows = tuple(
        (shift.item, verdict, shift.answer, shift.then, shift.now)
        for shift, verdict in _judged(shifts)
    )
    lead = drift_warning(shifts) or (
        "No item's answers have clearly drifted."
        if all(row[1] == "No" for row in rows)
        else "Some answers have drifted slightly, and none by much."
    )
    headings = ("Item", "Drifted", "Answer that changed most", "At design", "Now")
    return Section(
        TITLE,
        lead,
        (
            TextTable("Answers then and now, largest change first", headings, rows, (3, 4)),
            note(
                "An item has drifted when the change is beyond chance (chi-squared, allowing for "
                f"the number of items) and involves {_SHIFT_THAT_MATTERS:.0%} of people or more.",
                SMALL_COUNTS,
            ),
        ),
    )


def shift_of(profile: Profile, column: Column, values: Floats, weights: Floats) -> Shift:
    blank = profile.blank_cell(column)
    counts = np.bincount(profile.cells_of(column, values), weights, blank + 1)
    names = [band_name(profile, column, band).rstrip("*") for band in profile.bands]
    then = [band.people for band in profile.bands]
    now = [counts[list(band.cells)].sum() for band in profile.bands]
    people_then, people_now = sum(then), float(weights.sum())
    untold = set(range(blank + 1)).difference(*(band.cells for band in profile.bands))
    for name, cells in (("Answers that were rare", untold - {blank}), ("Blank", untold & {blank})):
        if cells:
            names.append(name)
            now.append(counts[list(cells)].sum())
            # Their number then is not known, so it is taken as near to today's as it could be.
            then.append(min(FEWEST - 1, now[-1] * people_then / people_now))
            then[profile.largest] = max(then[profile.largest] - then[-1], 1)
    change = np.array(now) / people_now - np.array(then) / people_then
    # Of two that changed alike, the later says more: "Yes", or "Blank".
    sizes = np.abs(change).round(2)
    most = int(np.flatnonzero(sizes == sizes.max())[-1]) if sizes.any() else profile.largest
    was = Shown.FEW if most >= len(profile.bands) else None
    told = profile.bands[most].people if was is None else 0
    return Shift(
        column.title,
        float(np.abs(change).sum() / 2),
        same_distribution(np.array(then), np.array(now)),
        names[most],
        share_words(told, people_then, was),
        share_words(now[most], people_now),
    )
