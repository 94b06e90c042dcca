"""screen.json: a test with its evidence, as versioned JSON."""

import codecs
import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from costscreen.cohort.cohort import Target
from costscreen.cohort.costs import Costs
from costscreen.common.errors import InputError
from costscreen.common.files import Stamp, open_to_read
from costscreen.methods.acquirers import Acquirer
from costscreen.records import Column
from costscreen.screens import Flowchart, ScoreCard, Screen, ScreeningTest, StagedScore
from costscreen.screens.form import Wording
from costscreen.screens.integrity import Unsound, check_test, need
from costscreen.validation import DataSummary, Figures, Goal, Stop
from costscreen.validation.choice import CheckRecord
from costscreen.validation.cost_saving import Saving

FORMAT = "costscreen screen"
VERSION = 2
MOST_BYTES = 100_000_000

# Each kind of screen that can be saved. A new kind is one more line here.
KINDS: dict[str, type[Screen]] = {
    "staged_score": StagedScore,
    "card": ScoreCard,
    "flowchart": Flowchart,
    "acquirer": Acquirer,
}

_ADVICE = "Choose the screen.json that costscreen wrote, or export the test again."


@dataclass(frozen=True)
class Original:
    """The method's own test, from which the chosen one was distilled or rounded."""

    title: str
    # Held out, and not corrected: it was not picked.
    figures: Figures


@dataclass(frozen=True)
class Evidence:
    """How a test did and where it came from. It holds nothing about any one person."""

    # The curve's name, as in curve.csv.
    method: str
    title: str
    budget: float
    # Held out, and corrected for picking where `corrected` says so.
    figures: Figures
    corrected: bool
    goal: Goal
    by_hand: bool
    unmet: tuple[str, ...]
    original: Original | None
    saving: Saving
    pathway: tuple[Stop, ...]
    data: DataSummary
    folds: int
    seed: int
    finished: str
    costscreen_version: str
    # Who is missed, in sentences.
    missed: tuple[str, ...] = ()
    # Whether the goal's minimum sensitivity can be promised.
    guaranteed: bool = False
    # What the analyst changed on a card after seeing its results.
    edits: tuple[str, ...] = ()
    checked: CheckRecord | None = None
    # Beside a card: what the best test for a computer would gain at the same cost.
    on_a_computer: str = ""

    def finished_by(self, rounds: int) -> float:
        """The share of the cohort whom the test is done with after this many rounds."""
        return sum(stop.share for stop in self.pathway if stop.rounds <= rounds)


@dataclass(frozen=True, eq=False)
class SavedScreen:
    test: ScreeningTest
    evidence: Evidence


@dataclass(frozen=True)
class _File:
    format: str
    version: int
    kind: str
    target: Target
    cutoff: float
    evidence: Evidence
    features: tuple[Column, ...]
    costs: Costs
    screen: msgspec.Raw
    wording: Wording = field(default_factory=Wording)


def can_save(screen: Screen) -> bool:
    return type(screen) in KINDS.values()


def screen_bytes(test: ScreeningTest, evidence: Evidence) -> bytes:
    kind = {screen_type: name for name, screen_type in KINDS.items()}[type(test.screen)]
    encode = msgspec.json.Encoder(enc_hook=np.generic.item).encode
    screen = msgspec.Raw(encode(test.screen))
    saved = _File(
        FORMAT,
        VERSION,
        kind,
        test.target,
        test.cutoff,
        evidence,
        test.features,
        test.costs,
        screen,
        test.wording,
    )
    return msgspec.json.format(encode(saved), indent=1) + b"\n"


def load_saved_screen(path: str | os.PathLike[str]) -> SavedScreen:
    """The test with its figures. A file that is not sound is refused with an InputError."""
    file = Path(path)
    content = _content(file)
    _check_stamp(content, file.name)
    try:
        saved = msgspec.json.decode(content, type=_File)
        if saved.kind not in KINDS:
            raise Unsound(f'this version of costscreen knows no "{saved.kind[:40]}" kind of test')
        screen = msgspec.json.decode(saved.screen, type=KINDS[saved.kind])
        test = ScreeningTest(
            screen, saved.cutoff, saved.features, saved.costs, saved.target, saved.wording
        )
        check_test(test)
        for each in (saved.evidence, saved.evidence.original or saved.evidence):
            need(each.figures.table.has_both_kinds, "its figures lack people of one kind")
    except (ValueError, RecursionError, InputError, Unsound) as error:
        why = str(error).rstrip(".")
        raise InputError(f"{file.name} cannot be used: {why}. Export the test again.") from error
    return SavedScreen(test, saved.evidence)


def _content(file: Path) -> bytes:
    with open_to_read(file, "screen.json") as opened:
        if file.stat().st_size > MOST_BYTES:
            raise InputError(
                f"{file.name} is over {MOST_BYTES // 10**6} MB: no screen is. {_ADVICE}"
            )
        return opened.read().removeprefix(codecs.BOM_UTF8)


def _check_stamp(content: bytes, name: str) -> None:
    try:
        stamp = msgspec.json.decode(content, type=Stamp)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a screen file, or is damaged. {_ADVICE}") from error
    if not stamp.is_of(Stamp(FORMAT, VERSION), name):
        raise InputError(f"{name} is not a screen file. {_ADVICE}")
