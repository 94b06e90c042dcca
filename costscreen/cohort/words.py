"""Match what the analyst typed to what the records hold, and list things in a message."""

import re
from collections.abc import Iterable, Sequence

from costscreen.common.errors import InputError
from costscreen.records import Column, Records, fold
from costscreen.records.words import NO, YES


def plain(text: str) -> str:
    """A heading as lower-case words: `ACFI_01Nutrition` becomes `acfi 1 nutrition`."""
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return " ".join(word.lstrip("0") or "0" for word in words)


def squeezed(text: str) -> str:
    """The same without spaces, so that `HeartFailure` finds `heart failure`. 1.1 is not 11."""
    return re.sub(r"(?<!\d) | (?!\d)", "", plain(text))


def listed(names: Iterable[str], most: int = 6) -> str:
    quoted = [f'"{name}"' for name in names]
    if len(quoted) > most:
        return f"{', '.join(quoted[:most])} and {len(quoted) - most} more"
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def find_column(records: Records, name: str, wanted_as: str) -> Column:
    """The column with this heading. `wanted_as` says where the name came from."""
    try:
        return records.column(name)
    except InputError as error:
        raise InputError(f'"{name}" is named as {wanted_as}, but {error}') from error


def find_answers(answers: Sequence[str], typed: Iterable[str]) -> list[int | None]:
    """The position of each typed answer: `1`, `1.0`, `yes` and `TRUE` all find a `Yes`."""
    spelled = {fold(answer): position for position, answer in enumerate(answers)}
    meant = {_meaning(answer): position for position, answer in enumerate(answers)}
    return [spelled.get(fold(text), meant.get(_meaning(text))) for text in typed]


def yes_or_no(text: str) -> bool | None:
    meaning = _meaning(text)
    return meaning == 1 if meaning in (0, 1) else None


def _meaning(text: str) -> float | str:
    word = fold(text)
    if word in YES or word in NO:
        return float(word in YES)
    try:
        return float(word)
    except ValueError:
        return word
