import os
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest

from costscreen.cli import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        return Ran(main([str(each) for each in arguments]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real records, which is not part of the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the real records are not at ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    started = [thread for thread in threading.enumerate() if thread not in before]
    for thread in started:
        thread.join(timeout=5)
    assert not [thread.name for thread in started if thread.is_alive()]
