import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def frame():
    """Synthetic residents whose outcome follows the first four items."""
    rng = np.random.default_rng(1)
    items = rng.integers(0, 2, (200, 6))
    frame = pd.DataFrame(items).add_prefix("item").rename(columns={"item1": "chûte 転倒"})
    frame.insert(0, "Resident ID", [f"R{number:04}" for number in range(200)])
    frame["home"] = rng.choice(["Ash", "Elm", "Oak", "Yew"], 200)
    frame["age"] = rng.integers(65, 100, 200)
    frame["frail"] = (items[:, :4].sum(axis=1) + rng.normal(0, 0.5, 200) > 2).astype(int)
    return frame


@pytest.fixture
def costs(frame):
    items = list(frame.columns[1:7])
    return pd.DataFrame(
        {"feature": [*items, "age"], "cost": [1] * 6 + [0], "deficit": ["yes"] * 6 + [""]}
    )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, frame, costs):
    """The working folder, with records.csv and costs.csv."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("COSTSCREEN_HOME", str(tmp_path / "home"))
    frame.to_csv("records.csv", index=False)
    costs.to_csv("costs.csv", index=False)
    return work


@pytest.fixture
def design(command):
    """A quick design. Later options override these."""
    usual = "--costs costs.csv --out out --method staged --effort quick --folds 3 --no-references"

    def run(*options, records="records.csv", outcome=("--outcome", "frail")):
        return command("design", records, *usual.split(), *outcome, *options)

    return run
