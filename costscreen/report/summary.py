"""The report's first page, for a reader who goes no further, and the details that follow it."""

from collections.abc import Iterator

from costscreen.common.phrases import amount, counted, some_of
from costscreen.common.sections import Block, Section, Text, TextTable, note
from costscreen.report.description import Description
from costscreen.screens import Result, ScreeningTest
from costscreen.screens.form import Form
from costscreen.validation import DataSummary

_HEADLINES = ("Sensitivity", "Specificity", "Mean cost a person")
# What one page holds. The last section has it all.
_MOST_ITEMS, _LONGEST_TEXT = 45, 150


def summary_section(test: ScreeningTest, words: Description) -> Section:
    said = (words.on_a_computer, " ".join(words.missed), " ".join(words.savings))
    blocks = (
        *_what_it_asks(test, words),
        _figures(words, headlines=True),
        *map(Text, filter(None, said)),
        note(words.basis),
    )
    return Section("Summary", words.verdict, blocks)


def detail_sections(words: Description, data: DataSummary) -> Iterator[Section]:
    yield Section("All the figures", words.basis, (_figures(words), *map(note, words.notes)))
    if data.deficits and data.index_above is not None:
        lead = (
            f"The outcome is an index of {counted(len(data.deficits), 'deficit')}: the share of "
            f"those observed that are present, with a cut-off of {data.index_above:.3g}."
        )
        yield Section("The index", lead, (Text(f"Its deficits: {'; '.join(data.deficits)}."),))


def _figures(words: Description, headlines: bool = False) -> TextTable:
    rows = tuple(
        (each.name, each.value, each.interval, each.meaning)
        for each in words.figures
        if each.name in _HEADLINES or not headlines
    )
    headings = ("Measure", "This test", "95% interval", "Meaning")
    return TextTable(words.figures_heading, headings, rows, (1, 2))


def _what_it_asks(test: ScreeningTest, words: Description) -> Iterator[Block]:
    screen = test.screen.printable
    if screen and screen.fits_a_page:
        rows = tuple(_card_rows(screen.form(test).worded(test.wording)))
        yield TextTable("The card", ("Question", "Answer (points)", "Then, by the total"), rows)
    elif items := [_cut(item) for each in words.rounds for item in each.items]:
        yield Text(f"It may ask for: {some_of(items, _MOST_ITEMS)}. The last section has the rule.")


def _card_rows(form: Form) -> Iterator[tuple[str, str, str]]:
    for each in form.rounds:
        stops = " ".join(
            f"{total}: {'refer' if result == Result.POSITIVE else 'no referral'}."
            for total, result in each.gate.stops(each is form.rounds[-1])
        )
        for item in each.items:
            answers = (f"{_cut(one.answer)} ({amount(one.points[-1])})" for one in item.answers)
            yield _cut(item.title), ", ".join(answers), stops if item is each.items[-1] else ""


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
