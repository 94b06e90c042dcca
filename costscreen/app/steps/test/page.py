"""The Test step's page: a tab for each panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget

from costscreen.api import Chosen
from costscreen.app.exporting import Exporter
from costscreen.app.session import Session
from costscreen.app.steps.step import Status, Step
from costscreen.app.steps.test.accuracy import AccuracyPanel
from costscreen.app.steps.test.acquisition import AcquisitionPanel
from costscreen.app.steps.test.evidence.check import CheckDialog
from costscreen.app.steps.test.evidence.compare import ComparePanel
from costscreen.app.steps.test.evidence.panel import EvidencePanel
from costscreen.app.steps.test.panel import Panel
from costscreen.app.steps.test.paper import PaperOffer
from costscreen.app.steps.test.pathway import PathwayPanel
from costscreen.app.steps.test.rule import RulePanel
from costscreen.app.steps.test.summary import SummaryPanel
from costscreen.app.widgets import Placeholder, add_action, button
from costscreen.common.phrases import cost_words
from costscreen.validation.finished import Run

PANELS: tuple[type[Panel], ...] = (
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
        self.export_folder = button("Export all files…", exporter.folder)
        self.export_folder.setToolTip("The workbook, report, saved test and curves, in one folder.")
        self.export_workbook = button("Export workbook…", exporter.workbook, "primary")
        self.export_report = button("Export report…", exporter.report)
        self.check = button("Check on new records…", self.open_check)
        for each in (self.check, self.export_report, self.export_folder, self.export_workbook):
            self.header.buttons.addWidget(each)
        self.panels = [kind(session) for kind in PANELS]
        self._filled: dict[Panel, Chosen] = {}
        self.tabs = QTabWidget()
        for panel in self.panels:
            panel.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(panel, panel.title)
        self.tabs.currentChanged.connect(lambda _: self.refresh())
        self.tabs.findChildren(EvidencePanel)[0].forcing.reran.connect(self._compare_with)
        self.empty, self.paper = Placeholder(), PaperOffer(session)
        self.body.addWidget(exporter.banner)
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.paper)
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
            return Status("todo", "Pick a point") if ran else Status("waiting", "After a run")
        if session.stale:
            return Status("stale", "From an earlier run")
        cost = cost_words(chosen.choice.figures.mean_cost.value, chosen.words.unit)
        return Status("attention" if chosen.words.warnings else "done", f"{cost} a person")

    def refresh(self) -> None:
        session, chosen = self.session, self.session.chosen
        self.tabs.setVisible(chosen is not None)
        self.empty.setVisible(chosen is None)
        self.paper.refresh(isinstance(self.tabs.currentWidget(), SummaryPanel | RulePanel))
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
        self.banner.say(" ".join([_STALE] * session.stale + [*chosen.words.warnings]), "warning")
        panel = self.panels[self.tabs.currentIndex()]
        if self._filled.get(panel) is not chosen:
            self._filled[panel] = chosen
            panel.fill(chosen)

    def open_check(self) -> CheckDialog:
        dialog = CheckDialog(self.session, self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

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
