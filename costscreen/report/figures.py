"""A test's figures, its verdict and its saving, in sentences that never flatter."""

from dataclasses import dataclass

from costscreen.common.phrases import amount, cost_words, in_100, percent
from costscreen.screening.screen_file import Evidence
from costscreen.screens import ScreeningTest
from costscreen.stats.cutoffs import PROMISE
from costscreen.stats.intervals import Estimate
from costscreen.validation.cost_saving import Saving
from costscreen.validation.curve import estimates

_MEASURES = {
    "sensitivity": ("Sensitivity", "Of those who are {positive}, the share found"),
    "specificity": ("Specificity", "Of those who are {negative}, the share cleared"),
    "ppv": ("Positive predictive value", "Of those referred, the share who are {positive}"),
    "npv": ("Negative predictive value", "Of those cleared, the share who are {negative}"),
    "accuracy": ("Accuracy", "The share given the right result"),
    "balanced_accuracy": ("Balanced accuracy", "The mean of sensitivity and specificity"),
    "auc": ("AUC", "How well the risk ranks people: 0.5 is chance, 1 is perfect"),
}


@dataclass(frozen=True)
class FigureLine:
    name: str
    value: str
    # The 95% interval: "82.1% to 90.3%".
    interval: str
    meaning: str
    # The same figure before the test was distilled or rounded; else empty.
    original: str


def figure_lines(test: ScreeningTest, evidence: Evidence) -> tuple[FigureLine, ...]:
    names = {"positive": test.target.positive_name, "negative": test.target.negative_name}
    figures, original = evidence.figures, evidence.original and evidence.original.figures
    lines = []
    for key, estimate in estimates(figures).items():
        name, meaning = _MEASURES[key]
        before = _shown(key, estimates(original)[key])[0] if original else ""
        lines.append(FigureLine(name, *_shown(key, estimate), meaning.format(**names), before))
    cost = figures.mean_cost
    lines.append(
        FigureLine(
            "Mean cost a person",
            amount(cost.value),
            f"{amount(max(cost.low, 0))} to {amount(cost.high)}" if cost.low < cost.high else "",
            f"In {test.costs.unit}, for {figures.mean_items:.1f} items on average; "
            f"the dearest person cost {amount(figures.highest_cost)}",
            amount(original.mean_cost.value) if original else "",
        )
    )
    return tuple(lines)


def _shown(key: str, estimate: Estimate | None) -> tuple[str, str]:
    if estimate is None:
        return "not defined", ""
    show = "{:.3f}".format if key == "auc" else percent
    return show(estimate.value), f"{show(estimate.low)} to {show(estimate.high)}"


def verdict(test: ScreeningTest, evidence: Evidence) -> str:
    table, target = evidence.figures.table, test.target
    found, cleared = in_100(table.sensitivity.value), in_100(table.specificity.value)
    by_index = "" if evidence.data.index_above is None else " by the index"
    cost = cost_words(evidence.figures.mean_cost.value, test.costs.unit)
    promise = ""
    if evidence.guaranteed and evidence.goal.min_sensitivity:
        promise = (
            f" It is set to reach a sensitivity of {percent(evidence.goal.min_sensitivity)} in new "
            f"people, with {PROMISE:.0%} confidence."
        )
    return (
        f"Of every 100 people who are {target.positive_name}{by_index}, expect it to find {found} "
        f"and miss {100 - found}. Of every 100 who are {target.negative_name}, expect it to refer "
        f"{100 - cleared} needlessly. It costs {cost} a person on average.{promise}"
    )


def warnings(evidence: Evidence) -> tuple[str, ...]:
    if evidence.figures.table.balanced_accuracy.low > 0.5:
        return evidence.unmet
    return (
        "This test has not been shown to do better than chance. Do not use it.",
        *evidence.unmet,
    )


def basis(evidence: Evidence) -> str:
    """What the figures are, and whom they come from."""
    data = evidence.data
    corrected = (
        ", and are corrected for picking the best of many tests" if evidence.corrected else ""
    )
    sentence = (
        f"The figures come from {data.people:,} people, {data.positives / max(data.people, 1):.1%} "
        f"of them positive, each scored by a test designed without them ({evidence.folds} folds)"
        f"{corrected}."
    )
    if data.index_above is None:
        return sentence
    return (
        f"{sentence} They show agreement with the index, whose deficits are among the items, and "
        "not with an independent assessment."
    )


def saving_sentences(evidence: Evidence, unit: str) -> tuple[str, ...]:
    saving, given = evidence.saving, evidence.goal.referral_cost
    everyone = _difference(saving.cost, saving.everything, saving.over_everything, unit)
    referral = "the rest of the items" if given is None else cost_words(given, unit)
    counted = f"This counts screening and referrals, with a referral taken to cost {referral}."
    alternative = "collecting everything" if given is None else "assessing everyone"
    return (
        _against_lists(saving, unit),
        f"Against {alternative}, it {everyone}.",
        counted if saving.over_everything else "This counts screening only, and not referrals.",
    )


def _against_lists(saving: Saving, unit: str) -> str:
    if saving.best_fixed_accuracy is None:
        return "No fixed list was run, so there is none to compare it with."
    if saving.fixed_list is None:
        return (
            "No fixed list in this run is as accurate: the best reaches a balanced accuracy of "
            f"{percent(saving.best_fixed_accuracy)}."
        )
    if saving.is_fixed_list and saving.cost == saving.fixed_list:
        return "It is itself a fixed list, and no cheaper one in this run is as accurate."
    difference = _difference(saving.cost, saving.fixed_list, saving.over_fixed_list, unit)
    return f"Against the cheapest fixed list that is as accurate, it {difference}."


def per_100(cost: float, largest: float) -> float:
    """For 100 residents, as finely as suits a set of costs whose `largest` is given."""
    return round(100 * cost, 0 if largest >= 0.5 else 2)


def _difference(cost: float, other: float, saved: Estimate | None, unit: str) -> str:
    largest = max(cost, other)
    own, theirs = per_100(cost, largest), per_100(other, largest)
    if own == theirs:
        return "saves nothing"
    size = cost_words(abs(theirs - own), unit)
    change = f"saves {size}" if own < theirs else f"costs {size} more"
    interval = ""
    if saved:
        ends = sorted(
            per_100(end if own < theirs else -end, largest) for end in (saved.low, saved.high)
        )
        interval = f"; 95% interval of the difference {amount(ends[0])} to {amount(ends[1])}"
    return f"{change} per 100 residents ({amount(own)} against {amount(theirs)}{interval})"
