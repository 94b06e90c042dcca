"""The sheet for one resident: it says what to check next, and when to stop."""

import math
from dataclasses import replace

from openpyxl import Workbook
from openpyxl.worksheet.datavalidation import DataValidation

from costscreen.common.phrases import some_of
from costscreen.export.workbook import styles
from costscreen.export.workbook.formulas import CellRange, Workings
from costscreen.export.workbook.formulas.model import ModelFormulas, PersonCells
from costscreen.export.workbook.formulas.reading import NOT_ASKED, UNREADABLE, accepted_range
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Formula, Style, highlight, put
from costscreen.records import Column
from costscreen.report.description import Description
from costscreen.screens import ScreeningTest
from costscreen.screens.formulas import NEVER
from costscreen.screens.wording import answers_offered, unknown_word

NAME = "Calculator"
ENABLE_EDITING = "If nothing is calculated, choose Enable Editing at the top of Excel."

_ANSWER, _STATUS = 3, 4
_NAMED_AT_ONCE = 4
_BANNER = Style(15, True, styles.NAVY, styles.PALE, "center")
_FIGURE = Style(12, True, align="center")


def add_calculator(
    book: Workbook, test: ScreeningTest, model: ModelFormulas, words: Description
) -> None:
    page = Page(book, NAME, (12, 36, 20, 14, 30))
    page.title(
        "Screen one resident",
        "Answer the items marked Check now, in the yellow cells. Choose Unknown if an answer "
        "cannot be obtained. To start again, select the answers and press Delete. "
        f"{ENABLE_EDITING}",
    )
    page.warnings(words.warnings)
    banner = page.line("", _BANNER, height=46)
    label = replace(styles.NOTE, align="center")
    captions = ["Score"] if model.shows_score else []
    captions += [f"Cost so far, {test.costs.unit}", "Items so far", "Result"]
    span = len(page.widths) - len(captions)
    page.add(Entry("Risk", label, span), *(Entry(caption, label) for caption in captions))
    risk = Entry(None, replace(_FIGURE, number_format="0.0%"), span)
    figures = page.add(risk, *(Entry(None, _FIGURE) for _ in captions))
    page.gap()
    page.add(
        *(Entry(text, styles.HEADER) for text in ("When", "Item")),
        *(Entry(text, styles.HEADER_CENTRE) for text in ("Answer", "Status")),
        Entry("Accepts", styles.HEADER),
    )
    first = page.row + 1
    _add_items(page, test, model)

    work = Workings(book, "Calculator workings")
    codes = _codes(work, model, [f"{NAME}!$C${first + at}" for at in model.positions])
    outcome = model.administer(work, codes)
    statuses = _statuses(work, model, codes, outcome)
    sheet = page.sheet
    for at in range(statuses.width):
        put(sheet, first + at, _STATUS, Formula(work.outside(statuses[at])))
    done = f"AND({outcome.unreadable}=0,{outcome.waiting_at}={NEVER})"
    shown = {
        (banner, 1): _message(work, model, statuses, outcome),
        (figures, 1): work.step("Risk shown", f'IF({done},{outcome.route.risk},"")'),
        (figures, 3): outcome.cost,
        (figures, 4): outcome.items,
        (figures, 5): work.step("Result shown", f'IF({done},{outcome.result},"")'),
    }
    if model.shows_score:
        shown[figures, 2] = work.step("Score shown", f'IF({done},{outcome.route.score},"")')
    for (row, column), reference in shown.items():
        put(sheet, row, column, Formula(work.outside(reference)))
    _colour(page, banner, figures, first)
    sheet.freeze_panes = f"A{first}"
    sheet.sheet_view.selection[0].activeCell = sheet.sheet_view.selection[0].sqref = f"C{first}"
    page.protect()


def _add_items(page: Page, test: ScreeningTest, model: ModelFormulas) -> None:
    lists: dict[tuple[str, ...], DataValidation] = {}
    before, whens = "", [each.name for each in test.screen.rounds(test) for _ in each.items]
    for when, column, question in zip(whens, model.columns, model.questions, strict=True):
        is_number = column.kind == "number"
        # As text, an answer such as 1-2 does not turn into a date.
        answer = replace(styles.INPUT, number_format="General" if is_number else "@")
        row = page.add(
            Entry(when if when != before else "", styles.CELL_NOTE),
            Entry(question),
            Entry(None, answer),
            Entry(None, styles.CELL_CENTRE),
            Entry(_accepts(column), styles.CELL_NOTE),
            height=19,
        )
        before, choices = when, _choices(column)
        if choices not in lists:
            # The format lets a drop-down reach another sheet only through a name.
            source = f"Choices_{len(lists) + 1}"
            model.tables.name(source, model.tables.row(f"Choices: {column.name}", choices))
            # Other spellings and numbers may be typed; the status says if one cannot be read.
            lists[choices] = DataValidation("list", source, allow_blank=True)
            page.sheet.add_data_validation(lists[choices])
        lists[choices].add(page.sheet.cell(row, _ANSWER).coordinate)


def _choices(column: Column) -> tuple[str, ...]:
    return (*answers_offered(column).values(), unknown_word(column))


def _accepts(column: Column) -> str:
    if column.kind != "number":
        return some_of(_choices(column), 6)
    limits = zip(("from", "up to"), accepted_range(column), strict=True)
    span = "".join(f" {word} {end:.6g}" for word, end in limits if math.isfinite(end))
    return f"A number{span}, or {' or '.join(_choices(column))}"


def _codes(work: Workings, model: ModelFormulas, cells: list[str]) -> CellRange:
    reader, codes = model.reader, []
    for at, said in enumerate(reader.read(work, cells)):
        coded = reader.meaning(at, said)
        if reader.minus_one_is_yes(at):
            coded = f'IF({said}="-1",1,{coded})'
        codes.append(f'IF({said}="",{NOT_ASKED},{coded})')
    return work.steps((column.name for column in model.columns), codes)


def _statuses(
    work: Workings, model: ModelFormulas, codes: CellRange, outcome: PersonCells
) -> CellRange:
    waiting, rounds = outcome.waiting_at, outcome.route.rounds

    def status(at: int) -> str:
        reached = f"{rounds[at]}<=MIN({waiting},{outcome.route.last_round})"
        needed = f'IF({codes[at]}={NOT_ASKED},"Check now","Done")'
        other = f'IF({waiting}={NEVER},"Not needed","Not yet")'
        return f'IF({codes[at]}={UNREADABLE},"Cannot read",IF({reached},{needed},{other}))'

    return work.steps(
        (f"Status of {c.name}" for c in model.columns), map(status, range(codes.width))
    )


def _message(
    work: Workings, model: ModelFormulas, statuses: CellRange, outcome: PersonCells
) -> str:
    wanted = work.step("Items wanted", f'COUNTIF({statuses},"Check now")')
    # Each position is the first wanted item after the one before.
    positions, position = f"(COLUMN({statuses})-{statuses.first_column - 1})", "0"
    names = []
    for count in range(1, _NAMED_AT_ONCE + 1):
        later = f'({statuses}="Check now")*({positions}>{position})'
        position = work.step("Wanted", f"{NEVER}-SUMPRODUCT(MAX({later}*({NEVER}-{positions})))")
        joint = f'IF({wanted}={count}," and ",", ")&' if count > 1 else ""
        names.append(f'IF({wanted}>={count},{joint}INDEX({model.titles},1,{position}),"")')
    more = f'IF({wanted}>{_NAMED_AT_ONCE}," and "&({wanted}-{_NAMED_AT_ONCE})&" more","")'
    going = f'IF({wanted}>0,"Next: check "&{"&".join(names)}&{more},"Stop: "&{outcome.words})'
    correct = f'"Correct the answer for "&INDEX({model.titles},1,{outcome.unreadable})'
    return work.step("Message", f"IF({outcome.unreadable}>0,{correct},{going})")


def _colour(page: Page, banner: int, figures: int, first: int) -> None:
    rules, result = page.sheet.conditional_formatting, f"$E${figures}"
    for when, colours in (
        (f'{result}="positive"', styles.POSITIVE),
        (f'{result}="negative"', styles.NEGATIVE),
        (f'LEFT($A${banner},4)="Next"', styles.ATTENTION),
        (f'$A${banner}<>""', styles.PROBLEM),
    ):
        highlight(rules, f"A{banner}:E{banner}", when, colours)
    for when, colours in (
        (f'$D{first}="Check now"', styles.ATTENTION),
        (f'$D{first}="Cannot read"', styles.PROBLEM),
        (f'LEFT($D{first},3)="Not"', styles.FADED),
    ):
        for column in "BD":
            highlight(rules, f"{column}{first}:{column}{page.row}", when, colours)
