"""One column at a glance: its distribution, its blanks and its relation to the outcome."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.cohort.information import Tally
from costscreen.common.phrases import number_text
from costscreen.common.types import Floats, Ints
from costscreen.records import Column, Records

_MOST_BARS = 12


@dataclass(frozen=True)
class Bar:
    """An answer, or a range of numbers."""

    label: str
    rows: int
    # How many of those rows have the outcome; None where no outcome was given.
    positive: int | None = None


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    rows: int
    distinct: int
    blank: Bar
    # Empty for identifiers and dates, whose values could point to a person.
    bars: tuple[Bar, ...] = ()
    # For a number: the lowest, the three quartiles and the highest.
    quartiles: tuple[float, ...] = ()
    # Under 0.5 where higher answers mean less risk. A description, not a held-out figure.
    auc: float | None = None


def summarise_column(records: Records, name: str, cohort: Cohort | None = None) -> ColumnSummary:
    """Over all the records or, given a cohort, over its rows and against its outcome."""
    column = records.column(name)
    rows = slice(None) if cohort is None else cohort.source_rows
    private = column.kind in ("identifier", "date")
    if private:
        keys = records.keys(name)[rows]
        values = np.where(keys < 0, np.nan, keys)
    else:
        values = records.readable_values(name)[rows]
    tally = Tally.of(column, values)
    blank_cases = None if cohort is None else int(cohort.positive[~tally.known].sum())
    blank = Bar("blank", int((~tally.known).sum()), blank_cases)
    if private or not len(tally.answers):
        return ColumnSummary(name, len(values), len(tally.answers), blank)
    labels, bar_of = _bars(column, tally.answers)
    counts = np.bincount(bar_of, tally.counts, len(labels))
    cases = (
        None if cohort is None else np.bincount(bar_of, tally.sums(cohort.positive), len(labels))
    )
    numbers = values[tally.known] if column.kind == "number" else None
    return ColumnSummary(
        name,
        len(values),
        len(tally.answers),
        blank,
        bars=tuple(
            Bar(label, int(counts[at]), None if cases is None else int(cases[at]))
            for at, label in enumerate(labels)
        ),
        quartiles=() if numbers is None else tuple(np.quantile(numbers, np.r_[0:5] / 4).tolist()),
        auc=None if cohort is None else tally.auc(cohort.positive),
    )


def _bars(column: Column, answers: Floats) -> tuple[list[str], Ints]:
    """The bars' labels, and the bar that each distinct answer falls in."""
    if column.levels:
        return list(column.levels), answers.astype(np.int64)
    if len(answers) <= _MOST_BARS:
        return [number_text(answer) for answer in answers], np.arange(len(answers))
    rough = (answers[-1] - answers[0]) / _MOST_BARS
    power = 10 ** np.floor(np.log10(rough))
    width = next(power * step for step in (1, 2, 5, 10) if power * step >= rough)
    bars = np.floor(np.round(answers / width, 9)).astype(np.int64)
    edges = [f"{bar * width:.12g}" for bar in range(bars[0], bars[-1] + 2)]
    return [f"{low} to under {high}" for low, high in pairwise(edges)], bars - bars[0]
