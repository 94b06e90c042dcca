"""The tests that the analyst has named and kept, side by side."""

from collections.abc import Callable
from functools import partial

from costscreen.app.jobs import Follower
from costscreen.app.session import Session
from costscreen.app.widgets import Card, Label, RowsModel, TableView, TextField, button, plain_tip
from costscreen.common.errors import InputError
from costscreen.common.phrases import cost_words
from costscreen.common.progress import Progress
from costscreen.report.phrases import with_interval
from costscreen.study.edits.kept_tests import adopted, kept_tests, with_kept, without_kept
from costscreen.study.study import Study

_HEADINGS = ("Name", "Run", "Items", "Mean cost", "Sensitivity", "Specificity", "State")
_HINT = "Name the chosen test and keep it, to set it beside others and come back to it."
_MOST_ROWS_IN_VIEW = 4


class KeptTests(Card):
    def __init__(self, session: Session) -> None:
        self.rows = RowsModel()
        self.table = TableView(self.rows, "Kept tests, with 95% intervals")
        super().__init__("Kept tests", self.table)
        self._session, self._runner = session, Follower(self)
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.table.activated.connect(lambda _: self._adopt())
        self.table.selectionModel().selectionChanged.connect(lambda *_: self._enable())
        self.name = TextField("The chosen test's name", hint="A name for the chosen test")
        self.name.setMinimumWidth(220)
        self.name.returnPressed.connect(self._keep)
        self.keep = button("Keep", self._keep)
        self.adopt = button("Adopt", self._adopt)
        self.adopt.setToolTip(plain_tip("Make the selected test the chosen one, from any run."))
        self.remove = button("Remove", self._remove)
        self.note = Label(_HINT, "muted", wrap=True)
        for control in (self.name, self.keep, self.adopt, self.remove):
            self.top.addWidget(control)
        self.body.addWidget(self.note)
        self.body.setContentsMargins(14, 8, 12, 8)
        self.table.hide()
        session.changed.connect(lambda: self.refresh() if self.isVisible() else None)

    def refresh(self) -> None:
        study, chosen = self._session.study, self._session.chosen
        if chosen:
            self.name.show_text(chosen.choice.test.wording.name)
            self.keep.setText("Rename" if study.kept_as(chosen.choice) else "Keep")
        key = ([(each.run, each.kept) for each in study.runs], study.inputs.settings.goal)
        self._runner.follow(key, partial(_rows, study), self._show_rows, self._refuse)
        self._mark_the_chosen()
        self._enable()

    def _show_rows(self, rows: list[tuple[str, ...]]) -> None:
        self.rows.set_rows(_HEADINGS, rows, range(1, 6))
        self.table.setVisible(bool(rows))
        self.table.fit_rows()
        beyond = max(0, len(rows) - _MOST_ROWS_IN_VIEW) * self.table.rowHeight(0)
        self.table.setFixedHeight(self.table.height() - beyond)
        self.table.stretch_column(0)
        self.refresh()

    def _mark_the_chosen(self) -> None:
        study, chosen = self._session.study, self._session.chosen
        kept = chosen and study.kept_as(chosen.choice)
        self.note.set_role("muted")
        self.note.setText(f"The chosen test is “{kept.name}”." if kept else _HINT)

    @property
    def _selected(self) -> str:
        rows = self.table.selectionModel().selectedRows()
        return self.rows.rows[rows[0].row()][0] if rows else ""

    def _enable(self) -> None:
        self.keep.setEnabled(self._session.chosen is not None)
        for each in (self.adopt, self.remove):
            each.setEnabled(bool(self._selected))

    def _keep(self) -> None:
        if chosen := self._session.chosen:
            self.name.setModified(False)
            self._edit(
                "Keep a test", lambda study: with_kept(study, chosen.choice, self.name.text())
            )

    def _adopt(self) -> None:
        self._edit("Adopt a test", partial(adopted, name=self._selected))

    def _remove(self) -> None:
        self._edit("Remove a kept test", partial(without_kept, name=self._selected))

    def _edit(self, label: str, change: Callable[[Study], Study]) -> None:
        try:
            self._session.edit(label, change(self._session.study))
        except InputError as error:
            self._refuse(str(error))

    def _refuse(self, why: str) -> None:
        self.note.set_role("error")
        self.note.setText(why)


def _rows(study: Study, progress: Progress) -> list[tuple[str, ...]]:
    """Each with the figures that it would be quoted with, were it adopted."""
    rows: list[tuple[str, ...]] = []
    for at, kept in (listed := kept_tests(study)):
        progress(len(rows) / len(listed))
        choice = adopted(study, kept.name).choice()
        assert choice is not None
        test, table = choice.test, choice.figures.table
        if kept.checked:
            state = f"{'Edited, then checked' if choice.curve.edited else 'Checked'} on new records"
        else:
            state = "Edited after seeing results" if choice.curve.edited else "As designed"
        cost = cost_words(choice.figures.mean_cost.value, test.costs.unit)
        shares = (with_interval(table.sensitivity), with_interval(table.specificity))
        rows.append((kept.name, str(at + 1), str(len(test.screen.items)), cost, *shares, state))
    return rows
