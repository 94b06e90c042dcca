"""The Form tab: the card as it will print, with its wording and small edits beside it."""

import threading
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from costscreen.api import Chosen, export_form, form_bytes, form_warning
from costscreen.app import dialogs
from costscreen.app.jobs import Follower, Runner
from costscreen.app.pdf_pages import PagePicture, PagesView, draw_pages, print_pages
from costscreen.app.session import Session
from costscreen.app.steps.step import Panel
from costscreen.app.steps.test.card_items import CardItems
from costscreen.app.steps.test.wording import WordingFields
from costscreen.app.widgets import (
    Card,
    Label,
    Placeholder,
    button,
    column,
    plain_tip,
    row,
    scrolling,
)
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress

_ONE_AT_A_TIME = threading.Lock()
_NO_FORM = (
    "Only a card has a one-page form",
    "This test's form and calculator are in its workbook. The Rule tab says how it decides.",
)


class FormPanel(Panel):
    title = "Form"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen: Chosen | None = None
        self._drawing, self._writing = Follower(self), Runner(self)
        self.view, self.empty = PagesView("The form, as it will print"), Placeholder()
        self.wording, self.items = WordingFields(session), CardItems(session)
        self.print = button("Print…", self.print_form)
        self.save = button("Save form…", self._save)
        self.note = Label(wrap=True)
        self.note.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.sides = QTabWidget()
        self.sides.addTab(self.wording, "Wording")
        self.sides.addTab(self.items, "Edit the card")
        side = Card("", (self.sides, 1), row(self.print, self.save, (self.note, 1)))
        side.body.setContentsMargins(12, 4, 12, 8)
        side.setFixedWidth(max(420, 26 * self.fontMetrics().height()))
        page = scrolling(column(self.view))
        # If it came and went, it would change the page's width, and so its height.
        page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._card, self._pages = QWidget(), QStackedWidget()
        self._card.setLayout(row((page, 1), side))
        self._pages.addWidget(self._card)
        self._pages.addWidget(self.empty)
        self.setLayout(column(self._pages))
        self.empty.say(*_NO_FORM)
        self.view.installEventFilter(self)
        self.wording.refused.connect(partial(self._say, "error"))

    def fill(self, chosen: Chosen) -> None:
        is_card = chosen.choice.curve.of_cards
        self._chosen = chosen if is_card else None
        self._pages.setCurrentWidget(self._card if is_card else self.empty)
        self._say("", "")
        if is_card:
            self.wording.fill(chosen)
            self.items.fill(chosen)
            self._draw()
        else:
            self._drawing.forget()
            self.view.show_pages(())

    def hideEvent(self, event: QEvent) -> None:
        # Another card may be chosen meanwhile, and this one must not show even for a moment.
        self._drawing.forget()
        self.view.show_pages(())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Resize, kinds.Show, kinds.DevicePixelRatioChange):
            self._draw()
        return False

    def print_form(self) -> None:
        chosen = self._chosen
        if chosen is None or chosen is not self.session.chosen or self._writing.busy:
            return

        def send(pages: list[PagePicture]) -> None:
            if printer := dialogs.printer_to_use(self, chosen.words.title, pages[0].paper):
                try:
                    print_pages(pages, printer)
                except InputError as error:
                    self._say("error", str(error))
                else:
                    self._say("good", "Sent to the printer.")

        self._writing.start(partial(_pictures, chosen, None), send, partial(self._say, "error"))

    def _save(self) -> None:
        chosen, refuse = self._chosen, partial(self._say, "error")
        if chosen is None or chosen is not self.session.chosen or self._writing.busy:
            return
        sources, kinds = self.session.study.source_paths, "PDF form (*.pdf)"
        if path := dialogs.output_file(self, "Save the form", "form.pdf", kinds, refuse, sources):
            self._writing.start(
                lambda progress: export_form(chosen.run, chosen.choice, path, sources),
                lambda _: self._say("good", f"Saved {path.name}."),
                refuse,
            )

    def _draw(self) -> None:
        chosen, across = self._chosen, self.view.pixels_across
        if chosen is not None and chosen is self.session.chosen and self.view.isVisible():
            work = partial(_preview, chosen, across)
            self._drawing.follow((chosen, across), work, self._show, self._show_fault)

    def _show(self, preview: tuple[list[PagePicture], str]) -> None:
        pages, warning = preview
        self.view.show_pages(pages)
        if warning:
            self._say("warning", warning)

    def _show_fault(self, why: str) -> None:
        self.view.show_pages(())
        self._say("error", why)

    def _say(self, role: str, text: str) -> None:
        self.note.set_role(role)
        self.note.setText(text)
        self.note.setToolTip(plain_tip(text))


def _preview(chosen: Chosen, across: int, progress: Progress) -> tuple[list[PagePicture], str]:
    pages = _pictures(chosen, across, progress)
    return pages, form_warning(chosen.run, chosen.choice, len(pages))


def _pictures(chosen: Chosen, pixels_across: int | None, progress: Progress) -> list[PagePicture]:
    # Each key that is typed starts one of these, and cancels those before it.
    with _ONE_AT_A_TIME:
        progress(0)
        return draw_pages(form_bytes(chosen.run, chosen.choice), pixels_across, progress)
