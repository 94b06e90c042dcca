"""What a two-by-two table means in practice: likelihood ratios, predictive values, net benefit."""

import math

from costscreen.stats.intervals import Z_95, Estimate
from costscreen.stats.metrics import TwoByTwo


def positive_likelihood_ratio(table: TwoByTwo) -> Estimate:
    return table.spanning(
        lambda t: _ratio(t.true_positive, t.positives, t.false_positive, t.negatives)
    )


def negative_likelihood_ratio(table: TwoByTwo) -> Estimate:
    return table.spanning(
        lambda t: _ratio(t.false_negative, t.positives, t.true_negative, t.negatives)
    )


def _ratio(hits: float, people: float, other_hits: float, others: float) -> Estimate:
    """A ratio of two proportions, with the interval on the log scale (Simel et al., 1991).

    Where a cell is empty, half a person joins each, so that no sample makes a result certain.
    """
    if min(hits, people - hits, other_hits, others - other_hits) < 1e-6:
        hits, people, other_hits, others = hits + 0.5, people + 1, other_hits + 0.5, others + 1
    ratio = (hits / people) / (other_hits / others)
    factor = math.exp(Z_95 * math.sqrt(1 / hits - 1 / people + 1 / other_hits - 1 / others))
    return Estimate(ratio, ratio / factor, ratio * factor)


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
