import shutil
from dataclasses import replace

import pytest

from costscreen.records import Join, Source
from costscreen.study import (
    Study,
    check_sources,
    example_inputs,
    load_records,
    open_study,
    relink,
    save_study,
)


@pytest.fixture
def folder(residents, make_study, tmp_path):
    """A study of two joined files, which are in a folder beside the study's own."""
    data = tmp_path / "project" / "data"
    data.mkdir(parents=True)
    residents.drop(columns="weight").to_csv(data / "r.csv", index=False)
    residents[["Resident ID", "weight"]].to_csv(data / "w.csv", index=False)
    study = make_study(data / "r.csv", joins=(Join(Source(str(data / "w.csv")), "Resident ID"),))
    save_study(study, data.parent / "studies" / "s.costscreen")
    return data.parent


def opened(folder):
    file = folder / "studies" / "s.costscreen"
    study = open_study(file)
    return study, check_sources(study, file)


def test_untouched_files_are_the_same(folder):
    study, statuses = opened(folder)
    assert [status.state for status in statuses] == ["same", "same"]
    assert not study.stale


def test_a_moved_folder_is_followed(folder):
    study, statuses = opened(folder.rename(folder.with_name("moved")))
    assert [status.state for status in statuses] == ["moved", "moved"]
    for status in statuses:
        study = relink(study, status.path, status.found)
    assert load_records(study.inputs.plan).fingerprint == study.current.run.data.fingerprint
    assert not study.stale


def test_a_file_put_beside_the_study_is_found(folder):
    shutil.move(folder / "data" / "w.csv", folder / "studies")
    assert opened(folder)[1][1].found == folder / "studies" / "w.csv"


def test_a_changed_file_stays_changed_until_accepted_and_then_makes_the_run_stale(folder):
    with (folder / "data" / "w.csv").open("a") as file:
        file.write("ZQX1,60\n")
    save_study(opened(folder)[0], folder / "studies" / "s.costscreen")
    study, (_, status) = opened(folder)
    assert status.state == "changed"
    accepted = relink(study, status.path, status.found)
    assert accepted.stale
    assert check_sources(accepted, folder / "studies" / "s.costscreen")[1].state == "same"


def test_results_need_no_source(folder):
    shutil.rmtree(folder / "data")
    study, statuses = opened(folder)
    assert {(status.state, status.found) for status in statuses} == {("missing", None)}
    assert study.choice().figures.auc.value > 0.7


def test_the_fingerprint_is_that_of_the_run_not_of_a_file_edited_since(
    residents, make_study, tmp_path
):
    residents.to_csv(tmp_path / "r.csv", index=False)
    study = make_study(tmp_path / "r.csv")
    residents[5:].to_csv(tmp_path / "r.csv", index=False)
    save_study(study, tmp_path / "studies" / "s.costscreen")
    assert opened(tmp_path)[1][0].state == "changed"


def test_a_study_from_another_system_finds_its_file_by_the_relative_path(folder):
    study, _ = opened(folder)
    foreign = replace(study.sources[0], path="Z:\\Care\\data\\r.csv")
    (status,) = check_sources(
        replace(study, sources=(foreign,)), folder / "studies" / "s.costscreen"
    )
    assert (status.state, status.found) == ("moved", folder / "data" / "r.csv")


def test_the_example_has_no_file_to_lose(tmp_path):
    save_study(Study(example_inputs()), tmp_path / "studies" / "s.costscreen")
    study, statuses = opened(tmp_path)
    assert (study.inputs, statuses) == (example_inputs(), ())
