"""Edit the chosen card of a study."""

from collections.abc import Sequence
from dataclasses import replace

from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.methods.card.edits import CardEdit, card_of
from costscreen.report.subject import Residents
from costscreen.study.run_records import in_file_order, residents_of
from costscreen.study.running import as_in_run
from costscreen.study.study import Picked, Study, StudyRun
from costscreen.validation.curve import Curve, Edited, Point, Truth
from costscreen.validation.edited_cards import CardEditor


class CardEditing:
    """Keep one for a sitting: it remembers the folds' cards, and every edit that was tried.

    An edit that was undone is put back among the run's curves with the next, so that it counts.
    """

    def __init__(self) -> None:
        self._key: object = None
        self._editor: CardEditor | None = None
        self._residents: Residents | None = None
        self._tried: dict[Truth, list[Curve]] = {}

    def edit(
        self,
        study: Study,
        edits: Sequence[CardEdit],
        residents: Residents | None = None,
        progress: Progress = no_progress,
    ) -> Study:
        """With the edited card as the chosen test. Without `residents`, the records are read."""
        shown, choice = study.current, study.choice()
        if shown is None or choice is None:
            raise InputError("There is no card to edit yet. Run the study first.")
        card_of(choice.test)
        run, curve, point = shown.run, choice.curve, choice.point
        if before := curve.edited:
            curve = next(each for each in run.curves if each.name == before.curve)
            point, edits = curve.at_budget(before.budget), (*before.edits, *edits)
        tried = self._tried.setdefault(curve.truth, [])
        tried += [each for each in run.curves if each.edited and each not in tried]
        wanted = Edited(curve.name, point.budget, tuple(edits))
        if not (edited := next((each for each in tried if each.edited == wanted), None)):
            if self._key is not point:
                self._prepare(shown, curve, point, residents, part_of(progress, 0, 0.8))
            assert self._editor is not None and self._residents is not None
            found = self._editor.validate(edits, len(tried) + 1, part_of(progress, 0.8, 1))
            edited = as_in_run(found, self._residents, curve.truth)
            tried.append(edited)
        curves = (*(each for each in run.curves if not each.edited), *tried)
        picked = Picked(edited.name, edited.points[0].budget)
        return study.with_current(run=replace(run, curves=curves), picked=picked)

    def _prepare(
        self,
        shown: StudyRun,
        curve: Curve,
        point: Point,
        residents: Residents | None,
        progress: Progress,
    ) -> None:
        residents = residents or residents_of(shown)
        if residents is None:
            raise InputError(
                f"An edit is validated on the records of the run, and {shown.run.data.name} has "
                "moved or changed. Find it, or run again."
            )
        residents = replace(residents, cohort=in_file_order(residents.cohort))
        editor = CardEditor(residents.cohort, shown.run.settings, curve, point, progress)
        self._key, self._editor, self._residents = point, editor, residents
