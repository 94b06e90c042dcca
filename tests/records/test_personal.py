import numpy as np
import pandas as pd
import pytest

from costscreen.records import Column, code_like, records_from_frame
from costscreen.records.personal import personal_among, without_personal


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


def test_a_rare_answer_is_blank_in_design_exactly_as_it_is_when_the_test_is_used():
    records = records_with(["Ann Oak", "Fay Elm", *["East", "West"] * 60])
    shareable = without_personal(records)
    assert shareable.columns == (Column("Wing", "category", ("East", "West")),)
    np.testing.assert_array_equal(shareable.values("Wing"), [np.nan, np.nan, *[0, 1] * 60])
    in_use = code_like(records, shareable.columns).values[:, 0]
    np.testing.assert_array_equal(shareable.values("Wing"), in_use)
