"""The ways in which a feature could stand on a card: its bands, and their points."""

from functools import cache
from itertools import combinations_with_replacement, pairwise

import numpy as np

from costscreen.common.types import Floats, Ints
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import BLANK_ANSWER, Column
from costscreen.screens.card import MOST_BANDS, MOST_POINTS, CardItem

# Answers are first cut into about this many equally filled slices, which bands then join.
_SLICES = 12


def items_by_top(
    feature: int, column: Column, answers: Floats, target: Floats, weights: Floats, direction: float
) -> dict[int, CardItem]:
    """For each top score from 0, the points that follow `target`, (rows,), most closely.

    `direction` is 1 or -1 if higher answers are known to be worse or better, and otherwise 0.
    """
    number = column.kind == "number"
    items = {0: CardItem(feature, (), (0,) * (1 if number else len(column.levels)), 0)}
    seen = ~np.isnan(answers)
    answers, target, weights = answers[seen], target[seen], weights[seen]
    given = answers > BLANK_ANSWER
    if not given.any():
        return items
    limits = _round_limits(answers[given], weights[given]) if number else np.empty(0)
    levels = len(limits) + 1 if number else len(column.levels)
    # The blank answer, if there is one, is a last level.
    level = np.where(given, np.digitize(answers, limits) if number else answers, levels).astype(int)
    people = np.bincount(level, weights, levels + bool(column.blank_answer))
    average = np.average(target, weights=weights)
    excess = np.bincount(level, weights * target, len(people)) - people * average

    # A rare answer is drawn toward the average.
    risk = excess / (people + FEWEST)
    order = np.argsort(risk, kind="stable")
    if column.kind != "category":
        trend = (
            direction or np.cov(level[given], target[given], aweights=weights[given], ddof=0)[0, 1]
        )
        order = np.arange(levels)[:: 1 if trend >= 0 else -1]
        if column.blank_answer:
            order = np.insert(order, np.count_nonzero(risk[:levels] < risk[levels]), levels)
    rank = np.argsort(order)
    if len(rank) > _SLICES + 2:
        rank = (people[order].cumsum() * _SLICES // people.sum()).astype(int)[rank]
    tables = _rising_tables(int(rank.max()) + 1)[:, rank]
    # Points for only a few people could not be learned.
    scoring = np.array([(tables == points) @ people for points in range(MOST_POINTS + 1)])
    enough = scoring >= FEWEST
    tables = tables[(enough | (scoring == 0)).all(axis=0) & enough[0] & enough[1:].any(axis=0)]
    means, tops = tables @ people / people.sum(), tables.max(axis=1)
    fit = tables @ excess / np.sqrt((tables - means[:, None]) ** 2 @ people)
    for top in np.unique(tops).tolist():
        best = np.where(tops == top, fit, -np.inf).argmax()
        points, blank = tables[best, :levels], tables[best, levels:].tolist()
        rises = np.flatnonzero(np.diff(points))
        bands = tuple(limits[rises].tolist()) if number else ()
        points = points[np.append(0, rises + 1)] if number else points
        items[top] = CardItem(feature, bands, tuple(points.tolist()), round(means[best]), *blank)
    return items


def _round_limits(answers: Floats, weights: Floats) -> Floats:
    """The roundest number in each slice or, where slices are narrow, the nearest round one."""
    edges, least = np.unique(answers), 0.0
    if len(edges) > _SLICES:
        shares = np.linspace(0.01, 0.99, _SLICES + 1)
        edges = np.quantile(answers, shares, weights=weights, method="inverted_cdf")
        # A share of the middle half's width. Few people cannot place a limit finely.
        least = (edges[-4] - edges[3]) * np.clip(15 / np.sqrt(len(answers)), 0.25, 0.6)
    spans = [
        (min(low, (low + high - least) / 2), max(high, (low + high + least) / 2))
        for low, high in pairwise(np.unique(edges).tolist())
    ]
    return np.unique([_roundest(*span) for span in spans])


def _roundest(above: float, up_to: float) -> float:
    power = int(np.log10(max(abs(above), abs(up_to))))
    for step in (10.0**digit * part for digit in range(power, power - 12, -1) for part in (5, 1)):
        limit = float(f"{round((above + up_to) / 2 / step + 1e-9) * step:.12g}")
        if above < limit <= up_to:
            return limit
    return up_to


@cache
def _rising_tables(levels: int) -> Ints:
    """(tables, levels): every way for points to rise from 0, in at most four bands."""
    tables = [
        np.digitize(np.arange(levels), rises)
        for top in range(1, MOST_POINTS + 1)
        for rises in combinations_with_replacement(range(1, levels), top)
        if len(set(rises)) < MOST_BANDS
    ]
    return np.array(tables, np.int64).reshape(-1, levels)
