"""All that is said about a test, in one value that each front lays out in its own way."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from costscreen.common.phrases import capitalised, cost_words, some_of
from costscreen.report.evidence import evidence_of
from costscreen.report.figures import (
    FigureLine,
    basis,
    figure_lines,
    saving_sentences,
    verdict,
    warnings,
)
from costscreen.report.form_words import title_of, version_of
from costscreen.report.phrases import count_words, with_interval
from costscreen.screening.screen_file import Evidence
from costscreen.screens import ScreeningTest
from costscreen.screens.administer import administer
from costscreen.screens.wording import INCOMPLETE_RULE, Result, result_words
from costscreen.validation import Choice, Run

_GAPS = {
    "not done": "The records have {} for only some kinds of people. The figures hold if it is "
    "collected from everyone whom the test asks, and not only from those who look ill.",
    "perhaps unable": "The records lack {} mostly for people with the outcome, who may have been "
    "unable to do it. The figures take the worse of their being able and unable, and the interval "
    "of the sensitivity reaches the better.",
    "skipped": "The records never have {} for one kind of people. The figures assume that it will "
    "be skipped for them again.",
}


@dataclass(frozen=True)
class PricedRound:
    """A screen's `Round`, with its items by title."""

    name: str
    items: tuple[str, ...]
    # What it adds to a person's cost, group charges included; None where that varies.
    cost: float | None
    then: str = ""


@dataclass(frozen=True)
class Description:
    """Plain text throughout. It holds users' headings, so escape it before showing it as HTML."""

    title: str
    # "A staged test of up to 12 items in 5 rounds", and the method that designed it.
    kind: str
    verdict: str
    # What the test falls short of. Show these wherever the verdict is shown.
    warnings: tuple[str, ...]
    rounds: tuple[PricedRound, ...]
    rule: tuple[str, ...]
    figures_heading: str
    figures: tuple[FigureLine, ...]
    basis: str
    # Who is missed. Show these wherever the figures are shown.
    missed: tuple[str, ...]
    # Against the best fixed list, then against assessing everyone, then what is counted.
    savings: tuple[str, ...]
    notes: tuple[str, ...]
    unit: str
    # Beside a card: what a test on a computer would gain. Else empty.
    on_a_computer: str = ""
    # A sentence with the date of the design and, for a card, the code that is on its form.
    version: str = ""

    def text(self, width: int = 100) -> str:
        """For a terminal."""
        figures = [
            f"{line.name:<27}{line.value:>7}  {line.interval and f'({line.interval})':<18}"
            f"{line.original and f'  original {line.original}'}"
            for line in self.figures
        ]
        sections = (
            (
                self.title,
                [self.kind, self.verdict, *filter(None, [self.on_a_computer]), *self.warnings],
            ),
            ("What to collect", [*self._round_lines()] or ["Nothing."]),
            ("How to decide", self.rule),
            (f"{self.figures_heading} (95% intervals)", [*figures, self.basis]),
            ("Who is missed", self.missed),
            ("Saving", self.savings),
            ("Notes", self.notes),
        )
        fill = textwrap.TextWrapper(width, initial_indent="  ", subsequent_indent="    ").fill
        return "\n\n".join(
            "\n".join([heading, *map(fill, lines)]) for heading, lines in sections if lines
        )

    def _round_lines(self) -> Iterator[str]:
        """Rounds of one item each at one price, with no bounds to print, share a line."""
        runs = groupby(self.rounds, lambda r: r if r.then or len(r.items) > 1 else r.cost)
        for _, (first, *rest) in runs:
            if not rest or first.cost is None:
                yield self._round_text(first)
                continue
            span = f"{first.name.replace('Round', 'Rounds')} to {rest[-1].name.split()[-1]}"
            items = "; ".join(each.items[0] for each in (first, *rest))
            yield f"{span}, one item each (at {cost_words(first.cost, self.unit)}): {items}."

    def _round_text(self, each: PricedRound) -> str:
        cost = "" if each.cost is None else f" (costs {cost_words(each.cost, self.unit)})"
        return f"{each.name}{cost}: {'; '.join(each.items)}. {each.then}"


def describe_choice(run: Run, choice: Choice) -> Description:
    return describe(choice.test, evidence_of(run, choice))


def describe(test: ScreeningTest, evidence: Evidence) -> Description:
    by_index = evidence.data.index_above is not None
    return Description(
        title=title_of(test),
        kind=f"{test.screen.summary}. Method: {evidence.title}.",
        verdict=verdict(test, evidence),
        warnings=warnings(evidence),
        rounds=_rounds(test),
        rule=_rule(test),
        figures_heading="Held-out agreement with the index" if by_index else "Held-out accuracy",
        figures=figure_lines(test, evidence),
        basis=basis(evidence),
        missed=evidence.missed,
        savings=saving_sentences(evidence, test.costs.unit),
        notes=tuple(_notes(test, evidence)),
        unit=test.costs.unit,
        on_a_computer=evidence.on_a_computer,
        version=version_of(test, evidence),
    )


def _rounds(test: ScreeningTest) -> tuple[PricedRound, ...]:
    collected, rounds = np.zeros(len(test.features), bool), []
    for each in test.screen.rounds(test):
        before = test.costs.of(collected)
        collected[list(each.items)] = True
        cost = None if each.as_needed else float(test.costs.of(collected) - before)
        columns = (test.features[item] for item in each.items)
        titles = tuple(test.wording.of(column.name) or column.title for column in columns)
        rounds.append(PricedRound(each.name, titles, cost, each.then))
    return tuple(rounds)


def _rule(test: ScreeningTest) -> tuple[str, ...]:
    if test.screen.items:
        return (*test.screen.rule_sentences(test), INCOMPLETE_RULE)
    result = Result(administer(test, np.zeros((1, len(test.features)))).result[0])
    return (f"It asks nothing, so everyone is {result_words(test.target, result)}.",)


def _notes(test: ScreeningTest, evidence: Evidence) -> list[str]:
    items, notes = test.screen.items, []
    columns = [test.features[item] for item in items]
    if acfi := [column.title for column in columns if column.instrument == "ACFI"]:
        notes.append(
            f"It needs ACFI answers ({some_of(acfi, 4)}). AN-ACC replaced ACFI in October 2022, "
            "so newer residents may have none."
        )
    for group in test.costs.groups:
        members = [test.features[item].title for item in items if item in group.members]
        if members and group.charge:
            notes.append(
                f'The group "{group.name}" costs {cost_words(group.charge, test.costs.unit)}, '
                f"once, with the first of: {some_of(members, 4)}."
            )
    for reason, words in _GAPS.items():
        if titles := [c.title for c in columns if (c.name, reason) in evidence.data.gaps]:
            notes.append(words.format(some_of(titles, 4)))
    if evidence.edits:
        notes.append(f"Edited after seeing results: {'; '.join(evidence.edits)}.")
    if checked := evidence.checked:
        table = checked.table
        notes.append(
            f"Checked on {table.people:,.0f} people in {checked.records}: sensitivity "
            f"{with_interval(table.sensitivity)}, specificity {with_interval(table.specificity)}."
        )
    if evidence.original:
        notes.append(
            f"It was simplified from another test ({evidence.original.title}) and validated in "
            'its own right. The "original" figures are that test\'s, not corrected for picking.'
        )
    if incomplete := evidence.figures.incomplete:
        notes.append(
            f"{capitalised(count_words(incomplete))} of the {evidence.data.people:,} people had an "
            "incomplete result, and count as referred."
        )
    notes.append(
        "A screen is not a diagnosis. Predictive values change with how common the outcome is, "
        "and accuracy can be lower in other people: check it on your own before relying on it."
    )
    return notes
