"""The open study and all that follows from it, kept up to date as it is edited.

    study.inputs -> tables -> records -> cohort and findings -> questions
    study.runs -> chosen -> the same, in the analyst's words

Edit with `session.edit("Change the outcome", replace(session.inputs, question=...))`, or with
`edit_plan`, `edit_question` or `edit_settings`. The label is what Undo calls it. What depends on
the edit is rebuilt off the window's thread, and the disk is read only for a new `Source`.

While `loading`, `records` and `cohort` are still those from before the edit, so that a page does
not blink; they are None at once when the source changes. An error makes them None too, and
`records_error` or `cohort_error` then says why.

Each value has a signal, and `changed` follows any of them. New wording, labels or names give a new
`chosen` at once, without `choice_changed`: it is still the same test.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from costscreen.api import (
    Chosen,
    build_cohort,
    check_cohort,
    chosen_test,
    load_records,
    load_tables,
    residents_of,
    review,
    reworded,
    with_answer,
)
from costscreen.app.jobs import Follower
from costscreen.cohort.checks import Finding
from costscreen.cohort.cohort import Cohort
from costscreen.cohort.outcome import OutcomeError
from costscreen.cohort.question import Question
from costscreen.common.doubts import Doubt, Reply
from costscreen.common.progress import Progress, part_of
from costscreen.records.plan import ImportPlan, Source
from costscreen.records.records import Records
from costscreen.records.table import Table
from costscreen.report.subject import Residents
from costscreen.study.study import History, Inputs, Study

T = TypeVar("T")


class LiveStudy(QObject):
    study_changed = Signal()
    tables_changed = Signal()
    records_changed = Signal()
    cohort_changed = Signal()
    choice_changed = Signal()
    changed = Signal()
    # The share done of whatever is loading.
    progressed = Signal(float)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Study())
        self._tables: _Derived[dict[Source, Table]] = _Derived(self)
        self._records: _Derived[Records] = _Derived(self)
        self._cohort: _Derived[tuple[Cohort, tuple[Finding, ...]]] = _Derived(self)
        self._review: _Derived[tuple[Doubt[Inputs], ...]] = _Derived(self)
        self._choice: _Derived[Chosen] = _Derived(self)
        self._chosen: Chosen | None = None
        self._worded_for: object = None
        self._announced: list[object] = [None] * 5

    @property
    def study(self) -> Study:
        return self.history.study

    @property
    def inputs(self) -> Inputs:
        return self.study.inputs

    @property
    def tables(self) -> tuple[Table, ...]:
        """One for each of the plan's sources, or none. They outlast an error in the records."""
        plan, tables = self.inputs.plan, self._tables.value
        if plan is None or tables is None or not self._tables.ready:
            return ()
        return tuple(tables[source] for source in plan.sources)

    @property
    def records(self) -> Records | None:
        return self._records.value

    @property
    def records_error(self) -> str:
        return self._tables.error or self._records.error

    @property
    def cohort(self) -> Cohort | None:
        """None, with no error, until there are records and an outcome."""
        return self._cohort.value[0] if self._cohort.value else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self._cohort.value[1] if self._cohort.value else ()

    @property
    def doubts(self) -> tuple[Doubt[Inputs], ...]:
        """The review's open questions, worst first, and then its offers."""
        return self._review.value or ()

    @property
    def questions(self) -> tuple[Doubt[Inputs], ...]:
        """Those that must be answered before a run."""
        return tuple(doubt for doubt in self.doubts if not doubt.offer)

    @property
    def cohort_error(self) -> str:
        return self._cohort.error

    @property
    def step_at_fault(self) -> str:
        """The title of the step in which `cohort_error` is put right, if there is one."""
        if not self.cohort_error:
            return ""
        return "Outcome" if self._cohort.runner.failure is OutcomeError else "Costs"

    @property
    def chosen(self) -> Chosen | None:
        """Never an earlier choice, which could then be exported: None while `choosing`."""
        return self._chosen

    @property
    def choice_error(self) -> str:
        return self._choice.error

    @property
    def reading(self) -> bool:
        """Whether the records are being read or retyped."""
        return self._tables.runner.busy or self._records.runner.busy

    @property
    def loading(self) -> bool:
        """Whether the records, the cohort or the questions are behind the inputs."""
        return self.reading or self._cohort.runner.busy or self._review.runner.busy

    @property
    def stale(self) -> bool:
        """Whether the run on show was made from other inputs, or from a file that has changed."""
        shown, records = self.study.current, self.records
        if shown is None or records is None or self.reading:
            return self.study.stale
        return self.study.stale or records.fingerprint != shown.run.data.fingerprint

    def residents_work(self) -> Callable[[Progress], Residents | None]:
        """A job for any thread: the records of the run on show, from memory where they are."""
        shown, plan = self.study.current, self.inputs.plan
        assert shown is not None
        then = shown.inputs.plan
        same_plan = plan and then and not self.loading and replace(then, labels=plan.labels) == plan
        same_question = same_plan and self.inputs.question == shown.inputs.question
        records, cohort = (
            self.records if same_plan else None,
            self.cohort if same_question else None,
        )
        return partial(residents_of, shown, records, cohort)

    @property
    def choosing(self) -> bool:
        return self._choice.runner.busy

    def edit(self, label: str, new: Study | Inputs, merge: bool = False) -> None:
        """With `merge`, it is undone together with the edit before, if that has the same label."""
        study = new if isinstance(new, Study) else replace(self.study, inputs=new)
        self.history.edit(study, label, merge)
        self._follow()

    def edit_plan(self, label: str, **changes: Any) -> None:
        assert self.inputs.plan is not None
        self.edit(label, replace(self.inputs, plan=replace(self.inputs.plan, **changes)))

    def edit_question(self, label: str, **changes: Any) -> None:
        self.edit(label, replace(self.inputs, question=replace(self.inputs.question, **changes)))

    def edit_settings(self, label: str, **changes: Any) -> None:
        self.edit(label, replace(self.inputs, settings=replace(self.inputs.settings, **changes)))

    def answer(self, label: str, replies: Iterable[tuple[Doubt[Inputs], Reply[Inputs]]]) -> None:
        inputs = self.inputs
        for doubt, reply in replies:
            inputs = with_answer(inputs, doubt, reply)
        self.edit(label, inputs)

    def accept_suggestions(self) -> None:
        if not self.loading:
            # A codebook is an offer, and it must come before any other change to a column.
            doubts = sorted(self.doubts, key=lambda doubt: not doubt.offer)
            self.answer("Accept all suggestions", ((each, each.suggested) for each in doubts))

    def undo(self) -> None:
        self.history.undo()
        self._follow()

    def redo(self) -> None:
        self.history.redo()
        self._follow()

    def reload(self) -> None:
        """Read the source files again."""
        self._tables.drop()
        self._follow()

    def _follow(self) -> None:
        self._follow_inputs(self.inputs.plan, self.inputs.question)
        study = self.study
        if (key := choice_key(study)) is None:
            self._choice.drop()
        else:
            self._choice.follow(key, lambda progress: chosen_test(study), keep=False)
        self._follow_wording()
        self._announce()

    def _follow_wording(self) -> None:
        study, plain, plan = self.study, self._choice.value, self.inputs.plan
        key = plain and (plain, study.wording, study.kept_as(plain.choice), plan and plan.labels)
        if key != self._worded_for:
            self._worded_for, self._chosen = key, plain and reworded(plain, study)

    def _follow_inputs(self, plan: ImportPlan | None, question: Question) -> None:
        if plan is None:
            self._tables.drop()
        else:
            self._tables.follow(plan.sources, partial(_read, plan, self._tables.value or {}))
        if plan is None or not self.tables:
            self._records.drop()
        else:
            self._records.follow(plan, partial(load_records, plan, tables=self.tables))
        if self.records is None or not (question.outcome or question.index):
            self._cohort.drop()
        elif not self._records.ready:
            self._cohort.runner.forget()
        else:
            self._cohort.follow((self.records, question), partial(_check, self.records, question))
        if not self.tables:
            self._review.drop()
        elif self._records.runner.busy or self._cohort.runner.busy:
            self._review.runner.forget()
        else:
            work = partial(_doubts, Inputs(plan, question), self.tables, self.records, self.cohort)
            self._review.follow((self.tables, plan, question), work)

    def _announce(self) -> None:
        states = (
            (self.study_changed, self.study),
            (self.tables_changed, self._tables.state),
            (self.records_changed, (self._records.state, self.records_error)),
            (self.cohort_changed, (self.cohort, self.cohort_error)),
            (self.choice_changed, self._choice.state),
        )
        before, self._announced = self._announced, [state for _, state in states]
        for (signal, state), earlier in zip(states, before, strict=True):
            if state != earlier:
                signal.emit()
        self.changed.emit()


def choice_key(study: Study) -> object:
    """All that decides which test is chosen. None before the first run."""
    shown = study.current
    return shown and (shown.run, shown.picked, study.inputs.settings.goal)


class _Derived(Generic[T]):
    """A value worked out on a thread, again whenever its key changes."""

    def __init__(self, owner: LiveStudy) -> None:
        self.runner = Follower(owner)
        self.runner.progressed.connect(owner.progressed)
        self.value: T | None = None
        self.error = ""
        # Differs whenever the value or the error does.
        self.state: object = None
        self._on_end = owner._follow

    @property
    def ready(self) -> bool:
        return self.value is not None and not self.runner.busy

    def follow(self, key: object, work: Callable[[Progress], T | None], keep: bool = True) -> None:
        if key != self.runner.key and (self.error or not keep):
            self.drop()
        self.runner.follow(key, work, self._end, lambda message: self._end(None, message))

    def drop(self) -> None:
        self.runner.forget()
        self.value, self.error, self.state = None, "", None

    def _end(self, value: T | None, error: str = "") -> None:
        self.value, self.error, self.state = value, error, object()
        self._on_end()


def _read(plan: ImportPlan, known: dict[Source, Table], progress: Progress) -> dict[Source, Table]:
    return dict(zip(plan.sources, load_tables(plan, progress, known), strict=True))


def _check(
    records: Records, question: Question, progress: Progress
) -> tuple[Cohort, tuple[Finding, ...]]:
    cohort = build_cohort(records, question, part_of(progress, 0, 0.7))
    return cohort, check_cohort(records, question, cohort, part_of(progress, 0.7, 1))


def _doubts(
    inputs: Inputs,
    tables: tuple[Table, ...],
    records: Records | None,
    cohort: Cohort | None,
    progress: Progress,
) -> tuple[Doubt[Inputs], ...]:
    settled = review(inputs, tables, None, progress, records, cohort).settled
    return (*settled.open, *settled.offers)
