import numpy as np
import pytest
from numpy.testing import assert_array_equal

from costscreen.common.errors import InputError
from costscreen.records import AgeFromBirth, Column, code_answer, code_like, read_records

NAN = np.nan
FALLS = Column("falls", "yes_no", ("no", "yes"))
PAIN = Column("pain", "yes_no", ("no", "yes"))
AGE = Column("age", "number")
RATING = Column("Q1", "ordered", ("A", "B", "C"))


@pytest.mark.parametrize("cells", ["1,0", "Yes,no", "TRUE,FALSE", "x,", "1.0,0.0", "Y,N", "T,F"])
@pytest.mark.parametrize("saved_from", ["0,1", "No,Yes", ",x", "Negative,Positive"])
def test_yes_no_is_read_however_either_file_spelled_it(read_column, saved_from, cells):
    saved = read_column(saved_from.split(",")).column("item")
    assert list(code_like(read_column(cells.split(",")), [saved]).values[:, 0]) == [1, 0]


def test_a_row_for_each_row_in_the_saved_column_order(csv_file):
    coded = code_like(csv_file("ID;q1; Age \n007;c;80,5\n008;;\n009;Unknown;?\n"), [AGE, RATING])
    assert_array_equal(coded.values, [[80.5, 2], [NAN, NAN], [NAN, NAN]])
    assert coded.unknown.tolist() == [[False, False], [False, False], [False, True]]
    assert list(coded.records.text("id")) == ["007", "008", "009"]
    assert coded.warnings == ()


def test_each_row_is_coded_the_same_alone_as_in_the_whole_file(data, csv_file):
    path = data / "residents" / "rccsu2018.csv"
    records = read_records(path)
    columns = [column for column in records.columns if column.kind != "identifier"]
    whole = np.column_stack([records.values(column.name) for column in columns])
    assert_array_equal(code_like(path, columns).values, whole)
    headings, *lines = path.read_text().splitlines()
    for row in range(0, 904, 90):
        alone = code_like(csv_file(f"{headings}\n{lines[row]}\n"), columns)
        assert_array_equal(alone.values[0], whole[row])


def test_missing_columns_are_named_or_read_as_blank(csv_file):
    path = csv_file("fall,age\n1,80\n")
    with pytest.raises(InputError, match=r'"falls" \(is it "fall"\?\), "Q1"'):
        code_like(path, [FALLS, AGE, RATING])
    coded = code_like(path, [FALLS, AGE], part_filled=True)
    assert_array_equal(coded.values, [[NAN, 80]])
    assert "lacks falls" in coded.warnings[0]


@pytest.mark.parametrize("cell", ["eighty", "850"])
def test_a_bad_number_is_marked_and_its_row_is_named(csv_file, cell):
    coded = code_like(csv_file(f"id,age\nA,80\nB,{cell}\n"), [AGE])
    assert coded.unreadable[:, 0].tolist() == [False, True]
    assert "first row 3" in coded.warnings[0]


def test_an_unseen_answer_is_reported_once(csv_file):
    coded = code_like(csv_file("id,Q1\n1,A\n2,E\n3,E\n"), [RATING])
    assert_array_equal(coded.values[:, 0], [0, NAN, NAN])
    [warning] = coded.warnings
    assert "2 rows, first row 3" in warning


def test_female_is_not_false(csv_file):
    assert np.isnan(code_like(csv_file("id,falls\n1,F\n2,M\n"), [FALLS]).values).all()


def test_ticks(csv_file):
    path = csv_file("id,falls,pain\nA,x,\nB,,\n")
    finished = code_like(path, [FALLS, PAIN])
    assert_array_equal(finished.values, [[1, 0], [0, 0]])
    assert "falls, pain" in finished.warnings[0]
    unfinished = code_like(path, [FALLS, PAIN], part_filled=True)
    assert_array_equal(unfinished.values, [[1, NAN], [NAN, NAN]])
    assert unfinished.warnings == ()


def test_age_is_worked_out_again_from_the_date_of_birth(read, csv_file):
    saved = read("DOB,Seen\n1940-05-01,2020-05-01\n", age=AgeFromBirth("DOB", "Seen")).column("Age")
    assert code_like(csv_file("Seen,DOB\n2024-01-01,1930-01-02\n"), [saved]).values == [[93]]


def test_one_typed_answer():
    assert code_answer(FALLS, " Y ") == 1
    assert code_answer(RATING, "b") == 1
    assert code_answer(Column("class", "category", ("1.0", "2.5")), "1") == 0
    assert code_answer(AGE, "80,5") == code_answer(AGE, "80.500") == 80.5
    assert np.isnan([code_answer(AGE, ""), code_answer(FALLS, "Unknown")]).all()
    with pytest.raises(InputError, match=r"not one of the answers \(A, B, C\)"):
        code_answer(RATING, "E")


def test_many_missing_columns_are_counted_and_few_named(csv_file):
    columns = [Column(f"item {at}", "number") for at in range(35)]
    with pytest.raises(InputError, match=r'lacks 35 columns .* "item 4" and 30 more\.'):
        code_like(csv_file("id,age\nA,80\n"), columns)
