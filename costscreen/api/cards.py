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
from costscreen.validation.curve import Curve, Edited, Point
from costscreen.validation.edited_cards import CardEditor
from costscreen.validation.finished import Run


class CardEditing:
    """Keep one for a sitting: it remembers the folds' cards, and every edit that was tried."""

    def __init__(self) -> None:
        self._key: object = None
        self._editor: CardEditor | None = None
        self._residents: Residents | None = None
        # By the first curve of their run.
        self._tried: dict[Curve, list[Curve]] = {}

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
        tried = self._tried_on(run)
        wanted = Edited(curve.name, point.budget, tuple(edits))
        if not (edited := next((each for each in tried if each.edited == wanted), None)):
            if self._key is not point:
                self._prepare(shown, curve, point, residents, part_of(progress, 0, 0.8))
            assert self._editor is not None and self._residents is not None
            found = self._editor.validate(edits, len(tried) + 1, part_of(progress, 0.8, 1))
            edited = as_in_run(found, self._residents, curve.truth)
            tried.append(edited)
        return self.with_all_tried(study).with_pick(Picked(edited.name, edited.points[0].budget))

    def with_all_tried(self, study: Study) -> Study:
        """An edit that was undone was still seen, so it counts in the correction for picking."""
        if study.current is None:
            return study
        run = study.current.run
        curves = (*(each for each in run.curves if not each.edited), *self._tried_on(run))
        same = len(curves) == len(run.curves)
        return study if same else study.with_current(run=replace(run, curves=curves))

    def _tried_on(self, run: Run) -> list[Curve]:
        tried = self._tried.setdefault(run.curves[0], []) if run.curves else []
        tried += [each for each in run.curves if each.edited and each not in tried]
        return tried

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
