"""The curves of accuracy against cost, as native charts over a table of values."""

from dataclasses import replace

from openpyxl import Workbook
from openpyxl.chart import Reference, ScatterChart
from openpyxl.chart.series import Series

from costscreen.export.workbook import styles
from costscreen.export.workbook.charts import line_look, marker, named_series, scatter_chart
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Style, Value
from costscreen.report.description import Description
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
_AUC = replace(styles.COST, number_format="0.000")
_CHART_ROWS = 24


def add_curve(book: Workbook, run: Run, choice: Choice, words: Description) -> None:
    page = Page(book, NAME, (38, *[11] * len(_HEADINGS)), landscape=True)
    page.title(
        f"{words.figures_heading} against cost",
        "Each marker is one budget. The chosen test is shown again with its figures corrected for "
        "picking the best of many: those are the ones to quote.",
    )
    charts_at = page.row + 1
    for _ in range(_CHART_ROWS):
        page.gap(15)
    page.add(Entry("Method", styles.HEADER), *(Entry(h, styles.HEADER_CENTRE) for h in _HEADINGS))
    page.sheet.print_title_rows = f"{page.row}:{page.row}"
    chosen = _add_row(page, "Chosen test, corrected", choice.point.budget, choice.figures, True)

    overall = _chart("Balanced accuracy", words.unit, 18)
    rates = _chart("Sensitivity and specificity of the chosen method", words.unit, 13)
    colours = iter(styles.SERIES * len(run.curves))
    lowest = 0.5
    for curve in sorted(run.curves, key=lambda each: (each is not choice.curve, each.reference)):
        first = page.row + 1
        for point in curve.points:
            _add_row(page, curve.title, point.budget, point.figures, point is choice.point)
            lowest = min(lowest, point.figures.table.balanced_accuracy.value)
        rows = (first, page.row)
        colour = next(colours)
        series = _series(page, rows, _BALANCED, curve.title, colour)
        if curve.reference:
            series.spPr = line_look(colour, 1, dashed=True)
        overall.series.append(series)
        if curve is choice.curve:
            rates.series.append(_series(page, rows, _SENSITIVITY, "Sensitivity", styles.SERIES[1]))
            rates.series.append(_series(page, rows, _SPECIFICITY, "Specificity", styles.SERIES[0]))
    mark = _series(page, (chosen, chosen), _BALANCED, "Chosen test, corrected", styles.INK)
    mark.marker = marker("diamond", 11, styles.INK)
    overall.series.append(mark)
    overall.y_axis.scaling.min = int(10 * lowest) / 10
    tables = [point.figures.table for point in choice.curve.points]
    lowest = min(0.5, *(min(t.sensitivity.value, t.specificity.value) for t in tables))
    rates.y_axis.scaling.min = int(10 * lowest) / 10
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


def _series(page: Page, rows: tuple[int, int], column: int, title: str, colour: str) -> Series:
    costs, values = (Reference(page.sheet, at, rows[0], at, rows[1]) for at in (_COST, column))
    series = named_series(costs, values, title)
    series.spPr = line_look(colour, 2)
    series.marker = marker("circle", 7 if rows[0] == rows[1] else 3, colour)
    return series


def _chart(title: str, unit: str, width: int) -> ScatterChart:
    chart = scatter_chart(title, f"Mean cost a person, {unit}", ("General", "0%"))
    chart.width, chart.height = width, 12
    chart.x_axis.scaling.min, chart.y_axis.scaling.max = 0, 1
    return chart
