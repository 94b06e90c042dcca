"""Which column is which item of which preset: proposed, corrected, and reused next quarter."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from costscreen.cohort.index import MOST_MISSING, Deficit, FrailtyIndex, Sign
from costscreen.cohort.presets import Item, Preset, all_presets, preset_named
from costscreen.cohort.sheet import CostSheet, default_cost_sheet
from costscreen.common.errors import InputError
from costscreen.common.files import open_to_read, write_file
from costscreen.common.words import plain
from costscreen.records import Column, Records, fold

_VERSION = 1


@dataclass(frozen=True)
class Match:
    column: str
    preset: str
    # The item's label.
    item: str


@dataclass(frozen=True)
class Mapping:
    matches: tuple[Match, ...]
    version: int = _VERSION

    @property
    def presets(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(match.preset for match in self.matches))

    def with_match(self, column: str, preset: str, item: str) -> "Mapping":
        chosen = preset_named(preset)
        match = Match(column, chosen.name, chosen.item(item).label)
        return Mapping((*self.without(column).matches, match))

    def without(self, column: str) -> "Mapping":
        return Mapping(tuple(m for m in self.matches if fold(m.column) != fold(column)))

    def absent(self, records: Records) -> tuple[str, ...]:
        """The mapped columns that these records lack, and that everything below passes over."""
        return tuple(match.column for match in self.matches if match.column not in records)

    def codings(self, records: Records) -> tuple[Column, ...]:
        """For `ImportPlan.columns`. A column with other answers than its item's keeps its type."""
        return tuple(
            preset.coding(item, records, column.name) or preset.labelled(item, column)
            for column, preset, item in self._found_in(records)
        )

    def cost_sheet(self, records: Records) -> CostSheet:
        """The default sheet, with the presets' low and high costs and their deficits."""
        sheet = default_cost_sheet(records)
        index = self.index(records)
        for column, preset, item in self._found_in(records):
            if column.name in sheet.features:
                cost = "low" if item.free_with in self.presets else preset.cost
                sheet = sheet.with_cost([column.name], cost).with_use([column.name], item.use)
        # The sheet can mark only columns that are deficits as they stand, and half an index
        # would be another outcome: so it marks all or none.
        if index and all(d.signs == (Sign(d.columns[0]),) for d in index.deficits):
            sheet = sheet.with_deficit({d.columns[0] for d in index.deficits} & {*sheet.features})
        return sheet

    def index(self, records: Records, above: float = 0.21) -> FrailtyIndex | None:
        """The eFI, if the records hold enough of its deficits to deserve the name."""
        signs: dict[str, list[Sign]] = {}
        for column, _, item in self._found_in(records):
            if item.deficit:
                sign = Sign(column.name, at_least=item.at_least)
                signs.setdefault(item.deficit, []).append(sign)
        if len(signs) < (1 - MOST_MISSING) * len(_efi_deficits()):
            return None
        return FrailtyIndex(tuple(Deficit(name, tuple(s)) for name, s in signs.items()), above)

    def lacking_deficits(self, records: Records) -> list[str]:
        return sorted(_efi_deficits() - {item.deficit for _, _, item in self._found_in(records)})

    def _found_in(self, records: Records) -> Iterator[tuple[Column, Preset, Item]]:
        matches = {fold(match.column): match for match in self.matches}
        for column in records.columns:
            if match := matches.get(fold(column.name)):
                preset = preset_named(match.preset)
                yield column, preset, preset.item(match.item)


def match_presets(records: Records, presets: Iterable[str] = ()) -> Mapping:
    """A proposal from headings and answers. The `presets` named are taken to be present."""
    known = {preset_named(name).name for name in presets}
    matches: dict[str, Match] = {}
    # A preset without `fewest` only accompanies the others, so it comes last.
    for preset in sorted(all_presets(), key=lambda preset: preset.fewest is None):
        found = _candidates(records, preset)
        present = bool(matches) if preset.fewest is None else _is_evident(records, preset, found)
        for name, item, branded in found:
            if branded or ((present or preset.name in known) and name not in matches):
                matches[name] = Match(name, preset.name, item.label)
    return Mapping(tuple(matches[c.name] for c in records.columns if c.name in matches))


def save_mapping(mapping: Mapping, path: Path) -> None:
    write_file(path, msgspec.json.format(msgspec.json.encode(mapping)))


def load_mapping(path: Path) -> Mapping:
    try:
        with open_to_read(path, "saved mapping") as file:
            mapping = msgspec.json.decode(file.read(), type=Mapping)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(
            f"{path} is not a saved column mapping ({error}). Choose the file that you saved, "
            "or match the columns again."
        ) from error
    if mapping.version > _VERSION:
        raise InputError(f"{path} was saved by a newer costscreen. Update, or match again.")
    for match in mapping.matches:
        preset_named(match.preset).item(match.item)
    return replace(mapping, version=_VERSION)


def _efi_deficits() -> set[str]:
    return {item.deficit for preset in all_presets() for item in preset.items if item.deficit}


def _candidates(records: Records, preset: Preset) -> list[tuple[str, Item, bool]]:
    """(column, item, whether the heading names the assessment)."""
    found = []
    for column in records.columns:
        items, branded = preset.items_headed(column.name)
        fitting = [item for item in items if preset.coding(item, records, column.name)]
        if chosen := fitting or (items if branded else []):
            found.append((column.name, chosen[0], branded))
    return found


def _is_evident(records: Records, preset: Preset, found: list[tuple[str, Item, bool]]) -> bool:
    # Twenty questions answered A to D are some other form.
    last = max(item.number or 0 for item in preset.items)
    beyond = {f"q {last + 1}", f"question {last + 1}"}
    if last and any(plain(column.name) in beyond for column in records.columns):
        found = [entry for entry in found if not plain(entry[0]).split()[-1].isdigit() or entry[2]]
    return len({item.label for _, item, _ in found if item.telling}) >= (preset.fewest or 0)
