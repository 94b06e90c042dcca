"""One click from a card to the test on a computer that costs the same, and one click back."""

from PySide6.QtWidgets import QWidget

from costscreen.app.cards import CARD
from costscreen.app.session import Session
from costscreen.app.widgets import Label, button, row

_NOT_A_CARD = "This test is not a one-page card, so staff may need a computer for it."


class MediumSwitch(QWidget):
    """It keeps its height, whatever it has to say."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.words = Label(role="muted", wrap=True)
        self.button = button("", self._switch, "link")
        self.setLayout(row((self.words, 1), self.button))
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)

    def refresh(self) -> None:
        session, chosen = self._session, self._session.chosen
        if session.choosing:
            return
        words, caption, other = "", "", session.cards.other_test()
        if chosen and chosen.choice.curve.of_cards:
            words, caption = (
                chosen.words.on_a_computer,
                "Use the test on a computer" if other else "",
            )
        elif chosen and other:
            words, caption = _NOT_A_CARD, "Back to the card"
        elif chosen and self._can_make_a_card:
            words, caption = _NOT_A_CARD, "Run again for a card"
        self.words.setText(words)
        self.button.setText(caption)
        self.button.setVisible(bool(caption))

    @property
    def _can_make_a_card(self) -> bool:
        cohort = self._session.cohort
        return cohort is not None and not (self._session.live.busy or CARD.obstacle(cohort))

    def _switch(self) -> None:
        session = self._session
        if session.cards.other_test():
            session.cards.switch()
        elif session.chosen:
            session.cards.ask_for(paper=True)
            session.step_wanted.emit("Design")
            session.live.start()
