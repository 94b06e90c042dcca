"""Files that are dropped on the window or named at start-up, each given to the step it suits."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from costscreen.api import read_table
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.common.errors import InputError
from costscreen.records.plan import Source
from costscreen.study.study import STUDY_SUFFIX

if TYPE_CHECKING:
    from costscreen.app.shell.workspace import Workspace

# Anything larger is records, and is not read twice to find that out.
_MOST_SHEET_BYTES = 1_000_000


class Dropping(QObject):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._runner = Runner(self)
        # A cost sheet waits here until the records that came with it are in.
        self._sheet: Path | None = None
        workspace.session.changed.connect(self._open_sheet)

    def open(self, files: Sequence[Path]) -> None:
        if studies := [path for path in files if path.suffix.lower() == STUDY_SUFFIX]:
            self._workspace.document.open(studies[0])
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
        workspace = self._workspace
        # The step on show has first refusal. Records are never taken for a cost sheet.
        steps = sorted(workspace.steps, key=lambda step: step is not workspace.step)
        taker = next((s for s in steps if s.title != "Costs" and s.takes_file(path)), None)
        if taker is None:
            self._tell(
                f"costscreen cannot use {path.name}. Give it records or a cost sheet, as Excel "
                "or CSV, or a saved study."
            )
        else:
            workspace.show_titled(taker.title).open_file(path)

    def _open_sheet(self) -> None:
        session = self._workspace.session
        if self._sheet is None or session.reading:
            return
        sheet, self._sheet = self._sheet, None
        if session.records is None:
            self._tell(f"{sheet.name} is a cost sheet. Open the records that it prices first.")
        else:
            self._workspace.show_titled("Costs").open_file(sheet)

    def _tell(self, message: str) -> None:
        dialogs.tell(self._workspace, message)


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
