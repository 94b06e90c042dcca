"""Rows of text and tick boxes in black on white, measured before they are drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reportlab.pdfgen.canvas import Canvas

from costscreen.export.pdf.text import BOLD, REGULAR, runs, width_of

SIZE = 10
# The side of a tick box, and the room that it takes before its words.
_TICK, TICK_ROOM = 9, 13
_SPACE, _STEP = 2.7, 32


@dataclass(frozen=True)
class Spacing:
    leading: float
    # Above and below the text of a row.
    padding: float
    # Between parts of the form.
    gap: float
    margin: float


@dataclass(frozen=True)
class Piece:
    """Text on one line of a row. `x` is from the left margin."""

    x: float
    line: int
    text: str
    font: str = REGULAR
    size: float = SIZE
    # A tick box stands before it.
    tick: bool = False
    # White on black.
    reversed: bool = False


@dataclass(frozen=True)
class Row:
    pieces: tuple[Piece, ...]
    leading: float
    padding: float = 0
    space_before: float = 0
    # The thickness of the rule under it, and of a frame around it.
    rule: float = 0
    frame: float = 0
    # The width of a box to write in, at its right.
    box: float = 0
    # Where a thin line divides it.
    divider: float = 0
    # From and to: lines to write on.
    blanks: tuple[tuple[float, float], ...] = ()

    @property
    def lines(self) -> int:
        return 1 + max((piece.line for piece in self.pieces), default=0)

    @property
    def height(self) -> float:
        return self.space_before + self.lines * self.leading + 2 * self.padding

    def parts(self, room: float) -> Iterator["Row"]:
        """Itself, unless it is taller than a page."""
        most = max(1, int((room - self.space_before - 2 * self.padding) / self.leading))
        for first in range(0, self.lines, most):
            own = (each for each in self.pieces if first <= each.line < first + most)
            yield replace(self, pieces=tuple(replace(each, line=each.line - first) for each in own))


def wrapped(text: str, width: float, font: str = REGULAR, size: float = SIZE) -> list[str]:
    lines, used, space = [""], 0.0, _SPACE * size / SIZE
    for word in text.split():
        for part in _broken(word, width, font, size):
            wide = width_of(part, size, font)
            if lines[-1] and used + wide > width:
                lines.append("")
                used = 0
            lines[-1] = f"{lines[-1]} {part}".lstrip()
            used += wide + space
    return lines


def _broken(word: str, width: float, font: str, size: float) -> Iterator[str]:
    """A word that is wider than its column, as is a sentence in Chinese, runs on below."""
    start, used = 0, 0.0
    if width_of(word, size, font) > width:
        for at, letter in enumerate(word):
            wide = width_of(letter, size, font)
            if used + wide > width and at > start:
                yield word[start:at]
                start, used = at, 0.0
            used += wide
    yield word[start:]


def text_block(
    text: str, x: float, width: float, font: str = REGULAR, size: float = SIZE
) -> list[Piece]:
    lines = enumerate(wrapped(text, width, font, size))
    return [Piece(x, line, each, font, size) for line, each in lines]


def tick_width(words: str, points: str) -> float:
    return (
        TICK_ROOM + (width_of(words, SIZE) + _SPACE if words else 0) + width_of(points, SIZE, BOLD)
    )


def tick_boxes(answers: Sequence[tuple[str, str]], x: float, width: float) -> list[Piece]:
    """(words, points), on as few lines as they can be, and in columns where that is as short."""
    if not answers:
        return []
    spaced, columns, close = (_side_by_side(answers, x, width, s) for s in (_STEP, width / 2, 1))
    if spaced[-1].line == 0:
        return spaced
    return min(columns, spaced, close, key=lambda pieces: pieces[-1].line)


def _side_by_side(
    answers: Sequence[tuple[str, str]], x: float, width: float, step: float
) -> list[Piece]:
    """Each starts at a multiple of `step`."""
    pieces, line, across = [], 0, 0.0
    for words, points in answers:
        wide = tick_width(words, points)
        if across and across + wide > width:
            line, across = line + 1, 0.0
        texts = (
            [words] if wide <= width else wrapped(words, width - tick_width("", points) - _SPACE)
        )
        start = x + across + TICK_ROOM
        pieces += [Piece(start, line + at, text, tick=not at) for at, text in enumerate(texts)]
        line += len(texts) - 1
        end = start + (width_of(texts[-1], SIZE) + _SPACE if words else 0)
        pieces.append(Piece(end, line, points, BOLD))
        across = width if len(texts) > 1 else step * -(-(across + wide + SIZE) // step)
    return pieces


def draw(canvas: Canvas, row: Row, left: float, top: float, width: float) -> None:
    bottom, top = top - row.height, top - row.space_before
    for piece in row.pieces:
        middle = top - row.padding - (piece.line + 0.5) * row.leading
        _draw_piece(canvas, piece, left + piece.x, middle)
    canvas.setLineWidth(0.6)
    for start, end in row.blanks:
        canvas.line(left + start, bottom + row.padding, left + end, bottom + row.padding)
    if row.divider:
        canvas.line(left + row.divider, bottom, left + row.divider, top)
    if row.box:
        canvas.setLineWidth(row.frame or 0.6)
        canvas.rect(left + width - row.box, bottom, row.box, top - bottom)
    if row.rule:
        canvas.setLineWidth(row.rule)
        canvas.line(left, bottom, left + width, bottom)
    if row.frame:
        canvas.setLineWidth(row.frame)
        canvas.rect(left, bottom, width, top - bottom)


def _draw_piece(canvas: Canvas, piece: Piece, x: float, middle: float) -> None:
    if piece.tick:
        canvas.setLineWidth(0.8)
        canvas.rect(x - TICK_ROOM, middle - _TICK / 2, _TICK, _TICK)
    if piece.reversed:
        wide = width_of(piece.text, piece.size, piece.font)
        canvas.setFillGray(0)
        canvas.rect(x - 2, middle - 6, wide + 4, 12, stroke=0, fill=1)
    text = canvas.beginText(x, middle - 0.35 * piece.size)
    text.setFillGray(1 if piece.reversed else 0)
    for font, part in runs(piece.text, piece.font):
        text.setFont(font, piece.size)
        text.textOut(part)
    canvas.drawText(text)
