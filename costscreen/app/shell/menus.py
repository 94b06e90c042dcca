"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from costscreen import __version__
from costscreen.app import dialogs
from costscreen.app.widgets import plain_caption
from costscreen.study import EXAMPLE_SOURCE, forget_all_files, recent_files

if TYPE_CHECKING:
    from costscreen.app.shell.workspace import Workspace

_Keys = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: QMainWindow, workspace: "Workspace") -> None:
        super().__init__(window)
        self._session, self._document = session, document = workspace.session, workspace.document
        file, edit, study, view, help_menu = (
            window.menuBar().addMenu(name)
            for name in ("&File", "&Edit", "&Study", "&View", "&Help")
        )
        _add(file, "&New study", document.new, _Keys.New)
        _add(file, "&Open a study…", document.ask_to_open, _Keys.Open)
        self._recent = file.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        _add(file, "Open the &example", document.open_example)
        file.addSeparator()
        _add(file, "Open re&cords…", workspace.ask_for_records, "Ctrl+Shift+O")
        self._find = _add(file, "&Find moved records…", document.find_records)
        self._reload = _add(file, "Read the records a&gain", session.reload)
        file.addSeparator()
        self._save = _add(file, "&Save", document.save, _Keys.Save)
        self._save_as = _add(file, "Save &as…", document.save_as, "Ctrl+Shift+S")
        file.addSeparator()
        _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

        self._undo = _add(edit, "&Undo", session.undo, _Keys.Undo)
        self._redo = _add(edit, "&Redo", session.redo, _Keys.Redo)

        for at, step in enumerate(workspace.steps):
            _add(view, step.title, partial(workspace.show_step, at), f"Ctrl+{at + 1}")
            study.addActions(step.actions())
            study.addSeparator()

        _add(help_menu, "&Manual", workspace.show_help, _Keys.HelpContents)
        about = "It works offline, and keeps no resident's record in anything that it saves."
        _add(
            help_menu,
            "&About costscreen",
            lambda: dialogs.tell(window, f"costscreen {__version__}", about),
        ).setMenuRole(QAction.MenuRole.AboutRole)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        history, plan = self._session.history, self._session.inputs.plan
        for action, verb, label in (
            (self._undo, "&Undo", history.undo_label),
            (self._redo, "&Redo", history.redo_label),
        ):
            action.setEnabled(label is not None)
            action.setText(f"{verb}: {plain_caption(label)}" if label else verb)
        for action in (self._save, self._save_as):
            action.setEnabled(plan is not None or self._document.modified)
        for action in (self._find, self._reload):
            action.setEnabled(plan is not None and plan.source.path != EXAMPLE_SOURCE.path)

    def _list_recent(self) -> None:
        self._recent.clear()
        recent = recent_files()
        for path in recent:
            _add(self._recent, plain_caption(str(path)), partial(self._document.open, path))
        self._recent.addSeparator()
        _add(self._recent, "Clear this list", forget_all_files).setEnabled(bool(recent))


def _add(menu: QMenu, caption: str, do: Callable[[], object], keys: _Keys | str = "") -> QAction:
    action = menu.addAction(caption)
    action.triggered.connect(lambda: do())
    if isinstance(keys, str):
        action.setShortcut(keys)
    else:
        action.setShortcuts(keys)
    return action
