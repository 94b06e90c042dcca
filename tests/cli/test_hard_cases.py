"""Records and cost sheets at the edge of what is sensible, from the command line to its files."""

import os
import random
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from costscreen.cohort import read_cost_sheet
from costscreen.common.errors import InputError

INDEX = ("--index-above", "0.4")


@pytest.fixture
def designed(design):
    """The chosen row of curve.csv and what was printed, for these records and costs."""

    def run(frame, costs, *options, **outcome):
        frame.to_csv("records.csv", index=False)
        costs.to_csv("costs.csv", index=False)
        ran = design(*options, **outcome)
        assert ran.status == 0, ran.err
        curve = pd.read_csv("out/curve.csv")
        assert curve[["mean_cost", "sensitivity", "specificity", "auc"]].notna().all(axis=None)
        (chosen,) = curve[curve.chosen].itertuples()
        return chosen, ran.out

    return run


@pytest.fixture
def applied(command):
    def run(records, *options):
        text = records if isinstance(records, str) else records.to_csv(index=False)
        Path("new.csv").write_text(text, encoding="utf-8", newline="")
        ran = command("apply", "out/screen.json", "new.csv", "--out", "results.csv", *options)
        assert ran.status == 0, ran.err
        return pd.read_csv("results.csv", dtype={"Resident ID": str})

    return run


def test_thirty_rows_give_wide_intervals(designed, frame, costs):
    chosen, _ = designed(frame[:30], costs)
    assert chosen.corrected_sensitivity_high - chosen.corrected_sensitivity_low > 0.25


def test_one_in_a_hundred(designed, design, frame, costs):
    many = frame.sample(500, replace=True, random_state=0).drop(columns="Resident ID")
    many = many.assign(age=np.linspace(65, 100, 500).round(2), frail=np.arange(500) % 100 == 0)
    _, said = designed(many, costs)
    assert "5 of them frail" in said
    assert "not been shown to do better than chance" in said
    ran = design("--folds", 6)
    assert ran.status == 2
    assert "Too few people are frail" in ran.err


def test_all_costs_zero(designed, frame, costs):
    chosen, _ = designed(frame, costs.assign(cost=0))
    assert chosen.mean_cost == 0
    assert chosen.auc > 0.8


def test_no_free_feature_and_no_money(designed, applied, frame, costs):
    chosen, _ = designed(frame, costs.assign(cost=3), "--budget", 2, "--cap", 2)
    assert chosen.mean_cost == 0
    assert applied(frame).asked.isna().all()


def test_perfect_separation_by_two_features(designed, applied, frame, costs):
    frame["frail"] = frame.item0 | frame.item2
    chosen, said = designed(frame, costs, "--target", 1)
    assert (chosen.sensitivity, chosen.specificity) == (1, 1)
    assert "Round 2" not in said
    results = applied(frame)
    assert ((results.result == "positive") == frame.frail).all()
    assert results.risk.between(0, 1).all()


def test_a_blank_column_and_a_copy_of_the_outcome_are_named(designed, frame, costs):
    chosen, said = designed(frame.assign(item4=np.nan, item5=frame.frail), costs)
    assert 'blank for everyone: "item4"' in said
    assert 'gives the outcome away for everyone: "item5"' in said
    assert chosen.auc < 0.99


def test_a_read_only_folder_is_refused_before_the_run(design, folder, monkeypatch):
    locked = folder / "locked"
    locked.mkdir(mode=0o555)
    if os.access(locked, os.W_OK):
        # Nothing stops an administrator, so the refusal is acted.
        monkeypatch.setattr(Path, "touch", Mock(side_effect=PermissionError(13, "Denied")))
    ran = design("--out", locked / "out")
    assert (ran.status, ran.out) == (2, "")
    assert "choose a folder that you can write to" in ran.err


def test_paths_outside_ascii(design, command, folder):
    records = (folder / "records.csv").rename("résidents 入居者.csv")
    assert design("--out", "結果 é", records=records).status == 0
    assert command("apply", "結果 é/screen.json", records, "--out", "結果 é/ü.csv").status == 0
    assert len(pd.read_csv("結果 é/ü.csv")) == 200


def test_awkward_names_are_all_features(designed, applied, frame, costs):
    names = dict(
        zip(
            costs.feature,
            ["total", "count", "=1+1", "a;b", "room", "id_falls", "mean"],
            strict=True,
        )
    )
    frame = frame.assign(item4=frame.home, item5=frame.item4 + frame.item5).rename(columns=names)
    designed(frame, costs.assign(feature=names.values(), use="always"))
    assert set(applied(frame).asked) == {";".join(names.values())}


@pytest.mark.parametrize(
    ("no", "yes", "options"),
    [
        ("", "Yes", ()),
        ("Excellent", "Poor", ()),
        (2, 1, ("--type", "*=yes-no:2|1")),
    ],
)
def test_the_index_is_the_same_however_deficits_are_written(
    designed, frame, costs, no, yes, options
):
    deficits = list(costs.feature[:6])
    frail = (frame[deficits].mean(axis=1) > 0.4).sum()
    frame[deficits] = np.where(frame[deficits], yes, no)
    _, said = designed(frame.drop(columns="frail"), costs, *options, outcome=INDEX)
    assert f"200 people used, {frail} of them frail" in said


@pytest.mark.parametrize(
    ("answers", "remedy"),
    [
        ((2, 1), "yes-no:NO|YES"),
        (("", "Yes"), "item0=ticks"),
        (("low", "normal", "high"), "best to worst"),
    ],
)
def test_a_deficit_that_could_mean_two_things_is_refused(design, frame, answers, remedy):
    frame.assign(item0=np.resize(answers, 200)).to_csv("records.csv", index=False)
    ran = design(outcome=INDEX)
    assert ran.status == 2
    assert remedy in ran.err


def test_subtotals_that_make_up_the_index_are_not_features(designed, frame, costs):
    frame["first"], frame["second"] = (
        frame[costs.feature[at : at + 3]].sum(axis=1) for at in (0, 3)
    )
    both = pd.concat([costs, pd.DataFrame({"feature": ["first", "second"], "cost": 0})])
    _, said = designed(frame, both, outcome=INDEX)
    assert 'subtotal of the frailty index: "first" and "second"' in said
    assert "subtotal" not in designed(frame, both[:-1], outcome=INDEX)[1]


def test_a_real_99_can_be_declared(design, frame):
    frame.assign(item0=[99, *np.arange(199) % 12]).to_csv("records.csv", index=False)
    assert '--type "item0=number:LOW|HIGH"' in design().err
    assert design("--type", "item0=number:0|100").status == 0


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_row_of_blanks_gets_a_result_unless_rows_are_named(designed, applied, frame, costs, end):
    designed(frame, costs)
    for columns, rows in ((costs.feature, [2, 3, 5, 6]), (["Resident ID", *costs.feature], [2, 5])):
        headings, first, second = frame[columns][:2].to_csv(index=False).splitlines()
        blanks = "," * (len(columns) - 1)
        results = applied(end.join([headings, first, blanks, "", second, blanks, "", ""]))
        assert list(results.row) == rows
        assert list(results.row[results.result == "incomplete"]) == sorted({*rows} - {2, 5})


def test_new_records_in_another_coding(designed, applied, command, frame, costs):
    frame["item5"] = np.arange(200) % 30 + 15
    designed(frame, costs.assign(use="always"))
    alone = frame[:1]
    assert applied(alone.assign(item5=999)).result.tolist() == ["check"]
    assert applied(frame.replace({0: "", 1: "Yes"}), "--accept-suggestions").equals(applied(frame))
    for changed, words in (
        (frame.assign(item5=frame.item5.astype(str) + "%"), "same unit"),
        (frame.assign(item0=frame.item0 + 1), "What do the numbers"),
    ):
        changed.to_csv("new.csv", index=False)
        ran = command("apply", "out/screen.json", "new.csv", "--out", "results.csv")
        assert ran.status == 2
        assert words in ran.err


def test_any_damaged_cost_sheet_loads_or_gets_a_message(folder):
    sheet = b"feature,cost,group,group_cost,use\na,1.5,g,2,\nb,low,g,,always\nTotal,1.5,,,\n"
    slips = [*(bytes([byte]) for byte in b',;"\n\r\0\xff-% '), b"total", b"1e999", b"nan", b""]
    rng, loaded = random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(sheet)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice((0, 1, 4))] = rng.choice(slips)
        (folder / "costs.csv").write_bytes(damaged)
        try:
            assert all(0 <= row.cost < np.inf for row in read_cost_sheet("costs.csv").rows)
            loaded += 1
        except InputError as error:
            assert "cost" in str(error)
    assert 0 < loaded < 300
