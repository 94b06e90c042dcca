"""The analyst's choices and results: load, run, undo, save and open."""

from costscreen.study.history import History
from costscreen.study.loading import example_inputs, load_records, load_tables
from costscreen.study.running import RunSnapshot, run_inputs
from costscreen.study.study import EXAMPLE_SOURCE, Inputs, Picked, Study, StudyRun

__all__ = [
    "EXAMPLE_SOURCE",
    "History",
    "Inputs",
    "Picked",
    "RunSnapshot",
    "Study",
    "StudyRun",
    "example_inputs",
    "load_records",
    "load_tables",
    "run_inputs",
]
