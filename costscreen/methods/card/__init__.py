"""The one-page card: a few drafts, the best stop lines for each, and the best for each budget."""

from dataclasses import dataclass

from costscreen.common.errors import InputError as InputError
from costscreen.common.types import Flags
from costscreen.common.types import Floats as Floats
from costscreen.common.types import Ints as Ints
from costscreen.methods.budgets import SLACK as SLACK
from costscreen.methods.card.drafts import CardDraft as CardDraft
from costscreen.methods.card.drafts import Drafter
from costscreen.methods.card.plans import CardPlan, Planner
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.methods.staged.sequence import collected_by as collected_by
from costscreen.methods.training import graded_outcome as graded_outcome
from costscreen.methods.training import search_rows as search_rows
from costscreen.models.encoding import learn_encoding as learn_encoding
from costscreen.models.solver import fit_linear as fit_linear
from costscreen.models.solver import ridge as ridge
from costscreen.screens import ScreeningTest
from costscreen.screens.card import MOST_STOP_LINES
from costscreen.screens.card import StopLine as StopLine
from costscreen.stats.cutoffs import choose_cutoff as choose_cutoff
from costscreen.stats.logit import expit as expit
from costscreen.stats.logit import logit as logit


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
