"""The one-page card: a few drafts, the best stop lines for each, and the best for each budget."""

from dataclasses import dataclass

from costscreen.common.types import Flags
from costscreen.methods.card.drafts import Drafter
from costscreen.methods.card.plans import CardPlan, Planner
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.screens import ScreeningTest
from costscreen.screens.card import MOST_STOP_LINES


@dataclass(frozen=True)
class CardOptions:
    rounds: int = option(
        MOST_STOP_LINES,
        "Most rounds",
        "Each ends in a stop line. The last decides for everyone.",
        low=1,
        high=MOST_STOP_LINES,
    )


def design(task: Task, options: CardOptions) -> list[ScreeningTest]:
    return build_cards(task, options.rounds)


def build_cards(task: Task, rounds: int, among: Flags | None = None) -> list[ScreeningTest]:
    """A card for each budget, from all the features or those `among`."""
    planner = Planner(task, rounds)
    drafter = Drafter(task, planner.values, planner.target, planner.weights, among)
    drafts, plans = list(dict.fromkeys(drafter.drafts(task.max_items))), list[CardPlan]()
    for position, draft in enumerate(drafts):
        task.progress(position / len(drafts))
        plans += planner.plans(draft)
    return planner.best_tests(plans, drafts[0])


CARD = Method(
    "card",
    "One-page card",
    "A few questions with whole points, one running total, and lines that say when to stop.",
    design,
    CardOptions,
    adaptive=True,
    makes_cards=True,
    card_rounds=lambda options: options.rounds,
    work=0.4,
)
