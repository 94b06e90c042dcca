"""What the benchmarks share: the real records, a validated run, timers and Markdown tables."""

import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from costscreen.cohort import (
    Cohort,
    Outcome,
    Question,
    build_cohort,
    default_cost_sheet,
    read_cost_sheet,
)
from costscreen.records import ImportPlan, Source, read_records, records_from_frame
from costscreen.validation import Curve, MethodChoice, Settings, validate

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
OUTCOMES = {
    "residents": ("frail", "1"),
    "older-adults": ("frail", "1"),
    "diabetes": ("diabetes", "diabetes"),
    "heart": ("heart", "1"),
    "hypertension": ("hypertension", "1"),
    "cleveland": ("disease", "1"),
    "thyroid": ("disease", "1"),
}
# The iCARE paper's tables: the file, the outcome and its positive answer.
ICARE_TABLES = {
    **{f"synthetic {n}": (f"synthetic_dataset{n}", "Target", "1") for n in range(1, 6)},
    "early diabetes": ("diabetes_data_upload", "class", "Positive"),
    "heart disease": ("heart", "target", "0"),
    "heart failure": ("heart_failure_clinical_records_dataset", "DEATH_EVENT", "1"),
}
# Balanced accuracy at each mean cost, from a tuned reimplementation on the same folds.
TUNED_DIME = {
    "residents": {2.1: 0.824, 3.4: 0.843, 9.5: 0.907},
    "older-adults": {10: 0.880, 19.4: 0.915},
    "diabetes": {5: 0.700, 10.7: 0.717},
}


def task_files(task: str) -> tuple[Path, Path]:
    """Its records and its cost sheet."""
    return DATA / "tasks" / task / "records.csv", DATA / "tasks" / task / "costs.csv"


def load_task(task: str, frame: pd.DataFrame | None = None) -> Cohort:
    """`frame` takes the place of the task's records, as a part of them does."""
    plan, question = plan_and_question(DATA / "tasks" / task, *OUTCOMES[task])
    records = read_records(plan) if frame is None else records_from_frame(frame)
    return build_cohort(records, question)


def plan_and_question(
    folder: Path, outcome: str = "frail", positive: str = "1"
) -> tuple[ImportPlan, Question]:
    """Of any folder with records.csv and costs.csv."""
    question = Question(Outcome(outcome, (positive,)), costs=read_cost_sheet(folder / "costs.csv"))
    return ImportPlan(Source(str(folder / "records.csv"))), question


def load_icare_table(name: str, copies: bool = False, times: int = 1) -> Cohort:
    """With `copies`, every row counts as a different person, as in the paper."""
    file, outcome, positive = ICARE_TABLES[name]
    frame = pd.concat([pd.read_csv(DATA / "icare" / f"{file}.csv")] * times)
    # In the heart failure table, the time followed up gives the outcome away.
    records = records_from_frame(frame.drop(columns="time", errors="ignore"))
    costs = default_cost_sheet(records, [outcome])
    question = Question(Outcome(outcome, (positive,)), costs=costs, keep_copies=copies)
    cohort = build_cohort(records, question)
    return replace(cohort, person=np.arange(len(cohort))) if copies else cohort


def fold_seeds(cohort: Cohort) -> range:
    return range(1 if len(cohort) > 10_000 else 5)


def curves_of(cohort: Cohort, method: str, options=None, **settings) -> tuple[Curve, ...]:
    choice = MethodChoice(method, options or {})
    *_, last = validate(cohort, Settings((choice,), references=False, **settings))
    return last.curves


def accuracy_at(curve: Curve, costs) -> np.ndarray:
    """Held-out balanced accuracy, interpolated at mean costs."""
    points = sorted(
        (point.figures.mean_cost.value, point.figures.table.balanced_accuracy.value)
        for point in curve.points
    )
    return np.interp(costs, *zip(*points, strict=True))


def cpu_seconds(job, *arguments, repeats=3) -> float:
    """The least of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def timed_command(*arguments: object) -> tuple[float, float]:
    return timed([sys.executable, "-m", "costscreen", *arguments])


def timed(command: Sequence[object]) -> tuple[float, float]:
    """Wall seconds and peak megabytes of a fresh process."""
    start, peak = time.perf_counter(), 0
    command = list(map(str, command))
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - start, peak / 1e6


def design_arguments(task: str, out: Path | str) -> list[object]:
    (records, costs), (column, positive) = task_files(task), OUTCOMES[task]
    files = [records, "--costs", costs, "--out", out]
    return ["design", *files, "--outcome", column, "--positive", positive]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def run_parts(parts: dict) -> None:
    """Run the parts named on the command line, or all of them."""
    for name in sys.argv[1:] or parts:
        parts[name]()
