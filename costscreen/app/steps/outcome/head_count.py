"""How many people are positive, negative and left out, and why."""

from costscreen.app.widgets import Card, Label, column, row, shortened
from costscreen.cohort.cohort import Cohort
from costscreen.common.phrases import whole_percent


class HeadCount(Card):
    def __init__(self) -> None:
        self._cohort: Cohort | None = None
        self.numbers = [Label("\u2013", "title") for _ in range(3)]
        self.captions = [Label(words, "muted") for words in ("positive", "negative", "left out")]
        self.reasons = Label(role="muted", wrap=True)
        tiles = (column(n, c, spacing=0) for n, c in zip(self.numbers, self.captions, strict=True))
        super().__init__("", row(*tiles, (self.reasons, 1), spacing=36))
        self.body.setContentsMargins(16, 8, 14, 8)

    def show_cohort(self, cohort: Cohort | None) -> None:
        if cohort is self._cohort:
            return
        self._cohort = cohort
        numbers, captions, reasons = ["\u2013"] * 3, ["positive", "negative", "left out"], []
        if cohort is not None:
            positive, rows, target = int(cohort.positive.sum()), len(cohort), cohort.target
            numbers = [f"{n:,}" for n in (positive, rows - positive, cohort.flow.rows_read - rows)]
            captions[:2] = (
                f"{shortened(name, 32)} ({whole_percent(count / rows)})"
                for name, count in (
                    (target.positive_name, positive),
                    (target.negative_name, rows - positive),
                )
            )
            reasons = [f"{why[:1].upper()}{why[1:]}: {n:,}." for why, n in cohort.flow.left_out]
            if (people := round(cohort.weights.sum())) < rows:
                reasons.append(f"The {rows:,} rows that remain belong to {people:,} people.")
        for label, text in zip([*self.numbers, *self.captions], numbers + captions, strict=True):
            label.setText(text)
        self.reasons.setText(("\n" if len(reasons) <= 2 else " ").join(reasons))
