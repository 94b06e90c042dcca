"""A Study as a document of plain values, and back.

Dataclasses are written field by field, so a new field needs nothing here; give it a default and
older files still open. What many points share is written once, and referred to by position.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, dataclass, fields, replace
from functools import partial
from typing import Any, NoReturn, TypeVar

import msgspec
import numpy as np

from costscreen.cohort import Costs, Target
from costscreen.common.errors import InputError
from costscreen.records import Column
from costscreen.screening.screen_file import KINDS
from costscreen.screens import Known, Screen, ScreeningTest
from costscreen.screens.integrity import Unsound, check_test
from costscreen.study.study import Study
from costscreen.validation import Curve, Point, Run, Truth

T = TypeVar("T")
Fields = dict[str, Any]


@dataclass(frozen=True)
class UnsavedScreen(Screen):
    """Stands for a screen that holds residents' records, as iCARE's does.

    Its point keeps its figures and held-out scores, but the test cannot be given to anyone.
    """

    asks: tuple[int, ...] = ()

    @property
    def items(self) -> tuple[int, ...]:
        return self.asks

    @property
    def usable(self) -> bool:
        return False

    def next_items(self, known: Known) -> NoReturn:
        self.risk(known)

    def risk(self, known: Known) -> NoReturn:
        raise InputError(
            "The study kept this test's figures but not the test, which needs the residents' "
            "records. Run again, or pick its distilled test."
        )


_KINDS: dict[str, type[Screen]] = {**KINDS, "unsaved": UnsavedScreen}
_Setting = tuple[tuple[Column, ...], Costs, Target]


def to_document(study: Study) -> Fields:
    shared: dict[str, list[Any]] = {"settings": [], "tests": [], "truths": []}
    positions: dict[object, int] = {}
    kind_names = {kind: name for name, kind in _KINDS.items()}

    def share(table: str, key: object, make: Callable[[], Any]) -> int:
        if key not in positions:
            shared[table].append(make())
            positions[key] = len(shared[table]) - 1
        return positions[key]

    def saved_test(test: ScreeningTest) -> Fields:
        screen, setting = test.screen, (test.features, test.costs, test.target)
        if type(screen) not in kind_names:
            screen = UnsavedScreen(screen.items)
        return {
            "kind": kind_names[type(screen)],
            "screen": screen,
            "cutoff": test.cutoff,
            "setting": share("settings", setting, lambda: setting),
        }

    def saved_curve(curve: Curve) -> Fields:
        points = [
            _fields(point, test=share("tests", point.test, partial(saved_test, point.test)))
            for point in curve.points
        ]
        return _fields(
            curve, points=points, truth=share("truths", curve.truth, lambda: curve.truth)
        )

    runs = [
        _fields(each, run=_fields(each.run, curves=[saved_curve(c) for c in each.run.curves]))
        for each in study.runs
    ]
    return {"study": _fields(study, runs=runs), **shared}


def from_document(document: Fields) -> Study:
    settings = _convert(document["settings"], list[_Setting])
    tests = [_test(each, settings[each["setting"]]) for each in document["tests"]]
    truths = _convert(document["truths"], list[Truth])
    for each in document["study"]["runs"]:
        for curve in each["run"]["curves"]:
            curve["truth"] = truths[curve["truth"]]
            for point in curve["points"]:
                point["test"] = tests[point["test"]]
    return _convert(document["study"], Study)


def _fields(value: Any, **changes: Any) -> Fields:
    return {each.name: getattr(value, each.name) for each in fields(value)} | changes


def _convert(value: Any, kind: type[T]) -> T:
    return msgspec.convert(value, kind, builtin_types=(bytes,), dec_hook=_array)


def _array(kind: type, value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        raise TypeError("an array is missing")
    return value


def _test(saved: Fields, setting: _Setting) -> ScreeningTest:
    test = ScreeningTest(UnsavedScreen(), _convert(saved["cutoff"], float), *setting)
    # A test that is unsound, or of a later version's kind, should not cost a whole study.
    with suppress(Unsound, KeyError, msgspec.ValidationError):
        kept = replace(test, screen=_convert(saved["screen"], _KINDS[saved["kind"]]))
        # Checking a network would load torch, which takes seconds.
        if kept.screen.printable:
            check_test(kept)
        return kept
    return test


def is_sound(study: Study) -> bool:
    """Whether an opened study's parts fit together. Ask before anything computes with them."""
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
