"""Every open question in one list, worst first, and what has been answered."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from costscreen.app.session import Session
from costscreen.app.widgets import Card, Label, button, clear, column, row, scrolling
from costscreen.app.widgets.text import shortened
from costscreen.common.doubts import Doubt, Reply
from costscreen.common.phrases import counted
from costscreen.study.study import Inputs

_MOST_SHOWN = 40


class QuestionsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._summary = Label(role="muted", wrap=True)
        self._accept = button("Accept all suggestions", session.accept_suggestions, "primary")
        self._list = column(spacing=10)
        self._list.setContentsMargins(0, 0, 6, 0)
        top = row((self._summary, 1), self._accept)
        self.setLayout(column(top, (scrolling(column(self._list, None)), 1)))

    def refresh(self) -> None:
        session, plan = self._session, self._session.inputs.plan
        doubts, answers = session.doubts, plan.answers if plan else ()
        self._accept.setEnabled(bool(doubts))
        if session.loading or (doubts, answers) == self._shown:
            return
        self._shown = doubts, answers
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        clear(self._list)
        self._summary.setText(
            f"{counted(len(session.questions), 'question')} to answer before a run. The first "
            "answer to each is the suggested one. Your file is never changed."
            if session.questions
            else "Nothing needs an answer before a run."
        )
        for doubt in doubts[:_MOST_SHOWN]:
            self._list.addWidget(self._card(doubt))
        if more := doubts[_MOST_SHOWN:]:
            self._list.addWidget(Label(f"And {len(more):,} more, once these are done.", "muted"))
        if answers:
            said = Label("\n".join(map(str, answers)), "muted", wrap=True, selectable=True)
            self._list.addWidget(Card("Answered, and saved with the study and the test", said))
        if had_focus:
            self._accept.setFocus()

    def _card(self, doubt: Doubt[Inputs]) -> Card:
        alike = [each for each in self._session.doubts if each.kind == doubt.kind]
        same = QCheckBox(f"The same for every such column ({len(alike):,})")
        buttons = column(spacing=4)
        for reply in doubt.replies:
            choose = button(shortened(reply.words, 48), partial(self._answer, doubt, reply, same))
            choose.setAccessibleDescription(doubt.asks)
            buttons.addWidget(choose)
        words = column(
            Label(doubt.asks, "strong", wrap=True),
            Label(
                f"{doubt.seen} You need not answer this." if doubt.offer else doubt.seen,
                "muted",
                True,
            ),
            *([same] if alike[1:] else []),
            None,
            spacing=3,
        )
        buttons.setAlignment(Qt.AlignmentFlag.AlignTop)
        return Card("", row((words, 3), (buttons, 1), spacing=16))

    def _answer(self, doubt: Doubt[Inputs], reply: Reply[Inputs], same: QCheckBox) -> None:
        # Until the list catches up with the last answer, it may offer what no longer applies.
        if self._session.loading:
            return
        alike = [each for each in self._session.doubts if each.kind == doubt.kind]
        doubts = alike if same.isChecked() else [doubt]
        pairs = ((each, each.reply(reply.name)) for each in doubts)
        self._session.answer("Answer a question", ((d, r) for d, r in pairs if r))
