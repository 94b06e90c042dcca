"""The pool of known cases, and how much each of them resembles a new person."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.training import deficit_directions, graded_outcome, search_rows
from costscreen.models.encoding import Encoding, learn_encoding
from costscreen.models.solver import kernel
from costscreen.models.terms import Term, term_values
from costscreen.stats.logit import logit

# Fewer people than this with exactly someone's answers may be that very person.
_FEWEST_TWINS = 5
# The smooth kernel reaches at least this many cases, and this share of the pool.
_FEWEST_NEAR, _SHARE_NEAR = 10, 0.05
_MEMBERS_COMPARED = 200


@dataclass(frozen=True, eq=False)
class Case:
    """One person, as the models see them."""

    # Their column of the encoding's matrix, (1 + terms,).
    terms: Floats
    # The terms that are known, the intercept first.
    columns: Ints
    # The squared distance to each known case over those terms, (rows,).
    distances: Floats


class Pool:
    """At most `size` of the cohort's rows, the rarer class first. It holds people's records."""

    def __init__(self, cohort: Cohort, size: int, paper: bool, rng: np.random.Generator) -> None:
        rows, _ = search_rows(cohort, size, rng)
        self.paper, self.features = paper, len(cohort.features)
        self._values, self.person = cohort.values[rows], cohort.person[rows]
        self._columns = cohort.features
        positive, self.weights = cohort.positive[rows], cohort.weights[rows]
        encoding = learn_encoding(cohort.features, self._values, positive, weights=self.weights)
        self.encoding = self._min_max(encoding) if paper else encoding
        self.matrix = self.encoding.matrix(self._values)
        # The feature of each column of the matrix; -1 for the intercept.
        self.owner = np.append(-1, encoding.owner)
        self.owns: Flags = self.owner == np.arange(self.features)[:, None]
        self.target = (cohort.positive.astype(float) if paper else graded_outcome(cohort))[rows]
        self.prevalence = float(np.average(self.target, weights=self.weights))
        self.directions = (
            np.zeros(len(self.matrix)) if paper else deficit_directions(cohort, encoding)
        )
        # What taking the rarer class first added to everyone's log-odds.
        self.tilt = float(
            logit(np.average(positive, weights=self.weights)) - logit(cohort.prevalence)
        )

    def terms_of(self, values: Floats) -> Floats:
        """(people, features) -> (people, 1 + terms)."""
        return np.ascontiguousarray(self.encoding.matrix(values).T)

    def known_terms(self, values: Floats, asked: Flags) -> Flags:
        """(..., features) -> (..., 1 + terms). A blank tells nothing."""
        known = (asked & ~np.isnan(values))[..., self.owner]
        known[..., 0] = True
        return known

    def case(self, terms: Floats, known: Flags) -> Case:
        columns = known.nonzero()[0]
        return Case(terms, columns, _squared_distances(self.matrix, columns, terms))

    def others(self, case: Case, left_out: int = -1) -> Floats:
        """The rows' own weights, with none for `left_out` or for whoever may be this person."""
        return _others(case.distances, self.person, self.weights, left_out)

    def similarity(self, case: Case, weights: Floats) -> Floats:
        """`weights`, raised for the cases that resemble this one."""
        if self.paper:
            return weights / (np.sqrt(case.distances) + 1e-9)
        return _smooth(case.distances, weights)

    def unlike_anyone(self, values: Floats, asked: Flags) -> bool:
        """Whether one person is farther from every known case than 99% of those are from theirs.

        Differing by one yes/no answer, or by as little in numbers, is never enough.
        """
        encoding, matrix = self._unclipped
        columns = np.flatnonzero(self.known_terms(values, asked))
        nearest = _squared_distances(matrix, columns, encoding.matrix(values[None]).ravel()).min()
        least = 0.25 if self.paper else 1.0
        if nearest <= least + 1e-9:
            return False
        known = matrix[columns]
        members = slice(None, None, -(-len(self.person) // _MEMBERS_COMPARED))
        lengths = (known**2).sum(axis=0)
        apart = lengths[members, None] + lengths - 2 * known[:, members].T @ known
        apart[self.person[members, None] == self.person] = np.inf
        return bool(nearest > np.quantile(apart.min(axis=1), 0.99, method="lower") + 1e-9)

    @cached_property
    def _unclipped(self) -> tuple[Encoding, Floats]:
        encoding = self._without_ends(self.encoding)
        return encoding, encoding.matrix(self._values)

    def _without_ends(self, encoding: Encoding) -> Encoding:
        def endless(term: Term) -> Term:
            # A blank that is an answer is coded far below every number, so the low end holds it.
            lowest = term.at if self._columns[term.feature].blank_answer else -np.inf
            return replace(term, at=lowest, to=np.inf) if term.shape == "ramp" else term

        return replace(encoding, terms=tuple(map(endless, encoding.terms)))

    def _min_max(self, encoding: Encoding) -> Encoding:
        """The paper's scaling: a number counts as it is, in units of its range."""
        encoding = self._without_ends(encoding)
        return replace(encoding, scale=np.ptp(term_values(encoding.terms, self._values), axis=1))


@kernel
def _squared_distances(matrix: Floats, columns: Ints, terms: Floats) -> Floats:
    distances = np.zeros(matrix.shape[1])
    for column in columns[1:]:
        known, own = matrix[column], terms[column]
        for row in range(len(distances)):
            distances[row] += (known[row] - own) ** 2
    return distances


@kernel
def _others(distances: Floats, person: Ints, weights: Floats, left_out: int) -> Floats:
    kept, twins = weights.copy(), 0.0
    for row in range(len(kept)):
        twins += weights[row] * (distances[row] == 0)
        kept[row] *= person[row] != left_out
    # A tiny pool may consist of little else than the twins.
    if 0 < twins < min(_FEWEST_TWINS, weights.sum() / 2):
        for twin in np.flatnonzero(distances == 0):
            for row in range(len(kept)):
                kept[row] *= person[row] != person[twin]
    return kept


@kernel
def _smooth(distances: Floats, weights: Floats) -> Floats:
    """1 / (d² + h²)², scaled to sum to the number of cases that it effectively rests on."""
    near = min(max(_FEWEST_NEAR, int(_SHARE_NEAR * len(distances))), len(distances) - 1)
    reach = max(np.partition(distances, near)[near], 0.1 * distances.mean(), 1e-12)
    likeness = np.empty(len(distances))
    total, squares = 0.0, 0.0
    for row in range(len(distances)):
        closeness = (reach / (distances[row] + reach)) ** 2
        likeness[row] = weights[row] * closeness
        total += likeness[row]
        squares += likeness[row] * closeness
    return likeness * (total / squares)
