"""Whether a term counts: it does not if it is denied, doubted, or about a relative."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from costscreen.free_text.spelling import BLANK_LINE, EMPTY_BOX
from costscreen.free_text.vocabulary import Cue

DENIED, A_RELATIVES = "Denied or in doubt", "A relative's"
_LINE_ENDS = frozenset(("\n", BLANK_LINE))
_ENDS = _LINE_ENDS | {".", ";"}
SEPARATORS = _ENDS | {",", ":", "(", ")", "-"}
_JOINS = frozenset(("and", "or", "nor"))
_GOVERNING = frozenset((Cue.FAMILY, Cue.RELATIVE, Cue.DENIES_LIST, Cue.OTHER_HEADINGS))
_BEFORE_AN_ANSWER = frozenset((":", "-", "?", ";", EMPTY_BOX))
_ANSWERS = frozenset((Cue.SAYS_NO, Cue.SAYS_YES))
MARKS = (*SEPARATORS, *_JOINS, EMPTY_BOX)
# How many other words may come between a cue and a term, and before a term in a list's entry.
_REACH, _REACH_IN_LIST = 5, 2


class Hit(NamedTuple):
    """Words `start` to `end` are a term, a cue, or a mark."""

    start: int
    end: int
    # None unless it is a term.
    deficits: tuple[str, ...] | None
    cues: frozenset[Cue]


class Context:
    """One pass through a text's hits. `links` may come between a relative and their condition."""

    def __init__(self, words: Sequence[str], hits: Sequence[Hit], links: frozenset[str]) -> None:
        self._words, self._hits, self._links = words, hits, links
        # Why terms do not count: under a heading, and after a cue.
        self._section = self._scope = ""
        self._covers_list = self._closing = False
        # The scope ends at a term that starts beyond this word.
        self._limit = 0
        # A "?" before every entry is a bullet that lost its encoding.
        self._bullets = words.count("?") > 2 and 2 * words.count("?") > words.count(",")

    def terms(self) -> Iterator[tuple[Hit, str]]:
        """Each term, with why it does not count, or "" if it does."""
        for at, hit in enumerate(self._hits):
            if hit.deficits is not None:
                if hit.start > self._limit:
                    self._scope = ""
                self._limit = hit.end + _REACH
                yield hit, self._scope or self._denied_after(at) or self._section
            elif hit.cues:
                self._take_cue(at)
            else:
                self._take_mark(at)

    def _word(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else BLANK_LINE

    def _open(self, why: str, after: int, covers_list: bool, reach: int = _REACH) -> None:
        self._scope, self._limit = why, after + reach
        self._covers_list, self._closing = covers_list, False

    def _take_cue(self, at: int) -> None:
        start, end, _, cues = self._hits[at]
        before, after = self._word(start - 1), self._word(end)
        if Cue.FAMILY in cues:
            self._open(A_RELATIVES, end, True, 2 * _REACH)
            if before in _LINE_ENDS and after in _LINE_ENDS:
                self._section = A_RELATIVES
        elif Cue.RELATIVE in cues:
            if self._scope == A_RELATIVES or self._has_condition(at):
                self._open(A_RELATIVES, end, True, 2 * _REACH)
        elif self._words[start] == "?":
            trails = at > 0 and self._hits[at - 1].end == start and self._hits[at - 1].deficits
            self._open("" if self._bullets or trails else DENIED, end, False, _REACH_IN_LIST)
        elif Cue.SAYS_NO in cues and before in _BEFORE_AN_ANSWER and self._is_answer(at):
            self._scope = ""
        elif Cue.DENIES_LIST in cues or (Cue.OTHER_HEADINGS in cues and after == ":"):
            self._open(DENIED, end, not self._is_one_entry(at))
        elif Cue.DENIES_ITEM in cues:
            self._open(DENIED, end, False, _REACH - 2)
        elif Cue.HARMLESS in cues:
            # "No injury or fall" denies the fall; "no injury, fall" does not.
            self._open(DENIED if after in ("or", "nor") else "", end, True)
        elif Cue.TURNS in cues and not (self._scope == A_RELATIVES and self._is_link(start, end)):
            self._scope = ""
            if before in _LINE_ENDS and not self._is_link(start, end):
                self._section = ""

    def _take_mark(self, at: int) -> None:
        start, end = self._hits[at][:2]
        mark = self._words[start]
        if mark == ",":
            goes_on = self._covers_list and not self._closing and start <= self._limit
            if not goes_on or self._word(end) in ("her", "his"):
                self._scope = ""
            self._limit = end + _REACH_IN_LIST
        elif mark in _JOINS:
            self._closing = self._scope == DENIED
            if mark == "and" and not self._covers_list:
                self._scope = ""
            elif start <= self._limit:
                self._limit = max(self._limit, end + _REACH_IN_LIST)
        elif mark == EMPTY_BOX:
            self._open(DENIED, end, False, 2)
        elif mark == ":":
            self._take_heading(at)
        elif mark in _ENDS or (mark == "-" and self._scope == DENIED):
            self._scope = ""
            if mark == BLANK_LINE and self._word(start - 1) != ":":
                self._section = ""

    def _take_heading(self, at: int) -> None:
        """A cue before a colon governs its sentence or, on a line of its own, the lines below."""
        start, end = self._hits[at][:2]
        last = self._hits[at - 1] if at else None
        if last and last.end == start and last.cues & _GOVERNING and self._scope:
            if self._word(end) in _LINE_ENDS and Cue.RELATIVE not in last.cues:
                self._section = self._scope
        elif not (last and last.end == start and last.deficits is not None):
            self._section = self._scope = ""

    def _is_one_entry(self, at: int) -> bool:
        """As in "HTN, no diabetes, gout", and not "HTN, no diabetes, gout or stroke"."""
        start, end = self._hits[at][:2]
        listed = at > 1 and self._hits[at - 2].deficits and self._hits[at - 2].end == start - 1
        if not (listed and self._words[start - 1 : end] in ([",", "no"], [",", "nil"])):
            return False
        clause = takewhile(lambda word: word not in _ENDS, self._words[end : end + 4 * _REACH])
        return _JOINS.isdisjoint(clause)

    def _is_link(self, start: int, end: int) -> bool:
        return all(word in self._links or word.isdigit() for word in self._words[start:end])

    def _has_condition(self, at: int) -> bool:
        """As in "mother had a stroke", and not "daughter saw a fall"."""
        end = self._hits[at].end
        if self._word(end) in (":", "-", "("):
            return True
        term = next((hit for hit in self._hits[at : at + 8] if hit.deficits is not None), None)
        # "Lives with her son and has diabetes" is about the resident.
        return bool(term and self._is_link(end, term.start) and self._word(end) != "and")

    def _is_answer(self, at: int) -> bool:
        """Whether a "no" ends a form's line, and does not begin a phrase such as "no falls"."""
        hits, end = self._hits, self._hits[at].end
        if self._word(end) in SEPARATORS:
            return True
        follows = hits[at + 1] if at + 1 < len(hits) else None
        return bool(follows and self._word(follows.end) in (":", "?"))

    def _denied_after(self, at: int) -> str:
        """As in "UTI ruled out", "Diabetes: no" and "stroke (mother)"."""
        hits, end, skipped = self._hits, self._hits[at].end, ""
        for later in range(at + 1, min(at + 6, len(hits))):
            hit = hits[later]
            gap, word = self._words[end : hit.start], self._words[hit.start]
            ends = self._word(hit.end) in SEPARATORS
            # A form's question can run on: "Falls in the last year: no".
            if len(gap) > (_REACH if word in (":", "?") else 2) or word in _ENDS or word == ",":
                break
            if Cue.RELATIVE in hit.cues or Cue.FAMILY in hit.cues:
                theirs = (skipped == "(" and not gap) or gap[:1] == ["in"] or word in ("run", "ran")
                return A_RELATIVES if theirs or (skipped in (":", "-") and ends and not gap) else ""
            if Cue.SAYS_NO in hit.cues and not gap and self._is_answer(later):
                return DENIED
            if word == EMPTY_BOX and ends and not gap:
                return DENIED
            if Cue.DENIED in hit.cues:
                return DENIED if not gap or (ends and not skipped) else ""
            if word == "?" and ends and not (gap or skipped or self._bullets):
                answered = any(each.cues & _ANSWERS for each in hits[later + 1 : later + 3])
                if not answered:
                    return DENIED
            if word in (":", "-", "(", "?", "and", "or"):
                skipped = word if word not in _JOINS else ""
            elif hit.deficits is None or skipped or gap:
                break
            end = hit.end
        return ""
