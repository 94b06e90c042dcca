"""What a kind of question may look at, and the changes that its replies make."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from costscreen.cohort import Cohort, CostRow, build_cohort, evident_id_column
from costscreen.cohort.people import evident_facility_column
from costscreen.common.doubts import Answer, Doubt, Reply
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, rows_named
from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Flags
from costscreen.records import Column, ImportPlan, Records, Table, fold
from costscreen.records.coding import CodedColumn
from costscreen.study import Inputs, load_records
from costscreen.study.edits.plan import Recode, recoded, with_missing_codes

Change = Callable[[Inputs], Inputs]
Doubts = Iterator[Doubt[Inputs]]


class Draft:
    """The inputs as they stand, and what follows from them. Each part is made when first wanted."""

    def __init__(
        self,
        inputs: Inputs,
        tables: Sequence[Table],
        read: dict[ImportPlan, Records],
        progress: Progress,
        wanted: Sequence[str] | None = None,
    ) -> None:
        """`read` is shared by the drafts of one review. `wanted` are a saved test's columns."""
        assert inputs.plan is not None
        self.inputs, self.plan, self.question = inputs, inputs.plan, inputs.question
        self.tables, self.progress = tables, progress
        self._read, self._wanted = read, wanted
        self.is_for_saved_test = wanted is not None

    def of(self, inputs: Inputs) -> "Draft":
        if inputs is self.inputs:
            return self
        return Draft(inputs, self.tables, self._read, self.progress, self._wanted)

    @property
    def records(self) -> Records:
        return self._records(self.plan)

    @property
    def every_row(self) -> Records:
        """Before the age, the filters and the choice of each resident's latest row."""
        return self._records(replace(self.plan, age=None, filters=(), latest=None))

    @cached_property
    def cohort(self) -> Cohort | None:
        """None until there is an outcome."""
        if not (self.question.outcome or self.question.index):
            return None
        return build_cohort(self.records, self.question, part_of(self.progress, 0.2, 0.8))

    @cached_property
    def id_column(self) -> str | None:
        named = self.question.id_column or (self.plan.latest and self.plan.latest.resident)
        return self.every_row.column(named).name if named else evident_id_column(self.every_row)

    @cached_property
    def facility_column(self) -> str | None:
        return self.question.facility_column or evident_facility_column(self.every_row)

    @property
    def deficits(self) -> list[str]:
        index = self.question.index
        return [name for each in (index.deficits if index else ()) for name in each.columns]

    @cached_property
    def candidates(self) -> list[CodedColumn]:
        """The columns that the cost sheet offers as features, and that have no other job."""
        question, outcome = self.question, self.question.outcome
        roles = (outcome.column if outcome else None, self.id_column, question.facility_column)
        taken = {coded.column.name for coded in self._found(filter(None, roles))}
        offered = self._found(row.feature for row in question.costs.rows if row.use != "never")
        return [coded for coded in offered if coded.column.name not in taken]

    @cached_property
    def used(self) -> list[CodedColumn]:
        """The columns on which a result depends. No other is asked about."""
        plan, outcome = self.plan, self.question.outcome
        steps = [each.column for each in plan.filters]
        steps += [plan.age.born, plan.age.at] if plan.age else []
        steps += [plan.latest.date] if plan.latest else []
        names = [*([outcome.column] if outcome else []), *self.deficits, *(self._wanted or ())]
        columns = [
            *self._found(names),
            *self.candidates,
            *(self.every_row.coded(name) for name in steps if name in self.every_row),
        ]
        return list({coded.column.name: coded for coded in columns}.values())

    def _found(self, names: Iterable[str]) -> list[CodedColumn]:
        records = self.every_row
        # A bad cell can stop a filter. It is then asked about, and the error may not come back.
        with suppress(InputError):
            records = self.records
        return [records.coded(name) for name in names if name in records]

    def _records(self, plan: ImportPlan) -> Records:
        plan = replace(plan, answers=())
        if plan not in self._read:
            # The filtered and the unfiltered records of the latest plan are all that is needed.
            for earlier in list(self._read)[:-1]:
                del self._read[earlier]
            self._read[plan] = load_records(plan, part_of(self.progress, 0, 0.2), self.tables)
        return self._read[plan]


def with_answer(inputs: Inputs, doubt: Doubt[Inputs], reply: Reply[Inputs]) -> Inputs:
    """Make the reply's change, and keep the answer with the study."""
    changed = reply.change(inputs) if reply.change else inputs
    return with_answers_kept(changed, [doubt.answer(reply)])


def with_answers_kept(inputs: Inputs, answers: Sequence[Answer]) -> Inputs:
    assert inputs.plan is not None
    kept = {answer.key: answer for answer in (*inputs.plan.answers, *answers)}
    return replan(answers=tuple(kept.values()))(inputs) if answers else inputs


def replan(**changes: Any) -> Change:
    return lambda inputs: replace(inputs, plan=inputs.plan and replace(inputs.plan, **changes))


def reask(**changes: Any) -> Change:
    return lambda inputs: replace(inputs, question=replace(inputs.question, **changes))


def recode(column: Column, change: Recode) -> Change:
    return lambda inputs: replace(
        inputs, plan=inputs.plan and recoded(inputs.plan, [column], change)
    )


def blank(column: Column, texts: Sequence[str], words: str, same_as: str = "") -> Reply[Inputs]:
    change = recode(column, lambda c: with_missing_codes(c, [*c.missing_codes, *texts]))
    return Reply("blank", words, change, same_as)


def missing_option(column: Column, texts: Sequence[str]) -> str:
    return f'--missing "{column.name}={"|".join(texts)}"'


def leave_out(*names: str) -> Reply[Inputs]:
    """As features. It is the cost sheet's "never"."""

    def change(inputs: Inputs) -> Inputs:
        sheet, gone = inputs.question.costs, {fold(name): name for name in names}
        rows = [replace(r, use="never") if gone.pop(fold(r.feature), "") else r for r in sheet.rows]
        rows += [CostRow(name, use="never") for name in gone.values()]
        return reask(costs=replace(sheet, rows=tuple(rows)))(inputs)

    return Reply("leave-out", f"Leave {'them' if names[1:] else 'it'} out of the test", change)


def leaving_out(draft: Draft, column: Column) -> tuple[Reply[Inputs], ...]:
    """That reply, where it would settle the matter: the column has no other use."""
    is_feature = any(coded.column.name == column.name for coded in draft.candidates)
    other_uses = {fold(name) for name in (*draft.deficits, *(f.column for f in draft.plan.filters))}
    return (leave_out(column.name),) if is_feature and fold(column.name) not in other_uses else ()


def named(column: Column) -> str:
    return f'"{column.label}" ({column.name})' if column.label else f'"{column.name}"'


def where(coded: CodedColumn, texts: Flags) -> str:
    """Such as "12 cells of records.csv, first in row 4". `texts` picks among the distinct texts."""
    rows = np.flatnonzero(coded.cells.spread(texts))
    first = rows_named(coded.row_numbers[rows[:1]].tolist())
    if len(rows) == 1:
        return f"{coded.file}, {first}"
    return f"{counted(len(rows), 'cell')} of {coded.file}, first in {first}"
