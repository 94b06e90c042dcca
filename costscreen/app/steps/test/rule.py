"""What to collect, in what order, and how to decide."""

from PySide6.QtWidgets import QHeaderView

from costscreen.app.session import Chosen, Session
from costscreen.app.steps.test.panel import Panel
from costscreen.app.widgets import Card, Label, RowsModel, TableView, column
from costscreen.export.words import amount


class RulePanel(Panel):
    title = "Rule"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rule = Label(role="lead", wrap=True, selectable=True)
        self.rounds = RowsModel(self)
        self._table = TableView(self.rounds, "What to collect")
        self._table.setWordWrap(True)
        self._table.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 10)
        self._table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        where = Label("The workbook has each answer's points, and a form to print.", "muted")
        rounds = Card("What to collect", (self._table, 1), where)
        self.setLayout(column(Card("How to decide", self.rule), (rounds, 1), spacing=10))

    def fill(self, chosen: Chosen) -> None:
        words, rows = chosen.words, []
        self.rule.setText(" ".join(words.rule))
        for each in words.rounds:
            cost = "Varies" if each.cost is None else amount(each.cost)
            for at, item in enumerate(each.items, 1):
                first, last = at == 1, at == len(each.items)
                rows.append((each.name * first, cost * first, item, each.then * last))
        self.rounds.set_rows(("When", f"Cost ({words.unit})", "Item", "Then"), rows, numeric=(1,))
        self._table.setColumnHidden(3, not any(each.then for each in words.rounds))
        self._table.resizeColumnsToContents()
