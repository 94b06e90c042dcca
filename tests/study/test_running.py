from dataclasses import replace

import numpy as np
import pytest

from costscreen.cohort import build_cohort, example_records
from costscreen.common.errors import InputError
from costscreen.records import Column, RowFilter
from costscreen.study import (
    History,
    Study,
    example_inputs,
    load_records,
    load_tables,
    run_inputs,
    validated_cohort,
)
from costscreen.validation import choose, validate


def test_the_example_can_be_filtered_and_retyped_like_a_file():
    plan = example_inputs().plan
    assert load_records(plan).columns == example_records().columns
    item = next(c for c in example_records().columns if c.kind == "ordered")
    plan = replace(
        plan, columns=(Column(item.name, "category"),), filters=(RowFilter("Sex", "is", ("Male",)),)
    )
    records = load_records(plan, tables=load_tables(plan))
    assert set(records.text("Sex")) == {"Male"}
    assert (records.column(item.name).kind, records.column(item.name).label) == (
        "category",
        item.label,
    )
    assert "Synthetic" in records.name


def test_a_cancelled_run_keeps_the_methods_that_finished(study):
    snapshots = run_inputs(study.inputs, load_records(study.inputs.plan))
    last = next(snapshot for snapshot in snapshots if snapshot.curves)
    snapshots.close()
    assert not last.as_run().complete
    assert study.current.run.complete
    assert 0 < len(last.as_run().curves) < len(study.current.run.curves)
    assert replace(last, curves=()).as_run() is None


def test_held_out_rows_are_not_in_the_order_of_the_file(study):
    truth = study.current.run.curves[0].truth
    # The file is sorted by the outcome, so its order would give a correlation near 0.87.
    assert abs(np.corrcoef(truth.positive, np.arange(240))[0, 1]) < 0.25
    assert np.array_equal(truth.person, np.arange(240))


def test_whoever_has_the_records_can_line_the_rows_up_and_the_figures_are_unchanged(study):
    records = load_records(study.inputs.plan)
    plain = build_cohort(records, study.inputs.question)
    *_, last = validate(plain, study.inputs.settings)
    rows = validated_cohort(study.current, records).source_rows
    for ours, theirs in zip(study.current.run.curves, last.curves, strict=True):
        assert np.array_equal(ours.truth.fold, theirs.truth.fold[rows])
        assert np.array_equal(ours.points[-1].held_out.risk, theirs.points[-1].held_out.risk[rows])
    assert study.choice().figures == choose(last.curves, study.inputs.settings.goal).figures


def test_runs_with_other_costs_share_the_order_so_that_they_can_be_paired(study):
    question = study.inputs.question
    question = replace(question, costs=question.costs.with_use(["item 0"], "never"))
    *_, last = run_inputs(replace(study.inputs, question=question), load_records(study.inputs.plan))
    ours, theirs = last.curves[0].truth, study.current.run.curves[0].truth
    assert np.array_equal(ours.positive, theirs.positive)
    assert np.array_equal(ours.fold, theirs.fold)


def test_other_records_cannot_be_lined_up(study, residents, tmp_path):
    residents.assign(weight=residents.weight + 1).to_csv(tmp_path / "other.csv", index=False)
    plan = study.inputs.plan
    other = load_records(
        replace(plan, source=replace(plan.source, path=str(tmp_path / "other.csv")))
    )
    with pytest.raises(InputError, match="does not hold the records"):
        validated_cohort(study.current, other)


def seeded(seed):
    inputs = Study().inputs
    return Study(replace(inputs, settings=replace(inputs.settings, seed=seed)))


def test_undo_and_redo_walk_the_labelled_edits():
    history = History(seeded(0))
    history.edit(seeded(1), "One")
    history.edit(seeded(2), "Two")
    history.edit(seeded(2), "Nothing")
    assert (history.undo_label, history.redo_label) == ("Two", None)
    assert [history.undo(), history.undo(), history.undo()] == [seeded(1), seeded(0), seeded(0)]
    assert (history.undo_label, history.redo_label) == (None, "One")
    assert history.redo() == seeded(1)
    history.edit(seeded(3), "Three")
    assert (history.redo_label, history.undo()) == (None, seeded(1))


def test_a_drag_is_one_edit_and_old_edits_are_forgotten():
    history = History(seeded(0), most_edits=2)
    for seed in (1, 2, 3):
        history.edit(seeded(seed), "Drag", merge=True)
    assert history.undo() == seeded(0)
    for seed in (4, 5, 6):
        history.edit(seeded(seed), "Edit")
    assert [history.undo() for _ in range(3)] == [seeded(5), seeded(4), seeded(4)]
