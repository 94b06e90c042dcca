from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import costscreen
from costscreen.report.subject import Subject

HOMES = ("Ash", "Tūī <b>Lodge", "=1+1", "Жук 転倒", "Tiny")


def synthetic_residents(seed, people=600):
    """Frail with over 2 of the 6 deficits. "twin" nearly copies d0, and one home cannot be told."""
    rng = np.random.default_rng(seed)
    health = rng.normal(size=(people, 1))
    deficits = (health + rng.normal(size=(people, 6)) > 0.2).astype(int)
    frame = pd.DataFrame(deficits).add_prefix("d")
    frame.insert(0, "Resident ID", [f"R{seed}{number:04}" for number in range(people)])
    frame["twin"] = deficits[:, 0] ^ (rng.random(people) < 0.08)
    frame["Age"] = rng.integers(70, 100, people)
    frame["Sex"] = rng.choice(["Female", "Male"], people)
    frame["weight"] = rng.normal(65, 9, people).round(1)
    frame["home"] = np.repeat(HOMES, [people - 403, 200, 100, 100, 3])
    frame["frail"] = (deficits.sum(axis=1) + rng.normal(0, 0.6, people) > 2.5).astype(int)
    return frame


@pytest.fixture(scope="session")
def residents():
    return synthetic_residents


@pytest.fixture(scope="session")
def design_of(tmp_path_factory):
    def design(frame, **options):
        folder = tmp_path_factory.mktemp("design")
        frame.to_csv(folder / "records.csv", index=False)
        features = [*(f"d{at}" for at in range(6)), "twin", "Age"]
        deficit = ["yes"] * 6 + [""] * 2
        costs = pd.DataFrame({"feature": features, "cost": [1] * 6 + [3, 0], "deficit": deficit})
        usual = {"methods": "staged", "budget": 3, "effort": "quick", "folds": 3}
        usual |= {} if "index_above" in options else {"outcome": "frail"}
        return costscreen.design(folder / "records.csv", costs, **usual | options)

    return design


@pytest.fixture(scope="session")
def frame():
    frame = synthetic_residents(0)
    # In this home the outcome has nothing to do with the answers.
    odd = frame["home"] == HOMES[2]
    frame.loc[odd, "frail"] = np.random.default_rng(1).integers(2, size=odd.sum())
    frame["frail"] = frame["frail"].astype("Int64").mask(frame.index < 2)
    return frame


@pytest.fixture(scope="session")
def designed(design_of, frame):
    return design_of(frame, facility_column="home")


@pytest.fixture
def subject(designed):
    return Subject(designed.run, designed.choice, designed.residents)


@pytest.fixture
def assuming(subject):
    return lambda **changes: replace(subject, assumptions=replace(subject.assumptions, **changes))
