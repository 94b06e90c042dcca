"""From the survey's raw export to the prepared residents task, with the widgets alone."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

HELP = ("eathlp", "transhlp", "walkhlp", "dreshlp", "bathhlp", "toilhlp")
PERSON, DEVICE = "NEED HELP OR SUPERVISION FROM ANOTHER PERSON", "USE OF AN ASSISTIVE DEVICE"


def pairs(text):
    return dict(pair.split(":") for pair in text.split())


# The export's name for each of the task's columns.
LOW = pairs(
    """age2:age sex:female losrc2:stay eathlp:eating transhlp:transfers walkhlp:locomotion
    dreshlp:dressing bathhlp:bathing toilhlp:toileting memory2:cognition stairs2:stairs
    selfcare2:self_care symptoms2:behaviour mhserv:behaviour_service incontserv:continence_service
    medserv:medication_service nursserv:nursing_service dietserv:diet_service ptserv:physiotherapy
    hospserv:hospice"""
)
YES_NO = pairs(
    """alz:dementia anemia:anaemia anxiety:anxiety arth:arthritis asthma:asthma cancer:cancer
    chf:heart_failure copd:copd depress:depression diabetes:diabetes glaucoma:glaucoma gout:gout
    heartdise:heart_disease hbp:hypertension kidney:kidney_disease macular:macular_degeneration
    obesity:obesity osteo:osteoporosis parkinson:parkinsons smi:mental_illness stroke:stroke
    tbi:brain_injury fall2:falls painserv:pain woundserv:wound podserv:foot_problem"""
)
# (the task's deficit, the answers to click in its rule)
RULES = {
    "walkhlp": ("mobility_problem", [DEVICE]),
    "dreshlp": ("activity_limitation", [DEVICE]),
    "incont2": (
        "incontinence",
        ["YES, BOTH BOWEL AND URINARY", "YES, BOWEL ONLY", "YES, URINARY ONLY"],
    ),
    "hospemer12": ("emergency_visit", ["yes"]),
    "hospnite12": ("hospital_stay", ["yes"]),
    "sight2": ("poor_sight", []),
    "hearing2": ("poor_hearing", []),
    "comunicat2": ("poor_communication", []),
    "nummed": ("polypharmacy", ["1-2", "3-4"]),
}


def put_in_order(analyst, records, names, order):
    analyst.select(records.columns.grid, *names)
    analyst.click(records.panel, "Answers and order…")
    dialog = analyst.dialog()
    for place, answer in enumerate(order):
        analyst.select(dialog.grid, answer)
        for _ in range(analyst.cells(dialog.grid).index(answer) - place):
            analyst.click(dialog, "Move up")
    analyst.pick(dialog.kind, "Ordered")
    analyst.click(dialog, "Use these answers")


def test_the_residents_task_is_built_from_the_raw_export(shared_data, analyst, session):
    records = analyst.open(shared_data / "residents" / "rccsu2018.csv")
    rows = analyst.records("Rows").rows
    analyst.pick(rows.people.facility, "su_facid")
    analyst.pick(rows.filters.subject, "age2")
    analyst.type(rows.filters.answer, "75")

    analyst.records("Columns")
    put_in_order(analyst, records, HELP, ["NEED NO ASSISTANCE", DEVICE, PERSON, "BOTH"])
    put_in_order(analyst, records, ["sex"], ["Male", "Female"])
    analyst.select(records.columns.grid, "hospemer12", "hospnite12")
    analyst.click(records.panel, "Answers and order…")
    dialog = analyst.dialog()
    analyst.tick(dialog.grid, "INAPPLICABLE")
    analyst.pick(dialog.kind, "Category")
    analyst.click(dialog, "Use these answers")

    outcome = analyst.outcome()
    analyst.tick(outcome.index.grid, *YES_NO)
    for name, (_, answers) in RULES.items():
        analyst.select(outcome.index.grid, name)
        analyst.click(outcome, "Set the rule…")
        dialog = analyst.dialog()
        for answer in answers:
            analyst.tick(dialog.rules[0].grid, answer)
        analyst.click(dialog, "Count in full")
        analyst.click(dialog, "Count this deficit")
    assert [label.text() for label in outcome.head_count.numbers] == ["396", "311", "197"]

    costs = analyst.costs()
    used = {*LOW, *YES_NO, *RULES}
    analyst.select(costs.table.grid, *(n for n in analyst.cells(costs.table.grid) if n not in used))
    analyst.menu(costs, "Never")
    analyst.select(costs.table.grid, *LOW, "incont2")
    analyst.click(costs, "Low")

    cohort, task = session.cohort, pd.read_csv(shared_data / "tasks" / "residents" / "records.csv")
    prices = pd.read_csv(shared_data / "tasks" / "residents" / "costs.csv", index_col="feature")
    names = [feature.name for feature in cohort.features]
    in_task = YES_NO | {name: deficit for name, (deficit, _) in RULES.items()}
    counted = [in_task[deficit.name] for deficit in session.inputs.question.index.deficits]
    assert sorted(counted) == sorted(prices.index[prices.deficit == "yes"])
    np.testing.assert_array_equal(cohort.positive, task.frail == 1)
    np.testing.assert_array_equal(cohort.deficits.scores, task[counted])
    for name, theirs in (LOW | YES_NO).items():
        np.testing.assert_array_equal(cohort.values[:, names.index(name)], task[theirs], name)
    assert set(names) == used
    assert list(cohort.costs.prices) == [prices.cost[(in_task | LOW)[name]] for name in names]


def test_the_raw_export_is_ready_to_run_in_a_few_clicks(shared_data, analyst, session):
    records = analyst.open(shared_data / "residents" / "rccsu2018.csv")
    analyst.click(records.problems, "Accept all suggestions")
    outcome = analyst.outcome()
    grid = outcome.index.grid
    for words in ("diagnosed", "assistance resident", "difficulty"):
        analyst.type(grid.search, words, enter=False)
        analyst.press(grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        analyst.press(grid, Qt.Key.Key_Space)
    question, features = session.inputs.question, session.cohort.features
    assert (len(question.index.deficits), question.facility_column) == (35, "su_facid")
    assert not session.doubts
    assert not [each.name for each in features if each.label.startswith("Design variable")]
    assert all(each.label for each in features)
    heading = records.preview.model().headerData(1, Qt.Orientation.Horizontal)
    assert heading == "Resident's race/ethnicity\ncategory"
