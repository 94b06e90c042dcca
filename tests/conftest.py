import os
import threading
from dataclasses import dataclass

import pytest

from costscreen.cli import main
from tests.data import REAL_DATA, Data
from tests.synthetic_data import write_synthetic_data

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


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


@pytest.fixture(params=["synthetic", "real"])
def data(request):
    """A test that takes this runs twice: on a synthetic folder of records, and on the real one."""
    if request.param == "real":
        if not REAL_DATA.is_dir():
            pytest.skip("the real records are not at ../shared/data")
        return Data(REAL_DATA, real=True)
    return Data(request.getfixturevalue("synthetic_folder"), real=False)


@pytest.fixture(scope="session")
def synthetic_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthetic")
    write_synthetic_data(folder)
    return folder


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    started = [thread for thread in threading.enumerate() if thread not in before]
    for thread in started:
        thread.join(timeout=5)
    assert not [thread.name for thread in started if thread.is_alive()]
