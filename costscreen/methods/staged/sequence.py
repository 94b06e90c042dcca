"""Items in order, with a calibrated score after each stage, and what stopping early would do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.types import Flags, Floats, Ints
from costscreen.models.solver import kernel
from costscreen.models.terms import Term
from costscreen.screens import Stage
from costscreen.stats.logit import expit


@dataclass(frozen=True, eq=False)
class StageSequence:
    """Stages with no rule for stopping. Arrays are (stages, rows), for some training rows."""

    terms: tuple[Term, ...]
    stages: tuple[Stage, ...]
    # Calibrated log-odds from models that did not see the row, and from the stages' own.
    unseen: Floats
    seen: Floats
    # Where a row is mostly unobtainable so far, and so may not stop.
    held: Flags
    # (stages,): the cost of reaching each.
    costs: Floats
    # (rows,)
    positive: Flags
    weights: Floats


@dataclass(frozen=True, eq=False)
class FittedStage:
    """A stage, and its scores, which are (training rows,)."""

    stage: Stage
    unseen: Floats
    seen: Floats


def collected_by(rounds: Sequence[Sequence[int]], features: int) -> Flags:
    """(rounds, features): what has been collected by the end of each round."""
    collected = np.zeros((len(rounds), features), bool)
    for position, items in enumerate(rounds):
        collected[position:, list(items)] = True
    return collected


def build_sequence(
    cohort: Cohort,
    terms: tuple[Term, ...],
    fitted: Sequence[FittedStage],
    sample: tuple[Ints, Floats],
) -> StageSequence:
    """Keep the paths of the `sample`'s rows, which have weights."""
    rows, weights = sample
    calibrations = [each.stage.calibration for each in fitted]
    slopes, offsets = np.array([(c.slope, c.offset) for c in calibrations]).T[:, :, None]
    collected = collected_by([each.stage.items for each in fitted], len(cohort.features))
    blanks = collected.astype(np.float32) @ np.isnan(cohort.values[rows]).T
    return StageSequence(
        terms=terms,
        stages=tuple(each.stage for each in fitted),
        unseen=slopes * np.array([each.unseen[rows] for each in fitted]) + offsets,
        seen=slopes * np.array([each.seen[rows] for each in fitted]) + offsets,
        held=2 * blanks > collected.sum(axis=1, keepdims=True),
        costs=cohort.costs.of(collected),
        positive=cohort.positive[rows],
        weights=weights,
    )


class StoppingSimulator:
    """Sends the training rows through a sequence, to see what a stopping rule costs and finds."""

    def __init__(self, sequence: StageSequence) -> None:
        self._sequence, self._risks = sequence, expit(sequence.unseen)

    def figures(
        self, stops: tuple[int, ...], bounds: Floats, cutoff: float
    ) -> tuple[float, float, float, float]:
        """Mean cost, expected sensitivity and specificity, and sensitivity by count.

        Accuracy comes from out-of-fold scores. Cost comes from the final models' scores, as those
        are what new people will stop on.
        """
        sequence, stages = self._sequence, np.array(stops)
        reached = _stopping_stages(sequence.unseen, sequence.held, stages, bounds)
        paid = _stopping_stages(sequence.seen, sequence.held, stages, bounds)
        cost = float(np.bincount(paid, sequence.weights, len(sequence.costs)) @ sequence.costs)
        rates = _rates(
            reached, self._risks, sequence.held, sequence.positive, sequence.weights, cutoff
        )
        return cost / sequence.weights.sum(), *rates


def furthest_stage(sequence: StageSequence, stops: tuple[int, ...], bounds: Floats) -> int:
    return int(_stopping_stages(sequence.seen, sequence.held, np.array(stops), bounds).max())


@kernel
def _stopping_stages(paths: Floats, held: Flags, stops: Ints, bounds: Floats) -> Ints:
    """The stage at which each row stops. paths, held: (stages, rows); bounds: (stops, 2)."""
    reached = np.empty(paths.shape[1], np.int64)
    going_on = np.arange(len(reached))
    count = len(going_on)
    for position, stage in enumerate(stops):
        low, high = bounds[position]
        left = 0
        for index in range(count):
            row = going_on[index]
            reached[row] = stage
            going_on[left] = row
            left += held[stage, row] | ((low < paths[stage, row]) & (paths[stage, row] < high))
        count = left
    return reached


@kernel
def _rates(
    reached: Ints, risks: Floats, held: Flags, positive: Flags, weights: Floats, cutoff: float
) -> tuple[float, float, float]:
    expected = expected_found = cleared = cases = found = 0.0
    for row, stage in enumerate(reached):
        risk, weight = risks[stage, row], weights[row]
        # An incomplete result is a referral, but it earns no credit for whoever it finds.
        referred = risk >= cutoff
        clear = not (referred or held[stage, row])
        expected += weight * risk
        expected_found += weight * risk * referred
        cleared += weight * (1 - risk) * clear
        cases += weight * positive[row]
        found += weight * positive[row] * referred
    return expected_found / expected, cleared / (weights.sum() - expected), found / cases
