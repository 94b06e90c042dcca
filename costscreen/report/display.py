"""Tables and sentences that only the analyst is shown. Small counts are not hidden: export none."""

import numpy as np

from costscreen.cohort.cohort import Target
from costscreen.common.phrases import (
    amount,
    capitalised,
    cost_words,
    counted,
    percent,
    some_of,
)
from costscreen.common.sections import TextTable
from costscreen.common.types import Floats, Ints
from costscreen.report.description import Description
from costscreen.report.figures import FigureLine, per_100
from costscreen.screening.many_residents import Screened
from costscreen.screening.one_resident import Consultation
from costscreen.screens import Result, ScreeningTest
from costscreen.screens.form import QUESTION_HEADINGS, Form
from costscreen.screens.wording import result_words
from costscreen.stats.metrics import TwoByTwo
from costscreen.validation.choice import Choice
from costscreen.validation.cost_saving import Saving
from costscreen.validation.curve import Stop
from costscreen.validation.personalising import SPLITS, Experiment, Verdict

AS_COUNTED = (
    "These are the people as they were counted, each given a test that was designed without "
    "them. The figures above can be a little lower than these counts suggest, because picking "
    "the best of many tests flatters it and that has been taken back. Quote the figures above."
)
PATHWAY_NOTE = "The final test, given to these records. It shows effort, not accuracy."
OWN_RECORDS = "The test was designed on these records, so they say nothing about its accuracy."
UNLIKE_ANYONE = "This resident is unlike anyone in the records. Check the answers, and be cautious."
EXPERIMENT_PURPOSE = (
    "Everyone gets one more feature, whatever it costs: the same for all (Global) or their own "
    "(iCARE). LW: the risk is locally weighted too."
)
_EXPERIMENT_NOTE = (
    f"{SPLITS} random 80/20 splits; bars are one standard deviation. P-values are one-sided and "
    "Holm-adjusted, and allow for overlapping splits."
)
_MOST_COST_BARS = 40


def short_verdict(table: TwoByTwo) -> str:
    """For a chosen test's figures."""
    return (
        f"Sensitivity {percent(table.sensitivity.value)} and specificity "
        f"{percent(table.specificity.value)}, corrected for picking."
    )


def interval_caption(line: FigureLine) -> str:
    caption = f"95% interval {line.interval}" if line.interval else "The same for everyone"
    return f"{caption}\nBefore simplifying: {line.original}" if line.original else caption


def saving_bars(saving: Saving, unit: str) -> list[tuple[str, float, str]]:
    """The test, then each alternative: its name, its share of the dearest, and its cost per 100."""
    costs = {
        "This test": saving.cost,
        "Fixed list, as accurate": saving.fixed_list,
        "Assessing everyone": saving.everything,
    }
    largest = max(cost or 0 for cost in costs.values())
    return [
        (name, cost / (largest or 1), cost_words(per_100(cost, largest), unit))
        for name, cost in costs.items()
        if cost is not None
    ]


def exact_counts_table(table: TwoByTwo, target: Target) -> TextTable:
    lines = (
        ("Referred", (table.true_positive, table.false_positive)),
        ("Cleared", (table.false_negative, table.true_negative)),
        ("All", (table.positives, table.negatives)),
    )
    return TextTable(
        "The held-out people",
        ("Result", capitalised(target.positive_name), capitalised(target.negative_name), "All"),
        tuple((name, *map(amount, counts), amount(sum(counts))) for name, counts in lines),
        (1, 2, 3),
    )


def collection_table(test: ScreeningTest, words: Description) -> tuple[TextTable, str]:
    """What to collect and when, and a note on where the rest of the rule is."""
    title, on_paper = "What to collect", "The workbook has this as a form to print."
    form = test.screen.printable.form(test) if test.screen.printable else None
    if form and not form.rounds:
        return TextTable(title, QUESTION_HEADINGS, tuple(form.question_rows())), on_paper
    points = _card_points(form)
    rows: list[tuple[str, ...]] = []
    for each in words.rounds:
        cost = "Varies" if each.cost is None else amount(each.cost)
        for at, item in enumerate(each.items, 1):
            start = (each.name, cost) if at == 1 else ("", "")
            then = each.then if at == len(each.items) else ""
            rows.append((*start, item, points[len(rows)], then) if points else (*start, item))
    headings: tuple[str, ...] = ("When", f"Cost ({words.unit})", "Item")
    if points:
        headings += ("Score for each answer", "Then")
    note = on_paper if points else "Each answer's points are in the workbook, which adds them up."
    return TextTable(title, headings, tuple(rows), (1,)), note


def stops_table(stops: tuple[Stop, ...], unit: str) -> TextTable:
    rows = tuple(
        (
            f"Round {stop.rounds}" if stop.rounds else "Nothing asked",
            *map(percent, (stop.negative, stop.positive, stop.incomplete)),
            amount(stop.mean_cost),
        )
        for stop in stops
    )
    headings = ("Stop after", "Cleared", "Referred", "Incomplete", f"Cost ({unit})")
    return TextTable("Where people stop", headings, rows, (1, 2, 3, 4))


def shares_by_round(stops: tuple[Stop, ...]) -> tuple[Ints, Floats, Floats]:
    """Each round's number, and the shares of all people cleared and referred by its end."""
    ends = [stop.rounds for stop in stops]
    rounds = np.arange(min(1, ends[0]), ends[-1] + 1)
    cleared = np.bincount(ends, [stop.negative for stop in stops])
    referred = np.bincount(ends, [stop.positive + stop.incomplete for stop in stops])
    return rounds, cleared.cumsum()[rounds], referred.cumsum()[rounds]


def cost_histogram(choice: Choice) -> tuple[float, Floats]:
    """The width of a bar, and the share of people in each. The first is centred on no cost."""
    stops = [(stop.mean_cost, stop.share) for stop in choice.point.pathway]
    costs, weights = np.array(stops or [(choice.figures.mean_cost.value, 1.0)]).T
    width = (float(costs.max()) or 1.0) / _MOST_COST_BARS
    # Bars are centred on whole costs where there are few enough of them.
    if np.allclose(costs, costs.round()):
        width = float(np.ceil(width))
    return width, np.bincount(np.floor(costs / width + 0.5).astype(int), weights) / weights.sum()


def resident_standing(test: ScreeningTest, now: Consultation) -> str:
    """Whether more is needed for one resident, what that would cost, and what has been spent."""
    spent = f"{counted(len(now.asked), 'item')}, {cost_words(now.cost, test.costs.unit)}"
    if now.result in (Result.POSITIVE, Result.NEGATIVE):
        return f"Nothing more is needed. Used: {spent}."
    if now.result != Result.WAITING:
        return f"Most answers could not be obtained. Used: {spent}."
    with_next = np.isin(np.arange(len(test.features)), [*now.asked, *now.wanted])
    extra = cost_words(float(test.costs.of(with_next)) - now.cost, test.costs.unit)
    so_far = f" So far: {spent}." if len(now.asked) else ""
    return f"No result yet. Going on costs {extra}.{so_far}"


def file_summary(screened: Screened) -> str:
    test = screened.test
    order = (Result.POSITIVE, Result.NEGATIVE, Result.INCOMPLETE, Result.WAITING, Result.CHECK)
    counts = "; ".join(
        f"{screened.count(result):,} {result_words(test.target, result)}"
        for result in order
        if screened.count(result)
    )
    cost = cost_words(float(screened.results.cost.mean()), test.costs.unit)
    return f"{screened.records.name}: {counts}. Mean cost {cost}."


def experiment_table(verdict: Verdict | None) -> TextTable:
    """The comparisons of the personalising experiment. Without a verdict, the headings alone."""
    comparisons = (*verdict.personalising, *verdict.local_weighting) if verdict else ()
    rows = tuple(
        (
            str(each.features_known),
            f"{each.approach} against {each.against}",
            each.measure,
            f"{each.gain.value:+.3f}",
            f"{each.gain.low:+.3f}, {each.gain.high:+.3f}",
            "< 0.001" if each.p_value < 0.001 else f"{each.p_value:.3f}",
            "Yes" if each.significant else "No evidence",
        )
        for each in comparisons
    )
    headings = ("Features known", "Comparison", "Measure", "Gain", "95% interval", "p", "Better?")
    return TextTable("Comparisons", headings, rows)


def experiment_note(experiment: Experiment | None) -> str:
    if experiment is None:
        return _EXPERIMENT_NOTE
    return f"Known at the first start: {some_of(experiment.starts[0], 3)}. {_EXPERIMENT_NOTE}"


def _card_points(form: Form | None) -> list[str]:
    """Each item's answers and their points, in the order asked. Empty unless these are exact."""
    if not (form and form.is_exact and form.has_running_total):
        return []
    return [
        "  ·  ".join(f"{each.answer} → {amount(each.points[-1])}" for each in item.answers)
        for item in form.items
    ]
