"""A PDF's pages as pictures: drawn on any thread, then shown or printed."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from costscreen.app.theme import colours
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress

# pdfium is not thread-safe, even for different documents.
_PDFIUM = threading.Lock()
_PDF_UNITS_AN_INCH = 72
_PRINT_DOTS_AN_INCH = 600
_GAP = 10


@dataclass(frozen=True, eq=False)
class PagePicture:
    image: QImage
    # In 72nds of an inch.
    size: QSizeF

    @property
    def paper(self) -> QPageSize:
        return QPageSize(self.size, QPageSize.Unit.Point)


def draw_pages(pdf: bytes, pixels_across: int | None, progress: Progress) -> list[PagePicture]:
    """With no width given, they are fine enough to print."""
    import pypdfium2

    pictures = []
    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for at, page in enumerate(document):
            progress(at / len(document))
            size = QSizeF(*page.get_size())
            scale = _PRINT_DOTS_AN_INCH / _PDF_UNITS_AN_INCH
            if pixels_across:
                # pdfium rounds up, and one pixel too many would blur the page.
                scale = (pixels_across - 0.01) / size.width()
            bitmap = page.render(scale=scale, rev_byteorder=True, prefer_bgrx=True)
            shape = (bitmap.width, bitmap.height, bitmap.stride)
            image = QImage(bitmap.buffer, *shape, QImage.Format.Format_RGBX8888).copy()
            # Left to the garbage collector, it would be freed outside the lock.
            bitmap.close()
            pictures.append(PagePicture(image, size))
    return pictures


def print_pages(pages: Sequence[PagePicture], printer: QPagedPaintDevice) -> None:
    """At true size, on a printer that is set to draw from the paper's corner."""
    painter = QPainter()
    if not painter.begin(printer):
        raise InputError("The printer could not be started. Save the form, and print the file.")
    dots = printer.logicalDpiX() / _PDF_UNITS_AN_INCH
    for at, page in enumerate(pages):
        if at:
            printer.newPage()
        painter.drawImage(QRectF(QPointF(), page.size * dots), page.image)
    painter.end()


class PagesView(QWidget):
    """Pages one under another, as wide as it is. Put it in a scrolling area."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.pages: Sequence[PagePicture] = ()
        self.setAccessibleName(name)

    @property
    def pixels_across(self) -> int:
        return round(self.width() * self.devicePixelRatioF())

    def show_pages(self, pages: Sequence[PagePicture]) -> None:
        self.pages = pages
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().outline))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for page, place in zip(self.pages, self._places(), strict=True):
                stretched = page.image.width() != self.pixels_across
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, stretched)
                painter.drawImage(place, page.image)
                painter.drawRect(place.adjusted(0, 0, -1, -1))

    def _places(self) -> list[QRectF]:
        places, top = [], 0
        for page in self.pages:
            height = self.width() * page.image.height() / page.image.width()
            places.append(QRectF(0, top, self.width(), height))
            top += round(height) + _GAP
        return places

    def _fit(self) -> None:
        self.setMinimumHeight(round(self._places()[-1].bottom()) if self.pages else 0)
