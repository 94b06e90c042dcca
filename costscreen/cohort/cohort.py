"""The people, what is predicted about them, from what, and at what price."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from costscreen.cohort.costs import Costs
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records.column import Column

# An index within this of the cut-off is on it, and so not above: 7/35 is not above 0.2.
TIE = 1e-12


@dataclass(frozen=True)
class Target:
    """The outcome in words, as a test reports it."""

    name: str
    classes: tuple[str, ...]
    positive: tuple[bool, ...]
    # What a positive and a negative person are called: "frail" and "not frail".
    positive_name: str
    negative_name: str
    # The cut-off, where the outcome is a frailty index built from deficits.
    index_above: float | None = None


@dataclass(frozen=True)
class Flow:
    """How many rows came in, and why some were left out: (reason, rows)."""

    rows_read: int = 0
    left_out: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Dropped:
    """A row of the cost sheet that would be unsafe or useless as a feature."""

    column: str
    # A stable name: identifier, date, id, facility, outcome, constant or derived.
    kind: str
    # Completes "It is not used because ...".
    reason: str


@dataclass(frozen=True, eq=False)
class Deficits:
    """The deficits of a frailty index: candidates or not, it is the mean of those observed."""

    # (rows, deficits), each 0 to 1, NaN where not observed.
    scores: Floats
    # For each deficit, the position of the one feature that settles it, or -1 if there is none.
    features: Ints
    titles: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Cohort:
    """Rows with a known outcome, coded and priced. Copies of a row have been counted once."""

    features: tuple[Column, ...]
    # (rows, features), coded as Column describes.
    values: Floats
    costs: Costs
    target: Target
    # (rows,), positions in `target.classes`.
    labels: Ints
    # (rows,), equal for rows of one person.
    person: Ints
    # (rows,), each row's position in the records.
    source_rows: Ints
    # (rows,), a code for each home, where the analyst named a facility column.
    facility: Ints | None = None
    # Present where the outcome is an index, or the cost sheet marks deficits.
    deficits: Deficits | None = None
    flow: Flow = field(default_factory=Flow)
    dropped: tuple[Dropped, ...] = ()
    # From the cost sheet. Above 0, each fit chooses from only some of the features.
    min_information: float = 0.0

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def positive(self) -> Flags:
        return np.array(self.target.positive)[self.labels]

    @cached_property
    def weights(self) -> Floats:
        """Each person counts once, however many rows they have."""
        _, person, rows = np.unique(self.person, return_inverse=True, return_counts=True)
        return 1 / rows[person]

    @cached_property
    def people(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def cases(self) -> float:
        """The people who are positive."""
        return float(self.weights @ self.positive)

    @property
    def prevalence(self) -> float:
        return self.cases / self.people

    @cached_property
    def index_above(self) -> float | None:
        """The cut-off if the outcome is exactly "index above it", declared so or not."""
        if self.deficits is None or self.target.index_above is not None:
            return self.target.index_above
        observed = (~np.isnan(self.deficits.scores)).sum(axis=1)
        if not observed.all() or self.positive.all() or not self.positive.any():
            return None
        index = np.nansum(self.deficits.scores, axis=1) / observed
        below, above = index[~self.positive].max(), index[self.positive].min()
        return float((below + above) / 2) if below < above else None

    @cached_property
    def surplus(self) -> Floats | None:
        """(rows, deficits): each deficit less the cut-off, 0 if blank. None without an index.

        A person is positive exactly when their row sums to more than zero.
        """
        if self.deficits is None or self.index_above is None:
            return None
        return np.nan_to_num(self.deficits.scores - (self.index_above + TIE))

    def only(self, features: Ints) -> "Cohort":
        """The same people with these features, given by their rising positions."""
        if len(features) == len(self.features):
            return self
        # The spare last entry is where a deficit's -1 leads.
        moved = np.full(len(self.features) + 1, -1)
        moved[features] = np.arange(len(features))
        deficits = self.deficits
        return replace(
            self,
            features=tuple(self.features[each] for each in features),
            values=self.values.take(features, axis=1),
            costs=self.costs.only(features.tolist()),
            deficits=deficits and replace(deficits, features=moved[deficits.features]),
        )

    def as_seen_by(self, features: tuple[Column, ...]) -> "Cohort":
        """With a test's features only, so that the test's positions hold in it."""
        wanted = {column.name for column in features}
        return self.only(np.flatnonzero([column.name in wanted for column in self.features]))

    def without_copies(self) -> "Cohort":
        """Without the rows that only repeat an earlier row of the same person."""
        shared = np.flatnonzero(self.weights < 1)
        parts = [self.person, self.labels, self.values]
        parts += [] if self.deficits is None else [self.deficits.scores]
        table = pd.DataFrame(np.column_stack([part[shared] for part in parts]))
        copies = shared[table.duplicated().to_numpy()] if len(shared) else shared
        return self.take(np.delete(np.arange(len(self)), copies)) if len(copies) else self

    def take(self, rows: Ints) -> "Cohort":
        return replace(
            self,
            values=self.values[rows],
            labels=self.labels[rows],
            person=self.person[rows],
            source_rows=self.source_rows[rows],
            facility=None if self.facility is None else self.facility[rows],
            deficits=self.deficits and replace(self.deficits, scores=self.deficits.scores[rows]),
        )
