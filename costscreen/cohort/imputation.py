"""Fill in the blanks of items that were done for some people only, from people who are alike."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from costscreen.cohort.blanks import FEWEST_ANSWERS, THIN, Gap
from costscreen.cohort.cohort import Cohort
from costscreen.cohort.information import correlations
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records import BLANK_ANSWER

# A predictor must go with the item by this many standard errors.
_CHANCE = 2.0
_MOST_PREDICTORS, _FITTING_ROWS, _DONORS_TRIED = 8, 3000, 32


@dataclass(frozen=True, eq=False)
class Filled:
    cohort: Cohort
    # For each feature with a notable gap, (rows,): the person whose answer each row has.
    donors: dict[int, Ints]


def fill_gaps(cohort: Cohort, gaps: list[Gap], fold: Ints, rng: np.random.Generator) -> Filled:
    """Give each such blank the answer of someone alike, with the same outcome and in the same fold.

    No fold lends to another, so what a fit learns by chance is not repeated in its held-out people.
    Each filled item is known for the next, so that related items stay related.
    """
    if not gaps:
        return Filled(cohort, {})
    filled = Filled(replace(cohort, values=cohort.values.copy()), {})
    values, rows, cell = filled.cohort.values, np.arange(len(cohort)), 2 * fold + cohort.positive
    # One draw a person, so that items which are skipped together are filled in together.
    luck, last_donor = rng.random(cohort.person.max() + 1)[cohort.person], rows
    for gap in gaps:
        answers = values[:, gap.feature]
        known = ~np.isnan(answers)
        wanted = ~known & (luck < gap.chance)
        expected, scatter = _expected_answers(filled.cohort, gap.feature, wanted, rng)
        donor = rows.copy()
        for borrowers, tried in _on_offer(cohort, known, wanted, cell, rng):
            # Nearer donors are likelier, but not so much that a few lend to everyone.
            apart = (expected[tried] - expected[borrowers, None]) / scatter
            nearest = (rng.gumbel(size=tried.shape) - 2 * apart**2).argmax(axis=1)
            donor[borrowers] = tried[np.arange(len(tried)), nearest]
        donor = np.where(wanted & known[last_donor], last_donor, donor)
        last_donor = np.where(wanted, donor, last_donor)
        lent = answers[donor]
        if cohort.features[gap.feature].kind != "category":
            # A donor who looks more ill than the borrower lends a milder answer than their own.
            usual = np.unique(answers[answers > BLANK_ANSWER])
            moved = wanted & (lent > BLANK_ANSWER)
            aim = (lent + expected - expected[donor])[moved]
            lent[moved] = usual[np.searchsorted((usual[1:] + usual[:-1]) / 2, aim)]
        values[:, gap.feature] = lent
        if gap.notable:
            filled.donors[gap.feature] = cohort.person[donor]
    return filled


def _on_offer(
    cohort: Cohort, known: Flags, wanted: Flags, cell: Ints, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints]]:
    """Borrowers, and some donors for each, from their `cell`: one side of the outcome in a fold."""
    for each in np.unique(cell[wanted]):
        # With nobody on that side to lend, the other side's answers at least tell nothing.
        lenders = np.flatnonzero(known & (cell == each))
        lenders = lenders if len(lenders) else np.flatnonzero(known & (cell == each ^ 1))
        if len(lenders):
            borrowers, weights = np.flatnonzero(wanted & (cell == each)), cohort.weights[lenders]
            shape = len(borrowers), _DONORS_TRIED
            yield borrowers, rng.choice(lenders, shape, p=weights / weights.sum())


def _expected_answers(
    cohort: Cohort, feature: int, wanted: Flags, rng: np.random.Generator
) -> tuple[Floats, float]:
    """How each row's other answers would move this one, (rows,), and the scatter that is left.

    The slopes come from within each side of the outcome, so they say nothing about the outcome.
    """
    values, side = cohort.values, cohort.positive.astype(np.int64)
    rows = rng.permutation(np.flatnonzero(values[:, feature] > BLANK_ANSWER))[:_FITTING_ROWS]
    if len(rows) < FEWEST_ANSWERS or not wanted.any():
        return np.zeros(len(values)), 1.0
    sample = pd.DataFrame(np.where(values[rows] > BLANK_ANSWER, values[rows], np.nan))
    means = sample.groupby(side[rows]).mean().reindex([0, 1]).to_numpy()
    within = np.nan_to_num(sample.to_numpy() - means[side[rows]])
    target, weights = within[:, feature], cohort.weights[rows]
    strength = np.abs(correlations(within, target, weights))
    # Only what the borrowers themselves have can place them, which rules out the feature itself.
    borrowers = values[np.flatnonzero(wanted)[:_FITTING_ROWS]]
    strength[np.isnan(borrowers).mean(axis=0) > THIN] = 0
    best = np.argsort(-strength, kind="stable")[:_MOST_PREDICTORS]
    best = best[strength[best] * np.sqrt(weights.sum()) > _CHANCE]
    products = (within[:, best].T * weights) @ within[:, best]
    products += np.diag(products.diagonal()) / weights.sum()
    slopes = np.linalg.solve(products, (weights * target) @ within[:, best])
    others = values[:, best]
    others = np.nan_to_num(np.where(others > BLANK_ANSWER, others - means[:, best][side], 0))
    return others @ slopes, float((target - within[:, best] @ slopes).std()) or 1.0
