"""Terms: the columns that a model sees. Each is a plain function of one feature's answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from costscreen.common.compiling import compiled
from costscreen.common.types import Finite, Flags, Floats, Ints

Shape = Literal["ramp", "from", "is", "blank"]
_SHAPES = ("ramp", "from", "is", "blank")


@dataclass(frozen=True)
class Term:
    """With x the coded answer, a term is worth:

    ramp   x, held between `at` and `to`
    from   1 if x >= `at`, else 0
    is     1 if x == `at`, else 0
    blank  0

    and `if_blank` where the answer could not be obtained.
    """

    feature: int
    shape: Shape
    at: Finite = 0.0
    to: Finite = 0.0
    if_blank: Finite = 0.0

    def renumbered(self, positions: Sequence[int]) -> "Term":
        return replace(self, feature=positions[self.feature])


def pack(terms: Sequence[Term]) -> Floats:
    """Terms as an array for the kernels: (terms, 5)."""
    rows = [(t.feature, _SHAPES.index(t.shape), t.at, t.to, t.if_blank) for t in terms]
    return np.array(rows, float).reshape(-1, 5)


def blanks_apart(terms: Sequence[Term], features: Flags) -> tuple[tuple[Term, ...], Floats]:
    """Let one "blank" term carry all that a blank is worth for `features`, and merge equal terms.

    Returns the new terms, and the matrix (new, old) that turns old weights into new ones.
    """
    shares: dict[Term, Floats] = defaultdict(lambda: np.zeros(len(terms)))
    for position, term in enumerate(terms):
        if features[term.feature] and term.shape != "blank":
            shares[replace(term, if_blank=0.0)][position] += 1
            shares[Term(term.feature, "blank", if_blank=1.0)][position] += term.if_blank
        else:
            shares[term][position] += 1
    merged = sorted(shares, key=lambda term: (term.feature, term.shape == "blank", term.at))
    return tuple(merged), np.array([shares[term] for term in merged]).reshape(
        len(merged), len(terms)
    )


def term_values(terms: Sequence[Term], values: Floats) -> Floats:
    """(rows, features) -> (terms, rows)."""
    out = np.empty((len(terms), len(values)))
    _fill(pack(terms), np.ascontiguousarray(values), out)
    return out


@compiled()
def weighted_sums(packed: Floats, weights: Floats, choice: Ints, values: Floats) -> Floats:
    """Each row's sum of terms, with row `choice[row]` of `weights`, (choices, terms)."""
    sums = np.zeros(len(values))
    for row in range(len(values)):
        for term in range(len(packed)):
            weight = weights[choice[row], term]
            if weight != 0:
                sums[row] += weight * _value(packed, term, values[row, int(packed[term, 0])])
    return sums


@compiled()
def _fill(packed: Floats, values: Floats, out: Floats) -> None:
    block = 256  # Rows are read across and written down, so keep a block of them in cache.
    for start in range(0, len(values), block):
        for term in range(len(packed)):
            feature = int(packed[term, 0])
            for row in range(start, min(start + block, len(values))):
                out[term, row] = _value(packed, term, values[row, feature])


@compiled(inline="always")
def _value(packed: Floats, term: int, answer: float) -> float:
    shape, at = packed[term, 1], packed[term, 2]
    if np.isnan(answer):
        return packed[term, 4]
    if shape == 0:
        return min(max(answer, at), packed[term, 3])
    if shape == 1:
        return 1.0 if answer >= at else 0.0
    return 1.0 if shape == 2 and answer == at else 0.0
