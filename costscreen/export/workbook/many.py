"""The two sheets for many residents: one to paste an export into, and one with their results."""

from collections.abc import Sequence
from dataclasses import replace

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from costscreen.cohort.profiles import Profile
from costscreen.common.phrases import some_of
from costscreen.export.workbook import styles
from costscreen.export.workbook.bulk import Expansion, fill_down
from costscreen.export.workbook.calculator import ENABLE_EDITING
from costscreen.export.workbook.formulas import CellRange, Workings
from costscreen.export.workbook.formulas.comparing import Unlike
from costscreen.export.workbook.formulas.model import ModelFormulas
from costscreen.export.workbook.formulas.pasted import Pasted
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Formula, Style, highlight, put
from costscreen.report.description import Description

PASTE, RESULTS = "Paste records", "Results"

_MOST_ROWS, _FEWEST_ROWS = 1000, 100
# A long test takes fewer rows, so that the workbook still opens in a few seconds.
_MOST_ANSWERS = 75_000
_ID_HEADING = "ID"
_WIDTHS = {
    "Row": 8,
    "ID": 16,
    "Result": 13,
    "Meaning": 34,
    "Score": 8,
    "Risk": 10,
    "Cost": 10,
    "Items": 8,
    "Items asked": 60,
}
_COUNTED = ("positive", "negative", "incomplete", "check")
_CHECKED = "Columns checked as right"
_UNLIKE = {
    Unlike.UNIT: "its numbers are unlike those at design, as if in another unit. Convert them",
    Unlike.CODING: "it seems to be coded otherwise. Give the answers as the Calculator lists them",
    Unlike.UNIT_IN_PART: "some of its numbers seem to be in another unit. Convert them",
    Unlike.TICKS: "it has many blanks and never a no. Write No wherever a blank means no",
}
_ONE_LINE = replace(styles.CELL, wrap=False)


def capacity(items: int) -> int:
    """How many pasted rows are scored."""
    return min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_ANSWERS // items // 50 * 50))


def add_many(
    book: Workbook, model: ModelFormulas, words: Description, profiles: Sequence[Profile]
) -> dict[str, Expansion]:
    """Each sheet gets the row of its first resident. Returns how to fill them down."""
    rows = capacity(len(model.columns))
    _add_paste_sheet(book, model)
    columns = {
        name: width for name, width in _WIDTHS.items() if name != "Score" or model.shows_score
    }
    page = Page(book, RESULTS, tuple(columns.values()), landscape=True)
    end = get_column_letter(len(columns))
    page.title(
        "Screen many residents",
        f"Clear the {PASTE} sheet with the Delete key, then paste up to {rows:,} rows at A1, with "
        "their headings. Columns may be in any order, and others are ignored. "
        f"{_about_blanks(model)} {ENABLE_EDITING}",
    )
    page.warnings(words.warnings)
    banner = page.line("", Style(11, True, styles.NAVY, styles.PALE, indent=1), height=32)
    page.gap()
    typed = replace(styles.INPUT, number_format="@")
    id_row = page.add(
        Entry("Heading of the ID column", styles.NOTE, 2),
        Entry(_ID_HEADING, typed),
        Entry(f"{_CHECKED}, with ; between", replace(styles.NOTE, align="right"), len(columns) - 4),
        Entry(None, typed),
    )
    page.gap()
    centred = ("Row", "Score", "Risk", "Cost", "Items")
    page.add(*(Entry(h, styles.HEADER_CENTRE if h in centred else styles.HEADER) for h in columns))
    first, last = page.row + 1, page.row + rows

    pasted = Pasted(book, PASTE, model, f"{RESULTS}!$C${id_row}", rows)
    work = Workings(book, "Results workings")
    row = _pasted_row(work, pasted)
    codes = pasted.codes(work, row, f"{RESULTS}!${end}${id_row}", profiles)
    page.add(*_first_row(work, model, pasted, row, codes))
    sheet = page.sheet
    put(sheet, banner, 1, _summary(model, pasted, f"$C${first}:$C${last}", rows))
    rules = sheet.conditional_formatting
    highlight(rules, f"A{banner}:{end}{banner}", f'LEFT($A${banner},5)="Check"', styles.PROBLEM)
    colours = (styles.POSITIVE, styles.NEGATIVE, styles.ATTENTION, styles.PROBLEM)
    for result, colour in zip(_COUNTED, colours, strict=True):
        highlight(rules, f"C{first}:D{last}", f'$C{first}="{result}"', colour)
    sheet.freeze_panes = f"A{first}"
    sheet.auto_filter.ref = f"A{first - 1}:{end}{last}"
    sheet.print_title_rows = f"{first - 1}:{first - 1}"
    page.protect()
    return dict.fromkeys((RESULTS, work.name), fill_down(rows))


def _about_blanks(model: ModelFormulas) -> str:
    answers = [f"{c.name} ({c.blank_answer})" for c in model.columns if c.blank_answer]
    but = f", except in {some_of(answers)}" if answers else ""
    return f"A blank is an answer that could not be obtained{but}."


def _add_paste_sheet(book: Workbook, model: ModelFormulas) -> None:
    sheet = book.create_sheet(PASTE)
    headings = [column.name for column in model.columns]
    # The ID comes last, where it does no harm if a paste leaves it standing.
    if _ID_HEADING.lower() not in (heading.lower() for heading in headings):
        headings.append(_ID_HEADING)
    for column, heading in enumerate(headings, 1):
        put(sheet, 1, column, heading, replace(styles.HEADER, wrap=False))
        sheet.column_dimensions[get_column_letter(column)].width = min(
            max(len(heading) + 3, 10), 40
        )
    sheet.freeze_panes = "A2"


def _pasted_row(work: Workings, pasted: Pasted) -> str:
    number = f"{pasted.heading_row}+ROW()-{work.ROW - 1}"
    row = work.step(
        "Pasted row",
        f"IFERROR(IF(AND({pasted.found},COUNTA(INDEX(Pasted,{number},0))>0),{number},0),0)",
    )
    work.only_if = f"{row}>0"
    return row


def _first_row(
    work: Workings, model: ModelFormulas, pasted: Pasted, row: str, codes: CellRange
) -> list[Entry]:
    outcome = model.administer(work, codes)
    identity = f'IFERROR(INDEX(Pasted,{row},{pasted.id_column})&"","")'
    bad = outcome.unreadable
    cannot_read = f'"cannot read "&INDEX({model.names},1,{bad})'
    score = (f'IF({bad}>0,"",{outcome.route.score})', styles.CELL_CENTRE)
    shown = (
        (row, styles.CELL_CENTRE),
        (f'IF({pasted.id_column}>0,{identity},"")', _ONE_LINE),
        (f'IF({bad}>0,"check",{outcome.result})', _ONE_LINE),
        (f"IF({bad}>0,{cannot_read},{outcome.words})", _ONE_LINE),
        *([score] if model.shows_score else []),
        (f'IF({bad}>0,"",{outcome.route.risk})', styles.PERCENT),
        (f'IF({bad}>0,"",{outcome.cost})', styles.COST),
        (f'IF({bad}>0,"",{outcome.items})', styles.CELL_CENTRE),
        (f'IF({bad}>0,"",{outcome.route.asked})', replace(styles.CELL_NOTE, wrap=False)),
    )
    return [Entry(Formula(work.outside(work.step("Shown", each))), style) for each, style in shown]


def _summary(model: ModelFormulas, pasted: Pasted, results: str, rows: int) -> Formula:
    positive, negative, incomplete, unread = (f'COUNTIF({results},"{name}")' for name in _COUNTED)
    scored = f"({positive}+{negative}+{incomplete})"

    def first(condition: str, words: CellRange = model.names) -> str:
        """The heading, or other words, of the first item that meets the condition."""
        after = f"({model.names.width + 1}-COLUMN({model.names}))"
        position = f"{model.names.width}-SUMPRODUCT(MAX({condition}*{after}))"
        return f'""""&INDEX({words},1,{position})&""""'

    absent, twice = f"({pasted.copies}=0)", f"({pasted.copies}>1)"
    empty = f"({pasted.filled}=0)*({pasted.if_empty}<>0)"
    tally = (
        f'{scored}&" scored: "&{positive}&" positive, "&{negative}&" negative, "&'
        f'{incomplete}&" incomplete."'
    )
    cases = (
        (
            f"SUMPRODUCT(1*{absent})>0",
            f'"Check the headings: no column is headed "&{first(absent)}&" ("&'
            f'SUMPRODUCT(1*{absent})&" missing in all). Nobody is scored until each is there."',
        ),
        (
            f"SUMPRODUCT(1*{twice})>0",
            f'"Check the headings: two columns are headed "&{first(twice)}&". Remove one."',
        ),
        *(
            (
                f"COUNTIF({pasted.unlike},{how})>0",
                f'"Check the column "&{first(f"({pasted.unlike}={how})")}&": {advice}. If it is '
                f'right, type its heading beside {_CHECKED}."',
            )
            for how, advice in _UNLIKE.items()
        ),
        (
            pasted.too_long,
            f'"Check the length: only the first {rows:,} rows are read. Paste the rest '
            f'separately. "&{tally}',
        ),
        (
            f"{unread}>0",
            f'"Check "&{unread}&" row(s) with an answer that cannot be read. "&{tally}',
        ),
        (f"{scored}=0", f'"Nothing has been pasted into {PASTE} yet."'),
        (
            f"SUMPRODUCT({empty})>0",
            f'"Check the column "&{first(empty)}&": it is empty, so it counts as "&'
            f'{first(empty, model.blanks)}&" for everyone. "&{tally}',
        ),
    )
    formula = tally
    for condition, message in reversed(cases):
        formula = f"IF({condition},{message},{formula})"
    broken = f"Check the workbook: the cells of {PASTE} were deleted. Undo, or open a fresh copy."
    return Formula(f'IF(ISREF(Pasted),{formula},"{broken}")')
