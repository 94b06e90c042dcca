"""Write the chosen test's files together, so that they always describe one test."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.common.files import write_file, write_files
from costscreen.common.overwriting import check_outputs
from costscreen.common.sections import Section
from costscreen.common.spreadsheets import csv_bytes, guarded
from costscreen.privacy.small_counts import none_if_few
from costscreen.report.contents import gather, model_section
from costscreen.report.description import describe
from costscreen.report.evidence import evidence_of
from costscreen.report.form_words import FormWords, form_words
from costscreen.report.subject import Subject
from costscreen.report.summary import detail_sections, summary_section
from costscreen.screening.screen_file import can_save, screen_bytes
from costscreen.screens.form import Form, PaperSize
from costscreen.stats.intervals import Estimate
from costscreen.validation import Choice, Curve, Point, Run
from costscreen.validation.choice import is_offered
from costscreen.validation.curve import estimates

# What `gather` gave. None stands for the evidence that needs no records.
Gathered = Sequence[Section] | None

_FILES = ("curve.csv", "screen.json", "screen.xlsx", "report.pdf", "form.pdf", "acquirer.json")


Row = dict[str, object]
_FIRST = ("method", "mean_cost", "sensitivity", "specificity", "auc", "chosen", "budget")
_DIGITS = 6


def exported_files(folder: str | os.PathLike[str] | None) -> list[Path]:
    """All that an export to the folder may replace or remove."""
    return [] if folder is None else [Path(folder, name) for name in _FILES]


def export_choice(
    run: Run,
    choice: Choice,
    folder: str | os.PathLike[str],
    sections: Gathered = None,
    overwrite: bool = False,
    inputs: Iterable[str] = (),
) -> tuple[Path, ...]:
    """Write curve.csv, screen.json, screen.xlsx, report.pdf, and any form.pdf or acquirer.json."""
    check_outputs(exported_files(folder), inputs, overwrite)
    folder, sections = Path(folder), _evidence(run, choice, sections)
    contents = {
        folder / "curve.csv": curve_csv(run, choice),
        folder / "screen.json": screen_bytes(choice.test, evidence_of(run, choice)),
        folder / "screen.xlsx": workbook_bytes(run, choice, sections),
        folder / "report.pdf": report_bytes(run, choice, sections),
    }
    optional = {
        folder / "form.pdf": form_bytes(run, choice) if choice.test.screen.fits_a_page else None,
        folder / "acquirer.json": _acquirer_bytes(run, choice),
    }
    contents |= {path: content for path, content in optional.items() if content}
    # An earlier export's file is emptied with the rest, so it cannot mislead even if it stays.
    stale = [path for path in optional if path not in contents and path.is_file()]
    write_files(contents | dict.fromkeys(stale, b""))
    for path in stale:
        with suppress(OSError):
            path.unlink()
    return tuple(contents)


def export_one_file(
    run: Run, choice: Choice, file: Path, sections: Gathered, inputs: Iterable[str]
) -> None:
    """The report if the name ends in .pdf, else the workbook. It replaces any but an input."""
    check_outputs([file], inputs, overwrite=True)
    content = report_bytes if file.suffix.lower() == ".pdf" else workbook_bytes
    write_file(file, content(run, choice, sections))


def export_form(run: Run, choice: Choice, file: Path, inputs: Iterable[str] = ()) -> None:
    """A card's form alone. It replaces any file but an input."""
    check_outputs([file], inputs, overwrite=True)
    write_file(file, form_bytes(run, choice))


def form_bytes(run: Run, choice: Choice) -> bytes:
    """A card as a PDF to print. Any other test is refused."""
    from costscreen.export.pdf.form import form_pdf

    return form_pdf(*_form_parts(run, choice))


def form_warning(run: Run, choice: Choice, pages: int | None = None) -> str:
    """For the analyst, where a card's form has two answers alike or runs over one page.

    Give its `pages` if it has been laid out already.
    """
    from costscreen.export.pdf.form import page_count

    if not choice.test.screen.fits_a_page:
        return ""
    form, words, paper_size = _form_parts(run, choice)
    for item in form.items:
        if len({each.answer.casefold() for each in item.answers}) < len(item.answers):
            return f'Two answers to "{item.title}" read the same. Word them apart.'
    if (pages := pages or page_count(form, words, paper_size)) == 1:
        return ""
    return f"The form takes {pages} pages. To fit it on one, shorten the wording or drop items."


def _form_parts(run: Run, choice: Choice) -> tuple[Form, FormWords, PaperSize]:
    test, screen = choice.test, choice.test.screen.printable
    if not (screen and screen.fits_a_page):
        raise InputError("Only a card has a one-page form. This test's form is in its workbook.")
    words = form_words(test, evidence_of(run, choice))
    return screen.form(test).worded(test.wording), words, test.wording.paper_size


def workbook_bytes(run: Run, choice: Choice, sections: Gathered = None) -> bytes:
    from costscreen.export.workbook import build_workbook

    return build_workbook(run, choice, _evidence(run, choice, sections))


def report_bytes(run: Run, choice: Choice, sections: Gathered = None) -> bytes:
    from costscreen.export.pdf import pdf_bytes

    evidence = evidence_of(run, choice)
    words = describe(choice.test, evidence)
    origin = f"{words.version} Records: {run.data.name}. Made with costscreen {run.version}."
    return pdf_bytes(
        words.title,
        f"{words.kind} {origin}",
        words.warnings,
        (
            summary_section(choice.test, words),
            *detail_sections(words, run.data),
            *_evidence(run, choice, sections),
            model_section(choice.test, words),
        ),
        opening_page=True,
    )


def _evidence(run: Run, choice: Choice, sections: Gathered) -> Sequence[Section]:
    return gather(Subject(run, choice)) if sections is None else sections


def _acquirer_bytes(run: Run, choice: Choice) -> bytes | None:
    if choice.original is None:
        return None
    curve, point = choice.original
    screen = point.test.screen
    if screen.printable or not can_save(screen):
        return None
    own = Choice(curve, point, point.figures, choice.goal, choice.by_hand)
    return screen_bytes(point.test, replace(evidence_of(run, own), corrected=False))


def curve_csv(run: Run, choice: Choice) -> bytes:
    rows = [_row(curve, point, choice) for curve in run.curves for point in curve.points]
    headings = list(dict.fromkeys((*_FIRST, *rows[0])))
    return csv_bytes([headings, *([row[heading] for heading in headings] for row in rows)])


def _row(curve: Curve, point: Point, choice: Choice) -> Row:
    figures, chosen = point.figures, point is choice.point
    row: Row = {"method": guarded(curve.name), "chosen": chosen, "budget": point.budget}
    for name, estimate in {"mean_cost": figures.mean_cost, **estimates(figures)}.items():
        row |= _with_interval(name, estimate)
    row |= {
        "mean_items": round(figures.mean_items, _DIGITS),
        "highest_cost": figures.highest_cost,
        "incomplete": round(none_if_few(figures.incomplete) / figures.table.people, _DIGITS),
        "class_accuracy": figures.class_accuracy and round(figures.class_accuracy.value, _DIGITS),
        "reference": curve.reference,
    }
    for name, estimate in (
        estimates(choice.figures) | {"mean_cost": choice.figures.mean_cost}
    ).items():
        row |= _with_interval(f"corrected_{name}", estimate if chosen else None)
    offer = choice.offers.get(point, figures)
    for name, estimate in (
        ("mean_cost", offer.mean_cost),
        ("sensitivity", offer.table.sensitivity),
        ("specificity", offer.table.specificity),
    ):
        row[f"{name}_if_chosen"] = round(estimate.value, _DIGITS)
    return row | {"passed_over": not is_offered(point)}


def _with_interval(name: str, estimate: Estimate | None) -> Row:
    return {
        f"{name}{ending}": estimate and round(getattr(estimate, part), _DIGITS)
        for ending, part in (("", "value"), ("_low", "low"), ("_high", "high"))
    }
