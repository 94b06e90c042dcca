"""The held-out people in a 2x2 table, and every figure with its interval."""

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.test.panel import Panel
from costscreen.app.widgets import Card, Label, RowsModel, TableView, column, row, scrolling
from costscreen.common.phrases import amount, capitalised

_AS_COUNTED = (
    "These are the people as they were counted, each given a test that was designed without "
    "them. The figures above can be a little lower than these counts suggest, because picking "
    "the best of many tests flatters it and that has been taken back. Quote the figures above."
)


class AccuracyPanel(Panel):
    title = "Accuracy"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.figures, self.counts = RowsModel(self), RowsModel(self)
        self._figures = TableView(self.figures, "Figures with 95% intervals")
        self._counts = TableView(self.counts, "Held-out people by result")
        self._basis = Label(role="muted", wrap=True, selectable=True)
        self._figures_card = Card("Figures", self._figures, self._basis)
        note = column(Label(_AS_COUNTED, "muted", wrap=True), None)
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
        referred = (table.true_positive, table.false_positive)
        cleared = (table.false_negative, table.true_negative)
        everyone = (table.positives, table.negatives)
        self.counts.set_rows(
            ("Result", capitalised(target.positive_name), capitalised(target.negative_name), "All"),
            [
                (name, *map(amount, counts), amount(sum(counts)))
                for name, counts in (
                    ("Referred", referred),
                    ("Cleared", cleared),
                    ("All", everyone),
                )
            ],
            numeric=(1, 2, 3),
        )
        self._figures.fit_rows()
        self._counts.fit_rows()
        self._counts.share_width()
