"""The analyst's choices and results: load, run, undo, save and open."""

from costscreen.study.autosave import Autosave, forget_all_files, recent_files, remember_file
from costscreen.study.document import UnsavedScreen
from costscreen.study.loading import example_inputs, load_records, load_tables
from costscreen.study.run_records import residents_of, validated_cohort
from costscreen.study.running import RunSnapshot, run_inputs
from costscreen.study.saving import open_study, save_study
from costscreen.study.sources import SourceStatus, check_sources, relink
from costscreen.study.study import (
    EXAMPLE_SOURCE,
    STUDY_SUFFIX,
    History,
    Inputs,
    Picked,
    Study,
    StudyRun,
)

__all__ = [
    "EXAMPLE_SOURCE",
    "STUDY_SUFFIX",
    "Autosave",
    "History",
    "Inputs",
    "Picked",
    "RunSnapshot",
    "SourceStatus",
    "Study",
    "StudyRun",
    "UnsavedScreen",
    "check_sources",
    "example_inputs",
    "forget_all_files",
    "load_records",
    "load_tables",
    "open_study",
    "recent_files",
    "relink",
    "remember_file",
    "residents_of",
    "run_inputs",
    "save_study",
    "validated_cohort",
]
