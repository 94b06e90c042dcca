"""A ladder: items in order, with a calibrated score after each rung, and no rule for stopping."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.terms import Term
from costscreen.screens import Stage


@dataclass(frozen=True, eq=False)
class Ladder:
    """Arrays are (rungs, rows), for some of the training rows."""

    terms: tuple[Term, ...]
    rungs: tuple[Stage, ...]
    # Calibrated log-odds from models that did not see the row, and from the rungs' own.
    unseen: Floats
    seen: Floats
    # Where a row is mostly unobtainable so far, and so may not stop.
    held: Flags
    # (rungs,): the cost of climbing to each.
    costs: Floats
    # (rows,)
    positive: Flags
    weights: Floats
    whole_points: bool = False


@dataclass(frozen=True, eq=False)
class Rung:
    """A fitted rung. Its scores are (training rows,)."""

    stage: Stage
    unseen: Floats
    seen: Floats


def collected_by(rounds: Sequence[Sequence[int]], features: int) -> Flags:
    """(rounds, features): what has been collected by the end of each round."""
    collected = np.zeros((len(rounds), features), bool)
    for position, items in enumerate(rounds):
        collected[position:, list(items)] = True
    return collected


def build_ladder(
    cohort: Cohort,
    terms: tuple[Term, ...],
    rungs: Sequence[Rung],
    sample: tuple[Ints, Floats],
    whole_points: bool = False,
) -> Ladder:
    """Keep the paths of the `sample`'s rows, which have weights."""
    rows, weights = sample
    calibrations = [rung.stage.calibration for rung in rungs]
    slopes, offsets = np.array([(c.slope, c.offset) for c in calibrations]).T[:, :, None]
    collected = collected_by([rung.stage.items for rung in rungs], len(cohort.features))
    blanks = collected.astype(np.float32) @ np.isnan(cohort.values[rows]).T
    return Ladder(
        terms=terms,
        rungs=tuple(rung.stage for rung in rungs),
        unseen=slopes * np.array([rung.unseen[rows] for rung in rungs]) + offsets,
        seen=slopes * np.array([rung.seen[rows] for rung in rungs]) + offsets,
        held=2 * blanks > collected.sum(axis=1, keepdims=True),
        costs=cohort.costs.of(collected),
        positive=cohort.positive[rows],
        weights=weights,
        whole_points=whole_points,
    )
