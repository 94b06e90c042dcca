import json

import numpy as np
import pytest
from sklearn import metrics

import costscreen
from costscreen.cli import main
from costscreen.report.evidence import evidence_of
from costscreen.screening.screen_file import screen_bytes


@pytest.fixture
def check(designed, tmp_path, monkeypatch, capsys):
    """Run the command on a data frame. Returns its status, and all that it said."""
    monkeypatch.chdir(tmp_path)
    content = screen_bytes(designed.test, evidence_of(designed.run, designed.choice))
    (tmp_path / "screen.json").write_bytes(content)

    def run(frame, *options):
        frame.to_csv("new.csv", index=False)
        status = main(["check", "screen.json", "new.csv", *options])
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


def test_the_figures_are_scikit_learns_on_the_results_of_apply(designed, residents):
    new = residents(5)
    figures, results = costscreen.check(designed, new).figures, costscreen.apply(designed, new)
    referred = results["result"] != "negative"
    assert figures.table.sensitivity.value == pytest.approx(
        metrics.recall_score(new["frail"], referred)
    )
    assert figures.auc.value == pytest.approx(metrics.roc_auc_score(new["frail"], results["risk"]))
    assert figures.mean_cost.value == pytest.approx(results["cost"].mean())


def test_like_records_show_no_drift_and_no_fall(check, residents, tmp_path):
    status, said = check(residents(5), "--out", "check.pdf")
    assert status == 0
    assert "No item's answers have clearly drifted" in said
    assert "No measure of accuracy is clearly lower" in said
    assert (tmp_path / "check.pdf").read_bytes().startswith(b"%PDF")


def test_a_planted_change_is_named(check, residents):
    new = residents(5).assign(d1=0, d2=lambda frame: frame["d2"].mask(frame.index % 2 == 0))
    said = check(new, "--out", "check.xlsx")[1]
    assert "Answers have drifted for: d2, d1." in said or "drifted for: d1, d2." in said
    assert "d2 Yes Blank under 1% 50.0%" in said


def test_a_fall_in_accuracy_is_called_one(check, residents):
    new = residents(5).assign(frail=np.random.default_rng(0).integers(2, size=600))
    said = check(new)[1]
    assert "Clearly lower than at design: balanced accuracy" in said
    assert "too extreme" in said


def test_the_design_records_are_not_passed_off_as_new(check, frame):
    assert "the very records that the test was designed on" in check(frame)[1]


def test_repeated_rows_and_people_add_no_precision(designed, residents):
    new = residents(5)
    twice = new.loc[new.index.repeat(2)].assign(weight=lambda f: f["weight"] + np.arange(1200) % 2)
    once = costscreen.check(designed, new).figures.table.sensitivity
    for rows in (twice, new.loc[new.index.repeat(2)]):
        assert vars(costscreen.check(designed, rows).figures.table.sensitivity) == pytest.approx(
            vars(once)
        )


def test_the_outcome_may_be_respelled_renamed_or_absent(check, residents):
    new = residents(5)
    figures = check(new)[1].split("Accuracy and cost")[1][:80]
    assert figures in check(new.assign(frail=new["frail"].map({0: "No", 1: "Yes"})))[1]
    renamed = new.assign(state=new.pop("frail").map({0: "fit", 1: "unwell"}))
    status, said = check(renamed)
    assert status == 2
    assert "new.csv lacks what the test's outcome is decided from: frail" in said
    assert figures in check(renamed, "--outcome", "state", "--positive", "unwell")[1]
    assert "nothing can be said of its accuracy" in check(renamed, "--no-outcome")[1]


def test_an_index_is_built_again_from_its_saved_deficits(design_of, residents):
    design = design_of(residents(0).drop(columns="frail"), index_above=0.4, references=False)
    new = residents(5)
    positives = (new.filter(regex=r"d\d").mean(axis=1) > 0.4).sum()
    assert costscreen.check(design, new).figures.table.positives == positives


def test_bad_input_is_refused_in_one_message(check, residents, tmp_path):
    new = residents(5)
    few = new[(new["frail"] == 0) | (new["frail"].cumsum() < 4)]
    for frame, options, message in (
        (few, (), "under 5 people are frail"),
        (new, ("--out", "check.txt"), "ends in .pdf or .xlsx"),
        (new, ("--positive", "1"), "Name it (--outcome)"),
        (new.drop(columns="d1"), (), '"d1"'),
    ):
        status, said = check(frame, *options)
        assert (status, message in said) == (2, True), said


def test_the_screen_file_summarises_only_its_items_and_survives_edits(
    check, designed, residents, tmp_path
):
    saved = json.loads((tmp_path / "screen.json").read_text())
    data = saved["evidence"]["data"]
    items = {designed.test.features[item].name for item in designed.test.screen.items}
    assert {profile["feature"] for profile in data["profiles"]} == items
    assert data["flow"]["left_out"] == []
    for profile in data["profiles"]:
        profile["bands"][0]["cells"] = [99]
    (tmp_path / "screen.json").write_text(json.dumps(saved))
    assert "holds no summary" in check(residents(5))[1]


def test_a_near_copy_of_the_design_records_is_noticed_and_new_people_are_not(
    check, frame, residents
):
    doubt = "more like the design's than new people's would be"
    assert doubt in check(frame.iloc[20:])[1]
    assert not any(doubt in check(residents(seed))[1] for seed in range(5, 15))
