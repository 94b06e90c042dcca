"""Save and open a .costscreen file. It holds no resident's answers, name, number or row."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.common.files import write_file
from costscreen.common.overwriting import WouldOverwrite, check_outputs, is_study
from costscreen.common.progress import Progress, no_progress
from costscreen.records import ImportPlan, RowFilter, fold
from costscreen.screens.form import Wording
from costscreen.study.archive import damaged, pack, unpack
from costscreen.study.document import from_document, is_sound, to_document
from costscreen.study.loading import load_tables, tokens_for
from costscreen.study.migration import add_refits, from_format_1
from costscreen.study.redacted_plan import (
    Tokens,
    could_name_a_resident,
    identifying,
    quoted_answers,
    redacted_plan,
)
from costscreen.study.sources import named_by_content, with_sources_recorded
from costscreen.study.study import Inputs, Study


def save_study(
    study: Study,
    path: str | os.PathLike[str],
    progress: Progress = no_progress,
    overwrite: bool = False,
) -> None:
    """Whatever happens, the file is either the old one or the new one.

    It replaces any study, as saving an edited one must: see `check_study_file` for a new one.
    It may read the source files, so keep it off the window's thread.
    """
    file = Path(path)
    check_outputs([file], study.source_paths, overwrite or is_study(file))
    write_file(file, pack(to_document(_as_saved(study, file)), file, progress))


def check_study_file(study: Study, file: Path, overwrite: bool = False) -> None:
    """Without `overwrite`, it replaces only a study of which it holds every run and setting."""
    try:
        check_outputs([file], study.source_paths, overwrite)
    except WouldOverwrite:
        if not _holds_all_of(study, file):
            raise


def open_study(path: str | os.PathLike[str], progress: Progress = no_progress) -> Study:
    """The source files are not needed, nor looked at: see `check_sources`."""
    file = Path(path)
    version, document = unpack(file, progress)
    try:
        if version == 1:
            add_refits(document)
        study = from_document(document)
        if is_sound(study):
            return from_format_1(study) if version == 1 else study
    except (InputError, ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise damaged(file) from error
    raise damaged(file)


def _as_saved(study: Study, file: Path) -> Study:
    return with_sources_recorded(_without_identifiers(study), file.absolute().parent)


def _holds_all_of(study: Study, file: Path) -> bool:
    try:
        old = named_by_content(open_study(file))
    except InputError:
        return False
    new = named_by_content(_as_saved(study, file))
    by_hand = any(run.picked and run.picked.for_goal is None for run in old.runs)
    loses_a_pick = by_hand and not any(run.picked for run in new.runs)
    if (old.wording not in (Wording(), new.wording)) or _named(old) - _named(new):
        return False
    return not loses_a_pick and all(inputs in new.all_inputs for inputs in old.all_inputs)


def _named(study: Study) -> set[str]:
    return {kept.name for run in study.runs for kept in run.kept}


def _without_identifiers(study: Study) -> Study:
    harmless: dict[RowFilter, None] = {}

    def cleaned(inputs: Inputs, plan: ImportPlan) -> ImportPlan:
        filters = [each for each in plan.filters if could_name_a_resident(each)]
        unsure = frozenset(fold(f.column) for f in filters if f not in study.harmless_filters)
        edits = tuple(_last_edit(source.path) for source in plan.sources)
        saved = _cleaned_plan(plan, inputs.question.id_column, unsure, edits)
        harmless.update({each: None for each in filters if each in saved.filters})
        return saved

    return replace(study.with_each_plan(cleaned), harmless_filters=tuple(harmless))


@lru_cache(maxsize=32)
def _cleaned_plan(
    plan: ImportPlan, id_column: str | None, unsure: frozenset[str], edits: object
) -> ImportPlan:
    """Only the records can tell whether the `unsure` columns are identifiers.

    The answer is kept until the files' `edits` change, so that autosave does not read them again.
    """
    private = identifying(plan, id_column, ())
    needs_records = unsure or quoted_answers(plan) or redacted_plan(plan, private, None) != plan
    tokens = _tokens_if_readable(plan) if needs_records else None
    if tokens:
        private = identifying(plan, id_column, tokens.records.columns)
    private |= {name for name in unsure if not tokens or name not in tokens.records}
    return redacted_plan(plan, private, tokens, id_column)


def _last_edit(path: str) -> tuple[int, int] | None:
    # A file that is locked for now counts as away, so that it is tried again once it is free.
    with suppress(OSError, ValueError), Path(path).open("rb") as file:
        about = os.fstat(file.fileno())
        return about.st_mtime_ns, about.st_size
    return None


def _tokens_if_readable(plan: ImportPlan) -> Tokens | None:
    try:
        return tokens_for(plan, load_tables(plan))
    except InputError:
        return None
