"""Write the results of a file of residents, and the findings of a check."""

import os
from dataclasses import replace
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.common.files import write_file
from costscreen.common.overwriting import check_outputs
from costscreen.common.spreadsheets import csv_bytes, guarded
from costscreen.report.check import Checked
from costscreen.screening.many_residents import Screened


def write_results(
    screened: Screened, path: str | os.PathLike[str], overwrite: bool = False
) -> None:
    check_outputs([Path(path)], screened.inputs, overwrite)
    write_columns(screened.columns, Path(path))


def write_columns(table: dict[str, list], file: Path) -> None:
    """As a workbook if the name ends in .xlsx, else as CSV."""
    if file.suffix.lower() == ".xlsx":
        from costscreen.export.workbook.bulk import results_bytes

        write_file(file, results_bytes(table))
    elif file.suffix.lower() in (".xls", ".xlsm", ".xlsb", ".ods", ".json"):
        raise InputError(f"{file} cannot be written. Give it a name that ends in .csv or .xlsx.")
    else:
        columns = [
            [guarded(heading), *(map(guarded, cells) if _is_text(cells) else cells)]
            for heading, cells in table.items()
        ]
        write_file(file, csv_bytes(zip(*columns, strict=True)))


def _is_text(cells: list) -> bool:
    return bool(cells) and isinstance(cells[0], str)


def check_suffix(file: Path) -> None:
    if file.suffix.lower() not in (".pdf", ".xlsx"):
        raise InputError(f"{file} cannot be written. Give it a name that ends in .pdf or .xlsx.")


def write_check(checked: Checked, path: str | os.PathLike[str], overwrite: bool = False) -> None:
    file = Path(path)
    check_suffix(file)
    check_outputs([file], checked.inputs, overwrite)
    if file.suffix.lower() == ".pdf":
        from costscreen.export.pdf import pdf_bytes

        content = pdf_bytes(checked.title, checked.subtitle, checked.warnings, checked.sections)
    else:
        from costscreen.export.workbook.sections import sections_workbook

        first, *rest = checked.sections
        lead = " ".join([*checked.warnings, f"{checked.title}.", checked.subtitle, first.lead])
        content = sections_workbook([replace(first, lead=lead), *rest])
    write_file(file, content)
