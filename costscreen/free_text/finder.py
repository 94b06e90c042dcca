"""The deficits that one text states, and the words that gave each."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from costscreen.common.errors import InputError
from costscreen.common.words import fold
from costscreen.free_text.context import MARKS, SEPARATORS, Context, Hit
from costscreen.free_text.spelling import Speller, code_word, plain, tokens_of
from costscreen.free_text.vocabulary import NOTHING, Cue, OwnTerm, built_in

_ROCKWOOD = re.compile(
    r"\b(?:rockwood|cfs|clinical frailty)"
    r"(?:[ :=(),-]+(?:cfs|clinical|frailty|scale|score|of|is|was))*"
    r"[ :=()-]*([1-9])(?:/9)?\b(?![./-]\d| ?(?:y|month|week|day))",
    re.IGNORECASE,
)
_LONGEST_ENTRY = 4


class Mention(NamedTuple):
    # As the text has it, but for its marks.
    phrase: str
    deficit: str
    # Empty if it counts.
    why_not: str


class Finder:
    """The built-in vocabulary, with the analyst's `own` terms, which outrank it."""

    def __init__(self, own: Sequence[OwnTerm] = ()) -> None:
        vocabulary = built_in()
        names = {fold(name): name for name in (*vocabulary.deficits, NOTHING)}
        theirs = [
            (term.phrase.lower(), names.setdefault(fold(term.deficit), term.deficit))
            for term in own
        ]
        self.deficits = tuple(name for name in names.values() if name != NOTHING)
        terms = [phrase for phrase, _ in (*vocabulary.terms, *vocabulary.alone, *theirs)]
        cues = [phrase for phrases in vocabulary.cues.values() for phrase in phrases]
        self._speller = Speller([*terms, *cues], terms, vocabulary.real_words, vocabulary.codes)
        self._links = frozenset(map(plain, vocabulary.cues[Cue.HAS]))

        cued: dict[str, frozenset[Cue]] = {f" {mark} ": frozenset() for mark in MARKS}
        for cue, phrases in vocabulary.cues.items():
            for key in map(self._key, phrases if cue is not Cue.HAS else ()):
                cued[key] = cued.get(key, frozenset()) | {cue}
        meant = self._by_key([*vocabulary.terms, *vocabulary.alone])
        meant |= {f" {code_word(name)} ": (name,) for name in names.values()}
        corrected = self._by_key(theirs)
        # A phrase typed in small letters also stands for its capitals.
        corrected |= self._by_key([(phrase.upper(), name) for phrase, name in theirs])
        meant |= corrected
        keys = list({**cued, **meant})
        alone = set(self._by_key(vocabulary.alone)) - set(corrected)
        self._alone = {at for at, key in enumerate(keys) if key in alone}
        # In a text of capitals, "PAD" may be a pad.
        self._alone_in_capitals = self._alone | {
            at for at, key in enumerate(keys) if key.isupper() and key not in corrected
        }
        self._meanings = [
            (key.count("  ") + 1, meant.get(key), frozenset() if key in meant else cued[key])
            for key in keys
        ]
        self._matcher = AhoCorasick(keys, matchkind=MatchKind.LeftmostLongest)

    def mentions(self, text: str) -> list[Mention]:
        tokens, words, hits = self._hits(text)
        if all(hit.deficits is None for hit in hits):
            return []
        return [
            Mention(_as_written(tokens[hit.start : hit.end]), deficit, why_not)
            for hit, why_not in Context(words, hits, self._links).terms()
            for deficit in hit.deficits or ()
        ]

    def unmatched(self, text: str) -> Iterator[str]:
        """The short entries of a list that hold no term, cue or number."""
        tokens, words, hits = self._hits(text)
        used = {at for hit in hits if hit.deficits or hit.cues for at in range(hit.start, hit.end)}
        for between, run in groupby(range(len(words)), lambda at: words[at] in SEPARATORS):
            places = list(run)
            if not between and len(places) <= _LONGEST_ENTRY and used.isdisjoint(places):
                entry = _as_written([tokens[at] for at in places])
                if len(entry) > 1 and not re.search(r"\d", entry):
                    yield entry

    def _hits(self, text: str) -> tuple[list[str], list[str], list[Hit]]:
        """Each word as it was written and as it is matched, and what was matched."""
        tokens = tokens_of(text)
        spelt = list(map(self._speller.word, tokens))
        # Two spaces, so that each match has its own at both ends and takes only whole words.
        joined = f" {'  '.join(spelt)} "
        words = joined[1:-1].split("  ")
        if len(words) > len(tokens):
            tokens = [
                token for token, word in zip(tokens, spelt, strict=True) for _ in word.split("  ")
            ]
        alone = self._alone_in_capitals if text.isupper() else self._alone
        hits, start, read = [], 0, 0
        for found, letter, _ in self._matcher.find_matches_as_indexes(joined):
            start += joined.count("  ", read, letter + 1)
            read = letter + 1
            length, deficits, cues = self._meanings[found]
            if found not in alone or _is_whole_entry(words, start, start + length):
                hits.append(Hit(start, start + length, deficits, cues))
        return tokens, words, hits

    def _key(self, phrase: str) -> str:
        words = list(map(self._speller.word, tokens_of(phrase)))
        if not words:
            raise InputError(f'The phrase "{phrase}" has no word to look for.')
        return f" {'  '.join(words)} "

    def _by_key(self, terms: Sequence[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
        meant: dict[str, tuple[str, ...]] = {}
        for phrase, deficit in terms:
            key = self._key(phrase)
            meant[key] = tuple(dict.fromkeys((*meant.get(key, ()), deficit)))
        return meant


def rockwood_score(text: str) -> int | None:
    """The last Clinical Frailty Scale score that the text gives."""
    scores = _ROCKWOOD.findall(text)
    return int(scores[-1]) if scores else None


def _as_written(tokens: Sequence[str]) -> str:
    """Words that were run together share one token."""
    return " ".join(token for token, _ in groupby(tokens))


def _is_whole_entry(words: Sequence[str], start: int, end: int) -> bool:
    beside = (*words[max(start - 1, 0) : start], *words[end : end + 1])
    return all(word in SEPARATORS for word in beside)
