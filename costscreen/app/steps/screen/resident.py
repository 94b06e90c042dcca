"""One resident: answers on the left, and on the right where the test stands."""

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from costscreen.api import Consultation, Explanation, Screened, consult
from costscreen.app.jobs import Runner
from costscreen.app.steps.screen.form import AnswerForm, answer_text
from costscreen.app.steps.screen.risk_charts import ContributionsPlot, RiskGauge
from costscreen.app.widgets import (
    Banner,
    Card,
    Label,
    RowsModel,
    TableView,
    button,
    column,
    row,
    shortened,
)
from costscreen.common.phrases import amount, capitalised, counted, percent
from costscreen.records.column import Column
from costscreen.report.display import UNLIKE_ANYONE, resident_standing
from costscreen.screens import Result, ScreeningTest
from costscreen.screens.wording import result_words

_NAMED_NEXT = 3
_NO_RISK = "\u2013"
_NEW = "New resident"


class ResidentPage(QWidget):
    """Nothing typed here is kept: it is a resident's record."""

    pick_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "clear")
        self.consultation: Consultation | None = None
        self.chart: ContributionsPlot | None = None
        self.runner = Runner(self)
        self._test: ScreeningTest | None = None
        clear = button("Clear", self.clear, "link")
        self.form = AnswerForm(clear)
        self.form.edited.connect(self._consult)
        self.show_all = QCheckBox("Show items that have not been asked for")
        self.show_all.toggled.connect(self._arrange)
        self._answers = Card(_NEW, (self.form, 1), self.show_all)
        self._answers.top.addWidget(button("Pick a resident…", self.pick_wanted.emit, "link"))
        self._answers.top.addWidget(clear)

        self.risk, self.headline = Label(role="display"), Label(role="heading", wrap=True)
        self.detail, self._gauge, self.warning = Label(wrap=True), RiskGauge(), Banner()
        self._risk_caption = Label(role="muted")
        words = column(None, self.headline, self.detail, None, spacing=2)
        figure = column(self.risk, self._risk_caption, spacing=0)
        standing = Card("", row(figure, (words, 1), spacing=22), self._gauge, self.warning)

        self.ranked = RowsModel(self)
        self.ranking = TableView(self.ranked, "Missing features, best value first")
        self.ranking.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.ranking.activated.connect(self._answer_ranked)
        self._ranking_card = Card("Missing features, best value first", self.ranking)
        self._ranking_card.top.addWidget(Label("Double-click one to answer it", "muted"))
        self._chart_card = Card("What moved the risk")
        self.rounds = RowsModel(self)
        self._rounds_table = TableView(self.rounds, "The path so far")
        self._rounds_card = Card("The path so far", self._rounds_table)
        cards = (self._ranking_card, 4), (self._chart_card, 5), (self._rounds_card, 1)
        self.setLayout(row((self._answers, 9), (column(standing, *cards), 11), spacing=10))

    def set_test(self, test: ScreeningTest) -> None:
        """Answers are kept when the new test has the same features."""
        if self._test is None or self._test.features != test.features:
            self.form.set_features(test.features)
            self._answers.title.setText(_NEW)
        self._test, self.consultation = test, None
        explains = test.screen.advising is not None
        self._ranking_card.setVisible(explains)
        self._chart_card.setVisible(explains)
        self._rounds_card.setVisible(not explains)
        self._show_nothing("Working…")
        self._consult()

    def clear(self) -> None:
        if self._test is not None:
            self.form.set_features(self._test.features)
            self._answers.title.setText(_NEW)
            self._consult()

    def show_resident(self, screened: Screened, person: int, name: str) -> None:
        asked = screened.results.asked_in_order(person)
        unanswered = screened.unanswered[person] | screened.unreadable[person]
        every = np.arange(len(unanswered))
        # iCARE uses every answer on the form, so it is given only those behind the list's result.
        uses_all = screened.test.screen.advising
        unanswered |= ~np.isin(every, asked if uses_all else screened.test.screen.items)
        self.form.fill(screened.values[person], unanswered, asked.tolist())
        self._answers.title.setText(shortened(name, 27))
        self._consult()

    def _consult(self) -> None:
        if (test := self._test) is not None:
            values, unanswered = self.form.answers()
            self.runner.start(
                lambda progress: consult(test, values, unanswered), self._show, self._show_nothing
            )

    def _show_nothing(self, why: str) -> None:
        self.risk.setText(_NO_RISK)
        self.headline.setText(why)
        self.detail.clear()
        self.warning.clear()
        self._gauge.show_risk(0, self._test.cutoff if self._test else 0.5, False)

    def _show(self, now: Consultation) -> None:
        assert self._test is not None
        test, self.consultation = self._test, now
        settled = now.result in (Result.POSITIVE, Result.NEGATIVE)
        has_risk = settled or (now.result == Result.WAITING and len(now.asked) > 0)
        self.risk.setText(percent(now.risk) if has_risk else _NO_RISK)
        self._risk_caption.setText("risk so far" if now.result == Result.WAITING else "risk")
        self._gauge.show_risk(now.risk if has_risk else 0, test.cutoff, settled)
        if now.result == Result.WAITING:
            self.headline.setText(f"Collect next: {self._wanted_words(now)}")
        else:
            self.headline.setText(capitalised(result_words(test.target, now.result)))
        self.detail.setText(resident_standing(test, now))
        self._arrange()
        if now.explanation is not None:
            self._explain(now.explanation)
        else:
            self._show_rounds(now)

    def _show_rounds(self, now: Consultation) -> None:
        assert self._test is not None
        features, values = self._test.features, self.form.answers()[0]
        rows = [
            (
                _answer_words(features[each.items[0]], values[each.items[0]])
                if len(each.items) == 1
                else counted(len(each.items), "item"),
                amount(each.cost),
                percent(each.risk),
            )
            for each in now.rounds
        ]
        self.rounds.set_rows(("Collected", "Cost so far", "Risk"), rows, numeric=(1, 2))
        self._rounds_table.stretch_column(0)

    def _wanted_words(self, now: Consultation) -> str:
        assert self._test is not None
        if len(now.wanted) > _NAMED_NEXT:
            return f"the {len(now.wanted)} items marked ▸"
        return "; ".join(self._test.features[each].title for each in now.wanted)

    def _arrange(self) -> None:
        if self._test is not None and (now := self.consultation) is not None:
            others = self._test.screen.items if self.show_all.isChecked() else ()
            self.form.arrange(now.asked.tolist(), now.wanted.tolist(), others)

    def _explain(self, explanation: Explanation) -> None:
        assert self._test is not None
        features = self._test.features
        rows = [
            (features[each.feature].title, f"{each.importance:.2f}", amount(each.cost))
            for each in explanation.ranked
        ]
        self.ranked.set_rows(("Feature", "Importance", "Cost"), rows, numeric=(1, 2))
        self.ranking.stretch_column(0)
        if self.chart is None:
            self.chart = ContributionsPlot()
            self._chart_card.body.addWidget(self.chart, 1)
        names = [
            _answer_words(*each) for each in zip(features, self.form.answers()[0], strict=True)
        ]
        self.chart.show_contributions(names, explanation.contributions)
        self.warning.say(UNLIKE_ANYONE if explanation.unlike_anyone else "", "warning")

    def _answer_ranked(self, index: QModelIndex) -> None:
        if self.consultation and self.consultation.explanation:
            self.form.go_to(self.consultation.explanation.ranked[index.row()].feature)


def _answer_words(feature: Column, value: float) -> str:
    return f"{feature.title}: {answer_text(feature, value)}"
