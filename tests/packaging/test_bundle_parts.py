import os
import runpy
import sys
from pathlib import Path

import deap
import msgspec
import pytest
from PIL import Image

from costscreen.cli import main

PACKAGING = Path(__file__).resolve().parents[2] / "packaging"


def script(name):
    return runpy.run_path(str(PACKAGING / f"{name}.py"))


def test_a_program_without_a_console_can_print_and_has_a_cache_of_its_own(monkeypatch):
    prepare, caches = script("entry")["prepare"], []
    for program in ("costscreen.exe", "costscreen-window.exe"):
        with monkeypatch.context() as patch:
            patch.setattr("os.environ", environment := dict(os.environ))
            environment.pop("NUMBA_CACHE_DIR", None)
            for name, value in (("stdout", None), ("stderr", None), ("executable", program)):
                patch.setattr(sys, name, value)
            prepare()
            with sys.stdout, sys.stderr:
                assert sys.stdout.write("転倒") == sys.stderr.write("転倒") == 2
            caches.append(Path(environment["NUMBA_CACHE_DIR"]))
    assert caches[0] != caches[1]
    assert all(cache.is_absolute() for cache in caches)


def test_the_notices_are_of_what_was_collected(tmp_path):
    collected = [(module.__name__, module.__file__, "PYMODULE") for module in (deap, msgspec)]
    collected.append(("libz.so", str(tmp_path / "libz.so"), "BINARY"))
    notices = script("notices")["write_notices"](collected, tmp_path).read_text("utf-8")
    listed = [line.split()[0] for line in notices.split("=" * 79)[0].splitlines() if ": " in line]
    assert set(listed) - {"pyinstaller"} == {"deap", "msgspec"}
    for words in ("libz.so", "Redistribution and use", "GNU LESSER GENERAL", "GNU GENERAL PUBLIC"):
        assert words in notices


@pytest.mark.parametrize("suffix", [".ico", ".icns"])
def test_the_icon_is_the_drawing(tmp_path, suffix):
    if not os.environ.get("CI"):
        # The run under Wine has no Qt.
        pytest.importorskip("PySide6")
    with Image.open(script("icons")["write_icon"](tmp_path / f"icon{suffix}")) as icon:
        small = icon.convert("RGBA").resize((64, 64))
    assert small.getpixel((50, 50)) == (0x0B, 0x66, 0xB0, 255)
    assert small.getpixel((0, 0))[3] == 0


def test_the_self_test_goes_on_after_a_failure_and_reports_it(monkeypatch, capsys):
    checks = {"first": lambda: 1 / 0, "second": lambda: "fine"}
    monkeypatch.setattr("costscreen.api.self_test.checks", lambda folder: checks)
    assert main(["self-test", "--no-window"]) == 1
    _, first, second, verdict = capsys.readouterr().out.splitlines()
    assert first.startswith("FAILED first") and second.startswith("ok")
    assert verdict == "Failed: first."


def test_warming_up_is_done_once_and_again_if_it_was_cut_short(monkeypatch, tmp_path):
    from costscreen.study import warm_up

    monkeypatch.setenv("COSTSCREEN_HOME", str(tmp_path / "home"))
    endings = [KeyboardInterrupt, None, AssertionError]

    def compile_everything(progress):
        if ending := endings.pop(0):
            raise ending

    monkeypatch.setattr(warm_up, "warm_up", compile_everything)
    with pytest.raises(KeyboardInterrupt):
        warm_up.warm_up_once()
    warm_up.warm_up_once()
    warm_up.warm_up_once()
    assert endings == [AssertionError]
