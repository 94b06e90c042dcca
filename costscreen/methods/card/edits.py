"""A clinician's small changes to a card, and the same changes to the card of a fold.

An edit can only be validated if it is made to cards that never saw the people whom they are tried
on. A fold's card may lack the item that was edited: its item in the same place stands in.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, number_text
from costscreen.common.words import Headings
from costscreen.methods.budgets import SLACK
from costscreen.methods.card.drafts import CardDraft
from costscreen.methods.card.plans import CardPlan, Planner
from costscreen.methods.card.stop_lines import calibrated
from costscreen.records.column import BLANK_ANSWER
from costscreen.screens.card import CardItem, ScoreCard
from costscreen.screens.screen import ScreeningTest


@dataclass(frozen=True)
class CardEdit:
    action: Literal["drop", "move", "limits"]
    # The feature's name.
    item: str
    # For "move": its new place on the card, from 1.
    place: int = 1
    # For "limits": as many as the item has now, rising.
    limits: tuple[float, ...] = ()

    def __str__(self) -> str:
        return {
            "drop": f"{self.item} dropped",
            "move": f"{self.item} moved to line {self.place}",
            "limits": f"{self.item} cut at {', '.join(map(number_text, self.limits))}",
        }[self.action]


@dataclass(frozen=True)
class PlacedEdit:
    """An edit, with the item that it met on the analyst's card, and that item's place."""

    edit: CardEdit
    item: CardItem
    place: int


def placed_edits(
    test: ScreeningTest, draft: CardDraft, edits: Sequence[CardEdit]
) -> list[PlacedEdit]:
    """It refuses an edit that does not fit the card as the earlier ones leave it."""
    placed = []
    for edit in edits:
        columns = [test.features[each.feature] for each in draft]
        place = Headings([column.name for column in columns], "The card").position(edit.item)
        item, title = draft[place], columns[place].title
        if edit.action == "drop" and item.feature in test.costs.always:
            raise InputError(f'"{title}" is marked "always". Change that on the cost sheet first.')
        if edit.action == "drop" and len(draft) == 1:
            raise InputError("A card needs at least one item.")
        if edit.action == "move" and not 1 <= edit.place <= len(draft):
            raise InputError(f"The card has no line {edit.place}. Give 1 to {len(draft)}.")
        if edit.action == "limits":
            _check_limits(edit.limits, item, title)
        placed.append(PlacedEdit(edit, item, place))
        draft = edited_draft(draft, placed[-1], ())
    return placed


def edited_draft(draft: CardDraft, change: PlacedEdit, required: Sequence[int]) -> CardDraft:
    edit, features = change.edit, [each.feature for each in draft]
    has_it = change.item.feature in features
    place = features.index(change.item.feature) if has_it else min(change.place, len(draft) - 1)
    if edit.action == "limits":
        return _with_limits(draft, place, change) if has_it else draft
    if len(draft) < 2 or (edit.action == "drop" and features[place] in required):
        return draft
    others = [*draft[:place], *draft[place + 1 :]]
    if edit.action == "move":
        others.insert(edit.place - 1, draft[place])
    return tuple(others)


def edited_test(
    planner: Planner, test: ScreeningTest, changes: Sequence[PlacedEdit], budget: float
) -> ScreeningTest:
    """With every item not dropped, and fresh stop lines as near to the budget as may be."""
    task, card = planner.task, card_of(test)
    draft = card.rows
    for change in changes:
        draft = edited_draft(draft, change, task.cohort.costs.always)
    # New limits leave every total as it was, so the lines stay unless they keep a promise.
    if task.min_sensitivity is None and all(each.edit.action == "limits" for each in changes):
        return task.test(*calibrated(draft, card.stop_lines, task.cohort))

    def preference(plan: CardPlan) -> tuple[float, float]:
        return max(plan.mean_cost - budget - SLACK, 0), -plan.merit

    tests = map(planner.test, sorted(planner.plans(draft, whole=True), key=preference))
    return next(filter(None, tests), None) or planner.last_resort(draft)


def card_of(test: ScreeningTest) -> ScoreCard:
    if not isinstance(test.screen, ScoreCard):
        raise InputError("Only a one-page card can be edited. Choose one first.")
    return test.screen


def _check_limits(limits: Sequence[float], item: CardItem, title: str) -> None:
    if not item.limits:
        raise InputError(f'"{title}" is not scored in bands, so it has no limit to change.')
    rising = all(low < high for low, high in pairwise([BLANK_ANSWER, *limits, math.inf]))
    if len(limits) != len(item.limits) or not rising:
        now = ", ".join(map(number_text, item.limits))
        raise InputError(
            f'Give "{title}" {counted(len(item.limits), "limit")}, lowest first, in place of {now}.'
        )


def _with_limits(draft: CardDraft, place: int, change: PlacedEdit) -> CardDraft:
    """A fold's own limit that is nearest to each changed one moves with it."""
    limits = list(draft[place].limits)
    for old, new in zip(change.item.limits, change.edit.limits, strict=True):
        if old != new and limits:
            own = draft[place].limits
            limits[min(range(len(own)), key=lambda at: abs(own[at] - old))] = new
    item = replace(draft[place], limits=tuple(sorted(limits)))
    return (*draft[:place], item, *draft[place + 1 :])
