"""Write records to start from: the synthetic example, or an import of NHANES."""

from pathlib import Path
from typing import NamedTuple

from costscreen.cohort.example import write_example_export
from costscreen.cohort.mapping import match_presets
from costscreen.cohort.outcome import Outcome
from costscreen.cohort.question import Question
from costscreen.cohort.sheet import SURVEY_COSTS, CostRow, CostSheet
from costscreen.cohort.sheet_files import cost_sheet_rows, write_cost_sheet
from costscreen.common.files import write_files
from costscreen.common.overwriting import check_new
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.spreadsheets import csv_content
from costscreen.records.nhanes import Imported
from costscreen.records.nhanes.files import PERSON
from costscreen.records.nhanes.folder import Survey
from costscreen.records.nhanes.importing import import_survey, records_csv, variable_rows
from costscreen.records.nhanes.request import Request
from costscreen.records.plan import ImportPlan, Source
from costscreen.records.prepare import read_records
from costscreen.study.study import Inputs


def write_example(folder: Path, overwrite: bool = False) -> tuple[Path, Path]:
    """A synthetic export, and its cost sheet."""
    export, costs = folder / "synthetic-records.xlsx", folder / "costs.csv"
    check_new([export, costs], overwrite)
    write_example_export(export)
    records = read_records(export)
    write_cost_sheet(match_presets(records).cost_sheet(records).without(["Facility"]), costs)
    return export, costs


class NhanesFiles(NamedTuple):
    records: Path
    costs: Path
    variables: Path

    @classmethod
    def within(cls, folder: Path) -> "NhanesFiles":
        return cls(*(folder / f"{name}.csv" for name in cls._fields))


def import_nhanes(
    survey: Survey,
    request: Request,
    files: NhanesFiles,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> tuple[Inputs, tuple[str, ...]]:
    """Returns the inputs that open the files written, and notes on the import."""
    check_new(files, overwrite)
    imported = import_survey(survey, request, part_of(progress, 0, 0.9))
    question = question_of_import(imported)
    progress(0.9)
    write_files(
        {
            files.records: records_csv(imported),
            files.costs: csv_content(cost_sheet_rows(question.costs)),
            files.variables: csv_content(variable_rows(imported)),
        }
    )
    notes = (*imported.notes, f"Features: {len(imported.features):,}.")
    return Inputs(ImportPlan(Source(str(files.records))), question), notes


def question_of_import(imported: Imported) -> Question:
    """Priced by the survey scheme."""
    rows = tuple(
        CostRow(variable.heading, SURVEY_COSTS[variable.category], variable.category)
        for variable, _ in imported.features
    )
    return Question(
        Outcome(imported.outcome.heading, imported.outcome.positive),
        costs=CostSheet(rows, min_information=imported.min_information),
        id_column=PERSON,
    )
