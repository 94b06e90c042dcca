"""A frailty index: the share of a person's observed deficits that are present."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from costscreen.cohort.cohort import TIE, Target
from costscreen.cohort.outcome import answers_of
from costscreen.cohort.sheet import CostSheet
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.progress import Progress, no_progress
from costscreen.common.types import Floats, Ints
from costscreen.common.words import find_answers
from costscreen.records import Column, Records
from costscreen.records.coding import only_says_yes
from costscreen.records.scales import worse_end

MOST_MISSING = 0.2
# (name, highest index in the band)
EFI_BANDS = (("fit", 0.12), ("mild", 0.24), ("moderate", 0.36), ("severe", 1.0))


class NeedsRule(InputError):
    """A deficit's column cannot be scored as it stands."""


@dataclass(frozen=True)
class Sign:
    """How one column shows a deficit, scored 0 to 1.

    With no rule, the column is taken as it stands: yes is 1, a number from 0 to 1 is itself,
    and ordered answers are graded evenly from the best (0) to the worst (1).
    """

    column: str
    # The answers that score 1.
    levels: tuple[str, ...] = ()
    # (answer, score) for answers that count in part. Answers that are not named score 0.
    grades: tuple[tuple[str, float], ...] = ()
    # A number scores 1 from `at_least` up, or under `below`. Give both for "out of range".
    at_least: float | None = None
    below: float | None = None


@dataclass(frozen=True)
class Deficit:
    """Present if any of its signs is: the highest score among the signs that are not blank."""

    name: str
    signs: tuple[Sign, ...]

    @classmethod
    def of(cls, column: str, levels: tuple[str, ...] = ()) -> "Deficit":
        """A column as it stands, or chosen answers of it."""
        return cls(column, (Sign(column, levels),))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sign.column for sign in self.signs))

    def title(self, records: Records) -> str:
        """One that is simply a column goes by that column's label."""
        return records.column(self.name).title if self.columns == (self.name,) else self.name


@dataclass(frozen=True)
class FrailtyIndex:
    deficits: tuple[Deficit, ...]
    above: float = 0.21


def marked_deficits(sheet: CostSheet) -> tuple[Deficit, ...]:
    return tuple(Deficit.of(row.feature) for row in sheet.rows if row.deficit)


def index_from_sheet(sheet: CostSheet, records: Records, above: float = 0.21) -> FrailtyIndex:
    """The index over the rows that the sheet marks as deficits, in use as features or not."""
    names = [deficit.name for deficit in marked_deficits(sheet)]
    if not names:
        raise InputError(
            'The cost sheet marks no deficits, so there is no index to build. Put "yes" in its '
            '"deficit" column for each deficit, or name an outcome column instead.'
        )
    columns = (records.column(name, "a deficit in the cost sheet") for name in names)
    return FrailtyIndex(tuple(Deficit.of(column.name) for column in columns), above)


def score_deficits(
    records: Records, deficits: tuple[Deficit, ...], progress: Progress = no_progress
) -> Floats:
    """(rows, deficits), each 0 to 1, NaN where not observed."""
    if not deficits:
        raise InputError("The frailty index has no deficits. Tick the columns that it counts.")
    if twice := [name for name, times in Counter(d.name for d in deficits).items() if times > 1]:
        raise InputError(f"The frailty index counts {listed(twice)} twice. Keep one of each.")
    scores = np.full((len(deficits), len(records)), np.nan)
    for position, deficit in enumerate(deficits):
        progress(position / len(deficits))
        for sign in deficit.signs:
            np.fmax(scores[position], _score_sign(records, sign), out=scores[position])
    return scores.T


def index_of(scores: Floats) -> Floats:
    """Each row's index, NaN for a person with too many deficits missing."""
    deficits = scores.shape[1]
    total, observed = np.zeros(len(scores)), np.zeros(len(scores))
    for deficit in scores.T:
        known = ~np.isnan(deficit)
        np.add(total, deficit, out=total, where=known)
        observed += known
    scored = (deficits - observed) / deficits <= MOST_MISSING + TIE
    return np.divide(total, observed, out=np.full(len(scores), np.nan), where=scored)


def index_values(records: Records, index: FrailtyIndex) -> Floats:
    """Each row's index, for a histogram; NaN where it has none."""
    return index_of(score_deficits(records, index.deficits))


def count_above(values: Floats, above: float) -> int:
    """How many people a cut-off calls frail."""
    return int((values > above + TIE).sum())


def efi_bands(values: Floats) -> tuple[tuple[str, int], ...]:
    """(band, people), from fit to severe."""
    higher = [int((~np.isnan(values)).sum()), *(count_above(values, top) for _, top in EFI_BANDS)]
    return tuple((name, higher[at] - higher[at + 1]) for at, (name, _) in enumerate(EFI_BANDS))


def label_by_index(values: Floats, index: FrailtyIndex, source: str) -> tuple[Target, Ints]:
    """The outcome in words, and each row's class (-1 where there is no index)."""
    above = index.above
    if not 0 <= above < 1:
        raise InputError(f"The index cut-off is {above:g}. Give one from 0 to 1, such as 0.21.")
    scored = values[~np.isnan(values)]
    if not len(scored):
        raise InputError(
            f"Nobody in {source} has a frailty index: everyone has over {MOST_MISSING:.0%} of "
            "the deficits blank. Take the mostly blank deficits out, or fill in their answers."
        )
    if count_above(scored, above) in (0, len(scored)):
        raise InputError(
            f"In {source}, {'everyone' if count_above(scored, above) else 'nobody'} has a "
            f"frailty index above {above:g}. It runs from {scored.min():.2f} to "
            f"{scored.max():.2f}: choose a cut-off between those."
        )
    name, positive, negative = f"frailty index above {above:g}", "frail", "not frail"
    if len(index.deficits) == 1:
        # One deficit, such as falls, is not frailty.
        name = index.deficits[0].name
        positive, negative = f"positive for {name}", f"negative for {name}"
    target = Target(name, (negative, positive), (False, True), positive, negative, above)
    return target, np.where(np.isnan(values), -1, values > above + TIE)


def _score_sign(records: Records, sign: Sign) -> Floats:
    column = records.column(sign.column, "a deficit")
    place = f'In {records.name}, the deficit "{column.name}"'
    if column.kind in ("identifier", "date"):
        raise NeedsRule(f"{place} holds names, free text or dates. Change its type, or untick it.")
    values = records.values(column.name)
    if sign.levels or sign.grades:
        return _score_answers(column, values, sign, place)
    if sign.at_least is not None or sign.below is not None:
        if column.kind != "number":
            raise InputError(f"{place} is not a number, so choose its answers, not a threshold.")
        high = np.inf if sign.at_least is None else sign.at_least
        low = -np.inf if sign.below is None else sign.below
        return np.where(np.isnan(values), np.nan, (values >= high) | (values < low))
    return _score_as_it_stands(records, column, place)


def _score_as_it_stands(records: Records, column: Column, place: str) -> Floats:
    values = records.values(column.name)
    if not column.blank_is_no and only_says_yes(records.coded(column.name)) and np.nanmin(values):
        raise InputError(
            f"{place} is always yes or blank. If a blank means no, fill those cells in; "
            "otherwise take it out of the index.",
            f'--type "{column.name}=ticks"',
        )
    if column.kind == "yes_no":
        return values
    if column.kind == "ordered" and (worse := worse_end(column.levels)) != "both":
        grades = values / max(len(column.levels) - 1, 1)
        return grades if worse == "last" else 1 - grades
    if column.kind == "number" and not ((values < 0) | (values > 1)).any():
        return values
    raise NeedsRule(
        f"{place} is neither yes/no, a scale from best to worst, nor a score from 0 to 1. "
        "Say which of its answers make it a deficit, or recode it as 0 and 1.",
        f'--type "{column.name}=yes-no:NO|YES", or * for every column with those two answers',
    )


def _score_answers(column: Column, values: Floats, sign: Sign, place: str) -> Floats:
    answers, codes = answers_of(column, values)
    grades = dict(sign.grades) | dict.fromkeys(sign.levels, 1.0)
    # The last entry is for blanks, whose code is -1.
    scores = np.append(np.zeros(len(answers)), np.nan)
    found = find_answers(answers, grades)
    for (answer, grade), position in zip(grades.items(), found, strict=True):
        if not 0 <= grade <= 1:
            raise InputError(f'{place} scores "{answer}" as {grade:g}. Give a score from 0 to 1.')
        if position is not None:
            scores[position] = grade
        # A number that nobody happens to have is no mistake; an unknown word is.
        elif column.levels or not answer.lstrip("-").replace(".", "", 1).isdigit():
            raise InputError(f'{place} has no answer "{answer}". Choose from {listed(answers)}.')
    return scores[codes]
