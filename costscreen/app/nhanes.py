"""Import NHANES: a folder, what to find, and which variables may be asked."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from costscreen.api import NhanesFiles, import_nhanes, open_survey
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.widgets import (
    Banner,
    Card,
    Label,
    RowsModel,
    ShareBar,
    TableView,
    button,
    clear,
    column,
    plain_tip,
    row,
    search_box,
    size_window,
)
from costscreen.app.widgets.table import Index
from costscreen.common.errors import InputError
from costscreen.common.overwriting import check_new
from costscreen.records.nhanes.facts import tasks
from costscreen.records.nhanes.folder import Survey, Variable
from costscreen.records.nhanes.request import Request
from costscreen.study.study import Inputs

_RULES = {"positive": "the answer is", "above": "above", "below": "below"}
_OWN_LIST, _AUTOMATIC, _TICKED = "The task's own list", "Automatic", "Those that I tick"
_HEADINGS = ("Variable", "Label", "Category", "Cycles")


class NhanesDialog(QDialog):
    # The Inputs that open the files just written.
    imported = Signal(object)

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import NHANES")
        self.survey: Survey | None = None
        self._outcome = ""
        self._runner = Runner(self)
        self.banner, self.browser = Banner(), VariableBrowser()
        self.where = Label("Choose the folder that holds CDC's .XPT files.", "muted", wrap=True)
        self._choose = button("Choose folder…", self.ask_for_folder)
        self.use_as_outcome = button("Use as the outcome", self._take_outcome)
        self.start = button("Import…", self.ask_to_import, "primary")
        self._bar = ShareBar("Progress of the import")
        self._choices = self._choices_card()
        self._variables = Card("Variables", (self.browser, 1))
        self._variables.top.addWidget(self.use_as_outcome)
        layout = column(
            row(self._choose, (self.where, 1), spacing=12),
            self.banner,
            (row(self._choices, (self._variables, 1), spacing=12), 1),
            row((self._bar, 1), None, button("Cancel", self.reject), self.start),
            spacing=12,
        )
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        size_window(self, 1120, 660)
        self._runner.progressed.connect(self._bar.put)
        for signal in (self._runner.started, self._runner.ended, self.browser.changed):
            signal.connect(self._refresh)
        self.browser.ticked_by_hand.connect(self._follow_ticks)
        self.task.currentIndexChanged.connect(self._follow_task)
        self.features.currentIndexChanged.connect(self._refresh)
        self.finished.connect(self._runner.cancel)
        self._follow_task()

    def _choices_card(self) -> Card:
        self.task, self.rule, self.features = QComboBox(), QComboBox(), QComboBox()
        for name, task in tasks().items():
            self.task.addItem(task.title, name)
        self.task.addItem("Another variable", "")
        for name, words in _RULES.items():
            self.rule.addItem(words, name)
        self.about = Label(role="muted", wrap=True)
        self.about.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.value = QLineEdit(placeholderText="such as yes, or 1")
        self.rule.setAccessibleName("Positive if")
        self.value.setAccessibleName("The positive answers, or the cut-off")
        self.max_missing = QSpinBox(maximum=100, suffix="%", value=round(100 * Request.max_missing))
        self.information = QDoubleSpinBox(decimals=4, maximum=1, singleStep=0.001, suffix=" nats")
        self.information.setValue(Request.min_information)
        self.information.setToolTip("Mutual information with the outcome, judged in each fold.")
        self.min_age = QSpinBox(maximum=85, value=round(Request.min_age))
        self.cycles: list[QCheckBox] = []
        self._cycle_grid, self._rule_row = QGridLayout(), row(self.rule, (self.value, 1))
        self._form = form = QFormLayout()
        form.addRow("&Find", self.task)
        form.addRow(self.about)
        form.addRow("Positive if", self._rule_row)
        form.addRow("F&eatures", self.features)
        form.addRow("Most &missing", self.max_missing)
        form.addRow("&Least information", self.information)
        form.addRow("&Youngest age", self.min_age)
        form.addRow("Cycles", self._cycle_grid)
        card = Card("What to import", form, None)
        card.setFixedWidth(420)
        return card

    def ask_for_folder(self) -> None:
        if folder := dialogs.folder_to_fill(self, "The folder of NHANES files"):
            self._runner.start(
                lambda progress: open_survey(folder, progress), self._show, self.banner.show_error
            )

    def request(self) -> Request:
        task, mode = self.task.currentData(), self.features.currentText()
        cycles = tuple(box.text() for box in self.cycles if box.isChecked())
        if not cycles:
            raise InputError("Tick at least one cycle.")
        if mode == _TICKED and not self.browser.ticked:
            raise InputError("Tick the variables that the test may ask, or choose Automatic.")
        return Request(
            task=task,
            **({} if task else self._own_outcome()),
            features=self.browser.ticked if mode == _TICKED else (),
            automatic=mode == _AUTOMATIC,
            max_missing=self.max_missing.value() / 100,
            min_information=self.information.value(),
            cycles=cycles,
            min_age=self.min_age.value(),
        )

    def ask_to_import(self) -> None:
        survey = self.survey
        assert survey is not None
        try:
            request = self.request()
        except InputError as error:
            self.banner.show_error(str(error))
            return
        folder = dialogs.folder_to_fill(self, "Where to save the records and the cost sheet")
        if folder is None:
            return
        files = NhanesFiles.within(folder)
        if not dialogs.may_write(self, lambda: check_new(files), self.banner.show_error):
            return

        self.banner.clear()
        self._runner.start(
            partial(import_nhanes, survey, request, files, True),
            lambda done: self._finish(folder, *done),
            self.banner.show_error,
        )

    def _own_outcome(self) -> dict[str, Any]:
        if not self._outcome:
            raise InputError('Select a variable in the list, and press "Use as the outcome".')
        rule, text = self.rule.currentData(), self.value.text()
        if rule == "positive":
            answers = tuple(filter(None, map(str.strip, text.split(","))))
            return {"outcome": self._outcome, rule: answers}
        try:
            return {"outcome": self._outcome, rule: float(text)}
        except ValueError:
            raise InputError(f'Type a number after "{rule}", in the form 6.5.') from None

    def _show(self, survey: Survey) -> None:
        self.survey, self._outcome = survey, ""
        self.where.setText(f"{survey.folder}: {len(survey.files):,} files")
        usual = survey.within(())
        more = f" And {len(usual.notes) - 3} more." if len(usual.notes) > 3 else ""
        self.banner.say(" ".join(usual.notes[:3]) + more, "warning")
        clear(self._cycle_grid)
        self.cycles = [QCheckBox(cycle) for cycle in survey.cycles]
        for at, box in enumerate(self.cycles):
            box.setChecked(box.text() in usual.cycles)
            self._cycle_grid.addWidget(box, *divmod(at, 2))
        self.browser.show_variables(list(survey.variables.values()))
        self._follow_task()

    def _take_outcome(self) -> None:
        if variable := self.browser.current:
            self._outcome = variable.name
            self.browser.tick(name for name in self.browser.ticked if name != variable.name)
            self.task.setCurrentIndex(self.task.count() - 1)
            self._refresh()
            self.value.setFocus()

    def _follow_task(self) -> None:
        """Another task's list could hold this one's outcome, so the ticks start afresh."""
        self.features.clear()
        own_list = [_OWN_LIST] if self.task.currentData() else []
        self.features.addItems([*own_list, _AUTOMATIC, _TICKED])

    def _follow_ticks(self) -> None:
        self.features.setCurrentText(_TICKED)

    def _refresh(self) -> None:
        task, mode = tasks().get(self.task.currentData()), self.features.currentText()
        if mode != _TICKED:
            self.browser.tick(task.features if task and mode == _OWN_LIST else ())
        own = self.survey.variables.get(self._outcome) if self.survey else None
        wanted = 'Select it in the list, and press "Use as the outcome".'
        self.about.setText(task.summary if task else f"{own.name}: {own.label}" if own else wanted)
        self._form.setRowVisible(self._rule_row, task is None)
        for field in (self.max_missing, self.information):
            self._form.setRowVisible(field, mode == _AUTOMATIC)
        busy = self._runner.busy
        for part in (self._choices, self._variables, self.start):
            part.setEnabled(self.survey is not None and not busy)
        self._choose.setEnabled(not busy)
        self.use_as_outcome.setEnabled(self.browser.current is not None)
        self._bar.setVisible(busy)

    def _finish(self, folder: Path, inputs: Inputs, notes: Sequence[str]) -> None:
        dialogs.tell(
            self, f"The records and the cost sheet are saved in {folder}.", "\n\n".join(notes)
        )
        self.accept()
        self.imported.emit(inputs)


class _Ticks(RowsModel):
    edited = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.ticked: set[str] = set()

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name, label, *_ = self.rows[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(label)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.ticked ^= {self.rows[index.row()][0]}
        self.dataChanged.emit(index, index)
        self.edited.emit()
        return True


class VariableBrowser(QWidget):
    """The survey's variables, to search by label and to tick."""

    # Another row is the current one.
    changed = Signal()
    ticked_by_hand = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._all: list[Variable] = []
        self._shown: list[Variable] = []
        self._model = _Ticks(self)
        self.search = search_box("Search the variables", "Search by label or name")
        self.table = TableView(self._model, "Variables")
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self._count = Label(role="muted")
        self.setProperty("role", "clear")
        self.setLayout(column(self.search, (self.table, 1), self._count))
        self.search.textChanged.connect(self._filter)
        self.table.selectionModel().currentRowChanged.connect(self.changed)
        self._model.edited.connect(self.ticked_by_hand)
        self._model.edited.connect(self._recount)

    @property
    def current(self) -> Variable | None:
        index = self.table.currentIndex()
        return self._shown[index.row()] if index.isValid() else None

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._all if each.name in self._model.ticked)

    def tick(self, names: Iterable[str]) -> None:
        """These and no others."""
        self._model.ticked = set(names)
        self.table.viewport().update()
        self._recount()

    def show_variables(self, variables: list[Variable]) -> None:
        # Those with a name of ours are the likeliest to be wanted.
        self._all = sorted(variables, key=lambda each: not each.measure.label)
        self._filter()
        self.table.horizontalHeader().setResizeContentsPrecision(100)
        self.table.resizeColumnsToContents()
        self.table.stretch_column(1)

    def _filter(self) -> None:
        self._shown = [each for each in self._all if each.mentions(self.search.text())]
        rows = [(v.name, v.label, v.category, str(len(v.cycles))) for v in self._shown]
        self._model.set_rows(_HEADINGS, rows, numeric=(3,))
        self._recount()
        self.changed.emit()

    def _recount(self) -> None:
        counts = f"{len(self._shown):,} of {len(self._all):,} shown, {len(self.ticked):,} ticked"
        self._count.setText(counts if self._all else "")
