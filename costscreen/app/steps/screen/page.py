"""Which test is in use, and the two pages that use it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from costscreen.api import DesignedTest, Screened, rebuild_test
from costscreen.app import dialogs
from costscreen.app.jobs import Runner
from costscreen.app.session import Session
from costscreen.app.steps.screen.file_page import FilePage
from costscreen.app.steps.screen.personalising import PersonalisingDialog
from costscreen.app.steps.screen.resident import ResidentPage
from costscreen.app.steps.step import Status, Step
from costscreen.app.widgets import Picker, add_action, button, numbered
from costscreen.records.reading.files import SUFFIXES
from costscreen.screens import ScreeningTest
from costscreen.validation.choice import Choice
from costscreen.validation.curve import Curve, Point

_NEEDS_RECORDS = (
    "A study keeps no resident's record, so this test must be made again from the file."
)
_STALE = "This test was designed before the latest changes to the study. Run again to update it."


@dataclass(frozen=True, eq=False)
class _Offer:
    title: str
    test: ScreeningTest
    # Where in the run on show it comes from; None for a test opened from a file.
    place: tuple[Curve, Point] | None = None
    # Set for such a test.
    opened: DesignedTest | None = None


class ScreenStep(Step):
    title = "Screen"
    manual = "screening"
    purpose = (
        "Give the test to one resident, or to a whole file. Nothing here is kept in the study."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner = Runner(self)
        self.test: ScreeningTest | None = None
        self._choice: Choice | None = None
        self._offers: list[_Offer] = []
        self._rebuilt: dict[ScreeningTest, ScreeningTest] = {}
        self._problem = ""
        self.tests = Picker("The test in use", lambda _: self._use())
        self.tests.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.tests.setMaximumWidth(340)
        self.header.buttons.addWidget(self.tests)
        self.header.buttons.addWidget(button("Open a saved test…", self._choose_saved))
        self.resident, self.file = ResidentPage(), FilePage()
        self.resident.pick_wanted.connect(self._pick)
        self.file.resident_picked.connect(self._picked)
        self.pages = QTabWidget()
        for page, caption in ((self.resident, "One resident"), (self.file, "A whole file")):
            page.setContentsMargins(0, 8, 0, 0)
            self.pages.addTab(page, caption)
        self.body.addWidget(self.pages, 1)
        self.body.addStretch()
        self.runner.ended.connect(self._show_state)
        session.was_reset.connect(self._forget)
        self.personalising = add_action(
            self, "Does personalising help here?", self._try_personalising
        )

    def status(self) -> Status:
        if self.session.choosing:
            return Status("busy", "Choosing the test")
        if self.session.chosen is not None and self.session.stale:
            return Status("stale", "The test is out of date")
        if self.session.chosen is None and all(offer.place for offer in self._offers):
            return Status("waiting", "Needs a test")
        return Status("todo", "Screen residents")

    def refresh(self) -> None:
        session = self.session
        self.file.set_own_records(session.records, session.study)
        choice = session.chosen.choice if session.chosen else None
        if choice is not self._choice:
            self._choice, self._rebuilt = choice, {}
            self._offer([*_offers_of(choice), *(o for o in self._offers if o.place is None)], 0)
        self._show_state()

    def takes_file(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        return self.isVisible() and (suffix == ".json" or (suffix in SUFFIXES and bool(self.test)))

    def open_file(self, path: Path) -> None:
        if path.suffix.lower() == ".json":
            self.runner.start(
                lambda _: DesignedTest.of_file(path), partial(self._opened, path), self._failed
            )
        else:
            self.pages.setCurrentWidget(self.file)
            self.file.screen_source(path)

    def _forget(self) -> None:
        """One study's residents must not turn up in the next."""
        self.resident.clear()
        self.resident.show_all.setChecked(False)
        self.file.screen_source(None)
        self.file.part_filled.setChecked(False)
        self._choice = None
        self._offer([], 0)

    def _choose_saved(self) -> None:
        if path := dialogs.file_to_open(self, "Open a saved test", "Saved tests (*.json)"):
            self.open_file(path)

    def _opened(self, path: Path, saved: DesignedTest) -> None:
        offers = [offer for offer in self._offers if offer.place]
        opened = _Offer(f"Saved test: {path.name}", saved.test, opened=saved)
        self._offer([*offers, opened], len(offers))

    def _offer(self, offers: list[_Offer], position: int) -> None:
        self._offers = offers
        self.tests.offer(numbered(offer.title for offer in offers), position)
        self._use()

    def _use(self) -> None:
        self.runner.cancel()
        self.test, self._problem = None, ""
        if self._offers:
            offer, shown = self._offers[self.tests.currentIndex()], self.session.study.current
            test = self._rebuilt.get(offer.test, offer.test)
            if not test.screen.usable and shown and offer.place:
                work = partial(rebuild_test, shown, *offer.place)
                self.runner.start(
                    work,
                    partial(self._ready, offer),
                    lambda why: self._failed(f"{_NEEDS_RECORDS} {why}"),
                )
            else:
                self._ready(offer, test)
        self._show_state()

    def _ready(self, offer: _Offer, test: ScreeningTest) -> None:
        self.test = self._rebuilt[offer.test] = test
        self.resident.set_test(test)
        shown = self.session.study.current
        if used := offer.opened or (shown and DesignedTest.of_run(shown, test)):
            self.file.set_test(used)

    def _failed(self, message: str) -> None:
        self._problem = message

    def _show_state(self) -> None:
        self.tests.setVisible(bool(self._offers))
        self.pages.setVisible(self.test is not None)
        from_run = self._offers and self._offers[self.tests.currentIndex()].place
        if self._problem:
            self.banner.show_error(self._problem)
        elif self.test is not None:
            self.banner.say(_STALE if from_run and self.session.stale else "", "warning")
        elif self.runner.busy and self._offers:
            self.banner.say("A study does not keep this test, so it is being made again…")
        elif self.session.choosing:
            self.banner.say("Choosing the test…")
        else:
            design = ("Go to Design", lambda: self.session.step_wanted.emit("Design"))
            self.banner.say("Design a test first, or open a saved one.", "note", design)

    def _try_personalising(self) -> None:
        session = self.session
        if session.cohort is None or session.loading:
            detail = "Choose the records, the outcome and the features, and let them load."
            dialogs.tell(self, "There is nothing to try it on yet.", session.cohort_error or detail)
            return
        dialog = PersonalisingDialog(session.cohort, session.inputs.settings.seed, self.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _pick(self) -> None:
        if self.file.screened is None and not self.file.runner.busy:
            self.file.screen_own_records()
        self.pages.setCurrentWidget(self.file)

    def _picked(self, screened: Screened, person: int, name: str) -> None:
        self.resident.show_resident(screened, person, name)
        self.pages.setCurrentWidget(self.resident)


def _offers_of(choice: Choice | None) -> list[_Offer]:
    if choice is None:
        return []
    offers = [
        _Offer(f"Chosen test: {choice.curve.title}", choice.test, (choice.curve, choice.point))
    ]
    if choice.original is not None and not choice.original[0].exportable:
        curve, point = choice.original
        offers.append(_Offer(f"{curve.title} itself", point.test, choice.original))
    return offers
