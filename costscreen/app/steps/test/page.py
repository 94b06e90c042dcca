"""The Test step's page: a tab for each panel, the exports, and paper or computer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabWidget

from costscreen.api import Chosen
from costscreen.app.exporting import Exporter
from costscreen.app.session import Session
from costscreen.app.steps.medium import MediumSwitch
from costscreen.app.steps.step import Panel, Status, Step
from costscreen.app.steps.test.acquisition import AcquisitionPanel
from costscreen.app.steps.test.check_dialog import CheckDialog
from costscreen.app.steps.test.compare import ComparePanel
from costscreen.app.steps.test.description import AccuracyPanel, RulePanel, SummaryPanel
from costscreen.app.steps.test.evidence import EvidencePanel
from costscreen.app.steps.test.form import FormPanel
from costscreen.app.steps.test.pathway import PathwayPanel
from costscreen.app.widgets import Placeholder, add_action, button
from costscreen.common.phrases import cost_words
from costscreen.validation.finished import Run

PANELS: tuple[type[Panel], ...] = (
    FormPanel,
    SummaryPanel,
    AccuracyPanel,
    RulePanel,
    PathwayPanel,
    AcquisitionPanel,
    EvidencePanel,
    ComparePanel,
)
_STALE = (
    "This test comes from an earlier run: the records, outcome, costs or settings have changed."
)


class TestStep(Step):
    __test__ = False  # Whatever its name suggests to pytest.
    title = "Test"
    manual = "results"
    purpose = "The screening test that you chose, and how well it does."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.exporter = exporter = Exporter(session, self)
        self.export_folder = button("Export all files…", exporter.folder, "primary")
        self.export_folder.setToolTip("The form, workbook, report, saved test and curves.")
        self.export_workbook = button("Export workbook…", exporter.workbook)
        self.export_report = button("Export report…", exporter.report)
        self.check = button("Check on new records…", self.open_check)
        for each in (self.check, self.export_report, self.export_workbook, self.export_folder):
            self.header.buttons.addWidget(each)
        self.panels = [kind(session) for kind in PANELS]
        self._filled: dict[Panel, Chosen] = {}
        self._showing_a_test, self._is_card = False, True
        self.tabs = QTabWidget()
        for panel in self.panels:
            panel.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(panel, panel.title)
        self.tabs.currentChanged.connect(lambda _: self.refresh())
        self.tabs.findChildren(EvidencePanel)[0].forcing.reran.connect(self._compare_with)
        self.empty, self.medium = Placeholder(), MediumSwitch(session)
        self.header.notices.add(exporter.banner)
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.medium)
        self.body.addWidget(self.empty, 1)

        for caption, export, keys in (
            ("&Export workbook…", exporter.workbook, "Ctrl+E"),
            ("Export re&port…", exporter.report, "Ctrl+Shift+P"),
            ("Export &all files…", exporter.folder, "Ctrl+Shift+E"),
        ):
            add_action(self, caption, partial(self._export_from_menu, export), keys)
        self._exports = self.actions()
        add_action(self, "C&heck on new records…", self.open_check)
        session.choice_changed.connect(self._enable_exports)
        self._enable_exports()

    def status(self) -> Status:
        session, chosen = self.session, self.session.chosen
        if session.choosing:
            return Status("busy", "Choosing")
        if chosen is None:
            ran = session.study.current is not None
            return Status("todo", "Pick a test") if ran else Status("waiting", "After a run")
        if session.stale:
            return Status("stale", "From an earlier run")
        cost = cost_words(chosen.choice.figures.mean_cost.value, chosen.words.unit)
        return Status("attention" if chosen.words.warnings else "done", f"{cost} a person")

    def refresh(self) -> None:
        session, chosen = self.session, self.session.chosen
        if session.choosing and self._showing_a_test:
            # The page stays for that moment, so that an edit does not make it blink.
            return
        self._showing_a_test = chosen is not None
        self.tabs.setVisible(chosen is not None)
        self.medium.setVisible(chosen is not None)
        self.medium.refresh()
        self.empty.setVisible(chosen is None)
        if chosen is None:
            self.banner.show_error(session.choice_error)
            self.header.subtitle.setText(self.purpose)
            waiting = (
                "No test yet",
                "Run the methods in the Design step, and one is chosen for you.",
            )
            self.empty.say(*(("Choosing the test", "") if session.choosing else waiting))
            return
        self.header.subtitle.setText(f"{chosen.words.kind} Records: {chosen.run.data.name}.")
        stale = [_STALE] if session.stale else []
        self.banner.say(" ".join([*stale, *chosen.words.warnings]), "warning")
        self._follow_the_medium(chosen.choice.curve.of_cards)
        panel = self.panels[self.tabs.currentIndex()]
        if self._filled.get(panel) is not chosen:
            self._filled[panel] = chosen
            panel.fill(chosen)

    def hideEvent(self, event: QHideEvent) -> None:
        self._showing_a_test = False

    def open_check(self) -> CheckDialog:
        dialog = CheckDialog(self.session, self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

    def _follow_the_medium(self, is_card: bool) -> None:
        """A card opens on its form. Any other test has none, and opens on its summary."""
        was_card, self._is_card = self._is_card, is_card
        opening = {True: FormPanel, False: SummaryPanel}
        if is_card != was_card and isinstance(self.tabs.currentWidget(), opening[was_card]):
            self.tabs.setCurrentIndex(PANELS.index(opening[is_card]))

    def _compare_with(self, earlier: Run) -> None:
        panel = self.tabs.findChildren(ComparePanel)[0]
        panel.against = earlier
        self.tabs.setCurrentWidget(panel)

    def _export_from_menu(self, export: Callable[[], None]) -> None:
        # The outcome is reported on this page.
        self.session.step_wanted.emit(self.title)
        export()

    def _enable_exports(self) -> None:
        ready = self.session.chosen is not None
        for action in self._exports:
            action.setEnabled(ready)
        for each in (self.export_report, self.export_folder, self.export_workbook):
            each.setEnabled(ready)
