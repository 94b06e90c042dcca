"""Cells that arrive with types: data frames, and SPSS, Stata and SAS files."""

import codecs
import hashlib
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from costscreen.common.errors import InputError
from costscreen.common.phrases import number_text
from costscreen.common.progress import Progress, no_progress, part_of
from costscreen.common.words import BLANKS, fold, means_no_answer
from costscreen.records.cells import Cells
from costscreen.records.dates import date_order_of
from costscreen.records.plan import Source
from costscreen.records.reading.delimited import named_encoding
from costscreen.records.reading.layout import unique_headings
from costscreen.records.reading.limits import MOST_CELLS, MOST_ROWS, check_size
from costscreen.records.table import Notation, Table

if TYPE_CHECKING:
    import pandas as pd


def as_text(values: Any, decimal: str = ".") -> pa.Array:
    """Numbers, dates and text as the text that would stand for them in a CSV file."""
    import pandas as pd

    codes, distinct = pd.factorize(values)
    texts = [_text(value, decimal) for value in distinct.tolist()]
    return pa.array([*texts, ""], pa.string()).take(np.where(codes < 0, len(texts), codes))


def table_from_frame(frame: "pd.DataFrame", name: str, progress: Progress = no_progress) -> Table:
    check_size(name, *frame.shape)
    if frame.empty:
        raise InputError(f"{name} has no rows. Export the records again.")
    headings, notes = unique_headings([str(heading) for heading in frame.columns], name)
    digest = hashlib.sha256("\0".join(headings).encode())
    columns, orders = [], {}
    for at, heading in enumerate(headings):
        progress(at / len(headings))
        values = frame.iloc[:, at]
        cells = Cells.from_chunks([as_text(values)])
        columns.append(cells)
        digest.update(cells.codes.tobytes() + "\0".join(cells.texts.to_pylist()).encode())
        if getattr(values.dtype, "ordered", False):
            levels = (_text(level, ".").strip() for level in values.cat.categories)
            orders[heading] = tuple(level for level in levels if fold(level) not in BLANKS)
    notation = Notation(".", date_order_of(cells.texts for cells in columns))
    rows = np.arange(len(frame)) + 2
    return Table(
        name, headings, tuple(columns), rows, notation, notes, digest.hexdigest(), orders=orders
    )


def read_statistics_file(
    function: str, content: bytes, source: Source, progress: Progress
) -> Table:
    """`function` names pyreadstat's reader, which is imported only when it is needed."""
    import pyreadstat

    read, path, encoding = getattr(pyreadstat, function), Path(source.path), source.encoding
    # A transport file does not say its encoding, and any bytes are valid Latin-1.
    options = {"encoding": "latin1"} if path.suffix.lower() == ".xpt" else {}
    if encoding:
        with named_encoding(encoding, path.name):
            options["encoding"] = codecs.lookup(encoding).name
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, **options)
        check_size(path.name, about.number_rows or 0, about.number_columns)
        most = min(MOST_ROWS, MOST_CELLS // max(about.number_columns, 1))
        limit = 0 if about.number_rows else min(most + 1, len(content))
        frame, about = _with_dates(partial(read, row_limit=limit, **options), content, path)
    except UnicodeError as error:
        raise InputError(
            f"{path.name} has labels or text that are not in {encoding or 'UTF-8'}, as in a file "
            "from an older program. Choose its encoding, such as cp1252.",
            "--encoding cp1252",
        ) from error
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        fault = f"cannot be read as {encoding}, or is damaged" if encoding else "is damaged"
        raise InputError(
            f"{path.name} {fault} or is not a {path.suffix} file. Export it again, or as CSV."
        ) from error
    for name, labels in about.variable_value_labels.items():
        frame[name] = _labelled(frame[name], labels, about.variable_measure.get(name) == "ordinal")
    table = table_from_frame(frame, path.name, part_of(progress, 0.5, 1))
    labels = {name: label for name, label in about.column_names_to_labels.items() if label}
    # These packages number their rows from 1.
    return replace(table, labels=labels, row_numbers=table.row_numbers - 1)


def _with_dates(read: Callable[..., Any], content: bytes, path: Path) -> Any:
    """One impossible date stops the library. Here it is a bad cell, in a column of dates."""
    with suppress(OverflowError):
        return read(io.BytesIO(content))
    frame, about = read(io.BytesIO(content), disable_datetime_conversion=True)
    for name, form in about.original_variable_types.items():
        if not re.search("date|time|yy|^%-?[td]", form or "", re.I):
            continue
        try:
            frame[name] = read(io.BytesIO(content), usecols=[name])[0][name]
        except OverflowError as error:
            if path.suffix.lower() not in (".sav", ".zsav", ".por"):
                raise InputError(
                    f'{path.name}, column "{name}", holds a date that is out of range, such as a '
                    "code. Correct or clear it there, or export the file as CSV."
                ) from error
            frame[name] = frame[name].map(_spss_date, na_action="ignore")
    return frame, about


def _spss_date(seconds: float) -> str:
    try:
        return _text(datetime(1582, 10, 14) + timedelta(seconds=seconds), ".")
    except OverflowError:
        return "an impossible date"


def _labelled(values: "pd.Series", labels: dict[Any, str], ordinal: bool) -> Any:
    """Value labels stand in for their codes, unless they only annotate a scale of numbers."""
    import pandas as pd

    # The middle points of a scale are often labelled with a dot or a dash.
    ends = [code for code, label in labels.items() if fold(label) not in BLANKS]
    labels = {
        code: label
        for code, label in labels.items()
        if any(map(str.isalnum, label)) or not (ends and min(ends) < code < max(ends))
    }
    unanswered = [code for code, label in labels.items() if means_no_answer(label)]
    if not values.dropna().isin(list(labels)).all():
        return values.mask(values.isin(unanswered))
    labels |= {code: "Not answered" for code in unanswered if fold(labels[code]) not in BLANKS}
    levels = dict.fromkeys(
        labels[code] for code in sorted(labels, key=lambda c: (isinstance(c, str), c))
    )
    return pd.Categorical(values.map(labels), list(levels), ordered=ordinal)


def _text(value: object, decimal: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
