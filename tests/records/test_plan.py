"""Joins, ages, filters and the latest appraisal."""

import msgspec
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from costscreen.common.errors import InputError
from costscreen.records import (
    AgeFromBirth,
    Column,
    ImportPlan,
    Join,
    KeepLatest,
    RowFilter,
    Source,
    code_like,
    prepare_records,
    read_records,
    read_tables,
)

NAN = np.nan
APPRAISALS = """Resident ID,DOB,Appraised,Q1,Sex
0071,29/02/1944,28/02/2019,A,F
0072,15/06/1930,15/06/2020,B,M
0071,29/02/1944,01/03/2021,D,F
0073,01/01/1950,13/05/2020,C,F
0074,,13/05/2020,A,M
"""


@pytest.fixture
def join(csv_file):
    def make(text, **choices):
        return (Join(Source(str(csv_file(text, "notes.csv"))), "Resident ID", "MRN", **choices),)

    return make


def test_age_is_in_whole_years_at_a_column_or_a_date(read):
    def ages(at):
        return read(APPRAISALS, age=AgeFromBirth("dob", at)).values("Age")

    assert_array_equal(ages("Appraised"), [74, 90, 77, 70, NAN])
    assert_array_equal(ages("2020-06-14"), [76, 89, 76, 70, NAN])
    with pytest.raises(InputError, match="not a column of dates"):
        ages("Q1")


def test_every_row_left_out_is_counted(read):
    records = read(
        APPRAISALS,
        age=AgeFromBirth("DOB", "2021-01-01"),
        filters=(RowFilter("Age", "at least", ("75",)),),
        latest=KeepLatest("Resident ID", "Appraised"),
    )
    assert list(records.row_numbers) == [3, 4]
    assert list(records.text("Q1")) == ["B", "D"]
    assert records.rows_read == 5
    assert records.left_out == (
        ("Age is blank", 1),
        ("Fails the filter: Age at least 75", 1),
        ("An earlier row of the same resident", 1),
    )


@pytest.mark.parametrize(
    ("row_filter", "rows"),
    [
        (RowFilter("Q1", "above", ("b",)), [4, 5]),
        (RowFilter("Q1", "is", ("A", "B")), [2, 3, 6]),
        (RowFilter("Sex", "is not", ("female",)), [3, 6]),
        (RowFilter("Appraised", "below", ("2020-06-01",)), [2, 5, 6]),
        (RowFilter("DOB", "is not blank"), [2, 3, 4, 5]),
        (RowFilter("Resident ID", "is not", ("0071",)), [3, 5, 6]),
    ],
)
def test_filters(read, row_filter, rows):
    assert list(read(APPRAISALS, filters=(row_filter,)).row_numbers) == rows


@pytest.mark.parametrize(
    ("row_filter", "message"),
    [
        (RowFilter("Q1", "above", ("D",)), "No rows"),
        (RowFilter("Q1", "is", ("Z",)), "not one of the answers"),
        (RowFilter("Sex", "above", ("F",)), "no order"),
        (RowFilter("Q1", "above"), "needs one value"),
        (RowFilter("Q1", "is", ("",)), "needs one value"),
    ],
)
def test_filters_that_cannot_work(read, row_filter, message):
    with pytest.raises(InputError, match=message):
        read(APPRAISALS, filters=(row_filter,))


def test_a_bad_cell_in_a_row_left_out_no_longer_blocks(read):
    records = read("age,kg\n70,6o\n80,61\n81,62\n", filters=(RowFilter("age", "above", ("75",)),))
    assert list(records.values("kg")) == [61, 62]


def test_latest_reports_ties_and_keeps_rows_without_a_number(read):
    text = "id,date,x\nA,2020-01-01,5\nA,2020-01-01,6\nA,,7\n,2020-01-01,8\n,2021-01-01,9\n"
    records = read(text, latest=KeepLatest("id", "date"))
    assert list(records.values("x")) == [6, 8, 9]
    assert "further down was kept: row 3" in records.notes[0]


def test_join_reports_who_did_not_match(read, join):
    joins = join("MRN,Falls,Sex,kg\n72,x,M,6o\n99,x,F,50\n71,,F,61\n")
    records = read(APPRAISALS, joins=joins)
    # A resident with no notes has not been found free of falls.
    assert_array_equal(records.values("Falls"), [0, 1, 0, NAN, NAN])
    assert list(records.text("Sex (notes.csv)")) == ["F", "M", "F", "", ""]
    assert [(side.rows, side.residents) for side in records.unmatched] == [
        ((5, 6), ("0073", "0074")),
        ((3,), ("99",)),
    ]
    assert not any("0073" in note for note in records.notes)
    with pytest.raises(InputError, match=r"notes\.csv, row 2"):
        records.values("kg")
    recoded = code_like(records, [records.column("Falls")])
    assert_array_equal(recoded.values[:, 0], records.values("Falls"))


def test_join_can_leave_out_the_unmatched(read, join):
    records = read(APPRAISALS, joins=join("MRN,kg\n72,60\n", keep_unmatched=False))
    assert records.left_out == (("Not in notes.csv", 4),)


def test_join_keeps_zeros_that_tell_residents_apart(read, join):
    records = read("Resident ID,a\n07,5\n7,6\n,7\n", joins=join("MRN,kg\n7,60\n07,70\n,80\n"))
    assert_array_equal(records.values("kg"), [70, 60, NAN])


def test_join_never_picks_among_rows_that_differ(read, join):
    text = "MRN,Seen,kg\n72,2021-01-01,60\n72,2020-01-01,70\n"
    with pytest.raises(InputError, match=r"notes\.csv, rows 2 and 3"):
        read(APPRAISALS, joins=join(text))
    assert read(APPRAISALS, joins=join(text, latest_by="Seen")).values("kg")[1] == 60
    with pytest.raises(InputError, match="matches"):
        read(APPRAISALS, joins=join("MRN,kg\n5,60\n"))


def test_join_a_list_with_a_row_for_each_deficit(read, join):
    text = "MRN,Deficit\n71,Falls\n71,Anaemia\n72,falls\n73,None\n"
    records = read(APPRAISALS, joins=join(text, listed_in="Deficit"))
    assert_array_equal(records.values("Falls"), [1, 1, 1, 0, NAN])
    assert_array_equal(records.values("Anaemia"), [1, 0, 1, 0, NAN])
    assert "None" not in records


def test_a_saved_plan_runs_again_and_editing_it_needs_no_disk(csv_file, join):
    path = csv_file(APPRAISALS)
    plan = ImportPlan(
        Source(str(path), date_order="day_first"),
        (Column("kg", "ordered"),),
        join("MRN,kg\n72,60\n71,50\n"),
        AgeFromBirth("DOB", "Appraised"),
        (RowFilter("Sex", "is", ("F",)),),
        KeepLatest("Resident ID", "Appraised"),
    )
    assert msgspec.json.decode(msgspec.json.encode(plan), type=ImportPlan) == plan
    tables, before = read_tables(plan), read_records(plan)
    join("MRN,kg\n72,61\n71,50\n")
    assert read_records(plan).fingerprint != before.fingerprint
    path.unlink()
    after = prepare_records(tables, plan)
    assert (after.columns, after.fingerprint) == (before.columns, before.fingerprint)
    assert after.column("kg").levels == ("50", "60")
