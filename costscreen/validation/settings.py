"""What the analyst asks of a run."""

import math
from dataclasses import dataclass, field, replace

from costscreen.common.errors import InputError
from costscreen.methods.fixed_list import CLASSIFIERS
from costscreen.methods.genetic import PAPER_SCENARIOS
from costscreen.methods.method import MAX_ITEMS
from costscreen.methods.options import OptionValue
from costscreen.methods.registry import DEFAULT_METHODS

EFFORTS = {"quick": 0.3, "standard": 1.0, "thorough": 3.0}
DISTILLED_FORMS = ("staged", "flowchart")
MOST_FOLDS, MOST_CARD_ITEMS = 20, 30


@dataclass(frozen=True)
class Goal:
    """How the test is chosen."""

    # A mean cost a person.
    budget: float | None = None
    # The balanced accuracy that is good enough, where there is no budget.
    target: float = 0.85
    min_sensitivity: float | None = None
    # The most that any one person may cost.
    cap: float | None = None
    # What assessing someone who is referred costs, for the saving. None: the rest of the items.
    referral_cost: float | None = None
    # Choose a one-page card, unless only another test meets what the analyst has stated.
    on_paper: bool = False
    target_stated: bool = False

    def as_if(self, other: "Goal") -> "Goal":
        """With the other's value of all that only chooses among finished tests."""
        return replace(other, min_sensitivity=self.min_sensitivity, cap=self.cap)

    def __post_init__(self) -> None:
        costs = {"budget": self.budget, "cap": self.cap, "cost of a referral": self.referral_cost}
        for name, cost in costs.items():
            if cost is not None and not 0 <= cost < math.inf:
                raise InputError(f"The {name} cannot be {cost:g}. Give a cost of 0 or more.")
        if self.referral_cost == 0:
            raise InputError("A referral cannot cost nothing. Give what an assessment costs.")
        for name, share in (("target", self.target), ("minimum sensitivity", self.min_sensitivity)):
            if share is not None and not 0 < share <= 1:
                raise InputError(
                    f"The {name} cannot be {share:g}. Give a proportion above 0 and up to 1, "
                    "such as 0.9 for 90%."
                )


@dataclass(frozen=True)
class MethodChoice:
    method: str
    # Only the options that differ from the method's defaults.
    options: dict[str, OptionValue] = field(default_factory=dict)
    # Tells apart several runs of one method: "svm, none".
    variant: str = ""

    @property
    def name(self) -> str:
        return f"{self.method} ({self.variant})" if self.variant else self.method


@dataclass(frozen=True)
class Settings:
    methods: tuple[MethodChoice, ...] = tuple(MethodChoice(name) for name in DEFAULT_METHODS)
    goal: Goal = Goal(on_paper=True)
    folds: int = 5
    seed: int = 0
    effort: str = "standard"
    references: bool = True
    # Hold out whole facilities, to see how a test does in a home that it has never met.
    hold_out_facilities: bool = False
    # Also make a card from each method's items, and choose among the cards.
    score_cards: bool = False
    # What a method that Excel cannot hold is distilled into.
    distil_to: str = "staged"
    # On a card.
    max_items: int = MAX_ITEMS

    def __post_init__(self) -> None:
        if not 2 <= self.folds <= MOST_FOLDS:
            raise InputError(f"There cannot be {self.folds} folds. Give 2 to {MOST_FOLDS}.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed cannot be {self.seed}. Give 0 to {2**32 - 1}.")
        if not 1 <= self.max_items <= MOST_CARD_ITEMS:
            raise InputError(
                f"A card cannot have {self.max_items} items. Give 1 to {MOST_CARD_ITEMS}."
            )
        if self.effort not in EFFORTS:
            raise InputError(f"The effort must be one of {', '.join(EFFORTS)}.")
        if self.distil_to not in DISTILLED_FORMS:
            raise InputError(f"A test can be distilled to: {', '.join(DISTILLED_FORMS)}.")


def paper_scenarios() -> tuple[MethodChoice, ...]:
    """The frailty paper's twelve runs: three classifiers by four sets of free features."""
    return tuple(
        MethodChoice(
            "genetic", {"classifier": classifier, "low_cost": free}, f"{classifier}, {free}"
        )
        for classifier in CLASSIFIERS
        for free in PAPER_SCENARIOS
    )
