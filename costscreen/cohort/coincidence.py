"""How likely it is that different people give exactly the same answers."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records import Records

Hashes = NDArray[np.uint64]

# A row is crowded if this many others differ from it in only a few answers.
_CROWD = 4
_NEARLY = 3
_PATTERNS_COMPARED = 16
# Every row is crowded in a table with fewer possible sets of answers than this to each row.
_ROOM = 10
# A column that the others explain this well is a total, a band or a recoding of them.
_EXPLAINED = 0.8
_PATTERNS_FITTED = 5000


def _cell_hashes(keys: Ints, position: int) -> Hashes:
    return pd.util.hash_array(np.arange(keys.max() + 2) + ((position + 1) << 40))[keys + 1]


def _keys(records: Records, columns: Sequence[str], progress: Progress) -> Iterator[Ints]:
    for position, name in enumerate(columns):
        progress(position / len(columns))
        yield records.keys(name)


def row_hashes(records: Records, columns: Sequence[str], progress: Progress) -> Hashes:
    """A sum over the cells, so that one column can be taken out again."""
    hashes = np.zeros(len(records), np.uint64)
    for position, keys in enumerate(_keys(records, columns, progress)):
        hashes += _cell_hashes(keys, position)
    return hashes


def commonness(
    records: Records, columns: Sequence[str], first: Ints, counts: Ints, progress: Progress
) -> tuple[Floats, Flags]:
    """For each repeated pattern: how many people chance would give it, and whether it is crowded.

    `first` is a row of each pattern, and `counts` its number of rows.
    Treating the columns as independent expects too few where answers go together, as the signs
    of frailty do. Near twins, which differ in one answer, show how dense it is just there.
    """
    columns = _telling_columns(records, columns, first)
    repeated = np.flatnonzero(counts > 1)
    hashes = row_hashes(records, columns, part_of(progress, 0, 0.2))[first]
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
