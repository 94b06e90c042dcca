"""The page that holds the step's tabs, and opens and saves its files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from costscreen.api import example_inputs, with_codebook, write_example_export, write_template
from costscreen.app import dialogs
from costscreen.app.jobs import Follower, Runner
from costscreen.app.session import Session
from costscreen.app.steps.records.columns import ColumnPanel, ColumnsTab
from costscreen.app.steps.records.files_tab import FilesTab
from costscreen.app.steps.records.inspection import BadCellsTab, Inspection, inspect
from costscreen.app.steps.records.notices import PresetNotice, ProblemNotice
from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.steps.records.preview import RecordsPreview
from costscreen.app.steps.records.questions_tab import QuestionsTab
from costscreen.app.steps.records.rows_tab import RowsTab
from costscreen.app.steps.step import SlowEdits, Status, Step
from costscreen.app.widgets import Card, Label, ShareBar, button, column, menu_button, row
from costscreen.cohort.question import Question
from costscreen.common.phrases import counted
from costscreen.records.plan import ImportPlan, Source
from costscreen.records.reading.files import SUFFIXES
from costscreen.records.reading.limits import MOST_COLUMNS, MOST_ROWS
from costscreen.records.records import Problem
from costscreen.study.study import EXAMPLE_SOURCE, Inputs

_JOINS_STAY = " The joined files stay as they are: replace them on the Files tab."
_WORKBOOKS = "Excel workbook (*.xlsx)"
_PREVIEW, _QUESTIONS, _COLUMNS, _ROWS, _FILES, _BAD_CELLS = range(6)
Slot = Callable[[], object]


class RecordsStep(Step):
    title = "Records"
    manual = "importing"
    purpose = "Open your residents' records, and check that they were read as you meant."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = PlanEditor(self, session, self.banner.show_error)
        self._edits = SlowEdits(self, session, self.banner.show_error)
        self.found: Inspection | None = None
        self._inspector, self._jobs = Follower(self), Runner(self)
        self.problems, self.presets = ProblemNotice(self.editor), PresetNotice(self.editor)
        self._add_buttons()
        self._start = StartPage(
            self.ask_to_open, self.open_example, self._save_practice, self._save_template
        )
        self._reading = ReadingPage(session.undo)
        self._records = self._records_page()
        self._pages = QStackedWidget()
        for page in (self._start, self._reading, self._records):
            self._pages.addWidget(page)
        self.body.addWidget(self.problems)
        self.body.addWidget(self.presets)
        self.body.addWidget(self._pages, 1)
        session.progressed.connect(self._reading.bar.put)
        session.study_changed.connect(self.banner.clear)
        session.records_changed.connect(self._inspect)
        self._inspect()

    def _add_buttons(self) -> None:
        self._open = button("Open records…", self.ask_to_open)
        self._match = button("Presets…", self.presets.review)
        self.more = menu_button(
            "More",
            ("Read the files again", self.session.reload),
            ("Use a codebook…", self._use_codebook),
            None,
            ("Try the synthetic example", self.open_example),
            ("Save an export to practise on…", self._save_practice),
            ("Save a blank template…", self._save_template),
        )
        # These need no records, so they belong in the window's menu too.
        self.addActions(self.more.menu().actions()[-2:])
        for each in (self._open, self._match, self.more):
            self.header.buttons.addWidget(each)

    def _records_page(self) -> QWidget:
        self.panel, self.preview = ColumnPanel(self.editor), RecordsPreview()
        self.columns, self.rows = ColumnsTab(self.panel), RowsTab(self.editor)
        self.files, self.bad_cells = FilesTab(self.editor), BadCellsTab(self.session)
        self.questions = QuestionsTab(self.session)
        self.tabs = QTabWidget()
        for caption, tab in (
            ("Preview", self.preview),
            ("Questions", self.questions),
            ("Columns", self.columns),
            ("Rows and filters", self.rows),
            ("Files", self.files),
            ("Bad cells", self.bad_cells),
        ):
            holder = QWidget()
            holder.setLayout(column(tab))
            holder.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(holder, caption)
        self.tabs.currentChanged.connect(self._change_tab)
        self.preview.column_chosen.connect(lambda name: self.panel.choose([name]))
        self.session.questions_wanted.connect(self._show_questions)
        self.bad_cells.cell_wanted.connect(self._show_cell)
        page = QWidget()
        page.setLayout(row((self.tabs, 1), self.panel, spacing=12))
        return page

    def status(self) -> Status:
        session, records = self.session, self.session.records
        if session.questions and not session.reading:
            return Status("attention", f"{counted(len(session.questions), 'question')} for you")
        if session.records_error:
            return Status("error", "Cannot be read yet")
        if session.reading:
            return Status("busy", "Reading…")
        if records is None:
            return Status("todo", "Open a file")
        if self.presets.text:
            return Status("attention", "Confirm the presets")
        rows, columns = counted(len(records), "row"), counted(len(records.columns), "column")
        return Status("done", f"{rows}, {columns}")

    def refresh(self) -> None:
        session, records = self.session, self.session.records
        plan, error = session.inputs.plan, session.records_error
        for each in (self._open, self._match):
            each.setVisible(plan is not None)
        self._match.setEnabled(self.found is not None)
        self.header.subtitle.setText(self._describe())
        self.problems.refresh(listed=self.tabs.currentIndex() == _QUESTIONS)
        self.presets.refresh(self.found)
        if plan is None:
            self._pages.setCurrentWidget(self._start)
        elif records is None and not error:
            self._reading.words.setText(f"Reading {Path(plan.sources[-1].path).name}…")
            self._reading.cancel.setVisible(self.editor.awaited)
            self._pages.setCurrentWidget(self._reading)
        else:
            self._pages.setCurrentWidget(self._records)
            self._refresh_tabs()

    def takes_file(self, path: Path) -> bool:
        return path.suffix.lower() in SUFFIXES

    def open_file(self, path: Path) -> None:
        inputs, source = self.session.inputs, Source(str(path))
        plan, question = inputs.plan, inputs.question
        answer = "Start afresh"
        if plan and plan.source != EXAMPLE_SOURCE and (question.outcome or question.index):
            answer = dialogs.ask(
                self,
                f"Use the same choices for {path.name}?",
                "For a later export from the same system, keep your column types, filters, "
                "outcome and costs." + (_JOINS_STAY if plan.joins else ""),
                ["Keep my choices", "Start afresh", "Cancel"],
            )
        if answer == "Cancel":
            return
        # The same file may have been corrected in Excel since it was read.
        if plan and source in plan.sources:
            self.session.reload()
        if answer == "Keep my choices" and plan:
            self._begin(replace(inputs, plan=replace(plan, source=source)))
        else:
            self._begin(replace(inputs, plan=ImportPlan(source), question=Question()))

    def ask_to_open(self) -> None:
        if path := dialogs.table_to_open(self, "Open records"):
            self.open_file(path)

    def open_example(self) -> None:
        self._jobs.start(
            lambda progress: example_inputs(),
            lambda example: self._begin(replace(example, settings=self.session.inputs.settings)),
            self.banner.show_error,
        )

    def _begin(self, inputs: Inputs) -> None:
        self.editor.begin("Open records", inputs)
        self.tabs.setCurrentIndex(_PREVIEW)

    def _save_practice(self) -> None:
        self._save("Synthetic practice export.xlsx", write_example_export, opens=True)

    def _save_template(self) -> None:
        self._save("Records template.xlsx", write_template, opens=False)

    def _save(self, name: str, write: Callable[[Path], object], opens: bool) -> None:
        refuse, sources = self.banner.show_error, self.session.study.source_paths
        if path := dialogs.output_file(self, "Save", name, _WORKBOOKS, refuse, sources):
            self.session.step_wanted.emit(self.title)
            actions = [("Open it here", lambda: self.open_file(path))] if opens else []
            self._jobs.start(
                lambda progress: write(path),
                lambda _: self.banner.say(f"Saved as {path}.", "good", *actions),
                self.banner.show_error,
            )

    def _describe(self) -> str:
        records = self.session.records
        if records is None:
            return self.purpose
        kept = counted(len(records), "row")
        if len(records) < records.rows_read:
            kept = f"{len(records):,} of {records.rows_read:,} rows kept"
        parts = [records.name, kept, counted(len(records.columns), "column")]
        if self.session.reading:
            parts.append("updating…")
        return "  ·  ".join(parts)

    def _inspect(self) -> None:
        records = self.session.records
        if records is None:
            self._inspector.forget()
            self.found = None
        else:
            work = partial(inspect, records)
            self._inspector.follow(records, work, self._inspected, self.banner.show_error)

    def _inspected(self, found: Inspection) -> None:
        self.found = found
        self.presets.refresh(found)
        # The rail shows waiting presets too.
        self.session.changed.emit()

    def _refresh_tabs(self) -> None:
        session, records, found, tabs = self.session, self.session.records, self.found, self.tabs
        bad = sum(found.bad.values()) if found else 0
        unmatched = sum(len(side.rows) for side in records.unmatched) if records else 0
        tabs.setTabText(_BAD_CELLS, f"Bad cells ({bad:,})")
        notes = counted(len(records.notes), "note") if records and records.notes else ""
        news = f"{unmatched:,} unmatched" if unmatched else notes
        tabs.setTabText(_FILES, f"Files ({news})" if news else "Files")
        asked = len(session.doubts)
        tabs.setTabText(_QUESTIONS, f"Questions ({asked:,})" if asked else "Questions")
        read, typed = bool(session.tables), records is not None
        usable = [typed, read, typed, read, True, bad > 0]
        if not usable[tabs.currentIndex()]:
            tabs.setCurrentIndex(_FILES if records is None else _PREVIEW)
        for at, shown in enumerate(usable):
            if tabs.isTabVisible(at) != shown:
                tabs.setTabVisible(at, shown)
        current = tabs.currentIndex()
        self.panel.setVisible(current in (_PREVIEW, _COLUMNS))
        if current == _QUESTIONS:
            self.questions.refresh()
        elif current == _ROWS:
            self.rows.refresh(found.evident_id if found else None)
        elif current == _FILES:
            self.files.refresh()
        elif current == _BAD_CELLS and found:
            self.bad_cells.show_inspection(found)
        elif records is not None:
            if current == _PREVIEW:
                self.preview.show_records(records)
            else:
                self.columns.show_records(records, found)
            self.panel.refresh(found)

    def _change_tab(self) -> None:
        if self._pages.currentWidget() is self._records and self.session.inputs.plan:
            self.refresh()

    def _show_questions(self) -> None:
        self.session.step_wanted.emit(self.title)
        self.tabs.setCurrentIndex(_QUESTIONS)

    def _use_codebook(self) -> None:
        records = self.session.records
        path = dialogs.table_to_open(self, "Use a codebook") if records else None
        if records is None or path is None:
            return

        def described(inputs: Inputs) -> Inputs:
            plan = inputs.plan and with_codebook(inputs.plan, records, Source(str(path)))
            return replace(inputs, plan=plan)

        self._edits.make(described, partial(self.editor.edit, "Use a codebook"))

    def _show_cell(self, problem: Problem) -> None:
        if records := self.session.records:
            self.tabs.setCurrentIndex(_PREVIEW)
            self.preview.go_to(problem.index, records.headings.position(problem.column))
            self.preview.setFocus()


class StartPage(Card):
    """What the step shows before there are records."""

    def __init__(self, open_file: Slot, example: Slot, practice: Slot, template: Slot) -> None:
        links = row(
            button("Save an export to practise on…", practice, "link"),
            button("Save a blank template…", template, "link"),
            spacing=16,
        )
        opening = button("Open records…", open_file, "primary")
        middle = column(
            _centred("Drop your records here", "title"),
            _centred(
                "Excel, CSV, OpenDocument, SPSS, Stata or SAS, just as your system exports them.\n"
                "Titles, totals and untidy cells are dealt with for you.",
                "muted",
            ),
            row(None, opening, button("Try the synthetic example", example), None),
            row(None, links, None),
            spacing=16,
        )
        footnote = (
            "Your records stay on this computer, and your file is never changed. "
            f"Up to {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns."
        )
        super().__init__("", None, middle, None, _centred(footnote, "muted"))


class ReadingPage(Card):
    def __init__(self, cancel: Slot) -> None:
        self.words = _centred("", "lead")
        self.bar = ShareBar("Progress of reading")
        self.bar.setFixedWidth(360)
        self.cancel: QWidget = button("Cancel", cancel)
        parts = (self.words, row(None, self.bar, None), row(None, self.cancel, None))
        super().__init__("", None, column(*parts, spacing=16), None)


def _centred(text: str, role: str) -> Label:
    label = Label(text, role, wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label
