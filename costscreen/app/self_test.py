"""Work the real window as an analyst would: Example, Run, Export, then every step and Help."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings

from costscreen.api import export_choice
from costscreen.app.jobs import jobs_running, stop_all_jobs
from costscreen.app.launch import Application
from costscreen.app.pdf_pages import PagesView

_MOST_SECONDS = 900


def try_the_window(folder: Path) -> str:
    """Says what was shown, or raises. It keeps the window's settings in `folder`."""
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    app = Application()
    errors: list[BaseException] = []
    usual_hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)

    def settle() -> None:
        deadline = time.monotonic() + _MOST_SECONDS
        app.processEvents()
        while jobs_running() and time.monotonic() < deadline:
            time.sleep(0.01)
            app.processEvents()
        if errors or jobs_running():
            raise errors[0] if errors else TimeoutError("the window's work did not end")

    try:
        app.window.show()
        workspace = app.window.load_workspace()
        session = workspace.session
        settle()
        workspace.welcome.example.click()
        quick = replace(session.inputs.settings, folds=2, effort="quick")
        session.edit("Be quick", replace(session.inputs, settings=quick))
        session.live.start()
        settle()
        if session.chosen is None:
            raise RuntimeError(session.live.error or session.choice_error or "no test was chosen")
        export_choice(session.chosen.run, session.chosen.choice, folder)
        for position in range(len(workspace.steps)):
            workspace.show_step(position)
            settle()
            app.window.grab()
        form = workspace.show_titled("Test").findChildren(PagesView)[0]
        settle()
        if not form.pages:
            raise RuntimeError("the form cannot be drawn")
        workspace.show_help()
        settle()
        if workspace.help is None or not workspace.help.text.toPlainText():
            raise RuntimeError("the manual is missing")
        if app.windowIcon().pixmap(32).isNull():
            raise RuntimeError("the icons cannot be drawn")
        pages = len(workspace.help.pages)
        return f"{len(workspace.steps)} steps and {pages} pages of help, on {app.platformName()}"
    finally:
        if app.window.workspace is not None:
            app.window.workspace.shut()
        stop_all_jobs()
        app.window.hide()
        sys.excepthook = usual_hook
