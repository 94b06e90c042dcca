"""A finished run, with all that a reader needs to know about where its figures came from."""

from dataclasses import dataclass, replace
from datetime import datetime

from costscreen import __version__
from costscreen.cohort.blanks import Reason, notable_gaps
from costscreen.cohort.cohort import Cohort, Flow
from costscreen.cohort.profiles import Profile, profile_of
from costscreen.cohort.question import Reference
from costscreen.cohort.sample_size import expected_r2, most_parameters
from costscreen.common.doubts import Answer
from costscreen.records import ImportPlan
from costscreen.validation.curve import Curve
from costscreen.validation.settings import Settings


@dataclass(frozen=True)
class DataSummary:
    """The records in counts. It holds nothing about any one person."""

    # The file's name, without its folder.
    name: str
    fingerprint: str
    flow: Flow
    rows: int
    people: int
    positives: float
    # Set where the outcome is a frailty index. Its deficits are then among the test's items, so
    # the figures show agreement with the index, not with an independent assessment.
    index_above: float | None
    # One for each feature; in a screen file, for each that the test may ask.
    profiles: tuple[Profile, ...] = ()
    reference: Reference | None = None
    # Of all the candidate features, for the sample size.
    parameters: int = 0
    # What the analyst said to each question about the records.
    answers: tuple[Answer, ...] = ()
    # The sheet and the joins, with each file known only by its name.
    reading: ImportPlan | None = None
    # Nagelkerke's, for the sample size. A file of format 1 has none.
    r2: float | None = None
    # The features whose blanks did not fall at random, and how they were taken.
    gaps: tuple[tuple[str, Reason], ...] = ()
    # Those of the index, where the outcome is one.
    deficits: tuple[str, ...] = ()

    @classmethod
    def of(cls, cohort: Cohort, name: str, fingerprint: str) -> "DataSummary":
        people = round(float(cohort.weights.sum()))
        positives = float(cohort.weights @ cohort.positive)
        profiles = tuple(
            profile_of(column, values, cohort.positive, cohort.weights)
            for column, values in zip(cohort.features, cohort.values.T, strict=True)
        )
        counts = (cohort.flow, len(cohort), people, positives)
        parameters = most_parameters(cohort.features)
        summary = cls(name, fingerprint, *counts, cohort.index_above, profiles, None, parameters)
        if cohort.deficits and cohort.index_above is not None:
            summary = replace(summary, deficits=cohort.deficits.titles)
        return replace(summary, r2=expected_r2(cohort), gaps=tuple(notable_gaps(cohort).items()))


@dataclass(frozen=True, eq=False)
class Run:
    data: DataSummary
    settings: Settings
    curves: tuple[Curve, ...]
    # False where the run was cancelled, and holds only the methods that had finished.
    complete: bool
    finished: str
    version: str

    @classmethod
    def now(
        cls, data: DataSummary, settings: Settings, curves: tuple[Curve, ...], complete: bool = True
    ) -> "Run":
        finished = datetime.now().astimezone().isoformat(timespec="seconds")
        return cls(data, settings, curves, complete, finished, __version__)

    def curve(self, name: str) -> Curve | None:
        return next((curve for curve in self.curves if curve.name == name), None)
