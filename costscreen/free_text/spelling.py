"""From a text to its words, each in the one spelling that the vocabulary is matched in."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from costscreen.free_text.vocabulary import NOTHING

_TOKEN = re.compile(
    r"""(?i:room|rm|bed|unit|wing|ward)\ ?[A-Za-z]\d\d\b  # A place, which looks like a code.
    | \b[A-Za-z]\d[\dA](?:\.?\d[\dA-Za-z]{0,3})?\b  # An ICD-10 code.
    | \d+(?:\.\d+)?(?=(?i:kg|lb))
    | \d+(?:[./:]\d+)+
    | [A-Z]?[a-z]{3,}(?=[A-Z][a-z]{2}|[A-Z]{2})  # The first of two words that were run together.
    | [^\W_]+(?:['\u2019][A-Za-z]{1,2}\b)?
    | \n\s*\n | \[\ *[xX]?\ *\] | (?<!\S)[-\u2013\u2014]+ | -(?!\S)
    | \.{3,} | [\n,;:.!?#()|=\u2022\u2610-\u2612&]""",
    re.VERBOSE,
)
_CODE = re.compile(r"[A-Z]\d[\dA](?:\.?\d[\dA-Z]{0,3})?")
_MARKS = {"!": ".", "|": ";", "\u2022": ";", "=": ":", "&": "and", "\u2610": "[]"}
# A ticked box begins an entry, as a bullet does.
_MARKS |= dict.fromkeys(("\u2611", "\u2612"), ";")
BLANK_LINE, EMPTY_BOX = "\n\n", "[]"
# The shortest words in which one wrong letter, and two, still leave no doubt.
_ONE_SLIP, _TWO_SLIPS = 7, 10
_SHORTEST_PART = 3


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def code_word(deficit: str) -> str:
    """What stands for each ICD-10 code of a deficit. No text can hold it."""
    return "\u00a7" + deficit.replace(" ", "")


def plain(token: str) -> str:
    """Without its case, its accents, its plural, or a British "ae" or "oe"."""
    if token[0] in "-\u2013\u2014":
        return "-"
    if token.startswith("..."):
        return ":"
    if token[0] == "[":
        return ";" if "x" in token.lower() else EMPTY_BOX
    if token[0] == "\n":
        return BLANK_LINE if len(token) > 1 else token
    word = re.sub("['\u2019]s$|['\u2019]| ", "", _MARKS.get(token, token).casefold())
    word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    if re.fullmatch(r"\d+\.\d", word):
        return word[:-2]
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "su" and word not in _NO_PLURALS:
        word = word[:-1]
    return re.sub("[ao]e(?=.)", "e", word) if len(word) > 4 else word


# Without its "s", each is another word.
_NO_PLURALS = frozenset(
    ("corns", "uses", "walks", "needs", "does", "cags", "luts", "sats", "sleeps")
)


class Speller:
    """`phrases` are all that is looked for, and `targets` those that may be misspelt."""

    def __init__(
        self,
        phrases: Iterable[str],
        targets: Iterable[str],
        real_words: Iterable[str],
        codes: Mapping[str, str],
    ) -> None:
        tokens = set(tokens_of(" ".join(phrases)))
        # "AS" is a valve's stenosis, and "as" is not.
        self._capitals = {token for token in tokens if token.isupper() and token.isalpha()}
        self._known = {*map(plain, tokens), *map(plain, real_words)}
        self._parts = set(map(plain, set(tokens_of(" ".join(targets)))))
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(self._parts):
            if len(word) >= _ONE_SLIP - 1 and word.isalpha():
                self._by_initial.setdefault(word[0], []).append(word)
        self._codes = codes
        self.word = lru_cache(200_000)(self._word)

    def _word(self, token: str) -> str:
        """Words that were run together come back parted by two spaces, as the finder joins them."""
        if token in self._capitals:
            return token
        if (word := plain(token)) in self._known:
            return word
        if _CODE.fullmatch(code := token.upper()):
            code = code.replace(".", "")
            listed = (self._codes.get(code[:end]) for end in range(len(code), 2, -1))
            return code_word(next(filter(None, listed), NOTHING))
        if len(word) < _ONE_SLIP or len(word) > 60 or not word.isalpha():
            return word
        near = process.extractOne(
            word,
            self._by_initial.get(word[0], ()),
            scorer=OSA.distance,
            score_cutoff=1 if len(word) < _TWO_SLIPS else 2,
        )
        return near[0] if near else self._parted(token.casefold()) or word

    def _parted(self, letters: str) -> str:
        """Empty unless the letters are wholly terms' words, and one of those is long."""
        best: dict[int, list[str]] = {0: []}
        for end in range(_SHORTEST_PART, len(letters) + 1):
            for start in [start for start in best if end - start >= _SHORTEST_PART]:
                if (part := plain(letters[start:end])) in self._parts:
                    best.setdefault(end, [*best[start], part])
        parts = best.get(len(letters), [""])
        long = max(map(len, parts)) >= _ONE_SLIP
        return "  ".join(parts) if long and parts[0] not in ("non", "pre", "anti") else ""
