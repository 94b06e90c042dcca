from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from costscreen.cohort import Outcome, Question, default_cost_sheet
from costscreen.records import ImportPlan, Source
from costscreen.study import Inputs, Study, load_records, run_inputs
from costscreen.validation import MethodChoice, Settings

QUICK = Settings((MethodChoice("staged"),), folds=3, effort="quick")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("COSTSCREEN_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def residents():
    """Synthetic, with markers for names and numbers, and sorted by the outcome."""
    rng = np.random.default_rng(0)
    items = rng.integers(0, 2, (240, 6))
    frame = pd.DataFrame(items).add_prefix("item ")
    frame.insert(0, "Resident ID", [f"ZQX{7000 + number}" for number in range(240)])
    frame.insert(1, "Surname", [f"Markername{number}" for number in range(240)])
    frame["wing"] = rng.choice(["East", "West", "North"], 240)
    frame["weight"] = rng.normal(70, 9, 240).round(3)
    frame["frail"] = (items[:, :4].sum(axis=1) + rng.normal(0, 0.7, 240) > 2).astype(int)
    return frame.sort_values("frail", kind="stable", ignore_index=True)


@pytest.fixture(scope="session")
def make_study():
    def make(path, settings=QUICK, **plan):
        plan = ImportPlan(Source(str(path)), **plan)
        records = load_records(plan)
        costs = default_cost_sheet(records, ["frail"])
        inputs = Inputs(plan, Question(Outcome("frail"), costs=costs), settings)
        *_, last = run_inputs(inputs, records)
        return Study(inputs).with_run(inputs, last.as_run())

    return make


@pytest.fixture(scope="session")
def study(residents, make_study, tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "résidents.csv"
    residents.to_csv(path, index=False)
    return make_study(path)


@pytest.fixture(scope="session")
def edited(study):
    settings = replace(study.inputs.settings, seed=99)
    return replace(study, inputs=replace(study.inputs, settings=settings))
