"""What follows the summary, in its order of reading: every section of evidence, the full model."""

from collections.abc import Callable

from costscreen.common.phrases import amount
from costscreen.common.progress import Progress, no_progress
from costscreen.common.sections import Block, Section, TextTable, note
from costscreen.report.description import Description
from costscreen.report.sections.benefit import benefit_section
from costscreen.report.sections.calibration import calibration_section
from costscreen.report.sections.comparison import rivals_section
from costscreen.report.sections.cutoffs import cutoffs_section
from costscreen.report.sections.items import importance_section, items_section
from costscreen.report.sections.methods import methods_section
from costscreen.report.sections.people import people_section
from costscreen.report.sections.practice import practice_section
from costscreen.report.sections.subgroups import subgroups_section
from costscreen.report.subject import Subject
from costscreen.screens import ScreeningTest

# A new section is one more line here.
SECTIONS: tuple[Callable[[Subject], Section], ...] = (
    practice_section,
    cutoffs_section,
    calibration_section,
    benefit_section,
    subgroups_section,
    items_section,
    importance_section,
    rivals_section,
    people_section,
    methods_section,
)


def gather(subject: Subject, progress: Progress = no_progress) -> tuple[Section, ...]:
    sections = []
    for at, section_of in enumerate(SECTIONS):
        progress(at / len(SECTIONS))
        sections.append(section_of(subject))
    return tuple(sections)


def model_section(test: ScreeningTest, words: Description) -> Section:
    blocks: list[Block] = []
    rounds = tuple(
        (r.name, "; ".join(r.items), "varies" if r.cost is None else amount(r.cost))
        for r in words.rounds
    )
    if rounds:
        blocks.append(
            TextTable("What to collect", ("When", "Items", f"Adds, in {words.unit}"), rounds, (2,))
        )
    if screen := test.screen.printable:
        blocks += screen.full_model(test)
    blocks.append(note("screen.json and the workbook's calculators hold the model unrounded."))
    return Section("The full model", " ".join(words.rule), tuple(blocks))
