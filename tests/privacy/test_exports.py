"""Read what is exported as someone would who wanted names or small counts from it."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import costscreen
from costscreen.api import repeat
from costscreen.report.evidence import shared_pathway
from costscreen.report.sections.calibration import calibration_of
from costscreen.report.sections.items import importance_section
from costscreen.report.sections.subgroups import subgroups_section
from costscreen.report.subject import Assumptions, Subject
from costscreen.validation import Stop
from tests.privacy.planted import leaks

PEOPLE = 240
STAFF = ["Nora Zyxwort", "ZYXWORTH, Omar", "Dr Zyxwort-Lee"]


@pytest.fixture(scope="module")
def designed(tmp_path_factory):
    """Two people have a rare condition, and three have hardly any answers."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("exports")
    falls, grip = rng.integers(0, 2, PEOPLE), rng.normal(20, 5, PEOPLE).round(1)
    frame = pd.DataFrame(
        {
            "Falls": falls,
            "Grip": grip,
            "Rare": np.arange(PEOPLE) < 2,
            "Team": rng.choice(STAFF, PEOPLE),
            "Round": rng.choice(STAFF, PEOPLE),
            "Source": rng.choice(["Hospital", "Home", "Respite", STAFF[0]], PEOPLE),
            "frail": (2 * falls - (grip - 20) / 4 + rng.normal(0, 0.7, PEOPLE) > 1).astype(int),
        }
    ).astype(object)
    frame.loc[:1, ["Falls", "Grip", "frail"]] = [0, 25.0, 1]
    frame.loc[5:7, ["Falls", "Grip", "Rare", "Source"]] = None
    frame.to_csv(folder / "records.csv", index=False)
    features = ["Falls", "Grip", "Rare", "Source", "Team"]
    costs = pd.DataFrame({"feature": features, "cost": 1, "use": ["always"] * 4 + [""]})
    return costscreen.design(
        folder / "records.csv",
        costs,
        outcome="frail",
        facility_column="Round",
        methods="staged",
        effort="quick",
        folds=3,
        references=False,
        out=folder / "out",
        save_study=folder / "s.costscreen",
    )


def subject_of(designed, **assumed):
    return Subject(designed.run, designed.choice, designed.residents, Assumptions(**assumed))


def test_no_name_is_exported_from_a_feature_a_facility_or_a_subgroup(designed):
    assert leaks((file, file.read_bytes()) for file in designed.files) == {}
    section = subgroups_section(subject_of(designed, subgroups=("Team", "Source")))
    assert "Hospital" in repr(section) and "Number 3" in repr(section)
    assert "zyxwort" not in repr(section).lower()


def test_the_few_with_no_answers_cannot_be_counted(designed):
    assert designed.choice.figures.incomplete == 3
    [screen] = [file for file in designed.files if file.name == "screen.json"]
    evidence = json.loads(screen.read_text())["evidence"]
    assert evidence["figures"]["incomplete"] == 0
    assert [stop["incomplete"] for stop in evidence["pathway"]] == [0] * len(evidence["pathway"])
    assert not designed.curve["incomplete"].any()
    truth, held_out = designed.choice.curve.truth, designed.choice.point.held_out
    bands = calibration_of(truth.positive, truth.weights, held_out, designed.test.target).blocks[1]
    assert sum(int(row[1]) for row in bands.rows) == PEOPLE


def test_importance_does_not_follow_a_rare_count(designed):
    residents = designed.residents
    rare = [column.name for column in residents.cohort.features].index("Rare")
    values = residents.cohort.values.copy()
    values[np.flatnonzero(values[:, rare] == 0)[:2], rare] = 1
    with_four = replace(residents, cohort=replace(residents.cohort, values=values))
    subject = subject_of(designed)
    assert importance_section(subject) == importance_section(replace(subject, residents=with_four))


def test_a_groups_mean_cost_does_not_count_the_few_who_were_asked_more(designed):
    subject = subject_of(designed)
    cost = np.where(np.arange(PEOPLE) < 2, 9, 4).astype(np.float32)
    point = replace(subject.choice.point, held_out=replace(subject.held_out, cost=cost))
    section = subgroups_section(replace(subject, choice=replace(subject.choice, point=point)))
    [table] = [block for block in section.blocks if hasattr(block, "rows")]
    assert {row[-1] for row in table.rows} == {"hidden"}


def test_no_stop_of_a_pathway_holds_a_few_people():
    rng = np.random.default_rng(0)
    for _ in range(200):
        counts = rng.choice([0, 1, 3, 4, 30], (rng.integers(1, 7), 3)) + np.array([1, 0, 0])
        counts[rng.integers(len(counts)), 0] += 20
        people = int(counts.sum())
        stops = tuple(Stop(at, *row / people, at) for at, row in enumerate(counts, 1))
        shared = shared_pathway(stops, people)
        told = np.array([(s.negative, s.positive, s.incomplete) for s in shared]) * people
        assert not ((told > 1e-9) & (told < 4.99)).any()
        assert told.sum() == pytest.approx(people)
        total_cost = counts.sum(axis=1) @ np.arange(1, len(counts) + 1)
        assert told.sum(axis=1) @ [s.mean_cost for s in shared] == pytest.approx(total_cost)


def test_names_in_a_codebook_in_lists_or_in_doubt_are_not_exported(tmp_path):
    rng = np.random.default_rng(1)
    staff = ["Nora Zyxwort", "Omar Zyxworth", "Ann Zyxwort-Lee"]
    lists = [*staff, "; ".join(staff[:2]), "; ".join(staff[1:]), "; ".join(staff)]
    frame = pd.DataFrame(
        {
            "falls": rng.integers(0, 2, PEOPLE),
            "source": rng.integers(1, 5, PEOPLE),
            "round": rng.choice(lists, PEOPLE),
            "q7": rng.choice(["Ngaire Zyxwort", "Tevita Zyxworth"], PEOPLE),
        }
    )
    frame["frail"] = frame.falls ^ (rng.random(PEOPLE) < 0.2)
    frame.to_csv(tmp_path / "records.csv", index=False)
    codes = "1, Hospital | 2, Home | 3, Respite | 4, Nora Zyxwort"
    headings = ["Variable / Field Name", "Field Label", "Choices, Calculations, OR Slider Labels"]
    pd.DataFrame([["source", "Source", codes], ["falls", "Falls", ""]], columns=headings).to_csv(
        tmp_path / "codebook.csv", index=False
    )
    designed = costscreen.design(
        tmp_path / "records.csv",
        pd.DataFrame({"feature": frame.columns[:4], "cost": 1, "use": ["always"] * 2 + [""] * 2}),
        outcome="frail",
        codebook=tmp_path / "codebook.csv",
        accept_suggestions=True,
        **{"methods": "staged", "effort": "quick", "folds": 2, "references": False},
        out=tmp_path / "out",
        save_study=tmp_path / "s.costscreen",
    )
    assert "names:q7" in [answer.key for answer in designed.run.data.answers]
    assert "Hospital" in designed.test.features[1].levels
    assert leaks((file, file.read_bytes()) for file in designed.files) == {}
    notes = []
    watcher = SimpleNamespace(note=notes.append, progress=lambda *_: None)
    repeat(tmp_path / "s.costscreen", watcher=watcher)
    assert "Every saved figure was repeated exactly." in notes
