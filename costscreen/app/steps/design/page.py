"""The Design step's page: settings on the left, curves on the right, and progress beneath."""

import math
from collections.abc import Callable
from dataclasses import replace

from costscreen.app.exporting import Exporter
from costscreen.app.session import Session
from costscreen.app.steps.design.results import ResultsCard
from costscreen.app.steps.design.settings_panel import SettingsPanel
from costscreen.app.steps.medium import MediumSwitch
from costscreen.app.steps.step import Status, Step
from costscreen.app.theme import set_role
from costscreen.app.widgets import Card, Label, ShareBar, add_action, button, column, plain_tip, row
from costscreen.common.phrases import cost_words, counted
from costscreen.report.display import short_verdict
from costscreen.validation.settings import paper_scenarios


class DesignStep(Step):
    title = "Design"
    manual = "methods"
    purpose = "See what each extra cost buys, and choose where to stop."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        exporter = Exporter(session, self)
        self.run_button = button("Run", self._run_or_cancel, "primary")
        self.run_button.setMinimumWidth(120)
        self.header.buttons.addWidget(self.run_button)
        self.settings = SettingsPanel(session, self.run_scenarios)
        self.results = ResultsCard(session)
        self.footer = Footer(session, exporter)
        self.header.notices.add(exporter.banner)
        right = column((self.results, 1), self.footer)
        self.body.addLayout(row(self.settings, (right, 1), spacing=10), 1)

        self._run = add_action(self, "&Run", self.run, "Ctrl+R", "F5")
        self._scenarios = add_action(self, "Run the &paper's 12 scenarios", self.run_scenarios)
        self._cancel = add_action(self, "&Cancel the run", session.live.cancel, "Ctrl+.")
        session.changed.connect(self._enable_actions)
        session.live.advanced.connect(self._show_snapshot)
        self._enable_actions()

    def run(self) -> None:
        self.session.step_wanted.emit(self.title)
        if self.settings.commit():
            self.session.live.start()

    def run_scenarios(self) -> None:
        goal = replace(self.session.inputs.settings.goal, on_paper=False)
        self.session.edit_settings(
            "Use the paper's scenarios", methods=paper_scenarios(), goal=goal
        )
        self.run()

    def status(self) -> Status:
        session, shown = self.session, self.session.study.current
        if session.live.busy:
            snapshot = session.live.snapshot
            return Status("busy", f"Running, {snapshot.done if snapshot else 0:.0%}")
        if session.live.error:
            return Status("error", "The run stopped")
        if shown is None:
            ready = session.cohort is not None
            return Status("todo", "Ready to run") if ready else Status("waiting", "After the costs")
        if session.stale:
            return Status("stale", "Out of date: run again")
        if not shown.run.complete:
            return Status("attention", "Run cut short")
        return Status("done", counted(sum(c.candidate for c in shown.run.curves), "curve"))

    def refresh(self) -> None:
        session, running = self.session, self.session.live.busy
        fresh = session.study.current is not None and not session.stale
        self.run_button.setText("Cancel" if running else "Run again" if fresh else "Run")
        self.run_button.setEnabled(running or self._can_run)
        set_role(self.run_button, "" if running or fresh else "primary")
        self.settings.scenarios.setEnabled(self._can_run)
        shown = None if running else session.study.current
        records = f" Records: {shown.run.data.name}." if shown else ""
        self.header.subtitle.setText(self.purpose + records)
        self.settings.refresh()
        self.results.empty.say(*self._empty_words())
        self.results.refresh()
        self.footer.refresh()
        self._show_banner()

    @property
    def _can_run(self) -> bool:
        session = self.session
        return not session.live.busy and (session.cohort is not None or session.loading)

    def _run_or_cancel(self) -> None:
        if self.session.live.busy:
            self.session.live.cancel()
        else:
            self.run()

    def _enable_actions(self) -> None:
        self._run.setEnabled(self._can_run)
        self._scenarios.setEnabled(self._can_run)
        self._cancel.setEnabled(self.session.live.busy)

    def _show_snapshot(self) -> None:
        if self.isVisible():
            self.results.refresh()
            self.footer.refresh()

    def _empty_words(self) -> tuple[str, str]:
        session, cohort = self.session, self.session.cohort
        if session.live.busy:
            return "Starting the run", "The first run after installing takes a little longer."
        if session.loading:
            return "Getting the records ready", "You can press Run now."
        if cohort is None:
            return "Nothing to design from yet", "Open records, then set the outcome and the costs."
        return "Ready to run", (
            f"{cohort.weights.sum():,.0f} people and "
            f"{counted(len(cohort.features), 'feature')}. Press Run to find the cheapest way to "
            f"tell who is {cohort.target.positive_name}. The curves fill in here as it works."
        )

    def _show_banner(self) -> None:
        session, shown = self.session, self.session.study.current
        warnings = session.chosen.words.warnings if session.chosen else ()

        def warn(text: str, *actions: tuple[str, Callable[[], object]]) -> None:
            self.banner.say(" ".join([text, *warnings]).strip(), "warning", *actions)

        if session.live.busy:
            self.banner.clear()
        elif error := session.live.error or session.cohort_error:
            self.banner.say(" ".join([error, *warnings]), "error", *self.fix_buttons())
        elif shown is not None and session.stale:
            back = ("Go back to that run's choices", lambda: session.edit("Go back", shown.inputs))
            warn(
                "These curves are out of date: the records, outcome, costs or settings have "
                "changed since. Run again to bring them up to date.",
                *([back] if session.study.stale else []),
            )
        elif shown is not None and session.records_error:
            usable = "You can still view, compare and export these results."
            warn(
                f"{session.records_error} {usable}", ("Find the file…", session.source_wanted.emit)
            )
        elif shown is not None and not shown.run.complete:
            warn("This run was cut short. Only the methods that had finished are shown.")
        elif not session.choosing:
            warn("")


class Footer(Card):
    """How far the run has got, or the test that is chosen."""

    def __init__(self, session: Session, exporter: Exporter) -> None:
        super().__init__()
        self._session = session
        self.heading = Label(role="heading", wrap=True)
        self.detail = Label(wrap=True)
        self.medium = MediumSwitch(session)
        self.bar = ShareBar("Progress of the run")
        self.automatic = button("Choose for me", self._unpick, "link")
        self.see = button("See the test", lambda: session.step_wanted.emit("Test"))
        self.export = button("Export…", exporter.usual, "primary")
        words = column(self.heading, self.detail, spacing=2)
        self.body.setContentsMargins(14, 8, 12, 9)
        self.body.setSpacing(3)
        # The buttons keep to the foot, so that they stay put when the words wrap.
        buttons = column(None, row(self.automatic, self.see, self.export), spacing=0)
        self.body.addLayout(row((words, 1), buttons))
        self.body.addWidget(self.medium)
        self.body.addWidget(self.bar)

    def refresh(self) -> None:
        session = self._session
        running, shown = session.live.busy, session.study.current
        self.setVisible(running or shown is not None)
        self.bar.setVisible(running)
        self.medium.setVisible(not running)
        self.automatic.setVisible(not running and bool(shown and shown.picked))
        for each in (self.see, self.export):
            each.setVisible(not running)
            each.setEnabled(session.chosen is not None)
        if running:
            self._show_progress()
        elif not session.choosing:
            self._show_choice()

    def _show_progress(self) -> None:
        snapshot = self._session.live.snapshot
        self.bar.put(snapshot.done if snapshot else 0)
        working_on = snapshot.working_on if snapshot else ""
        self.heading.setText(f"Running: {working_on}" if working_on else "Running")
        left = time_left(snapshot.seconds_left if snapshot else None)
        self.detail.setText(f"{left} Cancel keeps the methods that have finished.")

    def _show_choice(self) -> None:
        chosen = self._session.chosen
        self.medium.refresh()
        if chosen is None:
            self.heading.setText("No test is chosen")
            self.detail.setText(
                self._session.choice_error or "Pick one from the curves, or run again."
            )
            return
        choice, table = chosen.choice, chosen.choice.figures.table
        cost = cost_words(choice.figures.mean_cost.value, chosen.words.unit)
        who = "Your pick" if choice.by_hand else "Chosen"
        self.heading.setText(f"{who}: {choice.curve.title}, {cost} a person")
        self.heading.setToolTip(plain_tip(chosen.words.kind))
        self.detail.setText(short_verdict(table))

    def _unpick(self) -> None:
        self._session.edit("Choose by the goal", self._session.study.with_pick(None))


def time_left(seconds: float | None) -> str:
    """Rounded up in coarse steps, so that it does not flicker."""
    if seconds is None:
        return "Working out the time left."
    if seconds <= 5:
        return "A few seconds left."
    if seconds <= 90:
        return f"About {5 * math.ceil(seconds / 5)} seconds left."
    return f"About {math.ceil(seconds / 60)} minutes left."
