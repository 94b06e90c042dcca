"""The Test step's page: a tab for each panel, the exports, and the offer of a test for paper."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QTabWidget

from costscreen.api import Chosen
from costscreen.app.exporting import Exporter
from costscreen.app.session import Session
from costscreen.app.steps.step import Panel, Status, Step
from costscreen.app.steps.test.acquisition import AcquisitionPanel
from costscreen.app.steps.test.check_dialog import CheckDialog
from costscreen.app.steps.test.compare import ComparePanel
from costscreen.app.steps.test.description import AccuracyPanel, RulePanel, SummaryPanel
from costscreen.app.steps.test.evidence import EvidencePanel
from costscreen.app.steps.test.pathway import PathwayPanel
from costscreen.app.widgets import Banner, Placeholder, add_action, button
from costscreen.common.phrases import cost_words
from costscreen.methods.staged import STAGED
from costscreen.validation.finished import Run
from costscreen.validation.settings import MethodChoice, Settings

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
_FEW_ROUNDS = 3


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
            return Status("todo", "Pick a test") if ran else Status("waiting", "After a run")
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
        stale = [_STALE] if session.stale else []
        self.banner.say(" ".join([*stale, *chosen.words.warnings]), "warning")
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


class PaperOffer(Banner):
    """One click from a test that needs the workbook to one that can be worked out on paper."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def refresh(self, wanted: bool) -> None:
        session, chosen = self._session, self._session.chosen
        # A run from other inputs would differ by more than its form.
        ready = session.cohort is not None and not (session.stale or session.live.busy)
        decimal, long = (
            _obstacles_to_paper(chosen) if chosen and ready and wanted else (False, False)
        )
        reasons = (("decimals to add up", decimal), ("many rounds", long))
        why = " and ".join(reason for reason, holds in reasons if holds)
        words = f"With {why}, this test is hard to use on paper. Run again for:" if why else ""
        offers = (
            ("A score card in a few rounds", decimal and long, True, True),
            ("A score card", decimal, True, False),
            ("A few rounds", long, False, True),
        )
        if words != self.text:
            buttons = [(name, partial(self._run, *form)) for name, apt, *form in offers if apt]
            self.say(words, "note", *buttons)

    def _run(self, card: bool, few_rounds: bool) -> None:
        session, settings = self._session, self._session.inputs.settings
        session.edit_settings(
            "Make a test for paper",
            score_cards=card or settings.score_cards,
            methods=_in_few_rounds(settings) if few_rounds else settings.methods,
        )
        session.step_wanted.emit("Design")
        session.live.start()


def _obstacles_to_paper(chosen: Chosen) -> tuple[bool, bool]:
    """Whether another run could round its points, and whether one could cut its rounds."""
    choice, screen = chosen.choice, chosen.choice.test.screen.printable
    if screen is None:
        return False, False
    form = screen.form(choice.test)
    staged = (choice.original[0] if choice.original else choice.curve).name == STAGED.name
    # The free items make a round of their own.
    long = staged and len(form.rounds) > _FEW_ROUNDS + 1
    return not (form.is_exact or chosen.run.settings.score_cards), long


def _in_few_rounds(settings: Settings) -> tuple[MethodChoice, ...]:
    return tuple(
        replace(each, options={**each.options, "rounds": _FEW_ROUNDS})
        if each.method == STAGED.name
        else each
        for each in settings.methods
    )
