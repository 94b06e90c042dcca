"""form.pdf: a card on one page, to photocopy and fill in with a pen."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from costscreen.common.phrases import amount
from costscreen.export.pdf.form_rows import (
    SIZE,
    TICK_ROOM,
    Piece,
    Row,
    Spacing,
    draw,
    text_block,
    tick_boxes,
    tick_width,
)
from costscreen.export.pdf.text import BOLD, REGULAR, load_fonts, one_at_a_time, width_of
from costscreen.report.form_words import FormWords, Verdict
from costscreen.screens import Result
from costscreen.screens.form import Form, Gate, PaperSize, ScoredAnswer, ScoredItem

_PAPERS = {"A4": A4, "Letter": LETTER}
# The roomiest that gives one page is used. The type is never made smaller.
_SPACINGS = (
    Spacing(15, 8, 12, 42),
    Spacing(14, 6, 10, 40),
    Spacing(13, 4.5, 8, 36),
    Spacing(12.5, 3, 6, 32),
    Spacing(12, 2, 4, 28),
    Spacing(11.5, 1.2, 3, 24),
)
# The share of the width that questions may take, the likeliest to read well first.
_QUESTION_SHARES = (0.33, 0.38, 0.28, 0.44, 0.5, 0.56, 0.62, 0.22)
_TITLE_SIZE, _NUMBER, _POINTS_BOX, _INSET, _HEAVY = 17, 19, 42, 6, 1.6
_WIDEST_UNKNOWN = 105
_UNKNOWN = "Unknown"


@dataclass(frozen=True)
class _Layout:
    spacing: Spacing
    pages: list[list[Row]]
    footer: Row


def form_pdf(form: Form, words: FormWords, paper: PaperSize) -> bytes:
    """`form` has one running total."""
    file, (width, height) = io.BytesIO(), _PAPERS[paper]
    with one_at_a_time:
        layout = _lay_out(form, words, paper)
        canvas = Canvas(file, (width, height), invariant=True, lang="en")
        canvas.setTitle(words.title)
        canvas.setCreator("costscreen")
        canvas.setAuthor("")
        canvas.setSubject("")
        # Some readers shrink a page to print it, which would take the type under 10 points.
        canvas.setViewerPreference("PrintScaling", "None")
        margin = layout.spacing.margin
        for number, rows in enumerate(layout.pages, 1):
            top = height - margin
            for row in rows:
                draw(canvas, row, margin, top, width - 2 * margin)
                top -= row.height
            draw(canvas, layout.footer, margin, margin + layout.footer.height, width - 2 * margin)
            if len(layout.pages) > 1:
                canvas.setFont(BOLD, SIZE)
                place = f"Page {number} of {len(layout.pages)}"
                canvas.drawRightString(width - margin, margin - SIZE, place)
            canvas.showPage()
        canvas.save()
    return file.getvalue()


def page_count(form: Form, words: FormWords, paper: PaperSize) -> int:
    with one_at_a_time:
        return len(_lay_out(form, words, paper).pages)


def _lay_out(form: Form, words: FormWords, paper: PaperSize) -> _Layout:
    load_fonts()
    for spacing in _SPACINGS:
        width, height = (side - 2 * spacing.margin for side in _PAPERS[paper])
        pieces = tuple(text_block(words.footer, 0, width))
        # A name that fills half a page cannot be repeated in full on each.
        footer = next(Row(pieces, 12, space_before=spacing.gap).parts(height / 2))
        tables = (list(_table(form, share * width, width, spacing)) for share in _QUESTION_SHARES)
        rows = [
            *_head(words.title, form.instructions, width, spacing),
            *min(tables, key=lambda table: sum(row.lines for row in table)),
            *_result(words.verdicts, width, spacing),
        ]
        layout = _Layout(spacing, _paged(rows, height - footer.height), footer)
        if len(layout.pages) == 1:
            break
    return layout


def _paged(rows: Sequence[Row], room: float) -> list[list[Row]]:
    pages: list[list[Row]] = [[]]
    for part in (part for row in rows for part in row.parts(room)):
        if sum(row.height for row in pages[-1]) + part.height > room:
            pages.append([])
        pages[-1].append(part)
    return pages


def _head(title: str, instructions: str, width: float, spacing: Spacing) -> Iterator[Row]:
    yield Row(tuple(text_block(title, 0, width, BOLD, _TITLE_SIZE)), _TITLE_SIZE + 3)
    places = (("Resident", 0, 0.44), ("Date", 0.46, 0.66), ("Assessor", 0.68, 1))
    yield Row(
        tuple(Piece(start * width, 0, name, BOLD) for name, start, _ in places),
        spacing.leading,
        space_before=spacing.gap + 6,
        blanks=tuple(
            (start * width + width_of(name, SIZE, BOLD) + 4, end * width)
            for name, start, end in places
        ),
    )
    yield Row(tuple(text_block(instructions, 0, width)), spacing.leading, 0, spacing.gap + 1)


def _table(form: Form, answers_at: float, width: float, spacing: Spacing) -> Iterator[Row]:
    unknowns = [_unknown(item) for item in form.items]
    widest = max([width_of(_UNKNOWN, SIZE, BOLD), *(tick_width(*each) for each in unknowns)])
    unknown_width = min(widest, _WIDEST_UNKNOWN) + 1
    unknown_at = width - _POINTS_BOX - _INSET - unknown_width
    headings = (
        (_NUMBER, "Question"),
        (answers_at, "Answer (points)"),
        (unknown_at, _UNKNOWN),
        (width - _POINTS_BOX + _INSET, "Points"),
    )
    pieces = tuple(Piece(x, 0, text, BOLD) for x, text in headings)
    yield Row(pieces, spacing.leading, 1.5, spacing.gap, rule=_HEAVY)
    numbers = count(1)
    for each in form.rounds:
        for item in each.items:
            known = list(map(_answer, item.answers[:-1]))
            pieces = (
                Piece(0, 0, f"{next(numbers)}.", BOLD),
                *text_block(item.title, _NUMBER, answers_at - _NUMBER - _INSET),
                *tick_boxes(known, answers_at, unknown_at - answers_at - _INSET),
                *tick_boxes([_unknown(item)], unknown_at, unknown_width),
            )
            row = Row(pieces, spacing.leading, spacing.padding, rule=0.6, box=_POINTS_BOX)
            yield replace(row, divider=unknown_at - 4)
        yield _stop_line(each.gate, each is form.rounds[-1], width, spacing)


def _answer(answer: ScoredAnswer) -> tuple[str, str]:
    return answer.answer, f"({amount(answer.points[-1])})"


def _unknown(item: ScoredItem) -> tuple[str, str]:
    """The column's heading says the usual word."""
    words, points = _answer(item.answers[-1])
    return "" if words == _UNKNOWN else words, points


def _stop_line(gate: Gate, last: bool, width: float, spacing: Spacing) -> Row:
    """Each way out has its own place across the page, and only referral is white on black."""
    pieces = []
    for total, result in gate.stops(last):
        refer = result == Result.POSITIVE
        x = _INSET + TICK_ROOM + (0 if refer else 0.295 * width)
        pieces.append(Piece(x, 0, f"{total}:", BOLD, tick=True))
        x += width_of(f"{total}:", SIZE, BOLD) + 5
        words = "STOP, refer" if refer else "STOP, no referral"
        pieces.append(Piece(x, 0, words, BOLD, reversed=refer))
    otherwise = "Over half unknown: refer" if last else f"{gate.between}: go on"
    pieces.append(Piece(0.615 * width, 0, otherwise))
    total = "Total" if last else "Total so far"
    pieces.append(Piece(width - _POINTS_BOX - 4 - width_of(total, SIZE, BOLD), 0, total, BOLD))
    return Row(tuple(pieces), spacing.leading, spacing.padding + 2, frame=_HEAVY, box=_POINTS_BOX)


def _result(verdicts: Sequence[Verdict], width: float, spacing: Spacing) -> Iterator[Row]:
    heading = Piece(0, 0, "Result, and what to do next", BOLD, SIZE + 1)
    yield Row((heading,), spacing.leading, 1.5, spacing.gap, rule=_HEAVY)
    meaning_at = 100
    for each in verdicts:
        pieces = (
            Piece(_INSET + TICK_ROOM, 0, "", tick=True),
            Piece(
                _INSET + TICK_ROOM + 3, 0, each.name, BOLD, reversed=each.result == Result.POSITIVE
            ),
            *text_block(each.meaning, meaning_at, width - meaning_at, REGULAR),
        )
        yield Row(pieces, spacing.leading, 1 + 0.7 * spacing.padding, rule=0.6)
