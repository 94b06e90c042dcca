"""Run a study's inputs on its records."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TypeVar

import pandas as pd

from costscreen.cohort import Cohort, build_cohort
from costscreen.cohort.question import Reference
from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Ints
from costscreen.records import ImportPlan, Records, Source
from costscreen.report.missed import Subgroups
from costscreen.report.subject import Residents
from costscreen.study.redacted_plan import redacted_reasons
from costscreen.study.run_records import secret_order
from costscreen.study.study import Inputs
from costscreen.validation import (
    Curve,
    DataSummary,
    HeldOut,
    Run,
    Settings,
    Snapshot,
    Truth,
    validate,
)


@dataclass(frozen=True, eq=False)
class RunSnapshot(Snapshot):
    """A snapshot that knows what it is a run of."""

    data: DataSummary
    settings: Settings

    def as_run(self) -> Run | None:
        """The methods that have finished, whether or not the rest were cancelled."""
        if not self.curves:
            return None
        return Run.now(self.data, self.settings, self.curves, complete=self.done == 1)


def run_inputs(
    inputs: Inputs,
    records: Records,
    cohort: Cohort | None = None,
    progress: Progress = no_progress,
) -> Generator[RunSnapshot, None, None]:
    """Close the generator to cancel, then call `as_run` on the last snapshot.

    Held-out rows come shuffled, so that they can be saved: see `validated_cohort`.
    Pass the `cohort` if it is already built from these inputs. If not, `progress` follows the
    building, which comes before the first snapshot.
    """
    if cohort is None:
        cohort = build_cohort(records, inputs.question, progress)
    data = DataSummary.of(cohort, records.name, records.fingerprint)
    left_out = redacted_reasons(data.flow.left_out, inputs.plan, inputs.question.id_column, records)
    flow = replace(data.flow, left_out=left_out)
    data = replace(data, flow=flow, reference=Reference.of(inputs.question, records))
    if inputs.plan:
        data = replace(data, answers=inputs.plan.answers, reading=shared_reading(inputs.plan))
    order = secret_order(records, cohort)
    subgroups = Subgroups(Residents(cohort, records, inputs.question.facility_column))
    curves: tuple[Curve, ...] = ()
    with closing(validate(cohort, inputs.settings)) as snapshots:
        for snapshot in snapshots:
            for curve in snapshot.curves[len(curves) :]:
                truth = curves[0].truth if curves else _shuffled_truth(curve.truth, order)
                curves += (_shuffled_curve(subgroups.named_in(curve), truth, order),)
            parts = vars(replace(snapshot, curves=curves))
            yield RunSnapshot(**parts, data=data, settings=inputs.settings)


def as_in_run(curve: Curve, residents: Residents, truth: Truth) -> Curve:
    """A later curve on a run's residents, made ready to join those whose `truth` is given."""
    order = secret_order(residents.records, residents.cohort)
    return _shuffled_curve(Subgroups(residents).named_in(curve), truth, order)


def shared_reading(plan: ImportPlan) -> ImportPlan:
    """What next month's files have in common with these."""

    def named(source: Source) -> Source:
        return Source(Path(source.path).name, source.sheet)

    joins = (replace(join, source=named(join.source), keep_unmatched=True) for join in plan.joins)
    return ImportPlan(named(plan.source), joins=tuple(joins), spread=plan.spread)


Rows = TypeVar("Rows", Truth, HeldOut)


def _shuffled_truth(truth: Truth, order: Ints) -> Truth:
    # People were numbered down the file, so their numbers would give the order away.
    return replace(_take(truth, order), person=pd.factorize(truth.person[order])[0])


def _shuffled_curve(curve: Curve, truth: Truth, order: Ints) -> Curve:
    points = (replace(point, held_out=_take(point.held_out, order)) for point in curve.points)
    return replace(curve, points=tuple(points), truth=truth)


def _take(rows: Rows, order: Ints) -> Rows:
    arrays = {each.name: getattr(rows, each.name) for each in fields(rows)}
    return replace(rows, **{name: a[order] for name, a in arrays.items() if a is not None})
