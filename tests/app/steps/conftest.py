import pytest

from tests.app.analyst import Analyst


@pytest.fixture
def analyst(qtbot, answers, show_step, tmp_path):
    return Analyst(qtbot, answers, show_step, tmp_path)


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
