"""Check that an opened study's parts fit together, before anything computes with them."""

from dataclasses import astuple

import numpy as np

from costscreen.study.study import Study
from costscreen.validation import Curve, Point, Run, Truth


def is_sound(study: Study) -> bool:
    in_range = -len(study.runs) <= study.shown < len(study.runs) or not study.runs
    return in_range and all(_sound_run(each.run) for each in study.runs)


def _sound_run(run: Run) -> bool:
    earlier: set[str | None] = {None}
    for curve in run.curves:
        # Coming only from an earlier curve rules out a cycle.
        if curve.name in earlier or curve.source not in earlier or not _sound_curve(curve):
            return False
        earlier.add(curve.name)
    truths = {curve.truth for curve in run.curves}
    return len({len(truth.fold) for truth in truths}) <= 1 and all(map(_sound_truth, truths))


def _sound_curve(curve: Curve) -> bool:
    rows = len(curve.truth.fold)
    return bool(curve.points) and all(
        _sound_point(point, rows, curve.exportable) for point in curve.points
    )


def _sound_truth(truth: Truth) -> bool:
    rows = len(truth.fold)
    arrays = (truth.positive, truth.weights, truth.person, truth.fold)
    return (
        _are(arrays, "bfii", rows)
        and all(
            len(np.unique(truth.person[side])) > 1 for side in (truth.positive, ~truth.positive)
        )
        and bool(((truth.weights > 0) & (truth.weights <= 1)).all())
        and all(0 <= each.min() <= each.max() < rows for each in (truth.person, truth.fold))
    )


def _sound_point(point: Point, rows: int, exportable: bool) -> bool:
    held_out, table, test = point.held_out, point.figures.table, point.test
    features = len(test.features)
    return (
        _are((held_out.result, held_out.risk, held_out.cost), "iff", rows)
        and (held_out.passed_at_first is None or _are((held_out.passed_at_first,), "b", rows))
        and point.asked_share.ndim == 2
        # A network or a pool of cases may have only some of the features that the folds had.
        and point.asked_share.shape[1] >= features
        and (point.asked_share.shape[1] == features or not exportable)
        and all(0 <= item < features for item in test.screen.items)
        and table.has_both_kinds
        and table.people <= rows + 1
        and bool(np.isfinite([point.budget, point.figures.mean_cost.value]).all())
        and (point.refit is None or bool(np.isfinite(np.hstack(astuple(point.refit))).all()))
    )


def _are(arrays: tuple[np.ndarray, ...], kinds: str, rows: int) -> bool:
    return [(each.dtype.kind, each.shape) for each in arrays] == [(k, (rows,)) for k in kinds]
