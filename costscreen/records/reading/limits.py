"""The largest input that is read. Anything larger is refused as early as it can be known."""

from costscreen.common.errors import InputError

MOST_ROWS = 2_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 150_000_000
MOST_BYTES = 1_000_000_000
# A sheet is held whole in memory while it is read, at many times the cost of a CSV cell.
MOST_SHEET_CELLS = 30_000_000

_FIX = "Export only the rows and columns that you need."


def check_size(file: str, rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"{file} has more than the limit of {most:,} {what}. {_FIX}")


def check_bytes(file: str, size: int, how: str = "is") -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{file} {how} {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            f"{_FIX}"
        )


def check_sheet(file: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_SHEET_CELLS:
        raise InputError(
            f"{file} spans {rows:,} rows by {columns:,} columns, and the limit for a sheet is "
            f"{MOST_SHEET_CELLS:,} cells. Delete any stray cells far from the table, "
            "or save it as CSV."
        )
