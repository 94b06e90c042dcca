"""Every kind of workbook that costscreen writes keeps to Excel's rules, whatever the headings."""

import csv
import io
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from openpyxl import load_workbook

from costscreen.cohort import CostRow, Costs, CostSheet, read_cost_sheet, write_cost_sheet
from costscreen.cohort.template import write_template
from costscreen.export import screen_records, write_results
from costscreen.export.folder import workbook_bytes
from costscreen.export.workbook import many, styles
from costscreen.records import Column
from tests.export.cards import random_card
from tests.export.excel_rules import check_formula, check_workbook
from tests.export.libreoffice import filled_workbook
from tests.made_up import (
    AWKWARD,
    FEATURES,
    awkward_test,
    choice_of,
    export_of,
    make_test,
    random_flowchart,
    random_people,
    random_staged,
    synthetic_run,
)

UNPRINTABLE = (
    Column("bell\x07 \uffff \ud83d", "number", label="line\n" * 300),
    Column("\U0001f600" * 20_000, "category", tuple(f"answer {n}" for n in range(300))),
)
KINDS = {
    "fixed list": (random_staged, {"stages": 1}),
    "staged test": (random_staged, {"stages": 4}),
    "score card": (random_staged, {"card": True}),
    "card": (random_card, {}),
    "flowchart": (random_flowchart, {}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_test_with_awkward_headings(kind):
    make_screen, options = KINDS[kind]
    test = awkward_test(make_screen, (*AWKWARD[:6], *UNPRINTABLE), **options)
    headings = check_workbook(filled_workbook(*choice_of(test), rows=3))[many.PASTE]
    asked = {test.features[item].name for item in test.screen.items}
    assert asked - set(headings) == asked & {column.name for column in UNPRINTABLE}


def test_a_whole_workbook_with_its_evidence_and_a_row_for_each_resident():
    run, choice = synthetic_run()
    with mock.patch.object(many, "capacity", lambda items: 120):
        content = workbook_bytes(run, choice)
    assert "Calibration" in check_workbook(content)
    book = load_workbook(io.BytesIO(content))
    first, *_, last = [cell.value for cell in book["Results"]["A"] if cell.data_type == "f"][1:]
    assert first.endswith("2") and last == f"{first[:-1]}121"


def test_a_long_test():
    features = tuple(replace(FEATURES[at % 3], name=f"item {at}") for at in range(300))
    screen = random_staged(np.random.default_rng(0), features=features, stages=8)
    test = make_test(screen, 0.5, features, Costs((1.5,) * 300))
    assert "Calculator" in check_workbook(filled_workbook(*choice_of(test), rows=2))


def test_a_test_too_wide_for_a_sheet_says_so_and_keeps_its_form():
    with mock.patch.object(styles, "_MOST_COLUMNS", 30):
        sheets = check_workbook(workbook_bytes(*choice_of(awkward_test(random_staged)), ()))
    assert "Paper form" in sheets and not {"Calculator", "Model", "Results"} & set(sheets)
    assert any("too large for Excel" in text for text in sheets["Specification"])


def test_results(tmp_path):
    test = awkward_test(random_staged)
    rows = export_of(test, random_people(np.random.default_rng(0), 3, test.features))
    rows[1][0], rows[2][0] = "_x0041_", "a\x07\uffff"
    with (tmp_path / "new.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    write_results(screen_records(test, tmp_path / "new.csv", "Resident"), tmp_path / "out.xlsx")
    assert "_x0041_" in check_workbook((tmp_path / "out.xlsx").read_bytes())["Results"]


def test_a_cost_sheet_comes_back_with_its_names(tmp_path):
    names = ("_x0041_x0042_", "_x005F_", "=1+1", "question " * 40 + "1")
    write_cost_sheet(CostSheet(tuple(map(CostRow, names))), tmp_path / "costs.xlsx")
    assert set(names) <= set(check_workbook((tmp_path / "costs.xlsx").read_bytes())["Costs"])
    assert read_cost_sheet(tmp_path / "costs.xlsx").features == names


def test_the_template(tmp_path):
    write_template(tmp_path / "template.xlsx")
    assert "Facility" in check_workbook((tmp_path / "template.xlsx").read_bytes())["Residents"]


@pytest.mark.parametrize(
    "formula",
    [
        "MAX(($A1:$C1>0)*2)",
        "SUMPRODUCT(IF($A1:$C1>0,1,0))",
        'TEXTJOIN(",",TRUE,$A1)',
        f'"{"a" * 256}"',
        f"SUM({','.join('1' * 256)})",
        "ABS(" * 65 + "1" + ")" * 65,
        "Gone!$A1",
    ],
    ids=range(7),
)
def test_the_rules_catch_what_only_excel_would(formula):
    with pytest.raises(AssertionError):
        check_formula(formula, is_array=False)
