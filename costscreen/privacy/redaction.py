"""Secrets that only someone who has the records can work out.

A saved study holds a token in place of a value that could name a resident. A token is a hash keyed
on the records' content: with the records it gives the value back, and without them even a short
resident's number cannot be guessed from it. The same key shuffles the held-out rows.
"""

import hashlib
import hmac
from collections.abc import Iterable

import numpy as np

from costscreen.common.types import Ints

_TOKEN = "withheld:"
# For a value that could not be compared with the records when the study was saved.
LOST_TOKEN = f"{_TOKEN}lost"
# Far more cells than anyone could guess, and few enough to hash at once.
KEY_ROWS = 200


def is_token(value: str) -> bool:
    return value.startswith(_TOKEN)


class Secret:
    """Made from about KEY_ROWS cells of each column. Unlike a fingerprint, it is never saved."""

    def __init__(self, columns: Iterable[list[str]]) -> None:
        digest = hashlib.sha256()
        for cells in columns:
            digest.update("\0".join(cells).encode())
        self._key = digest.digest()
        self._prefix = f"{_TOKEN}{self._hash('')[:8]}:"

    def token(self, text: str) -> str:
        return self._prefix + self._hash(text)

    def is_foreign(self, value: str) -> bool:
        """Whether it is a token of other records."""
        return is_token(value) and not value.startswith(self._prefix)

    def shuffle(self, rows: Ints, among: int) -> Ints:
        """An order for these of `among` rows. It is the same for the same rows."""
        # A hash, because numpy does not promise the same random numbers in every release.
        draws = np.frombuffer(hashlib.shake_256(self._key).digest(8 * among), "<u8")
        return np.argsort(draws[rows], kind="stable")

    def _hash(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256")[:10].hex()
