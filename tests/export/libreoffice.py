"""Fill in a workbook as its user would, and recalculate it in LibreOffice."""

import csv
import os
import shutil
import subprocess
from unittest import mock

import pytest

from costscreen.export import workbook
from costscreen.export.folder import workbook_bytes
from costscreen.export.workbook import many
from costscreen.export.workbook.styles import put

# Where its installers put it on Windows and macOS.
_OFF_THE_PATH = os.pathsep.join(
    [r"C:\Program Files\LibreOffice\program", "/Applications/LibreOffice.app/Contents/MacOS"]
)
# Every sheet, in UTF-8, with numbers in full and not as they are shown.
_AS_CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,false,false,false,false,-1"


def filled_workbook(run, choice, pasted=(), answers=(), rows=None, checked=""):
    """The workbook as it is after pasting rows at A1 and typing answers into the calculator."""
    save = workbook.save

    def fill_and_save(book, expansions):
        for number, row in enumerate(pasted, 1):
            for column, value in enumerate(row, 1):
                book[many.PASTE].cell(number, column).value = None
                put(book[many.PASTE], number, column, value)
        *_, last_column = book[many.RESULTS].columns
        [cell] = (cell for cell in last_column if not cell.protection.locked)
        put(book[many.RESULTS], cell.row, cell.column, checked)
        calculator = book["Calculator"]
        inputs = [cell for cell in calculator["C"] if not cell.protection.locked]
        for cell, answer in zip(inputs, answers, strict=False):
            put(calculator, cell.row, cell.column, answer)
        return save(book, expansions)

    capacity = many.capacity if rows is None else lambda items: rows
    with (
        mock.patch.object(workbook, "save", fill_and_save),
        mock.patch.object(many, "capacity", capacity),
    ):
        return workbook_bytes(run, choice, ())


def _value(text):
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return text


class Recalculated:
    def __init__(self, folder, stem):
        self.sheets = {}
        for name in ("Calculator", "Results"):
            with (folder / f"{stem}-{name}.csv").open(newline="", encoding="utf-8") as file:
                self.sheets[name] = [[_value(cell) for cell in row] for row in csv.reader(file)]

    def _below(self, sheet, first_cell):
        rows = self.sheets[sheet]
        at = next(at for at, row in enumerate(rows) if row[0] == first_cell)
        return rows[:at], rows[at], rows[at + 1 :]

    @property
    def results(self):
        _, headings, rows = self._below("Results", "Row")
        return [dict(zip(headings, row, strict=True)) for row in rows if row[0] != ""]

    @property
    def summary(self):
        return self._below("Results", "Heading of the ID column")[0][-2][0]

    @property
    def calculator(self):
        above, _, rows = self._below("Calculator", "Risk")
        risk, score, cost, items, result = rows[0][:5]
        shown = {"message": above[-1][0], "risk": risk, "cost": cost, "items": items}
        statuses = [row[3] for row in self._below("Calculator", "When")[2]]
        return shown | {"result": result, "score": score, "statuses": statuses}


def find_libreoffice():
    """Without it a test skips, except in CI, where a skip would go unnoticed."""
    program = shutil.which("soffice") or shutil.which("soffice", path=_OFF_THE_PATH)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("LibreOffice is not installed")
    return program


def recalculate(workbooks, folder):
    """Name -> bytes, to name -> Recalculated, in one run of LibreOffice."""
    program = find_libreoffice()
    paths = {name: folder / f"{number}.xlsx" for number, name in enumerate(workbooks)}
    for name, path in paths.items():
        path.write_bytes(workbooks[name])
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", _AS_CSV, "--outdir", folder]
    subprocess.run([*command, *paths.values()], check=True, capture_output=True, timeout=600)
    return {name: Recalculated(folder, path.stem) for name, path in paths.items()}
