"""The cost sheet: the candidate features by name, as the analyst edits them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from costscreen.cohort.costs import Costs, Group
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.words import UNKNOWN, fold
from costscreen.records import Records

Use = Literal["", "always", "never"]

SURVEY_COSTS = {"demographic": 2.0, "questionnaire": 4.0, "examination": 5.0, "laboratory": 9.0}
CATEGORY_COSTS = {"low": 0.0, "high": 1.0, **SURVEY_COSTS}
MOST_COST = 1e12
NOT_NEEDED = "Not needed"
_LONGEST_ANSWER = 60


@dataclass(frozen=True)
class CostRow:
    feature: str
    cost: float = 1.0
    # The word that the cost came from, such as "high" or "laboratory"; blank for a typed number.
    category: str = ""
    group: str = ""
    group_cost: float = 0.0
    deficit: bool = False
    use: Use = ""
    # What an empty cell means, if it is an answer: "Not needed".
    blank_answer: str = ""


@dataclass(frozen=True)
class CostSheet:
    """Each edit takes many features at once and returns a new sheet."""

    rows: tuple[CostRow, ...]
    unit: str = Costs.unit
    # (category, cost) from the organisation's own survey, in place of the standard costs.
    survey: tuple[tuple[str, float], ...] = ()
    # What the reader passed over in the file, such as a row headed "Total".
    notes: tuple[str, ...] = ()
    # Each fit uses only the features with this much mutual information, in nats, in its own rows.
    min_information: float = 0.0

    def __post_init__(self) -> None:
        twice = [name for name, rows in Counter(self.features).items() if rows > 1]
        if twice:
            raise InputError(f"The cost sheet lists {listed(twice)} twice. Keep one row for each.")
        charges: dict[str, float] = {}
        for row in self.rows:
            if not (0 <= row.cost <= MOST_COST and 0 <= row.group_cost <= MOST_COST):
                raise InputError(f'The cost of "{row.feature}" must be a number, zero or more.')
            if row.group and charges.setdefault(row.group, row.group_cost) != row.group_cost:
                raise InputError(f'The group "{row.group}" has two different charges. Give it one.')

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(row.feature for row in self.rows)

    @property
    def category_costs(self) -> dict[str, float]:
        return CATEGORY_COSTS | dict(self.survey)

    def with_cost(self, features: Iterable[str], cost: float | str) -> "CostSheet":
        """Set a number, or a category such as "low" or "laboratory"."""
        if not isinstance(cost, str):
            return self._edit(features, cost=float(cost), category="")
        if cost not in self.category_costs:
            raise InputError(f'"{cost}" is not a cost. Use {listed(self.category_costs, 12)}.')
        return self._edit(features, cost=self.category_costs[cost], category=cost)

    def with_group(self, features: Iterable[str], group: str, charge: float) -> "CostSheet":
        """Put features in a group and set the whole group's charge. A blank group ungroups."""
        members = [row.feature for row in self.rows if group and row.group == group]
        return self._edit([*features, *members], group=group, group_cost=charge if group else 0.0)

    def with_use(self, features: Iterable[str], use: Use) -> "CostSheet":
        return self._edit(features, use=use)

    def with_deficit(self, features: Iterable[str], deficit: bool = True) -> "CostSheet":
        return self._edit(features, deficit=deficit)

    def with_blank_answer(self, features: Iterable[str], answer: str) -> "CostSheet":
        """Say that an empty cell is an answer, such as "Not needed". With "" it is none."""
        return self._edit(features, blank_answer=blank_answer_named(answer))

    def with_survey(self, survey: Iterable[tuple[str, float]]) -> "CostSheet":
        """Reprice every row that has a category. An empty survey restores the standard costs."""
        sheet = replace(self, survey=tuple(survey))
        costs = sheet.category_costs
        rows = (replace(row, cost=costs.get(row.category, row.cost)) for row in self.rows)
        return replace(sheet, rows=tuple(rows))

    def without(self, features: Iterable[str]) -> "CostSheet":
        gone = set(features)
        return replace(self, rows=tuple(row for row in self.rows if row.feature not in gone))

    def _edit(self, features: Iterable[str], **changes: Any) -> "CostSheet":
        chosen = set(features)
        if unknown := chosen.difference(self.features):
            raise InputError(f"The cost sheet has no row for {listed(sorted(unknown))}.")
        rows = (replace(row, **changes) if row.feature in chosen else row for row in self.rows)
        return replace(self, rows=tuple(rows))


def blank_answer_named(text: str) -> str:
    """The answer that the analyst says a blank is, or "" if they say that it is none."""
    word = fold(text)
    if word in ("yes", "y", "true"):
        return NOT_NEEDED
    if word in ("", "no", "n", "false", *UNKNOWN):
        return ""
    # A number could be a yes, a no, or a value to stand in for the blank.
    if len(text) > _LONGEST_ANSWER or not any(letter.isalpha() for letter in word):
        raise InputError(f'Give the answer a short name in words, such as "{NOT_NEEDED}".')
    return " ".join(text.split())


def default_cost_sheet(records: Records, leave_out: Iterable[str | None] = ()) -> CostSheet:
    """Every column that could be a feature, at a cost of 1, so that cost counts the items."""
    gone = set(leave_out)
    return CostSheet(
        tuple(
            CostRow(column.name, CATEGORY_COSTS["high"], "high")
            for column in records.columns
            if column.kind not in ("identifier", "date") and column.name not in gone
        )
    )


def costs_of(rows: Sequence[CostRow], unit: str) -> Costs:
    """The prices of these rows, by position."""
    members: dict[str, list[int]] = {}
    for position, row in enumerate(rows):
        if row.group:
            members.setdefault(row.group, []).append(position)
    return Costs(
        prices=tuple(row.cost for row in rows),
        groups=tuple(
            Group(name, rows[group[0]].group_cost, tuple(group)) for name, group in members.items()
        ),
        always=tuple(position for position, row in enumerate(rows) if row.use == "always"),
        unit=unit,
    )
