"""Check a test on new records, in a window of its own, with or without a study."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from costscreen.api import Checked, SavedScreen, check, load_records, load_saved_screen, write_check
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.steps.test.sections import SectionsView
from costscreen.app.widgets import (
    Banner,
    Label,
    PageHeader,
    Picker,
    button,
    column,
    numbered,
    row,
    size_window,
)
from costscreen.app.widgets.questions import Questions
from costscreen.cohort.outcome import Outcome, outcome_classes
from costscreen.common.doubts import OpenQuestions
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, ProgressOnly
from costscreen.records.plan import ImportPlan, Source
from costscreen.study.edits.kept_tests import with_check
from costscreen.validation.choice import CheckRecord

_NOTED = "The study now keeps this test, with this check."
_AS_DESIGNED, _NO_OUTCOME = "As when the test was designed", "None: check cost and drift only"
_PURPOSE = "Give a test next year's records, or another home's, and see whether it still holds."

# A file of records, and each answer of each column that could be the outcome.
_Read = tuple[Path, list[Outcome]]


class CheckDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check on new records")
        size_window(self, 980, 660)
        chosen = session.chosen
        self._saved = SavedScreen(chosen.choice.test, chosen.evidence) if chosen else None
        # The study's test, for as long as that is the one being checked.
        self._session, self._chosen = session, chosen
        self._read: _Read | None = None
        self._inputs = session.study.source_paths
        self.checked: Checked | None = None
        self._opening, self._reading, self._checking, self._saving = (
            Runner(self) for _ in range(4)
        )
        self._test_name = Label("The chosen test" if chosen else "None yet", wrap=True)
        self._records_name = Label("None yet", wrap=True)
        self.outcome = Picker("The outcome", lambda _: self._check())
        self.banner, self.view = Banner(), SectionsView()
        self.questions = Questions(self._check)
        self.save = button("Save the findings…", self._save)
        self.open_test = button("Open a saved test…", self._open_test)
        self.open_records = button("Choose records…", self._open_records, "primary")
        header = PageHeader(self.windowTitle(), _PURPOSE)
        header.buttons.addWidget(self.save)
        header.buttons.addWidget(button("Close", self.reject))
        inputs = row(
            self.open_test,
            (self._test_name, 1),
            self.open_records,
            (self._records_name, 1),
            Label("Outcome"),
            (self.outcome, 2),
        )
        page = column(header, inputs, self.banner, (self.questions, 1), (self.view, 1), spacing=10)
        page.setContentsMargins(20, 14, 20, 16)
        self.setLayout(page)
        self._take_records(None)

    def _open_test(self) -> None:
        if path := dialogs.file_to_open(self, "Open a saved test", "Saved tests (*.json)"):
            self._inputs.append(str(path))
            self._test_name.setText(path.name)
            self._take_test(None)
            self._opening.start(
                lambda progress: load_saved_screen(path), self._take_test, self.banner.show_error
            )

    def _open_records(self) -> None:
        if path := dialogs.table_to_open(self, "Choose the new records"):
            self._records_name.setText(path.name)
            self._take_records(None)
            self.banner.say(f"Reading {path.name}…")
            self._reading.start(
                lambda progress: _read(path, progress), self._take_records, self.banner.show_error
            )

    def _take_test(self, saved: SavedScreen | None) -> None:
        self._saved, self._chosen = saved, None
        self.questions.forget()
        self._check()

    def _take_records(self, read: _Read | None) -> None:
        self._read = read
        self.questions.forget()
        columns = [f"{o.column} = {o.positive[0]}" for o in (read[1] if read else ())]
        self.outcome.offer(numbered([_AS_DESIGNED, _NO_OUTCOME, *columns]), 0)
        self._check()

    def _check(self) -> None:
        self._checking.cancel()
        self._show(None)
        saved, at = self._saved, self.outcome.currentIndex()
        if saved is None or self._read is None:
            self.banner.say("Open a saved test." if saved is None else "Choose the new records.")
            return
        records, outcomes = self._read
        outcome = outcomes[at - 2] if at >= 2 else None
        self.banner.say("Checking…")
        answers = self.questions.answers

        def work(progress: Progress) -> Checked | OpenQuestions:
            try:
                return check(
                    saved,
                    records,
                    outcome=outcome.column if outcome else None,
                    positive=outcome.positive if outcome else (),
                    no_outcome=at == 1,
                    answers=answers,
                    watcher=ProgressOnly(progress),
                )
            except OpenQuestions as questions:
                return questions

        self._checking.start(work, self._show, self.banner.show_error)

    def _show(self, checked: Checked | OpenQuestions | None) -> None:
        self.questions.ask(checked.questions if isinstance(checked, OpenQuestions) else ())
        self.view.setVisible(not self.questions.pickers)
        if isinstance(checked, OpenQuestions):
            self.banner.clear()
            return
        self.checked = checked
        self.save.setEnabled(checked is not None)
        self.view.show_sections(checked.sections if checked else ())
        if checked:
            doubts = [*checked.warnings, *checked.notes[:5]]
            words = " ".join([*doubts, self._record(checked)]).strip()
            self.banner.say(words, "warning" if doubts else "good")

    def _record(self, checked: Checked) -> str:
        """Keep it as the chosen test's check if it can stand as one, and say which."""
        chosen, now, study = self._chosen, self._session.chosen, self._session.study
        if not (chosen and now and now.choice.point is chosen.choice.point and self._read):
            return ""
        # A design on joined files has a fingerprint of its own, so each file counts too.
        plan, own = study.runs[study.shown].inputs.plan, set()
        if plan and len(plan.sources) > 1:
            own |= {each.fingerprint for each in study.sources}
            own |= {each.fingerprint for each in self._session.tables}
        why_not = (
            "the design used this file" if checked.fingerprint in own else checked.cannot_stand
        )
        if why_not or checked.figures is None:
            return f"The study does not keep this check: {why_not}."
        record = CheckRecord(self._read[0].name, checked.figures.table)
        self._session.edit("Note a check", with_check(study, now.choice, record), merge=True)
        return _NOTED

    def _save(self) -> None:
        checked, kinds = self.checked, "PDF report (*.pdf);;Excel workbook (*.xlsx)"
        title, refuse = "Save the findings", self.banner.show_error
        if checked and (
            path := dialogs.output_file(
                self, title, "check.pdf", kinds, refuse, [*self._inputs, *checked.inputs]
            )
        ):
            self._saving.start(
                lambda progress: write_check(checked, path, overwrite=True),
                lambda _: self.banner.say(" ".join([f"Saved {path}.", *checked.warnings]), "good"),
                self.banner.show_error,
            )


def _read(path: Path, progress: Progress) -> _Read:
    records, outcomes = load_records(ImportPlan(Source(str(path))), progress), []
    for name in (each.name for each in records.columns):
        with suppress(InputError):
            outcomes += [Outcome(name, (answer,)) for answer in outcome_classes(records, name)]
    return path, outcomes
