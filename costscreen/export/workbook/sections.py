"""The evidence, a sheet to a section, with native charts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from openpyxl import Workbook
from openpyxl.chart import Reference, ScatterChart
from openpyxl.chart.legend import Legend, LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.worksheet.worksheet import Worksheet

from costscreen.common.sections import Chart, Section, Series, TextTable
from costscreen.common.spreadsheets import new_workbook
from costscreen.export.workbook import styles
from costscreen.export.workbook.bulk import save
from costscreen.export.workbook.charts import (
    chart_title,
    line_look,
    marker,
    named_series,
    scatter_chart,
)
from costscreen.export.workbook.page import Entry, Page

_CHART_DATA = "Chart data"
_NUMBER = re.compile(r"(-?[\d,]+)(\.\d+)?(%?)")
_PAGE_WIDTH, _WIDEST_COLUMN = 100, 70
_ROWS_A_CENTIMETRE = 1.9


def sections_workbook(sections: Sequence[Section]) -> bytes:
    book = new_workbook()
    add_sections(book, sections)
    return save(book, {})


def add_sections(book: Workbook, sections: Sequence[Section]) -> None:
    for section in sections:
        tables = [block for block in section.blocks if isinstance(block, TextTable)]
        page = Page(book, section.title, _widths(tables))
        page.sheet.sheet_properties.tabColor = styles.SERIES[2]
        page.line(section.title, styles.TITLE)
        page.line(section.lead, styles.CALLOUT, height=24)
        for block in section.blocks:
            if isinstance(block, TextTable):
                _add_table(page, block)
            elif isinstance(block, Chart):
                # Excel has no scatter chart with names on an axis. The table has the same figures.
                if not block.y.names:
                    _add_chart(book, page, block)
            elif block.note:
                page.line(block.text, styles.NOTE)
            else:
                page.gap()
                page.line(block.text)
    if _CHART_DATA in book:
        book.move_sheet(_CHART_DATA, len(book.worksheets))


def _widths(tables: Sequence[TextTable]) -> list[float]:
    widths = [10.0] * max((len(table.headings) for table in tables), default=1)
    for table in tables:
        for at, (heading, *cells) in enumerate(zip(table.headings, *table.rows, strict=True)):
            longest = max([len(heading) / 2 + 2, *map(len, cells)])
            widths[at] = max(widths[at], min(longest + 2, _WIDEST_COLUMN))
    return [width * max(1, _PAGE_WIDTH / sum(widths)) for width in widths]


def _add_table(page: Page, table: TextTable) -> None:
    page.heading(table.title)
    page.add(
        *(
            Entry(heading, styles.HEADER_CENTRE if at in table.figures else styles.HEADER)
            for at, heading in enumerate(table.headings)
        )
    )
    for row in table.rows:
        page.add(*(_figure(c) if at in table.figures else Entry(c) for at, c in enumerate(row)))


def _figure(text: str) -> Entry:
    """A number, where it is only that. It is as rounded as it looks, so it hides no more digits."""
    if not (match := _NUMBER.fullmatch(text)):
        return Entry(text, styles.CELL_CENTRE)
    whole, fraction, percent = match.groups("")
    number = round(float(whole.replace(",", "") + fraction) / (100 if percent else 1), 12)
    look = "#,##0" + re.sub(r"\d", "0", fraction) + percent
    return Entry(number, replace(styles.CELL_CENTRE, number_format=look))


def _add_chart(book: Workbook, page: Page, chart: Chart) -> None:
    if _CHART_DATA not in book:
        book.create_sheet(_CHART_DATA).sheet_state = "hidden"
    across, upright = ("0%" if axis.percent else "General" for axis in (chart.x, chart.y))
    native = scatter_chart(chart.title, chart.x.label, (across, upright))
    native.y_axis.title = chart_title(chart.y.label, 9)
    native.width, native.height = 17, 7 if chart.picture else 11
    native.x_axis.tickLblPos = "low"
    for own, axis in ((native.x_axis, chart.x), (native.y_axis, chart.y)):
        own.scaling.min, own.scaling.max = axis.low, axis.high
        if chart.picture:
            own.delete, own.majorGridlines, own.title = True, None, None
    drawn = [series for series in chart.series if series.points]
    for series in drawn:
        _add_series(native, book[_CHART_DATA], series, 14 if chart.picture else 8)
    unnamed = [LegendEntry(at, delete=True) for at, each in enumerate(drawn) if not each.name]
    native.legend = Legend("b", unnamed, overlay=False)
    page.gap()
    page.sheet.add_chart(native, f"A{page.row + 1}")
    for _ in range(round(native.height * _ROWS_A_CENTIMETRE)):
        page.gap(15)


def _add_series(chart: ScatterChart, data: Worksheet, series: Series, dot: int) -> None:
    first = row = data.max_row + 2
    for at, point in enumerate(series.points):
        # An empty row breaks the line between one span and the next.
        row = first + at + (at // 2 if series.mark == "spans" else 0)
        for column, value in enumerate(point, 1):
            data.cell(row, column, round(value, 4))
    x, y = (Reference(data, column, first, column, row) for column in (1, 2))
    native, colour = named_series(x, y, series.name), styles.TONES[series.tone]
    if series.mark in ("dots", "rings"):
        native.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
        # LibreOffice draws no outline, so a ring is a pale dot.
        pale = bytes((part + 2 * 255) // 3 for part in bytes.fromhex(colour)).hex()
        native.marker = marker("circle", dot, colour, pale if series.mark == "rings" else None)
    else:
        native.spPr = line_look(colour, 2 if series.mark == "line" else 1, series.mark == "dashed")
        native.marker = Marker("none")
    chart.series.append(native)
