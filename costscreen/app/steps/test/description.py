"""The tabs that lay out the test's description: Summary, Accuracy and Rule."""

from PySide6.QtWidgets import QGridLayout, QHeaderView

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.step import Panel
from costscreen.app.widgets import (
    Card,
    Label,
    RowsModel,
    ShareBar,
    TableView,
    clear,
    column,
    plain_tip,
    row,
    scrolling,
)
from costscreen.report.display import (
    AS_COUNTED,
    collection_table,
    exact_counts_table,
    interval_caption,
    saving_bars,
)
from costscreen.report.figures import FigureLine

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
        clear(self._bars)
        bars = saving_bars(chosen.evidence.saving, chosen.words.unit)
        for at, (name, share, total) in enumerate(bars):
            bar = ShareBar(name)
            bar.setProperty("role", "amount-other" if at else "amount")
            bar.put(share)
            role = "" if at else "strong"
            for place, part in enumerate((Label(name, role), bar, Label(total, role))):
                self._bars.addWidget(part, at, place)


class AccuracyPanel(Panel):
    title = "Accuracy"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.figures, self.counts = RowsModel(self), RowsModel(self)
        self._figures = TableView(self.figures, "Figures with 95% intervals")
        self._counts = TableView(self.counts, "Held-out people by result")
        self._basis = Label(role="muted", wrap=True, selectable=True)
        self._figures_card = Card("Figures", self._figures, self._basis)
        note = column(Label(AS_COUNTED, "muted", wrap=True), None)
        counts = Card("The held-out people", row((self._counts, 1), (note, 1), spacing=16))
        self.setLayout(column(scrolling(column(self._figures_card, counts, None, spacing=10))))

    def fill(self, chosen: Chosen) -> None:
        words, original = chosen.words, chosen.evidence.original
        self._figures_card.title.setText(words.figures_heading)
        self._basis.setText(words.basis)
        self.figures.set_rows(
            ("Measure", "This test", "95% interval", "Original", "What it means"),
            [(f.name, f.value, f.interval, f.original, f.meaning) for f in words.figures],
            numeric=(1, 3),
        )
        self._figures.setColumnHidden(3, original is None)

        target, table = chosen.choice.test.target, chosen.choice.point.figures.table
        self.counts.set_table(exact_counts_table(table, target))
        self._figures.fit_rows()
        self._counts.fit_rows()
        self._counts.share_width()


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
        table, note = collection_table(chosen.choice.test, chosen.words)
        self.rule.setText(" ".join(chosen.words.rule))
        self.steps.set_table(table)
        self._note.setText(note)
        self._table.resizeColumnsToContents()


def _tile(line: FigureLine) -> Card:
    tile = Card("", Label(line.name, "strong"), Label(line.value, "display"))
    tile.body.addWidget(Label(interval_caption(line), "muted", wrap=True))
    tile.body.setSpacing(0)
    tile.setToolTip(plain_tip(line.meaning))
    return tile
