import numpy as np
import pandas as pd
import pytest

from costscreen.cohort import CostRow, CostSheet, Outcome, Question
from costscreen.records import ImportPlan, Source
from costscreen.study import Inputs, Study, load_records, run_inputs
from costscreen.validation import Goal, MethodChoice, Settings
from tests.app.analyst import Analyst


@pytest.fixture
def analyst(qtbot, answers, show_step, tmp_path):
    return Analyst(qtbot, answers, show_step, tmp_path)


def write_residents(path, seed):
    rng, people = np.random.default_rng(seed), 500
    age, signs = rng.integers(65, 100, people), rng.random((4, people)) < 0.4
    score = (age - 82) / 5 + [2, 2, 1.5, 1.5] @ signs + rng.normal(0, 0.7, people)
    answers = dict(zip(("Falls", "Dizzy", "Pain", "<b>Weak</b>"), signs, strict=True))
    frame = pd.DataFrame({name: np.where(each, "Yes", "No") for name, each in answers.items()})
    frame.assign(Age=age, State=np.where(score > 3, "frail", "well")).to_csv(path, index=False)
    return path


@pytest.fixture
def next_year(tmp_path):
    return write_residents(tmp_path / "next year.csv", seed=1)


@pytest.fixture(scope="session")
def card_study(tmp_path_factory):
    """A quick run of the card and the staged test, on records with a number and four signs."""
    path = write_residents(tmp_path_factory.mktemp("card") / "home.csv", seed=0)
    names = ("Age", "Falls", "Dizzy", "Pain", "<b>Weak</b>")
    costs = CostSheet(tuple(CostRow(name, float(name != "Age")) for name in names), unit="minutes")
    methods, goal = (MethodChoice("card"), MethodChoice("staged")), Goal(3, on_paper=True)
    inputs = Inputs(
        ImportPlan(Source(str(path))),
        Question(Outcome("State", ("frail",)), costs=costs),
        Settings(methods, goal, folds=2, effort="quick", references=False),
    )
    *_, last = run_inputs(inputs, load_records(inputs.plan))
    return Study(inputs).with_run(inputs, last.as_run())


@pytest.fixture
def card_session(session, settle, card_study):
    session.reset(card_study)
    settle()
    return session


@pytest.fixture
def home(analyst):
    """Sixty synthetic residents, open in the Records step."""
    rows = [
        [
            f"R{n:03}",
            70 + n % 25,
            ("own", "stick", "frame")[n % 3],
            ("own", "stick", "frame")[n // 3 % 3],
            "yes" if n % 4 == 0 else "no",
            "yes" if n % 5 < 2 else "no",
            n * 7 % 11,
            ("well", "mild", "severe", "")[n * n % 7 % 3 if n else 3],
        ]
        for n in range(60)
    ]
    headings = ["Resident ID", "age", "indoors", "outdoors", "falls", "pain", "medicines", "state"]
    return analyst.open(analyst.write("home.csv", [headings, *rows]))
