"""report.pdf: the test and its evidence, for a committee."""

from collections.abc import Sequence

from costscreen.common.sections import Section
from costscreen.export.pdf.pages import pdf_bytes
from costscreen.report.description import describe
from costscreen.report.evidence import evidence_of
from costscreen.report.sections.summary import model_section, summary_section
from costscreen.validation import Choice, Run


def build_report(run: Run, choice: Choice, sections: Sequence[Section]) -> bytes:
    evidence = evidence_of(run, choice)
    words = describe(choice.test, evidence)
    origin = (
        f"Records: {run.data.name}. Designed {run.finished[:10]} with costscreen {run.version}."
    )
    return pdf_bytes(
        words.title,
        f"{words.kind} {origin}",
        words.warnings,
        (summary_section(words), *sections, model_section(choice.test, words)),
    )
