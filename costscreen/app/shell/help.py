"""The manual, read from the pages that come with the application."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from costscreen.app.widgets import row, size_window
from costscreen.common.files import resource_path

# The order of the work. Other pages follow by name, and the benchmarks come last.
_FIRST = (
    "tutorial",
    "glossary",
    "importing",
    "deficits",
    "outcome",
    "costs",
    "methods",
    "card",
    "results",
    "validation",
    "workbook",
    "screening",
    "studies",
    "privacy",
)
_MARGIN = 22


def manual_pages() -> list[Path]:
    """An installed copy has them among its resources; a checkout has them beside those."""
    bundled = resource_path("docs")
    folder = (bundled if bundled.is_dir() else resource_path().parent / "docs").resolve()

    def place(page: Path) -> tuple[object, ...]:
        """A folder's pages follow the page of the same name, or else their README."""
        topic, *rest = page.relative_to(folder).with_suffix("").parts
        return topic == "benchmarks", (*_FIRST, topic).index(topic), topic, rest != ["README"], rest

    return sorted(folder.rglob("*.md"), key=place)


class HelpWindow(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("costscreen manual")
        self.pages = manual_pages()
        self.contents = QListWidget()
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(250)
        self.contents.setSpacing(3)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([_title(page) for page in self.pages])
        self.contents.currentRowChanged.connect(lambda at: self._show(self.pages[at]))
        self.text = QTextBrowser()
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.text.setPlaceholderText("This copy of costscreen came without its manual.")
        self.setLayout(row(self.contents, (self.text, 1), spacing=0))
        size_window(self, 1060, 660)

    def open_at(self, topic: str) -> None:
        stems = [page.stem for page in self.pages]
        self.show()
        self.contents.setCurrentRow(stems.index(topic) if topic in stems else 0)
        self.raise_()
        self.activateWindow()

    def _follow(self, link: QUrl) -> None:
        """Only to other pages of the manual: nothing here reaches the network."""
        page = Path(self.text.source().resolved(link).toLocalFile())
        if page not in self.pages:
            return
        self.contents.setCurrentRow(self.pages.index(page))
        document = self.text.document()
        for block in _blocks(document):
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment():
                top = document.documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))

    def _show(self, page: Path) -> None:
        self.text.setSource(QUrl.fromLocalFile(page), QTextDocument.ResourceType.MarkdownResource)
        document = self.text.document()
        document.setDocumentMargin(_MARGIN)
        # Qt sets Markdown tight, and takes no style sheet for it.
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _tidy(frame)
        for block in _blocks(document):
            if (look := block.blockFormat()).headingLevel() and block.position():
                look.setTopMargin(18)
                look.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(look)
            self._fit_picture(block, page)

    def _fit_picture(self, block: QTextBlock, page: Path) -> None:
        """Qt would show it at full size, or shrink it coarsely."""
        document, ratio = self.text.document(), self.devicePixelRatioF()
        width = round(ratio * (self.text.width() - 3 * _MARGIN))
        for span in block.textFormats():
            if name := span.format.toImageFormat().name():
                smoothly = Qt.TransformationMode.SmoothTransformation
                picture = QImage(page.parent / name).scaledToWidth(width, smoothly)
                picture.setDevicePixelRatio(ratio)
                address = document.baseUrl().resolved(QUrl(name))
                document.addResource(QTextDocument.ResourceType.ImageResource, address, picture)
                document.markContentsDirty(block.position(), block.length())


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _title(page: Path) -> str:
    first = page.read_text(encoding="utf-8").partition("\n")[0]
    title = first.lstrip("# ").replace("`", "") if first.startswith("#") else page.stem
    nested = page.parent.name != "docs" and page.stem != "README"
    return f"     {title}" if nested else title


def _tidy(table: QTextTable) -> None:
    look = table.format()
    look.setCellPadding(5)
    look.setTopMargin(8)
    look.setBottomMargin(8)
    table.setFormat(look)
    # Qt merges an empty cell into the one before it.
    for line in range(table.rows()):
        for place in range(table.columns()):
            table.splitCell(line, place, 1, 1)
