"""The study's runs: which one is on show, and which are laid over it."""

from dataclasses import replace
from datetime import datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from costscreen.app.session import Session
from costscreen.app.widgets import Picker, menu_button, plain_caption, plain_tip, row
from costscreen.study.study import Study
from costscreen.validation.finished import Run


class RunsBar(QWidget):
    compared_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._compared: set[Run] = set()
        self._runs: list[Run] = []
        self.shown = Picker("The run on show", self._show_run)
        self.shown.setPlaceholderText("The run under way")
        self.shown.setMinimumWidth(90)
        self.setMaximumWidth(440)
        compare = menu_button("Compare")
        self.menu = compare.menu()
        self.menu.aboutToShow.connect(self.fill_menu)
        self.setLayout(row((self.shown, 1), compare, spacing=6))

    @property
    def compared(self) -> list[tuple[str, Run]]:
        """The other runs to lay over the one on show, each with its short name."""
        return [(f"Run {at + 1}", run) for at, run in self._others() if run in self._compared]

    def refresh(self) -> None:
        study = self._session.study
        if (runs := [each.run for each in study.runs]) != self._runs:
            self._runs = runs
            self._compared.intersection_update(runs)
        self.shown.offer(run_choices(study), None if self._session.live.busy else study.shown)
        self.shown.setToolTip(plain_tip(_details(study)))
        self.setVisible(bool(runs))
        self.shown.setEnabled(not self._session.live.busy)

    def fill_menu(self) -> None:
        self.menu.clear()
        for at, run in self._others():
            action = self.menu.addAction(plain_caption(run_name(at, run)))
            action.setCheckable(True)
            action.setChecked(run in self._compared)
            action.triggered.connect(lambda _=False, run=run: self._toggle(run))
        if self.menu.isEmpty():
            self.menu.addAction("Run again to have something to compare with").setEnabled(False)
        self.menu.addSeparator()
        remove = self.menu.addAction("Remove the run on show", self._remove)
        remove.setEnabled(not self._session.live.busy)

    def _others(self) -> list[tuple[int, Run]]:
        on_show = None if self._session.live.busy else self._session.study.shown
        return [(at, run) for at, run in enumerate(self._runs) if at != on_show]

    def _toggle(self, run: Run) -> None:
        self._compared ^= {run}
        self.compared_changed.emit()

    def _show_run(self, position: int) -> None:
        study = replace(self._session.study, shown=position)
        self._session.edit("Show another run", study, merge=True)

    def _remove(self) -> None:
        study = self._session.study
        runs = tuple(each for each in study.runs if each is not study.current)
        self._session.edit("Remove a run", replace(study, runs=runs, shown=len(runs) - 1))


def run_name(position: int, run: Run) -> str:
    """What most often tells runs apart comes first, as a narrow list cuts off the end."""
    methods = [choice.name for choice in run.settings.methods]
    what = ", ".join(methods) if len(methods) <= 3 else f"{len(methods)} methods"
    cut_short = "" if run.complete else " (unfinished)"
    cards = " as cards" if run.settings.score_cards else ""
    when = datetime.fromisoformat(run.finished)
    return f"Run {position + 1}{cut_short}: {what}{cards} · {when.day} {when:%b %H:%M}"


def run_choices(study: Study) -> list[tuple[str, int]]:
    return [(run_name(at, each.run), at) for at, each in enumerate(study.runs)]


def _details(study: Study) -> str:
    if study.current is None:
        return ""
    run = study.current.run
    settings = f"{run.settings.folds} folds, {run.settings.effort} effort, seed {run.settings.seed}"
    return f"{run_name(study.shown, run)}\n{run.data.name}\n{settings}"
