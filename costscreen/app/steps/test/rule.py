"""What to collect, in what order, and how to decide."""

from PySide6.QtWidgets import QHeaderView

from costscreen.app.session import Chosen, Session
from costscreen.app.steps.test.panel import Panel
from costscreen.app.widgets import Card, Label, RowsModel, TableView, column
from costscreen.export.points import points_table
from costscreen.export.scoring import is_score_card
from costscreen.export.words import amount
from costscreen.export.words.rule import QUESTION_HEADINGS, question_rows
from costscreen.screens import Flowchart, ScreeningTest, StagedScore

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
        if isinstance(test.screen, Flowchart):
            self.steps.set_rows(QUESTION_HEADINGS, question_rows(test, test.screen))
        else:
            self._show_rounds(chosen)
        self._table.resizeColumnsToContents()

    def _show_rounds(self, chosen: Chosen) -> None:
        words, points = chosen.words, _card_points(chosen.choice.test)
        rows: list[tuple[str, ...]] = []
        for each in words.rounds:
            cost = "Varies" if each.cost is None else amount(each.cost)
            for at, item in enumerate(each.items, 1):
                first, last = at == 1, at == len(each.items)
                worth = points[len(rows)] if points else ""
                rows.append((each.name * first, cost * first, item, worth, each.then * last))
        headings = ("When", f"Cost ({words.unit})", "Item", "Score for each answer", "Then")
        shown = 5 if points else 3
        self.steps.set_rows(headings[:shown], [row[:shown] for row in rows], numeric=(1,))
        if not points:
            self._note.setText(_POINTS_ELSEWHERE)


def _card_points(test: ScreeningTest) -> list[str]:
    """Each item's answers and their points, in the order asked. Empty unless these are exact."""
    screen = test.screen
    if not isinstance(screen, StagedScore) or not is_score_card(screen):
        return []
    table = points_table(test, screen)
    if not table.running:
        return []
    return [
        "  ·  ".join(f"{line.answer} → {amount(line.points[-1])}" for line in table.lines[item])
        for item in screen.items
    ]
