import io
import subprocess
import sys
from pathlib import Path

import pytest

import costscreen.app
from costscreen.api.question import method_choices
from costscreen.cli import COMMANDS
from costscreen.cli.console import Console, say
from costscreen.methods.options import options_help
from costscreen.methods.registry import METHODS
from costscreen.records import read_table


@pytest.mark.parametrize("arguments", [["--version"], *([name, "--help"] for name in COMMANDS)])
def test_help_loads_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "costscreen", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "costscreen" in ran.stdout
    assert "argparse" in ran.stderr
    assert not [name for name in ("numpy", "pandas", "PySide6") if name in ran.stderr]


@pytest.mark.parametrize("arguments", [[], ["My study.COSTSCREEN"], ["records.csv"]])
def test_the_window_opens_for_a_file_or_nothing(command, monkeypatch, arguments):
    monkeypatch.setattr(costscreen.app, "main", lambda given: 40 + (given == arguments))
    assert command(*arguments).status == 41


def test_a_mistyped_command_lists_the_real_ones(command):
    ran = command("desing")
    assert ran.status == 2
    assert "design" in ran.err


def test_every_default_that_methods_lists_is_accepted_by_set(command):
    lines = command("methods").out.splitlines()
    given = dict(line.split(maxsplit=1)[1].split("=") for line in lines if "--set " in line)
    for choice in method_choices(list(METHODS), given, False):
        options = METHODS[choice.method].options
        assert set(choice.options) == set(options_help(options))
        assert options(**choice.options) == options()


def test_a_template_is_written_but_never_over_a_filled_one(command):
    assert command("template", "--out", "t.xlsx", "--preset", "acfi").status == 0
    before = Path("t.xlsx").read_bytes()
    assert "already exists" in command("template", "--out", "t.xlsx").err
    assert "already exists" in command("example", "--out", ".").err
    assert Path("t.xlsx").read_bytes() == before


def test_the_example_is_called_synthetic(command):
    assert "No row describes a real person" in command("example", "--out", "e").out
    assert read_table("e/synthetic-records.xlsx").text("Facility")[0].startswith("Synthetic")


def test_any_text_is_safe_on_a_windows_code_page(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="")
    monkeypatch.setattr(sys, "stdout", stream)
    say("chûte 転\x1b[2J")
    assert stream.buffer.getvalue() == b"ch\xfbte \\u8ee2 [2J\n"


def test_a_terminal_gets_one_line_of_progress_which_is_cleared(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    with Console() as console:
        console.progress("Staged test", 0.5, 600)
    shown, cleared = filter(None, terminal.getvalue().split("\r"))
    assert (shown, cleared) == (" 50% Staged test, about 10 min left", " " * len(shown))
