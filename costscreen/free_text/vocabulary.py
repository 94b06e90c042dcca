"""The terms for each deficit and the cues around them, from resources/deficits."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import product

from costscreen.common.files import resource_path

POLYPHARMACY = "Polypharmacy"
# The deficit of a near miss, or of a phrase that the analyst does not want counted.
NOTHING = "Nothing"


@dataclass(frozen=True)
class OwnTerm:
    """A phrase that the analyst typed or confirmed. A deficit of a new name is one of their own."""

    phrase: str
    deficit: str


class Cue(Enum):
    """Each is described in cues.toml."""

    DENIES_LIST = auto()
    DENIES_ITEM = auto()
    DENIED = auto()
    SAYS_NO = auto()
    SAYS_YES = auto()
    RELATIVE = auto()
    FAMILY = auto()
    HAS = auto()
    TURNS = auto()
    HARMLESS = auto()
    OTHER_HEADINGS = auto()


@dataclass(frozen=True, eq=False)
class Vocabulary:
    deficits: tuple[str, ...]
    # (phrase, deficit)
    terms: tuple[tuple[str, str], ...]
    # Those that count only as a whole entry of a list.
    alone: tuple[tuple[str, str], ...]
    # By ICD-10 code, in capitals and without its point.
    codes: dict[str, str]
    cues: dict[Cue, tuple[str, ...]]
    real_words: tuple[str, ...]


@cache
def built_in() -> Vocabulary:
    entries, cues = (
        tomllib.loads(resource_path("deficits", name).read_text("utf-8"))
        for name in ("vocabulary.toml", "cues.toml")
    )
    real_words = entries.pop("Spelling")["words"].split()

    def listed(key: str) -> tuple[tuple[str, str], ...]:
        return tuple(
            (phrase, name) for name, own in entries.items() for phrase in _phrases(own.get(key, ""))
        )

    codes = {
        code.replace(".", ""): name
        for name, own in entries.items()
        for code in own["codes"].split()
    }
    return Vocabulary(
        tuple(name for name in entries if name != NOTHING),
        listed("terms"),
        listed("alone"),
        codes,
        {cue: tuple(_phrases(cues[cue.name.lower()])) for cue in Cue},
        tuple(real_words),
    )


def _phrases(text: str) -> Iterator[str]:
    for pattern in filter(str.strip, text.split(",")):
        parts = (part.split("|") for part in re.split("[{}]", pattern))
        yield from (" ".join("".join(choice).split()) for choice in product(*parts))
