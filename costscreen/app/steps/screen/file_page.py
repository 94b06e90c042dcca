"""A whole file: a result for each row, to look through and export."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from costscreen.api import DesignedTest, Screened, screen, write_results
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.widgets import (
    Banner,
    Card,
    Label,
    Picker,
    RowsModel,
    ShareBar,
    TableView,
    button,
    column,
    plain_tip,
    row,
    search_box,
)
from costscreen.app.widgets.layout import Tone
from costscreen.app.widgets.questions import Questions
from costscreen.cohort.people import evident_id_column
from costscreen.common.doubts import OpenQuestions
from costscreen.common.phrases import amount, capitalised, counted, percent
from costscreen.common.progress import Progress, ProgressOnly
from costscreen.records.plan import ImportPlan, Join, Source
from costscreen.records.records import Records
from costscreen.report.display import OWN_RECORDS, file_summary
from costscreen.screens import Result
from costscreen.screens.wording import result_words
from costscreen.study.study import Study

_WARNINGS_SHOWN = 3
_WIDEST_COLUMN = 300
# As an export writes a column of whole numbers that has a blank in it.
_WHOLE_WITH_DECIMALS = re.compile(r"\d+[.,]0")


@dataclass(frozen=True, eq=False)
class _Listing:
    screened: Screened
    headings: list[str]
    rows: list[tuple[str, ...]]
    # What each resident is called: their number, or else their row.
    names: list[str]


class FilePage(QWidget):
    # A Screened, a position in it, and that resident's name.
    resident_picked = Signal(object, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "clear")
        self.runner, self.saver = Runner(self), Runner(self)
        self._test: DesignedTest | None = None
        self._own_records: Records | None = None
        self._own_id: str | None = None
        self._source: Records | ImportPlan | None = None
        self._own_paths: list[str] = []
        self._listing: _Listing | None = None
        self._shown: list[int] = []

        self.own = button("Screen the study's records", self.screen_own_records)
        self.export = button("Export the list…", self._export)
        self.part_filled = QCheckBox("Blanks have not been asked yet")
        tip = "Tick to list what to collect next. Otherwise a blank could not be obtained."
        self.part_filled.setToolTip(plain_tip(tip))
        self.part_filled.toggled.connect(lambda _: self._screen_again())
        self.id_column = Picker(
            "The column that identifies residents", lambda _: self._screen_again()
        )
        self.id_column.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.search = search_box("Find a resident", "Find a resident")
        self.search.textChanged.connect(self._filter)
        self.banner, self.summary = Banner(), Label(wrap=True)
        self._bar = ShareBar("Progress of screening")
        self.cancel = button("Cancel", self.runner.cancel)
        self.runner.progressed.connect(self._bar.put)
        self.runner.started.connect(self._update)
        self.runner.ended.connect(self._update)
        self.model = RowsModel(self)
        self.table = TableView(self.model, "Results")
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.activated.connect(self._picked)

        choose = button("Screen a file…", self._choose_file, "primary")
        tools = row(choose, self.own, self.part_filled, None, self.export)
        status = row((self.summary, 3), (self._bar, 2), self.cancel, self.id_column, self.search)
        self._hint = Label("Double-click a row to see that resident's answers.", "muted")
        self._card = Card("", status, (self.table, 1), self._hint)
        self.questions = Questions(self._screen_again)
        self.setLayout(column(tools, self.banner, (self.questions, 1), (self._card, 1)))
        self._update()

    @property
    def screened(self) -> Screened | None:
        return self._listing.screened if self._listing else None

    def set_test(self, test: DesignedTest) -> None:
        self._test = test
        self.questions.forget()
        self._screen_again()

    def set_own_records(self, records: Records | None, study: Study) -> None:
        if self._source is self._own_records and records is not self._own_records:
            self._source = None
            self._screen_again()
        self._own_records, self._own_id = records, study.inputs.question.id_column
        self._own_paths = study.source_paths
        self._update()

    def screen_own_records(self) -> None:
        if self._own_records is not None:
            self.screen_source(self._own_records)

    def screen_source(self, source: Records | Path | ImportPlan | None) -> None:
        self._source = ImportPlan(Source(str(source))) if isinstance(source, Path) else source
        self.questions.forget()
        self.id_column.offer(())
        self.search.clear()
        self._screen_again()

    def _choose_file(self) -> None:
        if path := dialogs.table_to_open(self, "Screen a file"):
            self.screen_source(path)

    def _choose_joined(self) -> None:
        source, joins = self._source, list(self._joins)
        assert isinstance(source, ImportPlan)
        for at, join in enumerate(joins):
            if not (path := dialogs.table_to_open(self, f"Choose the new {join.source.path}")):
                return
            joins[at] = replace(join, source=replace(join.source, path=str(path)))
        self.screen_source(replace(source, joins=tuple(joins)))

    @property
    def _joins(self) -> tuple[Join, ...]:
        """Those of the design, where a file of new records may need them too."""
        data = self._test.data if self._test and isinstance(self._source, ImportPlan) else None
        return data.reading.joins if data and data.reading else ()

    def _screen_again(self) -> None:
        test, source, part_filled = self._test, self._source, self.part_filled.isChecked()
        # A list never outlives the test or the settings that made it.
        self._listing = None
        self.questions.ask(())
        self.runner.cancel()
        self._update()
        self.model.set_rows((), ())
        self.banner.clear()
        if test is None or source is None:
            return
        chosen, own_id, answers = self.id_column.value, self._own_id, self.questions.answers

        def known_by(records: Records) -> str | None:
            usual = own_id if own_id and own_id in records else evident_id_column(records)
            return usual if chosen is None else chosen or None

        def work(progress: Progress) -> _Listing | OpenQuestions:
            try:
                screened = screen(
                    test,
                    source,
                    id_column=known_by,
                    answers=answers,
                    part_filled=part_filled,
                    watcher=ProgressOnly(progress),
                )
            except OpenQuestions as questions:
                return questions
            return _listed(screened)

        self.runner.start(work, self._show, self._stop)

    def _stop(self, why: str, tone: Tone = "error") -> None:
        joining = [("Choose the file to join…", self._choose_joined)] if self._joins else []
        self.banner.say(why, tone, *joining)

    def _show(self, listing: _Listing | OpenQuestions) -> None:
        if isinstance(listing, OpenQuestions):
            self.questions.ask(listing.questions)
            self._stop("Nobody is screened until these are answered.", "warning")
            return
        self._listing, screened = listing, listing.screened
        known_by = [
            (f"Known by {each.name}", each.name)
            for each in screened.records.columns
            if each.kind == "identifier" or each.name == screened.id_column
        ]
        self.id_column.offer([("Known by row", ""), *known_by], screened.id_column or "")
        notes = list(screened.warnings[:_WARNINGS_SHOWN])
        actions: list[tuple[str, Callable[[], object]]] = []
        if more := len(screened.warnings) - len(notes):
            actions.append((f"{more} more…", self._show_warnings))
        if screened.offers:
            actions.append(("The numbers are real…", lambda: self.questions.ask(screened.offers)))
        if actions:
            self.banner.say(" ".join(notes), "warning", *actions)
        elif self._source is self._own_records:
            self.banner.say(" ".join([OWN_RECORDS, *notes]))
        else:
            self.banner.say(" ".join(notes), "warning")
        self._filter()
        self.table.resizeColumnsToContents()
        for at in range(len(listing.headings)):
            self.table.setColumnWidth(at, min(self.table.columnWidth(at) + 16, _WIDEST_COLUMN))

    def _show_warnings(self) -> None:
        if self.screened is not None:
            dialogs.tell(self, "Notes on this file", "\n".join(self.screened.warnings))

    def _filter(self) -> None:
        if (listing := self._listing) is not None:
            wanted = self.search.text().strip().casefold()
            self._shown = [at for at, name in enumerate(listing.names) if wanted in name.casefold()]
            rows = [listing.rows[at] for at in self._shown]
            self.model.set_rows(listing.headings, rows, numeric=(2, 3))

    def _picked(self, index: QModelIndex) -> None:
        if self._listing is not None:
            person = self._shown[index.row()]
            self.resident_picked.emit(self.screened, person, self._listing.names[person])

    def _export(self) -> None:
        kinds = "Excel workbook (*.xlsx);;CSV (*.csv)"
        if (screened := self.screened) is None:
            return
        name = f"{Path(screened.records.name).stem} results.xlsx"
        title, refuse = "Export the list", self.banner.show_error
        inputs = [*self._own_paths, *screened.inputs]
        if path := dialogs.output_file(self, title, name, kinds, refuse, inputs):
            saved = f"All {counted(len(screened), 'row')} were saved to {path}."
            self.saver.start(
                lambda progress: write_results(screened, path, overwrite=True),
                lambda _: self.banner.say(saved, "good"),
                self.banner.show_error,
            )

    def _update(self) -> None:
        busy, screened = self.runner.busy, self.screened
        self._bar.reset()
        self._card.setVisible(not self.questions.pickers)
        for widget in (self._bar, self.cancel):
            widget.setVisible(busy)
        for shown in (self.id_column, self.search, self._hint):
            shown.setVisible(screened is not None)
        self.export.setEnabled(screened is not None)
        self.own.setEnabled(self._own_records is not None)
        idle = "Choose a file with a row for each resident, or drop one here."
        summary = file_summary(screened) if screened else idle
        self.summary.setText("Screening…" if busy else summary)


def _listed(screened: Screened) -> _Listing:
    table, test = screened.columns, screened.test
    rows = [f"Row {number}" for number in screened.records.row_numbers.tolist()]
    ids = screened.records.text(screened.id_column).tolist() if screened.id_column else rows
    if all(_WHOLE_WITH_DECIMALS.fullmatch(name) for name in ids if name):
        ids = [name[:-2] for name in ids]
    names = [name or row for name, row in zip(ids, rows, strict=True)]
    words = {result: capitalised(result_words(test.target, result)) for result in Result}
    shown = {
        "Resident": names,
        "Result": [words[result] for result in screened.results.result.tolist()],
        "Risk": ["" if risk is None else percent(risk) for risk in table["risk"]],
        "Cost": [amount(cost) for cost in table["cost"]],
    }
    for key, heading in (
        ("problem", "Problem"),
        ("unlike_anyone", "Unlike anyone"),
        ("next", "Collect next"),
    ):
        if key in table:
            shown[heading] = [text.replace(";", ", ") for text in table[key]]
    # What everyone was asked would fill the column and tell nobody apart.
    results, titles = screened.results, [column.title for column in test.features]
    everyone = results.round_asked.min(axis=0) > 0
    if (results.round_asked[:, ~everyone] > 0).any():
        shown["Asked, beyond what everyone was"] = [
            ", ".join(titles[item] for item in results.asked_in_order(at) if not everyone[item])
            for at in range(len(screened))
        ]
    return _Listing(screened, list(shown), list(zip(*shown.values(), strict=True)), names)
