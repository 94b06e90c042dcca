"""Force an item into or out of the test, and run again to see what that costs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from costscreen.app.session import Session
from costscreen.app.widgets import Banner, Label, Picker, button, column, row
from costscreen.cohort.sheet import Use
from costscreen.common.words import Headings
from costscreen.validation.finished import Run


class ForcingBar(QWidget):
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
            self.banner.say(why * (not ready and not session.loading))
