"""The test on one printable page."""

from dataclasses import replace

from openpyxl import Workbook

from costscreen.common.phrases import amount, percent, some_of
from costscreen.export.workbook import paper_form, styles
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Style
from costscreen.report.description import Description, PricedRound
from costscreen.screening.screen_file import Evidence

NAME = "Specification"

# What one page holds. The paper form has every round and item.
_MOST_ROUNDS, _MOST_ITEMS, _MOST_NOTES = 8, 45, 6
_UNHIDING = (
    "The curves, the evidence and the About sheet are hidden. To see one, right-click any sheet's "
    "tab and choose Unhide (in LibreOffice, Show Sheet)."
)
_TILE = Style(20, True, styles.NAVY, styles.PALE, "center")
_CAPTION = Style(9, ink=styles.GREY, fill=styles.PALE, align="center")


def add_specification(book: Workbook, words: Description, evidence: Evidence) -> None:
    page = Page(book, NAME, (14,) * 8)
    page.sheet.page_setup.fitToHeight = 1
    page.title(words.title, f"{words.kind} {words.version}")
    _add_headlines(page, words)
    page.gap()
    page.line(words.verdict, Style(11))
    if words.on_a_computer:
        page.line(words.on_a_computer)
    page.warnings(words.warnings)
    page.line(_UNHIDING, styles.NOTE)
    if words.missed:
        page.heading("Who is missed")
        page.line(" ".join(words.missed))
    if words.rounds:
        page.heading("What to collect")
        _add_rounds(page, words, evidence)
    page.heading("How to decide")
    page.line(" ".join(words.rule))
    page.heading(words.figures_heading)
    _add_figures(page, words, evidence)
    page.line(words.basis, styles.NOTE)
    page.heading("Saving")
    page.line(" ".join(words.savings))
    page.heading("Notes")
    notes = words.notes
    if len(notes) > _MOST_NOTES:
        notes = (*notes[:2], "The About sheet has further notes.", *notes[-2:])
    for note in notes:
        page.line(note, styles.NOTE)


def _add_headlines(page: Page, words: Description) -> None:
    by_name = {line.name: line for line in words.figures}
    lines = [by_name[name] for name in ("Sensitivity", "Specificity", "Balanced accuracy")]
    lines.append(replace(words.figures[-1], name=f"Mean cost a person, {words.unit}"))
    page.line(f"{words.figures_heading}, with 95% intervals", _CAPTION, height=20)
    page.add(*(Entry(line.value, _TILE, 2) for line in lines), height=30)
    page.add(*(Entry(f"{line.name}\n{line.interval}".strip(), _CAPTION, 2) for line in lines))


def _add_rounds(page: Page, words: Description, evidence: Evidence) -> None:
    rounds = list(words.rounds)
    finished = [""] * len(rounds)
    if rounds[0].name == "Round 1":
        finished = [percent(evidence.finished_by(n)) for n in range(1, len(rounds) + 1)]
    if len(rounds) > _MOST_ROUNDS:
        rest = rounds[_MOST_ROUNDS - 1 :]
        rounds[_MOST_ROUNDS - 1 :] = [
            PricedRound(
                f"Rounds {_MOST_ROUNDS} to {len(rounds)}",
                tuple(item for each in rest for item in each.items),
                sum(each.cost or 0 for each in rest),
                f"The {paper_form.NAME} sheet sets these out round by round.",
            )
        ]
        finished[_MOST_ROUNDS - 1 :] = finished[-1:]
    page.add(
        Entry("When", styles.HEADER),
        Entry("Items", styles.HEADER, 5),
        Entry("Adds to cost", styles.HEADER_CENTRE),
        Entry("Done by then" if finished[0] else "", styles.HEADER_CENTRE),
    )
    items = sum(len(each.items) for each in rounds)
    for each, share in zip(rounds, finished, strict=True):
        most = max(5, _MOST_ITEMS * len(each.items) // items)
        page.add(
            Entry(each.name, styles.CELL_BOLD),
            Entry(f"{some_of(each.items, most)}\n{each.then}".strip(), span=5),
            Entry("varies" if each.cost is None else amount(each.cost), styles.CELL_CENTRE),
            Entry(share, styles.CELL_CENTRE),
        )


def _add_figures(page: Page, words: Description, evidence: Evidence) -> None:
    # The original's figures take one of the columns of the meaning.
    span = 3 if evidence.original else 4
    page.add(
        Entry("Measure", styles.HEADER, 2),
        Entry("This test", styles.HEADER_CENTRE),
        Entry("95% interval", styles.HEADER_CENTRE),
        *([Entry("Original", styles.HEADER_CENTRE)] if evidence.original else []),
        Entry("Meaning", styles.HEADER, span),
    )
    for line in words.figures:
        page.add(
            Entry(line.name, span=2),
            Entry(line.value, replace(styles.CELL_CENTRE, bold=True)),
            Entry(line.interval, replace(styles.CELL_NOTE, align="center")),
            *([Entry(line.original, styles.CELL_CENTRE)] if evidence.original else []),
            Entry(line.meaning, styles.CELL_NOTE, span),
        )
