"""Who the rows are, and which of them stay: residents, homes, appraisals, age and filters."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args, get_type_hints

from PySide6.QtWidgets import QWidget

from costscreen.app.steps.records.plan_editor import PlanEditor
from costscreen.app.widgets import (
    Card,
    Label,
    Picker,
    TextField,
    button,
    clear,
    column,
    form,
    named,
    row,
    scrolling,
)
from costscreen.records.plan import AgeFromBirth, KeepLatest, RowFilter
from costscreen.records.records import Records

_TESTS = get_args(get_type_hints(RowFilter)["test"])
_UNORDERED_TESTS = ("is", "is not", "is not blank")


class RowsTab(QWidget):
    def __init__(self, editor: PlanEditor) -> None:
        super().__init__()
        self.people, self.age, self.filters = _People(editor), _Age(editor), _Filters(editor)
        self._flow = column(spacing=4)
        self._shown: object = None
        left = column(self.people, self.age, None, spacing=10)
        right = column(self.filters, Card("Rows in and out", self._flow), None, spacing=10)
        self.setLayout(column(scrolling(row((left, 1), (right, 1), spacing=10))))
        self._session = editor.session

    def refresh(self, evident_id: str | None) -> None:
        records, inputs = self._session.records, self._session.inputs
        question = inputs.question
        shown = (records, inputs.plan, question.id_column, question.facility_column, evident_id)
        if shown == self._shown:
            return
        self._shown = shown
        self.people.refresh(records, evident_id)
        self.age.refresh(records)
        self.filters.refresh(records)
        clear(self._flow)
        if records is not None:
            lines = [(reason, f"-{rows:,}", "muted") for reason, rows in records.left_out]
            lines = [("Read", f"{records.rows_read:,}", ""), *lines]
            for words, count, role in (*lines, ("Kept", f"{len(records):,}", "strong")):
                self._flow.addLayout(row((Label(words, role, wrap=True), 1), Label(count, role)))


def _columns(
    records: Records | None, *kinds: str, also: str | None = None
) -> list[tuple[str, Any]]:
    """`also` is the present choice, which stays on show even if the records lack it."""
    columns = [c for c in records.columns if not kinds or c.kind in kinds] if records else []
    captions = {c.name: f"{c.label} ({c.name})" if c.label else c.name for c in columns}
    if also:
        captions.setdefault(also, also)
    return [(caption, name) for name, caption in captions.items()]


class _People(Card):
    def __init__(self, editor: PlanEditor) -> None:
        self._editor, self._session = editor, editor.session
        self._evident: str | None = None
        self.resident = Picker("Resident's number", self._set_resident)
        self.facility = Picker("Facility", self._set_facility)
        self.appraisals = Picker("Several rows a resident", self._set_latest)
        super().__init__(
            "Residents and homes",
            form(
                ("Resident's number", self.resident),
                ("Facility", self.facility),
                ("Several rows a resident", self.appraisals),
            ),
            Label(
                "One resident's rows count as one person, and are never split between designing "
                "a test and checking it.",
                "muted",
                wrap=True,
            ),
        )

    def refresh(self, records: Records | None, evident_id: str | None) -> None:
        question, latest = self._session.inputs.question, self._editor.plan.latest
        self._evident = evident_id
        unnamed = f"{evident_id} (recognised)" if evident_id else "None"
        for picker, nothing, chosen in (
            (self.resident, unnamed, question.id_column),
            (self.facility, "None", question.facility_column),
        ):
            picker.offer([(nothing, None), *_columns(records, also=chosen)], chosen)
        by = latest.date if latest else None
        dates = _columns(records, "date") + _columns(records, "number", also=by)
        keeps = [(f"Keep the latest by {name}", name) for name in dict(dates)]
        self.appraisals.offer([("Keep them all, in one fold", None), *keeps], by)
        self.appraisals.setEnabled(bool(question.id_column or evident_id or latest))

    def _set_resident(self, name: str | None) -> None:
        inputs, plan = self._session.inputs, self._editor.plan
        if plan.latest:
            resident = name or self._evident
            plan = replace(
                plan, latest=KeepLatest(resident, plan.latest.date) if resident else None
            )
        question = replace(inputs.question, id_column=name)
        self._editor.edit(
            "Choose the resident's number", replace(inputs, plan=plan, question=question)
        )

    def _set_facility(self, name: str | None) -> None:
        self._session.edit_question("Choose the facility", facility_column=name)

    def _set_latest(self, date: str | None) -> None:
        latest = self._editor.plan.latest
        resident = self._session.inputs.question.id_column or self._evident
        resident = resident or (latest.resident if latest else None)
        latest = KeepLatest(resident, date) if resident and date else None
        self._editor.change("Choose which rows to keep", latest=latest)


class _Age(Card):
    def __init__(self, editor: PlanEditor) -> None:
        self._editor = editor
        self.born, self.at = Picker("Date of birth"), Picker("Age on")
        self.born.setPlaceholderText("A column of dates")
        self.at.setEditable(True)
        if typing := self.at.lineEdit():
            typing.setPlaceholderText("A column of dates, or a date such as 2024-06-30")
        self.name = TextField("Name of the age column")
        self._add = button("Work out the age", self._work_out)
        self._remove = button(
            "Remove the age", lambda: editor.change("Remove the age", age=None), "link"
        )
        super().__init__(
            "Age from a date of birth",
            form(("Date of birth", self.born), ("Age on", self.at), ("New column", self.name)),
            row(None, self._remove, self._add),
        )

    def refresh(self, records: Records | None) -> None:
        age = self._editor.plan.age
        for picker, chosen in zip(
            (self.born, self.at), (age.born, age.at) if age else ("", ""), strict=True
        ):
            picker.offer(_columns(records, "date", also=chosen), chosen)
        taken = records is not None and "Age" in records
        self.name.show_text(age.name if age else "Age from birth date" if taken else "Age")
        self._remove.setVisible(age is not None)
        for control in (self.born, self.at, self.name, self._add):
            control.setEnabled(self.born.count() > 0)
        self.born.setPlaceholderText(
            "Choose a column" if self.born.count() else "No column holds dates"
        )

    def _work_out(self) -> None:
        born, at, name = self.born.value, self.at.currentText().strip(), self.name.text().strip()
        if born and at and name:
            self._editor.change("Work out the age", age=AgeFromBirth(born, at, name))
        else:
            self._editor.on_error(
                "Choose the date of birth, the date to take the age on, and a name."
            )


class _Filters(Card):
    def __init__(self, editor: PlanEditor) -> None:
        self._editor = editor
        self._listed = column(spacing=2)
        self.subject = Picker("Column to filter by", lambda name: self._offer_tests())
        self.subject.setPlaceholderText("Column")
        self.test = Picker("Test", lambda test: self.answer.setEnabled(test != "is not blank"))
        self.answer = Picker("Value")
        self.answer.setEditable(True)
        if typing := self.answer.lineEdit():
            typing.setPlaceholderText("Value")
            typing.returnPressed.connect(self._add)
        super().__init__(
            "Keep only the rows where",
            self._listed,
            row((self.subject, 3), (self.test, 2), (self.answer, 2)),
            row(None, button("Add the filter", self._add)),
        )

    def refresh(self, records: Records | None) -> None:
        clear(self._listed)
        for each in self._editor.plan.filters:
            remove = button("Remove", partial(self._remove, each), "link")
            remove.setAccessibleName(f"Remove the filter {each}")
            self._listed.addLayout(row((Label(str(each), wrap=True), 1), remove))
        # A filter is saved with the study, so it may name a home but not a person.
        facility = self._editor.session.inputs.question.facility_column
        kinds = ("number", "yes_no", "ordered", "category", "date")
        self.subject.offer(_columns(records, *kinds, also=facility), self.subject.value)
        self._offer_tests()

    def _offer_tests(self) -> None:
        records, name = self._editor.session.records, self.subject.value
        subject = records.column(name) if records and name and name in records else None
        unordered = subject and subject.kind in ("yes_no", "category", "identifier")
        tests = _UNORDERED_TESTS if unordered else _TESTS
        self.test.offer(named(tests), "is" if unordered else "at least")
        self.answer.offer(named(subject.levels if subject else ()))
        self.answer.clearEditText()
        self.answer.setEnabled(True)

    def _add(self) -> None:
        name, test, text = self.subject.value, self.test.value, self.answer.currentText().strip()
        if not name or not (text or test == "is not blank"):
            self._editor.on_error("Choose a column to filter by, and a value to compare it with.")
            return
        filters = self._editor.plan.filters
        alike = [each for each in filters if (each.column, each.test) == (name, test)]
        # "Is A" and "is B" would leave nobody: the analyst means either.
        earlier = [value for each in alike for value in each.values if test in ("is", "is not")]
        values = () if test == "is not blank" else tuple(dict.fromkeys([*earlier, text]))
        others = (each for each in filters if each not in alike)
        self._editor.change("Add a filter", filters=(*others, RowFilter(name, test, values)))

    def _remove(self, gone: RowFilter) -> None:
        self.subject.setFocus()
        filters = tuple(each for each in self._editor.plan.filters if each != gone)
        self._editor.change("Remove a filter", filters=filters)
