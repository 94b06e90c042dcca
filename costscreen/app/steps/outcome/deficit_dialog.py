"""Make a deficit from chosen answers, grades or a threshold, in one column or any of several."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QTabWidget, QWidget

from costscreen.app.widgets import (
    EditableTable,
    FormDialog,
    Label,
    Picker,
    TableColumn,
    TextField,
    button,
    column,
    form,
    plain_caption,
    row,
    size_window,
)
from costscreen.cohort.index import Deficit, Sign
from costscreen.common.errors import InputError
from costscreen.common.phrases import number_text
from costscreen.records.column import Column
from costscreen.records.records import Records
from costscreen.study.edits.index import (
    can_show_deficit,
    evenly,
    scores_of,
    sign_scoring,
    stands_alone,
)
from costscreen.study.edits.plan import typed_number


class DeficitDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        records: Records,
        name: str,
        signs: Sequence[Sign],
        on_confirm: Callable[[Deficit], object],
    ) -> None:
        super().__init__(
            parent,
            "When is this deficit present?",
            "A deficit scores from 0 to 1. With several columns it is present if any of them "
            "shows it, and counts once.",
            "Count this deficit",
        )
        self._records, self._on_confirm = records, on_confirm
        self.name = TextField(
            "Name of the deficit", hint="For example, Needs help with daily living"
        )
        self.name.setText(name)
        self.rules: list[AnswerScores | Threshold] = []
        self.tabs = QTabWidget()
        self.another = Picker("Add another column", lambda name: self._add(Sign(name)))
        self.another.setPlaceholderText("Or another column…")
        self._remove_button = button("Remove this column", self._remove, "link")
        for sign in signs:
            self._add(sign)
        self.tabs.setCurrentIndex(0)
        self.lay_out(
            form(("Name", self.name)),
            (self.tabs, 1),
            row((self.another, 1), None, self._remove_button),
        )
        size_window(self, 600, 500)

    def apply(self) -> None:
        signs, name = tuple(rule.sign() for rule in self.rules), self.name.text().strip()
        if not name:
            raise InputError("Give the deficit a name.")
        self._on_confirm(Deficit(name, signs))

    def _add(self, sign: Sign) -> None:
        shown = self._records.column(sign.column)
        if shown.levels:
            self.rules.append(AnswerScores(shown, sign, self.banner.show_error))
        else:
            self.rules.append(Threshold(sign, stands_alone(self._records, shown.name)))
        self.rules[-1].setContentsMargins(0, 10, 0, 0)
        self.tabs.setCurrentIndex(self.tabs.addTab(self.rules[-1], plain_caption(shown.title[:40])))
        self._offer_columns()

    def _remove(self) -> None:
        at = self.tabs.currentIndex()
        self.tabs.removeTab(at)
        self.rules.pop(at).deleteLater()
        self._offer_columns()

    def _offer_columns(self) -> None:
        usable = filter(can_show_deficit, self._records.columns)
        self.another.offer([(each.title, each.name) for each in usable], None)
        self._remove_button.setVisible(len(self.rules) > 1)


class AnswerScores(QWidget):
    def __init__(self, shown: Column, sign: Sign, on_error: Callable[[str], object]) -> None:
        super().__init__()
        self._column, self._on_error = shown, on_error
        self._scores = scores_of(shown, sign)
        self.grid: EditableTable[int] = EditableTable(
            "Answers",
            [
                TableColumn(
                    "Answer",
                    lambda at: shown.levels[at],
                    ticked=lambda at: self._scores[at] > 0,
                    tick=self._tick,
                ),
                TableColumn(
                    "Score", lambda at: f"{self._scores[at]:.2g}", 8, True, self._type_score
                ),
            ],
            key=lambda at: at,
        )
        self.grid.show_rows(range(len(shown.levels)))
        hint = Label("Tick the answers that count, or type a part score such as 0.5.", "muted")
        grade = button("Grade evenly", self._grade, "link")
        grade.setEnabled(shown.kind == "ordered")
        in_full = button("Count in full", self._count_in_full, "link")
        self.setLayout(column(hint, (self.grid, 1), row(None, in_full, grade)))

    def sign(self) -> Sign:
        return sign_scoring(self._column, self._scores)

    def _score(self, places: Sequence[int], score: float) -> None:
        for at in places:
            self._scores[at] = score
        self.grid.show_rows(self.grid.rows)

    def _tick(self, places: Sequence[int], ticked: bool) -> None:
        # Choosing answers ends an even grading: what stays ticked then counts in full.
        if self._scores == evenly(self._column):
            self._count_in_full()
        self._score(places, float(ticked))

    def _count_in_full(self) -> None:
        self._score([at for at, score in enumerate(self._scores) if score], 1.0)

    def _type_score(self, places: list[int], text: str) -> None:
        try:
            score = typed_number(text, "Score") or 0.0
            if not 0 <= score <= 1:
                raise InputError(f'"{text}" is not a score. Give one from 0 to 1.')
        except InputError as error:
            self._on_error(str(error))
        else:
            self._on_error("")
            self._score(places, score)

    def _grade(self) -> None:
        self._scores = evenly(self._column)
        self.grid.show_rows(self.grid.rows)


class Threshold(QWidget):
    def __init__(self, sign: Sign, optional: bool) -> None:
        super().__init__()
        self._name, self._optional = sign.column, optional
        self.at_least, self.below = TextField("At least"), TextField("Below")
        for field, end in ((self.at_least, sign.at_least), (self.below, sign.below)):
            field.setText("" if end is None else number_text(end))
        hint = 'Give both for "outside the normal range". ' + (
            "With neither, the number itself is the score."
            if optional
            else "To grade a rating, make it an ordered column in the Records step."
        )
        limits = form(("Present when at least", self.at_least), ("Or when below", self.below))
        self.setLayout(column(limits, Label(hint, "muted", wrap=True), None))

    def sign(self) -> Sign:
        at_least = typed_number(self.at_least.text(), "At least")
        below = typed_number(self.below.text(), "Below")
        if at_least is None and below is None and not self._optional:
            raise InputError(f'Give the threshold at which "{self._name}" shows the deficit.')
        if at_least is not None and below is not None and below >= at_least:
            raise InputError('Everyone would have this deficit. Make "below" the smaller number.')
        return Sign(self._name, at_least=at_least, below=below)
