"""Every section of the evidence, in the order of reading. A new one is one more line here."""

from collections.abc import Callable

from costscreen.common.progress import Progress, no_progress
from costscreen.evidence.benefit import benefit_section
from costscreen.evidence.blocks import Section
from costscreen.evidence.calibration import calibration_section
from costscreen.evidence.comparison import rivals_section
from costscreen.evidence.cutoffs import cutoffs_section
from costscreen.evidence.importance import importance_section
from costscreen.evidence.items import items_section
from costscreen.evidence.methods import methods_section
from costscreen.evidence.people import people_section
from costscreen.evidence.practice import practice_section
from costscreen.evidence.subgroups import subgroups_section
from costscreen.evidence.subject import Subject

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
