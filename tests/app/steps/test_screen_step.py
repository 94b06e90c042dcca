from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPushButton

from costscreen.app.steps.screen import ScreenStep
from costscreen.app.steps.screen.personalising import PersonalisingDialog
from costscreen.cohort import CostRow, CostSheet, Outcome, Question
from costscreen.methods.conversions import Conversion
from costscreen.methods.staged import STAGED
from costscreen.records import ImportPlan, Join, Source
from costscreen.report.evidence import evidence_of
from costscreen.screening.screen_file import screen_bytes
from costscreen.screens import Result, administer
from costscreen.study import Inputs, Study, load_records, open_study, run_inputs, save_study
from costscreen.validation import Goal, MethodChoice, Settings, jobs

NAMES = ("Age", "Falls", "<b>Grip</b>", "Dizzy")
AGE, FALLS, GRIP, DIZZY = range(4)


def synthetic(people=240):
    """Falls tells the outcome in the younger half, and grip in the older."""
    rng = np.random.default_rng(0)
    age, grip = rng.uniform(70, 100, people).round(1), rng.uniform(5, 35, people).round(1)
    falls, dizzy = rng.choice(["No", "Yes"], (2, people))
    frail = np.where(age < 85, falls == "Yes", grip < 20)
    columns = dict(zip(NAMES, (age, falls, grip, dizzy), strict=True))
    ids = [f"R{number:04}" for number in range(people)]
    return pd.DataFrame({"Resident ID": ids, **columns, "Frail": frail.astype(int)})


def designed(path):
    synthetic().to_csv(path, index=False)
    costs = CostSheet(tuple(CostRow(name, float(name != "Age")) for name in NAMES))
    settings = Settings((MethodChoice("icare"),), Goal(budget=1.5), folds=2, references=False)
    inputs = Inputs(
        ImportPlan(Source(str(path))), Question(Outcome("Frail"), costs=costs), settings
    )
    # These tests need some exportable test beside iCARE's own, however it is made.
    staged = Conversion("distilled", "distilled", lambda t, _: STAGED.design(t, STAGED.options()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "conversions_for", lambda *_: (staged,))
        *_, last = run_inputs(inputs, load_records(inputs.plan))
    return Study(inputs).with_run(inputs, last.as_run())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return designed(tmp_path_factory.mktemp("screen") / "home.csv")


@pytest.fixture
def step(session, study, show_step, idle):
    session.reset(study)
    step = show_step(ScreenStep)
    idle()
    return step


@pytest.fixture
def answer(qtbot, idle):
    def type_in(step, feature, text):
        editor = step.resident.form.rows[feature].editor
        assert editor.isVisible()
        if isinstance(editor, QComboBox):
            editor.setCurrentText(text)
            editor.activated.emit(editor.currentIndex())
        else:
            editor.selectAll()
            qtbot.keyClicks(editor, text)
            qtbot.keyClick(editor, Qt.Key.Key_Return)
        idle()

    return type_in


def use_icare(step, idle):
    step.tests.setCurrentIndex(1)
    step.tests.activated.emit(1)
    idle()


def test_without_a_test_it_says_what_to_do(show_step):
    step = show_step(ScreenStep)
    assert step.status().state == "waiting"
    assert "Design a test first" in step.banner.text
    assert not step.pages.isVisible()


def test_answers_lead_to_the_result_that_the_test_gives(step, answer):
    typed, page = {AGE: "93", FALLS: "Yes", GRIP: "8", DIZZY: "No"}, step.resident
    while page.consultation.result == Result.WAITING:
        assert page.headline.text().startswith("Collect next")
        feature = next(f for f in page.consultation.wanted if page.form.rows[f].value is None)
        answer(step, feature, typed[feature])
    expected = administer(step.test, np.array([[93, 1, 8, 0.0]]))
    assert page.consultation.result == expected.result[0] == Result.POSITIVE
    assert page.risk.text() == f"{expected.risk[0]:.1%}" == page.rounds.rows[-1][2]
    assert page.consultation.cost == expected.cost[0]


def test_unknown_answers_end_incomplete_with_no_risk(step, answer):
    page = step.resident
    while page.consultation.result == Result.WAITING:
        feature = next(f for f in page.consultation.wanted if page.form.rows[f].value is None)
        answer(step, feature, "Unknown")
    assert page.consultation.result == Result.INCOMPLETE
    assert "%" not in page.risk.text()


def test_a_mistyped_number_is_named_and_the_old_answer_is_dropped(step, answer, idle):
    use_icare(step, idle)
    answer(step, AGE, "75")
    answer(step, AGE, "7x")
    assert "7x" in step.resident.form.rows[AGE].problem.text()
    assert step.resident.consultation.wanted.tolist() == [AGE]


def test_an_extreme_number_counts_once_it_is_vouched_for(step, answer, idle):
    use_icare(step, idle)
    row = step.resident.form.rows[AGE]
    answer(step, AGE, "7x")
    assert row.vouch.isHidden()
    answer(step, AGE, "12")
    assert (row.value, row.vouch.isHidden()) == (None, False)
    row.vouch.click()
    idle()
    assert (row.value, row.problem.isHidden()) == (12, True)
    assert AGE not in step.resident.consultation.wanted


def test_icare_ranks_explains_and_flags(step, answer, idle):
    use_icare(step, idle)
    page = step.resident
    for age, best in (("72", "Falls"), ("98", "<b>Grip</b>")):
        answer(step, AGE, age)
        assert page.ranked.rows[0][::2] == (best, "1")
        assert page.headline.text() == f"Collect next: {best}"
    answer(step, GRIP, "6")
    assert page.chart.bars[0][0] == "<b>Grip</b>: 6"
    assert page.chart.bars[0][1] > 0
    assert not page.warning.isVisible()
    answer(step, GRIP, "110")
    assert "unlike anyone" in page.warning.text


def test_icare_uses_an_answer_that_it_did_not_ask_for(step, answer, idle):
    use_icare(step, idle)
    answer(step, AGE, "72")
    page = step.resident
    page.ranking.activated.emit(
        page.ranked.index([r[0] for r in page.ranked.rows].index("Dizzy"), 0)
    )
    answer(step, DIZZY, "Yes")
    assert page.consultation.asked.tolist() == [AGE, DIZZY]
    assert page.consultation.cost == 1


@pytest.mark.parametrize("icare", [False, True])
def test_a_picked_resident_has_the_result_in_the_list(step, idle, icare):
    if icare:
        use_icare(step, idle)
    step.resident.pick_wanted.emit()
    idle()
    assert "designed on these records" in step.file.banner.text
    results = step.file.screened.results
    for person in (7, 21, 100):
        step.file.search.setText(f"r{person:04}")
        step.file.table.activated.emit(step.file.model.index(0, 0))
        idle()
        shown = step.resident.consultation
        assert step.pages.currentWidget() is step.resident
        assert (shown.result, shown.cost) == (results.result[person], results.cost[person])
        assert shown.risk == pytest.approx(results.risk[person])


def test_a_file_is_screened_and_exported_but_never_overwritten(step, idle, answers, tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "list.csv"
    synthetic(30).drop(columns="Frail").to_csv(new, index=False)
    before = new.read_bytes()
    assert step.takes_file(new)
    step.open_file(new)
    idle()
    answers.next += [new, out]
    step.file.export.click()
    assert step.file.banner.tone == "error"
    step.file.export.click()
    idle()
    written = pd.read_csv(out)
    assert new.read_bytes() == before
    assert written["Resident ID"].tolist() == [row[0] for row in step.file.model.rows]
    assert [f"{risk:.1%}" for risk in written["risk"]] == [row[2] for row in step.file.model.rows]


def test_whole_numbers_name_residents_and_a_new_study_starts_afresh(step, session, idle, tmp_path):
    synthetic(30).assign(**{"Resident ID": np.arange(30.0) + 10032}).to_csv(
        tmp_path / "n.csv", index=False
    )
    step.file.part_filled.click()
    step.open_file(tmp_path / "n.csv")
    idle()
    assert step.file.model.rows[0][0] == "10032"
    session.reset(Study())
    assert not step.file.part_filled.isChecked()


def test_another_unit_is_asked_about_and_a_stray_cell_flags_its_row(step, idle, tmp_path):
    frame = synthetic(30).astype(object)
    frame.to_csv(tmp_path / "plain.csv", index=False)
    frame["<b>Grip</b>"] *= 2.2046
    frame.loc[0, "<b>Grip</b>"] = "weak"
    frame.to_csv(tmp_path / "pounds.csv", index=False)
    step.open_file(tmp_path / "plain.csv")
    idle()
    expected = [row[:3] for row in step.file.model.rows]
    step.open_file(tmp_path / "pounds.csv")
    idle()
    assert list(step.file.questions.pickers) == ["unit:<b>Grip</b>"]
    assert not step.file.model.rows and not step.file.export.isEnabled()
    step.file.questions.go_on.click()
    idle()
    first, *rest = step.file.model.rows
    assert first[1:3] == ("No result, check the answers", "")
    assert "cannot read <b>Grip</b>" in first
    assert [row[:3] for row in rest] == expected[1:]
    assert not step.file.questions.isVisible()


def test_an_extreme_number_in_a_file_can_be_vouched_for(step, idle, tmp_path):
    frame = synthetic(30)
    frame.loc[0, "<b>Grip</b>"] = 400
    frame.to_csv(tmp_path / "strong.csv", index=False)
    step.open_file(tmp_path / "strong.csv")
    idle()
    assert not step.file.model.rows[0][2]
    *_, vouch = (b for b in step.file.banner.findChildren(QPushButton) if "real" in b.text())
    vouch.click()
    picker = step.file.questions.pickers["extreme:<b>Grip</b>"]
    picker.setCurrentIndex(1)
    step.file.questions.go_on.click()
    idle()
    assert step.file.model.rows[0][2]


def test_the_designs_join_is_repeated(session, show_step, idle, answers, tmp_path):
    def split(frame, main, other):
        frame[["Resident ID", "Age", "Frail"]].to_csv(tmp_path / main, index=False)
        frame.drop(columns=["Age", "Frail"])[::-1].to_csv(tmp_path / other, index=False)

    split(synthetic(), "home.csv", "notes.csv")
    join = Join(Source(str(tmp_path / "notes.csv")), "Resident ID")
    costs = CostSheet(tuple(CostRow(name, 1.0, use="always") for name in NAMES))
    inputs = Inputs(
        ImportPlan(Source(str(tmp_path / "home.csv")), joins=(join,)),
        Question(Outcome("Frail"), costs=costs),
        Settings((MethodChoice("staged"),), folds=2, effort="quick", references=False),
    )
    *_, last = run_inputs(inputs, load_records(inputs.plan))
    session.reset(Study(inputs).with_run(inputs, last.as_run()))
    step = show_step(ScreenStep)
    idle()
    step.file.screen_own_records()
    idle()
    expected = step.file.model.rows
    step.open_file(tmp_path / "home.csv")
    idle()
    step.file.questions.go_on.click()
    idle()
    assert step.file.model.rows == expected

    split(synthetic()[:30], "may.csv", "may notes.csv")
    (tmp_path / "notes.csv").unlink()
    step.open_file(tmp_path / "may.csv")
    idle()
    answers.next = [tmp_path / "may notes.csv"]
    step.file.banner.findChildren(QPushButton)[-1].click()
    idle()
    assert step.file.model.rows == expected[:30]


def test_a_file_that_lacks_columns_leaves_no_old_list(step, idle, tmp_path):
    # iCARE itself may ask for any column, whichever the chosen test needs.
    use_icare(step, idle)
    step.file.screen_own_records()
    idle()
    synthetic(30)[["Resident ID", "Falls"]].to_csv(tmp_path / "thin.csv", index=False)
    step.open_file(tmp_path / "thin.csv")
    idle()
    assert "thin.csv lacks" in step.file.banner.text
    assert not step.file.model.rows
    assert not step.file.export.isEnabled()
    step.file.part_filled.click()
    idle()
    assert "Collect next" in step.file.model.headings


def test_icare_is_made_again_for_an_opened_study(step, session, study, idle, tmp_path):
    use_icare(step, idle)
    original, people = step.test, session.cohort.values[:40]
    save_study(study, tmp_path / "a.costscreen")
    session.reset(open_study(tmp_path / "a.costscreen"))
    idle()
    use_icare(step, idle)
    assert step.test.screen is not original.screen
    assert administer(step.test, people).risk == pytest.approx(administer(original, people).risk)


def test_icare_is_not_made_again_from_other_records(session, show_step, idle, tmp_path):
    save_study(designed(tmp_path / "home.csv"), tmp_path / "a.costscreen")
    synthetic(200).to_csv(tmp_path / "home.csv", index=False)
    session.reset(open_study(tmp_path / "a.costscreen"))
    step = show_step(ScreenStep)
    idle()
    use_icare(step, idle)
    assert "does not hold the records" in step.banner.text
    assert not step.pages.isVisible()


def test_a_saved_test_needs_no_study(show_step, study, idle, tmp_path):
    choice, file = study.choice(), tmp_path / "screen.json"
    file.write_bytes(screen_bytes(choice.test, evidence_of(study.current.run, choice)))
    step = show_step(ScreenStep)
    step.open_file(file)
    idle()
    assert step.test.screen == choice.test.screen
    assert step.resident.consultation.result == Result.WAITING


def test_a_stale_test_says_so(step, session, idle):
    session.edit("Seed", replace(session.inputs, settings=replace(session.inputs.settings, seed=1)))
    idle()
    assert step.status().state == "stale"
    assert step.banner.tone == "warning"
    assert step.banner.isVisible()


def test_one_action_tells_whether_personalising_helps(step, idle):
    step.personalising.trigger()
    dialog = step.findChild(PersonalisingDialog)
    idle()
    assert dialog.banner.text.startswith("Yes, personalising helps")
    assert len(dialog.plot.panels[0].listDataItems()) == 5
    assert "Yes" in [row[-1] for row in dialog.model.rows]
    dialog.paper.click()
    assert dialog.runner.busy
    assert dialog.verdict is None
    dialog.reject()
    assert not dialog.runner.busy


def test_another_study_starts_with_no_resident_on_show(step, session, study, answer, idle):
    use_icare(step, idle)
    answer(step, AGE, "91")
    step.file.screen_source(Path(study.inputs.plan.source.path))
    idle()
    assert step.file.screened is not None
    session.reset(study)
    idle()
    assert step.test is session.chosen.choice.test
    assert step.file.screened is None and step.resident.form.answers()[1].all()
