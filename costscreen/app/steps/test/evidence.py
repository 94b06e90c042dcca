"""The Evidence tab: a list of topics, and the one that is picked."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.steps.step import Panel
from costscreen.app.steps.test.charts import ChartPlot, RocExplorer
from costscreen.app.steps.test.sections import SectionsView
from costscreen.app.widgets import (
    Banner,
    Label,
    NumberField,
    Picker,
    Placeholder,
    button,
    column,
    menu_button,
    plain_caption,
    row,
)
from costscreen.cohort.sheet import Use
from costscreen.common.words import Headings
from costscreen.report.contents import SECTIONS
from costscreen.report.sections.benefit import benefit_section
from costscreen.report.sections.cutoffs import cutoffs_section
from costscreen.report.sections.items import items_section
from costscreen.report.sections.practice import practice_section
from costscreen.report.sections.subgroups import subgroups_section
from costscreen.validation.finished import Run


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


class ForcingBar(QWidget):
    """Force an item into or out of the test, and run again to see what that costs."""

    # The run from before the item was forced, once the new one is on show.
    reran = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._before: Run | None = None
        self._listed: object = None
        self.item, self.banner = Picker("The item to force"), Banner()
        self.force_in = button("Force in and rerun", lambda: self._force("always"))
        self.force_out = button("Force out and rerun", lambda: self._force("never"))
        controls = row(Label("Item"), (self.item, 1), self.force_in, self.force_out, None)
        self.setLayout(column(controls, self.banner))
        session.changed.connect(self._refresh)
        self._refresh()

    def _force(self, use: Use) -> None:
        session = self._session
        assert session.chosen is not None
        sheet, title = session.inputs.question.costs, self.item.currentText()
        at = Headings(sheet.features, "The cost sheet").position(self.item.value)
        before, side = session.chosen.run, "in" if use == "always" else "out"
        session.edit_question(
            f"Force {title} {side}", costs=sheet.with_use([sheet.features[at]], use)
        )
        session.live.start()
        self._before = before
        self.banner.say(
            f"Running again with {title} forced {side}…", "note", ("Cancel", session.live.cancel)
        )

    def _refresh(self) -> None:
        session, chosen = self._session, self._session.chosen
        if chosen and chosen is not self._listed:
            self._listed, test = chosen, chosen.choice.test
            used_first = dict.fromkeys((*test.screen.items, *range(len(test.features))))
            items = [(test.features[at].title, test.features[at].name) for at in used_first]
            self.item.offer(items, items[0][1])
        # From stale inputs, the two runs would differ by more than the one item.
        ready = bool(chosen and session.cohort) and not (session.stale or session.live.busy)
        for each in (self.force_in, self.force_out):
            each.setEnabled(ready and not session.loading)
        if session.live.busy:
            return
        before, self._before = self._before, None
        shown = session.study.current
        if before and shown and shown.run is not before:
            self.reran.emit(before)
        if fault := session.live.error or session.cohort_error:
            self.banner.show_error(f"{fault} Undo takes back the last change.")
        else:
            why = "To force an item, the study needs its records and a run on today's inputs."
            self.banner.say("" if ready or session.loading else why)


def _labelled(caption: str, control: QWidget) -> QWidget:
    bar = QWidget()
    (control.focusProxy() or control).setAccessibleName(caption)
    control.setMinimumWidth(170)
    bar.setLayout(row(Label(caption), control, None) if caption else row(control, None))
    return bar
