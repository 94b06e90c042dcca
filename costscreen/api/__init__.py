"""One function for each job. The window, the command line and Python all call these."""

from costscreen.api.cards import CardEditing
from costscreen.api.designing import design
from costscreen.api.new_records import DesignedTest
from costscreen.api.practice_data import NhanesFiles, import_nhanes, write_example
from costscreen.api.result import Chosen, Design, chosen_test, reworded
from costscreen.api.screening import apply, check, recommend, screen
from costscreen.api.studies import edit_study, export_study, repeat
from costscreen.api.text import deficits, find_deficits, load_terms, save_terms, write_deficits
from costscreen.cohort.build import build_cohort
from costscreen.cohort.checks import check_cohort, check_index
from costscreen.cohort.example import write_example_export
from costscreen.cohort.index import index_of, score_deficits
from costscreen.cohort.mapping import load_mapping, match_presets, save_mapping
from costscreen.cohort.sheet_files import read_cost_sheet, read_survey, write_cost_sheet
from costscreen.cohort.template import write_template
from costscreen.cohort.text_deficits import FoundDeficits
from costscreen.export.folder import (
    export_choice,
    export_form,
    export_one_file,
    exported_files,
    form_bytes,
    form_warning,
)
from costscreen.export.results import write_check, write_results
from costscreen.free_text.vocabulary import OwnTerm
from costscreen.methods.card.edits import CardEdit
from costscreen.records.nhanes.folder import open_survey
from costscreen.records.reading.files import read_table, sheet_names
from costscreen.report.check import Checked
from costscreen.review.draft import with_answer
from costscreen.review.reviewing import review
from costscreen.screening.many_residents import Screened
from costscreen.screening.one_resident import Consultation, Explanation, consult
from costscreen.screening.screen_file import SavedScreen, load_saved_screen
from costscreen.screens.form import Wording
from costscreen.study.edits.plan import with_codebook
from costscreen.study.edits.presets import with_presets
from costscreen.study.loading import example_inputs, load_records, load_tables
from costscreen.study.run_records import rebuild_test, residents_of
from costscreen.study.running import RunSnapshot, run_inputs
from costscreen.study.saving import check_study_file, open_study, save_study
from costscreen.validation.personalising import judge, run_experiment

__all__ = [  # noqa: RUF022
    # Reading and typing records
    "load_tables",
    "load_records",
    "read_table",
    "sheet_names",
    "with_codebook",
    "match_presets",
    "with_presets",
    "load_mapping",
    "save_mapping",
    "read_cost_sheet",
    "read_survey",
    "write_cost_sheet",
    "review",
    "with_answer",
    "build_cohort",
    "check_cohort",
    "score_deficits",
    "index_of",
    "check_index",
    # Deficits from text
    "deficits",
    "find_deficits",
    "FoundDeficits",
    "write_deficits",
    "OwnTerm",
    "load_terms",
    "save_terms",
    # Designing
    "design",
    "Design",
    "Chosen",
    "chosen_test",
    "reworded",
    "CardEditing",
    "CardEdit",
    "edit_study",
    "Wording",
    "RunSnapshot",
    "run_inputs",
    "repeat",
    "run_experiment",
    "judge",
    "rebuild_test",
    "residents_of",
    # Using a test
    "apply",
    "screen",
    "Screened",
    "recommend",
    "consult",
    "Consultation",
    "Explanation",
    "check",
    "Checked",
    "DesignedTest",
    "load_saved_screen",
    "SavedScreen",
    # Writing
    "export_choice",
    "export_one_file",
    "export_form",
    "form_bytes",
    "form_warning",
    "export_study",
    "exported_files",
    "write_results",
    "write_check",
    "open_study",
    "save_study",
    "check_study_file",
    # Records to start from
    "example_inputs",
    "write_example",
    "write_example_export",
    "write_template",
    "open_survey",
    "import_nhanes",
    "NhanesFiles",
]
