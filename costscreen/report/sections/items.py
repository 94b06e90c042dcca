"""The test's items: how steadily each was chosen, what could replace it, and how much it counts."""

import numpy as np
import pandas as pd

from costscreen.cohort import Cohort
from costscreen.common.phrases import amount, counted, decimals, some_of
from costscreen.common.sections import Axis, Chart, Section, Series, TextTable, note
from costscreen.common.types import Floats
from costscreen.privacy.small_counts import FEWEST, common_answers, is_small
from costscreen.report.phrases import share_words
from costscreen.report.subject import Subject

_MOST_ROWS, _MOST_BARS = 5000, 15
_IMPORTANCE = "Importance"
_ALIKE, _MOST_STAND_INS = 0.3, 2
_COMMON_LEVELS = 12


def listed_items(subject: Subject) -> list[int]:
    """The table's rows: the test's items as asked, then any that only a fold's test asked for."""
    own, shares = subject.choice.test.screen.items, subject.choice.point.asked_share
    order = np.lexsort((-shares.mean(axis=0), -(shares > 0).sum(axis=0)))
    return [*own, *(int(item) for item in order if shares[:, item].any() and item not in own)]


def items_section(subject: Subject) -> Section:
    test, shares = subject.choice.test, subject.choice.point.asked_share
    own, folds, chosen = test.screen.items, len(shares), (shares > 0).sum(axis=0)
    listed = listed_items(subject)
    if not listed:
        return Section("Items", "The test asks nothing, and nor did that of any fold.")
    stand_ins = _stand_ins(subject)
    rows = tuple(
        (
            test.features[item].title,
            "Always" if item in test.costs.always else "Yes" if item in own else "No",
            amount(test.costs.prices[item]),
            f"{chosen[item]} of {folds}",
            _roughly(float(shares[:, item].mean()), subject.run.data.people),
            stand_ins.get(item, ""),
        )
        for item in listed
    )
    steady = sum(chosen[item] == folds for item in own)
    lead = (
        f"The test was designed afresh in each of {folds} folds. Of its {counted(len(own), 'item')}"
        f", {steady} {'was' if steady == 1 else 'were'} chosen every time."
    )
    headings = ("Item", "In the test", "Price", "Folds", "Asked of", "Could be replaced by")
    source = (
        f"A replacement is an unused candidate whose answers go with the item's (r, Spearman's "
        f"correlation, is {_ALIKE} or more in size), or one that folds took in its place."
        if subject.residents
        else "A replacement is a candidate that folds took in the item's place. With the records "
        "at hand, candidates with similar answers are listed too."
    )
    return Section(
        "Items",
        lead,
        (
            TextTable("How often each item was chosen", headings, rows, (2, 3, 4)),
            note(
                "Items that carry the same information swap between folds without harm. Folds "
                "share most of their people, so new records would vary more.",
                source,
                "Only a new run shows what a swap costs.",
            ),
        ),
    )


def _roughly(share: float, people: int) -> str:
    if 0 < share < 1 and is_small(min(share, 1 - share) * people):
        return share_words(share * people, people)
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def _stand_ins(subject: Subject) -> dict[int, str]:
    test, used = subject.choice.test, subject.choice.point.asked_share > 0
    own, words = list(test.screen.items), {}
    unused = ~np.isin(np.arange(len(test.features)), own)
    alike = np.zeros((len(own), len(unused)))
    if subject.residents and own:
        alike = likeness(subject.residents.cohort, own)
    for item, strength in zip(own, alike * unused, strict=True):
        without = ~used[:, item]
        # Taken in most of the folds that lack the item, and in none that have it.
        swapped = unused & (2 * used[without].sum(axis=0) > without.sum())
        swapped &= ~used[~without].any(axis=0) & (~without).any()
        best = np.lexsort((-strength, ~(swapped & (strength >= _ALIKE)), strength < _ALIKE))
        words[item] = "; ".join(
            f"{test.features[other].title} (price {amount(test.costs.prices[other])}, "
            + (f"r = {strength[other]:.2f})" if strength[other] >= _ALIKE else "in other folds)")
            for other in [at for at in best if strength[at] >= _ALIKE or swapped[at]][
                :_MOST_STAND_INS
            ]
        )
    return words


def likeness(cohort: Cohort, items: list[int]) -> Floats:
    """(items, features): the size of Spearman's correlation, with blanks at the middle rank.

    Unordered answers are each taken as a yes or no, and the closest counts.
    """
    sample = slice(None, None, -(-len(cohort) // _MOST_ROWS))
    columns, owners = [], []
    weights = cohort.weights[sample]
    for at, feature in enumerate(cohort.features):
        values = common_answers(cohort.values[sample, at], weights)
        parts = [values]
        if feature.kind == "category":
            common = pd.Series(values).value_counts().index[:_COMMON_LEVELS]
            parts = [np.where(np.isnan(values), np.nan, values == each) for each in common] or parts
        columns += parts
        owners += [at] * len(parts)
    ranks, owner = pd.DataFrame(np.stack(columns, axis=1)).rank(), np.array(owners)
    centred = (ranks - ranks.mean()).fillna(0).to_numpy()
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    closest = np.array([np.abs(unit[:, owner == item].T @ unit).max(axis=0) for item in items])
    return np.maximum.reduceat(closest, np.flatnonzero(np.diff(owner, prepend=-1)), axis=1)


def importance_section(subject: Subject) -> Section:
    test, screen = subject.choice.test, subject.choice.test.screen.printable
    if not (screen and screen.items):
        return Section(_IMPORTANCE, "This test has no items to rank.")
    if subject.residents is None:
        return Section(
            _IMPORTANCE, "SHAP importance needs the records that the test was designed on."
        )
    cohort = subject.residents.cohort
    sample = slice(None, None, -(-len(cohort) // _MOST_ROWS))
    weights = cohort.weights[sample]
    answers = cohort.values[sample].copy()
    for item in test.screen.items:
        answers[:, item] = common_answers(answers[:, item], weights)
    shap = screen.shap_values(test, answers, weights)
    means = np.average(np.abs(shap.values), axis=0, weights=weights)
    ranked = sorted(test.screen.items, key=lambda item: -means[item])
    names = [test.features[item].title for item in ranked]
    label = f"Mean absolute SHAP value ({shap.scale})"
    bars = tuple(
        (end, float(at))
        for at, item in enumerate(ranked[:_MOST_BARS])
        for end in (0.0, float(means[item]))
    )
    chart = Chart(
        "SHAP importance",
        Axis(label, 0, 1.05 * float(means.max()) or 1),
        Axis.named(names[:_MOST_BARS]),
        (Series("", "bars", "main", bars),),
    )
    rows = tuple((test.features[item].title, decimals(means[item], 3)) for item in ranked)
    return Section(
        _IMPORTANCE,
        f"The answers that move the risk most: {some_of(names[:3])}.",
        (
            chart,
            TextTable("Importance of each item", ("Item", "Mean |SHAP|"), rows, (1,)),
            note(
                "This describes the exported test on the records that it was fitted to. It says "
                "neither that an item causes the outcome, nor what leaving it out would lose.",
                f"An answer that under {FEWEST} people gave is counted as the commonest one.",
                shap.note,
            ),
        ),
    )
