"""A decision tree by entropy, grown on binned terms so that thousands can be tried a second."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from costscreen.common.types import Floats, Ints
from costscreen.models.encoding import significant
from costscreen.models.solver import kernel
from costscreen.models.terms import Term, term_values

DEPTH = 5
NODES = 2 ** (DEPTH + 1) - 1
_BINS = 128


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in heap order: node i's answers are 2i+1 (no) and 2i+2 (yes). Arrays are (nodes,)."""

    # The column asked about, or -1 at an end; the answer is yes from bin `first_yes` up.
    column: Ints
    first_yes: Ints
    # The log-odds of the training rows that reach the node.
    score: Floats


class BinnedTerms:
    """Terms' values as bins, (1 + terms, rows), numbered like the columns of an encoding."""

    def __init__(self, terms: tuple[Term, ...], values: Floats) -> None:
        self._terms = terms
        self._edges: list[Floats] = []
        self.bins = np.zeros((1 + len(terms), len(values)), np.uint8)
        for position, term in enumerate(terms):
            worth = term_values([term], values)[0]
            blank = np.isnan(values[:, term.feature])
            answered = worth[~blank]
            # In one bin of their own, the blanks could be cut out and learned from.
            worth[blank] = np.random.default_rng(term.feature).choice(answered, blank.sum())
            self._edges.append(_edges(answered) if term.shape == "ramp" else np.array([0.5]))
            self.bins[1 + position] = np.searchsorted(self._edges[-1], worth, side="right")
        self.sizes = np.array([1] + [len(edges) + 1 for edges in self._edges])

    def question(self, column: int, first_yes: int) -> Term:
        """A split as a term that is worth 1 for yes."""
        term, edge = self._terms[column - 1], float(self._edges[column - 1][first_yes - 1])
        blank_is_yes = float(term.if_blank >= edge)
        if term.shape == "ramp":
            return Term(term.feature, "from", edge, if_blank=blank_is_yes)
        return Term(term.feature, term.shape, term.at, if_blank=blank_is_yes)


class TreeSubsets:
    """Cross-validate and fit trees on many subsets of the columns. Arrays are (rows,)."""

    def __init__(
        self, bins: NDArray[np.uint8], sizes: Ints, target: Floats, weights: Floats, fold: Ints
    ) -> None:
        self._data = (bins, sizes, target, weights)
        self._fold = fold
        self._least = smallest_leaf(weights)

    def out_of_fold(self, columns: Ints) -> Floats:
        return _out_of_fold(*self._data, columns, self._fold, self._least)

    def fit(self, columns: Ints) -> Tree:
        return Tree(*_grow(*self._data, columns, np.arange(len(self._fold)), self._least))


def smallest_leaf(weights: Floats) -> int:
    """In rows. Large enough that a leaf's risk is an estimate, and no leaf describes one person."""
    return round(max(8, np.sqrt(weights.sum()) / 3) / weights.mean())


def _edges(answers: Floats) -> Floats:
    """Cuts midway between observed values."""
    distinct = np.unique(answers)
    upper = np.arange(1, len(distinct))
    if len(distinct) > _BINS:
        marks = np.quantile(answers, np.linspace(0, 1, _BINS + 1)[1:-1], method="nearest")
        upper = np.unique(np.searchsorted(distinct, marks).clip(1))
    return np.array([significant(cut, 12) for cut in (distinct[upper - 1] + distinct[upper]) / 2])


@kernel
def _out_of_fold(
    bins: NDArray[np.uint8],
    sizes: Ints,
    target: Floats,
    weights: Floats,
    columns: Ints,
    fold: Ints,
    least: int,
) -> Floats:
    scores = np.empty(len(fold))
    for each in range(fold.max() + 1):
        rows = np.flatnonzero(fold != each)
        column, first_yes, score = _grow(bins, sizes, target, weights, columns, rows, least)
        for row in np.flatnonzero(fold == each):
            node = 0
            while column[node] >= 0:
                node = 2 * node + 1 + (bins[column[node], row] >= first_yes[node])
            scores[row] = score[node]
    return scores


@kernel
def _grow(
    bins: NDArray[np.uint8],
    sizes: Ints,
    target: Floats,
    weights: Floats,
    columns: Ints,
    rows: Ints,
    least: int,
) -> tuple[Ints, Ints, Floats]:
    column, first_yes, score = np.full(NODES, -1), np.zeros(NODES, np.int64), np.zeros(NODES)
    members = [rows[:0]] * NODES
    members[0] = rows
    prior = ((weights * target)[rows].sum() + 0.5) / (weights[rows].sum() + 1)
    for node in range(NODES):
        here = members[node]
        if len(here) == 0:
            continue
        people, cases = weights[here], weights[here] * target[here]
        # Two imaginary average people keep a pure leaf from claiming certainty.
        risk = (cases.sum() + 2 * prior) / (people.sum() + 2)
        score[node] = np.log(risk / (1 - risk))
        if 2 * node + 2 >= NODES or len(here) < 2 * least:
            continue
        gains, cuts = best_splits(bins, sizes, columns, here, people, cases, least)
        best = gains.argmax()
        if gains[best] > 1e-9:
            column[node], first_yes[node] = columns[best], cuts[best]
            says_yes = bins[columns[best]][here] >= cuts[best]
            members[2 * node + 1], members[2 * node + 2] = here[~says_yes], here[says_yes]
    return column, first_yes, score


@kernel
def best_splits(
    bins: NDArray[np.uint8],
    sizes: Ints,
    columns: Ints,
    rows: Ints,
    people: Floats,
    cases: Floats,
    least: int,
) -> tuple[Floats, Ints]:
    """Each column's best fall in entropy among `rows`, and the first bin on its yes side."""
    gains, cuts = np.zeros(len(columns)), np.zeros(len(columns), np.int64)
    all_people, all_cases = people.sum(), cases.sum()
    before = _entropy(all_people, all_cases)
    counts = np.empty((_BINS + 1, 3))
    for position, column in enumerate(columns):
        counts[: sizes[column]] = 0.0
        column_bins = bins[column]
        for index in range(len(rows)):
            slot = column_bins[rows[index]]
            counts[slot, 0] += 1
            counts[slot, 1] += people[index]
            counts[slot, 2] += cases[index]
        no_rows = no_people = no_cases = 0.0
        for cut in range(1, sizes[column]):
            no_rows += counts[cut - 1, 0]
            no_people += counts[cut - 1, 1]
            no_cases += counts[cut - 1, 2]
            if counts[cut - 1, 0] == 0 or min(no_rows, len(rows) - no_rows) < least:
                continue
            after = _entropy(no_people, no_cases)
            after += _entropy(all_people - no_people, all_cases - no_cases)
            if before - after > gains[position]:
                gains[position], cuts[position] = before - after, cut
    return gains, cuts


@kernel
def _entropy(people: float, cases: float) -> float:
    share = cases / people
    if share < 1e-12 or share > 1 - 1e-12:
        return 0.0
    return -cases * np.log(share) - (people - cases) * np.log(1 - share)
