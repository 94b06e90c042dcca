"""Put a card's name, questions, answers and next steps in the analyst's own words."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from costscreen.api import Chosen, Wording
from costscreen.app.session import Session
from costscreen.app.widgets import Label, Picker, clear, column, form, named, row, scrolling
from costscreen.common.errors import InputError
from costscreen.report.form_words import IF_NEGATIVE, IF_POSITIVE, title_of
from costscreen.screens.form import PaperSize, ScoredItem
from costscreen.screens.screen import ScreeningTest
from costscreen.study.edits.kept_tests import with_kept

_MOST_LETTERS = 300


class WordsField(QLineEdit):
    """It begins from the usual words, and tells of each key. Empty words stand for the usual."""

    def __init__(self, name: str, on_type: Callable[[str], object], usual: str = "") -> None:
        super().__init__(usual, placeholderText=usual, maxLength=_MOST_LETTERS)
        self._own = ""
        self.setAccessibleName(name)
        self.setCursorPosition(0)
        self.textEdited.connect(lambda _: on_type(self._typed))
        self.editingFinished.connect(self._tidy)

    def begin_from(self, usual: str) -> None:
        if usual != self.placeholderText():
            self.setPlaceholderText(usual)
            self._tidy()

    def put(self, own: str) -> None:
        """What is being typed is left as it is, spaces and all."""
        self._own = own
        if own != self._typed:
            self._tidy()

    @property
    def _typed(self) -> str:
        text = " ".join(self.text().split())
        return "" if text == self.placeholderText() else text

    def _tidy(self) -> None:
        self.setText(self._own or self.placeholderText())
        self.setCursorPosition(0)


class WordingFields(QWidget):
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name = WordsField("The test's name", self._rename)
        self.paper = Picker(
            "Paper size",
            lambda size: self._change("Change the paper", paper_size=size),
            named(get_args(PaperSize)),
        )
        self.if_positive = WordsField(
            "What to do on a referral",
            lambda text: self._change("Word the referral", if_positive=text),
            IF_POSITIVE,
        )
        self.if_negative = WordsField(
            "What to do otherwise",
            lambda text: self._change("Word what to do otherwise", if_negative=text),
            IF_NEGATIVE,
        )
        # By feature and usual answer. A question has no answer.
        self.texts: dict[tuple[str, str], WordsField] = {}
        self._items: tuple[ScoredItem, ...] = ()
        self._lines = column(spacing=4)
        top = form(
            ("Name", self.name),
            ("Paper", self.paper),
            ("If referred", self.if_positive),
            ("If not", self.if_negative),
        )
        hint = Label("Wording changes no result, so keep each answer's meaning.", "muted", True)
        content = column(top, hint, self._lines, None)
        content.setContentsMargins(0, 8, 4, 0)
        self.setLayout(column(scrolling(content)))

    def fill(self, chosen: Chosen) -> None:
        test, wording = chosen.choice.test, chosen.choice.test.wording
        if (items := card_lines(test)) != self._items:
            self._list(items)
        self.name.begin_from(title_of(replace(test, wording=Wording())))
        self.name.put(wording.name)
        self.paper.put(wording.paper_size)
        self.if_positive.put(wording.if_positive)
        self.if_negative.put(wording.if_negative)
        for key, field in self.texts.items():
            field.put(wording.of(*key))

    def _list(self, items: tuple[ScoredItem, ...]) -> None:
        self._items, self.texts = items, {}
        clear(self._lines)
        for number, item in enumerate(items, 1):
            self._lines.addSpacing(6)
            self._add_line(f"{number}.", item, "")
            for each in item.answers:
                self._add_line("", item, each.answer)
        for field, following in pairwise((self.if_negative, *self.texts.values())):
            self.setTabOrder(field, following)

    def _add_line(self, number: str, item: ScoredItem, answer: str) -> None:
        name = f"{item.title}: {answer}" if answer else item.title
        on_type = partial(self._word, item, answer)
        field = self.texts[item.feature, answer] = WordsField(name, on_type, answer or item.title)
        field.setProperty("role", "" if answer else "strong")
        margin = Label(number, "muted")
        margin.setFixedWidth(self.fontMetrics().horizontalAdvance("00." * (2 if answer else 1)))
        self._lines.addLayout(row(margin, (field, 1), spacing=4))

    def _word(self, item: ScoredItem, answer: str, text: str) -> None:
        wording = self._session.study.wording.with_text(item.feature, answer, text)
        self._edit(
            f"Word “{answer}” of “{item.title}”" if answer else f"Word “{item.title}”", wording
        )

    def _rename(self, name: str) -> None:
        session, chosen = self._session, self._session.chosen
        if chosen is None or session.study.kept_as(chosen.choice) is None:
            self._change("Name the test", name=name)
            return
        try:
            session.edit(
                "Rename the test", with_kept(session.study, chosen.choice, name), merge=True
            )
        except InputError as error:
            self.refused.emit(str(error))

    def _change(self, label: str, **changes: Any) -> None:
        self._edit(label, replace(self._session.study.wording, **changes))

    def _edit(self, label: str, wording: Wording) -> None:
        self._session.edit(label, replace(self._session.study, wording=wording), merge=True)


def card_lines(test: ScreeningTest) -> tuple[ScoredItem, ...]:
    """A card's items in order, in their usual words."""
    assert test.screen.printable is not None
    return test.screen.printable.form(test).items
