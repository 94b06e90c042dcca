"""The Evidence tab: a list of topics, and the one that is picked."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.test.evidence.chart import ChartPlot
from costscreen.app.steps.test.evidence.explorer import RocExplorer
from costscreen.app.steps.test.evidence.forcing import ForcingBar
from costscreen.app.steps.test.evidence.view import SectionsView
from costscreen.app.steps.test.panel import Panel
from costscreen.app.widgets import (
    Label,
    NumberField,
    Placeholder,
    column,
    menu_button,
    plain_caption,
    row,
)
from costscreen.report.contents import SECTIONS
from costscreen.report.sections.benefit import benefit_section
from costscreen.report.sections.cutoffs import cutoffs_section
from costscreen.report.sections.items import items_section
from costscreen.report.sections.practice import practice_section
from costscreen.report.sections.subgroups import subgroups_section


class EvidencePanel(Panel):
    title = "Evidence"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._live = live = session.evidence
        self.topics, self.view, self.empty = QListWidget(), SectionsView(), Placeholder()
        self.topics.setAccessibleName("Topics of evidence")
        self.topics.setSpacing(3)
        self.topics.setFixedWidth(self.fontMetrics().horizontalAdvance("Other methods") + 32)
        self.topics.currentRowChanged.connect(lambda _: self._show())
        self.prevalence = NumberField(0.001, 0.999, share=True, if_blank="As in the records")
        self.prevalence.edited.connect(lambda share: live.assume(prevalence=share))
        self.referral_cost = NumberField(0.001, if_blank="The other items")
        self.referral_cost.edited.connect(self._set_referral_cost)
        self.group_by = menu_button("Group people by")
        self.columns = self.group_by.menu()
        self.columns.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.columns.aboutToShow.connect(self.fill_columns)
        self.forcing = ForcingBar(session)
        self._controls = {
            practice_section: _labelled("Prevalence in your homes", self.prevalence),
            benefit_section: _labelled("Cost of a referral", self.referral_cost),
            subgroups_section: _labelled("", self.group_by),
            items_section: self.forcing,
        }
        page = column(*self._controls.values(), (self.view, 1), (self.empty, 1))
        self.setLayout(row(self.topics, (page, 1), spacing=10))
        live.changed.connect(self._show)
        session.records_changed.connect(self._follow_records)

    def fill(self, chosen: Chosen) -> None:
        self._live.want()
        self._show()

    def fill_columns(self) -> None:
        self.columns.clear()
        gathered = self._live.gathered
        if gathered is None or (residents := gathered.subject.residents) is None:
            return
        chosen = self._live.assumptions.subgroups
        ticked = residents.usual_subgroups if chosen is None else chosen
        for name in residents.subgroup_columns:
            others = tuple(each for each in ticked if each != name)
            action = self.columns.addAction(plain_caption(residents.records.column(name).title))
            action.setCheckable(True)
            action.setChecked(name in ticked)
            action.triggered.connect(
                lambda _=False, names=others if name in ticked else (*others, name): (
                    self._live.assume(subgroups=names)
                )
            )

    def _set_referral_cost(self, cost: float | None) -> None:
        goal = replace(self.session.inputs.settings.goal, referral_cost=cost)
        self.session.edit_settings("Change “Cost of a referral”", goal=goal)

    def _follow_records(self) -> None:
        if self.isVisible():
            self._live.want()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._live.want()

    def _show(self) -> None:
        gathered, at = self._live.gathered, self.topics.currentRow()
        if gathered and not self.topics.count():
            self.topics.addItems([section.title for section in gathered.sections])
            self.topics.setCurrentRow(0)
            return
        for kind, control in self._controls.items():
            control.setVisible(gathered is not None and kind is SECTIONS[at])
        self.view.setVisible(gathered is not None)
        self.empty.setVisible(gathered is None)
        if gathered is None:
            self.view.show_sections(())
            self.empty.say(
                "No evidence" if self._live.error else "Working it out", self._live.error
            )
            return
        subject = gathered.subject
        self.prevalence.put(self._live.assumptions.prevalence)
        self.referral_cost.put(subject.choice.goal.referral_cost)
        self.group_by.setEnabled(subject.residents is not None)
        if self.view.sections != (section := (gathered.sections[at],)):
            explores = SECTIONS[at] is cutoffs_section
            self.view.show_sections(
                section,
                (lambda chart: RocExplorer(chart, gathered.roc, subject.choice.test.cutoff))
                if explores
                else ChartPlot,
            )


def _labelled(caption: str, control: QWidget) -> QWidget:
    bar = QWidget()
    (control.focusProxy() or control).setAccessibleName(caption)
    control.setMinimumWidth(170)
    bar.setLayout(row(*[Label(caption)] * bool(caption), control, None))
    return bar
