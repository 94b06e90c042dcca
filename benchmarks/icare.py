"""iCARE against its paper's figures, and against scikit-learn + shap.

python -m benchmarks.icare [PART]...
"""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from benchmarks.support import accuracy_at, load_icare_table, load_task, print_table, run_parts
from costscreen.cohort import (
    Cohort,
)
from costscreen.methods.icare import IcareOptions
from costscreen.methods.icare.adviser import Adviser
from costscreen.methods.icare.learners import Logistic
from costscreen.methods.icare.method import local_ranking
from costscreen.methods.icare.pool import Pool
from costscreen.validation import Curve, MethodChoice, Settings, validate
from costscreen.validation.personalising import APPROACHES, judge, run_experiment
from tests.icare_reference import PAPER, REFERENCE, named, recommender, their_recommender

Row = tuple[object, ...]
KNOWN_AT_FIRST = {
    "early diabetes": ("Age", "Gender", "Obesity"),
    "heart disease": ("age", "sex", "fbs"),
    "heart failure": ("age", "sex", "smoking"),
}


def timed(recommend: Callable, people: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, float]:
    """Each person's recommendation, and the CPU milliseconds for one."""
    recommend(people[0], known)
    started = time.process_time()
    picks = np.array([recommend(person, known) for person in people])
    return picks, 1000 * (time.process_time() - started) / len(people)


def curve_of(cohort: Cohort, method: str) -> tuple[Curve, float, int]:
    """The method's own curve, with the CPU seconds and peak bytes of its whole run."""
    started, peak, process = time.process_time(), 0, psutil.Process()
    for snapshot in validate(cohort, Settings((MethodChoice(method),), references=False)):
        peak, curves = max(peak, process.memory_info().rss), snapshot.curves
    return curves[0], time.process_time() - started, peak


def curves() -> Iterator[Row]:
    yield "Task", "Method", "CPU s", "Peak MB", "Balanced accuracy at mean cost"
    residents, heart = load_task("residents"), load_task("heart")
    methods = ("icare", "eguided", "global-shap", "forward", "lasso")
    runs = [("residents", residents, method, (2, 5, 10)) for method in methods]
    for name, cohort, method, costs in (*runs, ("heart", heart, "icare", (5, 14, 29))):
        curve, seconds, peak = curve_of(cohort, method)
        accuracy = accuracy_at(curve, costs)
        points = ", ".join(f"{c}: {a:.3f}" for c, a in zip(costs, accuracy, strict=True))
        yield name, method, f"{seconds:.1f}", peak >> 20, points


def reproduction() -> Iterator[Row]:
    yield "Synthetic set", *APPROACHES, "Largest gap"
    for number, reference in REFERENCE.items():
        cohort = load_icare_table(f"synthetic {number}")
        experiment = run_experiment(cohort, PAPER, 1000, starts=[named(cohort, ("X",))])
        ours = experiment.figures[0, :, 0].mean(axis=1)
        gap = np.abs(ours - reference).max()
        cells = (f"{own:.3f} ({theirs:.3f})" for own, theirs in zip(ours, reference, strict=True))
        yield number, *cells, f"{gap:.3f}"


def verdicts() -> Iterator[Row]:
    yield "Records", "Expected", "Smooth weights", "Paper's weights"
    cases = [(f"synthetic {n}", n in (1, 3)) for n in (1, 3, 4, 5)]
    for name, expected in (*cases, ("heart failure", False)):
        cohort = load_icare_table(name)
        found = [judge(run_experiment(cohort, options)) for options in (IcareOptions(), PAPER)]
        least = (min(each.p_value for each in verdict.personalising) for verdict in found)
        cells = (
            f"{'yes' if verdict.helps else 'no'} (p = {p_value:.2g})"
            for verdict, p_value in zip(found, least, strict=True)
        )
        yield (
            name,
            "yes" if expected else "no",
            *cells,
        )


def agreement() -> Iterator[Row]:
    yield "Pool", "People", "Same top feature", "Ours, ms", "Theirs, ms", "Ratio"
    for name, first in KNOWN_AT_FIRST.items():
        cohort = load_icare_table(name, copies=True)
        tested = np.arange(len(cohort)) % 5 == 0
        pool, people = cohort.take(np.flatnonzero(~tested)), cohort.values[tested]
        known = named(cohort, first)
        ours, quick = timed(recommender(pool, paper=True), people, known)
        same = (ours == timed(their_recommender(pool, converged=True), people, known)[0]).mean()
        slow = timed(their_recommender(pool, converged=False), people, known)[1]
        speed = f"{quick:.3f}", f"{slow:.2f}", f"{slow / quick:.0f}x"
        yield f"{name}, {len(pool)}", len(people), f"{same:.1%}", *speed


def large_pool() -> Iterator[Row]:
    yield "Pool of 30,000 x 36", "Median ms", "Slowest of 30, ms"
    cohort = load_task("heart")
    rows, known = cohort.take(np.arange(30_000)), np.arange(len(cohort.features)) < 4
    for paper in (False, True):
        pool = Pool(rows, len(rows), paper, np.random.default_rng(0))
        learner = Logistic(pool)
        adviser = Adviser(pool, learner, local_ranking(pool, learner), False, rows.costs, None, 0)
        times = [timed(adviser.importances, each[None], known)[1] for each in cohort.values[-30:]]
        name = "paper's weights" if paper else "smooth weights"
        yield name, f"{np.median(times):.0f}", f"{max(times):.0f}"


def repeated_rows() -> Iterator[Row]:
    yield "Table", "Repeated rows", "Rows", "Weights", *(f"AUC, {each}" for each in APPROACHES)
    for name, first in KNOWN_AT_FIRST.items():
        published, once = load_icare_table(name, copies=True), load_icare_table(name)
        runs = [("kept", published, PAPER)] if len(once) < len(published) else []
        how = "counted once" if runs else "none"
        for rows, cohort, options in (*runs, (how, once, PAPER), (how, once, IcareOptions())):
            experiment = run_experiment(cohort, options, starts=[named(cohort, first)])
            areas = (f"{area:.3f}" for area in experiment.figures[0, :, 1].mean(axis=1))
            yield name, rows, len(cohort), options.weights, *areas


def tripled() -> Iterator[Row]:
    yield "Heart failure", "People", "Balanced accuracy at a budget of 3", "Interval width"
    for name, times, copies in (
        ("as published", 1, False),
        ("every row three times", 3, False),
        ("the same, taken as different people", 3, True),
    ):
        cohort = load_icare_table("heart failure", copies, times)
        found = curve_of(cohort, "icare")[0].at_budget(3).figures.table.balanced_accuracy
        yield name, len(cohort), f"{found.value:.3f}", f"{found.high - found.low:.3f}"


PARTS = (curves, reproduction, verdicts, agreement, large_pool, repeated_rows, tripled)


def show(part: Callable[[], Iterator[Row]]) -> None:
    headings, *rows = part()
    print_table(list(map(str, headings)), rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        run_parts({part.__name__: partial(show, part) for part in PARTS})
