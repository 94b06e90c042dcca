import numpy as np
import pandas as pd
import pytest

from costscreen.cli import main

PART_FILLED = "id,X,A,B\nlow,0.1,,\nhigh,0.9,,\nno A,0.1,Unknown,\nall,0.1,0.95,0.9\nodd,7,,\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Synthetic: A tells the outcome where X is low, and B where it is high."""
    monkeypatch.chdir(tmp_path)
    pool = pd.DataFrame(np.random.default_rng(0).random((200, 3)).round(3), columns=list("XAB"))
    pool["ill"] = (np.where(pool.X < 0.5, pool.A, pool.B) > 0.5).astype(int)
    pool.to_csv("pool.csv", index=False)
    (tmp_path / "costs.csv").write_text("feature,cost\nX,0\nA,2\nB,2\n")
    (tmp_path / "part.csv").write_text(PART_FILLED)
    return tmp_path


def recommend(source, options="", out="next.csv"):
    return main(["recommend", source, "part.csv", "--out", out, "--id", "id", *options.split()])


def written():
    return pd.read_csv("next.csv", keep_default_na=False, index_col="id")


def test_icare_recommends_for_each_row(folder, capsys):
    assert recommend("pool.csv", "--costs costs.csv --outcome ill") == 0
    rows = written()
    assert rows["next"].tolist()[:4] == ["A", "B", "B", ""]
    assert rows["ranked"].tolist()[:4] == ["A;B", "B;A", "B", ""]
    assert rows["cost"].tolist() == [0, 0, 2, 4, 0]
    assert rows["unlike_anyone"].tolist() == ["no"] * 4 + ["yes"]
    assert rows.loc["all", "result"] == "positive"
    assert "4 waiting" in capsys.readouterr().out


def test_a_cap_leaves_nothing_to_ask_once_it_is_spent(folder):
    options = "--costs costs.csv --outcome ill --cap 2 --set icare.weights=paper"
    assert recommend("pool.csv", options) == 0
    assert written()["next"].tolist()[:3] == ["A", "B", ""]


def test_a_saved_test_says_what_it_wants_next(folder):
    design = "design pool.csv --costs costs.csv --outcome ill --method all-features --out made"
    assert main([*design.split(), "--no-references"]) == 0
    assert recommend("made/screen.json") == 0
    rows = written()
    assert rows["next"].tolist() == ["A;B", "A;B", "B", "", "A;B"]
    assert rows.loc["all", "result"] == "positive"


@pytest.mark.parametrize(
    ("source", "options", "out", "words"),
    [
        ("pool.csv", "", "next.csv", "--costs"),
        ("screen.json", "--budget 3", "next.csv", "none of iCARE's options"),
        ("pool.csv", "--costs costs.csv", "next.csv", "--outcome"),
        ("pool.csv", "--costs costs.csv --outcome ill --set icare.model=x", "next.csv", "forest"),
        ("pool.csv", "--costs costs.csv --outcome ill", "pool.csv", "would be overwritten"),
    ],
)
def test_bad_input_names_the_cure(folder, capsys, source, options, out, words):
    assert recommend(source, options, out) == 2
    assert words in capsys.readouterr().err
    assert not (folder / "next.csv").exists()
