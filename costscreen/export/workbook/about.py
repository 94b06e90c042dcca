"""Where the test came from: the data, the settings, the seed and the version."""

from openpyxl import Workbook

from costscreen.common.phrases import cost_words, percent
from costscreen.export.workbook import styles
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Value
from costscreen.report.description import Description
from costscreen.report.phrases import count_words
from costscreen.report.sections.people import flow_rows
from costscreen.screening.screen_file import Evidence
from costscreen.screens import ScreeningTest
from costscreen.validation import Run

NAME = "About"

Facts = list[tuple[str, Value]]


def add_about(
    book: Workbook, run: Run, test: ScreeningTest, evidence: Evidence, words: Description
) -> None:
    page = Page(book, NAME, (40, 70))
    page.title("About this test", "As exported, this workbook holds no resident's record.")
    sections: dict[str, Facts] = {
        "Data": _data(run, test),
        "Choice": _choice(test, evidence),
        "Settings": _settings(run, evidence),
        "Price of each item, and its heading in the records": [
            (test.features[item].name, cost_words(test.costs.prices[item], test.costs.unit))
            for item in test.screen.items
        ],
    }
    for heading, facts in sections.items():
        page.heading(heading)
        for name, value in facts:
            page.add(Entry(name, styles.CELL_BOLD), Entry(value))
    page.heading("Notes")
    for note in (words.basis, *words.notes):
        page.line(note, styles.NOTE)


def _data(run: Run, test: ScreeningTest) -> Facts:
    data, outcome = run.data, test.target.name
    if data.index_above is not None and test.target.index_above is None:
        outcome += f" (an index above {data.index_above:.3g})"
    return [
        ("Records", data.name),
        ("Fingerprint", data.fingerprint),
        *flow_rows(data.flow, data.rows),
        ("People", data.people),
        ("Outcome", outcome),
        *([("Deficits of the index", "; ".join(data.deficits))] if data.deficits else []),
        (f"People who are {test.target.positive_name}", count_words(data.positives)),
        ("Candidate features", len(test.features)),
    ]


def _choice(test: ScreeningTest, evidence: Evidence) -> Facts:
    goal, unit = evidence.goal, test.costs.unit
    limits = (("Budget, mean a person", goal.budget), ("Cap for one person", goal.cap))
    aims = (
        ("Target balanced accuracy", goal.target if goal.budget is None else None),
        ("Minimum sensitivity", goal.min_sensitivity),
    )
    return [
        ("Method", evidence.title),
        ("Chosen", "by hand" if evidence.by_hand else "automatically, from the goal"),
        ("Asked for", "a card for paper" if goal.on_paper else "any kind of test"),
        *((name, cost_words(cost, unit)) for name, cost in limits if cost is not None),
        *((name, percent(share)) for name, share in aims if share is not None),
        *(("Unmet", sentence) for sentence in evidence.unmet),
        ("Designed for a mean cost of", cost_words(evidence.budget, unit)),
        ("Positive when the risk is at least", test.cutoff),
    ]


def _settings(run: Run, evidence: Evidence) -> Facts:
    settings = run.settings
    return [
        *(
            (
                f"Options of {method.name}",
                ", ".join(f"{name} = {value}" for name, value in method.options.items())
                or "the defaults",
            )
            for method in settings.methods
        ),
        ("Folds", evidence.folds),
        ("Held out", "whole facilities" if settings.hold_out_facilities else "people"),
        ("Effort", settings.effort),
        ("Most items on a card", settings.max_items),
        ("Score cards", "yes" if settings.score_cards else "no"),
        ("Seed", settings.seed),
        ("Run", "finished" if run.complete else "cancelled: only finished methods are here"),
        ("Date", run.finished),
        ("costscreen version", run.version),
    ]
