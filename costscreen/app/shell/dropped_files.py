"""Files that are dropped on the window or named at start-up, each given to the step it suits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from costscreen.api import read_table
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.shell.document import Document
from costscreen.app.steps.step import Step
from costscreen.common.errors import InputError
from costscreen.records.plan import Source
from costscreen.study.study import STUDY_SUFFIX

# Anything larger is records, and is not read twice to find that out.
_MOST_SHEET_BYTES = 1_000_000


class DroppedFiles(QObject):
    """`on_show` gives the page that is in view."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        document: Document,
        steps: Sequence[Step],
        on_show: Callable[[], QWidget],
    ) -> None:
        super().__init__(parent)
        self._window, self._session, self._document = parent, session, document
        self._steps, self._on_show = steps, on_show
        self._runner = Runner(self)
        # A cost sheet waits here until the records that came with it are in.
        self._sheet: Path | None = None
        session.changed.connect(self._open_sheet)

    def open(self, files: Sequence[Path]) -> None:
        if studies := [path for path in files if path.suffix.lower() == STUDY_SUFFIX]:
            self._document.open(studies[0])
        elif files:
            self._runner.start(lambda _: _sorted(files), self._open_sorted, self._tell)

    def _open_sorted(self, found: tuple[list[Path], list[Path]]) -> None:
        sheets, others = found
        if len(sheets) > 1 or len(others) > 1:
            self._tell(
                "Open one file of records at a time, with its cost sheet if you like. "
                "Further files can be joined to it in the Records step."
            )
            return
        if others:
            self._open_other(others[0])
        self._sheet = sheets[0] if sheets else None
        self._open_sheet()

    def _open_other(self, path: Path) -> None:
        # The step on show has first refusal. Records are never taken for a cost sheet.
        steps = sorted(self._steps, key=lambda step: step is not self._on_show())
        taker = next((s for s in steps if s.title != "Costs" and s.takes_file(path)), None)
        if taker is None:
            self._tell(
                f"costscreen cannot use {path.name}. Give it records or a cost sheet, as Excel "
                "or CSV, or a saved study."
            )
        else:
            self._give(taker, path)

    def _open_sheet(self) -> None:
        session = self._session
        if self._sheet is None or session.reading:
            return
        sheet, self._sheet = self._sheet, None
        if session.records is None:
            self._tell(f"{sheet.name} is a cost sheet. Open the records that it prices first.")
        else:
            self._give(next(step for step in self._steps if step.title == "Costs"), sheet)

    def _give(self, step: Step, path: Path) -> None:
        self._session.step_wanted.emit(step.title)
        step.open_file(path)

    def _tell(self, message: str) -> None:
        dialogs.tell(self._window, message)


def _sorted(files: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    sheets = [path for path in files if _is_cost_sheet(path)]
    return sheets, [path for path in files if path not in sheets]


def _is_cost_sheet(path: Path) -> bool:
    # Whichever step gets an unreadable file says what is wrong with it.
    with suppress(OSError, InputError):
        if path.stat().st_size <= _MOST_SHEET_BYTES:
            table = read_table(Source(str(path)))
            return "feature" in table and "cost" in table
    return False
