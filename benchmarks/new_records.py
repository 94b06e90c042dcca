"""How often sicker people raise a needless question, and how often another unit raises one.

python -m benchmarks.new_records [--list]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd

from benchmarks.support import OUTCOMES, load_task, task_files
from costscreen.models.calibration import Calibration
from costscreen.records import code_like, records_from_frame
from costscreen.screening.new_records import compare_with_design
from costscreen.screens import ScreeningTest, Stage, StagedScore
from costscreen.validation import DataSummary

SIZES, DRAWS = (1, 5, 20, 100), 25
FACTORS = (2.2046, 1 / 2.2046, 10, 0.1)


def test_of_everything(task: str, frame: pd.DataFrame) -> tuple[ScreeningTest, DataSummary]:
    """It asks for every feature, so it has more columns to doubt than any real test."""
    cohort = load_task(task, frame)
    screen = StagedScore((), (Stage(tuple(range(len(cohort.features))), 0, (), Calibration()),))
    test = ScreeningTest(screen, 0.5, cohort.features, cohort.costs, cohort.target)
    return test, DataSummary.of(cohort, task, "")


def asked(test: ScreeningTest, data: DataSummary, frame: pd.DataFrame) -> list[str]:
    return [
        each.key for each in compare_with_design(test, records_from_frame(frame), None, data).open
    ]


def main() -> None:
    rng, listed = np.random.default_rng(0), Counter[str]()
    sizes = " | ".join(map(str, SIZES))
    print(f"| task | columns | {sizes} | all | rows flagged | x2.2 | /2.2 | x10 | /10 |")
    print("|---" * (len(SIZES) + len(FACTORS) + 4) + "|")
    for task, (column, positive) in OUTCOMES.items():
        frame = pd.read_csv(task_files(task)[0], dtype=str, keep_default_na=False)
        half = rng.random(len(frame)) < 0.5
        test, data = test_of_everything(task, frame[half])
        new = frame[~half]
        sick = new[new[column] == positive]
        cells = [task, len(test.features)]
        for size in SIZES:
            files = [
                asked(test, data, sick.sample(min(size, len(sick)), random_state=rng))
                for _ in range(DRAWS)
            ]
            listed.update(f"{task}, {size}: {key}" for keys in files for key in keys)
            cells.append(sum(map(bool, files)))
        whole = asked(test, data, sick)
        listed.update(f"{task}, all: {key}" for key in whole)
        flagged = code_like(records_from_frame(sick), test.features).unreadable
        listed.update(f"{task}, cell: {test.features[at].name}" for at in flagged.nonzero()[1])
        cells += [len(whole), f"{flagged.any(axis=1).sum()} of {len(sick):,}"]
        measures = [
            c.name for c in test.features if c.kind == "number" and new[c.name].nunique() > 13
        ]
        for factor in FACTORS:
            changed = new[:300].assign(
                **{
                    name: pd.to_numeric(new[name][:300], errors="coerce") * factor
                    for name in measures
                }
            )
            noticed = {key.partition(":")[2] for key in asked(test, data, changed)}
            cells.append(f"{len(noticed.intersection(measures))} of {len(measures)}")
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if "--list" in sys.argv:
        print(*listed.items(), sep="\n")


if __name__ == "__main__":
    main()
