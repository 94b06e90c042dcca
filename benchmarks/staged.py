"""The staged test: python -m benchmarks.staged [accuracy|areas|variants|waiting]..."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support import (
    TUNED_DIME,
    accuracy_at,
    curves_of,
    design_arguments,
    fold_seeds,
    load_task,
    print_table,
    run_parts,
    task_files,
    timed_command,
)
from costscreen.cohort.costs import Group

COSTS = {
    "residents": (2.1, 2.5, 3.4, 9.5),
    "older-adults": (10, 19.4),
    "diabetes": (5, 10.7),
    "heart": (8,),
    "hypertension": (4,),
}


def mean_accuracy(cohort, method, costs, options=None, **settings):
    """(curves, costs), averaged over the fold seeds."""
    runs = [curves_of(cohort, method, options, seed=s, **settings) for s in fold_seeds(cohort)]
    return np.mean([[accuracy_at(curve, costs) for curve in run] for run in runs], axis=0)


def accuracy_rows():
    for task, costs in COSTS.items():
        cohort = load_task(task)
        (staged,) = mean_accuracy(cohort, "staged", costs)
        grid = np.linspace(0, cohort.costs.total, 4000)
        fixed = np.max([mean_accuracy(cohort, m, grid)[0] for m in ("greedy", "genetic")], axis=0)
        for position, cost in enumerate(costs):
            matching = grid[fixed >= staged[position]]
            rival = f"{matching[0]:.1f} ({matching[0] / cost:.1f}x)" if len(matching) else "none"
            dime = TUNED_DIME.get(task, {}).get(cost)
            yield (
                task,
                cost,
                f"{staged[position]:.3f}",
                f"{dime:.3f}" if dime else "",
                f"{np.interp(cost, grid, fixed):.3f}",
                rival,
            )


def accuracy():
    headings = [
        "task",
        "mean cost",
        "staged",
        "tuned DIME",
        "best fixed list",
        "an equal fixed list costs",
    ]
    print_table(headings, accuracy_rows())


def areas():
    def row(task):
        cohort = load_task(task)
        grid = np.linspace(0, cohort.costs.total, 1000)
        found = mean_accuracy(cohort, "staged", grid).mean(axis=1).tolist()
        for classifier in ("logistic", "svm", "tree"):
            found.append(mean_accuracy(cohort, "genetic", grid, {"classifier": classifier}).mean())
        return task, *(f"{area:.3f}" for area in found)

    headings = ["task", "staged", "genetic, logistic", "SVM", "tree"]
    print_table(headings, map(row, ("cleveland", "thyroid")))


def variant_rows(costs):
    cohort = load_task("residents")
    notes = Group("notes", 3.0, tuple(np.flatnonzero(~cohort.costs.free).tolist()))
    charged = replace(cohort, costs=replace(cohort.costs, groups=(notes,)))
    variants = [
        ("staged", cohort, "staged", {}),
        ("staged, 3 rounds", cohort, "staged", {"rounds": 3}),
        ("staged, 2 rounds", cohort, "staged", {"rounds": 2}),
        ("staged, 3 to open the notes", charged, "staged", {}),
        ("genetic, 3 to open the notes", charged, "genetic", {}),
        ("genetic", cohort, "genetic", {}),
    ]
    for name, people, method, options in variants:
        yield name, *(f"{each:.3f}" for each in mean_accuracy(people, method, costs, options)[0])


def variants():
    costs = (2, 2.5, 3.75, 5, 10, 15)
    print_table(["residents, at a mean cost of", *map(str, costs)], variant_rows(costs))
    (point,) = curves_of(load_task("residents"), "count-deficits")[0].points
    print(f"Counting until settled costs {point.figures.mean_cost.value:.1f}.\n")


def waiting():
    def row(task):
        cohort, start = load_task(task), time.perf_counter()
        curves_of(cohort, "staged")
        validated = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as name:
            out = Path(name)
            seconds, peak = timed_command(*design_arguments(task, out), "--method", "staged")
            people = pd.read_csv(task_files(task)[0])
            people.sample(100_000, replace=True, random_state=0).to_csv(out / "many.csv")
            files = (out / "screen.json", out / "many.csv", "--out", out / "results.csv")
            applied, _ = timed_command("apply", *files)
        return task, f"{validated:.1f} s", f"{seconds:.1f} s", f"{peak:.0f} MB", f"{applied:.1f} s"

    headings = ["task", "validated curve", "whole command", "peak memory", "apply, 100,000 people"]
    print_table(headings, map(row, ("residents", "heart")))


if __name__ == "__main__":
    run_parts({"accuracy": accuracy, "areas": areas, "variants": variants, "waiting": waiting})
