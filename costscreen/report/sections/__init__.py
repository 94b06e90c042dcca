"""Every section of the evidence, in the order of reading. A new one is one more line here."""

from collections.abc import Callable

from costscreen.common.progress import Progress, no_progress
from costscreen.common.sections import Section
from costscreen.report.sections.benefit import benefit_section
from costscreen.report.sections.calibration import calibration_section
from costscreen.report.sections.comparison import rivals_section
from costscreen.report.sections.cutoffs import cutoffs_section
from costscreen.report.sections.importance import importance_section
from costscreen.report.sections.items import items_section
from costscreen.report.sections.methods import methods_section
from costscreen.report.sections.people import people_section
from costscreen.report.sections.practice import practice_section
from costscreen.report.sections.subgroups import subgroups_section
from costscreen.report.subject import Subject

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
