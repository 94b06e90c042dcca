"""Files to a typed table: `read_table` gets the cells, `prepare_records` gives them meaning."""

from costscreen.common.words import fold
from costscreen.records.coding import code_answer
from costscreen.records.column import BLANK_ANSWER, Column, Kind
from costscreen.records.plan import AgeFromBirth, ImportPlan, Join, KeepLatest, RowFilter, Source
from costscreen.records.prepare import (
    prepare_records,
    read_records,
    read_tables,
    records_from_frame,
)
from costscreen.records.reading.files import SUFFIXES, read_table, sheet_names
from costscreen.records.records import Problem, Records, Unmatched
from costscreen.records.saved_coding import Coded, code_like
from costscreen.records.table import Table

__all__ = [
    "BLANK_ANSWER",
    "SUFFIXES",
    "AgeFromBirth",
    "Coded",
    "Column",
    "ImportPlan",
    "Join",
    "KeepLatest",
    "Kind",
    "Problem",
    "Records",
    "RowFilter",
    "Source",
    "Table",
    "Unmatched",
    "code_answer",
    "code_like",
    "fold",
    "prepare_records",
    "read_records",
    "read_table",
    "read_tables",
    "records_from_frame",
    "sheet_names",
]
