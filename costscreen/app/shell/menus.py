"""The menu bar and its shortcuts."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QWidget

from costscreen import __version__
from costscreen.app import dialogs
from costscreen.app.session import Session
from costscreen.app.shell.document import Document
from costscreen.app.steps.step import Step
from costscreen.app.widgets import add_action, plain_caption
from costscreen.study.autosave import forget_all_files, recent_files
from costscreen.study.study import EXAMPLE_SOURCE


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        document: Document,
        steps: Sequence[Step],
        *,
        open_records: Callable[[], None],
        import_nhanes: Callable[[], None],
        find_deficits: Callable[[], None],
        show_help: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._session, self._document = session, document
        file, edit, study, view, help_menu = (
            window.menuBar().addMenu(name)
            for name in ("&File", "&Edit", "&Study", "&View", "&Help")
        )
        add_action(file, "&New study", document.new, "Ctrl+N")
        add_action(file, "&Open a study…", document.ask_to_open, "Ctrl+O")
        self._recent = file.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add_action(file, "Open the &example", document.open_example)
        file.addSeparator()
        add_action(file, "Open re&cords…", open_records, "Ctrl+Shift+O")
        add_action(file, "Import N&HANES…", import_nhanes)
        add_action(file, "Find &deficits in text…", find_deficits)
        self._find = add_action(file, "&Find moved records…", document.find_records)
        self._reload = add_action(file, "Read the records a&gain", session.reload)
        file.addSeparator()
        self._save = add_action(file, "&Save", document.save, "Ctrl+S")
        self._save_as = add_action(file, "Save &as…", document.save_as, "Ctrl+Shift+S")
        file.addSeparator()
        add_action(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

        self._undo = add_action(edit, "&Undo", session.undo, "Ctrl+Z")
        self._redo = add_action(edit, "&Redo", session.redo)
        self._redo.setShortcuts(QKeySequence.StandardKey.Redo)

        for at, step in enumerate(steps):
            show = partial(session.step_wanted.emit, step.title)
            add_action(view, step.title, show, f"Ctrl+{at + 1}")
            study.addActions(step.actions())
            study.addSeparator()

        add_action(help_menu, "&Manual", show_help, "F1")
        about = "It works offline, and keeps no resident's record in anything that it saves."
        add_action(
            help_menu,
            "&About costscreen",
            lambda: dialogs.tell(window, f"costscreen {__version__}", about),
        ).setMenuRole(QAction.MenuRole.AboutRole)
        session.changed.connect(self._refresh)
        self._window = window
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A field takes Undo and Redo for itself, even with nothing typed in it. Keep them back."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        keys = QKeySequence.StandardKey
        field = watched if isinstance(watched, QLineEdit) else watched.findChild(QLineEdit)
        if field is None or not (event.matches(keys.Undo) or event.matches(keys.Redo)):
            return False
        return not field.isModified()

    def _follow_focus(self, left: QWidget | None, entered: QWidget | None) -> None:
        if entered is not None and entered.window() is self._window:
            entered.installEventFilter(self)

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
            add_action(self._recent, plain_caption(str(path)), partial(self._document.open, path))
        self._recent.addSeparator()
        add_action(self._recent, "Clear this list", forget_all_files).setEnabled(bool(recent))
