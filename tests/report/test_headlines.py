"""What stands beside the chosen test: its figures, who is missed, and the saving."""

import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest

import costscreen
from costscreen.common.phrases import in_100
from costscreen.report.description import describe_choice
from costscreen.report.evidence import evidence_of
from costscreen.stats.differences import shortfalls
from costscreen.validation import Goal, choose

PRICES = {"look": 0, "sex": 1, "lives": 1, "grip": 1, "gait": 1, "falls": 1, "blood": 4}


def records(seed, rows=1200):
    """Frailty hardly shows in the signs of those who live alone."""
    rng = np.random.default_rng(seed)
    frail, alone = rng.random(rows) < 0.35, rng.random(rows) < 0.2
    signs = rng.normal(size=(5, rows)) + 1.3 * frail * np.where(alone, 0.3, 1)
    frame = pd.DataFrame(signs.T.round(2), columns=["look", "grip", "gait", "falls", "blood"])
    sex = rng.choice(["Female", "Male"], rows)
    return frame.assign(sex=sex, lives=np.where(alone, "Alone", "With others"), frail=frail * 1)


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    costs = pd.DataFrame({"feature": list(PRICES), "cost": list(PRICES.values())})
    costs["use"] = ["always"] + [""] * 6
    options = {"methods": "staged", "budget": 0.9, "effort": "quick"}
    return costscreen.design(
        records(0), costs, outcome="frail", out=tmp_path_factory.mktemp("out"), **options
    )


def test_every_output_has_the_same_figures(design):
    files = {path.name: path for path in design.files}
    row = pd.read_csv(files["curve.csv"]).query("chosen").iloc[0]
    book = openpyxl.load_workbook(files["screen.xlsx"], read_only=True)
    cells = [
        str(c) for name in ("Specification", "In practice") for r in book[name].values for c in r
    ]
    book.close()
    pages = (page.extract_text() for page in pypdf.PdfReader(files["report.pdf"]).pages[:3])
    words = describe_choice(design.run, design.choice)
    for text in (str(design), " ".join(cells), " ".join(pages)):
        text = " ".join(text.split())
        for name in ("sensitivity", "specificity", "ppv", "npv"):
            value, low, high = (
                f"{row[f'corrected_{name}{end}']:.1%}" for end in ("", "_low", "_high")
            )
            assert value in text and f"{low} to {high}" in text
            assert set(re.findall(rf"{value} \((\S+ to [^)]+)\)", text)) <= {f"{low} to {high}"}
        assert f"find {round(100 * row.corrected_sensitivity)} and" in text
        low, high = (round(row[f"corrected_mean_cost_{end}"], 2) for end in ("low", "high"))
        assert f"{low:g} to {high:g}" in text
        assert all(sentence in text for sentence in (*words.missed, *words.savings))


def test_a_whole_number_agrees_with_its_percentage_and_never_claims_all():
    assert [in_100(each) for each in (0.8396, 0.834, 0.997, 1.0, 0.001, 0.0)] == [
        84,
        83,
        99,
        100,
        1,
        0,
    ]


@pytest.mark.parametrize("referral", [None, 20.0])
def test_the_saving_counts_referrals_and_holds_in_new_people(design, referral):
    results = costscreen.apply(design, records(1, 20_000))
    everything = referral or sum(PRICES.values())
    spent = results["cost"] + (results["result"] != "negative") * (
        referral or everything - results["cost"]
    )
    choice = choose(design.run.curves, replace(design.choice.goal, referral_cost=referral))
    saving = evidence_of(design.run, choice).saving
    saved = saving.over_everything
    assert saved.low < everything - spent.mean() < saved.high < saved.low + 0.1 * everything
    assert saving.cost == pytest.approx(spent.mean(), rel=0.08)
    rival = saving.over_fixed_list
    assert rival.low < rival.value == pytest.approx(saving.fixed_list - saving.cost)
    assert "95% interval" in describe_choice(design.run, choice).savings[1]


def test_a_fixed_list_claims_no_saving_against_itself(design):
    curves = (replace(design.run.curve("greedy"), candidate=True),)
    words = describe_choice(replace(design.run, curves=curves), choose(curves, Goal(budget=2)))
    assert "itself a fixed list" in words.savings[0]
    assert not any("look well" in sentence for sentence in words.missed)


def test_those_who_look_well_at_first_are_found_less_often_than_by_a_fixed_list(design):
    sentence = evidence_of(design.run, design.choice).missed[0]
    share, ours, theirs = (
        float(each) for each in re.findall(r"(?:, |is |against )([\d.]+)%", sentence)
    )
    new = records(1, 20_000).query("frail == 1")
    first = design.test.screen.stages[0]
    assert [design.test.features[item].name for item in first.items] == ["look"]
    alone = replace(design.test, screen=replace(design.test.screen, stages=(first,)))
    passed = new[costscreen.apply(alone, new)["result"] == "negative"]
    found = costscreen.apply(design, passed)["result"] == "positive"
    assert share == pytest.approx(100 * len(passed) / len(new), abs=5)
    assert ours == pytest.approx(100 * found.mean(), abs=9)
    assert ours < theirs


def test_a_subgroup_with_a_lower_sensitivity_is_named(design):
    assert (
        evidence_of(design.run, design.choice).missed[-1]
        == "Sensitivity is clearly lower for lives: Alone."
    )


def test_groups_that_differ_only_by_chance_are_seldom_named():
    rng, people = np.random.default_rng(0), np.array([6.0, 10, 15, 40, 80])
    named = [
        shortfalls(rng.binomial(people.astype(int), 0.85) * 1.0, people, 5).any()
        for _ in range(1000)
    ]
    assert np.mean(named) < 0.04
    assert shortfalls(np.array([6.0, 9, 5, 35, 70]), people, 5).nonzero()[0].tolist() == [2]
