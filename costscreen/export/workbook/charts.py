"""The look that all native charts share."""

from typing import Literal

from openpyxl.chart import Reference, ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.legend import Legend
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Paragraph, RegularTextRun

from costscreen.common.spreadsheets import printable
from costscreen.export.workbook import styles

_POINT = 12_700  # The drawing unit of a line's width.
_LONGEST_LABEL = 255


def scatter_chart(title: str, across: str, number_formats: tuple[str, str]) -> ScatterChart:
    # Excel takes a flag that is left out, such as varyColors or overlay, to be on.
    chart = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    chart.title, chart.x_axis.title = chart_title(title, 12), chart_title(across, 9)
    chart.legend = Legend("b", overlay=False)
    chart.x_axis.axPos = "b"
    chart.roundedCorners = False
    for axis, number_format in zip((chart.x_axis, chart.y_axis), number_formats, strict=True):
        axis.delete = False
        axis.number_format = number_format
        axis.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill="E6EAEE")))
    return chart


def chart_title(text: str, size: int) -> Title:
    font = CharacterProperties(sz=100 * size, b=True, solidFill=styles.NAVY)
    paragraph = Paragraph(r=[RegularTextRun(font, printable(text, _LONGEST_LABEL))])
    return Title(Text(rich=RichText(p=[paragraph])), overlay=False)


def named_series(x: Reference, y: Reference, name: str) -> Series:
    series = SeriesFactory(y, x, title=printable(name, _LONGEST_LABEL) or " ")
    series.smooth = False
    return series


def line_look(colour: str, width: int, dashed: bool = False) -> GraphicalProperties:
    line = LineProperties(width * _POINT, solidFill=colour, prstDash="dash" if dashed else "solid")
    return GraphicalProperties(ln=line)


def marker(
    symbol: Literal["circle", "diamond"], size: int, colour: str, fill: str | None = None
) -> Marker:
    return Marker(
        symbol,
        size,
        GraphicalProperties(solidFill=fill or colour, ln=LineProperties(solidFill=colour)),
    )
