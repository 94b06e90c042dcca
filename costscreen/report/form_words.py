"""What a paper form says besides its items. It is for the nurse, so it holds no warnings."""

import hashlib
import json
from dataclasses import dataclass

import msgspec
import numpy as np

from costscreen.cohort.cohort import Target
from costscreen.common.phrases import capitalised, percent
from costscreen.screening.screen_file import Evidence
from costscreen.screens import ScreeningTest
from costscreen.screens.wording import Result, plain_heading, result_words
from costscreen.stats.metrics import TwoByTwo

IF_POSITIVE = "Arrange a full assessment."
IF_NEGATIVE = "Continue usual care. If you are worried, refer anyway."
_IF_INCOMPLETE = "More than half of the answers are unknown. Refer, whatever the total."
_CODE_LENGTH = 6


@dataclass(frozen=True)
class Verdict:
    """A result to tick: "Refer", then "Likely frail. Arrange a full assessment."."""

    result: Result
    name: str
    meaning: str


@dataclass(frozen=True)
class FormWords:
    title: str
    verdicts: tuple[Verdict, ...]
    footer: str


def form_words(test: ScreeningTest, evidence: Evidence) -> FormWords:
    wording, title = test.wording, title_of(test)

    def verdict(result: Result, name: str, then: str) -> Verdict:
        return Verdict(result, name, f"{_finding(test.target, result)}. {then}")

    verdicts = (
        verdict(Result.POSITIVE, "Refer", wording.if_positive or IF_POSITIVE),
        verdict(Result.NEGATIVE, "No referral", wording.if_negative or IF_NEGATIVE),
        Verdict(Result.INCOMPLETE, "Incomplete", _IF_INCOMPLETE),
    )
    footer = f"{title}. {version_of(test, evidence)} {_accuracy(evidence)}"
    return FormWords(title, verdicts, f"{footer} A screen is not a diagnosis.")


def title_of(test: ScreeningTest) -> str:
    target = test.target
    if test.wording.name:
        return test.wording.name
    if target.positive_name.startswith("positive for "):
        return f"Screening test {target.positive_name.removeprefix('positive ')}"
    return f"Screening test: {target.positive_name} or {target.negative_name}"


def question_titles(test: ScreeningTest) -> dict[str, str]:
    """By feature's name: each item as the form asks it."""
    titles = {each.name: test.wording.of(each.name) or each.title for each in test.features}
    screen = test.screen.printable
    if screen and screen.fits_a_page:
        items = screen.form(test).worded(test.wording).items
        titles |= {item.feature: item.title for item in items}
    return titles


def version_of(test: ScreeningTest, evidence: Evidence) -> str:
    """The design's date and, for a card, a code of its items, points and lines, not its wording."""
    date, screen = evidence.finished[:10], test.screen.printable
    if not (screen and screen.fits_a_page):
        return f"Designed {date}."
    rules = [
        ([(item.feature, item.answers) for item in each.items], each.gate)
        for each in screen.form(test).rounds
    ]
    plain = json.dumps(msgspec.to_builtins(rules, enc_hook=np.generic.item))
    digest = hashlib.sha256(plain.encode()).hexdigest()
    return f"Version {date}-{digest[:_CODE_LENGTH].upper()}."


def _finding(target: Target, result: Result) -> str:
    name = target.positive_name if result == Result.POSITIVE else target.negative_name
    sign, _, outcome = name.partition(" for ")
    if outcome and sign in ("positive", "negative"):
        return f"{plain_heading(outcome)}: {sign} screen"
    if name.startswith("not "):
        return f"Unlikely to be {name.removeprefix('not ')}"
    return capitalised(result_words(target, result))


def _accuracy(evidence: Evidence) -> str:
    def rates(table: TwoByTwo) -> str:
        found, cleared = percent(table.sensitivity.value), percent(table.specificity.value)
        return f"sensitivity {found}, specificity {cleared}"

    measure = "Accuracy" if evidence.data.index_above is None else "Agreement with the index"
    designed = f"{measure}: {rates(evidence.figures.table)}"
    if not evidence.checked:
        return f"{designed} (edited after seeing results)." if evidence.edits else f"{designed}."
    checked = f"{measure} on new records: {rates(evidence.checked.table)}."
    return checked if evidence.edits else f"{designed}. {checked}"
