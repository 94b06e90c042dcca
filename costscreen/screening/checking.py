"""Give a saved test to new records whose outcome is known, and see whether it still holds."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.cohort import Cohort, Flow, Outcome, Target, index_values
from costscreen.cohort.build import COPIES, NO_INDEX, NO_OUTCOME
from costscreen.cohort.duplicates import find_people
from costscreen.cohort.index import label_by_index
from costscreen.cohort.outcome import label_by_column
from costscreen.cohort.question import Reference
from costscreen.common.errors import InputError
from costscreen.common.phrases import some_of
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Ints
from costscreen.privacy.small_counts import FEWEST, is_small
from costscreen.records.saved_coding import recoded
from costscreen.screening.many_residents import screen_records
from costscreen.screening.new_records import NewRecords
from costscreen.screening.screen_file import SavedScreen
from costscreen.validation import Figures
from costscreen.validation.curve import HeldOut
from costscreen.validation.scoring import Trial, measure

_ADVICE = "Name a column that holds the outcome, or check without one."
_OPTIONS = "--outcome or --no-outcome"
_UNREADABLE = "an answer that cannot be read"


@dataclass(frozen=True, eq=False)
class NewResults:
    """What a saved test made of new people."""

    cohort: Cohort
    trial: Trial
    # None where there was no outcome to judge it by.
    judged: tuple[HeldOut, Figures] | None
    # From reading the file.
    notes: tuple[str, ...]


def try_on_records(
    saved: SavedScreen,
    new: NewRecords,
    outcome: Outcome | None = None,
    id_column: str | None = None,
    judged: bool = True,
    progress: Progress = no_progress,
) -> NewResults:
    """The outcome is the saved one unless given. If not `judged`, none is needed."""
    test, evidence, records = saved.test, saved.evidence, new.records
    screened = screen_records(
        test, new, id_column, progress=part_of(progress, 0, 0.5), every_row=False
    )
    reference = Reference(outcome) if outcome else evidence.data.reference
    labels = _labels(new, reference) if judged else np.zeros(len(records), np.int64)
    flagged = screened.unreadable.any(axis=1) & (labels >= 0)
    labels = np.where(flagged, -1, labels)
    people = new.people.found_in(records, screened.id_column)
    person, duplicates = find_people(records, people, part_of(progress, 0.5, 0.9))
    originals = duplicates.is_original
    rows = np.flatnonzero(originals & (labels >= 0))
    copies, unread = int((~originals).sum()), int((originals & flagged).sum())
    unlabelled = NO_INDEX if reference and reference.index else NO_OUTCOME
    left_out = (
        (COPIES, copies),
        (unlabelled, len(records) - copies - unread - len(rows)),
        (_UNREADABLE, unread),
    )
    names = (test.target.negative_name, test.target.positive_name)
    cohort = Cohort(
        test.features,
        screened.values[rows],
        test.costs,
        Target(test.target.name, names, (False, True), names[1], names[0]),
        labels[rows],
        person[rows],
        rows,
        flow=Flow(records.rows_read, tuple(step for step in left_out if step[1])),
    )
    if filtered := sum(count for _, count in records.left_out):
        # The reasons quote the filters, which can name residents.
        steps = (("not among the rows asked for", filtered), *cohort.flow.left_out)
        cohort = replace(cohort, flow=replace(cohort.flow, left_out=steps))
    _check_enough(cohort, records.name, judged)
    results = screened.results
    trial = Trial.of(replace(results, **{name: each[rows] for name, each in vars(results).items()}))
    return NewResults(cohort, trial, measure(cohort, trial) if judged else None, screened.warnings)


def _labels(new: NewRecords, reference: Reference | None) -> Ints:
    """1 for a positive row, 0 for a negative one, and -1 where the outcome is not known."""
    if reference is None or not (reference.outcome or reference.index):
        raise InputError(
            f"The saved test does not say how its outcome was decided. {_ADVICE}", _OPTIONS
        )
    records, settled = new.records, {column.name: column for column in new.columns}
    if reference.columns:
        own = recoded(records, [settled.get(column.name, column) for column in reference.columns])
        if absent := [column.name for column in reference.columns if column.name not in own]:
            raise InputError(
                f"{records.name} lacks what the test's outcome is decided from: "
                f"{some_of(absent)}. {_ADVICE}",
                _OPTIONS,
            )
        records = own
    if reference.index:
        # A row with a deficit that cannot be read has no index. An outcome is never passed over.
        columns = (replace(c, faults=np.zeros_like(c.faults)) for c in records.coded_columns)
        values = index_values(replace(records, coded_columns=tuple(columns)), reference.index)
        for coded in records.coded_columns:
            values[coded.bad_rows] = np.nan
            values[np.flatnonzero(new.flagged.get(coded.column.name, []))] = np.nan
        return label_by_index(values, reference.index, records.name)[1]
    assert reference.outcome is not None
    target, classes = label_by_column(records, reference.outcome)
    return np.where(classes < 0, -1, np.array(target.positive)[classes])


def _check_enough(cohort: Cohort, name: str, judged: bool) -> None:
    people, positives = float(cohort.weights.sum()), float(cohort.weights @ cohort.positive)
    if is_small(people / 2):
        raise InputError(f"{name} has under {2 * FEWEST} people to check on. Add records.")
    rarer = cohort.target.classes[int(is_small(positives))]
    if judged and is_small(min(positives, people - positives)):
        raise InputError(
            f"In {name}, under {FEWEST} people are {rarer}"
            ", too few to judge a test by. Add records, or check cost and drift alone.",
            "--no-outcome",
        )
