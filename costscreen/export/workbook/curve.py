"""The curves of accuracy against cost, as native charts over a table of values."""

from dataclasses import replace

from openpyxl import Workbook
from openpyxl.chart import Reference, ScatterChart, Series
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from costscreen.export.words import Description
from costscreen.export.workbook import styles
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Style, Value
from costscreen.validation import Choice, Figures, Run

NAME = "Curve"

_HEADINGS = (
    "Budget",
    "Mean cost",
    "Mean items",
    "Balanced accuracy",
    "95% low",
    "95% high",
    "Sensitivity",
    "Specificity",
    "PPV",
    "NPV",
    "AUC",
)
_COST, _BALANCED, _SENSITIVITY, _SPECIFICITY = 3, 5, 8, 9
_CHART_ROWS = 19
_POINT = 12_700  # The drawing unit of a line's width.


def add_curve(book: Workbook, run: Run, choice: Choice, words: Description) -> None:
    page = Page(book, NAME, (38, *[11] * len(_HEADINGS)), landscape=True)
    page.title(
        f"{words.figures_heading} against cost",
        "Each point is one budget. The chosen test is shown again with its figures corrected for "
        "picking the best of many: those are the ones to quote.",
    )
    charts_at = page.row + 1
    for _ in range(_CHART_ROWS):
        page.gap(15)
    page.add(Entry("Method", styles.HEADER), *(Entry(h, styles.HEADER_CENTRE) for h in _HEADINGS))
    page.sheet.print_title_rows = f"{page.row}:{page.row}"
    chosen = _add_row(page, "Chosen test, corrected", choice.point.budget, choice.figures, True)

    overall = _chart("Balanced accuracy", words.unit, 17)
    rates = _chart("The chosen method", words.unit, 12.4)
    colours = iter(styles.SERIES * len(run.curves))
    lowest = 0.5
    for curve in run.curves:
        first = page.row + 1
        for point in curve.points:
            _add_row(page, curve.title, point.budget, point.figures, point is choice.point)
            lowest = min(lowest, point.figures.table.balanced_accuracy.value)
        rows = (first, page.row)
        series = _series(page, rows, _BALANCED, curve.title, next(colours))
        if curve.reference:
            series.graphicalProperties.line.dashStyle = "dash"
            series.graphicalProperties.line.width = _POINT
        overall.series.append(series)
        if curve is choice.curve:
            rates.series.append(_series(page, rows, _SENSITIVITY, "Sensitivity", styles.SERIES[1]))
            rates.series.append(_series(page, rows, _SPECIFICITY, "Specificity", styles.SERIES[0]))
    mark = _series(page, (chosen, chosen), _BALANCED, "Chosen test, corrected", styles.INK)
    mark.marker.symbol, mark.marker.size = "diamond", 11
    overall.series.append(mark)
    overall.y_axis.scaling.min = int(10 * lowest) / 10
    page.sheet.add_chart(overall, f"A{charts_at}")
    page.sheet.add_chart(rates, f"G{charts_at}")


def _add_row(page: Page, title: str, budget: float, figures: Figures, chosen: bool) -> int:
    table = figures.table
    balanced = table.balanced_accuracy
    rates = (table.sensitivity, table.specificity, table.ppv, table.npv)
    cells: list[tuple[Value, Style]] = [
        (title, styles.CELL),
        *((each, styles.COST) for each in (budget, figures.mean_cost.value, figures.mean_items)),
        *((each, styles.PERCENT) for each in (balanced.value, balanced.low, balanced.high)),
        *((rate.value if rate else None, styles.PERCENT) for rate in rates),
        (figures.auc.value, _AUC),
    ]
    if chosen:
        cells = [(value, replace(style, bold=True, fill=styles.PALE)) for value, style in cells]
    return page.add(*(Entry(*cell) for cell in cells))


_AUC = replace(styles.COST, number_format="0.000")


def _chart(title: str, unit: str, width: float) -> ScatterChart:
    chart = ScatterChart(scatterStyle="lineMarker")
    chart.title, chart.x_axis.title = title, f"Mean cost a person, {unit}"
    chart.width, chart.height = width, 9.6
    for heading in (chart.title, chart.x_axis.title):
        heading.overlay = False
    chart.legend.position = "b"
    chart.roundedCorners = False
    for axis, number_format in ((chart.x_axis, "General"), (chart.y_axis, "0%")):
        axis.delete = False
        axis.number_format = number_format
        axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E6EAEE"))
    chart.x_axis.scaling.min, chart.y_axis.scaling.max = 0, 1
    return chart


def _series(page: Page, rows: tuple[int, int], column: int, title: str, colour: str) -> Series:
    costs, values = (Reference(page.sheet, at, rows[0], at, rows[1]) for at in (_COST, column))
    series = Series(values, costs, title=title)
    series.smooth = False
    series.graphicalProperties.line = LineProperties(solidFill=colour, w=2 * _POINT)
    series.marker.symbol, series.marker.size = "circle", 7 if rows[0] == rows[1] else 3
    series.marker.graphicalProperties = GraphicalProperties(
        solidFill=colour, ln=LineProperties(solidFill=colour)
    )
    return series
