"""An optional codebook.csv: a row for each table and variable, with CDC's list of its codes."""

import re
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.records.nhanes.codes import CLEAR_GAP, OFF_THE_SCALE, REFUSED_OR_UNKNOWN, Codes
from costscreen.records.plan import Source
from costscreen.records.reading import read_table

FILE_NAME = "codebook.csv"
_HEADINGS = ("table", "variable", "codes")
# "1=Yes (n=521) [skip to DIQ159]" or "0 to 84=Range of Values (n=10178)".
_ENTRY = re.compile(r"\s*(?:[-\d.]+ to )?(-?\d+(?:\.\d+)?)\s*=\s*(.*?)\s*(?:\(n=.*|\[skip.*)?")
_NO_ANSWER = re.compile(r"\b(?:refused|don.?t know|do not know|dk)\b")


def read_codebook(path: Path) -> dict[tuple[str, str], Codes]:
    """By CDC's name for the file (DEMO_D) and the variable."""
    table = read_table(Source(str(path)))
    if not all(heading in table for heading in _HEADINGS):
        raise InputError(f"{path.name} needs the headings {', '.join(_HEADINGS)}.")
    rows = zip(*(table.text(heading).tolist() for heading in _HEADINGS), strict=True)
    return {
        (file.upper(), variable.upper()): _codes(meanings)
        for file, variable, listed in rows
        if (meanings := _meanings(listed))
    }


def _meanings(listed: str) -> dict[float, str]:
    """A range goes by its upper end."""
    entries = (_ENTRY.fullmatch(entry) for entry in " ".join(listed.split()).split("|"))
    return {float(entry[1]): entry[2].lower() for entry in entries if entry}


def _codes(meanings: dict[float, str]) -> Codes:
    missing = {
        code for code in meanings.keys() & REFUSED_OR_UNKNOWN if _NO_ANSWER.search(meanings[code])
    }
    odd = {code for code in meanings.keys() & OFF_THE_SCALE if "range of" not in meanings[code]}
    answers = {code: words for code, words in meanings.items() if code not in missing | odd}
    missing |= {code for code in odd if code >= CLEAR_GAP * max(answers, default=code)}
    first_words = {code: re.split(r"\W", words)[0] for code, words in answers.items()}
    return Codes(frozenset(missing), yes_no=first_words == {1: "yes", 2: "no"})
