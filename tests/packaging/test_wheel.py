import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


def test_it_holds_the_code_the_resources_and_the_manual(unpacked):
    resources = {Path("_resources", name) for name in files_in(ROOT / "resources")}
    manual = {Path("_resources", "docs", name) for name in files_in(ROOT / "docs")}
    assert files_in(unpacked / "costscreen") == files_in(ROOT / "costscreen") | resources | manual


def test_it_finds_its_own_presets_outside_the_checkout(unpacked, tmp_path):
    script = (
        "import sys\nfrom costscreen.common.files import resource_path\n"
        "print(resource_path('presets', 'efi.toml').relative_to(sys.argv[1]))"
    )
    command = [sys.executable, "-c", script, unpacked.resolve()]
    environment = os.environ | {"PYTHONPATH": str(unpacked)}
    found = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert (unpacked / found.strip()).is_file()
