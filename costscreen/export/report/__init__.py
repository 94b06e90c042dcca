"""report.pdf: the test and its evidence, for a committee."""

from collections.abc import Sequence

from costscreen.evidence.blocks import Section
from costscreen.export.evidence import evidence_of
from costscreen.export.report.opening import model_section, summary_section
from costscreen.export.report.pages import pdf_bytes
from costscreen.export.words import describe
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
