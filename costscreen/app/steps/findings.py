"""Findings and offers in the Outcome and Costs steps, each with the button that acts on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from costscreen.app.session import Session
from costscreen.app.widgets import Banner, Card, Label, button, clear, column, row, scrolling
from costscreen.cohort.checks import Finding
from costscreen.cohort.index import FrailtyIndex, index_from_sheet
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted
from costscreen.common.words import fold

# The mark and its colour. Colour alone must not tell them apart.
_MARKS = {
    "error": ("✕", "error"),
    "advice": ("!", "warning"),
    "note": ("i", "muted"),
}
_MOST_SHOWN = 30


class FindingsCard(Card):
    def __init__(self, title: str, session: Session) -> None:
        self._session = session
        self._shown: object = None
        self._list = column(spacing=10)
        self._list.setContentsMargins(0, 0, 6, 0)
        super().__init__(title, (scrolling(column(self._list, None)), 1))

    def show_findings(self, findings: Sequence[Finding], otherwise: str) -> None:
        if (findings, otherwise) == self._shown:
            return
        self._shown = findings, otherwise
        clear(self._list)
        if not findings:
            self._list.addWidget(Label(otherwise, "muted", wrap=True))
        for finding in findings[:_MOST_SHOWN]:
            mark = Label(*_MARKS[finding.severity])
            mark.setAccessibleName(finding.severity)
            mark.setFixedWidth(12)
            mark.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
            role = "muted" if finding.severity == "note" else ""
            words = column(Label(finding.message, role, wrap=True), spacing=1)
            if finding.fix:
                fix = button(finding.fix_label, partial(self._apply_fix, finding), "link")
                fix.setAccessibleDescription(finding.message)
                fix.setMinimumWidth(1)
                words.addLayout(row(fix, None))
            self._list.addLayout(row(mark, (words, 1), spacing=6))
        if len(findings) > _MOST_SHOWN:
            self._list.addWidget(Label(f"And {len(findings) - _MOST_SHOWN:,} more.", "muted"))

    def _apply_fix(self, finding: Finding) -> None:
        assert finding.fix is not None
        inputs = self._session.inputs
        fixed = replace(inputs, question=finding.fix(inputs.question))
        self._session.edit(finding.fix_label, fixed)


class IndexOffer(Banner):
    """The index that a cost sheet marks, offered as the outcome."""

    def __init__(self, session: Session, on_error: Callable[[str], object]) -> None:
        super().__init__()
        self._session, self._on_error = session, on_error
        self._marked: frozenset[str] = frozenset()

    def refresh(self, wanted: bool) -> None:
        """It shows only if `wanted`, and if the marks are not the index that is in use."""
        question = self._session.inputs.question
        marked = frozenset(fold(row.feature) for row in question.costs.rows if row.deficit)
        deficits = question.index.deficits if question.index else ()
        if not wanted or marked == {fold(name) for each in deficits for name in each.columns}:
            marked = frozenset()
        if marked != self._marked:
            self._marked = marked
            words = f"The cost sheet marks {counted(len(marked), 'deficit')}." if marked else ""
            self.say(
                words,
                "note",
                ("Use their index as the outcome", self._use),
                ("Not now", self.clear),
            )

    def _use(self) -> None:
        question, records = self._session.inputs.question, self._session.records
        assert records is not None
        try:
            above = (question.index or FrailtyIndex(())).above
            index = index_from_sheet(question.costs, records, above)
        except InputError as error:
            self._on_error(str(error))
        else:
            self._session.edit_question("Use the cost sheet's index", index=index, outcome=None)
