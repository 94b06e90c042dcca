"""What a saved run needs its records for: lining them up with its rows, and fitting again."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from costscreen.cohort import Cohort, build_cohort
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Ints
from costscreen.records import Records, fold
from costscreen.records.column import ANY_OTHER
from costscreen.report.subject import Residents
from costscreen.screens import ScreeningTest
from costscreen.study.loading import load_records
from costscreen.study.redacted_plan import secret_of
from costscreen.study.study import Inputs, StudyRun
from costscreen.validation import (
    Curve,
    Point,
)
from costscreen.validation.jobs import fit_on_everyone


def residents_of(
    study_run: StudyRun,
    records: Records | None = None,
    cohort: Cohort | None = None,
    progress: Progress = no_progress,
) -> Residents | None:
    """None if the files have gone or changed. Pass what is already made from the run's inputs."""
    found = _residents(study_run, records, cohort, progress)
    if found is None and (inputs := _as_it_was_read(study_run)):
        return _residents(replace(study_run, inputs=inputs), None, None, progress)
    return found


def _residents(
    study_run: StudyRun, records: Records | None, cohort: Cohort | None, progress: Progress
) -> Residents | None:
    plan, facility = study_run.inputs.plan, study_run.inputs.question.facility_column
    with suppress(InputError):
        if records is None and plan is not None:
            records = load_records(plan, part_of(progress, 0, 0.5))
        if records is not None:
            lined_up = validated_cohort(study_run, records, part_of(progress, 0.5, 1), cohort)
            if _coded_alike(study_run, lined_up):
                return Residents(lined_up, records, facility)
    return None


def _as_it_was_read(study_run: StudyRun) -> Inputs | None:
    """An earlier version typed some columns otherwise, and told copies by chance alone."""
    inputs, plan, question = study_run.inputs, study_run.inputs.plan, study_run.inputs.question
    curve = next((each for each in study_run.run.curves if each.exportable), None)
    if plan is None or curve is None:
        return None
    features = curve.points[0].test.features
    codings = (replace(each, seen=None) for each in features if ANY_OTHER not in each.levels)
    used = {fold(each.name) for each in features}
    unused = (name for name in question.costs.features if fold(name) not in used)
    costs = question.costs.with_use(unused, "never")
    inputs = replace(inputs, plan=replace(plan, columns=(*plan.columns, *codings)))
    return replace(inputs, question=replace(question, costs=costs, same_rows="by chance"))


def _coded_alike(study_run: StudyRun, cohort: Cohort) -> bool:
    """Another version of costscreen may read the same file into other features."""
    now = [(column.name, column.levels) for column in cohort.features]
    return all(
        [(column.name, column.levels) for column in curve.points[0].test.features] == now
        for curve in study_run.run.curves
        if curve.exportable
    )


def secret_order(records: Records, cohort: Cohort) -> Ints:
    """The order in which a run keeps the cohort's rows, so that they point to nobody."""
    secret = secret_of(coded.cells for coded in records.coded_columns)
    return secret.shuffle(cohort.source_rows, len(records))


def in_file_order(cohort: Cohort) -> Cohort:
    """The same seed gives the same tests only with the rows in the same order."""
    return cohort.take(cohort.source_rows.argsort())


def validated_cohort(
    study_run: StudyRun,
    records: Records,
    progress: Progress = no_progress,
    cohort: Cohort | None = None,
) -> Cohort:
    """The run's cohort, with its rows in the order of the run's `Truth` and `HeldOut`.

    `records` come from `load_records(study_run.inputs.plan)`. For any column of them,
    `records.keys(name)[cohort.source_rows]` then lines up with the held-out rows.
    Pass the `cohort` if it is already built from the run's inputs.
    """
    if cohort is None:
        cohort = build_cohort(records, study_run.inputs.question, progress)
    cohort = cohort.take(secret_order(records, cohort))
    run = study_run.run
    alike = all(np.array_equal(curve.truth.positive, cohort.positive) for curve in run.curves)
    if records.fingerprint != run.data.fingerprint or not alike:
        raise InputError(
            f"{records.name} does not hold the records that this run was made from. "
            "Choose the original file, or run again."
        )
    return cohort


def rebuild_test(
    study_run: StudyRun, curve: Curve, point: Point, progress: Progress = no_progress
) -> ScreeningTest:
    """Repeat the run's fit on everyone. `curve` is a method's own, not a converted one."""
    assert study_run.inputs.plan is not None
    records = load_records(study_run.inputs.plan, part_of(progress, 0, 0.1))
    cohort = validated_cohort(study_run, records, part_of(progress, 0.1, 0.2))
    cohort = in_file_order(cohort)
    settings, fitting = study_run.run.settings, part_of(progress, 0.2, 1)
    return fit_on_everyone(cohort, settings, curve.name, point.budget, fitting)
