"""A resident's answers. The form grows as the test asks for more."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from costscreen.app.widgets import Label, Picker, button, clear, column, numbered, row, scrolling
from costscreen.common.errors import InputError
from costscreen.common.phrases import number_text
from costscreen.common.types import Flags, Floats
from costscreen.records.coding import code_answer
from costscreen.records.column import Column
from costscreen.screens.wording import answers_offered, unknown_word

_EDITOR_WIDTH = 170


def answer_text(feature: Column, value: float) -> str:
    if np.isnan(value):
        return unknown_word(feature)
    return answers_offered(feature).get(value) or number_text(value)


class AnswerRow(QWidget):
    """`value` is coded, NaN if the answer is unobtainable, and None if there is none yet."""

    edited = Signal()

    def __init__(self, feature: Column) -> None:
        super().__init__()
        self.setProperty("role", "clear")
        self.value: float | None = None
        self._feature = feature
        self._mark, self._title = Label(role="strong"), Label(feature.title, wrap=True)
        self._mark.setFixedWidth(self.fontMetrics().height())
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self.vouch = button("It is real: use it", self._vouch, "link")
        self.vouch.hide()
        self._values = [None, *answers_offered(feature), np.nan]
        self._texts = ["", *answers_offered(feature).values(), unknown_word(feature)]
        # Where a number is typed.
        self._line = None if feature.levels else QLineEdit()
        self.editor: Picker | QLineEdit
        if self._line is None or feature.blank_answer:
            self.editor = Picker(feature.title, self._chosen, numbered(self._texts))
            self.editor.setCurrentIndex(0)
            if self._line is not None:
                self.editor.setLineEdit(self._line)
        else:
            self.editor = self._line
        if self._line is not None:
            other = "a choice" if feature.blank_answer else unknown_word(feature)
            self._line.setPlaceholderText(f"Number or {other}")
            self._line.editingFinished.connect(self._typed)
        self.editor.setFixedWidth(_EDITOR_WIDTH)
        self._title.setMinimumWidth(60)
        self.editor.setAccessibleName(feature.title)
        self.setLayout(
            column(
                row(self._mark, (self._title, 1), self.editor),
                self.problem,
                row(None, self.vouch),
                spacing=2,
            )
        )

    def set_value(self, value: float | None) -> None:
        self.value = value
        self.problem.hide()
        self.vouch.hide()
        text = "" if value is None else answer_text(self._feature, value)
        if isinstance(self.editor, Picker):
            self.editor.setCurrentIndex(self._texts.index(text) if text in self._texts else -1)
        if self._line is not None:
            self._line.setText(text)

    def set_state(self, wanted: bool, used: bool) -> None:
        self._mark.setText("▸" if wanted else "")
        self._title.set_role("strong" if wanted else "" if used else "muted")

    def _chosen(self, index: int) -> None:
        self.set_value(self._values[index])
        self.edited.emit()

    def _typed(self) -> None:
        assert self._line is not None
        text = self._line.text().strip()
        try:
            self.set_value(code_answer(self._feature, text) if text else None)
        except InputError as error:
            self.value = None
            self.problem.setText(str(error))
            self.problem.show()
            self.vouch.setVisible(self._extreme() is not None)
        self.edited.emit()

    def _extreme(self) -> float | None:
        """The typed number, if only its distance from the design's numbers is against it."""
        assert self._line is not None
        with suppress(InputError):
            return code_answer(replace(self._feature, seen=None), self._line.text())
        return None

    def _vouch(self) -> None:
        if (number := self._extreme()) is not None:
            self._feature = replace(self._feature, real_codes=(*self._feature.real_codes, number))
        self._typed()


class AnswerForm(QWidget):
    edited = Signal()

    def __init__(self, tab_after: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "clear")
        self._tab_after, self._answering = tab_after, False
        self.edited.connect(self._note_edit)
        self.rows: dict[int, AnswerRow] = {}
        self._features: Sequence[Column] = ()
        self._order: list[int] = []
        self._list = column(spacing=4)
        content = column(self._list, None)
        content.setContentsMargins(0, 0, 8, 0)
        self._area = scrolling(content)
        self.setLayout(column(self._area))

    def set_features(self, features: Sequence[Column]) -> None:
        """An empty form. A row is made when it is first needed."""
        clear(self._list)
        self._features, self.rows, self._order = features, {}, []

    def answers(self) -> tuple[Floats, Flags]:
        """The coded values, and which features have no answer yet."""
        values, unanswered = (
            np.full(len(self._features), np.nan),
            np.ones(len(self._features), bool),
        )
        for feature, each in self.rows.items():
            if each.value is not None:
                values[feature], unanswered[feature] = each.value, False
        return values, unanswered

    def fill(self, values: Floats, unanswered: Flags, order: Sequence[int]) -> None:
        self.set_features(self._features)
        for feature in dict.fromkeys([*order, *np.flatnonzero(~unanswered).tolist()]):
            if not unanswered[feature]:
                self._row(feature).set_value(float(values[feature]))
        self._order = list(self.rows)

    def arrange(self, used: Sequence[int], wanted: Sequence[int], others: Sequence[int]) -> None:
        """Show these and whatever has an answer. A row on show keeps its place."""
        answered = [feature for feature, each in self.rows.items() if each.value is not None]
        mistyped = [feature for feature, each in self.rows.items() if not each.problem.isHidden()]
        needed = dict.fromkeys([*used, *wanted, *answered, *mistyped, *others])
        new = [feature for feature in needed if feature not in self._order]
        self._order = [feature for feature in self._order if feature in needed] + new
        for feature in new:
            self._list.removeWidget(self._row(feature))
            self._list.addWidget(self.rows[feature])
        for feature, each in self.rows.items():
            each.setVisible(feature in needed)
            each.set_state(feature in wanted and each.value is None, feature in (*used, *wanted))
        for first, second in pairwise(
            [self._tab_after, *(self.rows[f].editor for f in self._order)]
        ):
            self.setTabOrder(first, second)
        if open_rows := [f for f in self._order if f in wanted and self.rows[f].value is None]:
            self._scroll_to(open_rows[0])
            # Tab from the last answer leaves the form before the next question is on it.
            left = not self.isAncestorOf(self.window().focusWidget())
            if self._answering and left and open_rows[0] in new:
                self.rows[open_rows[0]].editor.setFocus()
        self._answering = False

    def go_to(self, feature: int) -> None:
        """Put the cursor in a feature's row, whether or not the test has asked for it."""
        if feature not in self._order:
            self._order.append(feature)
            self._list.removeWidget(self._row(feature))
            self._list.addWidget(self.rows[feature])
            self.rows[feature].show()
        self.rows[feature].editor.setFocus()
        self._scroll_to(feature)

    def _note_edit(self) -> None:
        self._answering = True

    def _scroll_to(self, feature: int) -> None:
        # A new row has no place until the layout has run.
        wanted = self.rows[feature]
        QTimer.singleShot(20, wanted, lambda: self._area.ensureWidgetVisible(wanted, 0, 40))

    def _row(self, feature: int) -> AnswerRow:
        if feature not in self.rows:
            self.rows[feature] = made = AnswerRow(self._features[feature])
            made.edited.connect(self.edited)
            made.hide()
            self._list.addWidget(made)
        return self.rows[feature]
