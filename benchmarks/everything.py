"""Every job at six sizes: python -m benchmarks.everything [methods|fronts|first-look]...

The records are synthetic. Each measurement is a fresh process, so that its peak memory is its own.
The baseline at each size is pandas reading the file and scikit-learn cross-validating one logistic
regression on it, which is the least that an analyst's own script would do.
"""

import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import window
from benchmarks.support import (
    design_arguments,
    plan_and_question,
    print_table,
    run_parts,
    timed,
    timed_command,
)

SIZES = [(rows, features) for features in (50, 500) for rows in (700, 7_000, 70_000)]
METHODS = ("genetic", "staged", "icare", "exhaustive", "fact", "opportunistic", "reinforcement")
FOLDS, EFFORT = 3, "quick"
# A fit that takes longer is stopped, and reported as over this.
LIMIT_SECONDS = 60


def write_task(folder: Path, rows: int, features: int) -> None:
    """Three in five features are yes/no, the rest measurements; 2% of cells are blank."""
    rng = np.random.default_rng(0)
    decline = rng.normal(size=(rows, 1))
    values = (rng.uniform(0, 0.6, features) * decline + rng.normal(size=(rows, features))).round(1)
    yes_no = np.arange(features) % 5 < 3
    values[:, yes_no] = values[:, yes_no] > 0.5
    values[rng.random(values.shape) < 0.02] = np.nan
    frame = pd.DataFrame(values).add_prefix("item ")
    prices = rng.choice([0, 2, 4, 5, 9], features, p=[0.1, 0.2, 0.3, 0.2, 0.2])
    costs = pd.DataFrame({"feature": frame.columns, "cost": prices})
    costs.to_csv(folder / "costs.csv", index=False)
    frame["frail"] = (decline[:, 0] + 0.5 * rng.normal(size=rows) > 0.5).astype(int)
    frame.to_csv(folder / "records.csv", index=False, float_format="%g")


def each_size():
    for rows, features in SIZES:
        with tempfile.TemporaryDirectory() as name:
            write_task(Path(name), rows, features)
            yield f"{rows:,} × {features}", Path(name)  # noqa: RUF001


def baseline(folder: Path) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score

    start = time.process_time()
    frame = pd.read_csv(folder / "records.csv")
    outcome = frame.pop("frail")
    cross_val_score(LogisticRegression(max_iter=1000), frame.fillna(frame.mean()), outcome)
    return {"seconds": time.process_time() - start}


def one_fit(folder: Path, method: str) -> dict[str, float]:
    """Design at every budget without one fold, distil if need be, and test that fold."""
    from threadpoolctl import threadpool_limits

    from costscreen.cohort import build_cohort
    from costscreen.common.progress import Cancelled
    from costscreen.records import read_records
    from costscreen.validation import MethodChoice, Settings
    from costscreen.validation.jobs import plan_jobs

    plan, question = plan_and_question(folder)
    cohort = build_cohort(read_records(plan), question)
    settings = Settings((MethodChoice(method),), folds=FOLDS, effort=EFFORT, references=False)
    (job,) = plan_jobs(cohort, settings)
    start = time.process_time()

    def within_limit(done: float) -> None:
        if time.process_time() - start > LIMIT_SECONDS:
            raise Cancelled

    with threadpool_limits(1), suppress(Cancelled):
        job.fit(0, within_limit, lambda previews: None)
    return {"seconds": time.process_time() - start}


def through_api(folder: Path) -> dict[str, float]:
    import costscreen
    from costscreen.records import read_records
    from costscreen.study import open_study, save_study

    records, costs, study = (folder / n for n in ("records.csv", "costs.csv", "a.costscreen"))
    found = {}

    def step(name, job, *arguments, **keywords):
        start = time.perf_counter()
        result = job(*arguments, **keywords)
        found[name] = time.perf_counter() - start
        return result

    step("import", read_records, records)
    options = {"outcome": "frail", "folds": FOLDS, "effort": EFFORT}
    design = step("design", costscreen.design, records, costs, **options)
    step("export", design.export, folder / "api")
    step("apply", costscreen.apply, design, records)
    step("save", save_study, design.study, study)
    step("open", open_study, study)
    return found


def in_fresh_process(job, folder: Path, *arguments: str) -> tuple[dict[str, float], float]:
    """The job's figures, and the process's peak megabytes."""
    report = folder / "figures.json"
    module = ["-m", "benchmarks.everything", "--one"]
    _, peak = timed([sys.executable, *module, job.__name__, report, folder, *arguments])
    return json.loads(report.read_text()), peak


def methods():
    def row(size, folder):
        least = in_fresh_process(baseline, folder)[0]["seconds"]
        cells = []
        for method in METHODS:
            found, peak = in_fresh_process(one_fit, folder, method)
            seconds = f"{found['seconds']:.1f} ({found['seconds'] / least:.0f}x)"
            seconds = f"over {LIMIT_SECONDS}" if found["seconds"] > LIMIT_SECONDS else seconds
            cells.append(f"{seconds}, {peak:.0f} MB")
        return size, f"{least:.2f}", *cells

    print_table(["CPU seconds", "baseline", *METHODS], (row(*each) for each in each_size()))


def fronts():
    def row(size, folder):
        least = in_fresh_process(baseline, folder)[0]["seconds"]
        api, peak = in_fresh_process(through_api, folder)
        files = [folder / "records.csv", "--costs", folder / "costs.csv", "--out", folder / "cli"]
        options = ["--outcome", "frail", "--folds", FOLDS, "--effort", EFFORT]
        design, command_peak = timed_command("design", *files, *options)
        screen, results = folder / "cli" / "screen.json", folder / "results.csv"
        applied, _ = timed_command("apply", screen, files[0], "--out", results)
        shown = window.in_fresh_process("product", [str(folder), "frail", str(FOLDS), EFFORT])
        return (
            *(size, f"{least:.2f}", *(f"{seconds:.2f}" for seconds in api.values())),
            *(f"{api['design'] / least:.0f}x", f"{peak:.0f} MB"),
            *(f"{design:.1f}", f"{command_peak:.0f} MB", f"{applied:.1f}"),
            *(f"{shown['usable']:.1f}", f"{shown['run']:.1f}", f"{shown['stall']:.0f} ms"),
        )

    api = ["API: import", "design", "export", "apply", "save", "open", "design / baseline", "peak"]
    others = ["command: design", "peak", "apply", "window: usable", "run", "longest stall"]
    print_table(["seconds", "baseline", *api, *others], (row(*each) for each in each_size()))
    print(f"costscreen --help takes {timed_command('--help')[0]:.2f} s.\n")


def first_look():
    every = [word for method in METHODS for word in ("--method", method)]
    with tempfile.TemporaryDirectory() as out:
        arguments = design_arguments("residents", out)
        seconds, peak = timed_command(*arguments, *every, "--effort", "quick")
    print(f"All seven methods on residents, at quick effort: {seconds:.0f} s, {peak:.0f} MB.\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        name, report, folder, *rest = sys.argv[2:]
        Path(report).write_text(json.dumps(globals()[name](Path(folder), *rest)))
    else:
        run_parts({"methods": methods, "fronts": fronts, "first-look": first_look})
