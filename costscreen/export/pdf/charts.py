"""Draw a chart on the page, as vectors."""

import math

from reportlab.platypus import Flowable

from costscreen.common.sections import Axis, Chart, Series
from costscreen.export.pdf.text import BOLD, REGULAR, colour, runs, width_of
from costscreen.export.workbook.styles import GREY, INK, LINE, TONES, WHITE

_SIZE = 8
_LEGEND_WIDTH, _PLOT_HEIGHT, _TALLEST = 135, 190, 480
_ABOVE, _BELOW = 24, 34
_STROKES = {"line": 1.6, "dashed": 0.9, "spans": 0.9, "bars": 8, "dots": 1.3, "rings": 1.3}


class Figure(Flowable):
    def __init__(self, chart: Chart, width: float) -> None:
        super().__init__()
        self._chart, names = chart, chart.y.names
        self._left = 8 + max(width_of(name, _SIZE) for name in names) if names else 42
        self._bottom, self._tall = _BELOW, min(16 * len(names), _TALLEST) or _PLOT_HEIGHT
        if chart.picture:
            self._left, self._bottom, self._tall = 0, 6, 88
        legend = _LEGEND_WIDTH - 55 * bool(names) if any(s.name for s in chart.series) else 0
        self._wide = width - self._left - legend - 12
        self.width, self.height = width, self._bottom + self._tall + _ABOVE

    def draw(self) -> None:
        chart, canvas = self._chart, self.canv
        self._write(chart.title, 0, self.height - 14, font=BOLD, size=10)
        if not chart.picture:
            self._draw_axes()
        canvas.saveState()
        frame = canvas.beginPath()
        frame.rect(self._left - 4, self._bottom - 2, self._wide + 8, self._tall + 6)
        canvas.clipPath(frame, stroke=0)
        for series in chart.series:
            points = [self._place(*point) for point in series.points]
            self._mark(series, points, 6 if chart.picture else 2.6)
        canvas.restoreState()
        x, y = self._left + self._wide + 12, self._bottom + self._tall - 8
        for at, series in enumerate(each for each in chart.series if each.name):
            height = y - 15 * at
            dot = series.mark in ("dots", "rings")
            self._mark(series, [(x + 7, height)] if dot else [(x, height), (x + 14, height)], 3)
            name = series.name
            while x + 19 + width_of(name, _SIZE) > self.width + 40:
                name = f"{name[:-2]}…"
            self._write(name, x + 19, height - 3)

    def _place(self, x: float, y: float) -> tuple[float, float]:
        across, upright = self._chart.x, self._chart.y
        up = (y - upright.low) / (upright.high - upright.low)
        return (
            self._left + self._wide * (x - across.low) / (across.high - across.low),
            self._bottom + self._tall * (1 - up if upright.names else up),
        )

    def _draw_axes(self) -> None:
        chart, canvas = self._chart, self.canv
        left, bottom = self._left, self._bottom
        canvas.setLineWidth(0.4)
        canvas.setStrokeColor(colour(LINE))
        for value, words in _ticks(chart.x):
            x = self._place(value, 0)[0]
            canvas.line(x, bottom, x, bottom + self._tall)
            self._write(words, x, bottom - 11, 0.5, GREY)
        for value, words in _ticks(chart.y):
            y = self._place(0, value)[1]
            if not chart.y.names:
                canvas.line(left, y, left + self._wide, y)
            self._write(words, left - 5, y - 3, 1, GREY)
        self._write(chart.x.label, left + self._wide / 2, bottom - 24, 0.5)
        canvas.saveState()
        canvas.rotate(90)
        self._write(chart.y.label, bottom + self._tall / 2, -8, 0.5)
        canvas.restoreState()

    def _mark(self, series: Series, points: list[tuple[float, float]], radius: float) -> None:
        canvas, ink = self.canv, colour(TONES[series.tone])
        canvas.saveState()
        canvas.setStrokeColor(ink)
        canvas.setLineWidth(_STROKES[series.mark])
        if series.mark in ("dots", "rings"):
            canvas.setFillColor(ink if series.mark == "dots" else colour(WHITE))
            for point in points:
                canvas.circle(*point, radius, fill=1)
        else:
            canvas.setDash([3, 2.5] if series.mark == "dashed" else [])
            canvas.setLineJoin(1)
            path = canvas.beginPath()
            for at, point in enumerate(points):
                starts = at % 2 == 0 if series.mark in ("spans", "bars") else at == 0
                (path.moveTo if starts else path.lineTo)(*point)
            canvas.drawPath(path)
        canvas.restoreState()

    def _write(
        self,
        text: str,
        x: float,
        y: float,
        anchor: float = 0,
        ink: str = INK,
        font: str = REGULAR,
        size: float = _SIZE,
    ) -> None:
        """`anchor` is the share of the text that lies to the left of x."""
        line = self.canv.beginText(x - anchor * width_of(text, size, font), y)
        line.setFillColor(colour(ink))
        for own, part in runs(text, font):
            line.setFont(own, size)
            line.textOut(part)
        self.canv.drawText(line)


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    if axis.names:
        return list(enumerate(axis.names))
    rough = (axis.high - axis.low) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
    counts = range(math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9) + 1)
    values = (count * step for count in counts)
    return [(v, f"{100 * v:.4g}%" if axis.percent else f"{v:,.6g}") for v in values]
