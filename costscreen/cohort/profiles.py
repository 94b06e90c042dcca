"""A feature in counts that are safe to share: they describe a cohort, and show later drift."""

from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Flags, Floats, Ints
from costscreen.privacy.small_counts import FEWEST, Shown, is_small, shown_together
from costscreen.records import BLANK_ANSWER, Column

_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Band:
    # Levels, or stretches between a number's edges, from 0. Then comes the column's
    # `blank_answer`, if it has one. The last cell of all is for blanks.
    cells: tuple[int, ...]
    people: float
    # None where it would give a small count away.
    positives: float | None


@dataclass(frozen=True)
class Profile:
    """The people of a cell that is in no band are too few to tell: the largest band counts them."""

    feature: str
    # For a number: a value on an edge is in the stretch above it.
    edges: tuple[float, ...]
    bands: tuple[Band, ...]
    whole_numbers: bool = False

    def describes(self, column: Column) -> bool:
        """False if it has no bands, or comes from a file that was edited out of shape."""
        cells = range(self.blank_cell(column) + 1)
        return bool(self.bands) and all(
            0 < band.people < 1e12 and band.cells and all(cell in cells for cell in band.cells)
            for band in self.bands
        )

    def blank_cell(self, column: Column) -> int:
        return (len(column.levels) or len(self.edges) + 1) + bool(column.blank_answer)

    def cells_of(self, column: Column, values: Floats) -> Ints:
        cells = values if column.levels else np.searchsorted(self.edges, values, side="right")
        cells = np.where(values == BLANK_ANSWER, self.blank_cell(column) - 1, cells)
        return np.where(np.isnan(values), self.blank_cell(column), cells).astype(np.int64)

    def bands_of(self, column: Column, values: Floats) -> Ints:
        """The band that counts each row."""
        band_of_cell = np.full(self.blank_cell(column) + 1, self.largest)
        for at, band in enumerate(self.bands):
            band_of_cell[list(band.cells)] = at
        return band_of_cell[self.cells_of(column, values)]

    @property
    def largest(self) -> int:
        return int(np.argmax([band.people for band in self.bands]))


def profile_of(column: Column, values: Floats, positive: Flags, weights: Floats) -> Profile:
    """It has no bands where the people are too few for any."""
    empty = Profile(column.name, () if column.levels else _edges(values), ())
    cells, blank = empty.cells_of(column, values), empty.blank_cell(column)
    counts = np.stack(
        [np.bincount(cells, each, blank + 1) for each in (weights, weights * positive)]
    )
    rare = [cell for cell in range(blank) if is_small(counts[0, cell])]
    groups: list[list[int]] = [[cell] for cell in range(blank) if cell not in rare]
    # Rare answers make a band of their own, unless its size would show that each has four people.
    if FEWEST <= counts[0, rare].sum() <= (FEWEST - 1) * len(rare) - 1:
        groups.append(rare)
    if not is_small(counts[0, blank]):
        groups.append([blank])
    if not groups:
        return empty
    sums = np.stack([counts[:, group].sum(axis=1) for group in groups], axis=1)
    sums[:, sums[0].argmax()] += counts.sum(axis=1) - sums.sum(axis=1)
    people, positives = sums.round(6)
    shown = shown_together(positives, people)
    bands = (
        Band(tuple(group), float(whole), float(part) if how is Shown.EXACTLY else None)
        for group, whole, part, how in zip(groups, people, positives, shown, strict=True)
    )
    return Profile(column.name, empty.edges, tuple(bands), not (values % 1 > 0).any())


def _edges(values: Floats) -> tuple[float, ...]:
    """Just above each quartile, so that a mostly-zero count still splits; rounded, so that an edge
    is nobody's own measurement."""
    known = np.sort(values[values > BLANK_ANSWER])
    if not len(known):
        return ()
    quartiles = known[(np.array(_QUARTILES) * (len(known) - 1)).astype(int)]
    above = known[np.minimum(np.searchsorted(known, quartiles, side="right"), len(known) - 1)]
    # Two digits of the spread: whole years for ages, hundredths for a ratio.
    spread = (quartiles[-1] - quartiles[0]) or abs(above[-1]) or 1.0
    decimals = 1 - int(np.floor(np.log10(spread)))
    rounded = np.unique(above.round(decimals))
    return tuple(float(edge) for edge in rounded if edge > known[0])
