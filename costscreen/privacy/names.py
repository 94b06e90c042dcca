"""Tell people's names, residents' or staff's, from the answers to a question."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import cache
from itertools import pairwise

from costscreen.common.files import resource_path
from costscreen.common.words import heading_words

_TITLES = frozenset(
    "mr mrs ms miss mx dr doctor prof professor sr sister nurse matron rn sir dame rev fr".split()  # noqa: SIM905
)
_PARTICLES = frozenset("van von der den de del della di da du la le bin al el".split())  # noqa: SIM905
_PERSON_HEADING = re.compile(
    r"\b(?:gp|doctor|dr|nurse|rn|carer|caregiver|assessor|appraiser|physician|clinician|surgeon|"
    r"consultant|geriatrician|specialist|practitioner|provider|prescriber|\w*therapist|physio|"
    r"pharmacist|dietitian|\w*worker|manager|coordinator|supervisor|staff|employee|rater|author|"
    r"interviewer|examiner|reviewer|kin|guardian|representative|recipient|resident|patient|client|"
    r"consumer|participant|person|who|by)(?: name| \d+)?$"
)
# Homes and wards are named like people: Banksia Glen.
_PLACE_HEADING = re.compile(
    r"\b(?:facility|home|house|site|ward|wing|unit|hospital|centre|center|service|location|region|"
    r"state|country|city|town|suburb|area|district)\b"
)
_ORDINARY_ENDING = re.compile(
    r".{3,}(?:ing|ed|[st]ions?|ity|ic|ical|ial|nal|ous|ive|ness|ment|itis|osis|[ae]mia|ance|ence|"
    r"able|ary|ology|pathy|oma|ular)"
)
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019-][^\W\d_]+)*")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|@.*")
_ADDRESSED = re.compile(r"\b(?:Dr|Mrs?|Ms)\.? [A-Z]")
_MOST_WORDS = 4


def is_name(text: str) -> bool:
    """Whether it plainly holds a name: "Dr Oak", "Ann Oak", "OAK, Ann (RN)" or "ann.oak"."""
    words = _words(text)
    given, ordinary = _word_lists()
    for first, second in pairwise(words):
        if first in _TITLES and not _is_ordinary(second):
            return True
        if given & {first, second} and not ordinary & {first, second}:
            return True
    return bool(_ADDRESSED.search(text))


def are_names(heading: str, answers: Collection[str]) -> bool:
    """Whether most of a column's distinct answers are names, by their form and their heading."""
    given, _ = _word_lists()
    asks_who = bool(_PERSON_HEADING.search(heading_words(heading)))
    asks_where = not asks_who and bool(_PLACE_HEADING.search(heading_words(heading)))
    worded = {answer: _words(answer) for answer in answers}
    uses = Counter(word for words in worded.values() for word in set(words))

    most_uses = max(1, len(answers) / 4)

    def is_named(answer: str, words: list[str]) -> bool:
        if is_name(answer):
            return True
        if asks_where or not 0 < len(words) <= _MOST_WORDS:
            return False
        if given.intersection(words):
            # Ann Green or Rose Cottage? The other answers decide.
            return not any(uses[word] > most_uses for word in words if word not in given)
        full = [word for word in words if len(word) > 1 and word not in _PARTICLES]
        if not full or any(map(_is_ordinary, full)) or max(map(len, full)) < 3:
            return False
        if asks_who:
            return True
        # Unlike people, the answers to one question share words, or are of one word.
        shares_words = any(uses[word] > most_uses for word in full)
        return len(words) > 1 and not shares_words and not re.search(r"[\d/&+<>]", answer)

    named = sum(is_named(*each) for each in worded.items())
    if named < 2:
        return len(answers) == 1 and all(map(is_name, answers))
    return 3 * named >= 2 * len(answers)


def _words(text: str) -> list[str]:
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", _ASIDE.sub(" ", text))
    letters = unicodedata.normalize("NFKD", parted.casefold())
    return _WORD.findall("".join(each for each in letters if not unicodedata.combining(each)))


def _is_ordinary(word: str) -> bool:
    _, ordinary = _word_lists()
    return any(part in ordinary or _ORDINARY_ENDING.fullmatch(part) for part in word.split("-"))


@cache
def _word_lists() -> tuple[frozenset[str], frozenset[str]]:
    lists = tomllib.loads(resource_path("words", "names.toml").read_text("utf-8"))
    return frozenset(lists["given"].split()), frozenset(lists["ordinary"].split())
