"""A list of findings, each with the button that cures it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from costscreen.app.session import Session
from costscreen.app.widgets import Card, Label, button, clear, column, row, scrolling
from costscreen.cohort.checks import Finding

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
                cure = button(finding.fix_label, partial(self._cure, finding), "link")
                cure.setAccessibleDescription(finding.message)
                cure.setMinimumWidth(1)
                words.addLayout(row(cure, None))
            self._list.addLayout(row(mark, (words, 1), spacing=6))
        if len(findings) > _MOST_SHOWN:
            self._list.addWidget(Label(f"And {len(findings) - _MOST_SHOWN:,} more.", "muted"))

    def _cure(self, finding: Finding) -> None:
        assert finding.fix is not None
        inputs = self._session.inputs
        cured = replace(inputs, question=finding.fix(inputs.question))
        self._session.edit(finding.fix_label, cured)
