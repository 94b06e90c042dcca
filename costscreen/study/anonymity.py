"""Held-out rows are kept in an order that only someone who has the records can work out."""

import hashlib
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from costscreen.cohort import Cohort
from costscreen.common.arrays import Ints
from costscreen.records import Records
from costscreen.records.cells import Cells
from costscreen.validation import Curve, HeldOut, Truth

Rows = TypeVar("Rows", Truth, HeldOut)

# Far more cells than anyone could guess, and few enough to hash at once.
_KEY_ROWS = 200


def content_key(columns: Iterable[Cells]) -> bytes:
    """A secret that only the cells give. Unlike a fingerprint, it is never saved."""
    digest = hashlib.sha256()
    for cells in columns:
        sample = cells.codes[:: max(1, len(cells) // _KEY_ROWS)]
        digest.update("\0".join(cells.texts.take(sample).to_pylist()).encode())
    return digest.digest()


def secret_order(records: Records, cohort: Cohort) -> Ints:
    """The cohort's rows, shuffled. Runs on the same rows of the same records share the order."""
    key = content_key(coded.cells for coded in records.coded_columns)
    # A hash, because numpy does not promise the same random numbers in every release.
    draws = np.frombuffer(hashlib.shake_256(key).digest(8 * len(records)), "<u8")
    return np.argsort(draws[cohort.source_rows], kind="stable")


def shuffled_truth(truth: Truth, order: Ints) -> Truth:
    # People were numbered down the file, so their numbers would give the order away.
    return replace(_take(truth, order), person=pd.factorize(truth.person[order])[0])


def shuffled_curve(curve: Curve, truth: Truth, order: Ints) -> Curve:
    points = (replace(point, held_out=_take(point.held_out, order)) for point in curve.points)
    return replace(curve, points=tuple(points), truth=truth)


def _take(rows: Rows, order: Ints) -> Rows:
    arrays = {each.name: getattr(rows, each.name) for each in fields(rows)}
    return replace(rows, **{name: a[order] for name, a in arrays.items() if a is not None})
