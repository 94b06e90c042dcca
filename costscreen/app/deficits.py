"""Find deficits in a file's text, review the phrases, and save a row for each resident."""

from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTabWidget,
    QWidget,
)

from costscreen.api import (
    FoundDeficits,
    OwnTerm,
    find_deficits,
    load_records,
    load_terms,
    save_terms,
    sheet_names,
    write_deficits,
)
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.widgets import (
    Banner,
    Label,
    PageHeader,
    Picker,
    RowsModel,
    ShareBar,
    TableView,
    TextField,
    button,
    column,
    form,
    named,
    plain_tip,
    row,
    size_window,
)
from costscreen.common.errors import InputError
from costscreen.common.overwriting import check_new
from costscreen.common.phrases import counted
from costscreen.common.progress import Progress, ProgressOnly, part_of
from costscreen.common.words import fold
from costscreen.free_text.vocabulary import NOTHING
from costscreen.records.column import Column
from costscreen.records.plan import ImportPlan, Source

_PURPOSE = "Turn diagnosis lists, codes and notes into a column for each deficit."
_CHOOSE_COLUMNS = "Choose the resident's number, and tick the columns of text."
_KINDS = "CSV files (*.csv);;Excel workbooks (*.xlsx)"
_NONE = ("None", "")
_LOOK_BACKS = [("No limit", None), *((counted(years, "year"), years) for years in (1, 2, 3, 5, 10))]

# A file's sheets, and the columns of one.
_Read = tuple[Source, list[str], tuple[Column, ...]]
# What was found, its phrases, and the entries that matched nothing.
_Searched = tuple[FoundDeficits, pd.DataFrame, pd.DataFrame]


class DeficitsDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find deficits in text")
        size_window(self, 1080, 700)
        self.found: FoundDeficits | None = None
        self.terms: tuple[OwnTerm, ...] = ()
        self._source: Source | None = None
        self._saved_terms: tuple[OwnTerm, ...] = ()
        self._reading, self._searching, self._saving = (Runner(self) for _ in range(3))
        self.banner, self._bar = Banner(), ShareBar("Searching")
        self._searching.progressed.connect(self._bar.put)
        self.save = button("Save the deficits…", self._save, "primary")
        header = PageHeader(self.windowTitle(), _PURPOSE)
        for each in (self.save, button("Close", self.reject)):
            header.buttons.addWidget(each)
        sides = row(self._choices(), (self._review(), 1), spacing=16)
        page = column(header, (sides, 1), self._bar, self.banner, spacing=10)
        page.setContentsMargins(20, 14, 20, 16)
        self.setLayout(page)
        self._search()

    def _choices(self) -> QWidget:
        self.sheet = Picker("Sheet", self._open_sheet)
        self.id_column, self.medicines, self.entry_date, self.assessed, self.status = (
            Picker(name, lambda _: self._search())
            for name in ("Resident's number", "Medicines", "Entry's date", "Assessed on", "Status")
        )
        self.look_back = Picker("Look back", lambda _: self._search(), _LOOK_BACKS)
        self.assessed.setEditable(True)
        self.assessed.setToolTip(plain_tip("A column, or type a date such as 2024-06-30."))
        if typed := self.assessed.lineEdit():
            typed.editingFinished.connect(lambda: self._search() if typed.isModified() else None)
        self.texts, self._file_name = QListWidget(), Label("None yet", wrap=True)
        self.texts.setAccessibleName("Columns of text")
        self.texts.itemChanged.connect(lambda _: self._search())
        pickers = (self.medicines, self.entry_date, self.assessed, self.look_back, self.status)
        side = QWidget()
        side.setFixedWidth(330)
        side.setLayout(
            column(
                row(button("Choose records…", self._open), (self._file_name, 1)),
                form(*((each.accessibleName(), each) for each in (self.sheet, self.id_column))),
                Label("Columns of text"),
                (self.texts, 1),
                form(*((each.accessibleName(), each) for each in pickers)),
                Label("With a status, resolved entries are left out.", "muted", wrap=True),
            )
        )
        return side

    def _review(self) -> QWidget:
        self.phrases, self.unmatched, self.own, self.words = (RowsModel() for _ in range(4))
        self.tabs, self.resident = QTabWidget(), TextField("Resident", hint="A resident's number")
        self.resident.textChanged.connect(lambda _: self._show_resident())
        for title, rows in (
            ("Phrases", self.phrases),
            ("Matched nothing", self.unmatched),
            ("Your terms", self.own),
            ("One resident", self.words),
        ):
            table, tab = TableView(rows, title), QWidget()
            table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
            table.selectionModel().currentRowChanged.connect(
                lambda now, _, rows=rows: self._take_phrase(rows, now.row())
            )
            table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            tab.setLayout(column(*([self.resident] if rows is self.words else []), (table, 1)))
            self.tabs.addTab(tab, title)
        self.phrase, self.deficit = TextField("Phrase", hint="A phrase"), Picker("Its deficit")
        self.deficit.setEditable(True)
        correction = row(
            (self.phrase, 1),
            Label("counts as"),
            (self.deficit, 1),
            button("Apply", self._correct),
            button("Forget", partial(self._correct, forget=True)),
        )
        files = row(
            (Label("Type a new name for a deficit of your own.", "muted"), 1),
            button("Open terms…", self._open_terms),
            button("Save terms…", self._save_terms),
        )
        side = QWidget()
        side.setLayout(column((self.tabs, 1), correction, files))
        return side

    def _open(self) -> None:
        if path := dialogs.table_to_open(self, "Choose the records"):
            self._read(Source(str(path)))

    def _open_sheet(self, sheet: str) -> None:
        if self._source:
            self._read(Source(self._source.path, sheet))

    def _read(self, source: Source) -> None:
        self._source = None
        self._search()
        self._file_name.setText(Path(source.path).name)
        self.banner.say(f"Reading {Path(source.path).name}…")
        self._reading.start(partial(_read, source), self._take_columns, self.banner.show_error)

    def _take_columns(self, read: _Read) -> None:
        source, sheets, columns = read
        names = [each.name for each in columns]
        dates = named(each.name for each in columns if each.kind == "date")
        self.sheet.offer(named(sheets), source.sheet or next(iter(sheets), None))
        self.sheet.setEnabled(len(sheets) > 1)
        self.id_column.offer(named(names))
        for picker in (self.medicines, self.status):
            picker.offer([_NONE, *named(names)], "")
        for picker in (self.entry_date, self.assessed):
            picker.offer([_NONE, *dates], "")
        self.texts.clear()
        for name in names:
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Unchecked)
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 10))
            self.texts.addItem(item)
        self._source = source
        self._search()

    def _search(self) -> None:
        self._searching.cancel()
        self._show(None)
        items = map(self.texts.item, range(self.texts.count()))
        text = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        if self._source is None or not (self.id_column.value and (text or self.medicines.value)):
            self.banner.say(_CHOOSE_COLUMNS if self._source else "Choose the records.")
            return
        assessed = self.assessed.currentText().strip()
        if typed := self.assessed.lineEdit():
            typed.setModified(False)
        find = partial(
            find_deficits,
            self._source,
            id_column=self.id_column.value,
            text=text,
            medicines=self.medicines.value,
            entry_date=self.entry_date.value,
            assessed="" if assessed == _NONE[0] else assessed,
            look_back_years=self.look_back.value,
            status=self.status.value,
            terms=self.terms,
        )

        def work(progress: Progress) -> _Searched:
            found = find(watcher=ProgressOnly(part_of(progress, 0, 0.6)))
            return found, found.phrases(), found.unmatched(part_of(progress, 0.6, 1))

        self.banner.say("Searching…", "note", ("Cancel", self._cancel))
        self._searching.start(work, self._show, self.banner.show_error)

    def _cancel(self) -> None:
        self._searching.cancel()
        self._bar.put(0)
        self.banner.say("Cancelled.", "note", ("Search again", self._search))

    def _show(self, searched: _Searched | None) -> None:
        self.found = searched[0] if searched else None
        self.save.setEnabled(searched is not None)
        self._bar.put(0)
        phrases, unmatched = (_rows(each) for each in searched[1:]) if searched else ([], [])
        self.phrases.set_rows(("Phrase", "Deficit", "Not counted", "Residents"), phrases, [3])
        self.unmatched.set_rows(("Phrase", "Residents"), unmatched, [1])
        self.own.set_rows(("Phrase", "Deficit"), [(t.phrase, t.deficit) for t in self.terms])
        self._show_resident()
        if self.found:
            self.deficit.offer(named([NOTHING, *self.found.finder.deficits]), NOTHING)
            people = f"{counted(len(self.found.residents), 'resident')}. Read the phrases."
            self.banner.say(" ".join([people, *self.found.notes]), "good")

    def _show_resident(self) -> None:
        found, typed, rows = self.found, self.resident.text().strip(), []
        if found and typed in found.residents:
            rows = _rows(found.words_of(found.residents.index(typed)).drop(columns="file"))
        self.words.set_rows(("Phrase", "Deficit", "Not counted", "Row"), rows, [3])

    def _take_phrase(self, rows: RowsModel, at: int) -> None:
        if at >= 0:
            self.phrase.setText(rows.rows[at][0])
            self.deficit.setCurrentText(NOTHING if rows is self.unmatched else rows.rows[at][1])

    def _correct(self, forget: bool = False) -> None:
        phrase, deficit = self.phrase.text().strip(), self.deficit.currentText().strip()
        if not (phrase and (deficit or forget)):
            self.banner.show_error("Select or type a phrase, and give its deficit.")
            return
        others = tuple(term for term in self.terms if fold(term.phrase) != fold(phrase))
        self.terms = others if forget else (*others, OwnTerm(phrase, deficit))
        self._search()

    def _open_terms(self) -> None:
        if path := dialogs.table_to_open(self, "Open your terms"):
            self._saving.start(lambda _: load_terms(path), self._add_terms, self.banner.show_error)

    def _add_terms(self, terms: tuple[OwnTerm, ...]) -> None:
        """What has been corrected here outranks the file."""
        typed = {fold(term.phrase) for term in self.terms}
        self.terms = (*(term for term in terms if fold(term.phrase) not in typed), *self.terms)
        self._saved_terms = terms
        self._search()

    def _save_terms(self) -> bool:
        if path := self._output("Save your terms", "terms.csv"):
            try:
                save_terms(self.terms, path, overwrite=True)
            except InputError as error:
                self.banner.show_error(str(error))
                return False
            self._saved_terms = self.terms
            self.banner.say(f"Saved {path}.", "good")
        return path is not None

    def _save(self) -> None:
        if (found := self.found) and (path := self._output("Save the deficits", "deficits.csv")):
            self._saving.start(
                lambda _: write_deficits(found, path, overwrite=True),
                lambda _: self.banner.say(f"Saved {path}. It holds personal data.", "good"),
                self.banner.show_error,
            )

    def _output(self, title: str, name: str) -> Path | None:
        if (path := dialogs.file_to_save(self, title, name, _KINDS)) is None:
            return None
        check = partial(check_new, [path], inputs=[self._source.path] if self._source else [])
        return path if dialogs.may_write(self, check, self.banner.show_error) else None

    def reject(self) -> None:
        if self.terms and self.terms != self._saved_terms:
            why = "Next month's records need them, to be read in the same way."
            answer = dialogs.ask(self, "Save your terms?", why, ("Save", "Discard", "Cancel"))
            if answer == "Cancel" or (answer == "Save" and not self._save_terms()):
                return
        for runner in (self._reading, self._searching):
            runner.cancel()
        super().reject()


def _read(source: Source, progress: Progress) -> _Read:
    return (
        source,
        list(sheet_names(source.path)),
        load_records(ImportPlan(source), progress).columns,
    )


def _rows(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return [tuple(map(str, each)) for each in table.to_numpy().tolist()]
