"""The result of validating a method: held-out figures at each cost, with the test for each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.card.edits import CardEdit
from costscreen.screens import Result, ScreeningTest
from costscreen.stats.intervals import Estimate
from costscreen.stats.metrics import TwoByTwo
from costscreen.stats.roc import pooled_placements


@dataclass(frozen=True, eq=False)
class Truth:
    """What held-out results are compared with. Every array is (rows,).

    `validate` gives the rows in its cohort's order. A study then shuffles them, and every HeldOut
    alike, to make them anonymous: `study.validated_cohort` gives the cohort in that order.
    """

    positive: Flags
    weights: Floats
    # Equal for rows of one person.
    person: Ints
    fold: Ints


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What each row got from the test that was designed without it. Every array is (rows,)."""

    result: NDArray[np.int8]
    risk: NDArray[np.float32]
    cost: NDArray[np.float32]
    # Whom the first round alone would have cleared. None for a test of one round.
    passed_at_first: Flags | None = None

    @property
    def referred(self) -> Flags:
        """An incomplete result counts as a referral."""
        return self.result != Result.NEGATIVE

    @property
    def ranking(self) -> Floats:
        """Risks for a ROC curve: someone incomplete is referred at any cut-off."""
        return np.where(self.result == Result.INCOMPLETE, 1.0, self.risk.astype(float))

    def placements(self, truth: Truth) -> Floats:
        """For the AUC. Someone incomplete ranks as referred, and no higher than their risk."""
        risk = self.risk.astype(float)
        return pooled_placements(truth.positive, self.referred, risk, truth.weights, truth.fold)


@dataclass(frozen=True)
class Figures:
    """Sensitivity, specificity, predictive values and accuracy are properties of `table`."""

    table: TwoByTwo
    auc: Estimate
    mean_cost: Estimate
    highest_cost: float
    mean_items: float
    # People, included in the table as referred.
    incomplete: float
    # The share put in the right class, where the outcome has three or more and the test tells.
    class_accuracy: Estimate | None = None


@dataclass(frozen=True)
class Refit:
    """The test that would be exported, given to the people that it was fitted on.

    What it costs them is what it will cost others. Its accuracy among them flatters it, and shows
    only which way it differs from the folds' tests.
    """

    mean_cost: Estimate
    highest_cost: float
    mean_items: float
    # The mean cost of those whom it clears.
    cost_if_cleared: float
    # Its sensitivity and specificity, less those of the folds' tests in the same people.
    drift: tuple[float, float]
    # The same of its AUC, beyond what those two account for.
    auc_drift: float = 0.0
    # False where it is so unlike the folds' tests that their figures cannot stand for it.
    like_folds: bool = True


@dataclass(frozen=True)
class Stop:
    """The shares of all people who finish after a number of rounds, and their mean cost."""

    rounds: int
    negative: float
    positive: float
    incomplete: float
    mean_cost: float

    @property
    def share(self) -> float:
        return self.negative + self.positive + self.incomplete


@dataclass(frozen=True, eq=False)
class Point:
    """One budget, used in every fold."""

    budget: float
    figures: Figures
    held_out: HeldOut
    # The same procedure refitted on everyone.
    test: ScreeningTest
    # (folds, features): the share of each fold's people who were asked for each feature.
    asked_share: Floats
    # How `test` itself runs on the cohort. A test that cannot be exported has neither.
    pathway: tuple[Stop, ...] = ()
    refit: Refit | None = None
    # The groups of people, in words, among whom held-out sensitivity is clearly lower.
    # None where no groups were looked at.
    missed_groups: tuple[str, ...] | None = None

    @property
    def mean_cost(self) -> Estimate:
        """Of `test` itself, where that is known."""
        return (self.refit or self.figures).mean_cost


@dataclass(frozen=True)
class Edited:
    """Which card an edited one was made from, and how."""

    curve: str
    budget: float
    edits: tuple[CardEdit, ...]


@dataclass(frozen=True, eq=False)
class Curve:
    # As in curve.csv: "staged", "genetic (svm, none)", "icare-distilled".
    name: str
    title: str
    method: str
    points: tuple[Point, ...]
    truth: Truth
    reference: bool
    exportable: bool
    # Whether the automatic choice considers it.
    candidate: bool
    # For a distilled or rounded curve, the name of the one it was made from.
    source: str | None = None
    # Made by a version whose figures can be too good for such records, or for such a goal.
    outdated: bool = False
    # Set for the curve of one card, which the analyst edited after seeing results.
    edited: Edited | None = None

    @property
    def of_cards(self) -> bool:
        return self.points[0].test.screen.fits_a_page

    def at_budget(self, budget: float) -> Point:
        """The point that stands for `budget`: repeats of a point are not kept."""
        within = [point for point in self.points if point.budget <= budget]
        return within[-1] if within else self.points[0]


def estimates(figures: Figures) -> dict[str, Estimate | None]:
    """The measures of accuracy, by their column names."""
    table = figures.table
    return {
        "sensitivity": table.sensitivity,
        "specificity": table.specificity,
        "auc": figures.auc,
        "ppv": table.ppv,
        "npv": table.npv,
        "accuracy": table.accuracy,
        "balanced_accuracy": table.balanced_accuracy,
    }
