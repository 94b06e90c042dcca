"""The analyst's choices and results, as one immutable value: an edit makes a new Study."""

from dataclasses import dataclass, field, replace

from costscreen.cohort.question import Question
from costscreen.records import ImportPlan, Source
from costscreen.validation import Choice, Run, Settings, choose, pick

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


@dataclass(frozen=True)
class StudyRun:
    inputs: Inputs
    run: Run
    picked: Picked | None = None


@dataclass(frozen=True)
class Study:
    inputs: Inputs = field(default_factory=Inputs)
    # Oldest first.
    runs: tuple[StudyRun, ...] = ()
    # The position of the run on show.
    shown: int = -1

    @property
    def current(self) -> StudyRun | None:
        return self.runs[self.shown] if self.runs else None

    @property
    def stale(self) -> bool:
        """Whether the run on show was made from other inputs than today's.

        The budget and the target only choose among finished points, so they leave it fresh.
        """
        if self.current is None:
            return False
        then, settings = self.current.inputs, self.inputs.settings
        was = then.settings.goal
        goal = replace(settings.goal, budget=was.budget, target=was.target)
        return then != replace(self.inputs, settings=replace(settings, goal=goal))

    def with_run(self, inputs: Inputs, run: Run) -> "Study":
        return replace(self, runs=(*self.runs, StudyRun(inputs, run)), shown=len(self.runs))

    def with_pick(self, picked: Picked | None) -> "Study":
        runs = list(self.runs)
        runs[self.shown] = replace(runs[self.shown], picked=picked)
        return replace(self, runs=tuple(runs))

    def choice(self) -> Choice | None:
        """The chosen test of the run on show. It resamples, so keep it off the window's thread."""
        if self.current is None:
            return None
        run, picked, goal = self.current.run, self.current.picked, self.inputs.settings.goal
        curve = picked and run.curve(picked.curve)
        if picked and curve:
            return pick(run.curves, curve, curve.at_budget(picked.budget), goal)
        return choose(run.curves, goal) if any(each.candidate for each in run.curves) else None
