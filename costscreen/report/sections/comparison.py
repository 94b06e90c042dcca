"""Any two tests side by side: accuracy gained and cost saved, with intervals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from costscreen.common.phrases import amount, cost_words, decimals, percent, signed, some_of
from costscreen.common.sections import Axis, Chart, Section, Series, TextTable, note
from costscreen.report.phrases import percentage_gap, with_interval
from costscreen.report.subject import Subject
from costscreen.stats.differences import paired_aucs, paired_proportions, unpaired
from costscreen.stats.intervals import Estimate, mean_of_two, weighted_mean
from costscreen.validation import Choice, Curve, Figures, Point, Run

TITLE, RIVALS_TITLE = "Comparison", "Other methods"
# As `estimates_of` gives them: the name, then how to show a value and a difference.
MEASURES: tuple[tuple[str, Callable[[float], str], Callable[[float], str]], ...] = (
    ("Balanced accuracy", percent, percentage_gap),
    ("Sensitivity", percent, percentage_gap),
    ("Specificity", percent, percentage_gap),
    ("AUC", partial(decimals, places=3), partial(signed, places=3)),
    ("Mean cost a person", amount, signed),
)
_LUCK = "A difference whose interval spans zero could be chance."


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    run: Run
    curve: Curve
    point: Point
    # Where it was chosen as the best of many, its figures corrected for that.
    corrected: Figures | None = None

    @classmethod
    def chosen(cls, name: str, run: Run, choice: Choice) -> "Entrant":
        return cls(name, run, choice.curve, choice.point, choice.figures)

    @property
    def figures(self) -> Figures:
        return self.corrected or self.point.figures


@dataclass(frozen=True)
class Differences:
    """The first test less the second."""

    paired: bool
    balanced_accuracy: Estimate
    sensitivity: Estimate
    specificity: Estimate
    auc: Estimate
    mean_cost: Estimate


def differences(first: Entrant, second: Entrant) -> Differences:
    """Centred on the figures that each test quotes."""
    quoted = list(zip(estimates_of(first.figures), estimates_of(second.figures), strict=True))
    if not _same_people(first, second):
        return Differences(False, *(unpaired(*pair) for pair in quoted))
    positive, weights = first.curve.truth.positive, first.curve.truth.weights
    one, other = first.point.held_out, second.point.held_out
    sensitivity = paired_proportions(one.referred, other.referred, weights * positive)
    specificity = paired_proportions(~one.referred, ~other.referred, weights * ~positive)
    measured = (
        mean_of_two(sensitivity, specificity),
        sensitivity,
        specificity,
        paired_aucs(
            positive,
            one.placements(first.curve.truth),
            other.placements(second.curve.truth),
            weights,
        ),
        weighted_mean(one.cost.astype(float) - other.cost, weights),
    )
    # A chosen test's intervals allow for its being refitted, and so do those of its gains.
    tables = first.figures.table, second.figures.table
    effect = max(max(table.design_effect, table.clustering.balanced_accuracy) for table in tables)
    own, theirs = (np.array([(0, 0), *table.spans]) for table in tables)
    leans = (own[:, None] - theirs).reshape(-1, 2)
    allowances = zip((effect,) * 4 + (1,), (leans.mean(axis=1), *leans.T, [0], [0]), strict=True)
    gaps = []
    for gap, (a, b), (wider, lean) in zip(measured, quoted, allowances, strict=True):
        gap, shift = gap.widened(wider), a.value - b.value - gap.value
        low, high = gap.low + shift + min(lean), gap.high + shift + max(lean)
        gaps.append(Estimate(gap.value + shift, float(low), float(high)))
    return Differences(True, *gaps)


def comparison_of(first: Entrant, second: Entrant) -> Section:
    tests = first.point.test, second.point.test
    if tests[0].target != tests[1].target:
        return Section(TITLE, "These tests look for different outcomes, so cannot be compared.")
    gaps, unit = differences(first, second), tests[0].costs.unit
    each_gap = (
        gaps.balanced_accuracy,
        gaps.sensitivity,
        gaps.specificity,
        gaps.auc,
        gaps.mean_cost,
    )
    columns = (estimates_of(first.figures), estimates_of(second.figures), each_gap)
    rows = tuple(
        (name, show(one.value), show(other.value), with_interval(gap, show_gap))
        for (name, show, show_gap), one, other, gap in zip(MEASURES, *columns, strict=True)
    )
    lead = f"Against the second test, the first {_accuracy_words(gaps.balanced_accuracy)}."
    if unit == tests[1].costs.unit:
        lead += f" It {_cost_words(gaps.mean_cost, unit)}."
    else:
        rows = rows[:-1]
        lead += " Their costs are in different units."
    asks = [[test.features[item].title for item in test.screen.items] for test in tests]
    only = (
        f"Only the {which} asks for: {some_of(own, 10)}."
        for which, mine, theirs in (("first", *asks), ("second", *asks[::-1]))
        if (own := [name for name in mine if name not in theirs])
    )
    headings = ("Measure", "First", "Second", "First less second (95% interval)")
    return Section(
        TITLE,
        lead,
        (
            TextTable("Side by side", headings, rows, (1, 2, 3)),
            note(f"First: {_about(first)}. Second: {_about(second)}.", *only),
            note(_pairing(gaps.paired), "Percentages differ in percentage points.", _LUCK),
        ),
    )


def rivals_section(subject: Subject) -> Section:
    """Against the point of each other curve that is nearest in cost."""
    run, choice = subject.run, subject.choice
    chosen, cost = Entrant.chosen("", run, choice), choice.figures.mean_cost.value
    rows, better, worse = [], 0, 0
    for curve in run.curves:
        if curve is not choice.curve:
            point = min(curve.points, key=lambda each: abs(each.figures.mean_cost.value - cost))
            gaps = differences(chosen, Entrant("", run, curve, point))
            better += gaps.balanced_accuracy.low > 0
            worse += gaps.balanced_accuracy.high < 0 <= gaps.mean_cost.high
            rows.append(
                (
                    curve.title,
                    amount(point.figures.mean_cost.value),
                    percent(point.figures.table.balanced_accuracy.value),
                    with_interval(gaps.balanced_accuracy, percentage_gap),
                    with_interval(_negated(gaps.mean_cost), signed),
                )
            )
    if not rows:
        return Section(
            RIVALS_TITLE, "No other method was run, so there is nothing to compare it with."
        )
    headings = ("Against", "Its cost", "Its accuracy", "Accuracy gained", "Cost saved")
    return Section(
        RIVALS_TITLE,
        f"Each of the other curves is taken at its nearest cost. The test is clearly more "
        f"accurate than {better or 'none'} of the {len(rows)}, and is clearly beaten at a like "
        f"cost by {worse or 'none'}.",
        (
            _curves_chart(subject),
            TextTable(
                "The chosen test's gain, with 95% intervals", headings, tuple(rows), (1, 2, 3, 4)
            ),
            note(
                "Accuracy is balanced accuracy, gained in percentage points. Cost is in "
                f"{choice.test.costs.unit} a person. The chosen test is corrected for picking; "
                "the others, which were not picked, are not.",
                _pairing(True),
                _LUCK,
            ),
        ),
    )


def _curves_chart(subject: Subject) -> Chart:
    choice = subject.choice

    def place(figures: Figures) -> tuple[float, float]:
        return figures.mean_cost.value, figures.table.balanced_accuracy.value

    series: list[Series] = []
    for curve in sorted(subject.run.curves, key=lambda c: (c is choice.curve, not c.reference)):
        places = tuple(sorted(place(point.figures) for point in curve.points))
        look = Series("Other methods", "line", "other", places)
        if curve is choice.curve:
            look = Series(curve.title, "line", "main", places)
        elif curve.reference:
            look = Series("Yardsticks", "dashed", "muted", places)
        named = len(places) > 1 and all(each.name != look.name for each in series)
        look = look if places[1:] else replace(look, mark="rings")
        series.append(look if named else replace(look, name=""))
    series.append(Series("Chosen test, corrected", "dots", "positive", (place(choice.figures),)))
    costs, accuracies = np.array([point for each in series for point in each.points]).T
    return Chart(
        "Accuracy against cost",
        Axis(f"Mean cost a person, {choice.test.costs.unit}", 0, 1.02 * float(costs.max()) or 1),
        Axis("Balanced accuracy", min(0.9, int(10 * accuracies.min()) / 10), 1, percent=True),
        tuple(series),
    )


def _same_people(first: Entrant, second: Entrant) -> bool:
    one, other = first.curve.truth, second.curve.truth
    return (
        first.run.data.fingerprint == second.run.data.fingerprint
        and np.array_equal(one.positive, other.positive)
        and np.array_equal(one.person, other.person)
    )


def estimates_of(figures: Figures) -> tuple[Estimate, ...]:
    table = figures.table
    rates = (table.balanced_accuracy, table.sensitivity, table.specificity)
    return (*rates, figures.auc, figures.mean_cost)


def _about(entrant: Entrant) -> str:
    return f"{entrant.name} ({'' if entrant.corrected else 'not '}corrected for picking)"


def _pairing(paired: bool) -> str:
    if paired:
        return "The same held-out people took each test, so the comparison is paired."
    return (
        "The tests were not given to the very same rows, so the comparison is unpaired: a "
        "difference may come from the people, and not from the tests."
    )


def _accuracy_words(gap: Estimate) -> str:
    size = f"balanced accuracy {with_interval(gap, percentage_gap)} percentage points"
    if gap.low <= 0 <= gap.high:
        return f"is not clearly more or less accurate: {size}"
    return f"is {'more' if gap.value > 0 else 'less'} accurate: {size}"


def _cost_words(gap: Estimate, unit: str) -> str:
    if abs(gap.value) < 1e-6:
        return "costs the same"
    size = gap if gap.value > 0 else _negated(gap)
    interval = (
        f" ({amount(size.low)} to {amount(size.high)})" if size.high - size.low > 1e-6 else ""
    )
    side = "more" if gap.value > 0 else "less"
    return f"costs {cost_words(size.value, unit)} {side} a person{interval}"


def _negated(gap: Estimate) -> Estimate:
    return Estimate(-gap.value, -gap.high, -gap.low)
