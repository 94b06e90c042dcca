"""Give a test to new records: to screen them, to say what to ask next, or to check the test."""

import math
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from costscreen.api.new_records import DesignedTest, read_new_records
from costscreen.api.question import (
    GivenCosts,
    cost_sheet_of,
    method_choices,
    outcome_of,
    question_of,
)
from costscreen.api.reading import FilePath, GivenRecords, Import, MissingCodes, plan_of
from costscreen.api.result import Design
from costscreen.cohort.checks import check_cohort
from costscreen.common.doubts import Answering
from costscreen.common.errors import InputError
from costscreen.common.overwriting import check_outputs
from costscreen.common.progress import ProgressOnly, Watcher, part_of
from costscreen.export import write_results
from costscreen.export.results import check_suffix, write_check
from costscreen.methods.icare import ICARE
from costscreen.methods.options import OptionValue
from costscreen.records.records import Records
from costscreen.report.check import Checked, describe_check
from costscreen.report.evidence import evidence_of
from costscreen.screening.checking import try_on_records
from costscreen.screening.many_residents import Screened, screen_records
from costscreen.screening.screen_file import SavedScreen, load_saved_screen
from costscreen.screens.screen import ScreeningTest
from costscreen.validation.jobs import fit_on_everyone
from costscreen.validation.settings import Goal, Settings

GivenTest = FilePath | Design | DesignedTest | ScreeningTest
# The columns of results in which a row may have no number.
_NUMBERS = {"risk": "float64", "score": "Int64"}


def apply(
    test: GivenTest,
    records: GivenRecords,
    *,
    id_column: str | None = None,
    missing: MissingCodes | None = None,
    answers: Mapping[str, str] | None = None,
    accept_suggestions: bool = False,
    part_filled: bool = False,
    out: FilePath | None = None,
    overwrite: bool = False,
) -> pd.DataFrame:
    """A row of results for each row of the records, as `costscreen apply` writes.

    `test` is the path of a screen.json, or what `design` returned. A data frame's index is kept.
    A row with an answer that cannot be read gets the result "check", with a UserWarning. A column
    that is unlike the design's raises OpenQuestions.
    """
    screened = screen(
        test,
        records,
        id_column=id_column,
        missing=missing,
        answers=answers,
        accept_suggestions=accept_suggestions,
        part_filled=part_filled,
        out=out,
        overwrite=overwrite,
    )
    for warning in screened.warnings:
        warnings.warn(warning, stacklevel=2)
    index = records.index if isinstance(records, pd.DataFrame) else None
    table = pd.DataFrame(screened.columns, index)
    return table.astype({name: kind for name, kind in _NUMBERS.items() if name in table})


def screen(
    test: GivenTest,
    records: GivenRecords | Records,
    *,
    id_column: str | Callable[[Records], str | None] | None = None,
    missing: MissingCodes | None = None,
    answers: Mapping[str, str] | None = None,
    accept_suggestions: bool = False,
    part_filled: bool = False,
    out: FilePath | None = None,
    overwrite: bool = False,
    watcher: Watcher | None = None,
) -> Screened:
    """As `apply`, with all that is known about the results. `id_column` may pick the column."""
    used = _designed(test)
    inputs = (*used.files, *_paths(records))
    check_outputs([] if out is None else [Path(out)], inputs, overwrite)
    watcher, answering = watcher or ProgressOnly(), Answering(answers or {}, accept_suggestions)
    reading, screening = (partial(watcher.progress, task) for task in ("Reading", "Screening"))
    new = read_new_records(used, records, answering, missing, part_filled, reading)
    known_by = id_column(new.records) if callable(id_column) else id_column
    screened = screen_records(used.test, new, known_by, part_filled, screening)
    screened = replace(screened, inputs=(*inputs, *new.files))
    if out is not None:
        write_results(screened, out, overwrite)
    return screened


def recommend(
    pool: GivenRecords,
    records: GivenRecords,
    costs: GivenCosts,
    *,
    outcome: str | None = None,
    positive: object = (),
    index_above: float | None = None,
    budget: float | None = None,
    cap: float | None = None,
    min_sensitivity: float | None = None,
    options: Mapping[str, OptionValue] | None = None,
    id_column: str | None = None,
    missing: MissingCodes | None = None,
    answers: Mapping[str, str] | None = None,
    accept_suggestions: bool = False,
    out: FilePath | None = None,
    overwrite: bool = False,
    watcher: Watcher | None = None,
) -> Screened:
    """Fit iCARE to a pool of known cases, and say what to collect next for part-filled records."""
    watcher, missing = watcher or ProgressOnly(), missing or {}
    own = {f"icare.{name.removeprefix('icare.')}": value for name, value in (options or {}).items()}
    goal = Goal(budget, min_sensitivity=min_sensitivity, cap=cap)
    settings = Settings(method_choices([ICARE.name], own, scenarios=False), goal)
    files = (*_paths(pool), *([os.fspath(costs)] if isinstance(costs, str | os.PathLike) else []))
    check_outputs([] if out is None else [Path(out)], (*files, *_paths(records)), overwrite)

    reading = Import(pool, partial(watcher.progress, "Reading"))
    # A code for no answer means the same in the pool, whose other reading options are its own.
    found = reading.before_review()
    reading.set_missing({name: missing[name] for name in missing if name == "*" or name in found})
    wanted = outcome_of(outcome, positive)
    question = question_of(reading.before_review(), cost_sheet_of(costs), None, wanted, index_above)
    if id_column and id_column in found:
        question = replace(question, id_column=id_column)
    reviewed = reading.review(question, settings, Answering(answers or {}, accept_suggestions))
    assert reviewed.cohort is not None
    findings = check_cohort(reviewed.require(), reviewed.inputs.question, reviewed.cohort)
    for note in (*reviewed.notes, *(finding.message for finding in findings)):
        watcher.note(note)
    watcher.note("These risks are not validated here. For figures, run: design --method icare")
    learning = partial(watcher.progress, "Learning from the known cases")
    most = math.inf if budget is None else budget
    test = fit_on_everyone(reviewed.cohort, settings, ICARE.name, most, learning)
    return screen(
        DesignedTest(test, files=files),
        records,
        id_column=id_column,
        missing=missing,
        answers=answers,
        accept_suggestions=accept_suggestions,
        part_filled=True,
        out=out,
        overwrite=overwrite,
        watcher=watcher,
    )


def check(
    test: FilePath | Design | SavedScreen,
    records: GivenRecords,
    *,
    outcome: str | None = None,
    positive: object = (),
    no_outcome: bool = False,
    id_column: str | None = None,
    missing: MissingCodes | None = None,
    answers: Mapping[str, str] | None = None,
    accept_suggestions: bool = False,
    out: FilePath | None = None,
    overwrite: bool = False,
    watcher: Watcher | None = None,
) -> Checked:
    """Accuracy, cost, calibration and drift, as `costscreen check` gives. Print the result.

    The outcome is decided as it was at design, unless an `outcome` column is named.
    """
    other = outcome_of(outcome, positive)
    if other and no_outcome:
        raise InputError("Give an outcome column or --no-outcome, not both.")
    inputs = _paths(records)
    if isinstance(test, Design):
        saved = SavedScreen(test.test, evidence_of(test.run, test.choice))
        inputs += tuple(test.study.source_paths)
    elif isinstance(test, SavedScreen):
        saved = test
    else:
        saved, inputs = load_saved_screen(test), (*inputs, os.fspath(test))
    if out is not None:
        check_suffix(Path(out))
        check_outputs([Path(out)], inputs, overwrite)
    progress, reference = (
        partial((watcher or ProgressOnly()).progress, "Checking"),
        saved.evidence.data.reference,
    )
    by_index = reference and reference.index and not (other or no_outcome)
    new = read_new_records(
        DesignedTest(saved.test, saved.evidence.data),
        records,
        Answering(answers or {}, accept_suggestions),
        missing,
        progress=part_of(progress, 0, 0.5),
        also=reference.columns if reference and by_index else (),
        id_column=id_column,
        counts_people=True,
    )
    tried = try_on_records(saved, new, other, id_column, not no_outcome, part_of(progress, 0.5, 1))
    checked = describe_check(saved, new.records, tried, other)
    checked = replace(checked, inputs=(*inputs, *new.files))
    if out is not None:
        write_check(checked, out, overwrite)
    return checked


def _designed(test: GivenTest) -> DesignedTest:
    if isinstance(test, Design):
        assert test.study.current is not None
        # A file that was joined at design describes those residents, and not next month's.
        return replace(DesignedTest.of_run(test.study.current, test.test), joined_files=())
    if isinstance(test, ScreeningTest):
        return DesignedTest(test)
    return test if isinstance(test, DesignedTest) else DesignedTest.of_file(test)


def _paths(records: GivenRecords | Records) -> tuple[str, ...]:
    sources = () if isinstance(records, Records) else plan_of(records).sources
    return tuple(source.path for source in sources)
