import gc
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QSettings

from costscreen.app import dialogs
from costscreen.app.jobs import jobs_running, stop_all_jobs
from costscreen.app.session import Session
from costscreen.app.theme import follow_platform
from costscreen.app.window import Window
from costscreen.study import Study, example_inputs, load_records, run_inputs
from costscreen.validation import MethodChoice, Settings


@pytest.fixture(scope="session")
def themed_app(qapp):
    qapp.setOrganizationName("costscreen")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    follow_platform(qapp)
    return qapp


@pytest.fixture(scope="module", autouse=True)
def garbage_stays_on_the_windows_thread():
    """Between tests too: a fixture's run has threads, which would free the last test's widgets."""
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture(autouse=True)
def like_the_product(themed_app, no_leaked_threads, tmp_path, monkeypatch):
    """Settings of its own, and nothing left behind."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "qt"))
    monkeypatch.setenv("COSTSCREEN_HOME", str(tmp_path / "home"))
    yield
    stop_all_jobs()
    # Offscreen, Qt frees what was copied after Python has gone, and crashes.
    themed_app.clipboard().clear()
    themed_app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)


class Answers:
    """Queue what the analyst will answer in `next`: a button's caption, a path, or None."""

    def __init__(self):
        self.next = []
        self.asked = []

    def ask(self, parent, question, detail, answers):
        self.asked.append(f"{question} {detail}")
        if len(answers) == 1:
            return answers[0]
        assert self.next, f"an unexpected question: {question}"
        assert self.next[0] in answers
        return self.next.pop(0)

    def path(self, parent, title, *rest):
        self.asked.append(title)
        return self.next.pop(0)


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    """Stands in for every dialog in `costscreen.app.dialogs`."""
    answers = Answers()
    monkeypatch.setattr(dialogs, "ask", answers.ask)
    for name in ("file_to_open", "file_to_save", "folder_to_fill"):
        monkeypatch.setattr(dialogs, name, answers.path)
    return answers


@pytest.fixture
def session(themed_app):
    """An empty session."""
    session = Session()
    yield session
    stop_all_jobs()


@pytest.fixture
def settle(qtbot, session):
    """Call it to wait until the session has caught up with its edits."""
    return lambda: qtbot.waitUntil(lambda: not (session.loading or session.choosing), timeout=60000)


@pytest.fixture
def example_session(session, settle):
    """The same session, with the synthetic example loaded."""
    session.edit("Load the example", example_inputs())
    settle()
    return session


@pytest.fixture
def show_step(qtbot, session):
    """`show_step(CostsStep)` shows that step over the session, as large as on a small laptop."""

    def show(kind):
        step = kind(session)
        qtbot.addWidget(step)
        step.resize(1166, 690)
        step.show()
        return step

    return show


@pytest.fixture(scope="session")
def quick_study():
    """The example with one quick run of the staged test and the yardsticks."""
    settings = Settings(methods=(MethodChoice("staged"),), folds=2, effort="quick")
    inputs = replace(example_inputs(), settings=settings)
    *_, last = run_inputs(inputs, load_records(inputs.plan))
    return Study(inputs).with_run(inputs, last.as_run())


@pytest.fixture
def designed_session(session, settle, quick_study):
    """The same session, with that run on show and a test chosen."""
    session.reset(quick_study)
    settle()
    return session


@pytest.fixture
def idle(qtbot):
    def wait():
        qtbot.wait(1)
        qtbot.waitUntil(lambda: not jobs_running(), timeout=180000)

    return wait


@pytest.fixture
def launch(idle):
    windows = []

    def launch():
        window = Window()
        windows.append(window)
        workspace = window.load_workspace()
        window.resize(1366, 730)
        window.show()
        idle()
        return workspace

    yield launch
    for window in windows:
        window.workspace.shut()
        stop_all_jobs()
        window.deleteLater()


@pytest.fixture
def workspace(launch):
    return launch()
