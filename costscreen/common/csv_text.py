"""CSV that both Excel and scripts read, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable

_RUNS_AS_FORMULA = re.compile(r"[=+\-@\t\r](?!\d+$)|[=@]")


def guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text. A number such as -5 needs none."""
    return f"'{text}" if _RUNS_AS_FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text else text


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """None is an empty cell. Guard users' text first."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    text = buffer.getvalue()
    # Excel garbles accents without a byte order mark, and scripts trip on one: add it at need.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
