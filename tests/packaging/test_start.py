import importlib.util
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def start(tmp_path, monkeypatch):
    """A copy of the script in a project of its own, with its commands recorded and not run."""
    (tmp_path / "packaging").mkdir()
    for name in ("packaging/start.py", "packaging/requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    spec = importlib.util.spec_from_file_location("start", tmp_path / "packaging" / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.commands, module.failing = [], None

    def call(command, **options):
        text = " ".join(str(part).replace(str(tmp_path), "") for part in command)
        module.commands.append(text)
        if "-m venv" in text:
            module.SCRIPTS.mkdir(parents=True, exist_ok=True)
            for tool in (module.PYTHON, module.PYTHON.with_stem("pip")):
                tool.touch(0o755)
        return int(bool(module.failing and module.failing in text))

    monkeypatch.setattr(subprocess, "call", call)
    return module


def ran(start, words):
    return sum(words in command for command in start.commands)


def test_nothing_is_installed_again_until_the_pins_change(start):
    start.set_up()
    assert [ran(start, words) for words in ("-m venv", "pip install", "warm_up")] == [1, 2, 1]
    start.commands.clear()
    start.set_up()
    assert start.commands == []
    start.REQUIREMENTS.write_text("msgspec==0.19.0")
    start.set_up()
    assert [ran(start, words) for words in ("-m venv", "pip install")] == [0, 2]


def test_a_failed_install_says_what_to_do_and_is_tried_again(start):
    start.failing = "requirements.txt"
    with pytest.raises(SystemExit, match="internet connection"):
        start.set_up()
    start.failing = None
    start.set_up()
    assert ran(start, "requirements.txt") == 2


def test_a_moved_folder_gets_a_new_environment(start):
    start.set_up()
    start.STAMP.write_text(start.STAMP.read_text().replace(str(start.ROOT), "elsewhere"))
    start.set_up()
    assert ran(start, "-m venv") == 2


@pytest.mark.parametrize("tool", ["ruff check", "ruff format", "mypy", "lint-imports", "pytest"])
def test_any_failing_check_fails_the_test_command(start, tool):
    assert start.run_checks([]) == 0
    start.failing = tool
    assert start.run_checks([]) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="system packages are a Linux matter")
@pytest.mark.parametrize("user", [0, 1000])
def test_system_packages_are_installed_where_allowed_else_named(start, monkeypatch, capsys, user):
    monkeypatch.setattr(start.shutil, "which", lambda name: name == "apt-get")
    monkeypatch.setattr(start.os, "geteuid", lambda: user)
    start.install_system_packages(["libEGL.so.1"], libreoffice=True)
    command = "apt-get install -y --no-install-recommends libegl1 libreoffice-calc"
    assert ran(start, command) == (user == 0)
    assert (f"sudo {command}" in capsys.readouterr().err) == (user != 0)


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.14"])
@pytest.mark.parametrize("platform", ["win32 AMD64", "darwin arm64", "linux x86_64"])
def test_every_dependency_has_one_pin_that_satisfies_it(python, platform):
    system, machine = platform.split()
    place = {"sys_platform": system, "platform_machine": machine}
    place |= {"python_version": python, "python_full_version": f"{python}.0"}
    lines = (ROOT / "packaging" / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(place)]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]
    ):
        found = [str(pin.specifier) for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert len(found) == 1, f"{wanted.name} is not pinned: run python packaging/pin.py"
        assert found[0].removeprefix("==") in wanted.specifier
