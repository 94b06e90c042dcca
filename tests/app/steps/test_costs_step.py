import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from costscreen.cohort import CostRow, read_cost_sheet


def rows(session):
    return {row.feature: row for row in session.inputs.question.costs.rows}


@pytest.fixture
def step(home, analyst):
    analyst.tick(analyst.outcome("A column").column.columns, "falls")
    return analyst.costs()


@pytest.fixture
def paste(step, analyst):
    def paste(text):
        QApplication.clipboard().setText(text)
        analyst.press(step.table.grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)

    return paste


def test_many_rows_are_priced_at_once(step, analyst, session):
    grid = step.table.grid
    analyst.type(grid.search, "doors", enter=False)
    analyst.press(grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    analyst.click(step, "Low")
    assert [name for name, row in rows(session).items() if not row.cost] == ["indoors", "outdoors"]
    analyst.menu(step, "Laboratory")
    analyst.menu(step, "Always")
    assert rows(session)["outdoors"] == CostRow("outdoors", 9, "laboratory", use="always")
    analyst.type(step.table.typed, "2.5")
    analyst.type(grid.search, "", enter=False)
    analyst.edit(grid, ["age", "pain"], "Cost", "0,5")
    analyst.edit(grid, ["state"], "Use", "never")
    analyst.type(step.unit, "minutes")
    assert session.cohort.costs.prices == (0.5, 2.5, 2.5, 0.5, 1)
    assert "7 minutes a person" in step.totals.text()


def test_a_blank_is_made_an_answer_and_unknown_again(step, analyst, session, paste):
    analyst.edit(step.table.grid, ["age", "pain"], "Blank means", "Not needed")
    paste("feature\tblank_means\r\nstate\tOverseas\r\n")
    analyst.edit(step.table.grid, ["age"], "Blank means", "Unknown")
    answers = {c.name: c.blank_answer for c in session.cohort.features if c.blank_answer}
    assert answers == {"pain": "Not needed", "state": "Overseas"}
    analyst.edit(step.table.grid, ["age"], "Blank means", "0")
    assert "a short name in words" in step.banner.text


def test_a_group_has_one_charge(step, analyst, session):
    analyst.select(step.table.grid, "pain", "medicines")
    analyst.click(step, "Group…")
    dialog = analyst.dialog()
    analyst.type(dialog.group, "Notes", enter=False)
    analyst.type(dialog.charge, "3", enter=False)
    analyst.click(dialog, "Set the group")
    analyst.edit(step.table.grid, ["state"], "Group", "notes")
    analyst.edit(step.table.grid, ["state"], "Group cost", "4")
    [group] = session.cohort.costs.groups
    assert (group.name, group.charge, len(group.members)) == ("Notes", 4, 3)


@pytest.mark.parametrize("text", ["-1", "cheap"])
def test_a_bad_cost_is_refused(step, analyst, session, text):
    before = session.study
    analyst.edit(step.table.grid, ["age"], "Cost", text)
    assert f'"{text}" is not a cost' in step.banner.text
    assert session.study is before


def test_cells_from_excel_are_pasted_by_place_or_by_name(step, analyst, session, paste):
    analyst.select(step.table.grid, "indoors", under="Cost")
    paste("3\r\n$4.50\r\nlow\r\n")
    assert [row.cost for row in rows(session).values()] == [1, 3, 4.5, 0, 1, 1, 1]
    analyst.select(step.table.grid, "age", "state", under="Use")
    paste("Never\r\n")
    assert [name for name, row in rows(session).items() if row.use] == ["age", "state"]
    paste("PAIN\t7\tblood\t2\r\nmedicines\texamination\tblood\t\r\n")
    assert rows(session)["medicines"] == CostRow("medicines", 5, "examination", "blood", 2)
    paste("Feature\tuse\tcost\nage\t\t6\n")
    assert rows(session)["age"] == CostRow("age", 6)


def test_a_copy_of_the_table_pastes_back(step, analyst, session, paste):
    analyst.edit(step.table.grid, ["age"], "Cost", "8")
    wanted = session.inputs
    step.table.grid.copy_all()
    session.undo()
    paste(QApplication.clipboard().text())
    assert session.inputs == wanted


def test_a_bad_paste_changes_nothing(step, analyst, session, paste):
    before = session.study
    analyst.select(step.table.grid, "medicines", under="Cost")
    for text, reason in (
        ("1\n2\n3\n", "room for 2"),
        ("2\nlots\n", '"lots" is not a cost'),
        ("age\t2\nweight\t3\n", 'no feature "weight"'),
        ("age\t2\tblood\t1\npain\t3\tblood\t2\n", "two charges"),
        ("", "nothing to paste"),
    ):
        paste(text)
        assert reason in step.banner.text
        assert session.study is before


def test_a_loaded_sheet_offers_its_index_and_is_saved_with_it(step, analyst, session):
    lines = [
        ["feature", "cost", "deficit"],
        ["falls", 2, "yes"],
        ["pain", 3, "yes"],
        ["gout", 1, ""],
    ]
    analyst.click(step, "Load a cost sheet…", analyst.write("costs.csv", lines))
    assert step.status().state == "error"
    assert analyst.cell(step.table.grid, "age", "Use") == "never"
    analyst.click(step.offer, "Use their index as the outcome")
    analyst.click(step.checks, "Take them off the cost sheet")
    analyst.edit(step.table.grid, ["age"], "Use", "if worth it")
    assert [feature.name for feature in session.cohort.features] == ["falls", "pain", "age"]
    assert (session.cohort.target.index_above, step.offer.isVisible()) == (0.21, False)
    analyst.tick(analyst.outcome().index.grid, "pain")
    analyst.click(analyst.costs(), "Save the cost sheet…", analyst.folder / "saved.xlsx")
    saved = read_cost_sheet(analyst.folder / "saved.xlsx")
    assert [(row.cost, row.deficit) for row in saved.rows] == [(2, True), (3, False), (1, False)]


def test_a_wrong_file_leaves_the_sheet_alone(step, analyst, session):
    before = session.study
    analyst.click(step, "Load a cost sheet…", analyst.folder / "home.csv")
    assert "home.csv is not a cost sheet" in step.banner.text
    assert session.study is before


def test_our_own_survey_reprices_its_categories(step, analyst, session):
    analyst.edit(step.table.grid, ["age"], "Cost", "laboratory")
    survey = analyst.write("survey.csv", [["Laboratory", "Examination"], [3, 8], [4, 7], [9, 7]])
    analyst.menu(step, "Load our own survey ratings…", survey)
    assert rows(session)["age"].cost == 11 - 4
    analyst.menu(step, "Go back to the standard survey costs")
    assert rows(session)["age"].cost == 9


def test_a_check_is_cured_in_one_click_and_undone(step, analyst, session):
    assert analyst.cell(step.table.grid, "falls", "About") == "Not used: it is the outcome"
    analyst.click(step.checks, "Leave it out")
    assert rows(session)["falls"].use == "never"
    assert "it is the outcome" not in analyst.reads(step.checks)
    session.undo()
    analyst.wait()
    assert "it is the outcome" in analyst.reads(step.checks)


def test_typing_over_a_cell_completes_the_word_and_tab_keeps_it(step, analyst, session):
    grid = step.table.grid
    analyst.select(grid, "age", "pain", under="Cost")
    analyst.press(grid, Qt.Key.Key_E)
    analyst.press(grid.indexWidget(grid.currentIndex()), Qt.Key.Key_Tab)
    assert [rows(session)[name].category for name in ("age", "pain")] == ["examination"] * 2
