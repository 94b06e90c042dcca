"""LibreOffice recalculates the workbooks, and must get what `administer` and `apply` get."""

import csv
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from costscreen.cohort import Costs
from costscreen.export import screen_records
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.records import Column
from costscreen.report.form_words import question_titles
from costscreen.screens import Flowchart, Node, Result, Stage, StagedScore, administer
from costscreen.screens.wording import result_words, unknown_word
from costscreen.validation import Goal, MethodChoice, Settings, pick
from tests.export.cards import by_hand, random_card
from tests.export.libreoffice import filled_workbook, recalculate
from tests.made_up import (
    FEATURES,
    awkward_test,
    choice_of,
    export_of,
    make_test,
    random_flowchart,
    random_people,
    random_staged,
    run_on,
    typed,
)

SEEDED = [
    f"{kind} {seed}" for kind in ("staged", "card", "one-page", "flowchart") for seed in range(4)
]
CORNERS = ["no terms", "one item", "empty first stage", "one node", "huge"]


def made_up(name):
    """A test, people to paste, and for the first of them what the calculator has not been told."""
    kind, _, seed = name.partition(" ")
    rng = np.random.default_rng([len(kind), int(seed) if seed.isdigit() else 0])
    plain, fall = Calibration(), Term(1, "is", 1.0)
    if name == "huge":
        features = tuple(replace(FEATURES[at % 3], name=f"item {at}") for at in range(500))
        screen = random_staged(rng, features=features, stages=60)
        far = [replace(stage, stop_below=-22.0, stop_above=22.0) for stage in screen.stages]
        test = make_test(replace(screen, stages=tuple(far)), 0.5, features, Costs((1.5,) * 500))
    else:
        test = make_test(
            {
                "staged": lambda: random_staged(rng),
                "card": lambda: random_staged(rng, card=True),
                "one-page": lambda: random_card(rng),
                "flowchart": lambda: random_flowchart(rng),
                "no terms": lambda: StagedScore((), (Stage((1, 2), 0.3, (), plain),)),
                "one item": lambda: StagedScore((fall,), (Stage((1,), -1, (1.0,), plain),)),
                "empty first stage": lambda: StagedScore(
                    (fall,), (Stage((), 0, (0.0,), plain, -1, 1), Stage((1, 0), -1, (2.0,), plain))
                ),
                "one node": lambda: Flowchart((Node(0.7),), (4,)),
            }[kind if seed.isdigit() else name]()
        )
    values = random_people(rng, 12 if name == "huge" else 80, test.features)
    return test, values, rng.random(len(test.features)) < rng.choice([0, 0.3])


def assert_same(rows, test, results):
    assert [row["Result"] for row in rows] == [Result(r).name.lower() for r in results.result]
    assert [row["Cost"] for row in rows] == results.cost.round(9).tolist()
    assert [row["Risk"] for row in rows] == pytest.approx(results.risk, abs=1e-9)
    for person, row in enumerate(rows):
        asked = [test.features[item].name for item in results.asked_in_order(person)]
        assert (row["Items asked"], row["Items"]) == (";".join(asked), len(asked))


EVERYTHING = make_test(
    StagedScore(
        tuple(Term(at, "ramp", 0, 200, 0.5) for at in range(8)),
        (
            Stage(
                tuple(range(8)), -2, (0.01, 0.3, 0.2, 0.11, 0.007, 0.5, -0.4, 0.02), Calibration()
            ),
        ),
    )
)
NAMES = [column.name for column in FEATURES]
CLEAN = [80, "yes", "B", "a*", 60, "no", "absent", 3]


def rows_with(column, answers):
    return [[*CLEAN[:column], answer, *CLEAN[column + 1 :]] for answer in answers]


UNTIDY = {
    "spellings": [
        [f" {name.upper()}\u00a0" for name in NAMES],
        *rows_with(
            1, ["Y", " YES ", 1, True, "TRUE", "1.0", "n", 0, False, "No\u00a0", "?", "N/A"]
        ),
        *rows_with(2, [" d", "c", "Unknown", "-", "don\u2019t know"]),
        *rows_with(3, ["=2+2", "A*", "unknown", "1-2", "Unobtainable", None]),
        *rows_with(4, ["72.5", "55.0", "072.50", " 80 ", -1, "missing", "#N/A", 0, 200]),
        *rows_with(6, ["Present", "yes", 0]),
    ],
    "ticks": [NAMES, *rows_with(1, ["x", None, "X ", "\u2713", "Unknown"])],
    "all ticks": [NAMES, *([80, tick, "B", "a*", 60, None, None, 3] for tick in ("x", None, "x"))],
    "yeses only": [NAMES, *rows_with(1, ["yes", None, "x"])],
    "title rows": [
        ["Export"] + [None] * 8,
        [None] * 8,
        ["ID", *NAMES],
        ["=A1", *CLEAN],
        ["R7", *CLEAN],
    ],
}
FAULTY = {
    "unreadable": [
        NAMES,
        *rows_with(1, ["maybe", 2, "*", "y?"]),
        *rows_with(3, ["ab"]),
        *rows_with(4, ["heavy", 201, -3, "1/2", "61,5", "3 mar"]),
        *rows_with(0, [999]),
        CLEAN,
    ],
    "missing heading": [[*NAMES[:4], "mass", *NAMES[5:]], CLEAN],
    "heading twice": [[*NAMES, "Pain"], [*CLEAN, "yes"]],
    "no headings": [CLEAN, CLEAN],
    "below the headings": [NAMES, NAMES[::-1], CLEAN[::-1]],
    "empty column": [NAMES, *rows_with(7, [None, None])],
    "too long": [NAMES, *[CLEAN] * 41],
    "nothing": [],
}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    workbooks = {}
    for name in SEEDED + CORNERS:
        test, values, unanswered = made_up(name)
        answers = [
            None if unanswered[at] else typed(column, values[0, at], unknown_word(column))
            for at in test.screen.items
            for column in [test.features[at]]
        ]
        pasted = export_of(test, values)
        workbooks[name] = filled_workbook(*choice_of(test), pasted, answers, len(values))
    for name, pasted in (UNTIDY | FAULTY).items():
        answers = {"unreadable": [80, "maybe"], "nothing": []}.get(name, CLEAN)
        workbooks[name] = filled_workbook(*choice_of(EVERYTHING), pasted, answers, 40)
    return recalculate(workbooks, tmp_path_factory.mktemp("workbooks"))


@pytest.mark.parametrize("name", SEEDED + CORNERS)
def test_pasted_people_get_what_administer_gives(books, name):
    test, values, _ = made_up(name)
    assert_same(books[name].results, test, administer(test, values))
    assert [row["ID"] for row in books[name].results] == [f"R{n}" for n in range(len(values))]


@pytest.mark.parametrize("name", SEEDED + CORNERS)
def test_the_calculator_waits_and_stops_as_administer_does(books, name):
    test, values, unanswered = made_up(name)
    results, shown = administer(test, values[:1], unanswered[None]), books[name].calculator
    items, result = test.screen.items, Result(results.result[0])
    wanted = [
        item for item, now in zip(items, shown["statuses"], strict=True) if now == "Check now"
    ]
    assert sorted(wanted) == np.flatnonzero(results.wanted[0]).tolist()
    assert shown["cost"] == round(results.cost[0], 9)
    assert shown["items"] == np.count_nonzero(results.round_asked)
    if result == Result.WAITING:
        question = question_titles(test)[test.features[wanted[0]].name]
        assert shown["message"].startswith(f"Next: check {question}")
        assert shown["risk"] == shown["result"] == ""
    else:
        assert shown["message"] == f"Stop: {result_words(test.target, result)}"
        assert shown["risk"] == pytest.approx(results.risk[0], abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_a_card_shows_the_score_that_its_points_add_up_to(books, seed):
    test, values, unanswered = made_up(f"one-page {seed}")
    book, asked = books[f"one-page {seed}"], administer(test, values).round_asked > 0
    totals = [by_hand(test.screen, *person) for person in zip(values, asked, strict=True)]
    assert [row["Score"] for row in book.results] == totals
    assert book.calculator["score"] == ("" if (unanswered & asked[0]).any() else totals[0])
    assert "Score" not in books[f"staged {seed}"].results[0]


def test_the_made_up_cases_meet_ties_every_result_and_waiting():
    cases = [made_up(name) for name in SEEDED]
    pasted = [administer(test, values) for test, values, _ in cases]
    typed_in = {administer(test, v[:1], blank[None]).result[0] for test, v, blank in cases}
    assert sum((results.risk == 0.5).sum() for results in pasted) > 50
    assert {result for results in pasted for result in results.result} == {0, 1, 2}
    assert typed_in >= {Result.NEGATIVE, Result.POSITIVE, Result.WAITING}


@pytest.mark.parametrize("name", UNTIDY)
def test_an_untidy_paste_is_read_as_apply_reads_it(books, name, tmp_path):
    with (tmp_path / "export.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(UNTIDY[name])
    screened = screen_records(EVERYTHING, tmp_path / "export.csv")
    assert_same(books[name].results, EVERYTHING, screened.results)


def test_an_id_that_looks_like_a_formula_stays_text(books):
    assert [row["ID"] for row in books["title rows"].results] == ["=A1", "R7"]


def test_an_unreadable_answer_is_flagged_and_not_scored(books):
    book = books["unreadable"]
    *bad, good = book.results
    assert {(row["Result"], row["Risk"], row["Cost"]) for row in bad} == {("check", "", "")}
    assert bad[0]["Meaning"] == "cannot read falls"
    assert good["Result"] in ("positive", "negative")
    assert book.summary.startswith(f"Check {len(bad)} row")
    assert book.calculator["message"] == "Correct the answer for Falls this year"


@pytest.mark.parametrize(
    ("name", "words", "scored"),
    [
        ("missing heading", 'no column is headed "weight"', 0),
        ("heading twice", 'two columns are headed "pain"', 0),
        ("no headings", 'no column is headed "age" (8 missing', 0),
        ("empty column", 'Check the column "score"', 2),
        ("too long", "only the first 40 rows", 40),
        ("nothing", "Nothing has been pasted", 0),
    ],
)
def test_a_faulty_paste_is_named(books, name, words, scored):
    assert words in books[name].summary
    assert len(books[name].results) == scored


def test_an_export_pasted_below_the_headings_is_read_by_its_own(books):
    [row] = books["below the headings"].results
    assert row["Risk"] == books["unreadable"].results[-1]["Risk"]


def test_the_calculator_names_the_first_few_items(books):
    message = books["nothing"].calculator["message"]
    assert message == "Next: check age, Falls this year, mobility, =1+1 and 4 more"


def test_designed_tests_agree_with_apply_on_whole_tasks(data, tmp_path):
    methods = [MethodChoice("genetic", {"classifier": c}, c) for c in ("logistic", "svm", "tree")]
    settings = Settings(
        (*methods, MethodChoice("staged")), folds=2, effort="quick", references=False
    )
    workbooks, expected = {}, {}
    tasks = (("cleveland", "disease", 130), ("residents", "frail", 4))
    # One narrower task keeps the twin quick. It has blanks, measurements and group charges.
    for task, outcome, budget in data.either(synthetic=tasks[:1], real=tasks):
        folder = data / "tasks" / task
        run, _ = run_on(data.task(task, outcome), replace(settings, score_cards=True))
        with (folder / "records.csv").open(newline="") as file:
            headings, *rows = islice(csv.reader(file), data.either(synthetic=61, real=201))
        with (tmp_path / "some.csv").open("w", newline="") as file:
            csv.writer(file).writerows([headings, *rows])
        pasted = [headings, *([float(cell) if cell else None for cell in row] for row in rows)]
        for curve in run.curves:
            if curve.source is None or curve.method == "staged":
                choice = pick(run.curves, curve, curve.at_budget(budget), Goal())
                workbooks[task, curve.name] = filled_workbook(run, choice, pasted, rows=len(rows))
                expected[task, curve.name] = screen_records(choice.test, tmp_path / "some.csv")
    assert (task, "staged-points") in workbooks
    for name, book in recalculate(workbooks, tmp_path).items():
        assert_same(book.results, expected[name].test, expected[name].results)


def test_a_tick_box_column_reads_blank_as_no_until_it_spells_out_a_no(tmp_path):
    features = (Column("a", "yes_no", ("no", "yes"), blank_is_no=True), Column("b", "number"))
    screen = StagedScore((Term(0, "is", 1, 0, 0.5),), (Stage((0, 1), 0, (1.0,), Calibration()),))
    run, choice = choice_of(make_test(screen, 0.55, features, Costs((1, 1))))
    pastes = {first: [["a", "b"], [first, 1], [None, 1]] for first in ("yes", "no")}
    made = {name: filled_workbook(run, choice, rows, rows=5) for name, rows in pastes.items()}
    books = recalculate(made, tmp_path)
    assert [books[name].results[1]["Result"] for name in pastes] == ["negative", "positive"]


def test_awkward_headings_and_answers_are_matched_as_they_are(tmp_path):
    test = awkward_test(random_staged)
    values = random_people(np.random.default_rng(0), 30, test.features)
    headings, *rows = export_of(test, values)
    notes = [["Notes", *headings], *(["long " * 80, *row] for row in rows)]
    # One system's line break, tab or space is another's.
    spaced = [("\t" if "\n" in heading else "\r\n").join(heading.split()) for heading in headings]
    pastes = {"own": [headings, *rows], "notes": notes, "spaced": [spaced, *rows]}
    made = {name: filled_workbook(*choice_of(test), each, rows=30) for name, each in pastes.items()}
    for book in recalculate(made, tmp_path).values():
        assert_same(book.results, test, administer(test, values))
