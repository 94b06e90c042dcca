"""Save and open a .costscreen file. It holds no resident's answers, name, number or row."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from costscreen.common.errors import InputError
from costscreen.common.files import write_file
from costscreen.common.progress import Progress, no_progress
from costscreen.records import ImportPlan, RowFilter, fold
from costscreen.study.archive import damaged, pack, unpack
from costscreen.study.document import from_document, to_document
from costscreen.study.loading import load_tables, tokens_for
from costscreen.study.soundness import is_sound
from costscreen.study.sources import with_sources_recorded
from costscreen.study.study import Inputs, Study
from costscreen.study.withholding import (
    Tokens,
    could_name_a_resident,
    identifying,
    withheld_plan,
)

STUDY_SUFFIX = ".costscreen"


def save_study(
    study: Study, path: str | os.PathLike[str], progress: Progress = no_progress
) -> None:
    """Whatever happens, the file is either the old one or the new one.

    It may read the source files, so keep it off the window's thread.
    """
    file = Path(path)
    study = with_sources_recorded(_without_identifiers(study), file.absolute().parent)
    write_file(file, pack(to_document(study), file, progress))


def open_study(path: str | os.PathLike[str], progress: Progress = no_progress) -> Study:
    """The source files are not needed, nor looked at: see `check_sources`."""
    file = Path(path)
    document = unpack(file, progress)
    try:
        study = from_document(document)
        if is_sound(study):
            return study
    except (InputError, ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise damaged(file) from error
    raise damaged(file)


def _without_identifiers(study: Study) -> Study:
    harmless: dict[RowFilter, None] = {}
    read = cache(_tokens_if_readable)

    def cleaned(inputs: Inputs, plan: ImportPlan) -> ImportPlan:
        private = identifying(plan, inputs.question, ())
        filters = [each for each in plan.filters if could_name_a_resident(each)]
        # Only the records can tell whether a column that has no saved type is an identifier.
        unsure = {fold(each.column) for each in filters if each not in study.harmless_filters}
        tokens = None
        if unsure or withheld_plan(plan, private, None) != plan:
            tokens = read(replace(plan, filters=(), latest=None))
        if tokens:
            private = identifying(plan, inputs.question, tokens.records.columns)
        private |= {name for name in unsure if not tokens or name not in tokens.records}
        harmless.update({each: None for each in filters if fold(each.column) not in private})
        return withheld_plan(plan, private, tokens)

    return replace(study.with_each_plan(cleaned), harmless_filters=tuple(harmless))


def _tokens_if_readable(plan: ImportPlan) -> Tokens | None:
    try:
        return tokens_for(plan, load_tables(plan))
    except InputError:
        return None
