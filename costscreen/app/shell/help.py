"""The manual, read from the pages that come with the application."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from costscreen.app.widgets import row
from costscreen.common.resources import resource_path

# The order of the work. Other pages follow by name.
_FIRST = ("tutorial", "importing", "outcome", "costs", "methods", "results", "workbook", "studies")


def manual_pages() -> list[Path]:
    """An installed copy has them among its resources; a checkout has them beside those."""
    bundled = resource_path("docs")
    pages = (bundled if bundled.is_dir() else resource_path().parent / "docs").glob("*.md")
    return sorted(pages, key=lambda page: ((*_FIRST, page.stem).index(page.stem), page.stem))


class HelpWindow(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("costscreen manual")
        self.pages = manual_pages()
        self.contents = QListWidget()
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(220)
        self.contents.setSpacing(3)
        self.contents.setWordWrap(True)
        self.contents.addItems([_title(page) for page in self.pages])
        self.contents.currentRowChanged.connect(lambda at: self._show(self.pages[at]))
        self.text = QTextBrowser()
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.text.setPlaceholderText("This copy of costscreen came without its manual.")
        self.setLayout(row(self.contents, (self.text, 1), spacing=0))
        self.resize(1040, 660)

    def open_at(self, topic: str) -> None:
        stems = [page.stem for page in self.pages]
        self.contents.setCurrentRow(stems.index(topic) if topic in stems else 0)
        self.show()
        self.raise_()
        self.activateWindow()

    def _follow(self, link: QUrl) -> None:
        """Only to other pages of the manual: nothing here reaches the network."""
        page = Path(self.text.source().resolved(link).toLocalFile())
        if page in self.pages:
            self.contents.setCurrentRow(self.pages.index(page))
        if page.suffix == ".md" and link.isRelative() and not link.host() and page.is_file():
            self._show(page)

    def _show(self, page: Path) -> None:
        self.text.setSource(QUrl.fromLocalFile(page), QTextDocument.ResourceType.MarkdownResource)
        document = self.text.document()
        document.setDocumentMargin(22)
        # Qt sets Markdown tight, and takes no style sheet for it.
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _tidy(frame)
        for number in range(1, document.blockCount()):
            block = document.findBlockByNumber(number)
            if (look := block.blockFormat()).headingLevel():
                look.setTopMargin(18)
                look.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(look)


def _title(page: Path) -> str:
    first = page.read_text(encoding="utf-8").partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") else page.stem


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
