"""Two pictures of a test at work: who is asked what in which order, and what matters most.

Both describe the records at hand, not held-out people, and neither is ever saved in a study.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.cohort.costs import Costs
from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Floats, Ints
from costscreen.methods.training import search_rows
from costscreen.models.encoding import learn_encoding
from costscreen.models.solver import fit_linear, ridge
from costscreen.screens import ScreeningTest, administer

PEOPLE_SHOWN = 50
_MOST_CATEGORIES = 5
_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class AcquisitionOrder:
    """It holds no answer, result or row number: a person is only a line of the picture."""

    # Those asked of anyone shown: by category, cheapest first, then the earliest asked first.
    features: Ints
    # The cost category of each.
    categories: tuple[str, ...]
    # (people, len(features)): the round in which each was asked, from 1; 0 if it was not.
    rounds: Ints


def acquisition_order(
    test: ScreeningTest,
    values: Floats,
    named: Mapping[str, str],
    progress: Progress = no_progress,
) -> AcquisitionOrder:
    """For a random few of the people, cheapest first. `named` gives features' cost categories."""
    sample = np.random.default_rng(0).permutation(len(values))[:PEOPLE_SHOWN]
    results = administer(test, values[sample], progress=progress)
    rounds = results.round_asked.astype(np.int64)
    rounds = rounds[np.lexsort((*rounds.T, results.cost))]
    asked = np.flatnonzero(rounds.any(axis=0))
    names = [named.get(test.features[feature].name, "") for feature in asked]
    categories = _categories(test.costs, asked, names)
    prices = np.array(test.costs.prices)[asked]
    price_of = {each: prices[np.array(categories) == each].mean() for each in categories}
    lateness = np.where(rounds > 0, rounds, rounds.max() + 1).mean(axis=0)[asked]
    order = sorted(
        range(len(asked)), key=lambda at: (price_of[categories[at]], categories[at], lateness[at])
    )
    return AcquisitionOrder(
        asked[order], tuple(categories[at] for at in order), rounds[:, asked[order]]
    )


def _categories(costs: Costs, features: Ints, names: list[str]) -> list[str]:
    """A feature with no category goes by its price or, where prices are many, a band of them."""
    prices = [costs.prices[feature] for feature in features]
    unnamed = np.unique([price for price, name in zip(prices, names, strict=True) if not name])
    bands = {}
    for band in np.array_split(unnamed, _MOST_CATEGORIES):
        for price in band:
            span = f"{band[0]:g}" if len(band) == 1 else f"{band[0]:g} to {band[-1]:g}"
            bands[price] = "Free" if band[-1] == 0 and not costs.groups else f"Price {span}"
    return [name.capitalize() or bands[price] for price, name in zip(prices, names, strict=True)]


def feature_importance(cohort: Cohort) -> Floats:
    """(features,), with 1 for the highest: weights in a logistic regression on all features.

    A feature's weight is how widely it spreads the log-odds, which for one column is the size of
    its standardised coefficient, and which also serves for a feature of several columns.
    """
    rows, weights = search_rows(cohort, _MOST_ROWS, np.random.default_rng(0))
    values, positive = cohort.values[rows], cohort.positive[rows]
    encoding = learn_encoding(cohort.features, values, positive, weights=cohort.weights[rows])
    matrix = encoding.matrix(values)
    beta = fit_linear(matrix, positive.astype(float), ridge(len(matrix)), weights)
    spread, owner = np.zeros(len(cohort.features)), encoding.owner
    for feature in np.unique(owner):
        columns = 1 + np.flatnonzero(owner == feature)
        spread[feature] = np.sqrt(np.cov(beta[columns] @ matrix[columns], aweights=weights))
    return spread / (spread.max() or 1.0)
