"""Narrow a very wide table to the features worth searching. Give it training rows only."""

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.cohort.information import mutual_information
from costscreen.common.progress import Progress
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.training import graded_outcome, search_rows
from costscreen.models.encoding import learn_encoding
from costscreen.models.ordering import ForwardSelection, greedy_order

# No usable test has more items than this, and a search's time grows with the square of them.
_WIDEST = 100
_FREE, _TOGETHER, _ALONE = 30, 50, 20
_ROWS = 6000


def shortlist(cohort: Cohort, rng: np.random.Generator, progress: Progress) -> Ints:
    """Rising positions: the required features, the deficits, and the best of the rest."""
    costs = cohort.costs
    if len(cohort.features) <= _WIDEST:
        return np.arange(len(cohort.features))
    rows, weights = search_rows(cohort, _ROWS, rng)
    target, sample = graded_outcome(cohort)[rows], cohort.take(rows)
    information = mutual_information(sample)
    progress(0.0)
    start = costs.required | _best(information, costs.free, _FREE)
    paid = ~costs.free & ~costs.required
    # Information sees a feature that bends; a linear model sees what features add to each other.
    price = np.maximum(costs.of_next(start), 1e-12)
    kept = start | _best(information / price, paid, _ALONE)
    encoding = learn_encoding(
        sample.features, sample.values, sample.positive, among=start | paid, weights=sample.weights
    )
    progress(0.0)
    selection = ForwardSelection(encoding, encoding.matrix(sample.values), target, weights)
    kept[greedy_order(selection, costs, start | ~paid, progress, _TOGETHER)] = True
    if cohort.deficits is not None:
        kept[cohort.deficits.features[cohort.deficits.features >= 0]] = True
    return np.flatnonzero(kept)


def _best(merit: Floats, among: Flags, count: int) -> Flags:
    ranked = np.argsort(np.where(among, -merit, np.inf), kind="stable")
    return among & np.isin(np.arange(len(merit)), ranked[:count])
