import io
import shlex

import numpy as np
import pandas as pd
import pytest

from costscreen.cli import main
from costscreen.cohort import read_cost_sheet
from costscreen.common.errors import InputError
from costscreen.records.nhanes import Request, import_survey, open_survey, tasks
from costscreen.records.nhanes.codes import codes_by_rule
from costscreen.records.nhanes.facts import known
from costscreen.records.nhanes.importing import records_csv
from tests.records.nhanes.nhanes_support import PEOPLE, write_cycle, write_table

NAN = np.nan
DIABETES = {"task": "diabetes"}


@pytest.fixture
def folder(tmp_path):
    write_cycle(tmp_path / "cdc")
    return tmp_path / "cdc"


def run(folder, *features, **choices):
    request = Request(features=features, **choices or DIABETES)
    imported = import_survey(open_survey(folder), request)
    frame = pd.read_csv(io.BytesIO(records_csv(imported)), index_col="SEQN")
    return frame.rename(columns=lambda heading: heading.split()[0]), imported


def first(column, count):
    return column.astype(object).where(column.notna(), None).tolist()[:count]


def test_tables_join_on_seqn_whatever_their_order(folder):
    write_table(folder, "BMX_D", SEQN=[3, 9999, 1], BMXWT=[73, 99, 71])
    assert first(run(folder, "weight")[0].weight, 4) == [71, None, 73, None]


def test_any_layout_letter_case_or_compression_gives_the_same(folder):
    plain = write_table(folder, "BMX_D", BMXWT=[70, 80.1])
    expected = run(folder, "bmxwt")[0]
    plain.unlink()
    write_table(folder, "BMX_D", file="2005/exam/bmx_d (1).Xpt.GZ", BMXWT=[70, 80.1])
    write_table(folder, "DEMO_D", file="zcopy/DEMO_D.xpt", RIDAGEYR=[50], RIDSTATR=[2])
    (folder / "._BMX_D.XPT").write_bytes(b"\0\5")
    frame, imported = run(folder, "bmxwt")
    assert frame.equals(expected) and first(frame.weight, 2) == [70, 80.1]
    assert "left out" not in " ".join(imported.notes)


def test_a_row_for_each_medicine_is_one_person(folder):
    write_table(
        folder,
        "RXQ_RX_D",
        SEQN=[1, 1, 2, 3],
        RXDUSE=[1, 1, 2, 9],
        RXDCOUNT=[2, 2, NAN, NAN],
        RXDDAYS=[10, 400, NAN, NAN],
    )
    frame, imported = run(folder, "RXDCOUNT", "RXDDAYS")
    assert len(frame) == PEOPLE and first(frame.medicines, 3) == [2, 0, None]
    assert "RXDDAYS is left out: it has several values for one person." in imported.notes


def test_pre_pandemic_files_are_never_pooled_with_2017(folder):
    write_cycle(folder, "{}_J", 1001)
    write_cycle(folder, "P_{}", 2001)
    frame, imported = run(folder, "age")
    assert set(frame.index // 1000) == {0, 2}
    assert "2017-2018 are left out" in " ".join(imported.notes)
    assert set(run(folder, "age", **DIABETES, cycles=("2017-18",))[0].index // 1000) == {1}
    with pytest.raises(InputError, match="count twice"):
        run(folder, "age", **DIABETES, cycles=("2017-2018", "2017-2020"))


def test_codes_are_by_variable_and_yes_is_one(folder):
    write_table(folder, "SMQ_D", SMQ020=[1, 2, 7, 9])
    write_table(folder, "SLQ_D", SLD010H=[7, 9, 77, 99])
    write_table(folder, "XYQ_D", XYQ010=[7, 9, 12, 99], XYQ020=[77, 99, 120, 999])
    write_table(folder, "BIOPRO_D", LBXSBU=[7, 9, 12, 99])
    frame = run(folder, "smoked", "sleep_hours", "XYQ010", "XYQ020", "LBXSBU")[0]
    assert [first(frame[name], 4) for name in frame.columns[:-1]] == [
        ["yes", "no", None, None],
        [7, 9, None, None],
        [7, 9, 12, None],
        [77, 99, 120, None],
        [7, 9, 12, 99],
    ]


@pytest.mark.parametrize(
    ("values", "missing", "doubtful"),
    [
        ([1, 2] * 20 + [7, 9], {7, 9}, set()),
        (list(range(8)) * 30, set(), set()),
        ([*range(8), 77, 99], {77, 99}, set()),
        ([5, 40, 666, 999], {666, 999}, set()),
        ([20, 76, 77, 85], set(), set()),
        ([20, 76, 77], set(), {77}),
        ([1, 6, 7, 9], set(), {7, 9}),
        ([NAN], set(), set()),
    ],
)
def test_the_rule_for_codes(values, missing, doubtful):
    codes = codes_by_rule(np.array(values, float))
    assert (codes.missing, codes.doubtful) == (missing, doubtful)


def test_a_doubtful_code_is_reported_until_a_codebook_settles_it(folder):
    write_table(folder, "XYQ_D", XYQ010=[1, 2, 6, 7, 9], XYQ020=[1, 2])
    assert "7 and 9 may be real" in " ".join(run(folder, "XYQ010")[1].notes)
    assert "XYQ010" not in run(folder, **DIABETES, automatic=True)[0]
    assert len(run(folder, "age", outcome="XYQ010", above=1)[0]) == 0.6 * PEOPLE
    (folder / "Codebook.CSV").write_text(
        "table,variable,codes\n"
        "XYQ_D,XYQ010,1 to 7=Range of Values (n=5) | 9=Don't know (n=1) [skip to X] | .=Missing\n"
        "XYQ_D,XYQ020,1=Yes | 2=No | 7=Refused\n"
    )
    frame = run(folder, "XYQ010", "XYQ020")[0]
    assert first(frame.XYQ010, 5) == [1, 2, 6, 7, None] and first(frame.XYQ020, 2) == ["yes", "no"]


def test_those_with_a_walking_aid_are_not_blank(folder):
    write_table(folder, "PFQ_D", PFQ054=[1, 2, 2], PFQ061B=[NAN, 2, NAN], PFQ061C=[NAN, 2, 9])
    frame = run(folder, "PFQ061B", "PFQ061C")[0]
    for name in ("walking_difficulty", "stairs_difficulty"):
        assert first(frame[name], 3) == ["needs a walking aid", "some difficulty", None]


def test_zero_is_zero_but_not_a_diastolic_reading_and_labels_are_latin1(folder):
    write_table(folder, "BPX_D", BPXDI1=[0, 0, 80], BPXDI2=[0, 70, 60])
    path = write_table(folder, "DPQ_D", labels={"DPQ010": "Caf? visits"}, DPQ010=[0, 1])
    path.write_bytes(path.read_bytes().replace(b"Caf?", b"Caf\xe9"))
    frame, imported = run(folder, "diastolic", "DPQ010")
    assert first(frame.diastolic, 3) == [None, 70, 80] and first(frame.DPQ010, 2) == [0, 1]
    assert imported.features[1][0].label == "Café visits"


def test_renamed_variables_and_the_top_age_agree_across_cycles(folder):
    write_cycle(folder, RIDAGEYR=[85, 40])
    write_table(folder, "SLQ_D", SLD010H=[6])
    assert run(folder, "age")[0].age.max() == 85
    write_cycle(folder, "{}_I", 1001)
    write_table(folder, "SLQ_I", 1001, SLD012=[7.5])
    frame = run(folder, "age", "SLD012")[0]
    assert frame.age.max() == 80 and frame.sleep_hours[[1, 1001]].tolist() == [6, 7.5]
    with pytest.raises(InputError, match="80 or less"):
        run(folder, **DIABETES, min_age=85)


def test_an_outcome_is_never_filled_in_and_the_sample_is_described(folder):
    write_table(folder, "GLU_D", LBXGLU=[99, 100, 125, 126, NAN])
    frame, imported = run(folder, "age")
    assert first(frame.diabetes, 4) == ["normal", "prediabetes", "prediabetes", "diabetes"]
    assert len(frame) == 240 and "60 with no known outcome" in imported.notes[0]
    assert "unweighted" in imported.notes[2] and "care homes" in imported.notes[2]
    answers = {"MCQ160B": [1, 2, 2], "MCQ160C": [9, 2, 9], "MCQ160D": [2], "MCQ160E": [2]}
    write_table(folder, "MCQ_D", **answers)
    assert run(folder, "age", task="heart")[0].heart.loc[:3].to_dict() == {1: "yes", 2: "no"}


@pytest.mark.parametrize("keep", [0, 100, 4000, 4003, -80, -1])
@pytest.mark.parametrize("file", ["BMX_D.XPT", "BMX_D.XPT.gz"])
def test_a_damaged_file_is_named_and_the_rest_load(folder, file, keep):
    noise = np.random.default_rng(0).random((2, PEOPLE))
    path = write_table(folder, "BMX_D", file=file, BMXWT=noise[0], BMXHT=noise[1])
    path.write_bytes(path.read_bytes()[:keep])
    frame, imported = run(folder)
    assert list(frame) == ["age", "sex", "diabetes"]
    assert f"{file} is left out: it is damaged" in " ".join(imported.notes)


def test_what_leaks_an_outcome_is_not_taken_automatically(folder):
    rng = np.random.default_rng(1)
    level, noise = rng.normal(50, 10, (2, PEOPLE))
    ill = level > 55
    labels = {"LBXAA": "Alpha (mg/L)", "LBXAB": "Alpha (mmol/L)"}
    write_table(folder, "AAA_D", labels=labels, LBXAA=level, LBXAA2=level + noise)
    write_table(folder, "BBB_D", labels=labels, LBXAB=level + noise, LBXBB=np.exp(level / 9))
    write_table(folder, "CCC_D", LBXCC=level + noise, LBDCCSI=(level + noise) / 18)
    write_table(
        folder,
        "XYQ_D",
        XYQ010=np.where(ill, noise, NAN),
        XYQ020=np.where(ill, NAN, noise),
        XYQ030=np.where(ill & (noise > 50), 1, 2),
    )
    frame, imported = run(folder, outcome="LBXAA", above=55, max_missing=1)
    assert list(frame) == ["age", "sex", "LBXCC", "glucose", "LBXAA"]
    assert (frame.LBXAA == "yes").tolist() == ill.tolist() and imported.min_information > 0


@pytest.mark.parametrize(
    ("features", "choices", "message"),
    [
        (["WTMEC2YR"], DIABETES, "how the survey was run"),
        (["seqn"], DIABETES, "how the survey was run"),
        (["LBXGLU"], DIABETES, "defines the outcome"),
        (["hba1c"], DIABETES, "restates the outcome"),
        (["agee"], DIABETES, "Did you mean age"),
        ([], {"outcome": "glucose"}, "above or below"),
        ([], {"outcome": "glucose", "above": 900}, "0 are positive"),
        ([], {"outcome": "sex"}, "male.*female"),
        ([], {"task": "gout"}, "not a task"),
        ([], DIABETES | {"cycles": ("2011",)}, "Choose from 2005-2006"),
        ([], DIABETES | {"max_missing": 50}, "from 0 to 1"),
    ],
)
def test_a_bad_request_names_the_fix(folder, features, choices, message):
    write_table(folder, "GHB_D", LBXGH=[5, 6])
    with pytest.raises(InputError, match=message):
        run(folder, *features, **choices)


def test_a_folder_needs_its_people(folder):
    (folder / "DEMO_D.XPT").unlink()
    with pytest.raises(InputError, match="no DEMO file"):
        open_survey(folder)


def test_the_printed_command_designs_a_test(folder, tmp_path, capsys):
    write_table(folder, "XYQ_D", labels={"XYQ010": '=Cups; "a day" $5 %'}, XYQ010=[1, 2, 3, 4])
    assert main(["nhanes", str(folder), "--list", "cups"]) == 0
    assert "XYQ010" in capsys.readouterr().out
    command = ["nhanes", str(folder), "--outcome", "glucose", "--above", "125", "--out"]
    assert main([*command, str(tmp_path / "out")]) == 0
    printed = shlex.split(capsys.readouterr().out.splitlines()[-1])
    sheet = read_cost_sheet(tmp_path / "out" / "costs.csv")
    assert [row.cost for row in sheet.rows] == [2, 2, 4] and sheet.min_information == 0.002
    assert main([*printed[1:], "--method", "greedy", "--no-references"]) == 0
    assert pd.read_csv(tmp_path / "out" / "results" / "curve.csv").auc.max() > 0.7
    assert main([*command, str(tmp_path / "out")]) == 2


def test_a_whole_survey_agrees_with_its_codebook_and_the_ready_made_task(data):
    survey = open_survey(data / "nhanes")
    # The synthetic survey has only these.
    compared = ("age", "ethnicity", "sleep_hours", "drinks_a_day", "bmi", "hdl")
    for name in data.either(synthetic=compared, real=known().measures):
        measure = known().measures[name]
        listed = [c.missing for (_, s), c in survey.codebook.items() if s in measure.sources]
        assert listed and set().union(*listed) <= set(measure.missing), name
    wanted = {name for task in tasks().values() for name in task.features}
    assert wanted <= set(known().measures)
    assert set(data.either(synthetic=compared, real=wanted)) <= set(survey.variables)
    ours = run(data / "nhanes" / "2015-2016")[0]
    theirs = pd.read_csv(data / "tasks" / "diabetes" / "records.csv").tail(len(ours))
    for name in ("diabetes", *compared):
        assert first(ours[name], len(ours)) == first(theirs[name], len(ours))
