"""From records and plain arguments to a chosen test."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from costscreen.api.question import (
    GivenCosts,
    cost_sheet_of,
    method_choices,
    outcome_of,
    preset_question,
    question_of,
)
from costscreen.api.reading import (
    FilePath,
    GivenRecords,
    Import,
    MissingCodes,
    Types,
    plan_of,
    several,
)
from costscreen.api.result import Design, Outputs, run_reviewed
from costscreen.cohort import CostSheet
from costscreen.common.doubts import Answering
from costscreen.common.errors import InputError
from costscreen.common.progress import ProgressOnly, Watcher
from costscreen.methods.options import OptionValue
from costscreen.records import Source
from costscreen.study import Study
from costscreen.validation import Goal, Settings


def design(
    records: GivenRecords,
    costs: GivenCosts | None = None,
    *,
    outcome: str | None = None,
    positive: object = (),
    index_above: float | None = None,
    id_column: str | None = None,
    facility_column: str | None = None,
    keep_copies: bool = False,
    unit: str | None = None,
    presets: str | Iterable[str] = (),
    mapping: FilePath | None = None,
    codebook: FilePath | Source | None = None,
    types: Types | None = None,
    missing: MissingCodes | None = None,
    answers: Mapping[str, str] | None = None,
    accept_suggestions: bool = False,
    methods: str | Iterable[str] = (),
    options: Mapping[str, OptionValue] | None = None,
    paper_scenarios: bool = False,
    budget: float | None = None,
    target: float | None = None,
    min_sensitivity: float | None = None,
    cap: float | None = None,
    referral_cost: float | None = None,
    folds: int = Settings.folds,
    seed: int = Settings.seed,
    effort: str = Settings.effort,
    references: bool = Settings.references,
    hold_out_facilities: bool = Settings.hold_out_facilities,
    points: bool = Settings.score_cards,
    distil_to: str = Settings.distil_to,
    max_items: int = Settings.max_items,
    out: FilePath | None = None,
    save_study: FilePath | None = None,
    overwrite: bool = False,
    watcher: Watcher | None = None,
) -> Design:
    """Design and validate screening tests, and choose one, as `costscreen design` does.

    `records` and `costs` are paths or data frames. Give an `outcome` column, or `index_above` for
    a frailty index. Files are written only for `out` and `save_study`. Bad input raises InputError,
    and open questions about the records its subclass OpenQuestions.
    """
    watcher, methods = watcher or ProgressOnly(), several(methods)
    settings = Settings(
        methods=method_choices(methods, options or {}, paper_scenarios),
        goal=Goal(
            _number(budget),
            Goal.target if target is None else float(target),
            _number(min_sensitivity),
            _number(cap),
            _number(referral_cost),
            on_paper=not (methods or paper_scenarios),
            target_stated=target is not None,
        ),
        folds=folds,
        seed=seed,
        effort=effort,
        references=references,
        hold_out_facilities=hold_out_facilities,
        score_cards=points,
        distil_to=distil_to,
        max_items=max_items,
    )
    wanted = outcome_of(outcome, positive)
    if save_study is not None and isinstance(records, pd.DataFrame):
        raise InputError("A study refers to its records by path. Give a file, not a data frame.")
    files = [each for each in (costs, mapping) if not isinstance(each, pd.DataFrame | CostSheet)]
    files.append(codebook.path if isinstance(codebook, Source) else codebook)
    sources = (source.path for source in plan_of(records).sources)
    outputs = Outputs(out, save_study, overwrite)
    outputs.check([*sources, *filter(None, files)])
    sheet = cost_sheet_of(costs)

    reading = Import(records, partial(watcher.progress, "Reading"))
    given_types = [column.name for column in reading.plan.columns] + reading.set_types(types or {})
    if codebook is not None:
        watcher.note(reading.use_codebook(codebook))
    reading.set_missing(missing or {})
    matched = preset_question(reading, several(presets), mapping, given_types, watcher)
    typed = reading.before_review()
    question = question_of(typed, sheet, matched, wanted, index_above)
    sheet = question.costs
    if costs is None:
        roles = (name for name in (outcome, id_column, facility_column) if name)
        sheet = sheet.without(typed.column(name).name for name in roles)
    if costs is None and matched is None:
        watcher.note("There is no cost sheet, so every usable column costs 1.")
    question = replace(
        question,
        costs=replace(sheet, unit=unit or sheet.unit),
        id_column=id_column,
        facility_column=facility_column,
        keep_copies=keep_copies,
    )
    reviewed = reading.review(question, settings, Answering(answers or {}, accept_suggestions))
    outputs.check_study(Study(reviewed.inputs))
    return outputs.write(run_reviewed(reviewed, watcher))


def _number(given: float | None) -> float | None:
    return None if given is None else float(given)
