"""The assessments that costscreen knows, and how their columns are recognised."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import msgspec
import numpy as np

from costscreen.cohort.sheet import Use
from costscreen.common.errors import InputError
from costscreen.common.files import resource_path
from costscreen.common.phrases import listed
from costscreen.common.words import plain, yes_or_no
from costscreen.records import Column, Kind, Records, fold

# A few slips do not stop a column from being recognised: reading it then reports them.
_FITTING_SHARE = 0.9
_ENDINGS = ("", "rating", "score", "total", "level", "domain", "domainlevel")


@dataclass(frozen=True)
class Item:
    """A question, score or deficit of an assessment."""

    label: str
    # Usual headings, besides the label.
    headings: tuple[str, ...] = ()
    # Its number on the form, so that "Q1" finds it.
    number: int | None = None
    # The preset's scale of ordered answers that it uses; without one, it is of `kind`.
    scale: str = ""
    kind: Kind = "ordered"
    low: float | None = None
    high: float | None = None
    missing_codes: tuple[str, ...] = ()
    # Whether finding it is evidence that the records hold this assessment.
    telling: bool = True
    # The deficit that it shows, and from what value if it is a number.
    deficit: str = ""
    at_least: float | None = None
    # The preset whose items it can be worked out from, and beside which it costs nothing.
    free_with: str = ""
    use: Use = ""


@dataclass(frozen=True)
class Preset:
    name: str
    cost: str
    items: tuple[Item, ...]
    # A heading that starts with one of these is recognised on its own.
    prefixes: tuple[str, ...] = ()
    # Other headings count only where this many telling items are found together.
    fewest: int | None = None
    instrument: bool = True
    # Each scale's spellings, from the least need to the most.
    scales: dict[str, tuple[tuple[str, ...], ...]] = field(default_factory=dict)

    def item(self, label: str) -> Item:
        for item in self.items:
            if item.label == label:
                return item
        raise InputError(f'The {self.name} preset has no item "{label}". Match the column again.')

    def heading(self, item: Item) -> str:
        """The heading that the template uses."""
        if not self.prefixes or _squeezed(item.label).startswith(self.prefixes):
            return item.label
        number = "" if item.number is None else f" {item.number:02}"
        return f"{self.name}{number} {item.label}"

    def items_headed(self, heading: str) -> tuple[list[Item], bool]:
        """The items that a heading may mean, and whether it names this assessment."""
        words = _squeezed(heading)
        for prefix in self.prefixes:
            if words.startswith(prefix):
                rest = words.removeprefix(prefix)
                return self._by_heading.get(words) or self._by_heading.get(rest, []), True
        # A bare number heads too many other things.
        return [] if words.isdigit() else self._by_heading.get(words, []), False

    def coding(self, item: Item, records: Records, name: str) -> Column | None:
        """The column as this item, or None if its answers are not this item's."""
        column = self.labelled(item, records.column(name))
        if column.kind == "date":
            return None
        if item.scale:
            levels = self._spelling(item, records, column)
            return replace(column, kind="ordered", levels=levels) if levels else None
        if item.kind == "category":
            if column.kind == "number":
                return replace(column, kind="category")
            return None if column.kind == "identifier" else column
        if item.kind == "yes_no":
            graded = column.kind == "number" and _share_within(records, column, 0, 1) == 1
            return column if graded or _is_yes_no(column) else None
        if column.kind != "number" and not _is_yes_no(column):
            return None
        codes = tuple(dict.fromkeys((*column.missing_codes, *item.missing_codes)))
        number = replace(column, kind="number", levels=(), low=item.low, high=item.high)
        number = replace(number, missing_codes=codes)
        fits = _share_within(records, number, item.low, item.high) >= _FITTING_SHARE
        return number if fits else None

    def labelled(self, item: Item, column: Column) -> Column:
        return replace(column, label=item.label, instrument=self.name if self.instrument else "")

    def _spelling(self, item: Item, records: Records, column: Column) -> tuple[str, ...]:
        if not column.levels:
            return ()
        values = records.readable_values(column.name)
        counts = np.bincount(values[values >= 0].astype(int), minlength=len(column.levels))

        def rows_in(levels: tuple[str, ...]) -> int:
            known = {fold(level) for level in levels}
            return int(counts[[fold(level) in known for level in column.levels]].sum())

        best = max(self.scales[item.scale], key=rows_in)
        return best if rows_in(best) >= _FITTING_SHARE * counts.sum() else ()

    @cached_property
    def _by_heading(self) -> dict[str, list[Item]]:
        found: dict[str, list[Item]] = {}
        for item in self.items:
            names = {_squeezed(name) for name in (item.label, *item.headings)}
            if item.number is not None:
                numbers = [f"{word}{item.number}" for word in ("", "q", "question")]
                names |= {n + name for n in numbers for name in ("", *names)}
            for heading in {name + ending for name in names for ending in _ENDINGS}:
                found.setdefault(heading, []).append(item)
        return found


@cache
def all_presets() -> tuple[Preset, ...]:
    files = sorted(resource_path("presets").glob("*.toml"))
    return tuple(msgspec.toml.decode(file.read_bytes(), type=Preset) for file in files)


def preset_named(name: str) -> Preset:
    for preset in all_presets():
        if _squeezed(preset.name) == _squeezed(name):
            return preset
    names = listed(preset.name for preset in all_presets())
    raise InputError(f'There is no preset "{name}". Choose from {names}.')


def _squeezed(text: str) -> str:
    """So that `HeartFailure` finds `heart failure`, and `a/b` finds `a or b`. 1.1 is not 11."""
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(" (?:and|or) ", " ", plain(text)))


def _is_yes_no(column: Column) -> bool:
    return column.kind == "yes_no" and all(yes_or_no(level) is not None for level in column.levels)


def _share_within(records: Records, column: Column, low: float | None, high: float | None) -> float:
    values = records.readable_values(column.name)
    codes = [float(code) for code in column.missing_codes if code.isdigit()]
    values = values[~np.isnan(values) & ~np.isin(values, codes)]
    inside = (values >= (-np.inf if low is None else low)) & (values <= (high or np.inf))
    return float(inside.mean()) if len(values) else 1
