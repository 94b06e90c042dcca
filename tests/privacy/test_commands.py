"""A whole study on the command line, watched."""

import csv
import io
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pytest

import costscreen
from costscreen.cli import main
from costscreen.methods.registry import METHODS
from costscreen.records import ImportPlan, RowFilter, Source
from costscreen.study import load_records, open_study
from tests.privacy import planted
from tests.privacy.planted import BAD_CELL, FORMULA, MARKUP, NUMBER, leaks, markers_in, texts_in
from tests.privacy.watching import watching

LISTS = ("list.csv", "list.xlsx", "next.csv", "icare.csv")
QUESTION = ["--costs", "costs.csv", "--outcome", "State", "--positive", "=frail"]
READING = ["--id", "Resident ID", "--missing", BAD_CELL]
QUICK = ["--effort=quick", "--folds=2", "--budget=4"]
DESIGN = ["design", "records.csv", *QUESTION, *READING, "--facility=Home", *QUICK]
CHECK = ["check", "one/screen.json", "records.csv", *READING, "--missing", planted.RARE_STATE]
FILTERS = [
    *("--filter", f"Resident ID is not {NUMBER}0010|{NUMBER}0011"),
    *("--filter", f"Name is not {planted.planted_records().Name[12]}"),
    *("--filter", f"Wing is not {planted.FILTERED_WING}"),
]
EVERY_METHOD = [f"--method={name}" for name, method in METHODS.items() if not method.reference]
COMMANDS = {
    "design": [
        *(*DESIGN, *FILTERS, *EVERY_METHOD, "--join=kin.csv"),
        *("--out=all", "--save-study=all.costscreen"),
    ],
    "staged": [*DESIGN, *FILTERS, "--method=staged", "--out=one", "--save-study=one.costscreen"],
    "network": [*DESIGN, "--method=fact", "--no-references", "--out=network"],
    "run": ["run", "one.costscreen", "--out=again"],
    "export": ["export", "all.costscreen", "--out=exported"],
    "apply": ["apply", "one/screen.json", "records.csv", *READING, "--out=list.csv"],
    "to Excel": ["apply", "network/acquirer.json", "records.csv", *READING, "--out=list.xlsx"],
    "no number": ["apply", "one/screen.json", "records.csv", *READING[2:], "--out=plain.xlsx"],
    "check": [*CHECK, *FILTERS, "--out=check.pdf"],
    "in Excel": [*CHECK, "--out=check.xlsx"],
    "next": ["recommend", "one/screen.json", "records.csv", *READING, "--out=next.csv"],
    "icare": ["recommend", "records.csv", "records.csv", *QUESTION, *READING, "--out=icare.csv"],
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, printed = tmp_path_factory.mktemp("commands"), {}
    planted.write_inputs(folder)
    with pytest.MonkeyPatch.context() as patch, watching() as watch:
        patch.chdir(folder)
        patch.setenv("COSTSCREEN_HOME", str(folder / "home"))
        for name, arguments in COMMANDS.items():
            console = io.StringIO()
            with redirect_stdout(console), redirect_stderr(console):
                status = main(arguments)
            printed[name] = console.getvalue()
            assert status == 0, printed[name]
    return SimpleNamespace(folder=folder, printed=printed, watch=watch, files=watch.files())


def test_nothing_touches_the_network(study):
    assert study.watch.network == []


def test_the_console_names_nobody(study):
    assert "Resident ID is not on a list" in study.printed["design"]
    assert "Any other answer" in study.printed["design"]
    assert leaks((name, text.encode()) for name, text in study.printed.items()) == {}


def test_only_the_lists_that_were_asked_for_name_anyone(study):
    names = {path.name for path, _ in study.files}
    assert {"all.costscreen", "screen.xlsx", "report.pdf", "acquirer.json", *LISTS} <= names
    assert leaks((path, content) for path, content in study.files if path.name not in LISTS) == {}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_carries_the_number_and_no_name(study, name):
    expected = set(planted.planted_records()["Resident ID"])
    assert markers_in((study.folder / name).read_bytes()) == expected


def test_a_study_without_the_names_still_leaves_the_same_people_out(study):
    records = load_records(open_study(study.folder / "one.costscreen").inputs.plan)
    assert len(records) == planted.PEOPLE - 4
    assert records.bad_cell_count("Weight") == 0
    figures = ((study.folder / name / "curve.csv").read_text("utf-8") for name in ("one", "again"))
    assert len(set(figures)) == 1


def test_the_api_names_nobody_by_a_short_number(tmp_path):
    frame = planted.planted_records().drop(index=3)[[FORMULA, MARKUP, "State"]]
    frame.assign(Code=frame.index // 5 + 600).to_csv(tmp_path / "records.csv", index=False)
    plan = ImportPlan(
        Source(str(tmp_path / "records.csv")), filters=(RowFilter("Code", "is not", ("617",)),)
    )
    costs = pd.DataFrame({"feature": [FORMULA, MARKUP], "cost": 1})
    quick = {"methods": "greedy", "folds": 2, "references": False}
    designed = costscreen.design(
        plan, costs, outcome="State", positive="=frail", id_column="Code", **quick
    )
    assert "Rows left out: 5. Fails the filter: Code is not on a list." in designed.notes


def test_headings_and_answers_stay_text_in_workbooks(study):
    texts = set()
    for name in ("one/screen.xlsx", "list.xlsx"):
        content = io.BytesIO((study.folder / name).read_bytes())
        for sheet in openpyxl.load_workbook(content, read_only=True):
            cells = [cell for row in sheet.iter_rows(max_row=200) for cell in row]
            formulas = {str(cell.value) for cell in cells if cell.data_type == "f"}
            assert not [f for f in formulas if f.startswith((FORMULA, "=2+2", "=3+3", "=frail"))]
            texts |= {cell.value for cell in cells if cell.data_type == "s"}
    assert {FORMULA, MARKUP, *planted.WINGS} <= texts


def test_headings_and_answers_stay_text_in_the_report(study):
    text = "".join(texts_in((study.folder / "one" / "report.pdf").read_bytes())[2:])
    assert all(typed in text for typed in (FORMULA, MARKUP, "<i>East</i>", "<u>Elm</u>"))
    assert "Grip" not in text.replace(MARKUP, "")


def test_no_cell_of_a_csv_file_runs_as_a_formula(study):
    written = [content for path, content in study.files if path.suffix == ".csv"]
    rows = (row for each in written for row in csv.reader(each.decode("utf-8-sig").splitlines()))
    cells = {cell for row in rows for cell in row}
    assert [cell for cell in cells if FORMULA in cell]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
