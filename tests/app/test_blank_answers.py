"""A blank that is an answer, from the cost sheet to the window's form, the workbook and `apply`."""

import csv

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

import costscreen
from costscreen.app.steps.screen.form import AnswerForm
from costscreen.cohort import read_cost_sheet, write_cost_sheet
from costscreen.common.errors import InputError
from costscreen.export import screen_records
from costscreen.screening.screen_file import load_saved_screen
from costscreen.screens import Result, administer
from tests.export.excel_rules import check_workbook
from tests.export.libreoffice import filled_workbook, recalculate
from tests.export.test_calculators import assert_same
from tests.made_up import choice_of

ANSWERS = {
    "pas": [str(n) for n in range(22)],
    "wound": ["Mild", "Moderate", "Severe"],
    "hoist": ["No", "Yes"],
    "diet": ["Soft", "Tube", "Puree"],
}
NAMED = {"pas": "Not needed", "wound": "No wound", "hoist": "Not needed", "diet": "Not applicable"}
COSTS = (
    "feature,cost,use,blank_means\n"
    "pas,1,always,yes\nwound,1,always,No wound\nhoist,1,always,Yes\ndiet,1,always,Not applicable\n"
)
# All blank; all named; all unknown; then mixtures.
NEW = [
    ["", "", "", ""],
    list(NAMED.values()),
    ["Unknown"] * 4,
    ["0", "Mild", "No", "Soft"],
    ["", "Severe", "Yes", "Unknown"],
    ["17", "", "Yes", ""],
    ["Unknown", "", "Unknown", "Tube"],
]


def synthetic_records(seed, blank=0.4, people=600):
    """Only whether each item was needed bears on the outcome."""
    rng = np.random.default_rng(seed)
    needed = rng.random((people, 4)) > blank
    table = pd.DataFrame({name: rng.choice(each, people) for name, each in ANSWERS.items()})
    frail = needed.sum(axis=1) + rng.normal(0, 0.4, people) > 2.5
    return table.where(needed, "").assign(frail=frail * 1, resident_id=range(people))


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["id", *ANSWERS], *([n, *row] for n, row in enumerate(rows))])
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blanks")
    synthetic_records(0).to_csv(folder / "records.csv", index=False)
    (folder / "costs.csv").write_text(COSTS)
    costscreen.design(
        folder / "records.csv",
        folder / "costs.csv",
        outcome="frail",
        methods="staged",
        effort="quick",
        references=False,
        out=folder,
    )
    return folder


@pytest.fixture(scope="module")
def test(folder):
    return load_saved_screen(folder / "screen.json").test


@pytest.fixture(scope="module")
def applied(folder, test):
    return screen_records(test, write(folder / "new.csv", NEW), "id").results


def test_apply_scores_the_answer_and_tells_it_from_unknown(test, applied):
    assert [column.kind for column in test.features] == ["number", "ordered", "yes_no", "category"]
    expected = [Result.NEGATIVE, Result.NEGATIVE, Result.INCOMPLETE, Result.POSITIVE]
    assert applied.result[:4].tolist() == expected
    assert applied.risk[0] == applied.risk[1] < 0.05 and applied.cost[0] == 4


def test_in_a_part_filled_file_only_the_name_is_the_answer(folder, test, applied):
    results = screen_records(test, folder / "new.csv", "id", part_filled=True).results
    assert results.result[0] == Result.WAITING and results.risk[1] == applied.risk[0]


def test_an_empty_column_is_not_taken_for_unticked_boxes(test, applied, tmp_path):
    screened = screen_records(test, write(tmp_path / "new.csv", NEW[:1] * 6), "id")
    assert screened.results.risk.tolist() == [applied.risk[0]] * 6
    assert any("Nobody" in warning for warning in screened.warnings)


def test_a_tick_box_gains_no_second_answer_for_its_blank():
    ill = np.arange(200) % 3 == 0
    frame = pd.DataFrame({"aid": np.where(ill ^ (np.arange(200) % 7 == 0), "Yes", ""), "ill": ill})
    costs = pd.DataFrame({"feature": ["aid"], "cost": 1, "blank_means": "No aid"})
    options = {"methods": ["card"], "references": False, "accept_suggestions": True}
    test = costscreen.design(frame.assign(id=range(200)), costs, outcome="ill", **options).test
    [item] = test.screen.form(test).rounds[0].items
    assert [each.answer for each in item.answers][:-1] == ["No", "Yes"]


def test_the_workbook_agrees(test, applied, tmp_path):
    def book(rows, typed):
        answers = [typed[item] for item in test.screen.items]
        pasted = [[*ANSWERS, "id"], *([*row, "R"] for row in rows)]
        return filled_workbook(*choice_of(test), pasted, answers, 10)

    books = recalculate({"new": book(NEW, NEW[1]), "empty": book(NEW[:1], NEW[0])}, tmp_path)
    assert_same(books["new"].results, test, applied)
    assert books["new"].calculator["risk"] == pytest.approx(applied.risk[0])
    assert books["empty"].calculator["statuses"] == ["Check now"] * 4
    assert (
        f'counts as "{test.features[test.screen.items[0]].blank_answer}"' in books["empty"].summary
    )


@pytest.mark.parametrize("person", range(1, len(NEW)))
def test_the_windows_form_offers_the_answer_and_agrees(qtbot, test, applied, person):
    qtbot.addWidget(window := QWidget())
    form = AnswerForm(window)
    form.setParent(window)
    form.set_features(test.features)
    form.arrange([], range(4), [])
    for at, (text, name) in enumerate(zip(NEW[person], NAMED.values(), strict=True)):
        editor = form.rows[at].editor
        if text.isdigit():
            qtbot.keyClicks(editor, text)
            qtbot.keyClick(editor, Qt.Key.Key_Return)
        else:
            for _ in range(editor.findText(text or name)):
                qtbot.keyClick(editor, Qt.Key.Key_Down)
    values, unanswered = form.answers()
    assert not unanswered.any()
    assert administer(test, values[None]).risk[0] == applied.risk[person]
    form.fill(values, unanswered, range(4))
    shown = [form.rows[at].editor.currentText() for at in range(4)]
    assert shown == [text or name for text, name in zip(NEW[person], NAMED.values(), strict=True)]


def test_the_exports_name_the_answer_and_never_show_its_code(folder):
    sheets = check_workbook((folder / "screen.xlsx").read_bytes())
    for name in ("Calculator", "Paper form", "People"):
        said = " ".join(sheets[name]).replace("\u00a0", " ")
        assert all(answer in said for answer in NAMED.values())
        assert "e+09" not in said and "1000000000" not in said.replace(",", "")
    assert "Missing data" not in sheets["People"]


def test_a_check_sees_the_answer_drift(folder, tmp_path):
    synthetic_records(1, blank=0.15).to_csv(tmp_path / "later.csv", index=False)
    checked = costscreen.check(folder / "screen.json", tmp_path / "later.csv")
    rows = checked.sections[1].blocks[0].rows
    assert {row[:3] for row in rows} == {(item, "Yes", name) for item, name in NAMED.items()}


def test_the_cost_sheet_keeps_the_answer_and_has_the_column_only_where_it_is_used(folder, tmp_path):
    sheet, path = read_cost_sheet(folder / "costs.csv"), tmp_path / "costs.csv"
    write_cost_sheet(sheet, path)
    assert {row.feature: row.blank_answer for row in read_cost_sheet(path).rows} == NAMED
    write_cost_sheet(sheet.with_blank_answer(NAMED, "no"), path)
    assert "blank" not in path.read_text()


@pytest.mark.parametrize(
    ("heading", "text", "words"),
    [("blank_means", "0", 'row 2, column "blank_means"'), ("blank_mean", "yes", "Keep one column")],
)
def test_a_doubtful_cost_sheet_is_refused(tmp_path, heading, text, words):
    (tmp_path / "costs.csv").write_text(f"feature,cost,{heading}\npas,1,{text}\n")
    with pytest.raises(InputError, match=words):
        read_cost_sheet(tmp_path / "costs.csv")
