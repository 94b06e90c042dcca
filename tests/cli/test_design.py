import errno
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from costscreen.cli.console import Console
from costscreen.cli.reading_options import row_filter
from costscreen.records import RowFilter
from costscreen.screening.screen_file import load_saved_screen
from costscreen.study import Autosave, load_records, open_study
from costscreen.validation import Goal, MethodChoice, Settings


def inputs_of(design, *options, **keywords):
    ran = design(*options, "--save-study", "s.costscreen", **keywords)
    assert ran.status == 0, ran.err
    return open_study("s.costscreen").inputs


def test_design_then_apply(design, command, frame):
    ran = design("--budget", "3")
    assert ran.status == 0
    assert ran.out.index("200 rows read") < ran.out.index("Screening test")
    assert "100%" in ran.err
    assert sorted(os.listdir("out")) == ["curve.csv", "report.pdf", "screen.json", "screen.xlsx"]  # noqa: PTH208
    (chosen,) = pd.read_csv("out/curve.csv").query("chosen").itertuples()
    assert chosen.mean_cost <= 3
    assert chosen.sensitivity + chosen.specificity > 1.5

    frame.drop(columns="frail")[::-1].to_csv("new.csv", index=False, sep=";")
    ran = command("apply", "out/screen.json", "new.csv", "--out", "r.csv", "--id", "resident id")
    results = pd.read_csv("r.csv")[::-1].reset_index(drop=True)
    assert list(results.columns[:5]) == ["Resident ID", "result", "risk", "cost", "asked"]
    assert results["Resident ID"].equals(frame["Resident ID"])
    assert ((results.result == "positive") == frame.frail).mean() > 0.75
    assert f"{(results.result == 'positive').sum()} positive" in ran.out


def test_every_option_reaches_the_study(design):
    options = (
        "--method genetic --set genetic.generations=3 --budget 2 --target 0.7 --cap 4 --seed 7 "
        "--min-sensitivity 0.6 --points --distil-to flowchart --facility home --unit minutes "
        "--hold-out-facilities --keep-copies"
    )
    inputs = inputs_of(design, *options.split(), "--id", "Resident ID")
    methods = (MethodChoice("staged"), MethodChoice("genetic", {"generations": 3}))
    assert inputs.settings == Settings(
        methods,
        Goal(2, 0.7, 0.6, 4, target_stated=True),
        3,
        7,
        "quick",
        False,
        True,
        True,
        "flowchart",
    )
    question = inputs.question
    assert (question.id_column, question.facility_column) == ("Resident ID", "home")
    assert (question.costs.unit, question.keep_copies) == ("minutes", True)


def test_the_papers_scenarios_are_twelve_runs(design):
    inputs = inputs_of(design, "--paper-scenarios", "--set", "genetic.generations=2", "--folds", 2)
    genetic = [choice for choice in inputs.settings.methods if choice.method == "genetic"]
    assert [choice.options["generations"] for choice in genetic] == [2] * 12


def test_an_index_is_built_from_the_sheet(design, frame):
    ran = design(outcome=("--index-above", "0.5"))
    assert f"{(frame.iloc[:, 1:7].mean(axis=1) > 0.5).sum()} of them frail" in ran.out


def test_what_is_dropped_or_left_out_is_printed(design, frame, costs):
    frame.assign(item5=1, frail=frame.frail.mask(frame.index < 7)).to_csv(
        "records.csv", index=False
    )
    ran = design("--filter", "age at least 70")
    assert '"item5"' in ran.out.split("Screening test")[0]
    assert f"Rows left out: {(frame.age < 70).sum()}" in ran.out
    assert f"no outcome: {(frame.age[:7] >= 70).sum()}" in ran.out


def test_types_and_missing_codes_travel_with_the_screen(design, frame, costs):
    frame.assign(age=frame.age.mask(frame.index < 9, 999)).to_csv("records.csv", index=False)
    costs.loc[len(costs)] = ["home", 1, ""]
    costs.to_csv("costs.csv", index=False)
    plan = inputs_of(design, "--missing", "age=999", "--type", "home=ordered:Yew|Oak|Elm|Ash").plan
    assert pd.isna(load_records(plan).values("age")).sum() == 9
    age, home = load_saved_screen("out/screen.json").test.features[-2:]
    assert "999" in age.missing_codes
    assert (home.kind, home.levels) == ("ordered", ("Yew", "Oak", "Elm", "Ash"))


def test_a_sheet_a_join_the_latest_row_and_age_give_the_clean_files_result(design, frame):
    design()
    clean = Path("out/curve.csv").read_bytes()
    born = [f"02/03/{2020 - age}" for age in frame.age]
    main = frame.drop(columns=["age", "item4", "item5"]).assign(born=born, seen="01/04/2020")
    with pd.ExcelWriter("book.xlsx") as book:
        frame[:3].to_excel(book, sheet_name="Old", index=False)
        earlier = main[:50].assign(seen="02/03/2020", item0=0)
        pd.concat([main, earlier]).to_excel(book, sheet_name="Now", index=False)
    other = frame[["Resident ID", "item4", "item5"]].rename(columns={"Resident ID": "URN"})
    other[::-1].to_csv("more.csv", index=False)
    options = "--sheet Now --date-order day-first --age born seen --latest seen --join more.csv"
    ran = design(
        *options.split(), "--on", "Resident ID=URN", "--id", "Resident ID", records="book.xlsx"
    )
    assert ran.status == 0, ran.err
    assert Path("out/curve.csv").read_bytes() == clean


@pytest.mark.parametrize(
    ("rule", "parts"),
    [
        ("age >= 75", ("age", "at least", ("75",))),
        ("age is at least 75", ("age", "at least", ("75",))),
        ("band=<65", ("band", "is", ("<65",))),
        ("wing is not A | B", ("wing", "is not", ("A", "B"))),
        ("He is mobile is Yes", ("He is mobile", "is", ("Yes",))),
        ("score is not blank", ("score", "is not blank", ())),
    ],
)
def test_filters_are_read(rule, parts):
    assert row_filter(rule) == RowFilter(*parts)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--outcome fail", 'Did you mean "frail"'),
        ("--outcome home", "--positive"),
        ("--index-above 0.2", "not both"),
        ("--costs nowhere.csv", "nowhere.csv was not found"),
        ("--costs records.csv", "not a cost sheet"),
        ("--method magic", "no method 'magic'"),
        ("--set genetic.population=9", "genetic is not run"),
        ("--set staged.nothing=1", "no option 'nothing'"),
        ("--set rounds", "METHOD.OPTION=VALUE"),
        ("--budget -1", "budget cannot be"),
        ("--budget nan", "budget cannot be"),
        ("--budget lots", "--budget"),
        ("--target 85", "proportion"),
        ("--folds 1", "folds"),
        ("--effort huge", "quick"),
        ("--hold-out-facilities", "facility"),
        ("--filter age", "not understood"),
        ("--filter age>200", "No rows"),
        ("--latest age", "--id"),
        ("--on age", "after the --join"),
        ("--join costs.csv", "--on"),
        ("--type age=big", "Choose from"),
        ("--type age=date:1|2", "do not suit"),
        ("--type age=number:9|2", "lowest and highest"),
        ("--missing weight=9", 'no column "weight"'),
        ("--preset ACFI", "No heading"),
        ("--preset AFCI", "no preset"),
        ("--encoding klingon", "encoding"),
        ("--separator ab", "one mark"),
        ("--save-study records.csv", ".costscreen"),
        ("--out records.csv", "is a file"),
        ("--bugdet 3", "--bugdet"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(design, folder, options, words):
    ran = design(*options.split())
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert words in ran.err
    assert sorted(path.name for path in folder.iterdir()) == ["costs.csv", "records.csv"]


def test_an_input_is_never_overwritten(design, command):
    shutil.copy("records.csv", "curve.csv")
    assert "is an input" in design("--out", ".", records="curve.csv").err
    design()
    before = Path("records.csv").read_bytes()
    for out in ("out/../records.csv", "out/screen.json"):
        assert "is an input" in command("apply", "out/screen.json", "records.csv", "--out", out).err
    assert Path("records.csv").read_bytes() == Path("curve.csv").read_bytes() == before


def test_a_locked_or_read_only_output_fails_before_the_records_are_read(design, monkeypatch):
    Path("out").mkdir()
    Path("out/screen.xlsx").touch()
    Path("out/~$screen.xlsx").touch()
    assert "open in Excel" in design(records="absent.csv").err

    def refuse(*arguments):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)
    assert "Permission denied" in design("--out", "other", records="absent.csv").err


def test_a_workbook_opened_during_the_run_does_not_lose_the_run(design, command, monkeypatch):
    design()
    before = Path("out/curve.csv").read_bytes()
    monkeypatch.setattr(Console, "progress", lambda *arguments: Path("out/~$screen.xlsx").touch())
    ran = design("--seed", "5")
    assert (ran.status, Path("out/curve.csv").read_bytes()) == (2, before)
    assert command("export", ran.err.split('"')[-2], "--out", "again").status == 0
    (kept,) = Autosave.left_behind()
    assert kept.recover().inputs.settings.seed == 5
    kept.discard()


def test_ctrl_c_stops_the_threads_and_writes_nothing(design, monkeypatch):
    def interrupt(console, task, *rest):
        if task != "Reading":
            raise KeyboardInterrupt

    monkeypatch.setattr(Console, "progress", interrupt)
    ran = design("--method", "genetic", "--effort", "thorough")
    assert (ran.status, ran.err) == (130, "costscreen: Cancelled.\n")
    assert not Path("out").exists()


@pytest.mark.parametrize("kind", ["category", "ordered"])
def test_a_column_of_noughts_and_ones_can_be_given_another_type(design, kind):
    assert design("--type", f"item0={kind}").status == 0
    column = load_saved_screen("out/screen.json").test.features[0]
    assert (column.name, column.kind, column.levels) == ("item0", kind, ("0", "1"))


def test_which_of_two_words_is_the_yes_is_not_guessed(design, frame):
    frame.assign(item0=frame.item0.map({0: "Left", 1: "Right"})).to_csv("records.csv", index=False)
    assert design("--type", "item0=yes-no").status == 2
