import numpy as np
import pandas as pd
import pytest

from costscreen.cohort import Outcome, Question, build_cohort, default_cost_sheet
from costscreen.records import read_records


def yes_no_table(rows, columns, seed=0, healthy=0.0):
    random = np.random.default_rng(seed)
    need = random.normal(size=(rows, 1))
    answers = need + random.normal(size=(rows, columns)) > random.uniform(-0.3, 1.2, columns)
    answers[random.random(rows) < healthy] = False
    frame = pd.DataFrame(answers.astype(int)).add_prefix("q")
    frame["frail"] = (answers.sum(axis=1) + random.normal(size=rows) > 0.35 * columns).astype(int)
    return frame


def assert_same(cohort, original):
    assert cohort.features == original.features
    for name in ("values", "labels", "person"):
        np.testing.assert_array_equal(getattr(cohort, name), getattr(original, name))


@pytest.mark.parametrize("columns", [3, 4, 6, 9, 12])
@pytest.mark.parametrize("rows", [60, 1000])
def test_people_who_share_a_few_answers_stay_and_their_copies_go(build, rows, columns):
    frame = yes_no_table(rows, columns)
    original = build(frame)
    assert len(original) == len(set(original.person)) == rows
    for tripled in (pd.concat([frame] * 3), frame.loc[frame.index.repeat(3)]):
        assert_same(build(tripled), original)
        numbered = build(tripled.assign(**{"Row ID": range(3 * rows)}))
        assert_same(numbered, original)
        assert numbered.flow.left_out == (("copy of another row", 2 * rows),)


def test_shuffled_copies_leave_the_same_people(build):
    frame = yes_no_table(500, 5)
    cohort = build(pd.concat([frame] * 3).sample(frac=1, random_state=0))
    assert sorted(cohort.values.tolist()) == sorted(build(frame).values.tolist())


def test_a_few_rows_added_to_a_copied_table_do_not_hide_the_copies(build):
    frame = yes_no_table(500, 6)
    assert len(build(pd.concat([frame, frame, frame, frame[:2]]))) == 502


@pytest.mark.parametrize("columns", [8, 12, 24])
def test_the_healthy_are_not_merged_though_subtotals_set_them_apart(build, columns):
    frame = yes_no_table(3000, columns, healthy=0.3)
    frame["first part"] = frame.iloc[:, : columns // 2].sum(axis=1)
    frame["second part"] = frame.iloc[:, columns // 2 : columns].sum(axis=1)
    assert len(build(frame)) >= 2990


@pytest.mark.parametrize(("rows", "columns"), [(40, 40), (300, 16), (1000, 20)])
@pytest.mark.parametrize("seed", range(4))
def test_the_very_well_and_the_very_ill_are_not_copies(build, rows, columns, seed):
    assert len(build(yes_no_table(rows, columns, seed, healthy=0.1 * (seed % 2)))) == rows


def test_one_detailed_row_pasted_twice_counts_once(build, residents):
    assert_same(build(pd.concat([residents, residents[7:8]])), build(residents))


def test_kept_copies_are_one_person(build, residents):
    tripled = pd.concat([residents] * 3).assign(**{"Resident ID": range(1200)})
    cohort = build(tripled, keep_copies=True)
    np.testing.assert_array_equal(cohort.person, np.tile(np.arange(400), 3))
    assert cohort.weights.sum() == pytest.approx(400)


@pytest.mark.parametrize(("heading", "named"), [("Resident No", None), ("visitor", "visitor")])
def test_appraisals_of_one_resident_share_a_person(build, residents, heading, named):
    cohort = build(residents.assign(**{heading: np.arange(400) // 2}), id_column=named)
    np.testing.assert_array_equal(cohort.person, np.arange(400) // 2)
    assert heading not in [column.name for column in cohort.features]


def test_blank_ids_and_facility_numbers_join_nobody(build, residents):
    numbers = [f"R{row}" if row % 2 else "" for row in range(400)]
    assert len(set(build(residents.assign(**{"Resident ID": numbers})).person)) == 400
    assert len(set(build(residents.assign(ID=np.arange(400) % 5)).person)) == 400


def test_the_same_resident_with_the_same_few_answers_is_a_copy(build):
    frame = yes_no_table(200, 3).assign(**{"Resident ID": range(200)})
    assert len(build(pd.concat([frame, frame[:37]]))) == 200


@pytest.mark.parametrize(
    ("file", "outcome", "synthetic", "real"),
    [
        ("icare/diabetes_data_upload.csv", Outcome("class", ("Positive",)), 251, 251),
        ("icare/heart.csv", Outcome("target", ("0",)), 302, 302),
        # Nearly all of its rows with a twin are people whose blood tests were filled with means.
        ("tasks/thyroid/records.csv", Outcome("disease"), 2000, 3770),
        ("tasks/older-adults/records.csv", Outcome("frail"), 2000, 7975),
    ],
)
def test_whole_tables(data, file, outcome, synthetic, real):
    records = read_records(data / file)
    cohort = build_cohort(records, Question(outcome, costs=default_cost_sheet(records)))
    assert len(cohort) == data.either(synthetic=synthetic, real=real)
