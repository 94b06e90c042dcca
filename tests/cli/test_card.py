"""The card from the command line: chosen by default, scored, edited, worded and kept."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from costscreen.api import CardEdit, Design, open_study
from costscreen.study.edits.kept_tests import kept_tests, with_check
from costscreen.validation.choice import CheckRecord

STUDY = "s.costscreen"


def exported(folder="out"):
    return json.loads(Path(folder, "screen.json").read_text("utf-8"))


def asked(folder="out"):
    saved = exported(folder)
    return [saved["features"][row["feature"]]["name"] for row in saved["screen"]["rows"]]


@pytest.fixture
def by_default(command):
    usual = "records.csv --costs costs.csv --outcome frail --out out --effort quick --folds 3"
    return lambda *more: command("design", *usual.split(), "--no-references", *more)


@pytest.fixture
def study(by_default):
    by_default("--method", "card", "--budget", "4", "--save-study", STUDY)


def test_with_no_method_the_card_is_chosen_and_apply_gives_its_score(by_default, command, frame):
    by_default("--max-items", "3")
    curves = pd.read_csv("out/curve.csv")
    assert set(curves.method) == {"card", "genetic", "staged"}
    assert list(curves.method[curves.chosen]) == ["card"] and len(asked()) <= 3
    assert "on a computer" in exported()["evidence"]["on_a_computer"]
    for _ in range(2):
        command("apply", "out/screen.json", "records.csv", "--out", "results.csv")
    results, rows = (
        pd.read_csv("results.csv"),
        dict(zip(asked(), exported()["screen"]["rows"], strict=True)),
    )

    def points(name, answer):
        row = rows[name]
        return row["points"][sum(answer >= n for n in row["limits"]) if row["limits"] else answer]

    for person, result in zip(frame.to_dict("records"), results.itertuples(), strict=True):
        assert result.score == sum(points(name, person[name]) for name in result.asked.split(";"))


def test_named_methods_are_chosen_among_as_they_were(by_default):
    by_default("--method", "staged", "--method", "genetic")
    assert exported()["kind"] == "staged_score"


def test_edits_are_made_in_order_and_stay_in_the_study(study, command):
    *_, second_last, last = before = asked()
    command("edit", STUDY, "--drop", second_last.upper(), "--move", last, "1", "--out", "edited")
    assert asked("edited") == [last, *before[:-2]]
    evidence = exported("edited")["evidence"]
    assert len(evidence["edits"]) == 2 and "edited after seeing results" in evidence["unmet"][0]
    command("edit", STUDY, "--move", last, "2")
    saved = open_study(STUDY)
    assert [len(c.edited.edits) for c in saved.current.run.curves if c.edited] == [2, 3]
    assert not saved.stale


def test_two_answers_that_read_the_same_are_pointed_out(study):
    design = Design.of(open_study(STUDY))
    item = design.test.screen.form(design.test).rounds[0].items[0]
    first, second, *_ = (each.answer for each in item.answers)
    alike = design.worded(design.study.wording.with_text(item.feature, second, first.upper()))
    assert "read the same" in alike.form_warning and not design.form_warning


def test_an_edit_that_is_given_up_still_counts(study):
    first = Design.of(open_study(STUDY))
    first.edited(CardEdit("drop", asked()[0]))
    second = first.edited(CardEdit("drop", asked()[1]))
    assert sum(bool(curve.edited) for curve in second.run.curves) == 2
    assert asked()[0] in [second.test.features[item].name for item in second.test.screen.items]


def test_a_check_on_new_records_takes_the_mark_off(study):
    edited = Design.of(open_study(STUDY)).edited(CardEdit("drop", asked()[0]))
    record = CheckRecord("next year.csv", edited.choice.point.figures.table)
    checked = Design.of(with_check(edited.study, edited.choice, record))
    assert "check it on new records" in " ".join(edited.choice.unmet)
    assert "check it on new records" not in " ".join(checked.choice.unmet)
    assert "next year.csv" in str(checked)
    assert checked.edited(CardEdit("move", asked()[-1])).choice.checked is None


def test_wording_and_labels_leave_the_run_fresh_and_a_kept_test_comes_back(study, command):
    item = next(name for name in asked() if name != "age")
    words = ("--ask", item, "Has she fallen?", "--reword", item, "yes", "Yes, this year")
    command("edit", STUDY, "--name", "Short form", "--paper-size", "letter", *words)
    command("edit", STUDY, "--drop", item, "--name", "Shorter form")
    saved = open_study(STUDY)
    assert [kept.name for _, kept in kept_tests(saved)] == ["Short form", "Shorter form"]
    plan = replace(saved.inputs.plan, labels=((asked()[-1], "A new label"),))
    relabelled = replace(saved, inputs=replace(saved.inputs, plan=plan))
    assert not relabelled.stale
    assert "A new label" in [column.title for column in relabelled.choice().test.features]
    command("export", STUDY, "--test", "Short form", "--out", "kept")
    wording = exported("kept")["wording"]
    assert asked("kept") == asked()
    assert (wording["name"], wording["paper_size"]) == ("Short form", "Letter")
    assert wording["texts"] == [[item, "", "Has she fallen?"], [item, "Yes", "Yes, this year"]]


def test_a_repeat_makes_the_same_edits_and_keeps_the_wording(study, command):
    command("edit", STUDY, "--move", asked()[-1], "1")
    command("edit", STUDY, "--drop", asked()[0], "--name", "Ours", "--out", "edited")
    ran = command("run", STUDY, "--out", "again")
    assert "repeated exactly" in ran.out
    for part in ("screen", "wording"):
        assert exported("again")[part] == exported("edited")[part]
    assert exported("again")["evidence"]["figures"] == exported("edited")["evidence"]["figures"]


def test_a_study_with_the_analysts_wording_is_not_replaced_unasked(study, by_default, command):
    again = ("--method", "card", "--budget", "4", "--save-study", STUDY)
    assert by_default(*again).status == 0
    command("edit", STUDY, "--if-positive", "Tell the nurse in charge.")
    assert "--overwrite" in by_default(*again).err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--drop", "weight"], 'no column "weight"'),
        (["--move", "item0", "99"], "no line 99"),
        (["--move", "item0", "top"], "then numbers"),
        (["--limits", "item0", "3"], "not scored in bands"),
        (["--reword", "item0", "Maybe", "Perhaps"], 'no answer "Maybe"'),
        (["--test", "Ours"], 'no test called "Ours"'),
    ],
)
def test_a_refused_edit_leaves_the_study_as_it_was(study, command, options, words):
    before = Path(STUDY).read_bytes()
    ran = command("edit", STUDY, *options)
    assert ran.status == 2 and words in ran.err
    assert Path(STUDY).read_bytes() == before
