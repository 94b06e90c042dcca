"""iCARE against its paper's figures, and against scikit-learn + shap.

python -m benchmarks.icare DATA_FOLDER
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

from costscreen.cohort import (
    Cohort,
    Outcome,
    Question,
    build_cohort,
    default_cost_sheet,
    read_cost_sheet,
)
from costscreen.methods.icare import IcareOptions
from costscreen.methods.icare.adviser import Adviser
from costscreen.methods.icare.learners import Logistic
from costscreen.methods.icare.method import local_ranking
from costscreen.methods.icare.pool import Pool
from costscreen.records import read_records, records_from_frame
from costscreen.validation import Curve, MethodChoice, Settings, validate
from costscreen.validation.personalising import APPROACHES, judge, run_experiment

Row = tuple[object, ...]
PAPER = IcareOptions(weights="paper")
# Accuracy by the paper's protocol with scikit-learn, in the order of APPROACHES.
REFERENCE = {
    1: (0.784, 0.919, 0.762, 0.934),
    2: (0.558, 0.555, 0.701, 0.811),
    3: (0.814, 0.949, 0.782, 0.950),
    4: (0.720, 0.738, 0.729, 0.741),
    5: (0.810, 0.763, 0.727, 0.708),
}
# File, outcome, positive answer, and the features known at first.
REAL = {
    "early diabetes": ("diabetes_data_upload", "class", "Positive", ("Age", "Gender", "Obesity")),
    "heart disease": ("heart", "target", "0", ("age", "sex", "fbs")),
    "heart failure": (
        "heart_failure_clinical_records_dataset",
        "DEATH_EVENT",
        "1",
        ("age", "sex", "smoking"),
    ),
}


def table_cohort(frame: pd.DataFrame, outcome: str, positive: str, copies: bool = False) -> Cohort:
    """With `copies`, every row counts as a different person, as in the paper."""
    # In the heart failure table, the time followed up gives the outcome away.
    records = records_from_frame(frame.drop(columns="time", errors="ignore"))
    costs = default_cost_sheet(records, [outcome])
    cohort = build_cohort(
        records, Question(Outcome(outcome, (positive,)), costs=costs, keep_copies=copies)
    )
    return replace(cohort, person=np.arange(len(cohort))) if copies else cohort


def synthetic(data: Path, number: int) -> Cohort:
    return table_cohort(pd.read_csv(data / f"icare/synthetic_dataset{number}.csv"), "Target", "1")


def real(data: Path, name: str, copies: bool = False, times: int = 1) -> Cohort:
    file, outcome, positive, _ = REAL[name]
    frame = pd.concat([pd.read_csv(data / f"icare/{file}.csv")] * times)
    return table_cohort(frame, outcome, positive, copies)


def task(data: Path, name: str, outcome: str) -> Cohort:
    folder = data / "tasks" / name
    question = Question(Outcome(outcome), costs=read_cost_sheet(folder / "costs.csv"))
    return build_cohort(read_records(folder / "records.csv"), question)


def named(cohort: Cohort, names: tuple[str, ...]) -> np.ndarray:
    return np.array([column.name in names for column in cohort.features])


def recommender(cohort: Cohort, paper: bool) -> Callable[[np.ndarray, np.ndarray], int]:
    """Our top recommendation for one person, with the whole cohort as the pool."""
    pool = Pool(cohort, len(cohort), paper, np.random.default_rng(0))
    ranking = local_ranking(pool, Logistic(pool))

    def recommend(values: np.ndarray, known: np.ndarray) -> int:
        case = pool.case(pool.terms_of(values[None])[0], pool.known_terms(values, known))
        return int(np.where(known, -1, ranking(case, pool.weights)).argmax())

    return recommend


def their_recommender(cohort: Cohort, converged: bool) -> Callable[[np.ndarray, np.ndarray], int]:
    """The paper's two algorithms in scikit-learn and shap."""
    import shap
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import MinMaxScaler

    scaler = MinMaxScaler().fit(cohort.values)
    pool = scaler.transform(cohort.values)
    settings = {"solver": "newton-cholesky", "tol": 1e-16, "max_iter": 300} if converged else {}

    def recommend(values: np.ndarray, known: np.ndarray) -> int:
        person = values * scaler.scale_ + scaler.min_
        weights = 1 / (np.linalg.norm((pool - person)[:, known], axis=1) + 1e-9)
        with warnings.catch_warnings(action="ignore"):
            model = LogisticRegression(**settings).fit(pool, cohort.positive, weights)
        explainer = shap.LinearExplainer(model, shap.maskers.Independent(pool, len(pool)))
        importance = np.abs(explainer.shap_values(pool)).mean(axis=0)
        return int(np.where(known, -1, importance).argmax())

    return recommend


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


def met(reached: bool) -> str:
    return "met" if reached else "MISSED"


def curves(data: Path) -> Iterator[Row]:
    yield "Task", "Method", "CPU s", "Peak MB", "Balanced accuracy at mean cost", "30 s, 1 GB"
    residents, heart = task(data, "residents", "frail"), task(data, "heart", "heart")
    methods = ("icare", "eguided", "global-shap", "forward", "lasso")
    runs = [("residents", residents, method, (2, 5, 10)) for method in methods]
    for name, cohort, method, costs in (*runs, ("heart", heart, "icare", (5, 14, 29))):
        curve, seconds, peak = curve_of(cohort, method)
        figures = [point.figures for point in curve.points]
        spent = [each.mean_cost.value for each in figures]
        accuracy = np.interp(costs, spent, [each.table.balanced_accuracy.value for each in figures])
        points = ", ".join(f"{c}: {a:.3f}" for c, a in zip(costs, accuracy, strict=True))
        aim = met(seconds < 30 and peak < 2**30) if (name, method) == ("residents", "icare") else ""
        yield name, method, f"{seconds:.1f}", peak >> 20, points, aim


def reproduction(data: Path) -> Iterator[Row]:
    yield "Synthetic set", *APPROACHES, "Largest gap", "Within 0.03"
    for number, reference in REFERENCE.items():
        cohort = synthetic(data, number)
        experiment = run_experiment(cohort, PAPER, 1000, starts=[named(cohort, ("X",))])
        ours = experiment.figures[0, :, 0].mean(axis=1)
        gap = np.abs(ours - reference).max()
        cells = (f"{own:.3f} ({theirs:.3f})" for own, theirs in zip(ours, reference, strict=True))
        yield number, *cells, f"{gap:.3f}", met(gap <= 0.03)


def verdicts(data: Path) -> Iterator[Row]:
    yield "Records", "Expected", "Smooth weights", "Paper's weights", ""
    cases = [(f"synthetic {n}", synthetic(data, n), n in (1, 3)) for n in (1, 3, 4, 5)]
    for name, cohort, expected in (*cases, ("heart failure", real(data, "heart failure"), False)):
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
            met(all(v.helps == expected for v in found)),
        )


def agreement(data: Path) -> Iterator[Row]:
    yield "Pool", "People", "Same top feature", "Ours, ms", "Theirs, ms", "Ratio", "99%, 10x"
    for name, (*_, first) in REAL.items():
        cohort = real(data, name, copies=True)
        tested = np.arange(len(cohort)) % 5 == 0
        pool, people = cohort.take(np.flatnonzero(~tested)), cohort.values[tested]
        known = named(cohort, first)
        ours, quick = timed(recommender(pool, paper=True), people, known)
        same = (ours == timed(their_recommender(pool, converged=True), people, known)[0]).mean()
        slow = timed(their_recommender(pool, converged=False), people, known)[1]
        speed = f"{quick:.3f}", f"{slow:.2f}", f"{slow / quick:.0f}x"
        aim = met(same >= 0.99 and slow >= 10 * quick)
        yield f"{name}, {len(pool)}", len(people), f"{same:.1%}", *speed, aim


def large_pool(data: Path) -> Iterator[Row]:
    yield "Pool of 30,000 x 36", "Median ms", "Slowest of 30, ms", "Within 100 ms"
    cohort = task(data, "heart", "heart")
    rows, known = cohort.take(np.arange(30_000)), np.arange(len(cohort.features)) < 4
    for paper in (False, True):
        pool = Pool(rows, len(rows), paper, np.random.default_rng(0))
        learner = Logistic(pool)
        adviser = Adviser(pool, learner, local_ranking(pool, learner), False, rows.costs, None, 0)
        times = [timed(adviser.importances, each[None], known)[1] for each in cohort.values[-30:]]
        name = "paper's weights" if paper else "smooth weights"
        yield name, f"{np.median(times):.0f}", f"{max(times):.0f}", met(max(times) <= 100)


def repeated_rows(data: Path) -> Iterator[Row]:
    yield "Table", "Repeated rows", "Rows", "Weights", *(f"AUC, {each}" for each in APPROACHES)
    for name, (*_, first) in REAL.items():
        published, once = real(data, name, copies=True), real(data, name)
        runs = [("kept", published, PAPER)] * (len(once) < len(published))
        how = "counted once" if runs else "none"
        for rows, cohort, options in (*runs, (how, once, PAPER), (how, once, IcareOptions())):
            experiment = run_experiment(cohort, options, starts=[named(cohort, first)])
            areas = (f"{area:.3f}" for area in experiment.figures[0, :, 1].mean(axis=1))
            yield name, rows, len(cohort), options.weights, *areas


def tripled(data: Path) -> Iterator[Row]:
    yield "Heart failure", "People", "Balanced accuracy at a budget of 3", "Interval width"
    for name, times, copies in (
        ("as published", 1, False),
        ("every row three times", 3, False),
        ("the same, taken as different people", 3, True),
    ):
        cohort = real(data, "heart failure", copies, times)
        found = curve_of(cohort, "icare")[0].at_budget(3).figures.table.balanced_accuracy
        yield name, len(cohort), f"{found.value:.3f}", f"{found.high - found.low:.3f}"


PARTS = (curves, reproduction, verdicts, agreement, large_pool, repeated_rows, tripled)


def main(data: Path, wanted: list[str]) -> None:
    with threadpool_limits(1):
        for part in PARTS:
            if not wanted or part.__name__ in wanted:
                headings, *rows = part(data)
                for cells in (headings, ("---",) * len(headings), *rows):
                    print("|", " | ".join(map(str, cells)), "|")
                print(flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
