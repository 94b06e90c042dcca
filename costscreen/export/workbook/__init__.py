"""screen.xlsx: one module a sheet. Sheets for reading hold values; `formulas` drives the rest."""

from collections.abc import Sequence
from dataclasses import replace

from openpyxl import Workbook

from costscreen.common.errors import InputError
from costscreen.common.sections import Section
from costscreen.common.spreadsheets import new_workbook
from costscreen.export.workbook import calculator, many, paper_form, specification
from costscreen.export.workbook.about import add_about
from costscreen.export.workbook.bulk import Expansion as Expansion
from costscreen.export.workbook.bulk import save
from costscreen.export.workbook.calculator import add_calculator
from costscreen.export.workbook.curve import add_curve
from costscreen.export.workbook.formulas.model import ModelFormulas
from costscreen.export.workbook.many import add_many
from costscreen.export.workbook.paper_form import add_paper_form
from costscreen.export.workbook.sections import add_sections
from costscreen.export.workbook.specification import add_specification
from costscreen.export.workbook.styles import SERIES, TooWide
from costscreen.report.description import Description as Description
from costscreen.report.description import describe
from costscreen.report.evidence import evidence_of
from costscreen.report.form_words import form_words
from costscreen.screens import ScreeningTest as ScreeningTest
from costscreen.validation import Choice, Run

_FOR_NURSES = (paper_form.NAME, calculator.NAME)
_SHOWN = (specification.NAME, *_FOR_NURSES, many.PASTE, many.RESULTS)
_TOO_LARGE = (
    "This test is too large for Excel to calculate, so there is no Calculator sheet. "
    "Give it with costscreen's Screen step."
)


def build_workbook(run: Run, choice: Choice, sections: Sequence[Section]) -> bytes:
    test, evidence = choice.test, evidence_of(run, choice)
    if not (screen := test.screen.printable):
        raise InputError(f"Excel cannot hold {choice.curve.title}. Pick its distilled test.")
    words = describe(test, evidence)
    book, expansions = new_workbook(), {}
    add_specification(book, words, evidence)
    # A test that asks nothing has nothing to calculate or fill in.
    if screen.items:
        try:
            model = ModelFormulas(book, test, screen)
            add_calculator(book, test, model, words)
            expansions = add_many(book, model, words, run.data.profiles)
        except TooWide:
            book, words = new_workbook(), replace(words, warnings=(*words.warnings, _TOO_LARGE))
            add_specification(book, words, evidence)
        add_paper_form(
            book, test, screen.form(test).worded(test.wording), form_words(test, evidence)
        )
    add_curve(book, run, choice, words)
    add_sections(book, sections)
    add_about(book, run, test, evidence, words)
    _arrange(book, screen.fits_a_page)
    book.properties.creator = "costscreen"
    book.calculation.fullCalcOnLoad = True
    return save(book, expansions)


def _arrange(book: Workbook, is_card: bool) -> None:
    """Sheets for daily use are shown. Excel's Unhide lists the evidence, and then the workings."""
    for sheet in book.worksheets:
        if sheet.sheet_state == "hidden":
            book.move_sheet(sheet.title, len(book.worksheets))
        elif sheet.title not in _SHOWN:
            sheet.sheet_state = "hidden"
        elif sheet.title in _FOR_NURSES:
            sheet.sheet_properties.tabColor = SERIES[1]
    if is_card and paper_form.NAME in book:
        book.move_sheet(paper_form.NAME, 1 - book.sheetnames.index(paper_form.NAME))
