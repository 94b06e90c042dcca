"""Run a study's inputs to the end, and write what comes of it."""

import io
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from costscreen.api.cards import CardEditing
from costscreen.api.reading import FilePath
from costscreen.cohort import Cohort, build_cohort, check_cohort, check_index
from costscreen.common.errors import InputError
from costscreen.common.overwriting import check_outputs
from costscreen.common.progress import Watcher
from costscreen.common.sections import Section
from costscreen.export.folder import curve_csv, export_choice, exported_files, form_warning
from costscreen.methods.card.edits import CardEdit
from costscreen.records import Records
from costscreen.report.contents import gather
from costscreen.report.description import Description, describe, describe_choice
from costscreen.report.evidence import evidence_of
from costscreen.report.subject import Residents, Subject
from costscreen.review import Review
from costscreen.screening.screen_file import Evidence
from costscreen.screens import ScreeningTest
from costscreen.screens.form import Wording
from costscreen.study import (
    STUDY_SUFFIX,
    Autosave,
    Inputs,
    Study,
    residents_of,
    run_inputs,
    save_study,
)
from costscreen.study.edits.kept_tests import adopted, with_kept
from costscreen.study.redacted_plan import redacted_reasons
from costscreen.study.saving import check_study_file
from costscreen.validation import Choice, Run


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    study: Study
    run: Run
    choice: Choice
    notes: tuple[str, ...] = ()
    # The files that were written.
    files: tuple[Path, ...] = ()
    # The run's records. Without them, the evidence reads the source files if they are unchanged.
    residents: Residents | None = None
    # Shared with every design that is made from this one, so that each edit tried is counted.
    editing: CardEditing = field(default_factory=CardEditing)

    @classmethod
    def of(cls, study: Study, notes: tuple[str, ...] = ()) -> "Design":
        choice = study.choice()
        if study.current is None or choice is None:
            raise InputError(
                "The study has no finished method to choose a test from. Run it first."
            )
        return cls(study, study.current.run, choice, notes)

    @property
    def test(self) -> ScreeningTest:
        return self.choice.test

    @cached_property
    def curve(self) -> pd.DataFrame:
        """As curve.csv."""
        return pd.read_csv(io.BytesIO(curve_csv(self.run, self.choice)))

    @cached_property
    def evidence(self) -> tuple[Section, ...]:
        """The tables and plots of the report."""
        assert self.study.current is not None
        residents = self.residents or residents_of(self.study.current)
        return gather(Subject(self.run, self.choice, residents))

    def edited(self, *edits: CardEdit) -> "Design":
        """With the chosen card changed, and validated again. Edit the result to go on."""
        return self.of_study(self.editing.edit(self.study, edits, self.residents))

    def worded(self, wording: Wording) -> "Design":
        return self.of_study(replace(self.study, wording=wording))

    def kept(self, name: str) -> "Design":
        """With its test kept in the study under this name, which the form then bears."""
        return self.of_study(with_kept(self.study, self.choice, name))

    def adopting(self, name: str) -> "Design":
        """With a kept test as the chosen one, whichever run it is from."""
        return replace(self.of_study(adopted(self.study, name)), residents=None)

    def of_study(self, study: Study) -> "Design":
        """With a changed study, whose run on show has the same records."""
        return replace(Design.of(study, self.notes), residents=self.residents, editing=self.editing)

    def export(self, folder: FilePath, overwrite: bool = False) -> tuple[Path, ...]:
        inputs = self.study.source_paths
        return export_choice(self.run, self.choice, folder, self.evidence, overwrite, inputs)

    @cached_property
    def form_warning(self) -> str:
        """Empty unless the card's form has two answers alike, or runs over one page."""
        return form_warning(self.run, self.choice)

    def __str__(self) -> str:
        return describe_choice(self.run, self.choice).text()

    def __repr__(self) -> str:
        return f"<Design: {describe_choice(self.run, self.choice).kind}>"


def run_reviewed(reviewed: Review, watcher: Watcher) -> Design:
    records, cohort = reviewed.require(), reviewed.cohort
    return run_to_end(reviewed.inputs, records, watcher, cohort, reviewed.notes)


def run_to_end(
    inputs: Inputs,
    records: Records,
    watcher: Watcher,
    cohort: Cohort | None = None,
    further_notes: Iterable[str] = (),
) -> Design:
    cohort = cohort or build_cohort(records, inputs.question)
    notes = tuple(dict.fromkeys((*_notes(inputs, records, cohort), *further_notes)))
    for note in notes:
        watcher.note(note)
    with closing(run_inputs(inputs, records, cohort)) as snapshots:
        for snapshot in snapshots:
            watcher.progress(snapshot.working_on, snapshot.done, snapshot.seconds_left)
    run = snapshot.as_run()
    assert run is not None
    design = Design.of(Study(inputs).with_run(inputs, run), notes)
    return replace(design, residents=residents_of(design.study.runs[-1], records, cohort))


@dataclass(frozen=True)
class Outputs:
    """Where a design goes. Check it before the run, so that no time is wasted."""

    folder: FilePath | None
    study_file: FilePath | None
    overwrite: bool

    def check(self, inputs: Iterable[FilePath]) -> None:
        inputs = list(inputs)
        check_outputs(exported_files(self.folder), inputs, self.overwrite)
        if self.study_file is None:
            return
        if Path(self.study_file).suffix.lower() != STUDY_SUFFIX:
            raise InputError(
                f"{self.study_file} cannot hold a study. Give it a name that ends in "
                f"{STUDY_SUFFIX}."
            )
        # Whether it holds a different study is known only once the records are read.
        check_outputs([Path(self.study_file)], inputs, overwrite=True)

    def check_study(self, study: Study) -> None:
        if self.study_file is not None:
            check_study_file(study, Path(self.study_file), self.overwrite)

    def write(self, design: Design) -> Design:
        """If writing fails, as when a workbook was opened during the run, the run is still kept."""
        files: tuple[Path, ...] = ()
        try:
            if self.study_file is not None:
                self.check_study(design.study)
                save_study(design.study, self.study_file, overwrite=self.overwrite)
                files = (Path(self.study_file),)
            if self.folder is not None:
                files = (*design.export(self.folder, self.overwrite), *files)
        except InputError as error:
            kept = files[0] if files else _rescue(design.study)
            if kept is None:
                raise
            raise InputError(
                f'{error} The run is not lost: costscreen export "{kept}" --out FOLDER'
            ) from error
        return replace(design, files=files)


def _rescue(study: Study) -> Path | None:
    autosave = Autosave()
    with suppress(InputError), closing(autosave):
        autosave.save(study)
        return autosave.file
    return None


def _notes(inputs: Inputs, records: Records, cohort: Cohort) -> Iterator[str]:
    question, target = inputs.question, cohort.target
    people, positives = cohort.weights.sum(), cohort.weights @ cohort.positive
    yield (
        f"{records.name}: {records.rows_read:,} rows read; {people:,.0f} people used, "
        f"{positives:,.0f} of them {target.positive_name}; {len(cohort.features):,} candidates."
    )
    left_out = redacted_reasons(records.left_out, inputs.plan, question.id_column, records)
    yield from (f"Rows left out: {rows:,}. {reason}." for reason, rows in left_out)
    yield from records.notes
    findings = check_cohort(records, question, cohort)
    if question.index:
        findings += check_index(records, question.index)
    yield from (finding.message for finding in findings)


@dataclass(frozen=True, eq=False)
class Chosen:
    """The chosen test of the run on show, with what is said about it."""

    run: Run
    choice: Choice
    evidence: Evidence
    words: Description


def chosen_test(study: Study) -> Chosen | None:
    choice = study.choice()
    if choice is None or study.current is None:
        return None
    evidence = evidence_of(study.current.run, choice)
    return Chosen(study.current.run, choice, evidence, describe(choice.test, evidence))


def reworded(chosen: Chosen, study: Study) -> Chosen:
    """After a change to the study's wording, labels or kept tests. It is quick."""
    choice, evidence = study.worded(chosen.choice), chosen.evidence
    if choice.checked != chosen.choice.checked:
        evidence = evidence_of(chosen.run, choice)
    return Chosen(chosen.run, choice, evidence, describe(choice.test, evidence))
