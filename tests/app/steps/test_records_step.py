import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from costscreen.cohort import load_mapping


def features(session):
    return session.inputs.question.costs.features


def test_opening_a_file_prices_its_columns_and_is_one_undo_step(home, analyst, session):
    assert features(session) == (
        "age",
        "indoors",
        "outdoors",
        "falls",
        "pain",
        "medicines",
        "state",
    )
    assert (home.status().state, home.status().hint) == ("done", "60 rows, 8 columns")
    session.undo()
    assert session.inputs.plan is None
    assert "Drop your records here" in analyst.reads(home)
    session.redo()
    analyst.wait()
    assert len(features(session)) == 7


def test_reading_can_be_cancelled(analyst, session):
    step = analyst.records()
    step.open_file(analyst.write("home.csv", [["age", "falls"], [80, 1], [90, 0]]))
    assert step.status().state == "busy"
    analyst.click(step, "Cancel")
    assert (session.inputs.plan, session.records) == (None, None)


def test_the_example_opens_with_nothing_to_confirm(analyst, session):
    step = analyst.records()
    analyst.click(step, "Try the synthetic example")
    assert int(session.cohort.positive.sum()) == 258
    assert not step.presets.isVisible()


def test_a_file_corrected_in_excel_is_read_again_and_choices_can_be_kept(home, analyst, session):
    analyst.tick(analyst.outcome("A column").column.columns, "falls")
    path = analyst.folder / "home.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:41]))
    analyst.open(path, "Keep my choices")
    assert (len(session.cohort), session.inputs.question.outcome.column) == (40, "falls")
    analyst.open(path, "Start afresh")
    assert (session.inputs.question.outcome, len(features(session))) == (None, 7)


def test_several_columns_get_one_type_order_and_missing_code(home, analyst, session):
    analyst.select(analyst.records("Columns").columns.grid, "indoors", "outdoors")
    analyst.pick(home.panel.kind, "Ordered")
    # Nothing becomes ordered until the order has been seen.
    assert session.records.column("indoors").kind == "category"
    dialog = analyst.dialog()
    analyst.click(dialog, "Move down")
    analyst.click(dialog, "Move down")
    analyst.click(dialog, "Use these answers")
    for name in ("indoors", "outdoors"):
        column = session.records.column(name)
        assert (column.kind, column.levels) == ("ordered", ("own", "stick", "frame"))
    analyst.type(home.panel.codes, "stick, 999")
    assert session.records.column("outdoors").levels == ("own", "frame")
    assert analyst.cell(home.columns.grid, "indoors", "Blank") == "33%"
    session.undo()
    analyst.wait()
    assert home.panel.codes.text() == ""


def test_types_and_labels_are_edited_in_the_table(home, analyst, session):
    grid = analyst.records("Columns").columns.grid
    analyst.edit(grid, ["age", "medicines"], "Type", "Category")
    analyst.edit(grid, ["falls"], "Label", "Fell this year")
    assert [session.records.column(n).kind for n in ("age", "medicines")] == ["category"] * 2
    assert session.records.column("falls").label == "Fell this year"


def test_opening_a_cell_and_leaving_it_changes_no_other_row(home, analyst, session):
    grid, before = analyst.records("Columns").columns.grid, session.study
    analyst.select(grid, "age", "falls", under="Type")
    analyst.press(grid, Qt.Key.Key_F2)
    analyst.press(grid.indexWidget(grid.currentIndex()), Qt.Key.Key_Return)
    assert session.study is before


def test_the_summary_relates_a_column_to_the_outcome(home, analyst):
    analyst.tick(analyst.outcome("A column").column.columns, "falls")
    analyst.select(analyst.records("Columns").columns.grid, "pain")
    assert [(b.label, b.rows, b.positive) for b in home.panel.bars.bars] == [
        ("no", 36, 9),
        ("yes", 24, 6),
    ]
    assert "AUC in these rows is 0.50" in home.panel.facts.text()


@pytest.fixture
def untidy(analyst):
    strays = {4: "heavy", 9: 999}
    rows = [[strays.get(n, 50 + n % 40), "maybe" if n == 20 else "yn"[n % 2]] for n in range(60)]
    return analyst.open(analyst.write("untidy.csv", [["weight", "falls"], *rows]))


def test_each_bad_cell_has_its_row_and_a_question(untidy, analyst, session):
    assert untidy.problems.text == 'In "weight", does 999 stand for no answer? And 2 more.'
    assert untidy.status().hint == "3 questions for you"
    assert analyst.cells(analyst.records("Bad cells").bad_cells.grid, "Row") == ["6", "11", "22"]
    analyst.click(untidy.bad_cells, "Show the row")
    assert untidy.preview.currentIndex().data() == "heavy"
    analyst.click(untidy.problems, "See the questions")
    for reply in ("It is real", "Read them as blank", "They are further answers, in no order"):
        analyst.click(untidy.questions, reply)
    assert session.records.values("weight")[9] == 999
    assert session.records.values("falls")[[0, 1, 20]].tolist() == [1, 0, 2]
    assert (untidy.status().state, untidy.problems.isVisible()) == ("done", False)
    assert "does 999 stand for no answer? It is real." in analyst.reads(untidy.questions)


def test_all_suggestions_are_accepted_and_undone_at_once(untidy, analyst, session):
    analyst.click(untidy.problems, "Accept all suggestions")
    assert session.records.problems == session.questions == ()
    assert set(session.records.column("weight").missing_codes) == {"heavy", "999"}
    session.undo()
    analyst.wait()
    assert len(session.questions) == 3


def test_one_answer_settles_every_such_column_and_a_run_waits_for_it(analyst, session):
    cells = np.random.default_rng(0).choice([0, 1, 2, 3, 9], (90, 3)).tolist()
    rows = [[*each, "yn"[n % 2]] for n, each in enumerate(cells)]
    step = analyst.open(analyst.write("codes.csv", [["a", "b", "c", "frail"], *rows]))
    analyst.tick(analyst.outcome("A column").column.columns, "frail")
    session.live.start()
    assert (session.live.busy, session.live.error) == (False, "Answer 3 questions before a run.")
    analyst.click(analyst.records("Questions"), "The same for every such column (3)")
    analyst.click(step.questions, "It is no answer")
    assert [session.records.column(name).missing_codes for name in "abc"] == [("9",)] * 3
    assert (session.questions, session.live.error) == ((), "")


def test_identifiers_are_never_saved_as_missing_codes(home, analyst, session):
    analyst.edit(analyst.records("Columns").columns.grid, ["Resident ID"], "Type", "Number")
    analyst.click(analyst.records("Questions"), "Accept all suggestions")
    assert "R001" not in repr(session.inputs)
    assert session.inputs.plan.answers[0].reply == "leave-out"


def test_unclear_dates_are_asked_about_once_they_give_an_age(analyst, session):
    rows = [[f"0{1 + n % 9}/1{n % 3}/19{30 + n}", n % 2] for n in range(20)]
    step = analyst.open(analyst.write("born.csv", [["Date of birth", "falls"], *rows]))
    assert not session.questions
    age = analyst.records("Rows").rows.age
    analyst.pick(age.born, "Date of birth")
    analyst.type(age.at, "2020-06-30", enter=False)
    analyst.click(age, "Work out the age")
    assert "day first or month first" in step.problems.text
    analyst.click(analyst.records("Questions"), "Month first: 01/31")
    assert (session.records.values("Age")[0], features(session)) == (90, ("falls", "Age"))
    analyst.records("Rows")
    analyst.click(age, "Remove the age")
    assert features(session) == ("falls",)


def test_a_file_that_cannot_be_read_shows_the_settings_that_cure_it(analyst, session):
    step = analyst.open(analyst.write("bare.csv", [[n % 3, n % 4, n % 5] for n in range(30)]))
    assert "no row of headings" in step.problems.text
    assert step.status().state == "error"
    [card] = step.files.cards
    assert card.header_row.isVisible()
    analyst.type(card.header_row, "2")
    assert (len(session.records), len(features(session))) == (28, 3)


def test_another_sheet_replaces_the_columns_in_the_cost_sheet(analyst, session):
    book = openpyxl.Workbook()
    for sheet, headings in (
        (book.active, ["age", "falls"]),
        (book.create_sheet("Later"), ["age", "pain"]),
    ):
        for row in [headings, *([70 + n, n % 2] for n in range(12))]:
            sheet.append(row)
    book.save(analyst.folder / "book.xlsx")
    analyst.open(analyst.folder / "book.xlsx")
    analyst.pick(analyst.records("Files").files.cards[0].sheet, "Later")
    assert features(session) == ("age", "pain")


def test_filters_add_up_and_one_that_leaves_nobody_can_be_removed(home, analyst, session):
    filters = analyst.records("Rows").rows.filters
    for answer in ("own", "stick"):
        analyst.pick(filters.subject, "indoors")
        analyst.pick(filters.answer, answer)
        analyst.click(filters, "Add the filter")
    assert len(session.records) == 40
    analyst.pick(filters.subject, "age")
    analyst.type(filters.answer, "200")
    assert "No rows" in home.problems.text
    analyst.click(home.problems, "Undo: Add a filter")
    assert len(session.records) == 40
    analyst.click(filters, "Remove")
    assert len(session.records) == 60


def test_the_latest_appraisal_is_kept_and_the_facility_named(analyst, session):
    rows = [[f"R{n % 10}", f"2021-0{1 + n // 10}-15", "AB"[n % 2], n // 10] for n in range(30)]
    analyst.open(analyst.write("many.csv", [["Resident ID", "Seen", "Wing", "score"], *rows]))
    people = analyst.records("Rows").rows.people
    analyst.pick(people.appraisals, "Keep the latest by Seen")
    analyst.pick(people.facility, "Wing")
    assert session.records.values("score").tolist() == [2] * 10
    assert session.inputs.question.facility_column == "Wing"
    analyst.pick(people.appraisals, "Keep them all, in one fold")
    assert len(session.records) == 30


def test_a_list_of_deficits_is_joined_and_says_who_did_not_match(home, analyst, session):
    rows = [
        [f"R{n:03}", name] for n in (*range(2, 60), 77) for name in ("gout", "copd")[: 1 + n % 2]
    ]
    path = analyst.write("notes.csv", [["Client number", "Diagnosis"], *rows])
    analyst.click(analyst.records("Files"), "Join another file…", path)
    assert "say which column lists the deficits" in home.problems.text
    card = home.files.cards[1]
    analyst.pick(card.shape, "A row for each deficit, named in Diagnosis")
    assert [row[0] for row in home.files.unmatched.rows] == ["R000", "R001", "R077"]
    assert {"gout", "copd"} < set(features(session))
    analyst.pick(card.others, "Leave them out")
    assert len(session.records) == 58
    later = analyst.write("later.csv", [["Client number", "Diagnosis"], *rows[:6]])
    analyst.click(card, "Replace…", later)
    assert len(session.records) == 4
    analyst.click(card, "Remove this file")
    assert (len(session.records), len(features(session))) == (60, 7)


def test_the_practice_export_becomes_a_cohort_through_its_presets(analyst, session):
    step, saved = analyst.records(), analyst.folder / "mapping.json"
    analyst.click(step, "Save an export to practise on…", analyst.folder / "practice.xlsx")
    analyst.click(step.banner, "Open it here")
    analyst.click(step.presets, "Review…")
    dialog = analyst.dialog()
    analyst.edit(dialog.grid, ["ACFI 01 Nutrition"], "Item", "(not a preset item)")
    analyst.click(dialog, "Save this mapping…", saved)
    analyst.click(dialog, "Use these presets")
    costs = {row.feature: row.category for row in session.inputs.question.costs.rows}
    assert [costs[n] for n in ("ACFI 01 Nutrition", "ACFI 02 Mobility", "eFI Falls")] == [
        "high",
        "low",
        "high",
    ]
    assert (len(session.cohort), int(session.cohort.positive.sum())) == (592, 258)
    assert not step.presets.isVisible()
    assert "ACFI 01 Nutrition" not in {match.column for match in load_mapping(saved).matches}

    confirmed = session.inputs
    session.undo()
    analyst.wait()
    analyst.click(step, "Presets…")
    analyst.click(analyst.dialog(), "Load a saved mapping…", saved)
    analyst.click(analyst.dialog(), "Use these presets")
    assert session.inputs == confirmed

    session.undo()
    analyst.wait()
    analyst.click(step.presets, "Use the presets")
    assert session.records.column("ACFI 01 Nutrition").instrument == "ACFI"


def test_the_template_is_saved(analyst):
    analyst.click(analyst.records(), "Save a blank template…", analyst.folder / "blank.xlsx")
    assert openpyxl.load_workbook(analyst.folder / "blank.xlsx").active["A1"].value == "Resident ID"


def test_the_preview_looks_only_at_the_cells_in_view(analyst, monkeypatch):
    rows = [[n, n % 2] for n in range(20_000)]
    preview = analyst.open(analyst.write("long.csv", [["count", "falls"], *rows])).preview
    cells, seen = type(preview.model().records.coded_columns[0].cells), set()
    read = cells.__getitem__
    monkeypatch.setattr(cells, "__getitem__", lambda self, row: seen.add(row) or read(self, row))
    preview.go_to(0, 0)
    analyst.press(preview, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    for key in (Qt.Key.Key_A, Qt.Key.Key_C):
        analyst.press(preview, key, Qt.KeyboardModifier.ControlModifier)
    analyst.press(preview, Qt.Key.Key_Z)
    preview.grab()
    assert 19_999 in seen
    assert len(seen) < 100


def test_markup_in_a_file_stays_plain_text_in_every_step(analyst):
    name = "<b>R&D</b>"
    rows = [["<i>x</i>" if n == 3 else n % 9, ("<u>a", "<u>b")[n % 2]] for n in range(40)]
    records = analyst.open(analyst.write("marked.csv", [[name, "<h1>kind"], *rows]))
    assert "<i>x</i>" in analyst.reads(analyst.records("Questions"))
    tips = [records.preview.model().index(3, 0).data(Qt.ItemDataRole.ToolTipRole)]
    analyst.select(analyst.records("Columns").columns.grid, "<h1>kind")
    tips.append(records.panel.bars.toolTip())
    steps = [records, analyst.outcome(), analyst.costs()]
    tips.append(steps[2].table.grid.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole))
    assert all(
        "&lt;" in tip and not any(tag in tip for tag in ("<b>", "<i>", "<u>")) for tip in tips
    )
    labels = [label for step in steps for label in step.findChildren(QLabel) if "<" in label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
