import json
import subprocess
import sys

import numpy as np
import pytest

from costscreen.common.errors import InputError
from costscreen.export import describe
from costscreen.report.evidence import evidence_of
from costscreen.screening.screen_file import load_saved_screen, screen_bytes
from costscreen.screens import administer
from tests.made_up import make_test, random_flowchart, random_people, random_staged, synthetic_run

MAKERS = {"staged": lambda rng: random_staged(rng, stages=3), "flowchart": random_flowchart}


def saved(kind):
    test = make_test(MAKERS[kind](np.random.default_rng(1)), 0.1 + 0.2)
    return test, screen_bytes(test, evidence_of(*synthetic_run()))


def test_a_fresh_process_gets_the_same_results_without_loading_openpyxl(tmp_path):
    values = random_people(np.random.default_rng(0), 200)
    np.save(tmp_path / "people.npy", values)
    expected = []
    for kind in MAKERS:
        test, content = saved(kind)
        (tmp_path / f"{kind}.json").write_bytes(content)
        results = administer(test, values)
        expected.append([each.tolist() for each in (results.result, results.risk, results.cost)])
    script = """
import json, sys, numpy
from costscreen.export import load_saved_screen
from costscreen.screens import administer
every = [administer(load_saved_screen(path).test, numpy.load(sys.argv[1])) for path in sys.argv[2:]]
assert "openpyxl" not in sys.modules
print(json.dumps([[r.result.tolist(), r.risk.tolist(), r.cost.tolist()] for r in every]))
"""
    paths = [tmp_path / "people.npy", *(tmp_path / f"{kind}.json" for kind in MAKERS)]
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, check=True)
    assert json.loads(done.stdout) == expected


def test_the_figures_and_coding_come_back_even_after_notepad_adds_a_mark(tmp_path):
    test, content = saved("staged")
    (tmp_path / "screen.json").write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    loaded = load_saved_screen(tmp_path / "screen.json")
    assert loaded.evidence == evidence_of(*synthetic_run())
    assert (loaded.test.features, loaded.test.screen) == (test.features, test.screen)


def changed(kind, place, value, tmp_path):
    document = part = json.loads(saved(kind)[1])
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    (tmp_path / "screen.json").write_text(json.dumps(document))
    return tmp_path / "screen.json"


@pytest.mark.parametrize(
    ("kind", "place", "value", "words"),
    [
        ("staged", ["version"], 99, "newer costscreen"),
        ("staged", ["format"], "study", "not a screen file"),
        ("staged", ["kind"], "oracle", 'no "oracle" kind'),
        ("staged", ["cutoff"], float("nan"), "damaged"),
        ("staged", ["cutoff"], 1.5, "cut-off"),
        ("staged", ["screen", "terms", 0, "feature"], -1, "term 1 names a feature"),
        ("staged", ["screen", "stages", 1, "weights"], [1], "stage 2 lacks a weight"),
        ("staged", ["screen", "stages", 1, "items"], [], "stage 2 has no items"),
        ("staged", ["costs", "prices", 0], -1, ">= 0.0.*prices"),
        ("flowchart", ["screen", "nodes", 1, "yes"], 0, "later nodes"),
        ("flowchart", ["screen", "nodes"], [], "nodes"),
    ],
)
def test_an_unsound_file_is_refused_with_the_reason(kind, place, value, words, tmp_path):
    with pytest.raises(InputError, match=f"screen.json.*{words}"):
        load_saved_screen(changed(kind, place, value, tmp_path))


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"PK\x03\x04", b"\xff\xfe", b"[" * 100_000])
def test_another_kind_of_file_is_refused(content, tmp_path):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(InputError, match=r"other\.json is not a screen file"):
        load_saved_screen(tmp_path / "other.json")


def test_a_folder_or_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        load_saved_screen(tmp_path)
    with pytest.raises(InputError, match="was not found"):
        load_saved_screen(tmp_path / "absent.json")


def places(part, place=()):
    if isinstance(part, dict | list):
        for key in part if isinstance(part, dict) else range(min(len(part), 3)):
            yield (*place, key)
            yield from places(part[key], (*place, key))


@pytest.mark.parametrize("kind", MAKERS)
def test_any_changed_value_gives_a_working_test_or_a_message(kind, tmp_path):
    rng, refused = np.random.default_rng(0), 0
    values = random_people(rng, 10)
    every = list(places(json.loads(saved(kind)[1])))
    odd = [None, -1, 0, 99, 2**70, 1e308, -1e308, 1e-320, "", "x", [], [0, 0], {}, True]
    for _ in range(400):
        place, value = every[rng.integers(len(every))], odd[rng.integers(len(odd))]
        try:
            loaded = load_saved_screen(changed(kind, place, value, tmp_path))
        except InputError:
            refused += 1
            continue
        risk = administer(loaded.test, values).risk
        assert ((risk >= 0) & (risk <= 1)).all()
        assert describe(loaded.test, loaded.evidence).text()
    assert 100 < refused < 400
