"""What the evidence is about, and what it is drawn from."""

import re
from dataclasses import dataclass

from costscreen.cohort import Cohort, Target
from costscreen.common.words import plain
from costscreen.records import Records
from costscreen.validation import Choice, HeldOut, Run, Truth

_USUAL_SUBGROUP = re.compile(
    r"(resident |patient |client )?(sex|gender|female|male|age( (in )?years| group| band)?)"
)


@dataclass(frozen=True, eq=False)
class Residents:
    """The records of a run. The cohort's rows are in the order of its held-out rows."""

    cohort: Cohort
    records: Records
    facility_column: str | None = None

    @property
    def subgroup_columns(self) -> tuple[str, ...]:
        """Those that people could be grouped by."""
        facility = self.facility_column and self.records.column(self.facility_column).name
        return tuple(
            column.name
            for column in self.records.columns
            if column.kind not in ("identifier", "date") and column.name != facility
        )

    @property
    def usual_subgroups(self) -> tuple[str, ...]:
        """Sex and age, where the headings show them."""
        return tuple(
            column.name
            for column in map(self.records.column, self.subgroup_columns)
            if any(_USUAL_SUBGROUP.fullmatch(plain(each)) for each in (column.name, column.title))
        )


@dataclass(frozen=True)
class Assumptions:
    """What the reader may vary. None stands for the usual."""

    # The cohort's own.
    prevalence: float | None = None
    # Sex and age.
    subgroups: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Subject:
    run: Run
    choice: Choice
    # None where the records are not at hand.
    residents: Residents | None = None
    assumptions: Assumptions = Assumptions()

    @property
    def truth(self) -> Truth:
        return self.choice.curve.truth

    @property
    def held_out(self) -> HeldOut:
        return self.choice.point.held_out

    @property
    def target(self) -> Target:
        return self.choice.test.target
