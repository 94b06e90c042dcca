import numpy as np
import pandas as pd
import pytest

from costscreen.records import Column, code_like, records_from_frame
from costscreen.records.column import ANY_OTHER
from costscreen.records.personal_answers import personal_in, without_personal


def records_with(wings, **others):
    return records_from_frame(pd.DataFrame({"Wing": wings, **others}))


@pytest.mark.parametrize(("rows", "personal"), [(1, True), (4, True), (5, False)])
def test_an_answer_is_personal_until_five_people_give_it(rows, personal):
    records = records_with(["East", "West"] * 60 + ["the old annexe"] * rows)
    assert bool(personal_in(records, ["THE OLD ANNEXE", "East", "never seen"])) == personal


def test_everyday_words_codes_and_answers_common_elsewhere_are_not_personal():
    rare = ["Other", "B", "999", "North"]
    records = records_with(["East", "West"] * 60 + rare, Door=["North", "South"] * 62)
    assert personal_in(records, rare) == set()


def test_a_name_is_personal_however_many_rows_the_resident_has():
    records = records_with(["East", "West"] * 60, Name=["Ann Oak", "Bo Elm"] * 60)
    assert personal_in(records, ["Ann Oak"]) == {"Ann Oak"}


@pytest.mark.parametrize("heading", ["Resident ID", "k"])
def test_rarity_is_counted_in_people_and_not_in_rows(heading):
    person = np.repeat(np.arange(60), 6)
    wings = np.where(person == 0, "Zyxwort", np.where(person % 2, "East", "West"))
    records = records_with(wings, **{heading: person})
    told = person if heading == "k" else None
    assert personal_in(records, ["Zyxwort", "East"], told) == {"Zyxwort"}


PEOPLE = [("Nora", "Tindle"), ("Omar", "Vask"), ("Ann", "Green"), ("Ngaire", "Pomfrey")]


@pytest.mark.parametrize(
    "form",
    [
        "{0} {1}",
        "{1}, {0}",
        "{0[0]}. {1}",
        "{1} {0[0]}",
        "Dr {1}",
        "{0}.{1}",
        "{0}{1}",
        "{0}",
        "{0} {1} (RN)",
        "Seen by {0} {1}",
    ],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_names_under_an_innocent_heading_are_an_identifier(form, case):
    names = [case(form.format(*person)) for person in PEOPLE]
    if form == "{0}{1}" and case is str.upper:
        names = [case("_".join(person)) for person in PEOPLE]
    if form.startswith("Seen"):
        names = names[:2]
    assert records_from_frame(pd.DataFrame({"Q7": names * 30})).column("Q7").kind == "identifier"


def test_surnames_are_known_by_their_heading():
    frame = pd.DataFrame({"Key worker": [surname for _, surname in PEOPLE] * 30})
    assert records_from_frame(frame).column("Key worker").kind == "identifier"


@pytest.mark.parametrize(
    ("heading", "answers"),
    [
        ("Aid", "Walking Frame|Quad Stick|Electric Scooter"),
        ("Diagnosis", "Heart Failure|Diabetes Mellitus|Multiple Sclerosis|Lewy Body Dementia"),
        ("Medicine", "Warfarin|Apixaban|Aspirin"),
        ("Race", "Mexican American|Other Hispanic|Non-Hispanic White|Non-Hispanic Black"),
        ("Born", "Sri Lanka|Hong Kong|Italy|Greece|New Zealand"),
        ("Carer", "Spouse|Daughter|Son|Neighbour"),
        ("Referred by", "GP|Hospital|Self|ACAT"),
        ("Group", "Rose Cottage|Ivy Cottage|Banksia Lodge"),
        ("Wing", "Rose|Ivy|Iris"),
        ("Hepatitis", "Hep A|Hep B|Hep C"),
        ("Transfers", "Min Assist|Max Assist|Hoist"),
    ],
)
def test_ordinary_answers_are_not_names(heading, answers):
    records = records_from_frame(pd.DataFrame({heading: answers.split("|") * 30}))
    assert set(without_personal(records).column(heading).levels) == set(answers.split("|"))


def test_a_name_among_ordinary_answers_is_pooled_however_common():
    records = records_with(["East", "West", "North", "with Mrs Oak", "Nora Tindle"] * 30)
    assert without_personal(records).column("Wing").levels == ("East", "North", "West", ANY_OTHER)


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
