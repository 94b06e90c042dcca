"""Every edit of the Records step, and the cost sheet kept in step with the columns."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from costscreen.app.session import Session
from costscreen.common.errors import InputError
from costscreen.records.column import Column
from costscreen.records.plan import ImportPlan
from costscreen.records.records import Records
from costscreen.study.edits.plan import Recode, recoded
from costscreen.study.edits.sheet import kept_in_step
from costscreen.study.study import Inputs


class PlanEditor(QObject):
    """Columns that an edit brings are priced, and those it removes leave the cost sheet.

    That can be known only once the records are read again. It then joins the same undo step.
    """

    def __init__(self, parent: QObject, session: Session, on_error: Callable[[str], object]):
        super().__init__(parent)
        self.session, self.on_error = session, on_error
        # The plan being read, and the records from before it: None for a new file.
        self._awaited: ImportPlan | None = None
        self._before: Records | None = None
        self._failed = False
        session.records_changed.connect(self._price_new_columns)

    @property
    def plan(self) -> ImportPlan:
        assert self.session.inputs.plan is not None
        return self.session.inputs.plan

    @property
    def awaited(self) -> bool:
        """Whether an edit made here has yet to give records. Undo would take it back."""
        return self._awaited is self.session.inputs.plan

    def begin(self, label: str, inputs: Inputs) -> None:
        """Start on other records. Inputs with no cost sheet get the default one."""
        self._awaited, self._before = inputs.plan, None
        self.session.edit(label, inputs)
        # Starting afresh on the same plan reads nothing, so no signal follows.
        self._price_new_columns()

    def edit(self, label: str, new: ImportPlan | Inputs) -> None:
        inputs = new if isinstance(new, Inputs) else replace(self.session.inputs, plan=new)
        if inputs.plan != self.plan:
            self._awaited, self._before = inputs.plan, self.session.records or self._before
        self.session.edit(label, inputs)

    def change(self, label: str, **changes: Any) -> None:
        self.edit(label, replace(self.plan, **changes))

    def recode(self, label: str, columns: Iterable[Column], change: Recode) -> None:
        try:
            self.edit(label, recoded(self.plan, columns, change))
        except InputError as error:
            self.on_error(str(error))

    def _price_new_columns(self) -> None:
        session, records = self.session, self.session.records
        self._failed |= bool(session.records_error)
        if records is None or session.reading:
            return
        before, awaited, unread = self._before, self._awaited, self._failed
        self._failed = False
        self._awaited = self._before = None
        label, question = session.history.undo_label, session.inputs.question
        # An answer to a question may be what let the edit give records.
        before = before if awaited == session.inputs.plan or unread else None
        if label and not session.history.redo_label:
            costs = kept_in_step(question.costs, before, records)
            inputs = replace(session.inputs, question=replace(question, costs=costs))
            session.edit(label, inputs, merge=True)
