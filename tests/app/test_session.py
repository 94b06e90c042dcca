from dataclasses import replace

from costscreen.cohort import Question
from costscreen.records import Column, ImportPlan, Source
from costscreen.study import Inputs


def test_the_example_becomes_a_cohort_and_undo_takes_it_away(example_session, settle):
    session = example_session
    assert len(session.tables) == 1
    assert session.cohort.flow.rows_read == session.records.rows_read
    session.undo()
    assert (session.tables, session.records, session.cohort) == ((), None, None)
    session.redo()
    settle()
    assert session.cohort is not None


def test_a_change_of_type_does_not_read_the_file_again(session, settle, tmp_path):
    path = tmp_path / "records.csv"
    path.write_text("age,falls\n" + "".join(f"{70 + n},{n % 5}\n" for n in range(30)))
    session.edit("Open", Inputs(ImportPlan(Source(str(path)))))
    settle()
    path.unlink()
    session.edit_plan("Change a type", columns=(Column("falls", "category"),))
    settle()
    assert session.records.column("falls").kind == "category"
    session.reload()
    settle()
    assert session.records is None
    assert "records.csv" in session.records_error


def test_only_the_last_of_several_quick_edits_shows(example_session, settle):
    session, cut_offs = example_session, []
    index = session.inputs.question.index
    session.cohort_changed.connect(lambda: cut_offs.append(session.cohort.target.index_above))
    for above in (0.15, 0.18, 0.25):
        session.edit_question("Change the cut-off", index=replace(index, above=above))
    settle()
    assert cut_offs == [0.25]


def test_a_question_that_cannot_be_run_gives_its_reason(example_session, settle):
    session = example_session
    session.edit_question("Clear the costs", costs=Question().costs)
    settle()
    assert session.cohort is None
    assert "cost sheet" in session.cohort_error
