"""Validate a card that the analyst has edited, as any other test is validated.

Each fold's own card gets the same edits and fresh stop lines, and is given to the fold's people.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.types import Ints
from costscreen.methods.budgets import SLACK
from costscreen.methods.card.edits import CardEdit, PlacedEdit, card_of, edited_test, placed_edits
from costscreen.methods.card.plans import Planner
from costscreen.screens.screen import ScreeningTest
from costscreen.validation.curve import Curve, Edited, Point
from costscreen.validation.folds import Folds
from costscreen.validation.jobs import Job, pool_fits, try_on_fold
from costscreen.validation.settings import Settings


@dataclass(frozen=True, eq=False)
class _FoldCard:
    planner: Planner
    test: ScreeningTest
    # The cohort's positions of the test's features.
    kept: Ints


class CardEditor:
    """For one card of a run. Making it repeats that card's fits; each edit is then quick.

    `cohort` has its rows in the order of the records, as it had in the run.
    """

    def __init__(
        self, cohort: Cohort, settings: Settings, curve: Curve, point: Point, progress: Progress
    ) -> None:
        self._folds, self._curve, self._point = Folds(cohort, settings), curve, point
        choice = next(
            each
            for each in sorted(settings.methods, key=lambda each: -len(each.name))
            if curve.name.startswith(each.name)
        )
        job, fits = Job(self._folds, settings, choice, wanted=True), self._folds.fits
        at, self._cards = bisect_right(job.budgets, point.budget + SLACK) - 1, []
        for fold in range(fits):
            part = part_of(progress, fold / fits, (fold + 1) / fits)
            task, kept = job.task(fold, part_of(part, 0, 0))
            *_, (tests, _) = job.designs(task, part, lambda previews: None)
            self._cards.append(_FoldCard(Planner(task, job.card_rounds), tests[at], kept))
        final = self._cards[-1]
        again = card_of(final.test).renumbered(final.kept.tolist())
        if again.rows != card_of(point.test).rows:
            raise InputError("This card could not be designed again as it was. Run again first.")

    def validate(self, edits: Sequence[CardEdit], number: int, progress: Progress) -> Curve:
        """A curve of one test, the `number`th edited one of its run."""
        point, fits = self._point, []
        changes = placed_edits(point.test, card_of(point.test).rows, edits)
        for fold, card in enumerate(self._cards):
            progress(fold / len(self._cards))
            own = [_as_seen_by(card.kept, change) for change in changes]
            test = edited_test(card.planner, card.test, own, point.budget)
            fits.append(try_on_fold(self._folds, fold, card.kept, [test], no_progress))
        return replace(
            self._curve,
            name=f"{self._curve.name} (edit {number})",
            title=f"{self._curve.title}, edit {number}",
            points=(pool_fits(self._folds, point.budget, fits, 0),),
            truth=self._folds.truth,
            candidate=False,
            source=None,
            edited=Edited(self._curve.name, point.budget, tuple(edits)),
        )


def _as_seen_by(kept: Ints, change: PlacedEdit) -> PlacedEdit:
    """A fit may have seen only some of the features. -1 is none of them."""
    position = next(iter(np.flatnonzero(kept == change.item.feature).tolist()), -1)
    return replace(change, item=replace(change.item, feature=position))
