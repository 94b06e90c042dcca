"""One of CDC's SAS transport files: its heading, and its rows."""

import gzip
import io
import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from costscreen.common.errors import InputError

PERSON = "SEQN"
# CDC gave the people of 2017-2018 new numbers in these files, so the overlap cannot be removed.
PRE_PANDEMIC, INSIDE_PRE_PANDEMIC = "2017-2020", "2017-2018"
_FIRST_YEARS = {letter: 1999 + 2 * at for at, letter in enumerate("ABCDEFGHIJ")}
_CYCLES = {letter: f"{year}-{year + 1}" for letter, year in _FIRST_YEARS.items()}
_CYCLES["L"] = "2021-2023"

# Room for the 9,999 variables that the format allows.
_HEADING_BYTES = 1_500_000
# Only the tables with a row for each minute of a person's week are larger.
MOST_BYTES = 500_000_000
_CARD = 80
_ROWS_BEGIN = b"HEADER RECORD*******OBS"


@dataclass(frozen=True, eq=False)
class TableFile:
    path: Path
    # As CDC names it (DEMO_D), and without the cycle's mark (DEMO).
    name: str
    table: str
    cycle: str
    # Of the variables that hold numbers, SEQN aside.
    labels: dict[str, str]


def is_table_file(path: Path) -> bool:
    # A Mac leaves a "._" twin of each file on a shared drive.
    return path.name.lower().endswith((".xpt", ".xpt.gz")) and not path.name.startswith(".")


def read_heading(path: Path) -> TableFile:
    _, about = _parse(path, _content(path, _HEADING_BYTES), metadataonly=True)
    labels = {
        name.upper(): " ".join((label or name).split())
        for name, label in about.column_names_to_labels.items()
        if about.readstat_variable_types[name] != "string"
    }
    if labels.pop(PERSON, None) is None:
        raise InputError(f"{path.name} is left out: it has no {PERSON}, so it is not about people.")
    # The name inside the file outlasts a renaming such as "DEMO_D (1).xpt".
    name = (about.table_name or path.name.partition(".")[0]).upper()
    if name.startswith("P_"):
        return TableFile(path, name, name[2:], PRE_PANDEMIC, labels)
    marked = re.fullmatch(rf"(.+)_([{''.join(_CYCLES)}])", name)
    table, letter = marked.groups() if marked else (name, "A")
    return TableFile(path, name, table, _CYCLES[letter], labels)


def read_rows(file: TableFile, names: Collection[str]) -> pd.DataFrame:
    """The named variables, indexed by SEQN. A person may have several rows."""
    content = _content(file.path, MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{file.path.name} is left out: it holds over {MOST_BYTES // 10**6} MB.")
    _, about = _parse(file.path, content, metadataonly=True)
    # The format states no count of rows, so a download that broke off shows only by its ending.
    rows_at = content.find(_ROWS_BEGIN) + _CARD
    spare = (len(content) - rows_at) % sum(about.variable_storage_width.values())
    if len(content) % _CARD or content[len(content) - spare :].strip(b" \0"):
        raise _damaged(file.path)
    wanted = [name for name in about.column_names if name.upper() in {PERSON, *names}]
    frame = _parse(file.path, content, usecols=wanted)[0].rename(columns=str.upper)
    if frame.empty or frame[PERSON].isna().any():
        raise _damaged(file.path)
    return frame.astype(float).set_index(PERSON)


def _content(path: Path, most: int) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return file.read(most)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _damaged(path) from error
    except OSError as error:
        raise InputError(
            f"{path.name} is left out: it cannot be read ({error.strerror})."
        ) from error


def _parse(path: Path, content: bytes, **options: Any) -> tuple[pd.DataFrame, Any]:
    # Not pandas.read_sas, which reads zero as 5.4e-79.
    import pyreadstat

    try:
        return pyreadstat.read_xport(
            io.BytesIO(content), encoding="latin1", disable_datetime_conversion=True, **options
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path.name} is left out: it is damaged or is not a SAS transport file. Download it again."
    )
