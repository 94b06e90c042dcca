"""From the survey's raw export to the prepared residents task, with the widgets alone."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from tests.synthetic_data import DEVICE, DIAGNOSES, HELP, HELPED, LOW_COST, TROUBLES

YES_NO = DIAGNOSES | TROUBLES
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


def test_the_residents_task_is_built_from_the_raw_export(data, analyst, session):
    records = analyst.open(data / "residents" / "rccsu2018.csv")
    rows = analyst.records("Rows").rows
    analyst.pick(rows.people.facility, "su_facid")
    analyst.pick(rows.filters.subject, "age2")
    analyst.type(rows.filters.answer, "75")

    analyst.records("Columns")
    put_in_order(analyst, records, HELPED, HELP)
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
    task = pd.read_csv(data / "tasks" / "residents" / "records.csv")
    counts = [task.frail.sum(), 707 - task.frail.sum(), 197]
    assert [label.text() for label in outcome.head_count.numbers] == list(map(str, counts))

    costs = analyst.costs()
    used = {*LOW_COST, *YES_NO, *RULES}
    analyst.select(costs.table.grid, *(n for n in analyst.cells(costs.table.grid) if n not in used))
    analyst.menu(costs, "Never")
    analyst.select(costs.table.grid, *LOW_COST, "incont2")
    analyst.click(costs, "Low")

    cohort = session.cohort
    prices = pd.read_csv(data / "tasks" / "residents" / "costs.csv", index_col="feature")
    names = [feature.name for feature in cohort.features]
    in_task = YES_NO | {name: deficit for name, (deficit, _) in RULES.items()}
    counted = [in_task[deficit.name] for deficit in session.inputs.question.index.deficits]
    assert sorted(counted) == sorted(prices.index[prices.deficit == "yes"])
    np.testing.assert_array_equal(cohort.positive, task.frail == 1)
    np.testing.assert_array_equal(cohort.deficits.scores, task[counted])
    for name, theirs in (LOW_COST | YES_NO).items():
        np.testing.assert_array_equal(cohort.values[:, names.index(name)], task[theirs], name)
    assert set(names) == used
    assert list(cohort.costs.prices) == [prices.cost[(in_task | LOW_COST)[name]] for name in names]


def test_the_raw_export_is_ready_to_run_in_a_few_clicks(data, analyst, session):
    records = analyst.open(data / "residents" / "rccsu2018.csv")
    analyst.click(records.problems, "Accept all suggestions")
    outcome = analyst.outcome()
    grid = outcome.index.grid
    for words in ("diagnosed", "assistance resident", "difficulty"):
        analyst.type(grid.search, words, enter=False)
        analyst.press(grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        analyst.press(grid, Qt.Key.Key_Space)
    question, features = session.inputs.question, session.cohort.features
    assert len(question.index.deficits) == data.either(synthetic=34, real=35)
    assert question.facility_column == "su_facid"
    assert not session.doubts
    assert not [each.name for each in features if each.label.startswith("Design variable")]
    assert all(each.label for each in features)
    heading = records.preview.model().headerData(1, Qt.Orientation.Horizontal)
    assert heading == "Resident's race/ethnicity\ncategory"
