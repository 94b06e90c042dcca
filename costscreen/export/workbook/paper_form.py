"""The test as a form to print and fill in with a pen."""

from dataclasses import replace

from openpyxl import Workbook

from costscreen.cohort.cohort import Target
from costscreen.common.phrases import amount, number_text
from costscreen.export.workbook import styles
from costscreen.export.workbook.page import Entry, Page
from costscreen.export.workbook.styles import Style
from costscreen.report.form_words import FormWords
from costscreen.screens import Result, ScreeningTest
from costscreen.screens.form import (
    QUESTION_HEADINGS,
    TIMES,
    Form,
    Gate,
    ScoredAnswer,
    ScoredItem,
    Way,
)
from costscreen.screens.wording import (
    answers_offered,
    result_words,
    unknown_word,
)

NAME = "Paper form"

_BOX, _SPACE = "\u2610", "\u00a0"
_ROUNDS_A_TABLE = 8
_LINES_A_PAGE = 42
_DEEPEST_INDENT = 8
_BAND_CENTRE = replace(styles.BAND, align="center")


def add_paper_form(book: Workbook, test: ScreeningTest, form: Form, words: FormWords) -> None:
    if not form.rounds:
        page = _start(book, (6, 41, 22, 22, 22), words.title, form.instructions)
        _add_questions(page, form)
    elif form.has_running_total:
        page = _start(book, (30, 64, 12), words.title, form.instructions)
        _add_running_total(page, form, test.target)
    else:
        rounds = min(len(form.rounds), _ROUNDS_A_TABLE)
        widths = (24, 22, *[max(9, 70 / rounds)] * rounds)
        page = _start(book, widths, words.title, form.instructions)
        _add_columns(page, form, test.target)
    page.heading("Result, and what to do next")
    for each in words.verdicts:
        page.line(f"{_BOX} {each.name}. {each.meaning}", styles.CALLOUT, 22)
    page.line(words.footer, styles.NOTE)
    if test.wording.paper_size == "Letter":
        page.sheet.page_setup.paperSize = page.sheet.PAPERSIZE_LETTER
    if test.screen.fits_a_page:
        page.sheet.page_setup.fitToHeight = 1


def _start(book: Workbook, widths: tuple[float, ...], title: str, how: str) -> Page:
    page = Page(book, NAME, widths)
    page.line(title, styles.TITLE)
    page.line(f"Resident {'_' * 34}    Date {'_' * 14}    Assessor {'_' * 26}", height=32)
    page.line(how)
    page.gap()
    return page


def _choices(texts: list[str]) -> str:
    return _along([f"{_BOX} {text}" for text in texts])


def _along(texts: list[str]) -> str:
    """In a line that breaks only between them."""
    return "      ".join(text.replace(" ", _SPACE) for text in texts)


def _points(line: ScoredAnswer, stage: int) -> str:
    points = number_text(line.points[stage] + 0.0)
    return f"{points} {TIMES}" if line.held else points


def _answer(line: ScoredAnswer) -> str:
    return line.answer if line.held else f"{_BOX} {line.answer}"


def _add_running_total(page: Page, form: Form, target: Target) -> None:
    page.add(*(Entry(text, styles.HEADER) for text in ("Item", "Answer and its points", "Points")))
    page.sheet.print_title_rows = f"{page.row}:{page.row}"
    for at, each in enumerate(form.rounds):
        for item in each.items:
            answers = [
                f"{_points(line, at)} {line.answer}"
                if line.held
                else f"{_answer(line)} ({line.points[at] + 0.0:+.0f})"
                for line in item.answers
            ]
            page.add(Entry(item.title), Entry(_along(answers)), Entry(None, styles.BOX), height=20)
        last = each is form.rounds[-1]
        then = each.gate.words(target, last)
        if each.doubt:
            then += f" Within {each.doubt} of that is too close to call."
        page.add(
            Entry("Total" if last else f"{each.name}: total so far", styles.BAND),
            Entry(then, replace(styles.BAND, bold=False)),
            Entry(None if each.items else 0, replace(styles.BOX, fill=styles.PALE)),
            height=20,
        )


def _add_columns(page: Page, form: Form, target: Target) -> None:
    """A column for each round. Later tables list the earlier items again, with their new points."""
    rounds, count = form.rounds, len(form.rounds)
    for first in range(0, count, _ROUNDS_A_TABLE):
        shown = range(first, min(first + _ROUNDS_A_TABLE, count))
        if first:
            page.new_page()
            page.heading("If still undecided, copy the answers so far and go on")
        headings = [Entry(text, styles.HEADER) for text in ("Item", "Answer")]
        headings += [Entry(rounds[at].name, styles.HEADER_CENTRE) for at in shown]
        top = page.add(*headings)
        for own, each in enumerate(rounds[: shown.stop]):
            for item in each.items:
                # Each table has its own headings, so Excel cannot be left to repeat them.
                if page.row - top >= _LINES_A_PAGE:
                    page.new_page()
                    top = page.add(*headings)
                _add_item(page, item, own, shown)
        page.add(Entry("Total", styles.BAND, 2), *[Entry(None, styles.BOX)] * len(shown), height=24)
        bounds = [_bounds(rounds[at].gate, at == count - 1) for at in shown]
        labels = [
            f"Stop, {result_words(target, Result.NEGATIVE)}, at or below",
            f"Stop, {result_words(target, Result.POSITIVE)}, at or above",
        ]
        if not all(rounds[at].gate.plain for at in shown):
            positive = result_words(target, Result.POSITIVE)
            labels = ["Stop at or below", "Stop at or above", f"Then {positive} at or above"]
        for side, label in enumerate(labels):
            page.add(Entry(label, styles.BAND, 2), *(Entry(b[side], _BAND_CENTRE) for b in bounds))
        if not form.is_exact:
            page.add(
                Entry("Too close to call within", styles.CELL_NOTE, 2),
                *(Entry(rounds[at].doubt, styles.CELL_CENTRE) for at in shown),
            )


def _add_item(page: Page, item: ScoredItem, own: int, shown: range) -> None:
    lines = item.answers
    for line in lines:
        style = Style(9, border="under" if line is lines[-1] else "")
        centred = replace(style, align="center")
        page.add(
            Entry(item.title if line is lines[0] else "", replace(style, bold=True)),
            Entry(_answer(line), style),
            *(Entry(_points(line, at) if at >= own else "", centred) for at in shown),
        )


def _bounds(gate: Gate, last: bool) -> list[str]:
    bounds = (gate.cut - 1, gate.cut, gate.cut) if last else (gate.below, gate.above, gate.cut)
    return ["go on" if bound is None else amount(bound) for bound in bounds]


def _add_questions(page: Page, form: Form) -> None:
    if form.first:
        page.line("First collect", styles.BAND)
    for column in form.first:
        space = [] if column.levels else ["_" * 12]
        answers = _choices([*space, *answers_offered(column).values(), unknown_word(column)])
        page.add(Entry(column.title, span=2), Entry(answers, span=3), height=20)
    page.gap()
    if form.only_way:
        page.add(_way(form.only_way)._replace(span=len(page.widths)))
        return
    page.add(*(Entry(text, styles.HEADER) for text in QUESTION_HEADINGS))
    for each in form.questions:
        page.add(
            Entry(each.number, styles.CELL_BOLD),
            Entry(each.words, replace(styles.CELL, indent=min(each.depth, _DEEPEST_INDENT))),
            *map(_way, each.ways),
            height=22,
        )


def _way(way: Way) -> Entry:
    style = styles.CELL
    if way.result is not None:
        ink, fill = styles.POSITIVE if way.result == Result.POSITIVE else styles.NEGATIVE
        style = replace(style, ink=ink, fill=fill)
    return Entry(f"{_BOX} {way.words}", style)
