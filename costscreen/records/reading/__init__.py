"""From a file to a `Table`: a reader for each family of formats, and one search for the table."""

from costscreen.records.reading.files import SUFFIXES, read_table, sheet_names

__all__ = ["SUFFIXES", "read_table", "sheet_names"]
