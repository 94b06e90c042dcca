"""How well a test tells positive people from negative ones.

Every function takes `weights`, (rows,), that sum to 1 for each person, so that more rows of the
same people add no precision.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Amount, Flags, Floats, Ints, Multiple, ShareChange
from costscreen.stats.intervals import Estimate, design_effect, mean_of_two, wilson


@dataclass(frozen=True)
class Clustering:
    """Each measure's `design_effect`, where people come in clusters such as homes."""

    sensitivity: Multiple = 1.0
    specificity: Multiple = 1.0
    ppv: Multiple = 1.0
    npv: Multiple = 1.0
    accuracy: Multiple = 1.0
    balanced_accuracy: Multiple = 1.0
    referred: Multiple = 1.0


@dataclass(frozen=True)
class TwoByTwo:
    """People by true state and test result."""

    true_positive: Amount
    false_negative: Amount
    false_positive: Amount
    true_negative: Amount
    # The next two widen the intervals of a test that was refitted after its people were counted.
    # Each person is worth 1 / design_effect of an independent one.
    design_effect: Multiple = 1.0
    # The intervals also span tests with this much more (sensitivity, specificity).
    spans: tuple[tuple[ShareChange, ShareChange], ...] = ()
    clustering: Clustering = Clustering()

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
    def has_both_kinds(self) -> bool:
        return min(self.positives, self.negatives) > 1e-6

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
        return self.spanning(
            lambda t: wilson(t.true_positive, t.true_positive + t.false_positive),
            self.clustering.ppv,
        )

    @property
    def npv(self) -> Estimate | None:
        """None where the test refers everybody."""
        if not self.true_negative + self.false_negative:
            return None
        return self.spanning(
            lambda t: wilson(t.true_negative, t.true_negative + t.false_negative),
            self.clustering.npv,
        )

    @property
    def accuracy(self) -> Estimate:
        return self.spanning(
            lambda t: wilson(t.true_positive + t.true_negative, t.people), self.clustering.accuracy
        )

    @property
    def balanced_accuracy(self) -> Estimate:
        return self.spanning(
            lambda t: mean_of_two(
                wilson(t.true_positive, t.positives), wilson(t.true_negative, t.negatives)
            ),
            self.clustering.balanced_accuracy,
        )

    @property
    def referred(self) -> Estimate:
        """The share of everyone."""
        return self.spanning(
            lambda t: wilson(t.true_positive + t.false_positive, t.people), self.clustering.referred
        )

    def spanning(
        self, estimate: Callable[["TwoByTwo"], Estimate], clustering: float | None = None
    ) -> Estimate:
        """An estimate made for independent people, widened by a design effect and the spans.

        Without a `clustering` of its own, it takes that of sensitivity and of specificity.
        """
        effects = (
            max(self.design_effect, clustering or self.clustering.sensitivity),
            max(self.design_effect, clustering or self.clustering.specificity),
        )
        found = [estimate(self._shifted(shift, effects)) for shift in ((0.0, 0.0), *self.spans)]
        low, high = min(each.low for each in found), max(each.high for each in found)
        return Estimate(found[0].value, low, high)

    def _shifted(self, shifts: tuple[float, float], effects: tuple[float, float]) -> "TwoByTwo":
        def moved(side: int, right: float, wrong: float) -> tuple[float, float]:
            # Somebody stays right, so that every estimate stays defined.
            people = min(max(shifts[side] * (right + wrong), -0.99 * right), wrong)
            return (right + people) / effects[side], (wrong - people) / effects[side]

        found, missed = moved(0, self.true_positive, self.false_negative)
        cleared, alarmed = moved(1, self.true_negative, self.false_positive)
        return TwoByTwo(found, missed, alarmed, cleared)


def two_by_two(positive: Flags, referred: Flags, weights: Floats) -> TwoByTwo:
    cells = np.bincount(2 * ~positive + ~referred, weights, minlength=4)
    return TwoByTwo(*cells.tolist())


def clustering(positive: Flags, referred: Flags, weights: Floats, cluster: Ints) -> Clustering:
    right = positive == referred

    def pull(among: Flags) -> Floats:
        people = max(weights @ among, 1e-12)
        return among * (right - weights @ (right & among) / people) / people

    pulls = [pull(among) for among in (positive, ~positive, referred, ~referred, weights > 0)]
    pulls += [pulls[0] + pulls[1], referred - np.average(referred, weights=weights)]
    return Clustering(*(design_effect(each, weights, cluster) for each in pulls))
