"""A test's figures in new records, beside those that it came with."""

import textwrap
from dataclasses import dataclass, replace

import numpy as np

from costscreen.cohort import Cohort, Outcome
from costscreen.common.phrases import amount, cost_words, percent
from costscreen.common.sections import Section, Text, TextTable, note
from costscreen.records.records import Records
from costscreen.report.description import describe
from costscreen.report.phrases import share_words, with_interval
from costscreen.report.sections.calibration import calibration_of
from costscreen.report.sections.comparison import MEASURES, estimates_of
from costscreen.report.sections.drift import drift_section, drift_warning, shift_of
from costscreen.report.sections.people import flow_rows
from costscreen.report.sections.practice import counts_table
from costscreen.screening.checking import NewResults
from costscreen.screening.screen_file import SavedScreen
from costscreen.screens import Result
from costscreen.stats.differences import too_alike, unpaired
from costscreen.stats.intervals import weighted_mean
from costscreen.stats.metrics import Clustering
from costscreen.validation import Figures
from costscreen.validation.scoring import Trial

_SAME_RECORDS = (
    "These are the very records that the test was designed on, so these figures flatter it. "
    "Quote the held-out ones."
)
_SAME_PEOPLE = (
    "These answers are more like the design's than new people's would be. If they are the same "
    "residents, these figures flatter the test: quote the held-out ones."
)
# With fewer on either side, a check says less than the held-out figures that it would replace.
_ENOUGH_TO_STAND = 20


@dataclass(frozen=True)
class Checked:
    title: str
    subtitle: str
    warnings: tuple[str, ...]
    # From reading the file. They can quote a cell, so they are shown and never written.
    notes: tuple[str, ...]
    # None where there was no outcome to judge the test by.
    figures: Figures | None
    sections: tuple[Section, ...]
    # The files behind it, which must not be written over.
    inputs: tuple[str, ...] = ()
    # Of the records that were checked on.
    fingerprint: str = ""
    # Why these figures cannot take the place of the held-out ones. Empty if they can.
    cannot_stand: str = ""

    def __str__(self) -> str:
        lines = [self.title, *_wrapped(self.subtitle, *self.warnings)]
        for section in self.sections:
            lines += ["", section.title, *_wrapped(section.lead)]
            for block in section.blocks:
                if isinstance(block, TextTable):
                    lines += ["", *_lined_up(block)]
                elif isinstance(block, Text):
                    lines += _wrapped(block.text)
        return "\n".join(lines)


def describe_check(
    saved: SavedScreen, records: Records, tried: NewResults, other_outcome: Outcome | None
) -> Checked:
    test, evidence, cohort, figures = saved.test, saved.evidence, tried.cohort, None
    if tried.judged:
        scores, figures = tried.judged
        first = _accuracy_section(cohort, figures, evidence.figures, other_outcome)
        last = [calibration_of(cohort.positive, cohort.weights, scores, test.target)]
    else:
        first, last = _cost_section(cohort, tried.trial, evidence.figures), []
    position = {test.features[item].name: item for item in test.screen.items}
    shifts = [
        shift_of(profile, test.features[item], cohort.values[:, item], cohort.weights)
        for profile in evidence.data.profiles
        if (item := position.get(profile.feature)) is not None
        and profile.describes(test.features[item])
    ]
    not_new = ""
    if records.fingerprint == evidence.data.fingerprint:
        not_new = _SAME_RECORDS
    elif too_alike(np.array([shift.p_value for shift in shifts])):
        not_new = _SAME_PEOPLE
    origin = f"Designed {evidence.finished[:10]} on {evidence.data.name}."
    return Checked(
        f"Check on {records.name}",
        f"{describe(test, evidence).kind} {origin}",
        tuple(filter(None, (not_new, drift_warning(shifts)))),
        tried.notes,
        figures,
        (first, drift_section(shifts), *last),
        fingerprint=records.fingerprint,
        cannot_stand="the people may not be new" if not_new else _too_little(figures),
    )


def _too_little(figures: Figures | None) -> str:
    if figures is None:
        return "it has no outcome"
    if min(figures.table.positives, figures.table.negatives) < _ENOUGH_TO_STAND:
        return f"that takes {_ENOUGH_TO_STAND} people with the outcome and as many without"
    return ""


def _accuracy_section(
    cohort: Cohort, now: Figures, then: Figures, other_outcome: Outcome | None
) -> Section:
    table, target = now.table, cohort.target
    # The design's intervals allow for other homes. A fall in these ones is still a fall.
    then = replace(then, table=replace(then.table, clustering=Clustering()))
    pairs = list(zip(estimates_of(now), estimates_of(then), strict=True))
    rows = tuple(
        (name, show(old.value), with_interval(new, show), with_interval(unpaired(new, old), signed))
        for (name, show, signed), (new, old) in zip(MEASURES, pairs, strict=True)
    )
    fallen = [
        name if name.isupper() else name.lower()
        for (name, _, _), pair in zip(MEASURES[:-1], pairs, strict=False)
        if unpaired(*pair).high < 0
    ]
    finding = (
        f"Clearly lower than at design: {', '.join(fallen)}."
        if fallen
        else "No measure of accuracy is clearly lower than at design; the intervals show how large "
        "a fall could have gone unseen."
    )
    lead = (
        f"In {table.people:,.0f} people, sensitivity was {percent(table.sensitivity.value)} and "
        f"specificity {percent(table.specificity.value)}, at "
        f"{cost_words(now.mean_cost.value, cohort.costs.unit)} a person. {finding}"
    )
    incomplete = share_words(now.incomplete, table.people)
    headings = ("Measure", "At design", "Now (95% interval)", "Change (95% interval)")
    return Section(
        "Accuracy and cost",
        lead,
        (
            TextTable("Then and now", headings, rows, (1, 2, 3)),
            note(
                "Percentages change in percentage points. Of these people, "
                f"{percent(table.positives / table.people)} are {target.positive_name}, against "
                f"{percent(then.table.positives / then.table.people)} at design.",
                f"Incomplete results, counted as referrals: {incomplete}."
                if now.incomplete
                else "",
                f'The outcome was read from "{other_outcome.column}".' if other_outcome else "",
                "Anyone who was also in the design records makes the test look better.",
            ),
            counts_table("People by result", table, target),
            _flow(cohort),
        ),
    )


def _cost_section(cohort: Cohort, trial: Trial, then: Figures) -> Section:
    """All that can be said without the outcome."""
    weights, people, before = cohort.weights, float(cohort.weights.sum()), then.table
    cost = weighted_mean(trial.cost, weights)
    rows = (
        ("Mean cost a person", amount(then.mean_cost.value), with_interval(cost, amount)),
        (
            "Referred, with incomplete results",
            share_words(before.true_positive + before.false_positive, before.people),
            share_words(float(weights @ (trial.result != Result.NEGATIVE)), people),
        ),
    )
    return Section(
        "Cost",
        f"In {people:,.0f} people the test cost {cost_words(cost.value, cohort.costs.unit)} a "
        "person. Without the outcome, nothing can be said of its accuracy.",
        (TextTable("Then and now", ("Measure", "At design", "Now"), rows, (1, 2)), _flow(cohort)),
    )


def _flow(cohort: Cohort) -> TextTable:
    return TextTable("Flow of rows", ("Step", "Number"), flow_rows(cohort.flow, len(cohort)), (1,))


def _wrapped(*paragraphs: str) -> list[str]:
    return [textwrap.indent(textwrap.fill(each, 98), "  ") for each in paragraphs]


def _lined_up(table: TextTable) -> list[str]:
    rows = (table.headings, *table.rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(
            f"  {cell:{'>' if at in table.figures else '<'}{widths[at]}}"
            for at, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]
