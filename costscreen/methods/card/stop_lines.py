"""Where a draft's stop lines go, and their bounds, by backward induction on the training rows.

A place is a number of items asked. Lines are (lines, 3): place, clear at, refer at.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.calibration import Calibration, calibrate_to_risks
from costscreen.models.solver import kernel
from costscreen.screens.card import CardItem, ScoreCard, StopLine

# Less than this, in balanced accuracy, is rounding error.
_NOTHING = 1e-6
# Worse than any plan. The kernels cannot compare infinities.
_NEVER = -1e30


def running_totals(items: Sequence[CardItem], values: Floats) -> Ints:
    """(places, rows)."""
    points = [each.score(values[:, each.feature]) for each in items]
    return np.cumsum([np.zeros(len(values), np.int64), *points], axis=0)


def risk_curve(total: Ints, positive: Flags, weights: Floats) -> Calibration:
    """Platt's scaling, as in `calibrate`, but on the few distinct totals."""
    cases, controls = (
        np.bincount(total, weights * positive),
        np.bincount(total, weights * ~positive),
    )
    softened = cases * (cases.sum() + 1) / (cases.sum() + 2) + controls / (controls.sum() + 2)
    seen = np.flatnonzero(people := (cases + controls).astype(float))
    return calibrate_to_risks(seen.astype(float), softened[seen] / people[seen], people[seen])


def calibrated(
    items: Sequence[CardItem], stop_lines: Sequence[StopLine], cohort: Cohort
) -> tuple[ScoreCard, float]:
    """The card with fresh risks, and the cut-off at which they agree with every printed bound."""
    totals = running_totals(items, cohort.values)
    curves = [
        risk_curve(totals[each.after], cohort.positive, cohort.weights) for each in stop_lines
    ]
    # Kept off the bounds themselves, so that rounding cannot tip a result.
    spans = np.array([line.bounds for line in stop_lines]) + np.array([0.25, -0.25])
    cutoff = float(np.clip(cohort.prevalence, *curves[-1].risk(spans[-1])).clip(1e-6, 1 - 1e-6))
    lines = []
    for line, curve, span in zip(stop_lines, curves, spans, strict=True):
        crossing = curve.score_at(cutoff)
        offset = curve.offset + curve.slope * (crossing - float(np.clip(crossing, *span)))
        lines.append(replace(line, calibration=replace(curve, offset=offset)))
    return ScoreCard(tuple(items), tuple(lines)), cutoff


def reachable(items: Sequence[CardItem], lines: Ints) -> list[StopLine] | None:
    """The rule in bounds that some run of answers reaches. None if the last cannot be.

    A run that passed a bound, and went on only for its unknown answers, does not count.
    """
    # A run is its total, and how many of its answers are unknown.
    runs, asked, kept = {(0, 0)}, 0, []
    for after, low, high in lines.tolist():
        for each in items[asked:after]:
            answers = {
                (each.if_unknown, 1),
                *((n, 0) for n in (*each.points, each.if_blank_answer)),
            }
            runs = {(total + n, unknown + m) for total, unknown in runs for n, m in answers}
        totals = {total for total, unknown in runs if 2 * unknown <= after}
        clear_at = max((total for total in totals if total <= low), default=None)
        refer_at = min((total for total in totals if total >= high), default=None)
        if clear_at is not None or refer_at is not None:
            kept.append(StopLine(after, clear_at, refer_at))
        runs, asked = {run for run in runs if low < run[0] < high}, after
    if clear_at is None or refer_at is None:
        return None
    return [*kept[:-1], StopLine(asked, refer_at - 1, refer_at)]


@kernel
def best_lines(
    totals: Ints,
    held: Flags,
    shares: Floats,
    gains: Floats,
    charges: Floats,
    most: int,
    first: int,
    whole: bool,
) -> Ints:
    """For each price, at most `most` lines from place `first` on; unused ones have place -1.

    held, (places, rows): too much is unknown to stop. gains, (rows,): what referring someone is
    worth over clearing them. charges, (places, prices): what asking everyone that much takes off.
    whole: the last line is at the last place, and each other line lets some total go on.
    """
    (places, rows), size, prices = totals.shape, totals.max() + 1, charges.shape[1]
    # By lines left, place and price: the next line's place (-1 for none), and the two bounds.
    choices = np.full((most, places, prices, 3), -1)
    # What each row comes to, with a line at this place and the best ones after it.
    worth = np.zeros((places, rows, prices), np.float32)
    for left in range(most):
        # Rising places, so that later ones still hold their worth with one line fewer.
        for here in range(first, places):
            # Those who may not stop are gathered in a last cell.
            cell = np.where(held[here], size, totals[here])
            people, gain = np.bincount(cell, shares, size + 1), np.bincount(cell, gains, size + 1)
            cut = np.argmin(np.cumsum(gain) - gain)
            choice = choices[left, here]
            choice[:, 1], choice[:, 2] = cut - 1, cut
            # An incomplete result is a referral, but earns no credit for whoever it finds.
            stopping = np.where(held[here], np.minimum(gains, 0), gains * (cell >= cut))
            settled, best = np.bincount(cell, stopping, size + 1), np.zeros(prices)
            if whole:
                best[:] = _NEVER
            soonest = max(here + 1, places - 1) if whole and left == 1 else here + 1
            for later in range(soonest, places if left and here else 0):
                going_on = np.zeros((size + 1, prices), np.float32)
                for row in range(rows):
                    for price in range(prices):
                        going_on[cell[row], price] += worth[later, row, price]
                for price in range(prices):
                    charge = charges[later, price] - charges[here, price]
                    extra = going_on[:, price] - charge * people - settled
                    down, below = _best_run(extra[:cut][::-1])
                    up, above = _best_run(extra[cut:size])
                    if whole and not down + up:
                        # The lowest total that is referred, or else the highest that is cleared.
                        seen = np.flatnonzero(people[:size])
                        nearest = (
                            seen[min(int(np.searchsorted(seen, cut)), len(seen) - 1)]
                            if len(seen)
                            else 0
                        )
                        down, up = max(cut - nearest, 0), max(nearest + 1 - cut, 0)
                        below = extra[nearest]
                    if down + up and below + above + extra[size] > best[price] + _NOTHING:
                        best[price] = below + above + extra[size]
                        choice[price] = later, cut - 1 - down, cut + up
            for row in range(rows):
                for price in range(prices):
                    later, low, high = choice[price, 0], choice[price, 1], choice[price, 2]
                    worth[here, row, price] = stopping[row]
                    if later >= 0 and (held[here, row] or low < cell[row] < high):
                        charge = shares[row] * (charges[later, price] - charges[here, price])
                        worth[here, row, price] = worth[later, row, price] - charge
    lines, opening = np.full((prices, most, 3), -1), worth.sum(axis=1) - charges
    if whole:
        first = max(first, 1) if most > 1 and places > 1 else places - 1
    for price in range(prices):
        here = first + int(np.argmax(opening[first:, price]))
        for line in range(most):
            if here >= 0:
                later, low, high = choices[most - 1 - line, here, price]
                lines[price, line], here = (here, low, high), later
    return lines


@kernel
def _best_run(gains: Floats) -> tuple[int, float]:
    """How many from the start have the greatest sum, and that sum."""
    count, best, running = 0, 0.0, 0.0
    for position in range(len(gains)):
        running += gains[position]
        if running > best:
            count, best = position + 1, running
    return count, best


@kernel
def follow(lines: Ints, totals: Ints, held: Flags) -> tuple[Ints, Flags, Flags]:
    """Where each row stops, and whether it is referred or cleared. An incomplete one is neither."""
    rows = totals.shape[1]
    place, referred, cleared = (
        np.empty(rows, np.int64),
        np.empty(rows, np.bool_),
        np.empty(rows, np.bool_),
    )
    for row in range(rows):
        for here, low, high in lines:
            place[row], total, complete = here, totals[here, row], not held[here, row]
            referred[row], cleared[row] = complete and total >= high, complete and total <= low
            if referred[row] or cleared[row]:
                break
    return place, referred, cleared
