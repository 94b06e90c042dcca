"""The Design step's page: settings on the left, curves on the right."""

from costscreen.app.exporting import Exporter
from costscreen.app.session import Session
from costscreen.app.steps.design.footer import Footer
from costscreen.app.steps.design.results import Results
from costscreen.app.steps.design.settings_panel import SettingsPanel
from costscreen.app.steps.step import Status, Step
from costscreen.app.theme import set_role
from costscreen.app.widgets import add_action, button, column, row
from costscreen.common.phrases import counted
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
        self.results = Results(session)
        self.footer = Footer(session, exporter)
        right = column((self.results, 1), exporter.banner, self.footer)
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
        self.session.edit_settings("Use the paper's scenarios", methods=paper_scenarios())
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
        if session.live.busy:
            self.banner.clear()
        elif error := session.live.error or session.cohort_error:
            self.banner.say(error, "error", *self.ways_to_cure())
        elif shown is not None and session.stale:
            back = ("Go back to that run's choices", lambda: session.edit("Go back", shown.inputs))
            self.banner.say(
                "These curves are out of date: the records, outcome, costs or settings have "
                "changed since. Run again to bring them up to date.",
                "warning",
                *([back] if session.study.stale else []),
            )
        elif shown is not None and session.records_error:
            usable = "You can still view, compare and export these results."
            self.banner.say(
                f"{session.records_error} {usable}",
                "warning",
                ("Find the file…", session.source_wanted.emit),
            )
        elif shown is not None and not shown.run.complete:
            self.banner.say("This run was cut short. Only the methods that had finished are shown.")
        else:
            self.banner.clear()
