"""How well a test tells positive people from negative ones.

Every function takes `weights`, (rows,), that sum to 1 for each person, so that more rows of the
same people add no precision.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from costscreen.common.arrays import Flags, Floats
from costscreen.stats.intervals import Z_95, Estimate, mean_of_two, wilson


@dataclass(frozen=True)
class TwoByTwo:
    """People by true state and test result."""

    true_positive: float
    false_negative: float
    false_positive: float
    true_negative: float
    # The last two widen the intervals of a test that was refitted after its people were counted.
    # Each person is worth 1 / design_effect of an independent one.
    design_effect: float = 1.0
    # The intervals also span tests with this much more (sensitivity, specificity).
    spans: tuple[tuple[float, float], ...] = ()

    @property
    def positives(self) -> float:
        return self.true_positive + self.false_negative

    @property
    def negatives(self) -> float:
        return self.false_positive + self.true_negative

    @property
    def people(self) -> float:
        return self.positives + self.negatives

    @property
    def sensitivity(self) -> Estimate:
        return self.spanning(lambda table: wilson(table.true_positive, table.positives))

    @property
    def specificity(self) -> Estimate:
        return self.spanning(lambda table: wilson(table.true_negative, table.negatives))

    @property
    def ppv(self) -> Estimate | None:
        """None where the test refers nobody."""
        if not self.true_positive + self.false_positive:
            return None
        return self.spanning(lambda t: wilson(t.true_positive, t.true_positive + t.false_positive))

    @property
    def npv(self) -> Estimate | None:
        """None where the test refers everybody."""
        if not self.true_negative + self.false_negative:
            return None
        return self.spanning(lambda t: wilson(t.true_negative, t.true_negative + t.false_negative))

    @property
    def accuracy(self) -> Estimate:
        return self.spanning(lambda t: wilson(t.true_positive + t.true_negative, t.people))

    @property
    def balanced_accuracy(self) -> Estimate:
        return self.spanning(
            lambda t: mean_of_two(
                wilson(t.true_positive, t.positives), wilson(t.true_negative, t.negatives)
            )
        )

    def spanning(self, estimate: Callable[["TwoByTwo"], Estimate]) -> Estimate:
        """An estimate made for independent people, widened by the design effect and the spans."""
        found = [estimate(self._shifted(*shift)) for shift in ((0.0, 0.0), *self.spans)]
        low, high = min(each.low for each in found), max(each.high for each in found)
        return Estimate(found[0].value, low, high)

    def _shifted(self, sensitivity: float, specificity: float) -> "TwoByTwo":
        def moved(share: float, right: float, wrong: float) -> tuple[float, float]:
            # It stops just short of emptying a cell, so that every estimate stays defined.
            people = min(max(share * (right + wrong), -0.99 * right), 0.99 * wrong)
            return (right + people) / self.design_effect, (wrong - people) / self.design_effect

        found, missed = moved(sensitivity, self.true_positive, self.false_negative)
        cleared, alarmed = moved(specificity, self.true_negative, self.false_positive)
        return TwoByTwo(found, missed, alarmed, cleared)


def two_by_two(positive: Flags, referred: Flags, weights: Floats) -> TwoByTwo:
    cells = np.bincount(2 * ~positive + ~referred, weights, minlength=4)
    return TwoByTwo(*cells.tolist())


def auc(positive: Flags, scores: Floats, weights: Floats) -> Estimate:
    """The area under the ROC curve, with DeLong's variance and an interval on the logit scale.

    A higher score always means more likely positive: the direction is never guessed.
    """
    _, rank = np.unique(scores, return_inverse=True)
    cases = np.bincount(rank, weights * positive)
    controls = np.bincount(rank, weights * ~positive)
    case_count, control_count = cases.sum(), controls.sum()
    controls_below = (controls.cumsum() - controls / 2) / control_count
    cases_above = 1 - (cases.cumsum() - cases / 2) / case_count
    area = float(cases @ controls_below / case_count)
    if not 1e-12 < area < 1 - 1e-12:
        # Perfect separation has no spread to measure, but a small sample is still uncertain.
        fewest = float(min(case_count, control_count))
        return wilson(round(area) * fewest, fewest)
    variance = cases @ (controls_below - area) ** 2 / (case_count * max(case_count - 1, 1))
    variance += controls @ (cases_above - area) ** 2 / (control_count * max(control_count - 1, 1))
    odds = area / (1 - area)
    factor = math.exp(Z_95 * math.sqrt(variance) / (area * (1 - area)))
    return Estimate(area, odds / (odds + factor), odds * factor / (1 + odds * factor))
