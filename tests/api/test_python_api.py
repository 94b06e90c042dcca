import re
import shlex
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import costscreen
from costscreen.cli import build_parser

DOCS = Path(__file__).resolve().parents[2] / "docs"
QUICK = {"methods": "staged", "effort": "quick", "folds": 3, "references": False}


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)
    assert found
    return found


def test_data_frames_give_what_the_command_gives(design, command, frame, costs, folder):
    designed = costscreen.design(frame, costs, outcome="frail", positive=1, **QUICK)
    assert sorted(path.name for path in folder.iterdir()) == ["costs.csv", "records.csv"]
    design()
    pd.testing.assert_frame_equal(designed.curve, pd.read_csv("out/curve.csv"))
    command("apply", "out/screen.json", "records.csv", "--out", "r.csv")
    indexed = frame.set_index("Resident ID")
    results = costscreen.apply(designed, indexed)
    assert results.index.equals(indexed.index)
    assert results.risk.tolist() == pytest.approx(pd.read_csv("r.csv").risk.tolist())


def test_an_unseen_answer_is_a_warning_and_bad_input_an_error(frame, costs):
    frame["item0"] = frame.item0.map({0: "walks", 1: "wheeled"})
    designed = costscreen.design(frame, costs, outcome="frail", **QUICK)
    with pytest.warns(UserWarning, match="no result for 1 row"):
        costscreen.apply(designed, frame.assign(item0=["carried", *frame.item0[1:]]))
    with pytest.raises(costscreen.InputError, match="by path"):
        costscreen.design(frame, costs, outcome="frail", save_study="s.costscreen")


def test_the_command_line_pages_examples_work(command):
    for line in "".join(blocks("command-line.md", "sh")).splitlines():
        shorter = ["--folds", "2", "--no-references"] if " design " in line else []
        ran = command(*shlex.split(line)[1:], *shorter)
        assert ran.status == 0, ran.err
    assert len(pd.read_csv("results.csv")) == 595
    assert "columns to ACFI" in ran.out


def test_the_python_pages_examples_work(command, capsys, monkeypatch):
    monkeypatch.setattr(costscreen, "design", partial(costscreen.design, folds=2, references=False))
    command("example", "--out", "practice")
    names = {}
    with pytest.warns(UserWarning, match="synthetic-records.xlsx"):
        exec("\n".join(blocks("python-api.md", "python")), names)
    assert names["older"].run.data.people < names["design"].run.data.people == 592
    assert len(names["results"]) == 595
    assert 'no column "Falls?!"' in capsys.readouterr().out


@pytest.mark.parametrize("name", ["design", "apply", "run"])
def test_every_option_is_documented(name, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([name, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.M))
    pages = "".join((DOCS / page).read_text("utf-8") for page in ("command-line.md", "studies.md"))
    assert options
    assert options <= set(re.findall(r"--[a-z-]+", pages))
