"""The folder of records that the `data` fixture gives: synthetic, or real where that is at hand."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from costscreen.cohort import Outcome, Question, build_cohort, default_cost_sheet, read_cost_sheet
from costscreen.records import read_records, records_from_frame

# Not part of the project.
REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Data:
    """`data / "tasks"` is a path."""

    folder: Path
    real: bool

    def __truediv__(self, name):
        return self.folder / name

    def either(self, *, synthetic, real):
        return real if self.real else synthetic

    def task(self, name, outcome):
        folder = self / "tasks" / name
        question = Question(Outcome(outcome, ("1",)), costs=read_cost_sheet(folder / "costs.csv"))
        return build_cohort(read_records(folder / "records.csv"), question)

    def icare_table(self, name, outcome, positive="1", copies=False, times=1):
        """With `copies`, every row counts as a different person, as in the iCARE paper."""
        frame = pd.concat([pd.read_csv(self / "icare" / f"{name}.csv")] * times)
        # In the heart failure table, the time followed up gives the outcome away.
        records = records_from_frame(frame.drop(columns="time", errors="ignore"))
        costs = default_cost_sheet(records, [outcome])
        question = Question(Outcome(outcome, (positive,)), costs=costs, keep_copies=copies)
        cohort = build_cohort(records, question)
        return replace(cohort, person=np.arange(len(cohort))) if copies else cohort

    def heart_failure(self, times=1):
        name = "heart_failure_clinical_records_dataset"
        return self.icare_table(name, "DEATH_EVENT", times=times)
