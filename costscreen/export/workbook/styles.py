"""The look that all sheets share, and the one way that a value gets into a cell."""

from dataclasses import dataclass
from functools import cache

from openpyxl.cell.cell import Cell
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

from costscreen.common.spreadsheets import cell_text

_MOST_COLUMNS = 16_384

NAVY, INK, GREY, LINE, WHITE = "1F4E79", "1B2733", "5B6773", "D0D7DE", "FFFFFF"
PALE, CREAM = "EAF1F8", "FFFBE6"
# (ink, fill). Blue and orange stay apart for colour-blind readers, and words always go with them.
POSITIVE, NEGATIVE = ("8A3B00", "FFE3CC"), ("0B4F86", "D9ECFA")
ATTENTION, PROBLEM = ("5C4400", "FFF0B3"), ("9B1C1C", "FDE0E0")
FADED = ("9AA4AE", WHITE)
SERIES = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", "6A3D9A", "8C564B")
TONES = {
    "main": NAVY,
    "positive": SERIES[1],
    "negative": SERIES[0],
    "other": SERIES[2],
    "muted": FADED[0],
}


class Formula(str):
    """Only text of this type is calculated. Any other text stays text, whatever it starts with."""


class WholeArray(Formula):
    """A formula that works on whole ranges, as if entered with Ctrl+Shift+Enter."""


Value = str | float | None


@dataclass(frozen=True)
class Style:
    size: float = 10
    bold: bool = False
    ink: str = INK
    fill: str | None = None
    align: str = "left"
    number_format: str = "General"
    # "under" or "box".
    border: str = ""
    wrap: bool = True
    indent: int = 0
    editable: bool = False


TITLE = Style(18, True, NAVY)
HEADING = Style(12, True, NAVY)
BODY = Style()
NOTE = Style(9, ink=GREY)
CALLOUT = Style(11, fill=PALE, indent=1)
WARNING = Style(10, True, *PROBLEM, indent=1)
HEADER = Style(10, True, WHITE, NAVY)
HEADER_CENTRE = Style(10, True, WHITE, NAVY, "center")
BAND = Style(10, True, NAVY, PALE)
CELL = Style(border="under")
CELL_BOLD = Style(bold=True, border="under")
CELL_NOTE = Style(9, ink=GREY, border="under")
CELL_CENTRE = Style(align="center", border="under")
PERCENT = Style(align="center", number_format="0.0%", border="under")
COST = Style(align="center", number_format="#,##0.00", border="under")
BOX = Style(border="box")
INPUT = Style(fill=CREAM, align="center", border="box", editable=True)


class TooWide(Exception):
    """A sheet has no such column."""


def put(sheet: Worksheet, row: int, column: int, value: Value, style: Style | None = None) -> Cell:
    if column > _MOST_COLUMNS:
        raise TooWide
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    if isinstance(value, WholeArray):
        cell.value = ArrayFormula(cell.coordinate, f"={value}")
    elif isinstance(value, Formula):
        cell.value = f"={value}"
    elif isinstance(value, str):
        if value:
            cell.value = cell_text(value)
            cell.data_type = "s"
    else:
        cell.value = value
    if style is not None:
        _apply(cell, style)
    return cell


def highlight(
    rules: ConditionalFormattingList, cells: str, when: str, colours: tuple[str, str]
) -> None:
    ink, fill = colours
    rule = FormulaRule([when], True, Font(color=ink), fill=PatternFill("solid", bgColor=fill))
    rules.add(cells, rule)


def _apply(cell: Cell, style: Style) -> None:
    cell.font, cell.fill, cell.alignment, cell.border, cell.protection = _parts(style)
    cell.number_format = style.number_format


@cache
def _parts(style: Style) -> tuple[Font, PatternFill, Alignment, Border, Protection]:
    thin = Side("thin", color=LINE if style.border == "under" else FADED[0])
    borders = {"": Border(), "under": Border(bottom=thin), "box": Border(thin, thin, thin, thin)}
    return (
        Font(name="Calibri", size=style.size, bold=style.bold, color=style.ink),
        PatternFill("solid", fgColor=style.fill) if style.fill else PatternFill(),
        Alignment(style.align, "center", wrap_text=style.wrap, indent=style.indent),
        borders[style.border],
        Protection(locked=not style.editable),
    )
