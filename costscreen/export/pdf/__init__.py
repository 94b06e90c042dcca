"""Lay sections out on A4 pages."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from reportlab import platypus
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from costscreen.common.sections import Chart, Section, TextTable
from costscreen.export.pdf.charts import DrawnChart
from costscreen.export.pdf.text import (
    BOLD,
    REGULAR,
    colour,
    load_fonts,
    one_at_a_time,
    paragraph,
    style,
    width_of,
)
from costscreen.export.workbook.styles import GREY, INK, LINE, NAVY, PALE, PROBLEM

_MARGIN = 50
_WIDTH = A4[0] - 2 * _MARGIN - 12
_CELL_SIZE, _PADDING, _WRAPPED_HEADING = 8.5, 4, 56
# A cell taller than a page could not be laid out.
_LONGEST_CELL = 1500
_BOXED: dict[str, Any] = {
    "borderPadding": 7,
    "leftIndent": 7,
    "rightIndent": 7,
    "spaceBefore": 12,
    "spaceAfter": 12,
}
_TITLE, _SUBTITLE = style(21, BOLD, NAVY, spaceAfter=2), style(9, ink=GREY)
_HEADING, _CAPTION = (
    style(14, BOLD, NAVY, spaceBefore=16),
    style(10, BOLD, spaceBefore=8, spaceAfter=4),
)
_LEAD = style(10.5, backColor=colour(PALE), **_BOXED)
_WARNING = style(10, BOLD, PROBLEM[0], backColor=colour(PROBLEM[1]), **_BOXED)
_BODY, _NOTE = style(9.5, spaceBefore=8), style(8, ink=GREY, spaceBefore=4)
# By whether it is a heading, then whether it is a figure.
_CELLS = [
    [style(_CELL_SIZE, font, ink), style(_CELL_SIZE, font, ink, alignment=TA_RIGHT)]
    for font, ink in ((REGULAR, INK), (BOLD, NAVY))
]


def pdf_bytes(
    title: str,
    subtitle: str,
    warnings: Sequence[str],
    sections: Sequence[Section],
    opening_page: bool = False,
) -> bytes:
    """With `opening_page`, the first page holds the first section, whole and alone."""
    file = io.BytesIO()
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    about = {"title": title, "author": "", "subject": "", "creator": "costscreen", "lang": "en"}
    with one_at_a_time:
        load_fonts()
        story: list[platypus.Flowable] = [paragraph(title, _TITLE), paragraph(subtitle, _SUBTITLE)]
        story += [paragraph(warning, _WARNING) for warning in warnings]
        if opening_page:
            first, *sections = sections
            mark, *parts = (p for p in _section(first) if not isinstance(p, platypus.CondPageBreak))
            page = platypus.KeepInFrame(0, 0, [*story, *parts], mode="shrink")
            story = [mark, page, platypus.PageBreak()]
        story += [part for section in sections for part in _section(section)]
        document = platypus.SimpleDocTemplate(file, pagesize=A4, invariant=True, **margins, **about)
        document.build(story, onFirstPage=_footer, onLaterPages=_footer)
    return file.getvalue()


def _footer(canvas: Canvas, document: object) -> None:
    canvas.setFont(REGULAR, 8)
    canvas.setFillColor(colour(GREY))
    canvas.drawCentredString(A4[0] / 2, 28, f"costscreen  |  page {canvas.getPageNumber()}")


def _section(section: Section) -> Iterator[platypus.Flowable]:
    def bookmark(flowable: platypus.Flowable) -> None:
        flowable.canv.bookmarkHorizontal(section.title, 0, 0)
        flowable.canv.addOutlineEntry(section.title, section.title)

    first = section.blocks[0] if section.blocks else None
    # A heading is never left at the foot of a page without what it heads.
    yield platypus.CondPageBreak(
        110 + (DrawnChart(first, _WIDTH).height if isinstance(first, Chart) else 70)
    )
    yield platypus.flowables.CallerMacro(bookmark)
    yield paragraph(section.title, _HEADING)
    yield paragraph(section.lead, _LEAD)
    for block in section.blocks:
        if isinstance(block, Chart):
            yield DrawnChart(block, _WIDTH)
        elif isinstance(block, TextTable):
            yield platypus.CondPageBreak(50 + 17 * (len(block.rows) if len(block.rows) < 13 else 4))
            yield paragraph(block.title, _CAPTION)
            yield _table(block)
        else:
            yield paragraph(block.text, _NOTE if block.note else _BODY)


def _table(table: TextTable) -> platypus.Table:
    widths = _widths(table)

    def cell(text: str, at: int, heading: bool) -> object:
        # Plain text is far quicker to set, but cannot wrap or change font.
        if heading or not text.isascii() or not text.isprintable() or _room(text) > widths[at]:
            text = text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
            return paragraph(text, _CELLS[heading][at in table.figures])
        return text

    cells = [
        [cell(text, at, row is table.headings) for at, text in enumerate(row)]
        for row in (table.headings, *table.rows)
    ]
    everywhere = (0, 0), (-1, -1)
    look = [
        ("FONT", *everywhere, REGULAR, _CELL_SIZE, 1.35 * _CELL_SIZE),
        ("TEXTCOLOR", *everywhere, colour(INK)),
        ("VALIGN", *everywhere, "TOP"),
        *((f"{side}PADDING", *everywhere, _PADDING) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *everywhere, 2) for side in ("TOP", "BOTTOM")),
        ("LINEBELOW", *everywhere, 0.4, colour(LINE)),
        ("LINEBELOW", (0, 0), (-1, 0), 0.9, colour(NAVY)),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        *(("ALIGN", (at, 0), (at, -1), "RIGHT") for at in table.figures),
    ]
    return platypus.LongTable(cells, widths, style=look, repeatRows=1, hAlign="LEFT")


def _room(text: str, font: str = REGULAR) -> float:
    return width_of(text, _CELL_SIZE, font) + 2 * _PADDING + 1


def _widths(table: TextTable) -> list[float]:
    """Each column gets what it needs while there is room; the widest share what is left."""
    columns = list(zip(table.headings, *table.rows, strict=True))
    whole = [max([_room(heading, BOLD), *map(_room, set(cells))]) for heading, *cells in columns]
    if sum(whole) <= _WIDTH:
        return [width * _WIDTH / sum(whole) for width in whole]
    needs = [
        max([min(_room(heading, BOLD), _WRAPPED_HEADING), *map(_room, set(cells))])
        for heading, *cells in columns
    ]
    widths, left = [0.0] * len(needs), _WIDTH
    for done, at in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[at] = min(needs[at], left / (len(needs) - done))
        left -= widths[at]
    return [width + left / len(widths) for width in widths]
