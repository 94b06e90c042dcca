import random

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from costscreen.common.errors import InputError
from costscreen.records import Column, read_records

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0", "1", "1.0", ""], [0, 1, 1, NAN]),
        (["Yes", "n", " TRUE", "y", "False", "x", "?"], [1, 0, 1, 1, 0, 1, NAN]),
        (["x", "", "X", "Unknown"], [1, 0, 1, NAN]),
        (["Yes", "", "yes"], [1, NAN, 1]),
        (["Positive", "negative", "MISSING"], [1, 0, NAN]),
    ],
)
def test_yes_no(read_column, cells, values):
    records = read_column(cells)
    assert records.column("item").kind == "yes_no"
    assert_array_equal(records.values("item"), values)


@pytest.mark.parametrize(
    "levels",
    [
        ("A", "B", "D"),
        ("Nil", "Low", "Medium", "High"),
        ("N", "L", "M", "H"),
        ("None", "Some", "A lot"),
        ("No", "Sometimes", "Yes"),
        ("0", "1-2", "3-4", "9-10", "More than 10"),
        ("0", "1", "2", "3+"),
        ("Under 1 year", "1 to 3 years", "3 years or more"),
        ("Independent", "Supervision", "Physical assistance"),
        ("Fit", "Mild frailty", "Moderate frailty", "Severe frailty"),
        ("Stage 1", "Stage 2", "Stage 4"),
    ],
)
def test_scales_are_ordered_whatever_the_row_order_or_case(read_column, levels):
    rng = random.Random(0)
    for case in (str, str.upper, str.lower):
        cells = [*map(case, levels), *levels, *levels, "N/A"]
        rng.shuffle(cells)
        assert read_column(cells).column("item") == Column(
            "item", "ordered", levels, missing_codes=("N/A",)
        )


@pytest.mark.parametrize(
    "levels",
    [("F", "M"), ("Home 2", "Home 10"), ("Frame", "None", "Stick"), ("EU", "NA"), ("A", "AB", "O")],
)
def test_categories(read_column, levels):
    assert read_column(levels[::-1] * 3).column("item") == Column("item", "category", levels)


def test_a_long_tail_of_rare_answers_is_still_a_category(read_column):
    cells = ["Australia"] * 50 + ["Italy", "Greece", "China", "Malta", "India", "Fiji"]
    assert read_column(cells).column("item").kind == "category"


@pytest.mark.parametrize(
    "heading", ["ResidentID", "UR No.", "Resident #", "Surname", "name", "MRN", "Room", "Postcode"]
)
def test_identifiers_by_heading(read_column, heading):
    assert read_column(["2031", "2031", "4170"], heading).column(heading).kind == "identifier"


@pytest.mark.parametrize("heading", ["thyroid", "Number of falls", "No. of medicines", "Telephone"])
def test_headings_that_only_resemble_identifiers(read_column, heading):
    assert read_column("012012", heading).column(heading).kind == "number"


@pytest.mark.parametrize(
    "cells",
    [
        [f"{first} {last}" for first in ("Ann", "Bo", "Cy") for last in ("Lee", "Ng", "Roy")],
        [f"Person {n}" for n in range(40)] * 3,
        ["ann@example.org", "bo@example.org"] * 5,
        ["(08) 5550 1234", "0491 570 156"] * 5,
        ["12 High Street", "3/40 Bay Rd"] * 5,
        ["", "", "", "Her daughter Ann visits on Fridays"],
        ["00123", "00987", "04410"],
        [str(n) for n in range(500, 560)],
        ["2123456701", "3950123481", "5100200301"],
    ],
)
def test_identifiers_by_content_keep_nothing_in_their_coding(read_column, cells):
    records = read_column(cells)
    assert records.column("item") == Column("item", "identifier")
    assert list(records.text("item")) == cells
    with pytest.raises(InputError, match="identify people"):
        records.values("item")


def test_measurements_that_never_repeat_are_numbers(read_column):
    rng = np.random.default_rng(0)
    for cells in (rng.normal(5, 1, 300), rng.choice(400_000, 300, replace=False) + 50_000):
        assert_array_equal(read_column(cells).values("item"), cells)


def test_a_bad_cell_is_shown_and_blocks_only_its_column(read):
    records = read("age,weight\n80,61\n81,6o\n82,70\n83,NA\n")
    [problem] = records.problems
    assert (problem.column, problem.row, problem.value) == ("weight", 3, "6o")
    assert records.coded_columns[1].fault(problem.index)
    assert list(records.values("age")) == [80, 81, 82, 83]
    assert_array_equal(records.readable_values("weight"), [61, NAN, 70, NAN])
    with pytest.raises(InputError, match='row 3, column "weight": "6o" is not a number'):
        records.values("weight")


def test_a_slip_among_yes_and_no_is_a_bad_cell(read_column):
    assert [p.value for p in read_column(["Yes", "No"] * 10 + ["Yse"]).problems] == ["Yse"]


@pytest.mark.parametrize(
    ("name", "cells", "code"),
    [("Age", [80, 99], 999), ("score", [*range(4, 19)] * 2, 99), ("weight", [*range(50, 70)], -9)],
)
def test_missing_codes_are_raised_until_the_analyst_decides(read_column, name, cells, code):
    cells = [*cells, code]
    assert [problem.value for problem in read_column(cells, name).problems] == [str(code)]
    missing = Column(name, "number", missing_codes=(f"{code}.0",))
    assert np.isnan(read_column(cells, name, columns=(missing,)).values(name)[-1])
    real = Column(name, "number", low=-10, high=1000)
    assert read_column(cells, name, columns=(real,)).values(name)[-1] == code


def test_999_among_large_values_is_real(read_column):
    assert not read_column([60, 150, 300, 420, 700, 999]).problems


def test_a_coding_overrides_detection(read_column):
    def coded(cells, *coding, **more):
        return read_column(cells, columns=(Column(" ITEM", *coding, **more),))

    assert coded(["10", "2.0", "2"], "category").column("item").levels == ("2", "10")
    assert list(coded(["b", "A"], "ordered", ("B", "a")).values("item")) == [0, 1]
    assert list(coded(["2", "1"], "yes_no", ("2", "1")).values("item")) == [0, 1]
    assert coded(["yes"], "yes_no", ("1", "2")).problems
    assert "at most 18" in coded(["4", "19"], "number", high=18).problems[0].why
    assert coded(["25570"], "date").values("item") == [1]


def test_impossible_dates_are_bad_cells(read_column):
    assert [p.value for p in read_column(["13/02/2024", "30/02/2024"]).problems] == ["30/02/2024"]


def test_keys(read_column):
    cells = ["b 7", "007", "", "B  7", "7", "7.0", "n/a"]
    assert list(read_column(cells, "Resident ID").keys("resident id")) == [2, 0, -1, 2, 1, 1, -1]
    assert list(read_column(["5", "x?", "5.00", "", "3"]).keys("item")) == [1, 2, 1, -1, 0]


def test_finding_a_column(read):
    records = read("Self Care,age\n1,80\n")
    assert records.column(" self_care").name == "Self Care"
    assert records.cell(0, "AGE") == records.cell(0, 1) == "80"
    with pytest.raises(InputError, match='Did you mean "Self Care"'):
        records.column("selfcar")


def test_whole_tables_agree_with_pandas(data):
    paths = [*data.folder.glob("tasks/*/records.csv"), *data.folder.glob("icare/*.csv")]
    assert len(paths) == data.either(synthetic=13, real=15)
    for path in paths:
        records, frame = read_records(path), pd.read_csv(path)
        for name in frame:
            values, levels = records.values(name), records.column(name).levels
            if pd.api.types.is_numeric_dtype(frame[name]):
                assert_array_equal(values, frame[name])
            else:
                assert [levels[int(v)].lower() for v in values] == list(frame[name].str.lower())


def test_an_uncleaned_export(data):
    records = read_records(data / "residents" / "rccsu2018.csv")
    assert (len(records), records.problems) == (904, ())
    assert [c.name for c in records.columns if c.kind == "identifier"] == ["su_facid", "resid"]
    assert records.column("nummed").levels[-2:] == ("9-10", "More than 10")
    assert records.column("sight2").levels[:2] == ("NO DIFFICULTY", "SOME DIFFICULTY")
    assert records.column("hospemer12").kind == records.column("alz").kind == "yes_no"
    assert (records.values("age2") >= 75).sum() >= 707


def test_a_nine_among_zeros_and_ones_is_raised(read_column):
    assert [problem.value for problem in read_column([0, 1] * 10 + [9]).problems] == ["9"]


def test_units_are_converted_but_never_mixed(read_column):
    records = read_column(["61 kg", "70.5kg", "80", "150 lb", "<5"])
    assert list(records.values("item").round(1)) == [61, 70.5, 80, 68, 5]
    pounds = read_column(["161 lb", "170 lb", "180", "150 lb", "140 lb", "170 cm"])
    assert [problem.value for problem in pounds.problems] == ["170 cm"]
    assert list(read_column(["81 Years", "1 year", "$1,200.50"]).values("item")) == [81, 1, 1200.5]


def test_a_percentage_is_a_share_as_in_excel(read_column):
    assert list(read_column(["45%", "7.3 %", "0.5"]).values("item")) == [0.45, 0.073, 0.5]
    (problem,) = read_column(["95", "97%", "96"]).problems
    assert (problem.row, problem.value) == (3, "97%")


def test_among_nothing_but_ticks_a_blank_row_is_someone_with_none(read):
    assert list(read("a,b\nx,\n,\n\nx,x\n").values("a")) == [1, 0, 1]
    assert list(read("a,age\nx,80\n,\nx,81\n").values("a")) == [1, 1]
