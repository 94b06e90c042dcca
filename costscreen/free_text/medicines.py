"""The different medicines in a list."""

import re

MANY_MEDICINES = 5
# An entry that begins so goes on from the one before, or says that there is none.
_NO_MEDICINE = re.compile(
    r"nil|no|none|n|na|unknown|see|and|then|with|as|at|in|for|if|when|every|each|take|give|apply|"
    r"one|two|half|once|twice|three|four|daily|nightly|weekly|monthly|morning|night|mane|nocte|"
    r"bd|bid|tds|tid|qds|qid|od|qd|hs|qhs|prn|po|oral|orally|topical|max|mg|mcg|g|ml|units?|"
    r"tablets?|tabs?|capsules?|caps?|puffs?|drops?|x|q|h"
)


def medicines_in(text: str) -> set[str]:
    """Each by its first word, so that two doses of one count once."""
    entries = re.split(r"[;,|\n\u2022]", re.sub(r"\([^()]*\)", "", text.casefold()))
    words = (re.search(r"[^\W\d_]+", entry) for entry in entries)
    return {word[0] for word in words if word and not _NO_MEDICINE.fullmatch(word[0])}
