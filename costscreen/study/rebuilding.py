"""Make again a test whose screen a saved study does not keep."""

from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.methods.budgets import budget_grid
from costscreen.screens import ScreeningTest
from costscreen.study.loading import load_records
from costscreen.study.running import validated_cohort
from costscreen.study.study import StudyRun
from costscreen.validation import Curve, Point
from costscreen.validation.folds import Folds
from costscreen.validation.jobs import Job


def rebuild_test(
    study_run: StudyRun, curve: Curve, point: Point, progress: Progress = no_progress
) -> ScreeningTest:
    """Repeat the run's fit on everyone. `curve` is a method's own, not a converted one."""
    assert study_run.inputs.plan is not None
    records = load_records(study_run.inputs.plan, part_of(progress, 0, 0.1))
    cohort = validated_cohort(study_run, records, part_of(progress, 0.1, 0.2))
    # The same seed gives the same test only with the rows in the same order.
    cohort = cohort.take(cohort.source_rows.argsort())
    settings = study_run.run.settings
    folds = Folds(cohort, settings)
    jobs = (Job(folds, settings, each, wanted=False) for each in settings.methods)
    job = next(job for job in jobs if job.name == curve.name)
    (fit,) = job.fit(job.fits - 1, part_of(progress, 0.2, 1), lambda previews: None)
    budgets = budget_grid(
        cohort.costs, job.method.adaptive, settings.goal.budget, settings.goal.cap
    )
    return fit.tests[budgets.index(point.budget)]
