"""The page: the table beside the checks, and the cost sheet's files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from costscreen.api import read_cost_sheet, read_survey, write_cost_sheet
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.steps.costs.table import CostTable
from costscreen.app.steps.findings import FindingsCard, IndexOffer
from costscreen.app.steps.step import LaterStep, SlowEdits, Status
from costscreen.app.widgets import (
    Card,
    Label,
    Picker,
    button,
    clear,
    column,
    form,
    menu_button,
    named,
    row,
)
from costscreen.cohort.checks import Finding
from costscreen.cohort.sheet import CostSheet, default_cost_sheet
from costscreen.common.phrases import counted, number_text
from costscreen.records.reading.files import SUFFIXES
from costscreen.study.edits.sheet import absent_features, sheet_to_save
from costscreen.study.study import Inputs

_UNITS = (CostSheet.unit, "minutes", "dollars")
_SHEET_FILES = "Excel workbook (*.xlsx);;CSV (*.csv)"


class CostsStep(LaterStep):
    title = "Costs"
    manual = "costs"
    purpose = "Say what each feature costs to collect. You can paste from Excel."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._edits, self._saving = SlowEdits(self, session, self.banner.show_error), Runner(self)
        # The sheet last loaded from a file, whose marks are offered even over an index in use.
        self._loaded: CostSheet | None = None
        self._error = ""
        self.more = menu_button(
            "More",
            ("Load our own survey ratings…", self._load_survey),
            ("Go back to the standard survey costs", self._standard_survey),
            None,
            ("Start again, with every feature at 1", self._start_again),
        )
        loading = button("Load a cost sheet…", self._ask_to_load)
        for each in (loading, button("Save the cost sheet…", self._save), self.more):
            self.header.buttons.addWidget(each)
        self.offer = IndexOffer(session, self.banner.show_error)
        self.table = CostTable(session, self.banner.show_error)
        self.checks = FindingsCard("Checks before a run", session)
        self._elsewhere = row()
        self.checks.body.addLayout(self._elsewhere)
        self.unit = Picker("Unit", self._set_unit)
        self.unit.setEditable(True)
        self.unit.setMinimumContentsLength(8)
        if typing := self.unit.lineEdit():
            typing.setMaxLength(30)
            typing.editingFinished.connect(lambda: self._set_unit(self.unit.currentText()))
        self.totals = Label(wrap=True)
        summary = Card("", form(("Costs are in", self.unit)), self.totals)
        side = column(summary, (self.checks, 1), spacing=10)
        self.content.addWidget(self.offer)
        self.content.addLayout(row((self.table, 3), (side, 1), spacing=12), 1)

    def status_with_records(self) -> Status:
        session = self.session
        if session.loading:
            return Status("busy", "Checking…")
        if session.step_at_fault == self.title:
            return Status("error", "Cannot run yet")
        if session.cohort is None:
            return Status("waiting", "After the outcome")
        return Status("done", counted(len(session.cohort.features), "feature"))

    def refresh_with_records(self) -> None:
        session, question = self.session, self.session.inputs.question
        self.table.refresh()
        undecided = not (question.outcome or question.index)
        self.offer.refresh(undecided or question.costs is self._loaded)
        if not self.unit.hasFocus() or self.unit.value == self.unit.currentText():
            self.unit.offer(
                named(dict.fromkeys((*_UNITS, question.costs.unit))), question.costs.unit
            )
        if not session.loading:
            self._show_checks()
            self.totals.setText(self._totals())

    def takes_file(self, path: Path) -> bool:
        return self.session.records is not None and path.suffix.lower() in SUFFIXES

    def open_file(self, path: Path) -> None:
        def load(sheet: CostSheet) -> CostSheet:
            loaded = read_cost_sheet(path)
            return replace(loaded, unit=sheet.unit) if loaded.unit == CostSheet.unit else loaded

        def loaded(inputs: Inputs) -> None:
            self._loaded = inputs.question.costs
            self.session.edit("Load the cost sheet", inputs)
            self.banner.say(" ".join(self._loaded.notes))

        self._change_slowly(load, loaded)

    def _show_checks(self) -> None:
        session, records = self.session, self.session.records
        assert records is not None
        findings = list(session.findings)
        if absent := absent_features(session.inputs.question.costs, records):
            findings = [absent]
        elif session.cohort_error:
            findings = [Finding("cannot_run", "error", session.cohort_error)]
        passed = (
            "All the checks pass." if session.cohort else "They run once you choose an outcome."
        )
        self.checks.show_findings(findings, passed)
        if session.cohort_error != self._error:
            self._error = session.cohort_error
            clear(self._elsewhere)
            for caption, go in self.fix_buttons():
                self._elsewhere.addWidget(button(caption, go))

    def _totals(self) -> str:
        cohort, sheet = self.session.cohort, self.session.inputs.question.costs
        lines = []
        if cohort is not None:
            free = int(cohort.costs.free.sum())
            lines.append(
                f"{counted(len(cohort.features), 'feature')} to choose from, {free:,} of them "
                f"free. All together cost {cohort.costs.total:,.6g} {cohort.costs.unit} a person."
            )
        if sheet.survey:
            prices = ", ".join(f"{name} {number_text(cost)}" for name, cost in sheet.survey)
            lines.append(f"From your survey: {prices}.")
        return " ".join(lines) or "Low costs 0 and high costs 1, so the cost counts the high items."

    def _set_unit(self, unit: str) -> None:
        sheet = self.session.inputs.question.costs
        self.session.edit_question(
            "Name the unit", costs=replace(sheet, unit=unit.strip() or sheet.unit)
        )

    def _change_slowly(
        self, change: Callable[[CostSheet], CostSheet], then: Callable[[Inputs], object]
    ) -> None:
        def changed(inputs: Inputs) -> Inputs:
            costs = change(inputs.question.costs)
            return replace(inputs, question=replace(inputs.question, costs=costs))

        self._edits.make(changed, then)

    def _ask_to_load(self) -> None:
        if path := dialogs.table_to_open(self, "Load a cost sheet"):
            self.open_file(path)

    def _load_survey(self) -> None:
        def loaded(inputs: Inputs) -> None:
            self.session.edit("Load the survey ratings", inputs)
            self.banner.say(
                "Each survey category now costs 11 less its median rating. Select features and "
                "choose their category under Survey.",
                "good",
            )

        if path := dialogs.table_to_open(self, "Load survey ratings"):
            self._change_slowly(lambda sheet: sheet.with_survey(read_survey(path)), loaded)

    def _standard_survey(self) -> None:
        sheet = self.session.inputs.question.costs.with_survey(())
        self.session.edit_question("Use the standard survey costs", costs=sheet)

    def _start_again(self) -> None:
        assert self.session.records is not None
        sheet = default_cost_sheet(self.session.records)
        self.session.edit_question("Start the costs again", costs=sheet)

    def _save(self) -> None:
        question = self.session.inputs.question
        title, sources = "Save the cost sheet", self.session.study.source_paths
        refuse = self.banner.show_error
        if path := dialogs.output_file(self, title, "costs.xlsx", _SHEET_FILES, refuse, sources):
            sheet, words = sheet_to_save(question), f"Saved as {path}."
            if question.index and not any(each.deficit for each in sheet.rows):
                words += " It marks no deficits, as it cannot hold their rules: the study does."
            self._saving.start(
                lambda _: write_cost_sheet(sheet, path),
                lambda _: self.banner.say(words, "good"),
                self.banner.show_error,
            )
