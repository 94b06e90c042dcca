"""The test at a glance: what it finds, what it costs and saves, and what it asks."""

from PySide6.QtWidgets import QGridLayout

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.test.panel import Panel
from costscreen.app.widgets import Card, Label, ShareBar, clear, column, plain_tip, row, scrolling
from costscreen.common.phrases import cost_words
from costscreen.report.figures import FigureLine, per_100

_HEADLINES = ("Sensitivity", "Specificity", "Balanced accuracy", "Mean cost a person")


class SummaryPanel(Panel):
    title = "Summary"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict = Label(role="lead", wrap=True, selectable=True)
        self.basis = Label(role="muted", wrap=True, selectable=True)
        self.savings = Label(wrap=True, selectable=True)
        self.missed = Label(wrap=True, selectable=True)
        self._missed_card = Card("Who is missed", self.missed)
        self._verdict_card = Card("In short", self.verdict, self.basis)
        self._tiles = row(spacing=10)
        self._bars = QGridLayout()
        self._bars.setColumnStretch(1, 1)
        self._bars.setSpacing(10)
        self._items = column(spacing=6)
        self._notes = Label(role="muted", wrap=True, selectable=True)
        saving = Card("Screening and referrals, per 100 residents", self._bars, self.savings)
        notes = Card("Bear in mind", self._notes, None)
        items = Card("What it asks", (scrolling(self._items), 1))
        lower = row((column(saving, (notes, 1), spacing=10), 1), (items, 1), spacing=10)
        page = column(self._verdict_card, self._tiles, self._missed_card, (lower, 1), spacing=10)
        self.setLayout(column(scrolling(page)))

    def fill(self, chosen: Chosen) -> None:
        words = chosen.words
        self._verdict_card.title.setText(words.title)
        self.verdict.setText(words.verdict)
        self.basis.setText(words.basis)
        self.missed.setText("\n".join(words.missed))
        self._missed_card.setVisible(bool(words.missed))
        self.savings.setText("\n".join(words.savings))
        self._notes.setText("\n".join(words.notes))
        clear(self._tiles)
        for line in words.figures:
            if line.name in _HEADLINES:
                self._tiles.addWidget(_tile(line), 1)
        self._fill_bars(chosen)
        clear(self._items)
        between = "; " if len(words.rounds) > 1 else "\n"
        for each in words.rounds:
            name = Label(each.name, "muted")
            name.setFixedWidth(name.fontMetrics().horizontalAdvance("As needed") + 8)
            items = Label(between.join(each.items), wrap=True, selectable=True)
            self._items.addLayout(row(column(name, None), (column(items, None), 1)))
        self._items.addStretch(1)

    def _fill_bars(self, chosen: Chosen) -> None:
        saving = chosen.evidence.saving
        costs = {
            "This test": saving.cost,
            "Fixed list, as accurate": saving.fixed_list,
            "Assessing everyone": saving.everything,
        }
        largest = max(cost or 0 for cost in costs.values())
        clear(self._bars)
        for at, (name, cost) in enumerate(costs.items()):
            if cost is not None:
                bar = ShareBar(name)
                bar.setProperty("role", "amount-other" if at else "amount")
                bar.put(cost / (largest or 1))
                total = cost_words(per_100(cost, largest), chosen.words.unit)
                role = "" if at else "strong"
                for place, part in enumerate((Label(name, role), bar, Label(total, role))):
                    self._bars.addWidget(part, at, place)


def _tile(line: FigureLine) -> Card:
    interval = f"95% interval {line.interval}" if line.interval else "The same for everyone"
    if line.original:
        interval += f"\nBefore simplifying: {line.original}"
    tile = Card("", Label(line.name, "strong"), Label(line.value, "display"))
    tile.body.addWidget(Label(interval, "muted", wrap=True))
    tile.body.setSpacing(0)
    tile.setToolTip(plain_tip(line.meaning))
    return tile
