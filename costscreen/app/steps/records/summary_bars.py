"""A column's answers as bars, split by the outcome where there is one."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from costscreen.app.theme import colours
from costscreen.app.widgets import plain_tip
from costscreen.app.widgets.table import LEFT, RIGHT
from costscreen.cohort.summary import Bar, ColumnSummary
from costscreen.common.phrases import whole_percent

_MOST_BARS = 30


class SummaryBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Distribution")
        self.bars: list[Bar] = []
        self._positive_name = ""

    def show_summary(self, summary: ColumnSummary | None, positive_name: str = "") -> None:
        self.bars, self._positive_name = [], positive_name
        if summary and summary.bars:
            rest = summary.bars[_MOST_BARS:]
            cases = sum(bar.positive or 0 for bar in rest) if positive_name else None
            others = Bar(f"{len(rest)} other answers", sum(bar.rows for bar in rest), cases)
            extra = (bar for bar in (others, summary.blank) if bar.rows)
            self.bars = [*summary.bars[:_MOST_BARS], *extra]
        words = "\n".join(
            f"{bar.label}: {bar.rows:,}" + f", {share} {positive_name}" * bool(share)
            for bar in self.bars
            for share in [_share(bar)]
        )
        self.setAccessibleDescription(words)
        self.setToolTip(plain_tip(words))
        self.setFixedHeight((len(self.bars) + 1) * self._line if self.bars else 0)
        self.update()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 4

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        theme, metrics, line, width = colours(), self.fontMetrics(), self._line, self.width()
        most = max(max(bar.rows for bar in self.bars), 1)
        shares = metrics.horizontalAdvance("positive") + 10 if self._positive_name else 0
        counts = max(metrics.horizontalAdvance(text) for text in (f"{most:,}", "rows")) + 8
        longest = max(metrics.horizontalAdvance(bar.label) for bar in self.bars) + 10
        labels = min(longest, int((width - shares - counts) * 0.68))
        room = width - labels - counts - shares
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(0, 0, width - shares, line), RIGHT, "rows")
            if shares:
                painter.setPen(QColor(theme.positive))
                fits = len(self._positive_name) <= len("positive")
                heading = self._positive_name if fits else "positive"
                painter.drawText(QRectF(0, 0, width, line), RIGHT, heading)
            painter.setPen(QColor(theme.text))
            for at, bar in enumerate(self.bars, 1):
                top = at * line
                label = metrics.elidedText(bar.label, Qt.TextElideMode.ElideRight, labels - 6)
                painter.drawText(QRectF(0, top, labels, line), LEFT, label)
                for rows, colour in ((bar.rows, theme.negative), (bar.positive, theme.positive)):
                    if rows:
                        area = QRectF(labels, top + 4, max(room * rows / most, 1), line - 8)
                        painter.fillRect(area, QColor(colour))
                painter.drawText(QRectF(0, top, width - shares, line), RIGHT, f"{bar.rows:,}")
                painter.drawText(QRectF(0, top, width, line), RIGHT, _share(bar))


def _share(bar: Bar) -> str:
    return whole_percent(bar.positive / bar.rows) if bar.rows and bar.positive is not None else ""
