"""A paste that differs from the records at design: the workbook flags what `apply` doubts."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from costscreen.cohort import Costs
from costscreen.common.doubts import Answering
from costscreen.export import screen_records
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.records import Column, read_records
from costscreen.records.column import ANY_OTHER
from costscreen.records.expected import with_seen
from costscreen.screening.new_records import compare_with_design
from costscreen.screens import Result, Stage, StagedScore
from tests.export.excel_rules import check_workbook
from tests.export.libreoffice import filled_workbook, recalculate
from tests.made_up import choice_of, make_test

PEOPLE = 40
EVERYONE = range(PEOPLE)


def synthetic(rng, people):
    return {
        "weight": rng.normal(68, 11, people).clip(35, 97).round(1).tolist(),
        "albumin": rng.normal(38, 4, people).round().tolist(),
        "falls": rng.poisson(1, people).tolist(),
        "smoker": rng.integers(1, 3, people).tolist(),
        "dementia": rng.integers(2, size=people).tolist(),
        "pain": rng.choice(["No", "Yes"], people).tolist(),
        "diet": rng.choice(["Normal", "Soft"], people).tolist(),
    }


def designed_test():
    design = synthetic(np.random.default_rng(0), 600)
    numbers = [with_seen(Column(name, "number"), np.array(design[name])) for name in [*design][:4]]
    features = (
        *numbers,
        Column("dementia", "yes_no", ("0", "1")),
        Column("pain", "yes_no", ("No", "Yes"), aliases=(("sore", "Yes"),)),
        Column("diet", "category", ("Normal", "Soft", ANY_OTHER)),
    )
    terms = tuple(Term(at, "ramp", 0, 1000, 0.5) for at in range(7))
    stage = Stage(tuple(range(7)), 1, (-0.01, -0.03, 0.2, 0.11, 0.7, 0.5, 0.3), Calibration())
    return make_test(StagedScore(terms, (stage,)), 0.5, features, Costs((1,) * 7))


TEST, USUAL = designed_test(), synthetic(np.random.default_rng(1), PEOPLE)


def changed(name, change, rows=EVERYONE):
    return {name: [change(cell) if at in rows else cell for at, cell in enumerate(USUAL[name])]}


def starting(name, *cells, at=0):
    return {name: [*USUAL[name][:at], *cells, *USUAL[name][at + len(cells) :]]}


POUNDS = changed("weight", lambda kg: round(kg * 2.2, 1))
# The changed columns, the rows that get no result, and the words of the banner.
CASES = {
    "sicker": (
        changed("weight", lambda kg: kg - 15)
        | changed("albumin", lambda level: level - 9)
        | changed("falls", lambda falls: falls + 3)
        | changed("dementia", lambda _: 1),
        [],
        "40 scored",
    ),
    "other spellings": (
        starting("weight", "61 kg", "90+", "<40", "070.50", 99, "n/a", None)
        | changed("dementia", lambda yes: -yes)
        | starting("pain", "Y", "n", True, False, 1, 0, "Yes.", "Sore")
        | starting("diet", "soft.", "Halal"),
        [],
        "40 scored",
    ),
    "strays": (
        starting("weight", 999, -1, 0, 650, "61,5", "heavy", "70 lb")
        | starting("albumin", 3.8, 99, at=7)
        | starting("smoker", 0, at=9)
        | starting("dementia", 2, -1, at=10)
        | starting("falls", 45323, -2, at=12),
        range(14),
        "Check 14 row",
    ),
    "pounds": (POUNDS, EVERYONE, '"weight": its numbers are unlike'),
    "grams a decilitre": (changed("albumin", lambda level: level / 10), EVERYONE, '"albumin"'),
    "some in pounds": (starting("weight", *range(150, 158)), range(8), '"weight": some of'),
    "a pile of 99s": (starting("weight", *[99] * 8), range(8), "Check 8 row"),
    "1/2 for 0/1": (changed("dementia", lambda yes: yes + 1), EVERYONE, '"dementia": it seems'),
    "0/1 for 1/2": (changed("smoker", lambda code: code % 2), EVERYONE, '"smoker": it seems'),
    "another language": (changed("diet", lambda diet: diet[::-1]), EVERYONE, '"diet": it seems'),
    "yes or blank": (
        changed("pain", lambda pain: None if pain == "No" else pain),
        [at for at in EVERYONE if USUAL["pain"][at] == "No"],
        '"pain": it has many blanks',
    ),
}


def rows_of(changes):
    table = {"Resident ID": [f"R{at}" for at in EVERYONE]} | USUAL | changes
    return [list(table), *zip(*table.values(), strict=True)]


def applied(changes, folder, reply, test=TEST):
    """What `apply` gives with this reply to each question, and how many it asked."""
    with (folder / "new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows_of(changes))
    given = {f"{kind}:*": reply for kind in ("unit", "coding", "cells")}
    settled = compare_with_design(test, read_records(folder / "new.csv"), Answering(given))
    return screen_records(test, settled.state).results, len(settled.answers + settled.open)


# The analyst said at design that weights over 120 are in pounds, and that pain is one of a list.
CONVERTING = replace(
    TEST,
    features=(
        replace(TEST.features[0], other_unit=(120, 400, 0.5)),
        *TEST.features[1:5],
        replace(TEST.features[5], choice_in=("problems", "pain")),
        TEST.features[6],
    ),
)


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    def book(changes, test=TEST, checked=""):
        rows = rows_of(changes)
        return filled_workbook(*choice_of(test), rows, rows[1][1:], PEOPLE, checked)

    made = {name: book(changes) for name, (changes, *_) in CASES.items()}
    made["checked"] = book(POUNDS, checked="falls; WEIGHT")
    made["usual"] = book({})
    made["converted"] = book(changed("weight", lambda kg: kg * 2 if kg > 60 else kg), CONVERTING)
    check_workbook(made["converted"])
    return recalculate(made, tmp_path_factory.mktemp("unlike"))


@pytest.mark.parametrize("name", CASES)
def test_the_rows_in_doubt_get_no_result_and_the_rest_get_applys(books, name, tmp_path):
    (changes, doubted, words), book = CASES[name], books[name]
    assert [at for at in EVERYONE if book.results[at]["Result"] == "check"] == list(doubted)
    assert words in book.summary
    results, questions = applied(changes, tmp_path, "flag")
    if not questions:
        assert np.flatnonzero(results.result == Result.CHECK).tolist() == list(doubted)
    assert bool(questions) == (name not in ("sicker", "other spellings", "strays"))
    risks = ["" if at in doubted else results.risk[at] for at in EVERYONE]
    assert [row["Risk"] for row in book.results] == pytest.approx(risks)


def test_a_column_that_the_analyst_has_checked_is_scored_as_it_is(books, tmp_path):
    results, _ = applied(POUNDS, tmp_path, "real")
    assert [row["Risk"] for row in books["checked"].results] == pytest.approx(results.risk)


def test_the_answers_given_at_design_hold_in_the_workbook(books):
    risks = ([row["Risk"] for row in books[name].results] for name in ("converted", "usual"))
    assert next(risks) == pytest.approx(next(risks))


def test_apply_too_reads_a_choice_that_has_its_own_column(books, tmp_path):
    results, _ = applied({}, tmp_path, "flag", CONVERTING)
    assert [row["Risk"] for row in books["usual"].results] == pytest.approx(results.risk)


def test_the_calculator_refuses_a_slip_but_not_a_sick_resident(books):
    for name in ("sicker", "other spellings"):
        assert books[name].calculator["risk"] == pytest.approx(books[name].results[0]["Risk"])
    assert books["strays"].calculator["message"] == "Correct the answer for weight"
    assert books["grams a decilitre"].calculator["message"] == "Correct the answer for albumin"
