"""One method's share of a run: a fit for each fold and one on everyone, pooled into curves."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, part_of
from costscreen.common.types import Ints
from costscreen.methods.budgets import SLACK, budget_grid
from costscreen.methods.conversions import conversions_for
from costscreen.methods.method import Preview, Task
from costscreen.methods.options import parse_options
from costscreen.methods.registry import DEFAULT_REFERENCES, METHODS, find_method
from costscreen.screens import ScreeningTest
from costscreen.screens.card import MOST_STOP_LINES
from costscreen.validation.curve import Curve, Point
from costscreen.validation.folds import Folds
from costscreen.validation.scoring import Trial, own_rows, pool_point, try_tests
from costscreen.validation.settings import EFFORTS, MethodChoice, Settings

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Fit:
    """One fit's part in one curve, by budget. Only the fit on everyone keeps its tests."""

    tests: list[ScreeningTest]
    trials: list[Trial]
    # On the fold's people who may have been unable to do an item, had they done it.
    if_able: list[Trial]


class Job:
    """A method gives its own curve, then one for each conversion (distilling, rounding)."""

    def __init__(
        self, folds: Folds, settings: Settings, choice: MethodChoice, wanted: bool
    ) -> None:
        self._folds, self._settings, self._wanted = folds, settings, wanted
        self.method = method = find_method(choice.method)
        self._options: object = parse_options(method.name, method.options, choice.options)
        self.name = replace(choice, method=method.name).name
        self.title = method.title + (f" ({choice.variant})" if choice.variant else "")
        goal = settings.goal
        self.budgets = budget_grid(folds.cohort.costs, method.adaptive, goal.budget, goal.cap)
        conversions = conversions_for(
            method, self._options, settings.score_cards, settings.distil_to
        )
        self._conversions = conversions if wanted else ()
        self.fits = folds.fits
        self.card_rounds = (
            method.card_rounds(self._options) if method.exportable else MOST_STOP_LINES
        )

    def fit(
        self, fold: int, progress: Progress, preview: Callable[[Sequence[Preview]], None]
    ) -> list[Fit]:
        """Design without the fold's people, then test them. Returns a Fit for each curve."""
        final, (task, kept) = fold == self.fits - 1, self.task(fold, part_of(progress, 0, 0))
        fits: list[Fit] = []
        for step, (tests, trying) in enumerate(self.designs(task, progress, preview)):
            tried = not final or self._exportable(step)
            fits.append(try_on_fold(self._folds, fold, kept, tests, trying, tried))
        return fits

    def designs(
        self, task: Task, progress: Progress, preview: Callable[[Sequence[Preview]], None]
    ) -> Iterator[tuple[list[ScreeningTest], Progress]]:
        """The tests of each curve in turn, with the progress that is left for trying them."""
        marks = np.cumsum([0, 1, *(0.4 for _ in self._conversions)])
        tests: list[ScreeningTest] = []
        for step, conversion in enumerate((None, *self._conversions)):
            part = part_of(progress, marks[step] / marks[-1], marks[step + 1] / marks[-1])
            task = replace(task, progress=part_of(part, 0, 0.85))
            if conversion is None:
                tests = self.method.design(replace(task, preview=preview), self._options)
            else:
                tests = conversion.convert(task, tests)
            yield tests, part_of(part, 0.85, 1)

    def task(self, fold: int, progress: Progress) -> tuple[Task, Ints]:
        """What the fit without this fold may learn from, and the positions of its features."""
        folds, settings = self._folds, self._settings
        kept = folds.features(fold, self.method.shortlisted, progress)
        training = folds.training(fold, kept)
        task = Task(
            training,
            self.budgets,
            seed=folds.seed(fold),
            min_sensitivity=settings.goal.min_sensitivity,
            cap=settings.goal.cap,
            max_items=settings.max_items,
            effort=EFFORTS[settings.effort],
            share_of_study=training.cases / folds.cohort.cases,
        )
        return task, kept

    def curves(self, fits: Sequence[list[Fit]]) -> list[Curve]:
        """Pool the results of `fit`, given in fold order."""
        curves: list[Curve] = []
        name, title = self.name, self.title
        for step, conversion in enumerate((None, *self._conversions)):
            if conversion is not None:
                name, title = f"{name}-{conversion.suffix}", f"{title}, {conversion.title}"
            curves.append(
                Curve(
                    name=name,
                    title=title,
                    method=self.method.name,
                    points=self._points([fit[step] for fit in fits]),
                    truth=self._folds.truth,
                    reference=self.method.reference,
                    exportable=self._exportable(step),
                    candidate=self._wanted and step == len(self._conversions),
                    source=curves[-1].name if curves else None,
                )
            )
        return curves

    def _exportable(self, step: int) -> bool:
        return step > 0 or self.method.exportable

    def _points(self, fits: Sequence[Fit]) -> tuple[Point, ...]:
        *folds, final = fits
        points, before = [], None
        for position, budget in enumerate(self.budgets):
            trials, test = [fold.trials[position] for fold in folds], final.tests[position]
            if [test, *trials] != before or (self._wanted and budget == self._settings.goal.budget):
                points.append(pool_fits(self._folds, budget, fits, position))
            before = [test, *trials]
        if len(points) == 1:
            # A test that ignores budgets stands at what it costs.
            cost = points[0].figures.mean_cost.value
            return (replace(points[0], budget=max(points[0].budget, cost)),)
        return tuple(points)


def try_on_fold(
    folds: Folds,
    fold: int,
    kept: Ints,
    tests: list[ScreeningTest],
    progress: Progress,
    tried: bool = True,
) -> Fit:
    """Give tests of the `kept` features to a fold's people or, after the last fold, to everyone."""
    cohort, final = folds.cohort, fold == folds.fits - 1
    rows = own_rows(len(cohort)) if final else folds.truth.fold == fold
    people, able = cohort.values[rows].take(kept, axis=1), folds.if_able(fold).take(kept, axis=1)
    trials = try_tests(tests, people, progress) if tried else []
    if_able = try_tests(tests, able, part_of(progress, 1, 1)) if len(able) else []
    own = tests if final else []
    if len(kept) < len(cohort.features):
        own = _each_once(partial(_test_among_all, kept, cohort), own)
        trials = _each_once(partial(_trial_among_all, kept, cohort), trials)
    return Fit(own, trials, if_able)


def pool_fits(folds: Folds, budget: float, fits: Sequence[Fit], position: int) -> Point:
    """`fits` are in fold order, and `position` is the budget's in each."""
    *held_out, final = fits
    trials = [fit.trials[position] for fit in held_out]
    if_able = [fit.if_able[position] for fit in held_out if fit.if_able]
    own = final.trials[position] if final.trials else None
    return pool_point(folds, budget, trials, if_able, final.tests[position], own)


def _test_among_all(kept: Ints, cohort: Cohort, test: ScreeningTest) -> ScreeningTest:
    """From a fit that saw only the `kept` features, to a test on all of the cohort's.

    A network or a pool of cases is built around its inputs, so it keeps its own features: give it
    `cohort.as_seen_by(test.features)`.
    """
    if not (screen := test.screen.printable):
        return test
    screen = screen.renumbered(kept.tolist())
    return replace(test, screen=screen, features=cohort.features, costs=cohort.costs)


def _trial_among_all(kept: Ints, cohort: Cohort, trial: Trial) -> Trial:
    shares = np.zeros(len(cohort.features))
    shares[kept] = trial.asked_share
    return replace(trial, asked_share=shares)


def _each_once(change: Callable[[T], T], by_budget: Sequence[T]) -> list[T]:
    """What several budgets share stays one object."""
    changed = {each: change(each) for each in dict.fromkeys(by_budget)}
    return [changed[each] for each in by_budget]


def plan_jobs(cohort: Cohort, settings: Settings) -> list[Job]:
    """The methods asked for and their references, quickest first so that the plot fills early."""
    folds = Folds(cohort, settings)
    check_affordable(cohort, settings)
    if not settings.methods:
        raise InputError("Choose at least one method to run.")
    # A reference is chosen from only when nothing else was asked for.
    only_references = all(find_method(choice.method).reference for choice in settings.methods)
    jobs: dict[str, Job] = {}
    for choice in settings.methods:
        method = find_method(choice.method)
        if obstacle := method.obstacle(cohort):
            raise InputError(f"{method.title} cannot run: {obstacle}")
        job = Job(folds, settings, choice, only_references or not method.reference)
        jobs[job.name] = job
    for name in DEFAULT_REFERENCES if settings.references else ():
        if name not in jobs and not METHODS[name].obstacle(cohort):
            jobs[name] = Job(folds, settings, MethodChoice(name), wanted=False)
    return sorted(jobs.values(), key=lambda job: job.method.work)


def fit_on_everyone(
    cohort: Cohort, settings: Settings, name: str, budget: float, progress: Progress
) -> ScreeningTest:
    """The test that a run with these settings has on the curve `name`, within this budget."""
    folds = Folds(cohort, settings)
    check_affordable(cohort, settings)
    jobs = (Job(folds, settings, each, wanted=False) for each in settings.methods)
    job = next(job for job in jobs if job.name == name)
    (fit,) = job.fit(job.fits - 1, progress, lambda previews: None)
    return fit.tests[bisect_right(job.budgets, budget + SLACK) - 1]


def check_affordable(cohort: Cohort, settings: Settings) -> None:
    costs = cohort.costs
    floor = float(costs.of(costs.required))
    for name, limit in (("budget", settings.goal.budget), ("cap", settings.goal.cap)):
        if limit is not None and limit + SLACK < floor:
            raise InputError(
                f"The features marked 'always' cost {floor:g} {costs.unit}, more than the {name} "
                f"of {limit:g}. Raise the {name}, or mark fewer features 'always'."
            )
