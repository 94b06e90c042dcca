"""How the test did in each facility, and in each group of people."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from costscreen.cohort.profiles import profile_of
from costscreen.common.phrases import amount, capitalised
from costscreen.common.sections import Axis, Block, Chart, Section, Series, TextTable, Tone, note
from costscreen.common.types import Flags, Floats
from costscreen.privacy.names import are_names, is_name
from costscreen.privacy.small_counts import FEWEST, Shown, shown_together
from costscreen.records import Column
from costscreen.records.personal_answers import without_personal
from costscreen.report.phrases import HIDDEN, SMALL_COUNTS, UNCORRECTED, share_words, with_interval
from costscreen.report.sections.people import POOLED, band_name
from costscreen.report.subject import Residents, Subject
from costscreen.stats.differences import shortfalls
from costscreen.stats.intervals import Estimate, wilson
from costscreen.stats.metrics import two_by_two

_SMALLEST_FACILITY, _MOST_FACILITIES = 20, 40
_MEASURES: tuple[tuple[str, Tone], ...] = (("Sensitivity", "positive"), ("Specificity", "negative"))


@dataclass(frozen=True)
class _Rate:
    words: str
    # None where it is hidden, or only bounded.
    estimate: Estimate | None
    # It is clearly under that of the other groups. That is said even of a hidden one.
    low: bool


@dataclass(frozen=True)
class _Group:
    by: str
    name: str
    people: float
    positives: float | None
    # Sensitivity and specificity.
    rates: tuple[_Rate, _Rate]
    mean_cost: float | None


def subgroups_section(subject: Subject) -> Section:
    residents, blocks = subject.residents, list[Block]()
    groups = [group for split in _splits(subject) for group in _groups(subject, *split)]
    if not groups:
        advice = (
            "Choose a column to group people by, or name the facility's column."
            if residents
            else "They need the records that the test was designed on."
        )
        return Section("Subgroups", f"There are no results by subgroup or facility. {advice}")
    if any(rate.estimate for group in groups for rate in group.rates):
        blocks.append(_chart(groups))
    sides = capitalised(subject.target.positive_name), "Sensitivity", "Specificity"
    rows = tuple(
        (
            group.by if at == 0 or groups[at - 1].by != group.by else "",
            group.name,
            f"{group.people:,.0f}",
            HIDDEN if group.positives is None else f"{group.positives:,.0f}",
            *(rate.words for rate in group.rates),
            HIDDEN if group.mean_cost is None else amount(group.mean_cost),
        )
        for at, group in enumerate(groups)
    )
    headings = ("By", "Group", "People", *sides, "Mean cost")
    blocks += [
        TextTable("Results by group, with 95% intervals", headings, rows, (2, 3, 4, 5, 6)),
        note(UNCORRECTED, facility_sentence(subject)),
        note(
            SMALL_COUNTS,
            f"Blanks under {FEWEST} are counted with the largest group.",
            POOLED if any(group.name.endswith("*") for group in groups) else "",
        ),
    ]
    return Section("Subgroups", _finding(groups), tuple(blocks))


def facility_sentence(subject: Subject) -> str:
    if subject.run.settings.hold_out_facilities:
        return "Whole facilities were held out, so each was tested as a home never seen before."
    return (
        "Whole facilities were not held out, so the figures may be lower in a home that the test "
        "has never seen."
    )


def usual_splits(
    residents: Residents, names: tuple[str, ...] | None = None
) -> list[tuple[Column, Floats]]:
    """By facility, and by sex and age unless other columns are named."""
    splits = [
        _split_by(residents, name)
        for name in (residents.usual_subgroups if names is None else names)
        if name in residents.subgroup_columns
    ]
    if residents.facility_column:
        splits.append(_facilities(residents, residents.facility_column))
    return splits


def _splits(subject: Subject) -> list[tuple[Column, Floats]]:
    splits = []
    if subject.residents:
        splits = usual_splits(subject.residents, subject.assumptions.subgroups)
    elif subject.run.settings.hold_out_facilities:
        fold = subject.truth.fold
        names = tuple(f"Fold {number + 1}" for number in range(fold.max() + 1))
        splits = [(Column("Held-out facilities", "category", names), fold.astype(float))]
    return splits


def _split_by(residents: Residents, name: str) -> tuple[Column, Floats]:
    records, cohort = residents.records, residents.cohort
    for at, column in enumerate(cohort.features):
        if column.name == name and column.blank_answer:
            return column, cohort.values[:, at]
    [coded] = without_personal(replace(records, coded_columns=(records.coded(name),))).coded_columns
    return coded.column, coded.values()[cohort.source_rows]


def _facilities(residents: Residents, name: str) -> tuple[Column, Floats]:
    """The largest by name, and the rest together."""
    records, cohort = residents.records, residents.cohort
    keys, first, home = np.unique(
        records.keys(name)[cohort.source_rows], return_index=True, return_inverse=True
    )
    people = np.bincount(home, cohort.weights) * (keys >= 0)
    largest = np.argsort(-people, kind="stable")[:_MOST_FACILITIES]
    named = np.sort(largest[people[largest] >= _SMALLEST_FACILITY])
    levels = [records.cell(int(cohort.source_rows[first[at]]), name) for at in named]
    # Residents may be grouped by their doctor, and a home may be called after a person.
    of_people = are_names(name, levels)
    levels = [
        f"Number {at}" if of_people or is_name(level) else level
        for at, level in enumerate(levels, 1)
    ]
    level_of = np.full(len(keys), float(len(named)))
    level_of[named] = np.arange(len(named))
    if len(named) < len(keys):
        levels.append("Smaller or unnamed facilities")
    return Column("Facility", "category", tuple(levels)), level_of[home]


def _groups(subject: Subject, column: Column, values: Floats) -> list[_Group]:
    truth, held_out = subject.truth, subject.held_out
    # The same bands as in the table of characteristics, so that neither undoes the other's hiding.
    profile = profile_of(column, values, truth.positive, truth.weights)
    if not profile.bands:
        return []
    band_of, referred = profile.bands_of(column, values), held_out.referred
    weights = [truth.weights * (band_of == at) for at in range(len(profile.bands))]
    tables = [two_by_two(truth.positive, referred, each) for each in weights]
    barred = np.array([band.positives is None for band in profile.bands])
    sensitivities = _rates([(table.true_positive, table.positives) for table in tables], barred)
    specificities = _rates([(table.true_negative, table.negatives) for table in tables], barred)
    costs = _mean_costs(held_out.cost, weights)
    return [
        _Group(
            column.title,
            band_name(profile, column, band),
            band.people,
            band.positives,
            (sensitivities[at], specificities[at]),
            costs[at],
        )
        for at, band in enumerate(profile.bands)
    ]


def _mean_costs(cost: NDArray[np.float32], weights: list[Floats]) -> list[float | None]:
    """A mean is hidden where it would show that a few people were asked more, or fewer."""
    amounts, rows = np.unique(cost, return_counts=True)
    shown = [Shown.EXACTLY] * len(weights)
    if len(amounts) > 1:
        unusual = cost != amounts[rows.argmax()]
        parts, wholes = np.array([(each @ unusual, each.sum()) for each in weights]).T
        shown = shown_together(parts, wholes)
    return [
        float(np.average(cost, weights=each)) if how is Shown.EXACTLY else None
        for each, how in zip(weights, shown, strict=True)
    ]


def _rates(counts: list[tuple[float, float]], barred: Flags) -> list[_Rate]:
    parts, wholes = np.array(counts).T
    rates = []
    lower = (shortfalls(parts, wholes, FEWEST) > 0).tolist()
    for count, bar, shown, low in zip(
        counts, barred, shown_together(parts, wholes, barred), lower, strict=True
    ):
        estimate = None if bar else wilson(*count)
        if shown is Shown.EXACTLY:
            rates.append(_Rate(with_interval(estimate), estimate, low))
        else:
            rates.append(_Rate(share_words(*count, shown), None, low))
    return rates


def _finding(groups: list[_Group]) -> str:
    lower = [
        f"{measure.lower()} for {group.by}: {group.name}"
        for group in groups
        for (measure, _), rate in zip(_MEASURES, group.rates, strict=True)
        if rate.low
    ]
    if lower:
        more = f"; and {len(lower) - 4} more" if len(lower) > 4 else ""
        return f"Clearly below the rest: {'; '.join(lower[:4])}{more}."
    if all(group.positives is None for group in groups):
        return "The groups have too few people with and without the outcome to compare."
    return "No group is clearly below the rest, though a small one could differ unseen."


def _chart(groups: list[_Group]) -> Chart:
    drawn = [group for group in groups if any(rate.estimate for rate in group.rates)]
    series, lowest = [], 0.8
    for side, (measure, tone) in enumerate(_MEASURES):
        known = [
            (estimate, at + 0.32 * (side - 0.5))
            for at, group in enumerate(drawn)
            if (estimate := group.rates[side].estimate)
        ]
        lowest = min([lowest, *(estimate.low for estimate, _ in known)])
        spans = tuple((end, y) for each, y in known for end in (each.low, each.high))
        dots = tuple((each.value, y) for each, y in known)
        series += [
            Series("", "spans", tone, spans),
            Series(measure, "rings" if side else "dots", tone, dots),
        ]
    return Chart(
        "Results by group",
        Axis("With 95% intervals; hidden figures are not drawn", int(10 * lowest) / 10, 1, True),
        Axis.named(f"{group.by}: {group.name}" for group in drawn),
        tuple(series),
    )
