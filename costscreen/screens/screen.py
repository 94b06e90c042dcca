"""What every method makes. Other code asks a screen what it can do, and never what kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from costscreen.cohort.cohort import Target
from costscreen.cohort.costs import Costs
from costscreen.common.phrases import counted
from costscreen.common.sections import Block
from costscreen.common.types import Flags, Floats, Ints
from costscreen.records.column import Column
from costscreen.screens.form import Form, Wording
from costscreen.screens.formulas import ModelSheet, RouteFormulas
from costscreen.screens.wording import cutoff_sentence


@dataclass(frozen=True, eq=False)
class Known:
    """What has been collected from a batch of people. Both arrays are (people, features)."""

    # NaN where not asked, and where asked but unobtainable.
    values: Floats
    asked: Flags

    @property
    def mostly_unobtainable(self) -> Flags:
        obtained = (self.values == self.values).sum(axis=1)
        return 2 * obtained < self.asked.sum(axis=1)


@dataclass(frozen=True)
class Round:
    """Items that are collected together."""

    # "Round 2", "Everyone" or "As needed".
    name: str
    items: tuple[int, ...]
    # When to stop after it, where that can be said in whole numbers.
    then: str = ""
    # Whether each person is asked only some of the items.
    as_needed: bool = False


@dataclass(frozen=True)
class Recommendation:
    feature: int
    # Mean |SHAP value| in this person's own model, in log-odds.
    importance: float
    # What it would add to this person's cost.
    cost: float


@dataclass(frozen=True, eq=False)
class ShapValues:
    # (rows, features)
    values: Floats
    # "log-odds" or "risk".
    scale: str
    # What a reader should know of them.
    note: str = ""


class Screen(ABC):
    """A way to question people. It keeps no state: all that it may use is in `Known`."""

    @property
    def people_at_once(self) -> int:
        """The size of a batch: it bounds working memory, and how long a Cancel has to wait."""
        return 8192

    @property
    @abstractmethod
    def items(self) -> tuple[int, ...]:
        """Every feature that it may ask for."""

    @abstractmethod
    def next_items(self, known: Known) -> Flags:
        """What to collect in each person's next round, (people, features). Nothing means stop."""

    @abstractmethod
    def risk(self, known: Known) -> Floats:
        """The calibrated probability of the positive classes, (people,)."""

    def class_probabilities(self, known: Known) -> Floats | None:
        """(people, classes), from a screen that tells more than positive from negative."""
        return None

    def total(self, known: Known) -> Ints | None:
        """The points so far, (people,), from a screen that keeps one running total."""
        return None

    @property
    def fits_a_page(self) -> bool:
        """Whether it is made to be worked with a pen on one page."""
        return False

    @property
    def printable(self) -> "PrintableScreen | None":
        """Itself, if it can be written out as a form and as formulas."""
        return None

    @property
    def advising(self) -> "AdvisingScreen | None":
        """Itself, if it can rank what is missing for one person, and explain their risk."""
        return None

    @property
    def usable(self) -> bool:
        """False for one that has to be fitted again before it is given to anyone."""
        return True

    @property
    def summary(self) -> str:
        """What it is, in a few words."""
        return f"An adaptive test that chooses among {counted(len(self.items), 'item')}"

    def rounds(self, test: "ScreeningTest") -> tuple[Round, ...]:
        return everyone_then_as_needed(test.costs.always, self.items)

    def rule_sentences(self, test: "ScreeningTest") -> tuple[str, ...]:
        """How it decides, in sentences."""
        return (
            "Collect whatever the test asks for next, until it stops.",
            cutoff_sentence(test.target, test.cutoff),
        )


class PrintableScreen(Screen):
    """A frozen dataclass of plain values, which a person can follow and a workbook can work out."""

    @property
    def printable(self) -> "PrintableScreen":
        return self

    @property
    def stops_on_score(self) -> bool:
        """Whether some people stop early, at bounds that were set for the test's cut-off."""
        return False

    @abstractmethod
    def check(self, features: int) -> None:
        """Raise Unsound unless its parts fit together, and fit a test of this many features."""

    @abstractmethod
    def renumbered(self, positions: Sequence[int]) -> "PrintableScreen":
        """The same screen, with feature 0 at `positions[0]`, and so on."""

    @abstractmethod
    def form(self, test: "ScreeningTest") -> Form:
        """What to print for a pen."""

    @abstractmethod
    def full_model(self, test: "ScreeningTest") -> tuple[Block, ...]:
        """All that a reader needs to work out a risk."""

    @abstractmethod
    def formulas(self, test: "ScreeningTest", model: ModelSheet) -> RouteFormulas:
        """Write its numbers on the `model` sheet. The result then writes one person's formulas."""

    @abstractmethod
    def shap_values(self, test: "ScreeningTest", values: Floats, weights: Floats) -> ShapValues:
        """Exact and interventional, with the same rows as background."""


class AdvisingScreen(Screen):
    """It can start from whatever is known of a person. `values` and `asked` are (features,)."""

    @property
    def advising(self) -> "AdvisingScreen":
        return self

    @abstractmethod
    def starting_from(self, given: tuple[int, ...]) -> Screen:
        """The same screen, with these features in its first round too."""

    @abstractmethod
    def recommendations(self, values: Floats, asked: Flags) -> list[Recommendation]:
        """The missing features within the cap, most important for their cost first."""

    @abstractmethod
    def contributions(self, values: Floats, asked: Flags) -> Floats:
        """The SHAP value of each answer, in log-odds of the risk."""

    @abstractmethod
    def unlike_anyone(self, values: Floats, asked: Flags) -> bool:
        """Whether the person is far from all those whom it learned from."""


def everyone_then_as_needed(first: tuple[int, ...], items: tuple[int, ...]) -> tuple[Round, ...]:
    later = tuple(item for item in items if item not in first)
    rounds = (Round("Everyone", first), Round("As needed", later, as_needed=True))
    return tuple(each for each in rounds if each.items)


@dataclass(frozen=True, eq=False)
class ScreeningTest:
    """A screen with all that it takes to use it. A person is positive when risk >= cutoff."""

    screen: Screen
    cutoff: float
    features: tuple[Column, ...]
    costs: Costs
    target: Target
    wording: Wording = field(default_factory=Wording)
