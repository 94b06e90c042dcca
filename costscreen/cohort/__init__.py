"""What is predicted, from what, at what price; presets; data checks."""

from costscreen.cohort.build import build_cohort
from costscreen.cohort.checks import Finding, check_cohort, check_index, check_question
from costscreen.cohort.cohort import Cohort, Deficits, Dropped, Flow, Target
from costscreen.cohort.costs import Costs, Group
from costscreen.cohort.example import example_question, example_records, write_example_export
from costscreen.cohort.index import (
    EFI_BANDS,
    Deficit,
    FrailtyIndex,
    Sign,
    count_above,
    efi_bands,
    index_from_sheet,
    index_values,
)
from costscreen.cohort.mapping import Mapping, Match, load_mapping, match_presets, save_mapping
from costscreen.cohort.outcome import Outcome, outcome_classes
from costscreen.cohort.people import evident_id_column
from costscreen.cohort.presets import Item, Preset, all_presets
from costscreen.cohort.question import Question
from costscreen.cohort.sample_size import people_needed
from costscreen.cohort.sheet import CATEGORY_COSTS, CostRow, CostSheet, default_cost_sheet
from costscreen.cohort.sheet_files import read_cost_sheet, read_survey, write_cost_sheet
from costscreen.cohort.summary import Bar, ColumnSummary, summarise_column
from costscreen.cohort.template import write_template

__all__ = [
    "CATEGORY_COSTS",
    "EFI_BANDS",
    "Bar",
    "Cohort",
    "ColumnSummary",
    "CostRow",
    "CostSheet",
    "Costs",
    "Deficit",
    "Deficits",
    "Dropped",
    "Finding",
    "Flow",
    "FrailtyIndex",
    "Group",
    "Item",
    "Mapping",
    "Match",
    "Outcome",
    "Preset",
    "Question",
    "Sign",
    "Target",
    "all_presets",
    "build_cohort",
    "check_cohort",
    "check_index",
    "check_question",
    "count_above",
    "default_cost_sheet",
    "efi_bands",
    "evident_id_column",
    "example_question",
    "example_records",
    "index_from_sheet",
    "index_values",
    "load_mapping",
    "match_presets",
    "outcome_classes",
    "people_needed",
    "read_cost_sheet",
    "read_survey",
    "save_mapping",
    "summarise_column",
    "write_cost_sheet",
    "write_example_export",
    "write_template",
]
