"""An outcome that is a column of the records, and the answers that count as positive."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from costscreen.app.jobs import Follower
from costscreen.app.session import Session
from costscreen.app.widgets import Card, EditableTable, Label, TableColumn, column, row
from costscreen.cohort.outcome import (
    MOST_CLASSES,
    Outcome,
    answers_of,
    label_by_column,
    outcome_classes,
)
from costscreen.common.errors import InputError
from costscreen.common.words import find_answers, fold
from costscreen.records.column import Column
from costscreen.records.records import Records
from costscreen.study.edits.index import with_outcome

_Answer = tuple[str, int]


@dataclass(frozen=True)
class AnswerFigures:
    # (answer, rows)
    answers: tuple[tuple[str, int], ...] = ()
    # The "yes" of a plain yes/no column, which is positive unless the analyst says otherwise.
    evident: tuple[str, ...] = ()


class ColumnTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._records: Records | None = None
        self._figures = AnswerFigures()
        self.figures = Follower(self)
        self.columns: EditableTable[Column] = EditableTable(
            "Outcome columns",
            [
                TableColumn(
                    "Column", lambda c: c.title, ticked=self._is_outcome, tick=self._choose
                ),
                TableColumn("Answers", lambda c: " · ".join(c.levels[:12]) or "numbers"),
            ],
            key=lambda c: c.name,
        )
        self.columns.setSelectionMode(EditableTable.SelectionMode.SingleSelection)
        self.answers: EditableTable[_Answer] = EditableTable(
            "Positive answers",
            [
                TableColumn(
                    "Answer",
                    lambda a: a[0],
                    ticked=lambda a: a[0] in self._positive,
                    tick=self._tick,
                ),
                TableColumn("Rows", lambda a: f"{a[1]:,}", 9, numeric=True),
            ],
            key=lambda answer: answer[0],
        )
        self._hint = Label(role="muted", wrap=True)
        hint = Label("Tick the column that holds the outcome.", "muted")
        left = column(row(self.columns.search, hint, None), (self.columns, 1))
        right = Card("Answers that the test should find", self._hint, (self.answers, 1))
        self.setLayout(row((left, 3), (right, 2), spacing=12))

    @property
    def needs_answers(self) -> bool:
        """Whether the only thing amiss is that no answer has been ticked yet."""
        return self._outcome is not None and len(self._figures.answers) > 1 and not self._positive

    def refresh(self) -> None:
        records, outcome = self._session.records, self._outcome
        assert records is not None
        if records is not self._records:
            self._records = records
            self.columns.show_rows(_possible_outcomes(records))
        self.columns.viewport().update()
        self.answers.viewport().update()
        if outcome is None:
            self.figures.forget()
            self._show(AnswerFigures(), "They appear once you have ticked a column.")
        else:
            self.figures.follow(
                (records, outcome.column),
                lambda progress: answer_figures(records, outcome.column),
                self._found,
                lambda message: self._show(AnswerFigures(), ""),
            )

    @property
    def _outcome(self) -> Outcome | None:
        return self._session.inputs.question.outcome

    @property
    def _positive(self) -> list[str]:
        answers, outcome = [answer for answer, _ in self._figures.answers], self._outcome
        typed = (outcome.positive if outcome else ()) or self._figures.evident
        return [answers[at] for at in find_answers(answers, typed) if at is not None]

    def _found(self, figures: AnswerFigures) -> None:
        self._show(figures, "Tick those that are positive. People with a blank are left out.")
        self._session.changed.emit()

    def _show(self, figures: AnswerFigures, hint: str) -> None:
        self._figures = figures
        self._hint.setText(hint)
        self.answers.show_rows(figures.answers)

    def _is_outcome(self, shown: Column) -> bool:
        return self._outcome is not None and fold(self._outcome.column) == fold(shown.name)

    def _choose(self, chosen: list[Column], ticked: bool) -> None:
        self._show(AnswerFigures(), "")
        outcome = Outcome(chosen[0].name) if ticked else None
        self._session.edit("Choose the outcome", with_outcome(self._session.study, outcome))

    def _tick(self, chosen: list[_Answer], ticked: bool) -> None:
        assert self._outcome is not None
        answers, names = [answer for answer, _ in self._figures.answers], {a[0] for a in chosen}
        # Of two answers exactly one is positive, so a change to either swaps them.
        others = set(self._positive) if len(answers) > 2 else set() if ticked else set(answers)
        wanted = others | names if ticked else others - names
        outcome = Outcome(self._outcome.column, tuple(a for a in answers if a in wanted))
        self._session.edit_question("Choose the positive answers", outcome=outcome)


def answer_figures(records: Records, name: str) -> AnswerFigures:
    classes = outcome_classes(records, name)
    answers, codes = answers_of(records.column(name), records.values(name))
    rows = dict(zip(answers, np.bincount(codes[codes >= 0]).tolist(), strict=False))
    evident: tuple[str, ...] = ()
    with suppress(InputError):
        target, _ = label_by_column(records, Outcome(name))
        evident = (target.classes[target.positive.index(True)],)
    return AnswerFigures(tuple((answer, rows[answer]) for answer in classes), evident)


def _possible_outcomes(records: Records) -> list[Column]:
    # A number may have several spellings, and the column some codes for a blank.
    return [
        coded.column
        for coded in records.coded_columns
        if 2 <= len(coded.column.levels) <= MOST_CLASSES
        or (coded.column.kind == "number" and len(coded.coded) <= 2 * MOST_CLASSES)
    ]
