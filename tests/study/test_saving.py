import errno
import json
import os
import random
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from costscreen.common.errors import InputError
from costscreen.export.folder import curve_csv
from costscreen.records import Column, RowFilter
from costscreen.report.description import describe_choice
from costscreen.study import (
    Picked,
    Study,
    UnsavedScreen,
    archive,
    load_records,
    open_study,
    save_study,
    saving,
)


@pytest.fixture
def file(study, tmp_path):
    path = tmp_path / "étude 研究.costscreen"
    save_study(study, path)
    return path


def members(path):
    with zipfile.ZipFile(path) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def rewrite(path, contents):
    with zipfile.ZipFile(path, "w") as opened:
        for name, content in contents.items():
            opened.writestr(name, content)


def assert_same(one, other):
    if isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, strict=True)
    elif is_dataclass(one):
        assert type(one) is type(other)
        for each in fields(one):
            assert_same(getattr(one, each.name), getattr(other, each.name))
    elif isinstance(one, tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert one == other


def test_everything_is_the_same_after_opening(study, edited, tmp_path):
    both = edited.with_run(edited.inputs, study.current.run).with_pick(Picked("staged", 2.0))
    save_study(both, tmp_path / "a.costscreen")
    opened = open_study(tmp_path / "a.costscreen")
    assert_same(replace(both, sources=opened.sources), opened)
    for shown in (0, 1):
        before, after = replace(both, shown=shown), replace(opened, shown=shown)
        assert before.stale == after.stale == (shown == 0)
        assert curve_csv(before.current.run, before.choice()) == curve_csv(
            after.current.run, after.choice()
        )


def test_an_empty_study_and_an_infinite_bound_survive(study, tmp_path):
    plan = replace(study.inputs.plan, columns=(Column("weight", "number", high=np.inf),))
    for each in (Study(), Study(replace(study.inputs, plan=plan))):
        save_study(each, tmp_path / "a.costscreen")
        assert open_study(tmp_path / "a.costscreen").inputs == each.inputs


PRIVATE = {
    "filters": (
        RowFilter("Resident ID", "is not", ("zqx7003", "ZQX7011", "ZQX9999")),
        RowFilter("Surname", "is not", ("Markername20",)),
        RowFilter("wing", "is", ("East", "West")),
    ),
    "columns": (Column("Resident ID", "identifier", ("ZQX7001",), missing_codes=("ZQX7005",)),),
}


@pytest.fixture
def private(residents, make_study, tmp_path):
    residents.to_csv(tmp_path / "r.csv", index=False)
    return make_study(tmp_path / "r.csv", **PRIVATE)


def leaks(path):
    content = b"".join(members(path).values()).lower()
    return [marker for marker in (b"zqx", b"markername") if marker in content]


def test_no_name_or_number_is_saved_yet_the_same_rows_are_found_again(private, residents, tmp_path):
    save_study(private, tmp_path / "a.costscreen")
    assert leaks(tmp_path / "a.costscreen") == []
    numbers = members(tmp_path / "a.costscreen")["arrays.bin"]
    assert not any(np.float64(weight).tobytes() in numbers for weight in residents.weight)
    opened = open_study(tmp_path / "a.costscreen")
    assert opened.inputs.plan.filters[2] == PRIVATE["filters"][2]
    assert not opened.stale
    before, after = load_records(private.inputs.plan), load_records(opened.inputs.plan)
    assert np.array_equal(before.row_numbers, after.row_numbers)
    assert np.array_equal(before.keys("Resident ID"), after.keys("Resident ID"))
    assert "ZQX7003" not in after.text("Resident ID")


def test_saving_without_the_source_neither_leaks_nor_loses_what_was_saved(private, tmp_path):
    save_study(private, tmp_path / "a.costscreen")
    opened = open_study(tmp_path / "a.costscreen")
    (tmp_path / "r.csv").unlink()
    save_study(opened, tmp_path / "b.costscreen")
    assert open_study(tmp_path / "b.costscreen").inputs == opened.inputs
    save_study(private, tmp_path / "c.costscreen")
    assert leaks(tmp_path / "c.costscreen") == []


def test_a_withheld_filter_is_never_silently_dropped_for_other_records(
    private, residents, tmp_path
):
    save_study(private, tmp_path / "a.costscreen")
    residents[1:].to_csv(tmp_path / "r.csv", index=False)
    with pytest.raises(InputError, match="enter it again"):
        load_records(open_study(tmp_path / "a.costscreen").inputs.plan)


def test_a_full_disk_leaves_the_last_good_file(edited, file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = file.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_study(edited, file)
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


KILLED_WHILE_SAVING = """
import os, sys
from costscreen.study import Study, save_study
os.fsync = lambda descriptor: (os.ftruncate(descriptor, 100), os._exit(9))
save_study(Study(), sys.argv[1])
"""


def test_a_kill_while_saving_leaves_the_last_good_file(file):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, file]).returncode == 9
    assert len(open_study(file).runs) == 1


def test_wrong_newer_and_oversized_files_are_explained(file, tmp_path, monkeypatch):
    good, other = members(file), tmp_path / "other.costscreen"
    for path, words in ((other, "not found"), (tmp_path, "is a folder")):
        with pytest.raises(InputError, match=words):
            open_study(path)
    for content in (b"", b"a,b\n1,2\n", file.read_bytes()[:-200]):
        other.write_bytes(content)
        with pytest.raises(InputError, match=r"other\.costscreen is damaged"):
            open_study(other)
    rewrite(other, {"format.json": '{"format": "costscreen study", "version": 99}'})
    with pytest.raises(InputError, match="newer costscreen"):
        open_study(other)
    monkeypatch.setitem(archive.MOST_BYTES, "arrays.bin", len(good["arrays.bin"]) - 1)
    with pytest.raises(InputError, match="too large"):
        open_study(file)


def test_a_study_too_large_to_open_is_not_saved(study, tmp_path, monkeypatch):
    monkeypatch.setitem(archive.MOST_BYTES, "arrays.bin", 1000)
    with pytest.raises(InputError, match="too large"):
        save_study(study, tmp_path / "a.costscreen")
    assert not (tmp_path / "a.costscreen").exists()


def test_a_test_that_names_an_absent_feature_is_never_run(file):
    contents = members(file)
    document = json.loads(contents["study.json"])
    document["tests"][-1]["screen"]["terms"][0]["feature"] = 10**6
    rewrite(file, contents | {"study.json": json.dumps(document)})
    points = open_study(file).current.run.curves[-1].points
    assert isinstance(points[-1].test.screen, UnsavedScreen)


FUZZ = int(os.environ.get("COSTSCREEN_FUZZ", "150"))


def test_damaged_bytes_give_the_same_study_or_a_message(file):
    good, original, rng = file.read_bytes(), open_study(file), random.Random(0)
    for _ in range(FUZZ):
        content = bytearray(good)
        # The zip's own headers are at the two ends.
        at = rng.choice([rng.randrange(len(good)), rng.randrange(200), -rng.randrange(1, 300)])
        content[at] ^= rng.randrange(1, 256)
        file.write_bytes(content)
        try:
            opened = open_study(file)
        except InputError:
            continue
        assert_same(original, opened)


def places(value, path=()):
    """Where each value of a document is, keeping to the ends of its lists."""
    yield path
    if isinstance(value, dict):
        for key in value:
            yield from places(value[key], (*path, key))
    elif isinstance(value, list) and value:
        yield from places(value[-1], (*path, len(value) - 1))


def test_a_damaged_document_gives_a_usable_study_or_a_message(file):
    contents, rng = members(file), random.Random(0)
    strays = [None, -1, 0, 1, 10**6, 10**400, 0.5, float("nan"), "x", [], {}, True, {"$array": 0}]
    paths = list(places(json.loads(contents["study.json"])))[1:]
    outcomes = set()
    for _ in range(FUZZ):
        document = holder = json.loads(contents["study.json"])
        *way, last = rng.choice(paths)
        for step in way:
            holder = holder[step]
        holder[last] = rng.choice(strays)
        rewrite(file, contents | {"study.json": json.dumps(document)})
        try:
            study = open_study(file)
            if choice := study.choice():
                describe_choice(study.current.run, choice)
                curve_csv(study.current.run, choice)
            outcomes.add("opened")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}


def test_saving_again_does_not_read_the_records_again(private, tmp_path, monkeypatch):
    save_study(private, tmp_path / "a.costscreen")
    monkeypatch.setattr(saving, "load_tables", None)
    save_study(private, tmp_path / "b.costscreen")
    assert members(tmp_path / "a.costscreen") == members(tmp_path / "b.costscreen")
