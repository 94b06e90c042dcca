"""An NHANES import as a question priced by the survey scheme, and as files."""

from pathlib import Path
from typing import NamedTuple

from costscreen.cohort.outcome import Outcome
from costscreen.cohort.question import Question
from costscreen.cohort.sheet import SURVEY_COSTS, CostRow, CostSheet
from costscreen.cohort.sheet_files import cost_sheet_rows
from costscreen.cohort.tables import csv_content
from costscreen.common.files import write_files
from costscreen.records.nhanes import Imported
from costscreen.records.nhanes.files import PERSON
from costscreen.records.nhanes.writing import records_csv, variable_rows


class ImportFiles(NamedTuple):
    records: Path
    costs: Path
    variables: Path

    @classmethod
    def within(cls, folder: Path) -> "ImportFiles":
        return cls(*(folder / f"{name}.csv" for name in cls._fields))


def question_of_import(imported: Imported) -> Question:
    rows = tuple(
        CostRow(variable.heading, SURVEY_COSTS[variable.category], variable.category)
        for variable, _ in imported.features
    )
    return Question(
        Outcome(imported.outcome.heading, imported.outcome.positive),
        costs=CostSheet(rows, min_information=imported.min_information),
        id_column=PERSON,
    )


def write_import(imported: Imported, files: ImportFiles) -> None:
    write_files(
        {
            files.records: records_csv(imported),
            files.costs: csv_content(cost_sheet_rows(question_of_import(imported).costs)),
            files.variables: csv_content(variable_rows(imported)),
        }
    )
