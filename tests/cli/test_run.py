import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from costscreen.study import Picked, Study, open_study, save_study


@pytest.fixture(autouse=True)
def saved(design):
    assert design("--budget", "2.5", "--seed", "3", "--save-study", "s.costscreen").status == 0


def same_curves(one, other):
    return Path(one, "curve.csv").read_bytes() == Path(other, "curve.csv").read_bytes()


def test_a_study_is_repeated_exactly_from_a_moved_folder(command, folder):
    shutil.copytree(folder, folder.with_name("moved"))
    Path("records.csv").unlink()
    ran = command("run", "../moved/s.costscreen", "--out", "again")
    assert "repeated exactly" in ran.out
    assert same_curves("out", "again")


def test_a_pick_and_a_later_budget_are_repeated_too(command):
    study = open_study("s.costscreen")
    settings = study.inputs.settings
    settings = replace(settings, goal=replace(settings.goal, budget=1.2))
    lower = replace(study, inputs=replace(study.inputs, settings=settings))
    for each in (lower, study.with_pick(Picked("staged", 1.0))):
        save_study(each, "s.costscreen")
        command("export", "s.costscreen", "--out", "exported")
        command("run", "s.costscreen", "--out", "again")
        assert same_curves("exported", "again")
        assert not same_curves("out", "again")


def test_an_edited_study_runs_as_it_stands_unless_a_run_is_named(command):
    study = open_study("s.costscreen")
    inputs = replace(study.inputs, settings=replace(study.inputs.settings, seed=4))
    save_study(replace(study, inputs=inputs), "s.costscreen")
    assert "differ from the last run" in command("run", "s.costscreen", "--out", "new").out
    command("run", "s.costscreen", "--out", "first", "--run", 1)
    assert same_curves("out", "first")
    assert not same_curves("out", "new")
    assert "no run 2" in command("run", "s.costscreen", "--out", "new", "--run", 2).err


def test_other_figures_are_reported(command):
    study = open_study("s.costscreen")
    inputs = replace(study.inputs, settings=replace(study.inputs.settings, seed=4))
    save_study(Study(inputs).with_run(inputs, study.current.run), "s.costscreen")
    assert "figures differ" in command("run", "s.costscreen", "--out", "again").out


def test_missing_and_changed_records_are_asked_about(command, frame):
    run = ("run", "s.costscreen", "--out", "again")
    Path("records.csv").rename("renamed.csv")
    assert "--records" in command(*run).err
    assert command("export", "s.costscreen", "--out", "exported").status == 0
    assert same_curves("out", "exported")
    assert "repeated exactly" in command(*run, "--records", "renamed.csv").out
    frame[20:].to_csv("records.csv", index=False)
    assert "--accept-changes" in command(*run).err
    assert "180 rows read" in command(*run, "--accept-changes").out


def test_an_empty_study_says_what_it_lacks(command):
    save_study(Study(), "s.costscreen")
    assert "no records" in command("run", "s.costscreen", "--out", "x").err
    assert "no finished method" in command("export", "s.costscreen", "--out", "x").err
