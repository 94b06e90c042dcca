"""Join tables and cycles on SEQN, with each variable's codes made blank."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from costscreen.common.errors import InputError
from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Flags, Floats
from costscreen.records.nhanes.codes import Codes, codes_by_rule
from costscreen.records.nhanes.facts import known, measure_names
from costscreen.records.nhanes.files import TableFile, read_rows
from costscreen.records.nhanes.folder import PEOPLE_TABLE, Survey, Variable, category_of

AGE, _STATUS, _EXAMINED = "RIDAGEYR", "RIDSTATR", 2
# From 2007 everyone older is given this age. Before that, ages ran to 85.
TOP_AGE, _TOP_AGE_FROM = 80, "2007"
YES_NO = {1: "yes", 2: "no"}


@dataclass(eq=False)
class Pooled:
    """One variable, with a value for each participant."""

    values: Floats
    # Whether the person's cycle has the variable at all.
    offered: Flags
    # Values that may be codes for no answer.
    doubtful: set[float] = field(default_factory=set)
    blanked: set[float] = field(default_factory=set)
    # Where the codes came from: built in, codebook or rule.
    coded_by: set[str] = field(default_factory=set)
    answers: dict[int, str] = field(default_factory=dict)
    # It differs between one person's rows, as the name of a medicine does.
    many_a_person: bool = False


def codes_without_codebook(table: str, name: str, values: Floats) -> Codes:
    # What an instrument measures is left blank when it fails, and takes no codes.
    measured = name[2:3] == "X" or category_of(table, name) == "laboratory"
    return Codes() if measured else codes_by_rule(values)


class Participants:
    """The people who were examined and are old enough. `keep` narrows them."""

    def __init__(self, survey: Survey, min_age: float) -> None:
        self.survey = survey
        self.notes = list(survey.notes)
        self._damaged: set[TableFile] = set()
        tables = (file for file in survey.files if file.table == PEOPLE_TABLE)
        frames = [
            frame.reindex(columns=[AGE, _STATUS]).assign(cycle=file.cycle)
            for file, frame in self._read(tables, (AGE, _STATUS))
        ]
        if not frames:
            raise InputError(" ".join([*self.notes, "No list of people is left."]))
        self.people = pd.concat(frames).sort_index()
        if not self.people.index.is_unique:
            raise InputError(
                f"The {PEOPLE_TABLE} files in {survey.folder} list some people twice. "
                "Keep only the files as CDC publishes them."
            )
        self._top_coded = survey.cycles[-1] >= _TOP_AGE_FROM
        if self._top_coded and min_age > TOP_AGE:
            raise InputError(
                f"From {_TOP_AGE_FROM}, NHANES gives everyone over {TOP_AGE} the age {TOP_AGE}. "
                f"Choose a youngest age of {TOP_AGE} or less."
            )
        self.surveyed = len(self.people)
        # (reason, people)
        self.left_out: list[tuple[str, int]] = []
        self.keep(self.people[AGE].to_numpy() >= min_age, f"under {min_age:g}")
        self.keep(self.people[_STATUS].to_numpy() == _EXAMINED, "interviewed but not examined")

    def __len__(self) -> int:
        return len(self.people)

    def keep(self, wanted: Flags, reason: str) -> None:
        if not wanted.all():
            self.left_out.append((reason, int((~wanted).sum())))
            self.people = self.people[wanted]

    def load(
        self, variables: Collection[Variable], progress: Progress = no_progress
    ) -> list[Pooled]:
        skips = (each.measure.skip for each in variables)
        names = [name for each in variables for name in each.measure.sources]
        sources = self.sources([*names, *(skip.after for skip in skips if skip)], progress)
        return [self._combine(variable, sources) for variable in variables]

    def sources(self, names: Iterable[str], progress: Progress = no_progress) -> dict[str, Pooled]:
        """CDC's own variables. One that no file has is blank for everyone."""
        pooled = {n: Pooled(np.full(len(self), np.nan), np.zeros(len(self), bool)) for n in names}
        yes_no: dict[str, set[bool | None]] = {name: set() for name in pooled}
        files = [file for file in self.survey.files if not pooled.keys().isdisjoint(file.labels)]
        cycles = self.people["cycle"]
        in_cycle = {cycle: (cycles == cycle).to_numpy() for cycle in self.survey.cycles}
        for at, (file, frame) in enumerate(self._read(files, pooled)):
            progress(at / len(files))
            varying = []
            if not frame.index.is_unique:
                by_person = frame.groupby(level=0)
                varying = frame.columns[(by_person.nunique() > 1).any()]
                frame = by_person.first()
            rows = self.people.index.get_indexer(frame.index)
            for name in frame.columns:
                into, values = pooled[name], frame[name].to_numpy()
                codes, origin = self._codes(file, name, values)
                into.offered |= in_cycle[file.cycle]
                into.many_a_person |= name in varying
                into.coded_by.add(origin)
                yes_no[name].add(codes.yes_no)
                values, places = values[rows >= 0], rows[rows >= 0]
                blank = np.isin(values, list(codes.missing))
                into.blanked.update(np.unique(values[blank]).tolist())
                into.doubtful.update(code for code in codes.doubtful if code in values)
                given = ~blank & ~np.isnan(values)
                into.values[places[given]] = values[given]
        for name, each in pooled.items():
            if yes_no[name] == {True} and np.isin(each.values[each.values > 0], (1, 2)).all():
                each.answers = YES_NO
        return pooled

    def _read(
        self, files: Iterable[TableFile], names: Collection[str]
    ) -> Iterator[tuple[TableFile, pd.DataFrame]]:
        """Of two copies of a table, such as one gzipped and one not, the first that is whole."""
        done = set()
        for file in files:
            if file.name in done or file in self._damaged:
                continue
            try:
                frame = read_rows(file, names)
            except InputError as error:
                self._damaged.add(file)
                self.notes.append(str(error))
            else:
                done.add(file.name)
                yield file, frame

    def _codes(self, file: TableFile, name: str, values: Floats) -> tuple[Codes, str]:
        not_readings = frozenset(known().not_readings.get(name, ()))
        if name in measure_names():
            missing = known().measures[measure_names()[name]].missing
            return Codes(not_readings.union(missing)), "built in"
        if listed := self.survey.codebook.get((file.name, name)):
            return replace(listed, missing=listed.missing | not_readings), "codebook"
        codes = codes_without_codebook(file.table, name, values)
        return replace(codes, missing=codes.missing | not_readings), "rule"

    def _combine(self, variable: Variable, sources: dict[str, Pooled]) -> Pooled:
        measure = variable.measure
        first, *others = (sources[name] for name in measure.sources)
        pooled = replace(first, answers=measure.answers or first.answers)
        for other in others:
            pooled.values = np.where(np.isnan(pooled.values), other.values, pooled.values)
            pooled.offered = pooled.offered | other.offered
            pooled.blanked = pooled.blanked | other.blanked
            pooled.coded_by = pooled.coded_by | other.coded_by
        if skip := measure.skip:
            skipped = np.isnan(pooled.values) & (sources[skip.after].values == skip.answer)
            pooled.values = np.where(skipped & pooled.offered, skip.means, pooled.values)
        if AGE in measure.sources and self._top_coded:
            pooled.values = np.minimum(pooled.values, TOP_AGE)
        return pooled
