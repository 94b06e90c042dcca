"""Next month's file differs from the one that the test was designed on."""

import json
import warnings
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import costscreen
from costscreen.common.doubts import OpenQuestions

ITEMS = ["Weight", "Albumin", "Grip", "Smoker", "Falls", "Dizzy", "Mobility"]


def residents(people=300):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "ID": [f"R{number:04}" for number in range(people)],
            "Weight": rng.normal(66, 11, people).round(1),
            "Albumin": rng.normal(38, 4, people).round(),
            "Grip": rng.uniform(5, 35, people).round(1),
            "Smoker": rng.choice([1, 2], people, p=[0.25, 0.75]),
            "Falls": rng.choice(["No", "Yes"], people, p=[0.7, 0.3]),
            "Dizzy": rng.choice([0, 1], people, p=[0.75, 0.25]),
            "Mobility": rng.choice(list("ABCD"), people, p=[0.5, 0.25, 0.15, 0.1]),
        }
    )
    risk = (frame.Falls == "Yes") + frame.Dizzy - frame.Smoker + (frame.Mobility > "B")
    risk += -frame.Weight / 11 - frame.Albumin / 4 - frame.Grip / 9 + rng.normal(0, 0.5, people)
    return frame.assign(frail=(risk > risk.median()).astype(int))


def design_on(records, folder, **options):
    costs = pd.DataFrame({"feature": ITEMS, "cost": 1, "use": "always"})
    quick = {"methods": "staged", "effort": "quick", "folds": 2, "references": False}
    costscreen.design(records, costs, outcome="frail", out=folder, **quick, **options)
    return folder / "screen.json"


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    return design_on(residents(), tmp_path_factory.mktemp("new"))


def apply(screen, records, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return costscreen.apply(screen, records, **options)


def questions(screen, records):
    with pytest.raises(OpenQuestions) as raised:
        apply(screen, records)
    return {each.key for each in raised.value.questions}


def assert_same(results, expected):
    assert results.result.tolist() == expected.result.tolist()
    np.testing.assert_allclose(results.risk, expected.risk, atol=1e-4)


def test_every_difference_is_asked_at_once_and_the_suggestions_undo_them(screen, command):
    truth = residents()
    truth.loc[::7, ["Grip", "Weight"]] = np.nan
    new = truth.assign(
        Weight=(truth.Weight * 2.2046).fillna(-1),
        Albumin=truth.Albumin / 10,
        Grip=truth.Grip.fillna(99),
        Smoker=truth.Smoker % 2,
        Falls=truth.Falls.replace("No", ""),
        Dizzy=truth.Dizzy + 1,
        Mobility=truth.Mobility.map({"A": 1, "B": 2, "C": 3, "D": 4}),
    )
    assert questions(screen, new) == {
        *("unit:Weight", "codes:Weight", "unit:Albumin", "codes:Grip", "ticks:Falls"),
        *("coding:Smoker", "coding:Dizzy", "coding:Mobility"),
    }
    new.to_csv("new.csv", index=False)
    for arguments in (("apply", "--out", "r.csv"), ("recommend", "--out", "n.csv"), ("check",)):
        ran = command(arguments[0], screen, "new.csv", *arguments[1:])
        assert ran.status == 2 and '--answer "unit:Weight=divide-by-2.2046"' in ran.err
        ran = command(arguments[0], screen, "new.csv", *arguments[1:], "--accept-suggestions")
        assert ran.status == 0 and "Divide them by 2.2046" in ran.out
    assert_same(pd.read_csv("r.csv"), apply(screen, truth))


def test_an_answer_overrides_the_suggestion(screen):
    truth = residents()
    new = truth.assign(Dizzy=2 - truth.Dizzy, Weight=truth.Weight * 2)
    answers = {"coding:Dizzy": "in-order", "unit:Weight": "real"}
    turned = apply(screen, new.assign(Dizzy=1 - truth.Dizzy), answers=answers)
    assert_same(apply(screen, new, answers=answers), turned)
    assert set(apply(screen, new, answers=answers | {"unit:Weight": "flag"}).result) == {"check"}


def test_a_coding_that_could_go_either_way_is_not_guessed(screen):
    new = residents().assign(Dizzy=[1, 2] * 150)
    assert set(apply(screen, new, accept_suggestions=True).result) == {"check"}


def test_some_rows_in_pounds_and_one_row_in_pounds_are_asked_about(screen):
    truth = residents()
    heavy = (truth.Weight > 55) & (truth.index < 100)
    new = truth.assign(Weight=truth.Weight.mask(heavy, truth.Weight * 2.2046))
    assert questions(screen, new) == questions(screen, new[heavy][:1]) == {"unit:Weight"}
    assert_same(apply(screen, new, accept_suggestions=True), apply(screen, truth))


def test_one_heavy_resident_at_design_does_not_hide_a_few_rows_in_pounds(tmp_path):
    truth = residents()
    truth.loc[0, "Weight"] = 163
    new = residents()
    new.loc[:23, "Weight"] *= 2.2046
    assert questions(design_on(truth, tmp_path), new) == {"unit:Weight"}


def test_one_extreme_number_can_be_vouched_for(screen, command):
    new = residents()
    new.loc[:1, "Grip"] = [130, 999]
    new.to_csv("new.csv", index=False)
    ran = command("apply", screen, "new.csv", "--out", "a.csv", "--accept-suggestions")
    assert "2 check" in ran.out
    ran = command("apply", screen, "new.csv", "--out", "a.csv")
    assert '--answer "extreme:Grip=real"' in ran.out + ran.err
    results = apply(screen, new, answers={"extreme:Grip": "real"})
    assert results.result[:2].tolist() == ["negative", "check"]


def people_checked(screen, records, **options):
    return round(sum(astuple(costscreen.check(screen, records, **options).figures.table)[:4]))


def test_numbers_that_restart_in_each_home_are_different_people(screen, tmp_path):
    homes = residents().assign(ID=np.arange(300) % 30, Facility=np.arange(300) // 30)
    with pytest.raises(OpenQuestions, match="numbering:ID"):
        people_checked(screen, homes)
    assert people_checked(design_on(homes, tmp_path, accept_suggestions=True), homes[30:]) == 270


def test_the_residents_number_is_carried_to_a_check(tmp_path):
    visits = pd.concat([residents(), residents().assign(Albumin=lambda f: f.Albumin + 1)])
    visits["Folio"] = visits.pop("ID").str[1:].astype(int) % 300 * 7
    assert people_checked(design_on(visits, tmp_path, id_column="Folio"), visits) == 300


def test_a_check_counts_copies_once_where_the_design_did():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.integers(0, 2, (120, 10))).add_prefix("sign").drop_duplicates()
    people["frail"] = rng.integers(0, 2, len(people))
    copied = people.loc[people.index.repeat(rng.integers(1, 9, len(people)))]
    quick = {"methods": "staged", "effort": "quick", "folds": 2, "references": False}
    designed = costscreen.design(copied, outcome="frail", accept_suggestions=True, **quick)
    assert [answer.key for answer in designed.run.data.answers] == ["copies"]
    assert people_checked(designed, copied) == len(people)


def spread_out(frame, **marks):
    """Grip is on a second row of each person."""
    second = frame[["ID", "Grip"]].assign(**marks)
    return pd.concat([frame.drop(columns="Grip"), second], ignore_index=True)


def test_an_assessment_on_several_rows_is_put_together_as_at_design(screen, tmp_path):
    truth = residents()
    gathered = design_on(spread_out(truth), tmp_path, accept_suggestions=True)
    assert_same(apply(gathered, spread_out(truth)), apply(gathered, pd.concat([truth] * 2)))
    assert people_checked(gathered, spread_out(truth)) == 300
    redcap = spread_out(truth, redcap_repeat_instrument="grip", redcap_repeat_instance=1)
    assert_same(apply(screen, redcap), apply(screen, pd.concat([truth] * 2)))


def test_a_stray_cell_flags_its_row_and_the_rest_go_on(screen):
    strays = [
        *(("Weight", cell) for cell in ("135 lb", 999, -1, 0, 650)),
        *(("Albumin", 3.8), ("Grip", 99), ("Smoker", 0), ("Smoker", 3), ("Falls", "2")),
        *(("Dizzy", -1), ("Mobility", "E")),
    ]
    new, rows = residents().astype(object), len(strays)
    for row, (column, cell) in enumerate(strays):
        new.loc[row, column] = cell
    results = apply(screen, new)
    assert results.result[:rows].tolist() == ["check"] * rows
    assert results.risk[:rows].isna().all()
    assert results.problem[:rows].tolist() == [f"cannot read {name}" for name, _ in strays]
    assert_same(results[rows:], apply(screen, residents())[rows:])
    assert costscreen.check(screen, new).figures.table.people == 300 - rows


@pytest.mark.parametrize("spelling", ["N Y", "FALSE TRUE", "0 1", "0 -1", "no YES"])
def test_the_ways_to_write_yes_and_no_are_one_coding(screen, spelling):
    truth, (no, yes) = residents(), spelling.split()
    new = truth.assign(
        Falls=np.where(truth.Falls == "Yes", yes, no), Dizzy=np.where(truth.Dizzy, yes, no)
    )
    assert_same(apply(screen, new), apply(screen, truth))


def test_a_test_designed_on_an_access_export_reads_yes_and_no(screen, tmp_path):
    truth = residents()
    from_access = design_on(truth.assign(Dizzy=-truth.Dizzy), tmp_path / "access")
    assert_same(apply(from_access, truth), apply(screen, truth))


def test_two_columns_with_one_heading_are_asked_about(screen):
    truth = residents()
    new = pd.concat([truth[["Dizzy"]].set_axis(["Falls"], axis=1), truth], axis=1)
    new.to_csv("twins.csv", index=False)
    assert questions(screen, "twins.csv") == {"twins:Falls"}
    assert_same(apply(screen, "twins.csv", answers={"twins:Falls": "2"}), apply(screen, truth))


def test_sicker_people_raise_no_question(screen):
    truth = residents()
    sickest = apply(screen, truth).risk.sort_values(ascending=False).index
    for people in (1, 3, 5, 12, 30, 100):
        results = apply(screen, truth.loc[sickest[:people]])
        assert set(results.result) == {"positive"}


def test_a_test_saved_without_its_usual_numbers_still_notices_pounds(screen):
    saved = json.loads(screen.read_text())
    for feature in saved["features"]:
        del feature["usual"]
        feature["seen"] = [30, 70, 200] if feature["name"] == "Weight" else feature["seen"]
    Path("old.json").write_text(json.dumps(saved))
    truth = residents()
    assert_same(apply("old.json", truth), apply(screen, truth))
    assert questions("old.json", truth.assign(Weight=truth.Weight * 2.2)) == {"unit:Weight"}


def test_the_designs_answers_and_joins_are_carried(command):
    truth = residents().sample(frac=1, random_state=0)
    truth.loc[::9, "Grip"] = 99
    truth.drop(columns=["Falls", "Dizzy"]).to_csv("main.csv", index=False)
    truth[["ID", "Falls", "Dizzy"]].sort_index().to_csv("more.csv", index=False)
    pd.DataFrame({"feature": ITEMS, "cost": 1, "use": "always"}).to_csv("costs.csv", index=False)
    design = "design main.csv --costs costs.csv --outcome frail --out out --join more.csv --on ID"
    quick = "--method staged --effort quick --folds 2 --no-references --accept-suggestions"
    assert "99 stand for no answer" in command(*design.split(), *quick.split()).out
    arguments = ("apply", "out/screen.json", "main.csv", "--out", "r.csv")
    assert questions("out/screen.json", "main.csv") == {"join:more.csv"}
    assert command(*arguments, "--accept-suggestions").status == 0
    assert_same(pd.read_csv("r.csv"), apply("out/screen.json", truth.replace({"Grip": {99: None}})))
    Path("more.csv").unlink()
    assert '--join FILE --on "ID"' in command(*arguments).err
