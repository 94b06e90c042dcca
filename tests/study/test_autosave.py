import subprocess
import sys

import pytest

from costscreen.common.errors import InputError
from costscreen.common.files import home_folder
from costscreen.study import Autosave, forget_all_files, recent_files, remember_file
from costscreen.study.autosave import MOST_RECENT

ANOTHER_COPY = """
import sys
from pathlib import Path
from costscreen.study import Autosave, Study, example_inputs
autosave = Autosave()
autosave.save(Study(example_inputs()), Path(sys.argv[1]))
print("saved", flush=True)
sys.stdin.read()
"""


def test_an_autosave_is_offered_only_once_its_copy_has_died(tmp_path):
    original = tmp_path / "étude.costscreen"
    command = [sys.executable, "-c", ANOTHER_COPY, original]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline().strip() == b"saved"
        assert Autosave.left_behind() == []
        other.kill()
    (found,) = Autosave.left_behind()
    assert Autosave.left_behind() == [], "two copies must not both recover it"
    assert found.original == original
    assert found.recover().inputs.question.facility_column == "Facility"
    found.discard()
    assert Autosave.left_behind() == []
    assert list((home_folder() / "autosave").iterdir()) == []


def test_two_copies_keep_their_own_autosaves(study, edited, tmp_path):
    one, other = Autosave(), Autosave()
    one.save(study, tmp_path / "first.costscreen")
    other.save(edited)
    one.discard()
    one.save(study, tmp_path / "first.costscreen")
    one.save(study)
    one.close()
    (found,) = Autosave.left_behind()
    assert (found.recover().inputs, found.original) == (study.inputs, None)
    assert other.recover().inputs == edited.inputs
    found.discard()
    other.discard()


def test_an_unusable_home_is_reported_by_autosave_and_ignored_by_recent_files(study, tmp_path):
    home_folder().write_text("a file where the folder should be")
    with pytest.raises(InputError, match="could not be autosaved"):
        Autosave().save(study)
    remember_file(tmp_path / "a.costscreen")
    assert (recent_files(), Autosave.left_behind()) == ((), [])


def test_recent_files_are_newest_first_without_repeats(tmp_path):
    paths = [tmp_path.resolve() / f"é{number}.costscreen" for number in range(MOST_RECENT + 2)]
    for path in [*paths, paths[5]]:
        remember_file(path)
    assert recent_files()[:2] == (paths[5], paths[-1])
    assert len(set(recent_files())) == len(recent_files()) == MOST_RECENT
    forget_all_files()
    assert recent_files() == ()
    (home_folder() / "recent.json").write_bytes(b"\xff{")
    assert recent_files() == ()
