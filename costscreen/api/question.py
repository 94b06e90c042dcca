"""From plain arguments to what a study asks: the outcome, the costs and the methods."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from costscreen.api.reading import FilePath, Import, frame_table, several
from costscreen.cohort import (
    CostSheet,
    FrailtyIndex,
    Outcome,
    Question,
    default_cost_sheet,
    index_from_sheet,
    load_mapping,
    match_presets,
    read_cost_sheet,
)
from costscreen.cohort.presets import preset_named
from costscreen.cohort.sheet_files import cost_sheet_in
from costscreen.common.errors import InputError
from costscreen.common.phrases import counted, some_of
from costscreen.common.progress import Watcher
from costscreen.methods.options import OptionValue, parse_options
from costscreen.methods.registry import DEFAULT_METHODS, find_method
from costscreen.records import Records
from costscreen.study.edits.presets import with_presets
from costscreen.study.study import Inputs
from costscreen.validation import MethodChoice, paper_scenarios

GivenCosts: TypeAlias = FilePath | pd.DataFrame | CostSheet

ANY_PRESET = "auto"


def cost_sheet_of(given: GivenCosts | None) -> CostSheet | None:
    if given is None or isinstance(given, CostSheet):
        return given
    if isinstance(given, pd.DataFrame):
        return cost_sheet_in(frame_table(given, "the cost sheet"))
    return read_cost_sheet(given)


def outcome_of(column: str | None, positive: object) -> Outcome | None:
    answers = tuple(str(answer) for answer in several(positive))
    if column is None and answers:
        raise InputError("Positive answers belong to an outcome column. Name it (--outcome).")
    return None if column is None else Outcome(column, answers)


def preset_question(
    reading: Import,
    presets: Sequence[str],
    saved: FilePath | None,
    typed: Iterable[str],
    watcher: Watcher,
) -> Question | None:
    """Match the columns to presets, and give them their types, unless they were `typed` already.

    Returns the costs and any index that the presets offer.
    """
    if not presets and saved is None:
        return None
    if presets and saved is not None:
        raise InputError("Give presets or a saved mapping, not both.")
    records = reading.before_review()
    named = [name for name in presets if name.lower() != ANY_PRESET]
    mapping = match_presets(records, named) if saved is None else load_mapping(Path(saved))
    unmatched = [name for name in named if preset_named(name).name not in mapping.presets]
    if unmatched or len(mapping.absent(records)) == len(mapping.matches):
        wanted = saved or " or ".join(unmatched) or "a preset"
        raise InputError(
            f"No heading of {records.name} matches {wanted}. "
            "`costscreen template` writes the usual headings; or match the columns in the window "
            "and save the mapping."
        )
    plain = Inputs(reading.plan, Question(costs=default_cost_sheet(records)))
    inputs = with_presets(plain, records, mapping, as_outcome=True, kept=typed)
    assert inputs.plan is not None
    reading.plan = inputs.plan
    tally = Counter(match.preset for match in mapping.matches if match.column in records)
    matched = (f"{counted(count, 'column')} to {preset}" for preset, count in tally.items())
    watcher.note(f"Matched {', '.join(matched)}.")
    if inputs.question.index and (lacking := mapping.lacking_deficits(records)):
        watcher.note(f"No column was matched to these deficits of the eFI: {some_of(lacking)}.")
    if absent := mapping.absent(records):
        watcher.note(f"In the mapping but not in {records.name}: {some_of(absent)}.")
    return inputs.question


def question_of(
    records: Records,
    sheet: CostSheet | None,
    preset: Question | None,
    outcome: Outcome | None,
    index_above: float | None,
) -> Question:
    """What was given outranks what a preset offers."""
    costs = sheet or (preset.costs if preset else default_cost_sheet(records))
    if outcome and index_above is not None:
        raise InputError("Give an outcome column or a cut-off for the index, not both.")
    if outcome:
        return Question(outcome=outcome, costs=costs)
    if index_above is None and preset is None:
        raise InputError(
            "Say what the test should find: an outcome column (--outcome), or a frailty index "
            f"(--index-above {FrailtyIndex.above})."
        )
    above = FrailtyIndex.above if index_above is None else index_above
    if preset is None or (sheet and any(row.deficit for row in sheet.rows)):
        return Question(index=index_from_sheet(costs, records, above), costs=costs)
    if preset.index:
        return Question(index=replace(preset.index, above=above), costs=costs)
    raise InputError(
        f"{records.name} has too few of the eFI's deficits to build it. Name an outcome column "
        '(--outcome), or mark deficits "yes" in a cost sheet (--costs).'
    )


def method_choices(
    names: Sequence[str], options: Mapping[str, OptionValue], scenarios: bool
) -> tuple[MethodChoice, ...]:
    choices = list(paper_scenarios()) if scenarios else []
    for name in names or (() if scenarios else DEFAULT_METHODS):
        method = find_method(name).name
        if all(choice.method != method for choice in choices):
            choices.append(MethodChoice(method))
    for key, value in options.items():
        name, dot, option = key.partition(".")
        if not dot:
            raise InputError(f"'{key}' names no method. Write it as METHOD.OPTION=VALUE.")
        owner, option = find_method(name), option.strip().replace("-", "_")
        parsed = getattr(parse_options(owner.name, owner.options, {option: value}), option)
        theirs = [at for at, choice in enumerate(choices) if choice.method == owner.name]
        if not theirs:
            raise InputError(
                f"{key} is set, but {owner.name} is not run. Add --method {owner.name}."
            )
        for at in theirs:
            if choices[at].variant and option in paper_scenarios()[0].options:
                raise InputError(f"The paper's scenarios each set {key}. Leave one of the two out.")
            choices[at] = replace(choices[at], options=choices[at].options | {option: parsed})
    return tuple(choices)
