"""What the first release's documentation printed keeps working, wherever its code now lives."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pytest

from costscreen.methods.fixed_list import FixedLists
from costscreen.methods.method import Method, Task
from costscreen.methods.options import option
from costscreen.methods.references import free_and_required, lists_within_budgets, tests_of_lists
from costscreen.methods.registry import METHODS
from costscreen.screens import ScreeningTest
from tests.cohorts import curves_of, mixed

# By page: a module, and the names that the page takes from it.
RELEASED = [
    ("architecture", "costscreen.methods.fixed_list", "FixedLists"),
    ("architecture", "costscreen.methods.method", "Method Task"),
    ("architecture", "costscreen.methods.options", "option"),
    ("architecture", "costscreen.methods.references", "free_and_required lists_within_budgets"),
    ("architecture", "costscreen.methods.references", "tests_of_lists"),
    ("architecture", "costscreen.screens", "ScreeningTest"),
    ("costs", "costscreen.cohort", "read_cost_sheet read_survey write_cost_sheet"),
    ("formats", "costscreen.export", "describe load_saved_screen screen_records write_results"),
    ("importing", "costscreen.records", "AgeFromBirth ImportPlan Join KeepLatest RowFilter"),
    ("importing", "costscreen.records", "Source read_records read_tables prepare_records"),
    ("importing", "costscreen.records", "records_from_frame code_like"),
    ("methods/icare", "costscreen.methods.icare", "IcareOptions"),
    ("methods/icare", "costscreen.validation.personalising", "judge run_experiment"),
    ("outcome", "costscreen.cohort", "Question build_cohort check_question match_presets"),
    ("python-api", "costscreen", "design apply check InputError"),
    ("studies", "costscreen.study", "save_study open_study check_sources relink load_records"),
    ("studies", "costscreen.study", "run_inputs validated_cohort UnsavedScreen History Autosave"),
    ("studies", "costscreen.study", "recent_files"),
]
# Its name would have pytest collect it.
tests_of_lists.__test__ = False


@pytest.mark.parametrize(("page", "module", "names"), RELEASED)
def test_a_released_import_works(page, module, names):
    assert [name for name in names.split() if not hasattr(import_module(module), name)] == []


# The example of the first release's architecture page, word for word.
@dataclass(frozen=True)
class CompleteFirstOptions:
    curved: bool = option(True, "Curved", "Let the risk bend with each number.")


def design(task: Task, options: CompleteFirstOptions) -> list[ScreeningTest]:
    start = free_and_required(task)
    blanks = np.isnan(task.cohort.values).mean(axis=0)
    order = [int(item) for item in np.argsort(blanks) if not start[item]]
    lists = FixedLists(task, style="curve" if options.curved else "line")
    return tests_of_lists(task, lists, lists_within_budgets(task, start, order))


COMPLETE_FIRST = Method(
    "complete-first",
    "Most complete first",
    "A fixed list of the features with fewest blanks.",
    design,
    CompleteFirstOptions,
)


@pytest.mark.parametrize("curved", [True, False])
def test_the_released_example_of_a_method_designs_tests(monkeypatch, curved):
    monkeypatch.setitem(METHODS, COMPLETE_FIRST.name, COMPLETE_FIRST)
    (curve,) = curves_of(mixed(), "complete-first", {"curved": curved}, folds=2)
    cheapest, *_, dearest = (point.figures for point in curve.points)
    assert cheapest.mean_cost.value == 0 < dearest.mean_cost.value
    assert dearest.auc.value > 0.8 > cheapest.auc.value
