"""What a sitting knows of the card: its edits, and the way back to it from another test."""

from dataclasses import replace

from PySide6.QtCore import QObject

from costscreen.api import CardEdit, CardEditing
from costscreen.app.jobs import Runner
from costscreen.app.live_study import LiveStudy, choice_key
from costscreen.common.progress import Progress, no_progress
from costscreen.methods.registry import METHODS
from costscreen.study.study import Picked, StudyRun
from costscreen.validation.choice import best_card, on_a_computer
from costscreen.validation.curve import Curve, Point
from costscreen.validation.settings import Goal, MethodChoice

CARD = METHODS["card"]
_UNDO_LABELS = {"drop": "Drop an item", "move": "Move an item", "limits": "Change an item's limits"}


class LiveCards(QObject):
    """The session's `changed` tells of an edit's start and end."""

    def __init__(self, session: LiveStudy) -> None:
        super().__init__(session)
        # Why the last edit was not made, until the study next changes.
        self.refusal = ""
        self._session, self._runner = session, Runner(self)
        self._editing = CardEditing()
        # The card that was chosen last, for which goal, and how it was picked.
        self._last: tuple[Curve, Goal, Picked | None] | None = None
        session.study_changed.connect(self._drop_refusal)
        session.choice_changed.connect(self._note_the_card)

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def forget(self) -> None:
        """For another study. A worker that is still unwinding keeps the old CardEditing."""
        self._runner.cancel()
        self._editing, self._last, self.refusal = CardEditing(), None, ""

    def edit(self, edit: CardEdit) -> None:
        """One at a time, since a CardEditing is for one worker."""
        session, editing = self._session, self._editing
        if self.busy or session.chosen is None:
            return
        before, find_residents = session.study, session.residents_work()

        def work(progress: Progress) -> StudyRun | None:
            return editing.edit(before, [edit], find_residents(no_progress), progress).current

        def finish(edited: StudyRun | None) -> None:
            if edited is None or choice_key(session.study) != choice_key(before):
                self._refuse("Another test was chosen meanwhile, so the edit was not made.")
                return
            # Laid on today's study, which may have been worded since.
            study = session.study.with_current(run=edited.run, picked=edited.picked)
            session.edit(_UNDO_LABELS[edit.action], study)

        self.refusal = ""
        self._runner.start(work, finish, self._refuse)
        session.changed.emit()

    def count_undone_edits(self) -> None:
        history = self._session.history
        history.amend(self._editing.with_all_tried(history.study))

    def ask_for(self, paper: bool) -> None:
        """Paper or computer. A study from before there were cards gains the method."""
        study = self._session.study
        settings = study.inputs.settings
        methods = settings.methods
        if paper and all(each.method != CARD.name for each in methods):
            methods = (MethodChoice(CARD.name), *methods)
        settings = replace(settings, methods=methods, goal=replace(settings.goal, on_paper=paper))
        study = replace(study, inputs=replace(study.inputs, settings=settings))
        label = "Ask for paper" if paper else "Ask for a computer"
        self._session.edit(label, study.with_pick(None) if study.current else study)

    def other_test(self) -> tuple[Curve, Point] | None:
        """Beside a card, its rival on a computer. Beside any other test, the run's card."""
        if (chosen := self._session.chosen) is None:
            return None
        find = on_a_computer if chosen.choice.curve.of_cards else best_card
        return find(chosen.run.curves, chosen.choice)

    def switch(self) -> None:
        """Choose the `other_test`, or the very card that was left, edits and all."""
        chosen, other = self._session.chosen, self.other_test()
        if chosen is None or other is None:
            return
        picked: Picked | None = Picked(other[0].name, other[1].budget)
        if other[0].of_cards and self._last:
            curve, goal, as_picked = self._last
            if curve in chosen.run.curves and goal == chosen.choice.goal:
                picked = as_picked
        self._session.edit("Pick a test", self._session.study.with_pick(picked))

    def _note_the_card(self) -> None:
        chosen, shown = self._session.chosen, self._session.study.current
        if chosen and shown and chosen.choice.curve.of_cards:
            self._last = (chosen.choice.curve, chosen.choice.goal, shown.picked)

    def _refuse(self, why: str) -> None:
        self.refusal = why
        self._session.changed.emit()

    def _drop_refusal(self) -> None:
        self.refusal = ""
