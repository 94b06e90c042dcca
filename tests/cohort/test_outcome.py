import msgspec
import numpy as np
import pytest

from costscreen.cohort import (
    CostRow,
    CostSheet,
    Question,
    build_cohort,
    check_question,
    example_question,
    outcome_classes,
)
from costscreen.cohort.question import Reference
from costscreen.common.errors import InputError
from costscreen.common.progress import Cancelled


@pytest.mark.parametrize("answers", [(0, 1), ("No", "Yes"), ("FALSE", "TRUE")])
@pytest.mark.parametrize("positive", [(), ("1",), ("YES",)])
def test_a_plain_outcome_needs_no_positive_value(build, residents, answers, positive):
    cohort = build(residents.assign(frail=np.take(answers, residents.frail)), positive=positive)
    np.testing.assert_array_equal(cohort.positive, residents.frail)
    assert (cohort.target.positive_name, cohort.target.negative_name) == ("frail", "not frail")


def test_the_positive_class_is_never_flipped(build, residents):
    cohort = build(residents, positive=("0",))
    np.testing.assert_array_equal(cohort.positive, residents.frail == 0)
    assert cohort.target.positive_name == "not frail"


def test_every_class_is_kept_and_blanks_are_counted(ask, residents):
    state = np.resize(["well", "ill", "dying", ""], 400)
    records, question = ask(residents.assign(state=state), "state", ("Ill", "dying"))
    cohort = build_cohort(records, question)
    assert cohort.target.classes == outcome_classes(records, "state") == ("dying", "ill", "well")
    assert [cohort.target.classes[label] for label in cohort.labels] == list(state[state != ""])
    assert cohort.target.positive_name == "dying or ill"
    assert cohort.flow.left_out == (("no outcome", 100),)
    np.testing.assert_array_equal(cohort.source_rows, np.flatnonzero(state != ""))


@pytest.mark.parametrize(
    ("answers", "positive", "words"),
    [
        ([1, 2], (), "Say which"),
        (["frail", "well"], (), "Say which"),
        ([1], (), "for everyone"),
        ([0, 1], ("2",), 'no answer "2"'),
        ([0, 1], ("0", "1"), "positive for everyone"),
        (np.arange(50) / 7, ("0",), "cannot be the outcome"),
    ],
)
def test_an_unclear_outcome_is_refused(build, residents, answers, positive, words):
    with pytest.raises(InputError, match=words):
        build(residents.assign(frail=np.resize(answers, 400)), positive=positive)


def test_features_follow_the_sheet_and_its_groups(build, residents):
    rows = (
        CostRow("WEIGHT", 2, group="scales", group_cost=5),
        CostRow("d0", use="never"),
        CostRow("frail"),
        CostRow("d3", 0, use="always"),
        CostRow("d1", 1, group="scales", group_cost=5),
    )
    cohort = build(residents, costs=CostSheet(rows, "minutes"))
    np.testing.assert_array_equal(cohort.values, residents[["weight", "d3", "d1"]])
    assert (cohort.costs.total, cohort.costs.always, cohort.costs.unit) == (8, (1,), "minutes")
    assert cohort.costs.groups[0].members == (0, 2)


def test_an_unknown_feature_is_named_with_the_nearest(build, residents):
    with pytest.raises(InputError, match=r'"wieght".*cost sheet.*homes.csv.*"weight"'):
        build(residents, costs=CostSheet((CostRow("wieght"),)))


def test_a_bad_cell_stops_only_a_run_that_uses_it(build, residents):
    residents["weight"] = ["heavy", *residents.weight[1:]]
    with pytest.raises(InputError, match=r"row 2.*heavy"):
        build(residents)
    assert len(build(residents, costs=CostSheet((CostRow("d0"),))).features) == 1


def test_a_build_can_be_cancelled(ask, residents):
    def cancel_halfway(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        build_cohort(*ask(residents), cancel_halfway)


def test_a_question_survives_json():
    question = example_question()
    assert msgspec.json.decode(msgspec.json.encode(question), type=Question) == question


@pytest.mark.parametrize(
    ("answers", "positive"),
    [
        (["Robust", "Housebound"], ("housebound",)),
        (["Housebound", "Robust"], ("housebound",)),
        (["Negative", "Positive"], ("positive",)),
        (["Robust", "Slowing", "Housebound"], ("housebound",)),
        (["Mild", "Moderate", "Severe"], ("moderate",)),
    ],
)
def test_a_class_of_one_person_keeps_its_name(build, residents, answers, positive):
    states = [answers[-1], *np.resize(answers[:-1], len(residents) - 1)]
    cohort = build(residents.assign(frail=states), positive=positive)
    assert sorted(cohort.target.classes) == sorted(answers)
    assert cohort.target.classes[cohort.labels[0]] == answers[-1]


def test_a_stray_outcome_is_counted_unnamed_and_reported(ask, residents):
    states = ["ask Ann Oak", "Housebound", *np.resize(["Robust", "Slowing"], len(residents) - 2)]
    records, question = ask(residents.assign(frail=states), positive=("housebound", "slowing"))
    cohort = build_cohort(records, question)
    assert list(cohort.positive[:2]) == [False, True] and "Oak" not in str(cohort.target)
    assert "rare_outcome" in [finding.name for finding in check_question(records, question)]
    [saved] = Reference.of(question, records).columns
    assert saved.levels == ("Housebound", "Robust", "Slowing")
