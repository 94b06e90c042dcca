"""Run a study's inputs on its records."""

from collections.abc import Generator
from dataclasses import dataclass

from costscreen.cohort import Cohort, build_cohort
from costscreen.common.progress import Progress, no_progress
from costscreen.records import Records
from costscreen.study.study import Inputs
from costscreen.validation import DataSummary, Run, Settings, Snapshot, validate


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

    Pass the `cohort` if it is already built from these inputs. If not, `progress` follows the
    building, which comes before the first snapshot.
    """
    if cohort is None:
        cohort = build_cohort(records, inputs.question, progress)
    data = DataSummary.of(cohort, records.name, records.fingerprint)
    snapshots = validate(cohort, inputs.settings)
    try:
        for snapshot in snapshots:
            yield RunSnapshot(**vars(snapshot), data=data, settings=inputs.settings)
    finally:
        snapshots.close()
