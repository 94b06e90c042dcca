import csv
import io
from dataclasses import dataclass, replace

import numpy as np
import openpyxl
import pytest

from costscreen.common.errors import InputError
from costscreen.export import load_saved_screen
from costscreen.export.folder import export_choice, workbook_bytes
from costscreen.export.workbook import many
from costscreen.models.calibration import Calibration
from costscreen.screening import screen_file
from costscreen.screens import Flowchart, Node, Screen, Stage, StagedScore
from tests.made_up import choice_of, make_test, random_staged, synthetic_run

FOR_READING = ("Specification", "Paste records", "Paper form", "Curve", "About", "Model")


@pytest.fixture(autouse=True)
def few_rows(monkeypatch):
    monkeypatch.setattr(many, "capacity", lambda items: 3)


@dataclass(frozen=True)
class Constant(Screen):
    chance: float

    @property
    def items(self):
        return ()

    def next_items(self, known):
        return known.asked

    def risk(self, known):
        return np.full(len(known.asked), self.chance)


def test_the_three_files_describe_the_chosen_test(tmp_path):
    run, choice = synthetic_run()
    paths = export_choice(run, choice, tmp_path / "new")
    assert [path.name for path in paths] == [
        "curve.csv",
        "screen.json",
        "screen.xlsx",
        "report.pdf",
    ]
    rows = list(csv.DictReader(paths[0].read_text(encoding="ascii").splitlines()))
    assert list(rows[0])[:6] == [
        "method",
        "mean_cost",
        "sensitivity",
        "specificity",
        "auc",
        "chosen",
    ]
    assert len(rows) == sum(len(curve.points) for curve in run.curves)
    [chosen] = [row for row in rows if row["chosen"] == "True"]
    assert [row for row in rows if row["corrected_auc"]] == [chosen]
    raw, fair = (each.figures.table.sensitivity.value for each in (choice.point, choice))
    assert fair < raw
    assert float(chosen["sensitivity"]) == pytest.approx(raw, abs=1e-6)
    assert float(chosen["corrected_sensitivity"]) == pytest.approx(fair, abs=1e-6)
    assert load_saved_screen(paths[1]).test.screen == choice.test.screen
    assert tmp_path.name not in paths[1].read_text()
    specification = openpyxl.load_workbook(paths[2])["Specification"]
    shown = {cell.value for row in specification.rows for cell in row}
    assert f"{fair:.1%}" in shown


def test_a_network_is_saved_beside_its_distilled_test_and_never_left_stale(tmp_path, monkeypatch):
    monkeypatch.setitem(screen_file.KINDS, "constant", Constant)
    run, choice = synthetic_run()
    source = replace(choice.point, test=make_test(Constant(0.25)))
    export_choice(run, replace(choice, original=(choice.curve, source)), tmp_path)
    network = load_saved_screen(tmp_path / "acquirer.json")
    assert network.test.screen == Constant(0.25)
    assert not network.evidence.corrected
    assert load_saved_screen(tmp_path / "screen.json").evidence.original.figures == source.figures
    export_choice(run, choice, tmp_path)
    assert not (tmp_path / "acquirer.json").exists()


def test_nothing_changes_while_the_workbook_is_open(tmp_path):
    names = ("acquirer.json", "curve.csv", "screen.xlsx", "~$screen.xlsx")
    for name in names:
        (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match="open in Excel"):
        export_choice(*synthetic_run(), tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(
        names, "old"
    )


def opened(screen):
    return openpyxl.load_workbook(io.BytesIO(workbook_bytes(*choice_of(make_test(screen)), ())))


def test_sheets_for_reading_hold_values():
    book = opened(random_staged(np.random.default_rng(0), stages=3))
    formulas = {
        sheet.title: [
            getattr(cell.value, "text", cell.value)
            for row in sheet.rows
            for cell in row
            if cell.data_type == "f"
        ]
        for sheet in book
    }
    assert not any(formulas[name] for name in FOR_READING)
    assert "=1+1" in [cell.value for cell in book["Calculator"]["B"]]
    assert len(book["Curve"]._charts) == 2
    assert book["Specification"].page_setup.fitToHeight == 1


def test_every_answer_has_a_drop_down_with_a_way_to_say_unknown():
    screen = StagedScore((), (Stage((0, 1, 3), 0, (), Calibration()),))
    book = opened(screen)
    rules = book["Calculator"].data_validations.dataValidation
    sources = [next(book.defined_names[each.formula1].destinations) for each in rules]
    choices = [[cell.value for cell in book[sheet][cells][0]] for sheet, cells in sources]
    assert choices == [
        ["Unknown"],
        ["No", "Yes", "Unknown"],
        ["=2+2", "a*", "Unknown", "1-2", "Unobtainable"],
    ]


def test_a_test_that_asks_nothing_has_no_calculator_and_says_so():
    book = opened(Flowchart((Node(0.9),)))
    assert book.sheetnames == ["Specification", "Curve", "About"]
    sentences = [cell.value for cell in book["Specification"]["A"]]
    assert "It asks nothing, so everyone is likely frail." in sentences
