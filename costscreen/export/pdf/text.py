"""Type for the report: fonts that show users' headings, and text that stays text."""

import io
import threading
from functools import cache
from itertools import groupby
from typing import Any
from xml.sax.saxutils import escape

import pymupdf_fonts
from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from costscreen.common.spreadsheets import printable
from costscreen.export.workbook.styles import INK

# FiraGO covers Latin, Greek, Cyrillic and more. PDF readers bring their own East Asian fonts.
REGULAR, BOLD = "figo", "figbo"
_EAST_ASIAN = (
    ("gb2312", "STSong-Light"),
    ("shift_jis", "HeiseiKakuGo-W5"),
    ("euc_kr", "HYGothic-Medium"),
    ("gbk", "STSong-Light"),
)
# reportlab's fonts are shared by all documents.
one_at_a_time = threading.Lock()


def colour(code: str) -> HexColor:
    return HexColor(f"#{code}")


@cache
def load_fonts() -> frozenset[int]:
    """Returns the characters that the main font has."""
    fonts = [TTFont(name, io.BytesIO(pymupdf_fonts.myfont(name))) for name in (REGULAR, BOLD)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(fonts[0].face.charToGlyph)


def _east_asian_font(letters: str) -> str | None:
    """The one that has most of the letters, so that a word is in a single style."""
    encoding, name = max(_EAST_ASIAN, key=lambda each: len(letters.encode(each[0], "ignore")))
    if not letters.encode(encoding, "ignore"):
        return None
    if name not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name


def runs(text: str, font: str) -> list[tuple[str, str]]:
    """(font, text) for each stretch of one script."""
    text = " ".join(printable(text).split())
    if text.isascii():
        return [(font, text)]
    stretches = groupby(text, lambda letter: ord(letter) in load_fonts())
    parts = ((known, "".join(letters)) for known, letters in stretches)
    return [(font if known else _east_asian_font(part) or font, part) for known, part in parts]


def width_of(text: str, size: float, font: str = REGULAR) -> float:
    return sum(pdfmetrics.stringWidth(part, own, size) for own, part in runs(text, font))


def style(size: float, font: str = REGULAR, ink: str = INK, **more: Any) -> ParagraphStyle:
    look = {"fontName": font, "fontSize": size, "leading": 1.35 * size, "textColor": colour(ink)}
    return ParagraphStyle("", **look, **more)


def paragraph(text: str, look: ParagraphStyle) -> Paragraph:
    parts = (
        escape(part) if font == look.fontName else f'<font name="{font}">{escape(part)}</font>'
        for font, part in runs(text, look.fontName)
    )
    return Paragraph("".join(parts), look)
