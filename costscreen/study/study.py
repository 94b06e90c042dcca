"""The analyst's choices and results as one immutable value, and its history for undo."""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from costscreen.cohort.index import FrailtyIndex
from costscreen.cohort.question import Question
from costscreen.records import ImportPlan, RowFilter, Source
from costscreen.records.column import labelled
from costscreen.screens.form import Wording
from costscreen.validation import Choice, Goal, Run, Settings, choose, pick
from costscreen.validation.choice import CheckRecord

STUDY_SUFFIX = ".costscreen"
# Stands for the built-in synthetic records wherever a file would be named.
EXAMPLE_SOURCE = Source("example:synthetic")


@dataclass(frozen=True)
class Inputs:
    """All that decides a run's results, given the same source files."""

    plan: ImportPlan | None = None
    question: Question = field(default_factory=Question)
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class Picked:
    """A point chosen by hand: a curve's name, and a budget on it."""

    curve: str
    budget: float
    # Set where an earlier version chose it, for this goal. It then stands until the goal changes.
    for_goal: Goal | None = None


@dataclass(frozen=True)
class KeptTest:
    """A test that the analyst has named, to set beside others and come back to."""

    name: str
    picked: Picked
    checked: CheckRecord | None = None


@dataclass(frozen=True)
class StudyRun:
    inputs: Inputs
    run: Run
    picked: Picked | None = None
    kept: tuple[KeptTest, ...] = ()


@dataclass(frozen=True)
class SourceFile:
    path: str
    fingerprint: str
    # From the study's folder, so that the two can be moved together.
    relative: str = ""


@dataclass(frozen=True)
class Study:
    inputs: Inputs = field(default_factory=Inputs)
    # Oldest first.
    runs: tuple[StudyRun, ...] = ()
    # The position of the run on show.
    shown: int = -1
    # The files as they were last known. Saving adds any that are not here.
    sources: tuple[SourceFile, ...] = ()
    # Filters that were found to name no resident, so that saving them again needs no records.
    harmless_filters: tuple[RowFilter, ...] = ()
    # The index that was built before a column became the outcome, so that it can be taken up again.
    index_set_aside: FrailtyIndex | None = None
    wording: Wording = field(default_factory=Wording)

    @property
    def all_inputs(self) -> tuple[Inputs, ...]:
        return (self.inputs, *(each.inputs for each in self.runs))

    @property
    def source_paths(self) -> list[str]:
        """The files of records behind it and its runs. Nothing may be saved over them."""
        return [
            source.path for each in self.all_inputs if each.plan for source in each.plan.sources
        ]

    @property
    def current(self) -> StudyRun | None:
        return self.runs[self.shown] if self.runs else None

    @property
    def stale(self) -> bool:
        """Whether the run on show was made from other inputs than today's.

        The budget, the target, paper or computer, and the cost of a referral only bear on finished
        tests, so they leave it fresh. So do labels and wording.
        """
        if self.current is None:
            return False
        if self._fingerprint(self.current.inputs) not in (None, self.current.run.data.fingerprint):
            return True
        then, settings, plan = self.current.inputs, self.inputs.settings, self.inputs.plan
        goal = settings.goal.as_if(then.settings.goal)
        plan = plan and then.plan and replace(plan, labels=then.plan.labels)
        return then != replace(self.inputs, plan=plan, settings=replace(settings, goal=goal))

    def with_run(self, inputs: Inputs, run: Run) -> "Study":
        sources = self.sources
        if inputs.plan and self._fingerprint(inputs) != run.data.fingerprint:
            paths = [source.path for source in inputs.plan.sources]
            sources = tuple(source for source in sources if source.path not in paths)
            if len(paths) == 1:
                sources += (SourceFile(paths[0], run.data.fingerprint),)
        runs = (*self.runs, StudyRun(inputs, run))
        return replace(self, runs=runs, shown=len(self.runs), sources=sources)

    def with_each_plan(self, change: Callable[[Inputs, ImportPlan], ImportPlan]) -> "Study":
        """Change today's import plan and that of every run."""

        def changed(inputs: Inputs) -> Inputs:
            return replace(inputs, plan=inputs.plan and change(inputs, inputs.plan))

        runs = tuple(replace(each, inputs=changed(each.inputs)) for each in self.runs)
        return replace(self, inputs=changed(self.inputs), runs=runs)

    def with_pick(self, picked: Picked | None) -> "Study":
        return self.with_current(picked=picked)

    def with_current(self, **changes: Any) -> "Study":
        """Change the run on show."""
        runs = list(self.runs)
        runs[self.shown] = replace(runs[self.shown], **changes)
        return replace(self, runs=tuple(runs))

    def choice(self) -> Choice | None:
        """The chosen test of the run on show. It resamples, so keep it off the window's thread."""
        choice = self._unworded_choice()
        return choice and self.worded(choice)

    def worded(self, choice: Choice) -> Choice:
        """A choice from the run on show, with today's wording, labels, name and check."""
        kept, test = self.kept_as(choice), choice.point.test
        labels = self.inputs.plan.labels if self.inputs.plan else ()
        wording = replace(self.wording, name=kept.name) if kept else self.wording
        test = replace(test, features=labelled(test.features, labels), wording=wording)
        return replace(choice, worded=test, checked=kept.checked if kept else None)

    def kept_as(self, choice: Choice) -> KeptTest | None:
        """`choice` is of the run on show."""
        place = Picked(choice.curve.name, choice.point.budget)
        kept = self.current.kept if self.current else ()
        return next((each for each in kept if each.picked == place), None)

    def _unworded_choice(self) -> Choice | None:
        if self.current is None:
            return None
        run, picked, goal = self.current.run, self.current.picked, self.inputs.settings.goal
        curve = picked and run.curve(picked.curve)
        if picked and curve and picked.for_goal in (None, replace(goal, referral_cost=None)):
            point = curve.at_budget(picked.budget)
            return pick(run.curves, curve, point, goal, by_hand=picked.for_goal is None)
        return choose(run.curves, goal) if any(each.candidate for each in run.curves) else None

    def _fingerprint(self, inputs: Inputs) -> str | None:
        """What `Records.fingerprint` would be for these inputs, if all their files are known."""
        known = {source.path: source.fingerprint for source in self.sources}
        parts = (
            [known.get(source.path, "") for source in inputs.plan.sources] if inputs.plan else []
        )
        if not parts or not all(parts):
            return None
        return reduce(lambda a, b: hashlib.sha256((a + b).encode()).hexdigest(), parts)


MOST_EDITS = 200


class History:
    """The current study, and the labelled edits either side of it."""

    def __init__(self, study: Study, most_edits: int = MOST_EDITS) -> None:
        self._study = study
        self._before: deque[tuple[str, Study]] = deque(maxlen=most_edits)
        self._after: deque[tuple[str, Study]] = deque()

    @property
    def study(self) -> Study:
        return self._study

    @property
    def undo_label(self) -> str | None:
        """The edit that `undo` would take back, if there is one."""
        return self._before[-1][0] if self._before else None

    @property
    def redo_label(self) -> str | None:
        return self._after[-1][0] if self._after else None

    def edit(self, study: Study, label: str, merge: bool = False) -> None:
        """With `merge`, an edit joins the one before if it has the same label, as in a drag."""
        if study == self._study:
            return
        if not (merge and label == self.undo_label and not self._after):
            self._before.append((label, self._study))
        self._after.clear()
        self._study = study

    def amend(self, study: Study) -> None:
        """A change that is no step of its own, and leaves Redo as it is."""
        self._study = study

    def undo(self) -> Study:
        return self._step(self._before, self._after)

    def redo(self) -> Study:
        return self._step(self._after, self._before)

    def _step(self, source: deque[tuple[str, Study]], other: deque[tuple[str, Study]]) -> Study:
        if source:
            label, study = source.pop()
            other.append((label, self._study))
            self._study = study
        return self._study
