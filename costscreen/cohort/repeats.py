"""Tell copies of a row from different people who gave the same answers.

Three kinds of evidence, from the surest down: the same resident number with the same answers; a
table in which rows occur a multiple of some number of times; and answers so detailed that a
coincidence is implausible.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lgamma, log

import numpy as np
import pandas as pd

from costscreen.cohort.coincidence import commonness, row_hashes
from costscreen.cohort.people import People, SameRows, join_people
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records import Records
from costscreen.records.records import first_rows

# A factor shared by the counts of this many different rows, and this unlikely, is not chance.
_FEWEST_PATTERNS = 5
_CHANCE_OF_FACTOR = 0.005
# Answers that this many people are expected to give are common, however often they occur.
_COMMON_COUNT = 0.5
# So are answers that a crowd nearly shares, unless this share of the table is plainly copied.
_FULL_OF_COPIES = 0.1
# The share of merged rows that may be coincidences.
_FALSE_MERGES = 0.05
# An item, an age or a count of deficits has no more different answers than this.
_MOST_ANSWERS = 50


@dataclass(frozen=True, eq=False)
class Repeats:
    # (rows,), equal for rows with the same answers in every column that is not an identifier.
    pattern: Ints
    # (rows,), the row that each row is a copy of: itself, unless it is a copy.
    original: Ints

    @property
    def is_original(self) -> Flags:
        return self.original == np.arange(len(self.original))

    @cached_property
    def counts(self) -> Ints:
        """For each pattern, its rows that are not known to be copies."""
        return np.bincount(self.pattern[self.is_original])

    def keeping(self, people: Ints) -> "Repeats":
        """With only so many originals of each pattern, and the other rows as their copies."""
        counts = self.counts
        if np.array_equal(people, counts):
            return self
        rows = np.flatnonzero(self.is_original)
        pattern = self.pattern[rows]
        order = rows[np.argsort(pattern, kind="stable")]
        start = np.repeat(np.cumsum(counts) - counts, counts)
        rank = np.arange(len(rows)) - start
        times = int(counts[0] // people[0])
        regular = np.array_equal(people * times, counts)
        # The originals keep their order whether the copies follow each row or the whole table.
        if regular and (pattern.reshape(-1, times) == pattern[::times, None]).all():
            rank -= rank % times
        else:
            rank %= np.repeat(people, counts)
        again = self.original.copy()
        again[order] = order[start + rank]
        return Repeats(self.pattern, again[self.original])


def find_people(
    records: Records, people: People, progress: Progress = no_progress
) -> tuple[Ints, Repeats]:
    """A number that is equal for one person's rows, and which rows are copies."""
    answers = [
        c.name for c in records.columns if c.kind != "identifier" and c.name != people.number
    ]
    person = people.numbers(records)
    same_rows = people.same_rows or ("people" if people.number else "by chance")
    repeats = find_repeats(records, answers, person, progress, same_rows)
    return join_people(person, repeats.original), repeats


def find_repeats(
    records: Records,
    columns: Sequence[str],
    person: Ints,
    progress: Progress = no_progress,
    same_rows: SameRows = "by chance",
) -> Repeats:
    """Compare the rows on `columns`. `person` is equal for rows with the same resident number."""
    pattern = pd.factorize(row_hashes(records, columns, part_of(progress, 0, 0.25)))[0]
    if same_rows == "copies":
        return Repeats(pattern, first_rows(pattern))
    repeats = Repeats(pattern, first_rows(pattern * len(person) + person))
    repeats = repeats.keeping(-(-repeats.counts // _times_copied(repeats.counts)))
    if repeats.counts.max() == 1 or same_rows == "people":
        return repeats
    first = np.flatnonzero(np.diff(np.maximum.accumulate(pattern), prepend=-1))
    chances = commonness(records, columns, first, repeats.counts, part_of(progress, 0.25, 1))
    people = _people_behind(repeats.counts, *chances)
    # Items go together, so the very well and the very ill have more twins than can be foreseen.
    if (people < repeats.counts).sum() < 2 * _FEWEST_PATTERNS and _only_items(records, columns):
        return repeats
    return repeats.keeping(people)


def _only_items(records: Records, columns: Sequence[str]) -> bool:
    """Whether no column is a measurement or a date, fine enough to tell like people apart."""
    most = min(_MOST_ANSWERS, len(records) / 2)
    return all(len(records.coded(name).cells.texts) <= most for name in columns)


def share_of_unlikely_twins(records: Records, columns: Sequence[str], rows: Ints) -> float:
    """Of the different sets of answers in these rows, those held more often than chance allows."""
    pattern = pd.factorize(row_hashes(records, columns, no_progress)[rows])[0]
    counts = np.bincount(pattern)
    if len(counts) < 4 * _FEWEST_PATTERNS or (counts > 1).mean() < _FULL_OF_COPIES:
        return 0
    first = rows[np.flatnonzero(np.diff(np.maximum.accumulate(pattern), prepend=-1))]
    expected, _ = commonness(records, columns, first, counts, no_progress)
    return float(((expected / (1 + expected)) ** (counts - 1) < _FALSE_MERGES).mean())


def _people_behind(counts: Ints, expected: Floats, crowded: Flags) -> Ints:
    """How many different people each pattern's rows are taken to be."""
    # A geometric count allows for the expected number being only a rough estimate.
    chance = np.where(expected < _COMMON_COUNT, (expected / (1 + expected)) ** (counts - 1), 1)
    copied = _discoveries(np.where(crowded, 1, chance))
    if copied.sum() < max(_FULL_OF_COPIES * len(counts), 2 * _FEWEST_PATTERNS):
        return np.where(copied, 1, counts)
    # Common answers were copied as often as rare ones, so they shrink by as much.
    times = counts[copied | (counts == 1)].mean()
    copied = _discoveries(chance) & (counts <= 3 * counts[copied].max())
    return np.where(copied, 1, np.maximum(np.round(counts / times), 1).astype(np.int64))


def _times_copied(counts: Ints) -> int:
    """How many times over the table holds its rows, allowing for a few added or edited since."""
    patterns = len(counts)
    if patterns < _FEWEST_PATTERNS:
        return 1
    sizes, often = np.unique(counts, return_counts=True)
    for times in sorted({int(np.gcd.reduce(sizes)), *range(2, 21)} - {1}, reverse=True):
        fit = int(often[sizes % times == 0].sum())
        ways = lgamma(patterns + 1) - lgamma(fit + 1) - lgamma(patterns - fit + 1)
        # Having tried many factors, an imperfect fit needs longer odds.
        odds = _CHANCE_OF_FACTOR if fit == patterns else _CHANCE_OF_FACTOR / 20
        if fit >= 0.8 * patterns and ways - fit * log(times) <= log(odds):
            return times
    return 1


def _discoveries(chance: Floats) -> Flags:
    """Benjamini and Hochberg's rule: the more of a table is copied, the less proof it takes."""
    ranked = np.sort(chance[chance <= _FALSE_MERGES])
    passes = ranked <= _FALSE_MERGES * np.arange(1, len(ranked) + 1) / len(chance)
    return chance <= ranked[passes].max(initial=-1)
