"""The job, on synthetic records, through Python and the command line."""

from functools import partial

import pandas as pd
import pytest

import costscreen
from costscreen.api import OwnTerm, find_deficits, load_terms, save_terms
from costscreen.common.progress import Cancelled, ProgressOnly
from costscreen.records import ImportPlan, Join, Source

RESIDENTS = pd.DataFrame(
    {
        "UR": ["007", "008", "=009"],
        "Assessed": ["2026-06-30"] * 3,
        "Note": ["Dizzy. CFS 6", "", "Denies dizziness"],
        "Meds": ["alpha; beta; gamma; delta; epsilon", "alpha; beta", ""],
        "Count": [4, 5, None],
    }
)
DIAGNOSES = pd.DataFrame(
    [
        ("007", "HTN", "2026-06-30", "Active"),
        ("007", "Hypertension", "2020-01-15", "Active"),
        ("007", "Anaemia", "2026-01-15", "Resolved"),
        ("008", "I50.9", "2026-07-01", "Active"),
        ("008", "Gout", "2019-01-15", "Active"),
        ("008", "COPD", "", "Unresolved"),
        ("404", "Stroke", "2026-01-15", "Active"),
    ],
    columns=["UR", "Diagnosis", "Onset", "Status"],
)
JOINED = ImportPlan(Source("r.csv"), joins=(Join(Source("d.csv"), "UR"),))
DATED = {"entry_date": "Onset", "assessed": "Assessed"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RESIDENTS.to_csv("r.csv", index=False)
    DIAGNOSES.to_csv("d.csv", index=False)


def initials(records=JOINED, **options):
    table = costscreen.deficits(records, id_column="UR", **options).iloc[:, 1:37]
    return [" ".join(name[:3] for name in table.columns[row == 1]) for row in table.to_numpy()]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["Ana Hyp", "Art Hea Res", ""]),
        ({"status": "Status"}, ["Hyp", "Art Hea Res", ""]),
        (DATED, ["Ana Hyp", "Art Res", ""]),
        (DATED | {"look_back_years": 2}, ["Ana Hyp", "Res", ""]),
        (DATED | {"assessed": "2019-12-31"}, ["", "Art Res", ""]),
        ({"text": ["note", "diagnosis"], "status": "Status"}, ["Diz Hyp", "Art Hea Res", ""]),
        ({"text": (), "medicines": "Meds"}, ["Pol", "", ""]),
        ({"text": (), "medicines": "Count"}, ["", "Pol", ""]),
    ],
)
def test_entries_are_gathered_by_resident_date_and_status(options, expected):
    assert initials(**{"text": "Diagnosis"} | options) == expected


def test_a_table_of_diagnoses_can_be_the_records():
    assert initials(DIAGNOSES, text="Diagnosis") == ["Ana Hyp", "Art Hea Res", "Cer"]


def test_the_review_shows_each_phrase_once_and_a_residents_own_words():
    notes = ["HTN, GORD, Margaret Smith"] * 5 + ["htn, hernia", "no HTN"]
    found = find_deficits(pd.DataFrame({"UR": range(7), "n": notes}), id_column="UR", text="n")
    assert found.phrases().to_numpy().tolist() == [
        ["HTN", "Hypertension", "", 6],
        ["HTN", "Hypertension", "Denied or in doubt", 1],
    ]
    assert found.unmatched().to_numpy().tolist() == [["GORD", 5]]
    assert found.words_of(5)[["phrase", "row"]].to_numpy().tolist() == [["htn", 7]]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_the_command_writes_flags_and_no_text(command, name):
    save_terms([OwnTerm("dizzy", "=Wobbly")], "terms.csv")
    assert load_terms("terms.csv") == (OwnTerm("dizzy", "=Wobbly"),)
    options = f"--id UR --text Note --text Diagnosis --join d.csv --terms terms.csv --out {name}"
    command("deficits", "r.csv", *options.split())
    read = pd.read_csv if name.endswith("csv") else partial(pd.read_excel, engine="openpyxl")
    written = read(name, dtype={"UR": str})
    guard = "'" if name.endswith("csv") else ""
    assert list(written.UR) == ["007", "008", f"{guard}=009"]
    assert list(written[f"{guard}=Wobbly"]) == [1, 0, 0] and not written.Dizziness.any()
    assert written.iloc[0, -1] == 6 and written.shape == (3, 39)
    with pytest.raises(costscreen.InputError, match="already exists"):
        find_deficits("r.csv", id_column="UR", text="Note", out=name)


@pytest.mark.parametrize(
    ("records", "options", "words"),
    [
        (JOINED, {}, "Choose a column of text"),
        (JOINED, {"text": "Diagnoses"}, "Diagnosis"),
        (JOINED, {"text": "Note", "entry_date": "Onset"}, "Give both"),
        (JOINED, {"text": "Note", "look_back_years": 2}, "needs the entries' dates"),
        (JOINED, {"text": "Note", "entry_date": "Status", "assessed": "Assessed"}, "not a column"),
        (JOINED, {"text": "Note", "out": "d.csv", "overwrite": True}, "is an input"),
        (DIAGNOSES.assign(UR=["1", ""] + ["2"] * 5), {"text": "Diagnosis"}, "row 3"),
    ],
)
def test_what_cannot_be_right_is_refused(records, options, words):
    with pytest.raises(costscreen.InputError, match=words):
        find_deficits(records, id_column="UR", **options)


def test_a_search_can_be_cancelled_part_way():
    class Impatient(ProgressOnly):
        def progress(self, task, done, seconds_left=None):
            if task == "Searching" and 0.1 < done < 0.8:
                raise Cancelled

    notes = pd.DataFrame({"UR": range(2000), "n": [f"HTN {n}" for n in range(2000)]})
    with pytest.raises(Cancelled):
        find_deficits(notes, id_column="UR", text="n", watcher=Impatient())
