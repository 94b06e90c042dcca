"""How well a test tells positive people from negative ones, and what that means in practice.

`weights`, (rows,), sum to 1 for each person, so that more rows of the same people add no precision.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from costscreen.common.types import Amount, Flags, Floats, Ints, Multiple, ShareChange
from costscreen.stats.intervals import Z_95, Estimate, design_effect, mean_of_two, wilson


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


def positive_likelihood_ratio(table: TwoByTwo) -> Estimate:
    return table.spanning(
        lambda t: _ratio(t.true_positive, t.positives, t.false_positive, t.negatives)
    )


def negative_likelihood_ratio(table: TwoByTwo) -> Estimate:
    return table.spanning(
        lambda t: _ratio(t.false_negative, t.positives, t.true_negative, t.negatives)
    )


def predictive_values(table: TwoByTwo, prevalence: float) -> tuple[Estimate, Estimate]:
    """Positive and negative, by Bayes' rule. The intervals are Mercaldo's logit ones (2007)."""

    def chance(ratio: float) -> float:
        return prevalence * ratio / (prevalence * ratio + 1 - prevalence)

    referred, cleared = positive_likelihood_ratio(table), negative_likelihood_ratio(table)
    return (
        Estimate(chance(referred.value), chance(referred.low), chance(referred.high)),
        Estimate(1 - chance(cleared.value), 1 - chance(cleared.high), 1 - chance(cleared.low)),
    )


def at_prevalence(table: TwoByTwo, prevalence: float, people: float) -> TwoByTwo:
    """What the same sensitivity and specificity would make of other people."""
    cases = people * prevalence / table.positives
    controls = people * (1 - prevalence) / table.negatives
    return TwoByTwo(
        table.true_positive * cases,
        table.false_negative * cases,
        table.false_positive * controls,
        table.true_negative * controls,
    )


def net_benefit(table: TwoByTwo, threshold: float, cost_in_referrals: float = 0.0) -> float:
    """Cases found a person, less needless referrals at the threshold's odds (Vickers, 2006).

    Testing someone counts as `cost_in_referrals` of a needless referral.
    """
    harm = table.false_positive / table.people + cost_in_referrals
    return table.true_positive / table.people - harm * threshold / (1 - threshold)


def _ratio(hits: float, people: float, other_hits: float, others: float) -> Estimate:
    """A ratio of two proportions, with the interval on the log scale (Simel et al., 1991).

    Where a cell is empty, half a person joins each, so that no sample makes a result certain.
    """
    if min(hits, people - hits, other_hits, others - other_hits) < 1e-6:
        hits, people, other_hits, others = hits + 0.5, people + 1, other_hits + 0.5, others + 1
    ratio = (hits / people) / (other_hits / others)
    factor = math.exp(Z_95 * math.sqrt(1 / hits - 1 / people + 1 / other_hits - 1 / others))
    return Estimate(ratio, ratio / factor, ratio * factor)
