"""Beneath the plot: how far the run has got, or the test that is chosen."""

from costscreen.app.exporting import Exporter
from costscreen.app.session import Session
from costscreen.app.widgets import Card, Label, ShareBar, button, column, plain_tip, row
from costscreen.common.phrases import cost_words, percent


class Footer(Card):
    def __init__(self, session: Session, exporter: Exporter) -> None:
        super().__init__()
        self._session = session
        self.heading = Label(role="heading", wrap=True)
        self.detail = Label(wrap=True)
        self.shortfall = Label(role="warning", wrap=True)
        self.bar = ShareBar("Progress of the run")
        self.automatic = button("Choose for me", self._unpick, "link")
        self.see = button("See the test", lambda: session.step_wanted.emit("Test"))
        self.export = button("Export…", exporter.workbook, "primary")
        words = column(self.heading, self.detail, spacing=2)
        self.body.setContentsMargins(14, 8, 12, 9)
        self.body.setSpacing(3)
        self.body.addLayout(row((words, 1), self.automatic, self.see, self.export))
        self.body.addWidget(self.shortfall)
        self.body.addWidget(self.bar)

    def refresh(self) -> None:
        session = self._session
        running, shown = session.live.busy, session.study.current
        self.setVisible(running or shown is not None)
        self.bar.setVisible(running)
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
        self.shortfall.hide()

    def _show_choice(self) -> None:
        chosen = self._session.chosen
        self.shortfall.setText(" ".join(chosen.words.warnings) if chosen else "")
        self.shortfall.setVisible(bool(self.shortfall.text()))
        if chosen is None:
            self.heading.setText("No test is chosen")
            self.detail.setText(self._session.choice_error or "Pick a point, or run again.")
            return
        choice, table = chosen.choice, chosen.choice.figures.table
        cost = cost_words(choice.figures.mean_cost.value, chosen.words.unit)
        who = "Your pick" if choice.by_hand else "Chosen"
        self.heading.setText(f"{who}: {choice.curve.title}, {cost} a person")
        self.heading.setToolTip(plain_tip(chosen.words.kind))
        self.detail.setText(
            f"Sensitivity {percent(table.sensitivity.value)} and specificity "
            f"{percent(table.specificity.value)}, corrected for picking."
        )

    def _unpick(self) -> None:
        self._session.edit("Choose by the goal", self._session.study.with_pick(None))


def time_left(seconds: float | None) -> str:
    """Rounded up in coarse steps, so that it does not flicker."""
    if seconds is None:
        return "Working out the time left."
    if seconds <= 5:
        return "A few seconds left."
    if seconds <= 90:
        return f"About {-5 * (-seconds // 5):.0f} seconds left."
    return f"About {-(-seconds // 60):.0f} minutes left."
