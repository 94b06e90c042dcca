import threading

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete

from costscreen.app.jobs import Runner, jobs_running
from costscreen.common.errors import InputError


@pytest.fixture
def runner():
    owner = QObject()
    runner = Runner(owner)
    runner.endings, runner.results, runner.errors = [], [], []
    runner.ended.connect(runner.endings.append)
    runner.run = lambda work: runner.start(work, runner.results.append, runner.errors.append)
    yield runner


def forever(progress):
    while True:
        progress(0.5)
        threading.Event().wait(0.002)


def test_work_is_done_elsewhere_and_reported_here(qtbot, runner):
    threads = []
    runner.start(
        lambda progress: threading.get_ident(),
        lambda worker: threads.extend([worker, threading.get_ident()]),
        runner.errors.append,
    )
    qtbot.waitUntil(lambda: not jobs_running())
    assert threads[0] != threads[1] == threading.get_ident()
    assert runner.endings == ["done"]


def test_cancel_ends_a_job_once_and_stops_its_thread(qtbot, runner):
    with qtbot.waitSignal(runner.progressed):
        runner.run(forever)
    runner.cancel()
    runner.cancel()
    qtbot.waitUntil(lambda: not jobs_running())
    assert (runner.endings, runner.results, runner.errors) == (["cancelled"], [], [])


def test_a_superseded_job_that_finishes_late_is_dropped(qtbot, runner):
    release = threading.Event()
    runner.run(lambda progress: release.wait() and "old")
    runner.run(lambda progress: "new")
    qtbot.waitUntil(lambda: bool(runner.results))
    release.set()
    qtbot.waitUntil(lambda: not jobs_running())
    assert (runner.results, runner.endings) == (["new"], ["cancelled", "done"])


def test_bad_input_is_a_message_and_a_bug_is_raised(qtbot, runner):
    def refuse(progress):
        raise InputError("Row 3 is wrong.")

    runner.run(refuse)
    qtbot.waitUntil(lambda: not jobs_running())
    with qtbot.captureExceptions() as raised:
        runner.run(lambda progress: {}["Ada Lovelace"])
        qtbot.waitUntil(lambda: not jobs_running())
    assert runner.errors[0] == "Row 3 is wrong."
    assert "Ada" not in runner.errors[1]
    assert [kind for kind, _, _ in raised] == [KeyError]
    assert runner.endings == ["failed", "failed"]


def test_a_job_stops_when_its_owner_has_gone(qtbot, runner):
    runner.run(forever)
    delete(runner.parent())
    qtbot.waitUntil(lambda: not jobs_running())
    assert runner.results == runner.errors == []
