from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from costscreen.cohort import (
    CostRow,
    CostSheet,
    Deficit,
    FrailtyIndex,
    Outcome,
    Question,
    Sign,
    build_cohort,
    check_index,
    efi_bands,
    index_from_sheet,
    index_values,
    read_cost_sheet,
)
from costscreen.common.errors import InputError
from costscreen.records import (
    Column,
    ImportPlan,
    RowFilter,
    Source,
    read_records,
    records_from_frame,
)


def index_over(names, above=0.21):
    return FrailtyIndex(tuple(Deficit.of(name) for name in names), above)


@pytest.mark.parametrize(
    ("deficits", "above"), [(36, "0.25"), (35, "0.2"), (30, "0.1"), (10, "0.3")]
)
@pytest.mark.parametrize("grade", ["1", "0.7"])
def test_a_tie_is_not_above(build, deficits, above, grade):
    frame = pd.DataFrame(np.tri(deficits + 1, deficits, -1) * float(grade)).add_prefix("d")
    cut = Fraction(above) * Fraction(grade)
    cohort = build(frame, None, index=index_over(frame, float(cut)))
    exact = [count * Fraction(grade) / deficits > cut for count in range(deficits + 1)]
    assert cohort.positive.tolist() == exact
    assert (cohort.surplus.sum(axis=1) > 0).tolist() == exact


def test_seven_of_35_missing_is_scored_and_eight_is_not(build):
    frame = pd.DataFrame(np.tri(36, 35, -1)).add_prefix("d")
    frame.iloc[6, -7:] = frame.iloc[20, -8:] = np.nan
    cohort = build(frame, None, index=index_over(frame))
    assert cohort.source_rows.tolist() == [row for row in range(36) if row != 20]
    # 6 of the 28 observed is above 0.21, though 7 of 35 is not.
    assert cohort.positive[5:9].tolist() == [False, True, False, True]
    assert cohort.flow.left_out == (("over 20% of the deficits blank", 1),)


SIGNS = {
    "sight": ["None", "Mild", "Severe", ""],
    "bmi": [17, 18.5, 30, None],
    "stroke": ["no", "yes", "", ""],
    "tia": ["no", "no", "no", ""],
}


@pytest.mark.parametrize(
    ("signs", "scores"),
    [
        ((Sign("sight"),), [0, 0.5, 1, np.nan]),
        ((Sign("sight", ("mild", "SEVERE")),), [0, 1, 1, np.nan]),
        ((Sign("sight", ("Severe",), (("Mild", 0.25),)),), [0, 0.25, 1, np.nan]),
        ((Sign("bmi", at_least=30, below=18.5),), [1, 0, 1, np.nan]),
        ((Sign("bmi", ("17", "16")),), [1, 0, 0, np.nan]),
        ((Sign("stroke"), Sign("tia")), [0, 1, 0, np.nan]),
    ],
)
def test_deficits_from_any_column(signs, scores):
    records = records_from_frame(pd.DataFrame(SIGNS).assign(age=80))
    values = index_values(records, FrailtyIndex((Deficit("it", signs),)))
    np.testing.assert_array_equal(values, scores)


@pytest.mark.parametrize(
    ("sign", "words"),
    [
        (Sign("bmi"), "neither yes/no"),
        (Sign("sight", ("Blind",)), 'no answer "Blind"'),
        (Sign("sight", at_least=1), "not a number"),
        (Sign("sight", grades=(("Mild", 2),)), "from 0 to 1"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(sign, words):
    with pytest.raises(InputError, match=words):
        index_values(
            records_from_frame(pd.DataFrame(SIGNS)), FrailtyIndex((Deficit("it", (sign,)),))
        )


def test_only_a_deficit_of_one_column_is_settled_by_a_feature(build, residents):
    deficits = (
        Deficit("thin", (Sign("weight", below=55),)),
        Deficit("either", (Sign("d0"), Sign("d1"))),
        *map(Deficit.of, ("d2", "d3", "d4")),
    )
    sheet = CostSheet(tuple(map(CostRow, ("d0", "d1", "d3", "weight"))))
    cohort = build(residents, None, index=FrailtyIndex(deficits), costs=sheet)
    assert cohort.deficits.features.tolist() == [3, -1, -1, 2, -1]
    np.testing.assert_array_equal(cohort.values[:, 3], residents.weight)


@pytest.mark.parametrize(("above", "words"), [(21, "such as 0.21"), (0.99, "nobody")])
def test_a_useless_cut_off_is_refused(build, residents, above, words):
    with pytest.raises(InputError, match=words):
        build(residents, None, index=index_over(residents.columns[:20], above))


def test_bands_end_at_their_limits():
    values = np.array([0, 3 / 25, 0.13, 6 / 25, 9 / 25, 0.37, np.nan])
    assert efi_bands(values) == (("fit", 2), ("mild", 2), ("moderate", 1), ("severe", 1))


def test_advice_finds_each_planted_fault_and_fixes_it():
    random = np.random.default_rng(0)
    age = random.integers(75, 100, 2000)
    rising = [(random.random(2000) < (age - 70) / 60).astype(int) for _ in range(3)]
    frame = pd.DataFrame(
        {
            "sound": rising[0],
            "copy": rising[0],
            "patchy": np.where(random.random(2000) < 0.1, np.nan, rising[1]),
            "rare": (age == 99) & (np.arange(2000) < 200),
            "common": age > 77,
            "falling": 1 - rising[2],
        }
    )
    question = Question(index=index_over(frame))
    findings = check_index(records_from_frame(frame.assign(Age=age)), question.index)
    assert {finding.name: finding.columns for finding in findings} == {
        "deficit_near_copy": ("copy",),
        "deficit_often_blank": ("patchy",),
        "deficit_rare": ("rare",),
        "deficit_common": ("common",),
        "deficit_not_rising_with_age": ("falling",),
        "few_deficits": (),
    }
    for finding in findings:
        question = finding.fix(question) if finding.fix else question
    assert question.index == index_over(["sound"])


@pytest.mark.parametrize("task", ["residents", "older-adults"])
def test_the_marked_deficits_give_the_tasks_outcome(data, task):
    records = read_records(data / "tasks" / task / "records.csv")
    sheet = read_cost_sheet(data / "tasks" / task / "costs.csv")
    by_index = build_cohort(records, Question(index=index_from_sheet(sheet, records), costs=sheet))
    by_column = build_cohort(records, Question(Outcome("frail"), costs=sheet))
    np.testing.assert_array_equal(by_index.positive, records.values("frail"))
    assert by_column.index_above == pytest.approx(0.21, abs=0.005)
    assert by_index.dropped == by_column.dropped == ()


def test_the_raw_survey_gives_the_residents_task(data):
    plan = ImportPlan(
        Source(str(data / "residents" / "rccsu2018.csv")),
        columns=tuple(
            Column(name, "category", ("NO", "YES", "INAPPLICABLE"))
            for name in ("hospemer12", "hospnite12")
        ),
        filters=(RowFilter("age2", "at least", ("75",)),),
    )
    records = read_records(plan)
    names = [column.name for column in records.columns]
    helped = ("NEED HELP OR SUPERVISION FROM ANOTHER PERSON", "BOTH")
    difficult = ("SOME DIFFICULTY", "A LOT OF DIFFICULTY + CANNOT DO AT ALL")
    incontinent = ("YES, BOWEL ONLY", "YES, URINARY ONLY", "YES, BOTH BOWEL AND URINARY")
    deficits = (
        *map(Deficit.of, names[names.index("alz") : names.index("tbi") + 1]),
        *map(Deficit.of, ("fall2", "painserv", "woundserv", "podserv")),
        *(Deficit.of(name, helped) for name in ("walkhlp", "dreshlp")),
        *(Deficit.of(name, ("YES",)) for name in ("hospemer12", "hospnite12")),
        *(Deficit.of(name, difficult) for name in ("sight2", "hearing2", "comunicat2")),
        Deficit.of("incont2", incontinent),
        Deficit.of("nummed", ("5-6", "7-8", "9-10", "More than 10")),
    )
    sheet = CostSheet(tuple(CostRow(deficit.name) for deficit in deficits))
    question = Question(index=FrailtyIndex(deficits), costs=sheet)
    cohort = build_cohort(records, replace(question, facility_column="su_facid"))
    task = pd.read_csv(data / "tasks" / "residents" / "records.csv")
    np.testing.assert_array_equal(cohort.positive, task.frail)
    assert cohort.flow.rows_read - sum(rows for _, rows in cohort.flow.left_out) == 707
    assert len(set(cohort.facility)) > 100
