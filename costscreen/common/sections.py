"""What evidence is made of. All text is plain, and may hold users' headings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# "spans" and "bars" take their points in pairs, and join each pair.
Mark = Literal["line", "dashed", "dots", "rings", "spans", "bars"]
Tone = Literal["main", "positive", "negative", "other", "muted"]


@dataclass(frozen=True)
class Text:
    text: str
    # A note qualifies what stands before it.
    note: bool = False


@dataclass(frozen=True)
class TextTable:
    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    # The columns that hold figures. The others hold words, or users' text.
    figures: tuple[int, ...] = ()


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0.0
    high: float = 1.0
    percent: bool = False
    # Where given, what stands at 0, 1, 2..., from the top down.
    names: tuple[str, ...] = ()

    @classmethod
    def named(cls, names: Iterable[str]) -> "Axis":
        short = tuple(name if len(name) <= 32 else f"{name[:31]}…" for name in names)
        return cls("", -0.6, len(short) - 0.4, names=short)


@dataclass(frozen=True)
class Series:
    # For the legend; empty to stay out of it.
    name: str
    mark: Mark
    tone: Tone
    points: tuple[tuple[float, float], ...]

    @classmethod
    def of(
        cls, name: str, mark: Mark, tone: Tone, x: Iterable[float], y: Iterable[float]
    ) -> "Series":
        return cls(name, mark, tone, tuple((float(a), float(b)) for a, b in zip(x, y, strict=True)))


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    # Large dots that stand for people, and no axes.
    picture: bool = False


Block = Text | TextTable | Chart


@dataclass(frozen=True)
class Section:
    # Short enough for a sheet's name.
    title: str
    # The finding, in a sentence or two.
    lead: str
    blocks: tuple[Block, ...] = ()


def note(*sentences: str) -> Text:
    return Text(" ".join(filter(None, sentences)), note=True)
