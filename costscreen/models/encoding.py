"""Learn, from training rows alone, which terms stand for each feature."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from typing import Literal

import numpy as np

from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.terms import Term, term_values
from costscreen.privacy.small_counts import FEWEST, is_small
from costscreen.records.column import BLANK_ANSWER, Column

# How a number enters: one slope, a slope for each stretch of its range, or a step for each band.
Style = Literal["line", "curve", "bands"]

# A number gets a step of its own only with this many people on each side of the outcome.
_FEWEST_FOR_STEP = 15
_MOST_CATEGORIES = 30
_FEW_VALUES = 12
# A number gets a step of its own where one cut explains this share of the outcome's entropy.
_THRESHOLD_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Encoding:
    """Terms, and the centring and scaling that put them on one footing for a penalty."""

    terms: tuple[Term, ...]
    centre: Floats
    scale: Floats

    @property
    def owner(self) -> Ints:
        """The feature of each term."""
        return np.array([term.feature for term in self.terms], np.int64)

    def only(self, features: Flags) -> "Encoding":
        kept = features[self.owner]
        return Encoding(tuple(compress(self.terms, kept)), self.centre[kept], self.scale[kept])

    def matrix(self, values: Floats) -> Floats:
        """(rows, features) -> (1 + terms, rows), as the solver wants it."""
        matrix = term_values((Term(0, "blank"), *self.terms), values)
        matrix[0] = 1
        matrix[1:] -= self.centre[:, None]
        matrix[1:] /= self.scale[:, None]
        return matrix

    def columns_of(self, features: Flags) -> Ints:
        """The matrix's columns for a set of features, the intercept's first."""
        return np.flatnonzero(np.append(True, features[self.owner]))

    def unscaled(self, beta: Floats) -> tuple[float, Floats]:
        """Coefficients for `matrix` as an intercept and weights for the terms as they stand."""
        weights = beta[1:] / self.scale
        return float(beta[0] - weights @ self.centre), weights


def learn_encoding(
    features: Sequence[Column],
    values: Floats,
    positive: Flags,
    style: Style = "line",
    extra: Sequence[Term] = (),
    among: Flags | None = None,
    progress: Progress = no_progress,
    weights: Floats | None = None,
) -> Encoding:
    """A blank takes each term's mean, and so tells nothing. `weights` sum to 1 for each person."""
    weights = np.ones(len(values)) if weights is None else weights
    terms: list[Term] = []
    scales = []
    for position, column in enumerate(features):
        if among is not None and not among[position]:
            continue
        progress(position / len(features))
        answers = values[:, position].copy()
        seen, given = ~np.isnan(answers), answers > BLANK_ANSWER
        own = _terms_for(column, answers[given], positive[given], weights[given], style)
        own += [Term(0, "is", BLANK_ANSWER)] if column.blank_answer else []
        own += [replace(term, feature=0) for term in extra if term.feature == position]
        own, people = list(dict.fromkeys(own)), weights[seen]
        for term, worth in zip(own, term_values(own, answers[seen, None]), strict=True):
            if _varies(worth, people):
                mean = np.average(worth, weights=people)
                spread = float(np.sqrt(np.average((worth - mean) ** 2, weights=people)))
                # The most that one person's answer is likely to move the sum by.
                step = max(spread, 1.0 if (worth == worth.round()).all() else 0.0)
                blank = _rounded(mean, 2 * FEWEST * step / people.sum())
                blank = float(np.clip(blank, worth.min(), worth.max()))
                terms.append(replace(term, feature=position, if_blank=blank))
                # Two standard deviations put a number on the scale of a yes/no answer.
                scales.append(2 * spread if term.shape == "ramp" else 1.0)
    return Encoding(tuple(terms), np.array([term.if_blank for term in terms]), np.array(scales))


def _varies(worth: Floats, people: Floats) -> bool:
    """A term for only a few people could not be learned, and its numbers would count them."""
    return bool(len(worth)) and not any(
        is_small(people @ (worth != end)) for end in (worth.min(), worth.max())
    )


def _rounded(mean: float, least_step: float) -> float:
    """Coarsely enough that no small count can be worked back from a saved test."""
    power = 10.0 ** np.floor(np.log10(least_step))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= least_step)
    return significant(round(mean / step) * step, 12)


def significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def _terms_for(
    column: Column, answers: Floats, positive: Flags, weights: Floats, style: Style
) -> list[Term]:
    if not len(answers):
        return []
    if column.kind == "yes_no":
        return [Term(0, "is", 1.0)]
    if column.kind == "category":
        counts = np.bincount(answers.astype(np.int64), weights)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
        # Of two categories, one says it all.
        levels = commonest[1:] if len(counts) == 2 else commonest
        return [Term(0, "is", float(level)) for level in sorted(levels)]
    knots = _knots(answers, positive, weights, style)
    steps = [] if style == "line" else _threshold(answers, positive, weights)
    if style == "bands":
        steps += knots[1 : None if len(knots) < 6 else -1]
    ramps = [] if style == "bands" else [Term(0, "ramp", *stretch) for stretch in pairwise(knots)]
    return ramps + [Term(0, "from", at) for at in sorted(set(steps))]


def _threshold(answers: Floats, positive: Flags, weights: Floats) -> list[float]:
    """Where the risk jumps, if it does: many laboratory tests define a disease by a limit."""
    distinct, level = np.unique(answers, return_inverse=True)
    cases, controls = (
        np.bincount(level, weights * side).cumsum() for side in (positive, ~positive)
    )
    if len(distinct) <= _FEW_VALUES or min(cases[-1], controls[-1]) < _FEWEST_FOR_STEP:
        return []
    left = _entropy(cases, controls) + _entropy(cases[-1] - cases, controls[-1] - controls)
    best = int(left.argmin())
    if left[best] > (1 - _THRESHOLD_SHARE) * left[-1]:
        return []
    below, above = distinct[best : best + 2]
    roundings = (significant((below + above) / 2, digits) for digits in range(1, 18))
    return [next(at for at in roundings if below < at <= above)]


def _entropy(cases: Floats, controls: Floats) -> Floats:
    def spread(count: Floats) -> Floats:
        return count * np.log(np.maximum(count, 1e-12))

    return spread(cases + controls) - spread(cases) - spread(controls)


def _knots(answers: Floats, positive: Flags, weights: Floats, style: Style) -> list[float]:
    """Where a number's stretches meet. The outer two tame outliers and typing slips."""
    distinct = np.unique(answers)
    few = len(distinct) <= _FEW_VALUES
    ends = distinct[[0, -1]] if few else np.quantile(answers, [0.005, 0.995], method="nearest")
    ends = distinct[[0, -1]] if ends[0] == ends[1] else ends
    cases, controls = weights @ positive, weights @ ~positive
    rarer = min(cases, controls)
    stretches = int(np.clip(np.sqrt(rarer / 30), 1, 6)) if style == "curve" else 1
    if style == "bands":
        stretches = int(np.clip(np.sqrt(rarer / 8), 4, 8))
    inner = np.empty(0)
    if stretches > 1 and rarer:
        # Weighing the classes equally puts knots where a rare class lies.
        balance = weights / np.where(positive, cases, controls)
        shares = np.arange(1, stretches) / stretches
        inner = np.quantile(answers, shares, weights=balance, method="inverted_cdf")
    knots = np.clip(np.concatenate([ends, inner]), *ends)
    if few:
        return np.unique(knots).tolist()
    # Round to about a hundredth of the middle half's span, so that people can read them.
    span = np.subtract(*np.quantile(distinct, [0.75, 0.25]))
    return np.unique(knots.round(1 - int(np.floor(np.log10(span))))).tolist()
