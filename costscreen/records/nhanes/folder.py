"""A folder of CDC's files, by their headings alone: its cycles and its variables."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.common.phrases import some_of
from costscreen.common.progress import Progress, no_progress
from costscreen.records.nhanes.codes import CODEBOOK_NAME, Codes, read_codebook
from costscreen.records.nhanes.facts import Measure, known, matches, measure_names
from costscreen.records.nhanes.files import (
    INSIDE_PRE_PANDEMIC,
    PERSON,
    PRE_PANDEMIC,
    TableFile,
    is_table_file,
    read_heading,
)

PEOPLE_TABLE = "DEMO"
# Enough for NHANES/cycle/component, without a search of the whole disk after a slip.
_MOST_DEPTH = 3


@dataclass(frozen=True)
class Variable:
    """What can be asked for: one of CDC's variables, or several under a name of ours."""

    name: str
    label: str
    table: str
    # One of the survey scheme's cost categories.
    category: str
    cycles: tuple[str, ...]
    measure: Measure

    @property
    def heading(self) -> str:
        """For the records. It holds nothing that a shell, or a list joined by ";", trips on."""
        if self.name in known().measures:
            return self.name
        label = self.label.replace("%", " per cent ").replace("'", "")
        return " ".join(re.sub(r"[^\w,.:()/#<>=+-]", " ", f"{self.name} {label}").split())

    def mentions(self, words: str) -> bool:
        text = " ".join((self.name, self.label, self.table, *self.measure.sources)).lower()
        return all(word in text for word in words.lower().split())


@dataclass(frozen=True, eq=False)
class Survey:
    folder: Path
    files: tuple[TableFile, ...]
    codebook: dict[tuple[str, str], Codes]
    # Files that were left out, and why.
    notes: tuple[str, ...]

    @cached_property
    def cycles(self) -> tuple[str, ...]:
        return tuple(sorted({file.cycle for file in self.files}))

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """By table. Weights and the like are not among them, so nothing can make them features."""
        found: dict[str, Variable] = {}
        for file in sorted(self.files, key=lambda f: (f.table != PEOPLE_TABLE, f.table, f.cycle)):
            for source, label in file.labels.items():
                if matches(source, known().design):
                    continue
                name = measure_names().get(source, source)
                measure = known().measures.get(name, Measure((source,)))
                cycles = {file.cycle, *(found[name].cycles if name in found else ())}
                found[name] = Variable(
                    name,
                    measure.label or label,
                    file.table,
                    category_of(file.table, source),
                    tuple(sorted(cycles)),
                    measure,
                )
        return found

    def variable(self, typed: str) -> Variable:
        """By our name or by CDC's, in any letter case."""
        source = typed.strip().upper()
        for name in (source.lower(), measure_names().get(source, source)):
            if name in self.variables:
                return self.variables[name]
        if source == PERSON or matches(source, known().design):
            raise InputError(
                f"{source} describes how the survey was run, not the person, so it can be neither "
                "a feature nor an outcome. Leave it out."
            )
        near = difflib.get_close_matches(source, [name.upper() for name in self.variables], 3)
        hint = f"Did you mean {' or '.join(self.variable(n).name for n in near)}? " if near else ""
        raise InputError(
            f'No file of {some_of(self.cycles)} in {self.folder} has numbers under "{typed}". '
            f"{hint}Search the variables by label, or add the file that holds it."
        )

    def within(self, wanted: Sequence[str]) -> "Survey":
        """Only these cycles, each named by its first year or in full; or all that can be pooled."""
        cycles, notes = {self._cycle(typed) for typed in wanted} or set(self.cycles), self.notes
        if {PRE_PANDEMIC, INSIDE_PRE_PANDEMIC} <= cycles:
            overlap = f"The P_ files of {PRE_PANDEMIC} hold the people of {INSIDE_PRE_PANDEMIC} too"
            if wanted:
                raise InputError(f"{overlap}, so they would count twice. Choose one of the two.")
            cycles.remove(INSIDE_PRE_PANDEMIC)
            notes += (f"{overlap}, so the files of {INSIDE_PRE_PANDEMIC} are left out.",)
        return replace(self, files=tuple(f for f in self.files if f.cycle in cycles), notes=notes)

    def _cycle(self, typed: str) -> str:
        fits = [
            cycle for cycle in self.cycles if typed in (cycle, cycle[:4], cycle[:5] + cycle[7:])
        ]
        if len(fits) != 1:
            raise InputError(
                f'"{typed}" does not name one cycle in {self.folder}. '
                f"Choose from {', '.join(self.cycles)}."
            )
        return fits[0]


def category_of(table: str, variable: str) -> str:
    """CDC's names tell the component: LBXGLU and URXUMA, BMXWT and BPXSY1, DIQ010."""
    if table == PEOPLE_TABLE:
        return "demographic"
    if variable.startswith(("LB", "UR", "SS", "OR")):
        return "laboratory"
    return "examination" if table[2:3] == "X" else "questionnaire"


def open_survey(folder: str | os.PathLike[str], progress: Progress = no_progress) -> Survey:
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds CDC's .XPT files.")
    paths = sorted(_walk(folder, progress))
    tables = [path for path in paths if is_table_file(path)]
    files, notes = [], []
    for at, path in enumerate(tables):
        progress(at / len(tables))
        try:
            files.append(read_heading(path))
        except InputError as error:
            notes.append(str(error))
    # The demographics say who took part, and how old they were.
    with_people = {file.cycle for file in files if file.table == PEOPLE_TABLE}
    if not with_people:
        lacking = f"{PEOPLE_TABLE} file, which lists the people" if files else "NHANES files"
        raise InputError(
            f"{folder} holds no {lacking}. {''.join(f'{note} ' for note in notes[:3])}Save CDC's "
            ".XPT files there, with each cycle's demographics (such as DEMO_I.XPT)."
        )
    notes += (
        f"The files of {cycle} are left out: that cycle's {PEOPLE_TABLE} file is not among them."
        for cycle in sorted({file.cycle for file in files} - with_people)
    )
    codes = _read_codebooks(paths, notes)
    return Survey(folder, tuple(f for f in files if f.cycle in with_people), codes, tuple(notes))


def _walk(folder: Path, progress: Progress) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        progress(0)
        if len(Path(parent).relative_to(folder).parts) >= _MOST_DEPTH:
            folders.clear()
        yield from (Path(parent, name) for name in names)


def _read_codebooks(paths: Iterable[Path], notes: list[str]) -> dict[tuple[str, str], Codes]:
    codes: dict[tuple[str, str], Codes] = {}
    for path in paths:
        if path.name.lower() == CODEBOOK_NAME:
            try:
                codes |= read_codebook(path)
            except InputError as error:
                notes.append(f"The codebook is not used. {error}")
    return codes
