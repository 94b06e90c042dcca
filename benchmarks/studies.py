"""How fast studies save and open: python -m benchmarks.studies [RECORDS COSTS OUTCOME]

With no arguments it uses the synthetic example.
"""

import io
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import costscreen
from benchmarks.support import cpu_seconds
from costscreen.cli import main as command
from costscreen.methods.registry import METHODS
from costscreen.study import Study, open_study, save_study
from costscreen.study.running import _shuffled_curve, _shuffled_truth


def with_more_rows(study: Study, times: int) -> Study:
    """The same curves for more people, drawn at random so that they compress no better."""
    rng, run = np.random.default_rng(0), study.current.run
    rows = rng.integers(run.data.rows, size=times * run.data.rows)
    truth = _shuffled_truth(run.curves[0].truth, rows)
    curves = tuple(_shuffled_curve(curve, truth, rows) for curve in run.curves)
    return Study(study.inputs).with_run(study.inputs, replace(run, curves=curves))


def row(study: Study, file: Path) -> str:
    points = [point for curve in study.current.run.curves for point in curve.points]
    arrays = [array for point in points for array in vars(point.held_out).values()]
    save = cpu_seconds(lambda: save_study(study, file))
    opening = cpu_seconds(lambda: open_study(file))
    baseline = cpu_seconds(lambda: np.savez_compressed(io.BytesIO(), *arrays))
    return (
        f"| {len(arrays[0]):,} | {len(points):,} | {file.stat().st_size / 1e6:.1f} | {save:.2f} "
        f"| {opening:.2f} | {baseline:.2f} | {baseline / save:.1f}x |"
    )


def main(arguments: list[str]) -> None:
    methods = [name for name, method in METHODS.items() if not method.reference]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments:
            files, outcome = arguments[:2], {"outcome": arguments[2]}
        else:
            command(["example", "--out", name])
            files = [folder / "synthetic-records.xlsx", folder / "costs.csv"]
            outcome = {"index_above": 0.21}
        study = costscreen.design(*files, **outcome, methods=methods, effort="quick").study
        print(f"Methods: {', '.join(methods)}, and the references.\n")
        print("| rows | points | MB | save, s | open, s | baseline, s | save against it |")
        print("|---:|---:|---:|---:|---:|---:|---:|")
        for each in (study, with_more_rows(study, 10), with_more_rows(study, 100)):
            print(row(each, folder / "study.costscreen"), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
