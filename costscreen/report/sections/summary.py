"""The report's own sections: the summary that opens it, and the full model that ends it."""

from costscreen.common.phrases import amount
from costscreen.common.sections import Block, Section, Text, TextTable, note
from costscreen.report.description import Description
from costscreen.screens import ScreeningTest


def summary_section(words: Description) -> Section:
    figures = tuple((f.name, f.value, f.interval, f.meaning) for f in words.figures)
    blocks: list[Block] = [
        TextTable(
            words.figures_heading,
            ("Measure", "This test", "95% interval", "Meaning"),
            figures,
            (1, 2),
        ),
        note(words.basis),
        *map(Text, filter(None, (" ".join(words.missed), " ".join(words.savings)))),
    ]
    if items := [item for each in words.rounds for item in each.items]:
        blocks.append(Text(f"It may ask for: {'; '.join(items)}. The last section has the rule."))
    return Section("Summary", words.verdict, (*blocks, *map(note, words.notes)))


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
