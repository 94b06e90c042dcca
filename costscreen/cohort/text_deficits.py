"""Each resident's deficits from their text, and what the analyst needs to review them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from costscreen.cohort.text_entries import Entries, TextSearch, entries_of
from costscreen.common.phrases import counted
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.free_text.finder import Finder, rockwood_score
from costscreen.free_text.medicines import MANY_MEDICINES, medicines_in
from costscreen.free_text.vocabulary import NOTHING, POLYPHARMACY
from costscreen.privacy.names import is_name
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import Join, Records
from costscreen.records.records import with_id_first

ROCKWOOD = "Rockwood score (a measure of frailty)"
_MENTION = ["phrase", "deficit", "why_not"]
_TEXTS_A_REPORT = 500
_MOST_UNMATCHED = 200


@dataclass(frozen=True, eq=False)
class FoundDeficits:
    """It holds residents' numbers and words from their notes. Only `columns` is for saving."""

    id_column: str
    residents: list[str]
    # Columns: resident (a position), phrase, deficit, why_not, file, row.
    mentions: pd.DataFrame
    # By resident. It is empty unless the text gives some.
    rockwood: dict[int, int]
    notes: tuple[str, ...]
    search: TextSearch
    finder: Finder
    entries: Sequence[Entries]
    # The files behind it, which must not be written over.
    inputs: tuple[str, ...] = ()

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        """A row for each resident: 1 where a deficit is stated, and 0 where it is not."""
        deficits, count = self.finder.deficits, len(self.residents)
        stated = self.mentions[(self.mentions.why_not == "") & (self.mentions.deficit != NOTHING)]
        has = np.zeros((len(deficits), count), int)
        has[pd.Index(deficits).get_indexer(stated.deficit), stated.resident] = 1
        table: dict[str, list[Any]] = dict(zip(deficits, has.tolist(), strict=True))
        if self.rockwood:
            table[ROCKWOOD] = list(map(self.rockwood.get, range(count)))
        return with_id_first(table, self.id_column, self.residents)

    def phrases(self) -> pd.DataFrame:
        """Each phrase once, commonest first. Columns: phrase, deficit, why_not, residents."""
        return _commonest(self.mentions, _MENTION)

    def unmatched(self, progress: Progress = no_progress) -> pd.DataFrame:
        """Entries that matched nothing. Names are left out, and so is whatever is rare."""

        def entries(text: str) -> Iterator[tuple[str]]:
            return ((entry,) for entry in self.finder.unmatched(text))

        found = _read(self.entries, self.search.text_columns, entries, ["phrase"], progress)
        common = _commonest(found, ["phrase"])
        common = common[common.residents >= FEWEST].head(_MOST_UNMATCHED)
        return common[[not is_name(phrase) for phrase in common.phrase]] if len(common) else common

    def words_of(self, resident: int) -> pd.DataFrame:
        """Where each of one resident's deficits came from, and what was not counted."""
        own = self.mentions[self.mentions.resident == resident].drop(columns="resident")
        return own.drop_duplicates().sort_values(["why_not", "deficit", "row"])


def find_in_records(
    records: Records,
    id_column: str,
    joined: Sequence[tuple[Join, Records]],
    search: TextSearch,
    progress: Progress = no_progress,
) -> FoundDeficits:
    id_column = records.column(id_column, "the resident's number").name
    first, entries = entries_of(records, id_column, joined, search)
    finder, texts = Finder(search.terms), search.text_columns
    mentions = _read(entries, texts, finder.mentions, _MENTION, part_of(progress, 0, 0.9))
    if search.medicines_column:
        mentions = pd.concat([mentions, _polypharmacy(entries, search.medicines_column)])
    scores = _read(entries, texts, _rockwood, ["score"], part_of(progress, 0.9, 1))
    rockwood = scores.groupby("resident").score.max().to_dict()
    notes = [note for each in entries for note in each.notes]
    if len(first) < len(records):
        notes.append(f'Rows with the same "{id_column}" are taken as one resident\'s.')
    written = [
        each.resident[(each.resident >= 0) & (each.records.coded(name).cells.codes > 0)]
        for each in entries
        for name in search.columns
        if name in each.records
    ]
    if silent := len(first) - len(np.unique(np.concatenate(written))):
        notes.append(f"No text for {counted(silent, 'resident')}, whose deficits are all 0.")
    if rockwood:
        notes.append(
            f"A Rockwood score was found for {counted(len(rockwood), 'resident')}. It is itself a "
            "measure of frailty, so it is no deficit, and would flatter a test that asked for it."
        )
    residents = records.text(id_column)[first].tolist()
    return FoundDeficits(
        id_column, residents, mentions, rockwood, tuple(notes), search, finder, entries
    )


def _read(
    files: Sequence[Entries],
    columns: Sequence[str],
    find: Callable[[str], Iterable[Sequence[object]]],
    fields: list[str],
    progress: Progress,
) -> pd.DataFrame:
    """What `find` gives for each cell, with its resident, file and row. A text is read once."""
    places = [(each, name) for each in files for name in columns if name in each.records]
    frames = []
    for at, (each, name) in enumerate(places):
        cells, kept = each.records.coded(name).cells, each.resident >= 0
        codes = cells.codes[kept].astype(np.int64)
        texts, found = cells.texts.to_pylist(), list[tuple[object, ...]]()
        for code in np.unique(codes[codes > 0]).tolist():
            if code % _TEXTS_A_REPORT == 1:
                progress((at + code / len(texts)) / len(places))
            found += [(code, *one) for one in find(texts[code])]
        rows = pd.DataFrame(
            {
                "code": codes,
                "resident": each.resident[kept],
                "file": each.records.name,
                "row": each.records.row_numbers[kept],
            }
        )
        frames.append(rows.merge(pd.DataFrame(found, columns=["code", *fields]), on="code"))
    wanted = ["resident", *fields, "file", "row"]
    table = pd.concat(frames)[wanted] if frames else pd.DataFrame(columns=wanted)
    return table.astype({"resident": np.int64})


def _rockwood(text: str) -> list[tuple[int]]:
    return [(score,)] if (score := rockwood_score(text)) else []


def _polypharmacy(files: Sequence[Entries], column: str) -> pd.DataFrame:
    def medicines(text: str) -> list[tuple[str]]:
        return [(name,) for name in medicines_in(text)]

    frames = []
    for each in (each for each in files if column in each.records):
        if each.records.column(column).kind == "number":
            counts = {"resident": each.resident, "many": each.records.values(column)}
            rows = pd.DataFrame(counts).assign(file=each.records.name, row=each.records.row_numbers)
        else:
            rows = _read([each], [column], medicines, ["name"], no_progress)
            rows["many"] = rows.groupby("resident")["name"].transform("nunique")
        frames.append(rows[(rows.many >= MANY_MEDICINES) & (rows.resident >= 0)])
    many = pd.concat(frames).drop_duplicates("resident")[["resident", "file", "row"]]
    return many.assign(
        phrase=f"{MANY_MEDICINES} or more medicines", deficit=POLYPHARMACY, why_not=""
    )


def _commonest(found: pd.DataFrame, fields: list[str]) -> pd.DataFrame:
    """Spellings that differ only in case are one."""
    alike = found.assign(folded=found.phrase.astype(str).str.casefold())
    groups = alike.groupby(["folded", *fields[1:]])
    table = groups.agg(phrase=("phrase", "min"), residents=("resident", "nunique")).reset_index()
    table = table.sort_values("residents", ascending=False, kind="stable", ignore_index=True)
    return table[[*fields, "residents"]]
