"""A blank workbook whose headings the presets recognise."""

from pathlib import Path
from typing import TYPE_CHECKING

from costscreen.cohort.presets import Item, Preset, preset_named
from costscreen.common.errors import InputError
from costscreen.common.spreadsheets import add_sheet, new_workbook, save_workbook

if TYPE_CHECKING:
    from openpyxl.worksheet.datavalidation import DataValidation

_CHECKED_ROWS = 5000


def write_template(path: Path, presets: tuple[str, ...] = ("AN-ACC", "ACFI", "eFI")) -> None:
    """A sheet to fill in, with drop-downs and ranges, and a sheet that explains each column."""
    from openpyxl.utils import get_column_letter

    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path} cannot hold the template. Give it a name that ends in .xlsx.")
    columns = [
        (preset, item)
        for preset in map(preset_named, ("Demographics", *presets))
        for item in preset.items
        if item.use != "never" and item.at_least is None
    ]
    guide = [
        ("Resident ID", "Your own number for the resident. Names are not needed."),
        ("Facility", "The home's name or code."),
        *((preset.heading(item), _allowed(preset, item)) for preset, item in columns),
    ]
    book = new_workbook()
    sheet = add_sheet(book, "Residents", [[heading for heading, _ in guide]])
    for number, (preset, item) in enumerate(columns, len(guide) - len(columns) + 1):
        if rule := _rule(preset, item):
            rule.allow_blank = rule.showErrorMessage = True
            rule.error = f"Enter: {_allowed(preset, item)}"
            rule.add(f"{get_column_letter(number)}2:{get_column_letter(number)}{_CHECKED_ROWS}")
            sheet.add_data_validation(rule)
    advice = ("Any column", "One row a resident. Leave it blank if not known; delete it if unused.")
    add_sheet(book, "Guide", [("Column", "What to enter"), advice, *guide])
    save_workbook(book, path)


def _choices(preset: Preset, item: Item) -> tuple[str, ...]:
    if item.scale:
        return preset.scales[item.scale][0]
    return ("Yes", "No") if item.kind == "yes_no" else ()


def _allowed(preset: Preset, item: Item) -> str:
    if choices := _choices(preset, item):
        return ", ".join(choices)
    if item.kind != "number":
        return "As your records have it."
    return "A number" if item.high is None else f"A number from {item.low:g} to {item.high:g}"


def _rule(preset: Preset, item: Item) -> "DataValidation | None":
    from openpyxl.worksheet.datavalidation import DataValidation

    if choices := _choices(preset, item):
        return DataValidation("list", formula1=f'"{",".join(choices)}"')
    if item.high is None:
        return None
    return DataValidation("decimal", formula1=f"{item.low:g}", formula2=f"{item.high:g}")
