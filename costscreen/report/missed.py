"""Whom a test misses, which one sensitivity for everyone would hide."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.cohort.profiles import profile_of
from costscreen.common.phrases import cost_words
from costscreen.common.types import Floats, Ints
from costscreen.privacy.small_counts import FEWEST, Shown, shown_alone
from costscreen.records import Column
from costscreen.report.phrases import share_words, with_interval
from costscreen.report.sections.people import band_name
from costscreen.report.sections.subgroups import usual_splits
from costscreen.report.subject import Residents
from costscreen.stats.differences import shortfalls
from costscreen.stats.intervals import wilson
from costscreen.validation import Choice, Curve, Point, Run
from costscreen.validation.cost_saving import fixed_lists, lists_as_accurate

_MOST_NAMED = 4
_SIGN_RATIO = 1.5
# Beyond the usual groups, only so many columns are looked through.
_MOST_COLUMNS = 100


def missed_sentences(run: Run, choice: Choice) -> tuple[str, ...]:
    sentences = [_looking_well(run, choice)]
    if groups := choice.point.missed_groups:
        sentences.append(f"Sensitivity is clearly lower for {'; '.join(groups)}.")
    elif groups is not None:
        sentences.append(
            "No subgroup in the records has a clearly lower sensitivity, though a small one could "
            "differ unseen."
        )
    return tuple(filter(None, sentences))


def _looking_well(run: Run, choice: Choice) -> str:
    """A test that stops early lets go some people whom more questions would have found."""
    passed, truth = choice.point.held_out.passed_at_first, choice.curve.truth
    if passed is None:
        return ""
    weights, ill = truth.weights * (truth.positive & passed), choice.test.target.positive_name
    people, cases = float(weights.sum()), float(truth.weights @ truth.positive)
    if people < 2 * FEWEST:
        return (
            f"Too few who are {ill} would pass the first round (under {2 * FEWEST}) to say how "
            "many of them the test finds."
        )

    def found_by(point: Point) -> str:
        found = float(weights @ point.held_out.referred)
        exact = shown_alone(found, people) is Shown.EXACTLY
        effect = point.figures.table.clustering.sensitivity
        return (
            with_interval(wilson(found / effect, people / effect))
            if exact
            else share_words(found, people)
        )

    sentence = (
        f"Of those who are {ill}, {share_words(people, cases)} look well at first: the first round "
        f"alone would pass them. Among these, the test's sensitivity is {found_by(choice.point)}"
    )
    if rivals := lists_as_accurate(run.curves, choice):
        rival, which = (
            min(rivals, key=lambda p: p.figures.mean_cost.value),
            "a fixed list as accurate overall",
        )
    elif rivals := fixed_lists(run.curves):
        rival, which = (
            max(rivals, key=lambda p: p.figures.table.balanced_accuracy.value),
            "the best fixed list",
        )
    else:
        return f"{sentence}."
    cost = cost_words(rival.figures.mean_cost.value, choice.test.costs.unit)
    return f"{sentence}, against {found_by(rival)} for {which}, which costs {cost}."


@dataclass(frozen=True, eq=False)
class _Split:
    names: tuple[str, ...]
    # For each positive row.
    group: Ints
    # Its position, if it is looked at only because it is a candidate feature.
    feature: int | None
    # Whether the outcome is much more common in some of its groups than in others.
    is_sign: bool = False


class Subgroups:
    """Sex, age and facility, and each yes/no or category among the candidates.

    Deficits, and signs that the test asks for, are left out: any test finds fewer who lack those.
    The names are worked out while the records are at hand, so a study keeps nobody's group.
    """

    def __init__(self, residents: Residents) -> None:
        cohort = self._cohort = residents.cohort
        usual = usual_splits(residents)
        named = {column.name for column, _ in usual}
        deficits = () if cohort.deficits is None else cohort.deficits.features
        others = [
            at
            for at, column in enumerate(cohort.features)
            if column.kind in ("yes_no", "category")
            and at not in deficits
            and column.name not in named
        ][:_MOST_COLUMNS]
        self._others = len(others)
        self._splits = [self._split(*each, None) for each in usual]
        self._splits += [
            self._split(cohort.features[at], cohort.values[:, at], at) for at in others
        ]

    def named_in(self, curve: Curve) -> Curve:
        if not self._splits or not curve.exportable:
            return curve
        points = (replace(point, missed_groups=self._lower(point)) for point in curve.points)
        return replace(curve, points=tuple(points))

    def _split(self, column: Column, values: Floats, feature: int | None) -> _Split:
        cohort = self._cohort
        profile = profile_of(column, values, cohort.positive, cohort.weights)
        if not profile.bands:
            return _Split(("",), np.zeros(cohort.positive.sum(), np.int64), feature)
        names = (band_name(profile, column, band).rstrip("*") for band in profile.bands)
        group = profile.bands_of(column, values[cohort.positive])
        shares = [band.positives / band.people for band in profile.bands if band.positives]
        is_sign = len(shares) < len(profile.bands) or max(shares) > _SIGN_RATIO * min(shares)
        return _Split(tuple(f"{column.title}: {name}" for name in names), group, feature, is_sign)

    def _lower(self, point: Point) -> tuple[str, ...]:
        positive, lower = self._cohort.positive, []
        weights, found = self._cohort.weights[positive], point.held_out.referred[positive]
        asked = set(point.test.screen.items)
        for split in self._splits:
            if split.feature not in asked or not split.is_sign:
                hits, people = (
                    np.bincount(split.group, each, len(split.names)).astype(float)
                    for each in (weights * found, weights)
                )
                splits = 1 if split.feature is None else self._others
                clearness = shortfalls(hits, people, FEWEST, splits)
                lower += [(-clearness[at], split.names[at]) for at in np.flatnonzero(clearness)]
        return tuple(name for _, name in sorted(lower)[:_MOST_NAMED])
