"""Draw a chart on the page, as vectors."""

from reportlab.graphics import renderPDF
from reportlab.graphics.charts.axes import ValueAxis, XValueAxis, YValueAxis
from reportlab.graphics.shapes import Drawing
from reportlab.platypus import Flowable

from costscreen.common.sections import Axis, Chart, Series
from costscreen.export.pdf.text import BOLD, REGULAR, colour, runs, width_of
from costscreen.export.workbook.styles import GREY, INK, LINE, TONES, WHITE

_SIZE = 8
_LEGEND_WIDTH, _NARROW_LEGEND, _PLOT_HEIGHT, _TALLEST = 135, 80, 190, 480
_ABOVE, _BELOW = 24, 34
_STROKES = {"line": 1.6, "dashed": 0.9, "spans": 0.9, "bars": 8, "dots": 1.3, "rings": 1.3}


class DrawnChart(Flowable):
    def __init__(self, chart: Chart, width: float) -> None:
        super().__init__()
        self._chart, names = chart, chart.y.names
        self._left = 8 + max(width_of(name, _SIZE) for name in names) if names else 42
        self._bottom, self._tall = _BELOW, min(16 * len(names), _TALLEST) or _PLOT_HEIGHT
        if chart.picture:
            self._left, self._bottom, self._tall = 0, 6, 88
        legend = 0
        if any(series.name for series in chart.series):
            legend = _NARROW_LEGEND if names else _LEGEND_WIDTH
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
        axes = Drawing(self.width, self.height)
        self._add_axis(axes, XValueAxis(), chart.x, self._wide, (bottom, bottom + self._tall))
        if not chart.y.names:
            self._add_axis(axes, YValueAxis(), chart.y, self._tall, (left, left + self._wide))
        renderPDF.draw(axes, canvas, 0, 0)
        # Users' names may need several fonts, and an axis's labels have only one.
        for at, name in enumerate(chart.y.names):
            self._write(name, left - 5, self._place(0, at)[1] - 3, 1, GREY)
        self._write(chart.x.label, left + self._wide / 2, bottom - 24, 0.5)
        canvas.saveState()
        canvas.rotate(90)
        self._write(chart.y.label, bottom + self._tall / 2, -8, 0.5)
        canvas.restoreState()

    def _add_axis(
        self, to: Drawing, drawn: ValueAxis, axis: Axis, length: float, grid: tuple[float, float]
    ) -> None:
        drawn.setPosition(self._left, self._bottom, length)
        drawn.valueMin, drawn.valueMax = axis.low, axis.high
        drawn.visibleAxis, drawn.visibleTicks, drawn.visibleGrid = False, False, True
        drawn.gridStrokeColor, drawn.gridStrokeWidth = colour(LINE), 0.4
        drawn.labels.fontName, drawn.labels.fontSize = REGULAR, _SIZE
        drawn.labels.fillColor = colour(GREY)
        drawn.labelTextFormat = lambda at: f"{100 * at:.4g}%" if axis.percent else f"{at:,.6g}"
        drawn.configure([[axis.low, axis.high]])
        drawn.makeGrid(to, dim=grid)
        to.add(drawn)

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
