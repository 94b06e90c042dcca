import numpy as np
import pandas as pd
import pytest

from costscreen.records import Column, code_like, records_from_frame
from costscreen.records.personal import ANY_OTHER, personal_among, without_personal


def records_with(wings, **others):
    return records_from_frame(pd.DataFrame({"Wing": wings, **others}))


@pytest.mark.parametrize(("rows", "personal"), [(1, True), (4, True), (5, False)])
def test_an_answer_is_personal_until_five_rows_hold_it(rows, personal):
    records = records_with(["East", "West"] * 60 + ["with Mrs Oak"] * rows)
    assert bool(personal_among(records, ["WITH MRS OAK", "East", "never seen"])) == personal


def test_everyday_words_codes_and_answers_common_elsewhere_are_not_personal():
    rare = ["Other", "B", "999", "North"]
    records = records_with(["East", "West"] * 60 + rare, Door=["North", "South"] * 62)
    assert personal_among(records, rare) == set()


def test_a_name_is_personal_however_many_rows_the_resident_has():
    records = records_with(["East", "West"] * 60, Name=["Ann Oak", "Bo Elm"] * 60)
    assert personal_among(records, ["Ann Oak"]) == {"Ann Oak"}


WINGS = Column("Wing", "category", ("East", "West", ANY_OTHER))


@pytest.mark.parametrize("pairs", [14, 60])
def test_rare_answers_are_one_answer_in_design_and_in_use_with_no_warning(pairs):
    records = records_with(["Ann Oak", "Fay Elm", "?", *["East", "West"] * pairs])
    shareable = without_personal(records)
    assert shareable.column("Wing").levels == WINGS.levels
    np.testing.assert_array_equal(shareable.values("Wing"), [2, 2, np.nan, *[0, 1] * pairs])
    in_use = code_like(records, shareable.columns)
    np.testing.assert_array_equal(shareable.values("Wing"), in_use.values[:, 0])
    assert in_use.warnings == ()


def test_an_unlisted_answer_that_is_common_in_new_records_is_reported():
    coded = code_like(records_with(["East", "West", "North"] * 10), [WINGS])
    assert list(coded.values[:3, 0]) == [0, 1, 2]
    assert '"north", common here' in coded.warnings[0]


def test_a_column_coded_another_way_is_not_read_as_other_answers():
    coded = code_like(records_with(["Left", "Right"] * 15 + ["Ann Oak"]), [WINGS])
    assert np.isnan(coded.values).all()
    said = " ".join(coded.warnings)
    assert '"Left" is not one' in said and "a rare answer is not one" in said and "Oak" not in said
