"""Jobs on a saved study: run it again, edit its card, or export its test with no run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from costscreen.api.reading import FilePath
from costscreen.api.result import Design, Outputs, run_reviewed, run_to_end
from costscreen.common.doubts import Answering
from costscreen.common.errors import InputError
from costscreen.common.overwriting import check_outputs
from costscreen.common.phrases import listed
from costscreen.common.progress import ProgressOnly, Watcher
from costscreen.common.words import Headings, fold
from costscreen.export.folder import exported_files
from costscreen.methods.card.edits import CardEdit
from costscreen.records import ImportPlan
from costscreen.review import review
from costscreen.screens.screen import ScreeningTest
from costscreen.study import Study, check_sources, load_records, load_tables, open_study, relink
from costscreen.study.saving import save_study
from costscreen.study.study import Picked
from costscreen.validation import Run


def repeat(
    study_file: FilePath,
    *,
    run: int | None = None,
    records: FilePath | None = None,
    accept_changes: bool = False,
    answers: Mapping[str, str] | None = None,
    accept_suggestions: bool = False,
    out: FilePath | None = None,
    save_study: FilePath | None = None,
    overwrite: bool = False,
    watcher: Watcher | None = None,
) -> Design:
    """Repeat the run on show, or run number `run`, from 1. A stale study runs as it now stands.

    `records` says where the main file is now. A file whose content has changed is refused unless
    `accept_changes` is set.
    """
    watcher, file = watcher or ProgressOnly(), Path(study_file)
    study = _to_repeat(open_study(file), file, run)
    study = _relinked(study, file, records, accept_changes, watcher)
    before, plan = study.current, _plan(study, file)
    outputs = Outputs(out, save_study, overwrite)
    outputs.check([file, *(each.path for each in plan.sources)])
    outputs.check_study(study)
    tables = load_tables(plan, partial(watcher.progress, "Reading"))
    if before is None or study.stale:
        if before:
            watcher.note("The records or settings differ from the last run's, so results may too.")
        answering = Answering(answers or {}, accept_suggestions)
        fresh = run_reviewed(review(study.inputs, tables, answering), watcher)
        return outputs.write(fresh.worded(study.wording))
    # A repeat is exact, so a question that the saved run never met is only pointed out.
    for doubt in review(before.inputs, tables).settled.open:
        watcher.note(f"Not asked of the saved run: {doubt.asks} Answer it in the window.")
    typed = load_records(plan, tables=tables)
    # The budget at the time is a point on the curves; today's only chooses among the points.
    by_hand = before.picked if before.picked and before.picked.for_goal is None else None
    finished = run_to_end(before.inputs, typed, watcher)
    again = replace(finished.study, inputs=study.inputs, wording=study.wording)
    for edited in filter(None, (curve.edited for curve in before.run.curves)):
        original = again.with_pick(Picked(edited.curve, edited.budget))
        again = finished.editing.edit(original, edited.edits, finished.residents)
    finished = finished.of_study(again.with_current(picked=by_hand, kept=before.kept))
    watcher.note(_comparison(before.run, finished.run))
    return outputs.write(finished)


def edit_study(
    study_file: FilePath,
    edits: Sequence[CardEdit] = (),
    *,
    test: str | None = None,
    name: str | None = None,
    texts: Iterable[tuple[str, str, str]] = (),
    out: FilePath | None = None,
    overwrite: bool = False,
    **wording: Any,
) -> Design:
    """Edit, word and name the chosen test, or the kept `test`, and save the study in its place.

    The study keeps every edit that was tried, so later figures allow for it. `texts` and `wording`
    are as in `Wording`. An item may be named as loosely as in an edit.
    """
    design = Design.of(open_study(study_file))
    check_outputs(exported_files(out), [study_file, *design.study.source_paths], overwrite)
    design = design if test is None else design.adopting(test)
    design = design.edited(*edits) if edits else design
    worded = replace(design.study.wording, **wording)
    for item, answer, text in texts:
        worded = worded.with_text(*_on_the_form(design.test, item, answer), text)
    design = design.worded(worded)
    design = design if name is None else design.kept(name)
    save_study(design.study, study_file)
    exported = () if out is None else design.export(out, overwrite)
    return replace(design, files=(*exported, Path(study_file)))


def _on_the_form(test: ScreeningTest, item: str, answer: str) -> tuple[str, str]:
    """An item and its answer, spelled as the form has them. No answer stands for the question."""
    items = test.screen.printable.form(test).items if test.screen.printable else ()
    found = items[Headings([each.feature for each in items], "The form").position(item)]
    answers = {"": ""} | {fold(each.answer): each.answer for each in found.answers}
    if fold(answer) not in answers:
        offered = listed(each.answer for each in found.answers)
        raise InputError(f'"{found.feature}" has no answer "{answer}". It has {offered}.')
    return found.feature, answers[fold(answer)]


def export_study(
    study_file: FilePath, out: FilePath, overwrite: bool = False, test: str | None = None
) -> Design:
    """The chosen test, or the kept `test`. The records need not be there."""
    design = Design.of(open_study(study_file))
    design = design if test is None else design.adopting(test)
    edited = "The study was edited after this run. These are the results from before the edit."
    notes = (edited,) if design.study.stale else ()
    return replace(design, notes=notes, files=design.export(out, overwrite))


def _to_repeat(study: Study, file: Path, run: int | None) -> Study:
    if run is None:
        return study
    if not 1 <= run <= len(study.runs):
        raise InputError(f"{file.name} has no run {run}: it holds {len(study.runs)}, from 1.")
    return replace(study, inputs=study.runs[run - 1].inputs, shown=run - 1)


def _plan(study: Study, file: Path) -> ImportPlan:
    if study.inputs.plan is None:
        raise InputError(f"{file.name} has no records yet. Open it in the window and choose some.")
    return study.inputs.plan


def _relinked(
    study: Study, file: Path, records: FilePath | None, accept_changes: bool, watcher: Watcher
) -> Study:
    plan = _plan(study, file)
    needed = {source.path for source in plan.sources}
    hints = {} if records is None else {plan.source.path: Path(records)}
    for status in check_sources(study, file, hints):
        if status.path not in needed or status.state == "same":
            continue
        if status.found is None:
            raise InputError(
                f"{hints.get(status.path, status.path)}, which {file.name} needs, was not found. "
                "Put it beside the study, or say where the records are (--records)."
            )
        if status.state == "changed" and not accept_changes:
            raise InputError(
                f"{status.found} differs from the file that {file.name} was made from. Choose the "
                "original (--records), or run on this one (--accept-changes)."
            )
        watcher.note(f"Using {status.found}, which has {status.state}.")
        study = relink(study, status.path, status.found)
    return study


def _comparison(saved: Run, again: Run) -> str:
    def figures(run: Run) -> list[object]:
        # A cancelled run saved only some of its curves.
        curves = (run.curve(curve.name) for curve in saved.curves)
        return [curve and repr([point.figures for point in curve.points]) for curve in curves]

    if figures(saved) == figures(again):
        return "Every saved figure was repeated exactly."
    return (
        f"The figures differ from the saved ones, which costscreen {saved.version} made on "
        f"{saved.finished[:10]}. Another version or another kind of computer can do that."
    )
