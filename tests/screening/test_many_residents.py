import csv

import numpy as np
import openpyxl
import pytest

from costscreen.common.errors import InputError
from costscreen.export import screen_records, write_results
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screens import Stage, StagedScore
from tests.made_up import make_test

# Ask "=1+1", stop if it is "a*", and otherwise ask about falls and pain, which open the notes.
TEST = make_test(
    StagedScore(
        (Term(3, "is", 1), Term(1, "is", 1)),
        (
            Stage((3,), 0, (2.0, 0.0), Calibration(), stop_above=2),
            Stage((5, 1), -1, (2.0, 2.0), Calibration()),
        ),
    )
)
RECORDS = """=Name,PAIN,Falls,=1+1
=cmd(),no,no,a*
007,no,yes,1-2
-5,no,no,1-2
Zo\u00eb,,Unknown,1-2
@x,,,Unknown
"""


@pytest.fixture
def records(tmp_path):
    (tmp_path / "new.csv").write_text(RECORDS, encoding="utf-8")
    return tmp_path / "new.csv"


def test_a_row_for_each_row_with_only_the_columns_that_the_test_needs(records, tmp_path):
    screened = screen_records(TEST, records, id_column="=name")
    write_results(screened, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        headings, *rows = csv.reader(file)
    ids, results, risks, costs, asked, _ = zip(*rows, strict=True)
    assert headings == ["'=Name", "result", "risk", "cost", "asked", "row"]
    assert ids == ("'=cmd()", "007", "-5", "Zo\u00eb", "'@x")
    assert results == ("positive", "positive", "negative", "incomplete", "incomplete")
    assert list(map(float, risks[:3])) == pytest.approx(1 / (1 + np.exp([-2, -1, 1])))
    assert costs == ("0.2", *["5.2"] * 4)
    assert asked[:2] == ("'=1+1", "'=1+1;falls;pain")


def test_in_a_part_filled_file_a_blank_waits_and_unknown_does_not(records):
    table = screen_records(TEST, records, part_filled=True).columns
    assert table["result"][2:] == ["negative", "waiting", "waiting"]
    assert table["next"][2:] == ["", "pain", "falls;pain"]
    assert table["risk"][3:] == [None, None]


def test_a_workbook_of_results_holds_the_same_values_and_no_formula(records, tmp_path):
    screened = screen_records(TEST, records, "=Name", part_filled=True)
    write_results(screened, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    table = {head.value: [cell.value for cell in cells] for head, *cells in sheet.columns}
    assert table == {k: [v if v != "" else None for v in c] for k, c in screened.columns.items()}
    assert all(cell.data_type != "f" for row in sheet.rows for cell in row)


def test_a_missing_column_or_id_or_a_wrong_ending_is_named(records, tmp_path):
    with pytest.raises(InputError, match='no column "number"'):
        screen_records(TEST, records, "number")
    with pytest.raises(InputError, match=r"\.csv or \.xlsx"):
        write_results(screen_records(TEST, records), tmp_path / "screen.json")
    records.write_text(RECORDS.replace("PAIN", "ache"), encoding="utf-8")
    with pytest.raises(InputError, match='"pain"'):
        screen_records(TEST, records)


def test_a_test_that_asks_nothing_still_gives_a_row_each(records):
    test = make_test(StagedScore((), (Stage((), 1, (), Calibration()),)))
    assert screen_records(test, records).columns["result"] == ["positive"] * 5
