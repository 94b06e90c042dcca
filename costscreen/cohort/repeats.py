"""Tell copies of a row from different people who gave the same answers.

Three kinds of evidence, from the surest down: the same resident number with the same answers; a
whole table in which every row occurs a multiple of some number of times; and answers so detailed
that a coincidence is implausible.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from costscreen.cohort.words import plain
from costscreen.common.arrays import Flags, Floats, Ints
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.records import Records

Hashes = NDArray[np.uint64]

_RESIDENT_NUMBER = re.compile(
    r"(res|resident|patient|pat|client|person|participant|subject|consumer|care recipient"
    r"|medical record|unit record|ur|nhs|medicare) ?(id|identifier|no|num|number|code)"
    r"|urn|mrn|acid|seqn"
)
_VAGUE_HEADINGS = ("id", "resident", "patient", "client", "person", "subject")
# A common factor of the counts of this many different rows, this unlikely, is not chance.
_FEWEST_PATTERNS = 5
_CHANCE_OF_FACTOR = 0.005
# Answers that this many people are expected to give, or that this many others miss by one
# answer, are common answers, however often they occur.
_COMMON_COUNT = 0.5
_COMMON_NEAR_TWINS = 4
# The share of merged rows that may be coincidences.
_FALSE_MERGES = 0.05


@dataclass(frozen=True, eq=False)
class Repeats:
    # (rows,), equal for rows with the same answers in every column that is not an identifier.
    pattern: Ints
    # (rows,), the row that each row is a copy of: itself, unless it is a copy.
    original: Ints

    @property
    def is_original(self) -> Flags:
        return self.original == np.arange(len(self.original))


def evident_id_column(records: Records) -> str | None:
    """The column that is plainly the resident's number, if there is one."""
    headings = {c.name: plain(c.name) for c in records.columns if c.kind == "identifier"}
    named = [name for name, words in headings.items() if _RESIDENT_NUMBER.fullmatch(words)]
    named += [name for name, words in headings.items() if words in _VAGUE_HEADINGS]
    # With scores of rows to each value, it numbers something else, such as the homes.
    return next((name for name in named if 50 * records.keys(name).max() > len(records)), None)


def person_numbers(records: Records, id_column: str | None) -> Ints:
    """Equal for rows with the same id. A row without one is a person of its own."""
    rows = np.arange(len(records))
    if id_column is None:
        return rows
    keys = records.keys(id_column)
    return _first_rows(np.where(keys < 0, keys.max() + 1 + rows, keys))


def find_sure_copies(
    records: Records, columns: Collection[str], person: Ints, progress: Progress = no_progress
) -> Repeats:
    """Copies that a resident's number gives away, and copies of the whole table."""
    pattern = pd.factorize(_row_hashes(records, columns, progress))[0]
    original = _first_rows(pattern * len(person) + person)
    rows = np.flatnonzero(original == np.arange(len(original)))
    again = np.arange(len(original))
    again[rows] = rows[_undo_table_copies(pattern[rows])]
    return Repeats(pattern, again[original])


def add_unlikely_twins(
    records: Records, columns: Collection[str], sure: Repeats, progress: Progress = no_progress
) -> Repeats:
    """Also take as copies the equal rows that are too alike, in `columns`, to be chance."""
    rows = np.flatnonzero(sure.is_original)
    counts = np.bincount(sure.pattern[rows])
    repeated = np.flatnonzero(counts > 1)
    if not len(repeated):
        return sure
    first = np.unique(sure.pattern, return_index=True)[1]
    expected, near_twins = _commonness(records, columns, first, counts, repeated, progress)
    # A geometric count allows for the expected number being only a rough estimate.
    chance = (expected / (1 + expected)) ** (counts[repeated] - 1)
    chance[(expected >= _COMMON_COUNT) | (near_twins >= _COMMON_NEAR_TWINS)] = 1
    # Benjamini and Hochberg's rule: the more of a table is plainly copied, the less proof it takes.
    ranked = np.sort(chance)
    passes = ranked <= _FALSE_MERGES * np.arange(1, len(ranked) + 1) / len(counts)
    copied = np.zeros(len(counts), bool)
    copied[repeated] = chance <= ranked[passes].max(initial=-1)
    return Repeats(sure.pattern, np.where(copied[sure.pattern], first[sure.pattern], sure.original))


def join_people(person: Ints, repeats: Repeats) -> Ints:
    """One number for all the rows that an id or a copy links."""
    linked = person != person[repeats.original]
    if not linked.any():
        return person
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = person[linked], person[repeats.original[linked]]
    links = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(person), len(person)))
    return connected_components(links, directed=False)[1][person].astype(np.int64)


def _first_rows(keys: Ints) -> Ints:
    """For each row, the first row with its key."""
    codes = pd.factorize(keys)[0]
    # Codes count up in order of appearance, so each new highest code is a first row.
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))[codes]


def _undo_table_copies(pattern: Ints) -> Ints:
    """Each row's original, where every pattern occurs a multiple of some number of times."""
    rows = np.arange(len(pattern))
    counts = np.bincount(pattern)
    times = int(np.gcd.reduce(counts))
    if len(counts) < _FEWEST_PATTERNS or float(times) ** -len(counts) > _CHANCE_OF_FACTOR:
        return rows
    if (pattern.reshape(-1, times) == pattern[::times, None]).all():
        return rows - rows % times
    order = np.argsort(pattern, kind="stable")
    start = np.repeat(np.cumsum(counts) - counts, counts)
    original = np.empty_like(rows)
    original[order] = order[start + (rows - start) % np.repeat(counts // times, counts)]
    return original


def _cell_hashes(keys: Ints, position: int) -> Hashes:
    return pd.util.hash_array(keys.astype(np.int64) + ((position + 1) << 40))


def _keys(records: Records, columns: Collection[str], progress: Progress) -> Iterator[Ints]:
    for position, name in enumerate(columns):
        progress(position / len(columns))
        yield records.keys(name)


def _row_hashes(records: Records, columns: Collection[str], progress: Progress) -> Hashes:
    """A sum over the cells, so that one column can be taken out again."""
    hashes = np.zeros(len(records), np.uint64)
    for position, keys in enumerate(_keys(records, columns, progress)):
        hashes += _cell_hashes(keys, position)
    return hashes


def _commonness(
    records: Records,
    columns: Collection[str],
    first: Ints,
    counts: Ints,
    repeated: Ints,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """For each repeated pattern: how many people chance would give it, and its near twins.

    Treating the columns as independent expects too few where answers go together, as the signs
    of frailty do. Near twins, which differ in one answer, show how crowded it is just there.
    """
    people = counts.sum()
    hashes = _row_hashes(records, columns, part_of(progress, 0, 0.3))[first]
    independent = np.full(len(repeated), float(people))
    odds, near_twins = np.zeros(len(repeated)), np.zeros(len(repeated))
    for position, all_keys in enumerate(_keys(records, columns, part_of(progress, 0.3, 1))):
        keys = all_keys[first]
        answers = pd.factorize(keys)[0]
        share = (np.bincount(answers, counts) / people)[answers[repeated]]
        # Blanks come in runs, so sharing one says little.
        share[keys[repeated] < 0] = 1
        independent *= share
        odds += 1 / share - 1
        others = hashes - _cell_hashes(keys, position)
        codes, wanted = pd.factorize(others[repeated])
        found = pd.Index(wanted).get_indexer(others)
        near_twins += np.bincount(found[found >= 0], minlength=len(wanted))[codes] - 1
    return np.maximum(independent, near_twins / np.maximum(odds, 1)), near_twins
