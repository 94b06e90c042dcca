"""Until a version is released, `python tests/study/make_samples.py` renews its samples."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from costscreen.cohort import load_mapping
from costscreen.common.errors import InputError
from costscreen.export import describe, load_saved_screen
from costscreen.screening.screen_file import KINDS
from costscreen.screens import administer
from costscreen.study import UnsavedScreen, open_study, save_study
from costscreen.study.archive import VERSION
from costscreen.study.migration import from_format_1
from costscreen.validation import Goal

SAMPLES = Path(__file__).parent / "samples"
CURRENT = SAMPLES / f"version-{VERSION}" / "synthetic.costscreen"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_files_of_every_version_open_and_give_the_risks_that_they_gave_then(version):
    folder = SAMPLES / f"version-{version}"
    expected = json.loads((folder / "expected.json").read_text())
    people = np.array(expected["synthetic_people"], float)
    study = open_study(folder / "synthetic.costscreen")
    for name, risks in expected["risks"].items():
        test = study.current.run.curve(name).points[-1].test
        assert administer(test, people).risk == pytest.approx(risks, abs=1e-4)
    assert study.choice().curve.name == expected["chosen"]
    risks = administer(load_saved_screen(folder / "screen.json").test, people).risk
    assert risks == pytest.approx(expected["chosen_risks"])
    assert "ACFI" in load_mapping(folder / "mapping.json").presets


def test_a_study_of_format_1_exports_the_test_that_it_did_until_the_goal_changes(tmp_path):
    study, then = (
        open_study(SAMPLES / "version-1" / "synthetic.costscreen"),
        load_saved_screen(SAMPLES / "version-1" / "screen.json"),
    )
    save_study(study, tmp_path / "again.costscreen")
    choice = open_study(tmp_path / "again.costscreen").choice()
    assert (choice.test.screen, choice.test.cutoff) == (then.test.screen, then.test.cutoff)
    assert not choice.by_hand
    assert "screening only" in describe(then.test, then.evidence).text()
    settings = replace(study.inputs.settings, goal=Goal(budget=0))
    thrifty = replace(study, inputs=replace(study.inputs, settings=settings)).choice()
    assert thrifty.figures.mean_cost.value < choice.figures.mean_cost.value


def test_an_earlier_versions_minimum_sensitivity_is_not_guaranteed():
    study = open_study(CURRENT)
    settings = replace(study.inputs.settings, goal=Goal(min_sensitivity=0.5))
    shown = replace(study.current, run=replace(study.current.run, settings=settings))
    study = replace(study, inputs=replace(study.inputs, settings=settings), runs=(shown,))
    assert study.choice().guaranteed
    old = from_format_1(study).choice()
    assert not old.guaranteed and "Run it again" in old.unmet[0]


def test_the_sample_holds_every_kind_of_screen():
    curves = open_study(CURRENT).current.run.curves
    kinds = {type(point.test.screen) for curve in curves for point in curve.points}
    assert kinds == {*KINDS.values(), UnsavedScreen}


def test_a_screen_that_needs_records_keeps_its_figures_and_cannot_be_given():
    point = open_study(CURRENT).current.run.curve("icare").points[-1]
    assert point.figures.auc.value > 0.5
    with pytest.raises(InputError, match="figures but not the test"):
        administer(point.test, np.zeros((1, len(point.test.features))))


def test_a_network_is_saved_once_for_all_its_budgets(tmp_path):
    save_study(open_study(CURRENT), tmp_path / "again.costscreen")
    with zipfile.ZipFile(tmp_path / "again.costscreen") as archive:
        kinds = [kind for kind, _ in json.loads(archive.read("arrays.json"))]
        tests = json.loads(archive.read("study.json"))["tests"]
    assert sum(test["kind"] == "acquirer" for test in tests) > 2
    assert kinds.count("bytes") == 1
