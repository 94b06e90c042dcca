"""What the test would do to a hundred residents, here or where the outcome is rarer."""

import numpy as np

from costscreen.cohort import Target
from costscreen.common.phrases import capitalised, decimals, percent
from costscreen.common.sections import Axis, Chart, Mark, Section, Series, TextTable, Tone, note
from costscreen.privacy.small_counts import FEWEST, Shown, is_small, shown_alone
from costscreen.report.phrases import HIDDEN, UNCORRECTED, count_words, with_interval
from costscreen.report.subject import Subject
from costscreen.stats.metrics import (
    TwoByTwo,
    at_prevalence,
    negative_likelihood_ratio,
    positive_likelihood_ratio,
    predictive_values,
)

_PREVALENCES = (0.05, 0.1, 0.25, 0.5, 0.75)
_DOTS_A_ROW = 20


def practice_section(subject: Subject) -> Section:
    table, target = subject.choice.figures.table, subject.target
    own = table.positives / table.people
    prevalence = subject.assumptions.prevalence or own
    found, missed, needless, cleared = hundred = out_of_100(table, prevalence)
    lead = (
        f"Out of 100 residents, {found + missed} of them {target.positive_name}, expect the test "
        f"to refer {found + needless}: {found} rightly and {needless} needlessly. It would clear "
        f"{missed + cleared}, of whom {missed} would be {target.positive_name} and missed."
    )
    marks = {prevalence: " (yours)", own: " (these records)"}
    values = tuple(
        (
            percent(p) + marks.get(p, ""),
            *map(
                with_interval, (table.ppv, table.npv) if p == own else predictive_values(table, p)
            ),
        )
        for p in sorted({*_PREVALENCES, *marks})
    )
    ratios = (
        ("Referred (LR+)", with_interval(positive_likelihood_ratio(table), decimals)),
        ("Cleared (LR-)", with_interval(negative_likelihood_ratio(table), decimals)),
    )
    hidden = f"Counts under {FEWEST} are not printed."
    headings = ("Prevalence", "Positive predictive value", "Negative predictive value")
    return Section(
        "In practice",
        lead,
        (
            _picture(hundred, target),
            TextTable("Predictive values, with 95% intervals", headings, values, (1, 2)),
            note(
                "These assume that sensitivity and specificity stay the same. Among milder or "
                "sicker residents they may not."
            ),
            TextTable("Likelihood ratios", ("Result", "Ratio (95% interval)"), ratios, (1,)),
            note(
                f"A result multiplies the odds of being {target.positive_name} by its ratio. "
                "Everything above is corrected for picking the best of many tests."
            ),
            counts_table("The held-out people", subject.choice.point.figures.table, target),
            note(UNCORRECTED, hidden if has_small_cell(subject.choice.point.figures.table) else ""),
        ),
    )


def out_of_100(table: TwoByTwo, prevalence: float) -> tuple[int, int, int, int]:
    """Found, missed, needlessly referred and rightly cleared. Errors are never rounded to none."""
    cases = min(99, max(1, round(100 * prevalence)))
    expected = at_prevalence(table, cases / 100, 100)
    missed, needless = (
        max(round(errors), int(errors > 1e-9))
        for errors in (expected.false_negative, expected.false_positive)
    )
    return cases - missed, missed, needless, 100 - cases - needless


def has_small_cell(table: TwoByTwo) -> bool:
    cells = (table.true_positive, table.false_negative, table.false_positive, table.true_negative)
    return any(map(is_small, cells))


def counts_table(title: str, table: TwoByTwo, target: Target) -> TextTable:
    columns = (
        _split(table.true_positive, table.positives),
        _split(table.false_positive, table.negatives),
    )
    headings = ("Result", capitalised(target.positive_name), capitalised(target.negative_name))
    return TextTable(
        title, headings, tuple(zip(("Referred", "Cleared"), *columns, strict=True)), (1, 2)
    )


def _split(referred: float, people: float) -> tuple[str, str]:
    few, most = f"under {FEWEST}", f"over {people - FEWEST:,.0f}"
    return {
        Shown.EXACTLY: (count_words(referred), count_words(people - referred)),
        Shown.FEW: (few, most),
        Shown.NEARLY_ALL: (most, few),
        Shown.NOT: (HIDDEN, HIDDEN),
    }[shown_alone(referred, people)]


def _picture(hundred: tuple[int, int, int, int], target: Target) -> Chart:
    positive, negative = capitalised(target.positive_name), capitalised(target.negative_name)
    kinds: tuple[tuple[str, Mark, Tone], ...] = (
        (f"{positive}, found", "dots", "positive"),
        (f"{positive}, missed", "rings", "positive"),
        (f"{negative}, referred", "rings", "negative"),
        (f"{negative}, cleared", "dots", "negative"),
    )
    places = np.split(np.arange(100), np.cumsum(hundred)[:-1])
    series = (
        Series.of(f"{name}: {len(at)}", mark, tone, at % _DOTS_A_ROW, -(at // _DOTS_A_ROW))
        for (name, mark, tone), at in zip(kinds, places, strict=True)
    )
    across, down = Axis("", -0.6, _DOTS_A_ROW - 0.4), Axis("", 0.4 - 100 / _DOTS_A_ROW, 0.6)
    return Chart("Out of 100 residents", across, down, tuple(series), picture=True)
