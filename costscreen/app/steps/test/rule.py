"""What to collect, in what order, and how to decide."""

from PySide6.QtWidgets import QHeaderView

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.test.panel import Panel
from costscreen.app.widgets import Card, Label, RowsModel, TableView, column
from costscreen.common.phrases import amount
from costscreen.report.description import Description
from costscreen.screens.form import QUESTION_HEADINGS, Form

_POINTS_ELSEWHERE = "Each answer's points are in the workbook, which adds them up."


class RulePanel(Panel):
    title = "Rule"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rule = Label(role="lead", wrap=True, selectable=True)
        self.steps = RowsModel(self)
        self._table = TableView(self.steps, "What to collect")
        self._table.setWordWrap(True)
        self._table.setMinimumHeight(200)
        self._table.horizontalHeader().setResizeContentsPrecision(-1)
        self._table.horizontalHeader().setMaximumSectionSize(520)
        self._table.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 10)
        self._table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._note = Label(role="muted", wrap=True)
        steps = Card("What to collect", (self._table, 1), self._note)
        self.setLayout(column(Card("How to decide", self.rule), (steps, 1), spacing=10))

    def fill(self, chosen: Chosen) -> None:
        test = chosen.choice.test
        self.rule.setText(" ".join(chosen.words.rule))
        self._note.setText("The workbook has this as a form to print.")
        form = test.screen.printable.form(test) if test.screen.printable else None
        if form and not form.rounds:
            self.steps.set_rows(QUESTION_HEADINGS, form.question_rows())
        else:
            self._show_rounds(chosen.words, _card_points(form))
        self._table.resizeColumnsToContents()

    def _show_rounds(self, words: Description, points: list[str]) -> None:
        rows: list[tuple[str, ...]] = []
        for each in words.rounds:
            cost = "Varies" if each.cost is None else amount(each.cost)
            for at, item in enumerate(each.items, 1):
                start = (each.name, cost) if at == 1 else ("", "")
                worth = points[len(rows)] if points else ""
                rows.append((*start, item, worth, each.then if at == len(each.items) else ""))
        headings = ("When", f"Cost ({words.unit})", "Item", "Score for each answer", "Then")
        shown = 5 if points else 3
        self.steps.set_rows(headings[:shown], [row[:shown] for row in rows], numeric=(1,))
        if not points:
            self._note.setText(_POINTS_ELSEWHERE)


def _card_points(form: Form | None) -> list[str]:
    """Each item's answers and their points, in the order asked. Empty unless these are exact."""
    if not (form and form.is_exact and form.has_running_total):
        return []
    return [
        "  ·  ".join(f"{each.answer} → {amount(each.points[-1])}" for each in item.answers)
        for scored in form.rounds
        for item in scored.items
    ]
