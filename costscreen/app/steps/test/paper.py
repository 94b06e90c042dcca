"""One click from a test that needs the workbook to one that staff can work out on paper."""

from dataclasses import replace
from functools import partial

from costscreen.api import Chosen
from costscreen.app.session import Session
from costscreen.app.widgets import Banner
from costscreen.methods.staged import STAGED
from costscreen.validation.settings import MethodChoice, Settings

_FEW_ROUNDS = 3


class PaperOffer(Banner):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def refresh(self, wanted: bool) -> None:
        session, chosen = self._session, self._session.chosen
        # A run from other inputs would differ by more than its form.
        ready = session.cohort is not None and not (session.stale or session.live.busy)
        decimal, long = _hindrances(chosen) if chosen and ready and wanted else (False, False)
        why = " and ".join(["decimal points"] * decimal + ["many rounds"] * long)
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


def _hindrances(chosen: Chosen) -> tuple[bool, bool]:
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
