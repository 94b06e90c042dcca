"""Duplicate rows: tell copies of a row from different people who gave the same answers.

Three kinds of evidence, from the surest down: the same resident number with the same answers; a
table in which rows occur a multiple of some number of times; and answers so detailed that a
coincidence is implausible.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from costscreen.cohort.information import log_combinations
from costscreen.cohort.people import People, SameRows, join_people
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records import Records
from costscreen.records.column import Column
from costscreen.records.records import first_of_each, first_rows

Hashes = NDArray[np.uint64]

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

# A row is crowded if this many others differ from it in only a few answers.
_CROWD = 4
_NEARLY = 3
_PATTERNS_COMPARED = 16
# Every row is crowded in a table with fewer possible sets of answers than this to each row.
_ROOM = 10
# A column that the others explain this well is a total, a band or a recoding of them.
_EXPLAINED = 0.8
_PATTERNS_FITTED = 5000


@dataclass(frozen=True, eq=False)
class Duplicates:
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

    def keeping(self, people: Ints) -> "Duplicates":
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
        return Duplicates(self.pattern, again[self.original])


def find_people(
    records: Records, people: People, progress: Progress = no_progress
) -> tuple[Ints, Duplicates]:
    """A number that is equal for one person's rows, and which rows are copies."""
    answers = [column.name for column in answer_columns(records, people.number)]
    person = people.numbers(records)
    same_rows = people.same_rows or ("people" if people.number else "by chance")
    duplicates = find_duplicates(records, answers, person, progress, same_rows)
    return join_people(person, duplicates.original), duplicates


def answer_columns(records: Records, id_column: str | None) -> list[Column]:
    """Those that say what a person is like, and not who they are."""
    return [c for c in records.columns if c.kind != "identifier" and c.name != id_column]


def find_duplicates(
    records: Records,
    columns: Sequence[str],
    person: Ints,
    progress: Progress = no_progress,
    same_rows: SameRows = "by chance",
) -> Duplicates:
    """Compare the rows on `columns`. `person` is equal for rows with the same resident number."""
    pattern = pd.factorize(_row_hashes(records, columns, part_of(progress, 0, 0.25)))[0]
    if same_rows == "copies":
        return Duplicates(pattern, first_rows(pattern))
    duplicates = Duplicates(pattern, first_rows(pattern * len(person) + person))
    duplicates = duplicates.keeping(-(-duplicates.counts // _times_copied(duplicates.counts)))
    if duplicates.counts.max() == 1 or same_rows == "people":
        return duplicates
    first = first_of_each(pattern)
    chances = _expected_by_chance(
        records, columns, first, duplicates.counts, part_of(progress, 0.25, 1)
    )
    people = _people_behind(duplicates.counts, *chances)
    # Items go together, so the very well and the very ill have more twins than can be foreseen.
    if (people < duplicates.counts).sum() < 2 * _FEWEST_PATTERNS and _only_items(records, columns):
        return duplicates
    return duplicates.keeping(people)


def _only_items(records: Records, columns: Sequence[str]) -> bool:
    """Whether no column is a measurement or a date, fine enough to tell like people apart."""
    most = min(_MOST_ANSWERS, len(records) / 2)
    return all(len(records.coded(name).cells.texts) <= most for name in columns)


def share_of_unlikely_twins(records: Records, columns: Sequence[str], rows: Ints) -> float:
    """Of the different sets of answers in these rows, those held more often than chance allows."""
    pattern = pd.factorize(_row_hashes(records, columns, no_progress)[rows])[0]
    counts = np.bincount(pattern)
    if len(counts) < 4 * _FEWEST_PATTERNS or (counts > 1).mean() < _FULL_OF_COPIES:
        return 0
    first = rows[first_of_each(pattern)]
    expected, _ = _expected_by_chance(records, columns, first, counts, no_progress)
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
        ways = log_combinations(patterns, fit)
        # Having tried many factors, an imperfect fit needs longer odds.
        odds = _CHANCE_OF_FACTOR if fit == patterns else _CHANCE_OF_FACTOR / 20
        if fit >= 0.8 * patterns and ways - fit * log(times) <= log(odds):
            return times
    return 1


def _discoveries(chance: Floats) -> Flags:
    """Benjamini and Hochberg's rule: the more of a table is copied, the less proof it takes."""
    # SciPy has it, but scipy.stats is slow to import.
    ranked = np.sort(chance[chance <= _FALSE_MERGES])
    passes = ranked <= _FALSE_MERGES * np.arange(1, len(ranked) + 1) / len(chance)
    return chance <= ranked[passes].max(initial=-1)


def _cell_hashes(keys: Ints, position: int) -> Hashes:
    return pd.util.hash_array(np.arange(keys.max() + 2) + ((position + 1) << 40))[keys + 1]


def _keys(records: Records, columns: Sequence[str], progress: Progress) -> Iterator[Ints]:
    for position, name in enumerate(columns):
        progress(position / len(columns))
        yield records.keys(name)


def _row_hashes(records: Records, columns: Sequence[str], progress: Progress) -> Hashes:
    """A sum over the cells, so that one column can be taken out again."""
    hashes = np.zeros(len(records), np.uint64)
    for position, keys in enumerate(_keys(records, columns, progress)):
        hashes += _cell_hashes(keys, position)
    return hashes


def _expected_by_chance(
    records: Records, columns: Sequence[str], first: Ints, counts: Ints, progress: Progress
) -> tuple[Floats, Flags]:
    """For each repeated pattern: how many people chance would give it, and whether it is crowded.

    `first` is a row of each pattern, and `counts` its number of rows.
    Treating the columns as independent expects too few where answers go together, as the signs
    of frailty do. Near twins, which differ in one answer, show how dense it is just there.
    """
    columns = _telling_columns(records, columns, first)
    repeated = np.flatnonzero(counts > 1)
    hashes = _row_hashes(records, columns, part_of(progress, 0, 0.2))[first]
    independent = np.full(len(repeated), float(counts.sum()))
    odds, near_twins = np.zeros(len(repeated)), np.zeros(len(repeated))
    # A band changes with its items and so hides near twins. A mistake matters most for the
    # commonest rows, so those are compared in full.
    commonest = repeated[np.argsort(-counts[repeated], kind="stable")[:_PATTERNS_COMPARED]]
    differences = np.zeros((len(commonest), len(counts)), np.int16)
    possible = 1
    for position, all_keys in enumerate(_keys(records, columns, part_of(progress, 0.2, 1))):
        keys = all_keys[first]
        share = (np.bincount(keys + 1, counts) / counts.sum())[keys[repeated] + 1]
        possible *= int(keys.max() - keys.min()) + 1
        # Blanks come in runs, so sharing one says little.
        share[keys[repeated] < 0] = 1
        independent *= share
        odds += 1 / share - 1
        others = hashes - _cell_hashes(keys, position)
        codes, wanted = pd.factorize(others[repeated])
        found = pd.Index(wanted).get_indexer(others)
        near_twins += np.bincount(found[found >= 0], minlength=len(wanted))[codes] - 1
        small = keys.astype(np.min_scalar_type(-keys.max() - 2))
        differences += small != small[commonest, None]
    expected, crowded = np.zeros(len(counts)), np.zeros(len(counts), bool)
    expected[repeated] = np.maximum(independent, near_twins / np.maximum(odds, 1))
    crowded[repeated] = (near_twins >= _CROWD) | (possible < _ROOM * int(counts.sum()))
    crowded[commonest] |= (differences <= min(_NEARLY, len(columns) // 3)).sum(axis=1) > _CROWD
    return expected, crowded


def _telling_columns(records: Records, columns: Sequence[str], first: Ints) -> list[str]:
    """Without totals and the like: two people who share every item share its total too."""
    rows = first[:: -(-len(first) // _PATTERNS_FITTED)]
    values = np.array([np.nan_to_num(records.readable_values(name)[rows]) for name in columns])
    # Items have fewer different values than their totals, so they come first and are kept.
    order = np.argsort([len(np.unique(column)) for column in values], kind="stable")
    centred = values[order] - values[order].mean(axis=1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    correlations = centred @ centred.T
    np.fill_diagonal(correlations, 1 + 1e-8)
    unexplained = np.diag(np.linalg.cholesky(correlations)) ** 2
    freedom = len(rows) - 1 - np.arange(len(columns))
    computed = (freedom >= 3) & (unexplained * (len(rows) - 1) < (1 - _EXPLAINED) * freedom)
    return [columns[at] for at in np.sort(order[~computed])]
