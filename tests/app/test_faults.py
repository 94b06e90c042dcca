import subprocess
import sys
import threading

from costscreen.app.faults import Faults
from costscreen.common.files import home_folder


def read_record(name):
    try:
        int(name)
    except ValueError as error:
        raise KeyError(name) from error


def test_an_error_on_any_thread_is_told_once_and_logged_without_data(qtbot, answers, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    faults = Faults()
    faults.install()
    for _ in range(3):
        thread = threading.Thread(target=read_record, args=("Marker Resident",))
        thread.start()
        thread.join()
    qtbot.waitUntil(lambda: bool(answers.asked))
    qtbot.wait(20)
    log = (home_folder() / "errors.log").read_text()
    assert len(answers.asked) == 1
    assert all(word in log for word in ("KeyError", "ValueError", "read_record"))
    assert "Marker" not in log + answers.asked[0]


def test_a_full_log_is_set_aside_and_begun_again(qtbot, answers):
    log = home_folder() / "errors.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("x" * 1_000_000)
    faults = Faults()
    faults.report(KeyError("Marker Resident"))
    qtbot.waitUntil(lambda: bool(answers.asked))
    assert log.read_text().splitlines()[1:] == ["builtins.KeyError", ""]
    assert log.with_name("errors.log.1").stat().st_size == 1_000_000


def test_the_application_starts_light_opens_a_file_and_exits(tmp_path):
    (tmp_path / "people.csv").write_text("age,falls\n80,1\n91,0\n")
    script = """
import sys
from PySide6.QtCore import QSettings, QTimer
from costscreen.app import dialogs, launch, main
assert not {"numpy", "pandas", "numba", "pyqtgraph"} & set(sys.modules)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
dialogs.ask = lambda parent, question, detail, answers: print(question) or "Don't save"

def leave_once_read(app):
    workspace = app.window.workspace
    if workspace and workspace.session.records:
        print(workspace.session.records.name)
        app.window.close()
    else:
        QTimer.singleShot(20, lambda: leave_once_read(app))

start = launch.Application.start
launch.Application.start = lambda app, files: (start(app, files), leave_once_read(app))
sys.exit(main([sys.argv[1]]))
"""
    command = [sys.executable, "-c", script, tmp_path / "people.csv", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, errors="replace")
    assert done.returncode == 0, done.stderr
    assert [line[:10] for line in done.stdout.splitlines()] == ["people.csv", "Save the c"]
