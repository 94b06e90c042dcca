import numpy as np
import pandas as pd
import pytest

from costscreen.cohort import Outcome, Question, build_cohort, default_cost_sheet
from costscreen.records import records_from_frame


@pytest.fixture
def ask():
    """Records from a frame, and the question "predict `frail` from every column"."""

    def ask(frame, outcome="frail", positive=(), **choices):
        records = records_from_frame(pd.DataFrame(frame), "homes.csv")
        choices.setdefault("costs", default_cost_sheet(records))
        return records, Question(outcome and Outcome(outcome, positive), **choices)

    return ask


@pytest.fixture
def build(ask):
    return lambda *arguments, **choices: build_cohort(*ask(*arguments, **choices))


@pytest.fixture
def residents():
    """Synthetic residents with 20 deficits, frail with five or more of them."""
    random = np.random.default_rng(0)
    need = random.normal(size=(400, 1))
    frame = pd.DataFrame((0.6 * need + random.normal(size=(400, 20)) > 0.9).astype(int))
    frame = frame.add_prefix("d")
    frame["frail"] = (frame.sum(axis=1) >= 5).astype(int)
    frame["weight"] = random.normal(65, 10, 400).round(2)
    return frame
