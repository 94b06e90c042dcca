"""Start the application."""

from collections.abc import Sequence

from PySide6.QtWidgets import QApplication, QTabWidget

from costscreen.app.jobs import stop_all_jobs
from costscreen.app.session import Session
from costscreen.app.steps import STEPS
from costscreen.app.theme import follow_platform


def launch(arguments: Sequence[str]) -> int:
    app = QApplication(["costscreen"])
    follow_platform(app)
    window = QTabWidget()
    session = Session(window)
    for step in STEPS:
        window.addTab(step(session), step.title)
    window.show()
    status = app.exec()
    stop_all_jobs()
    return status
