from dataclasses import replace

import pytest

from costscreen.export import describe_choice, saving
from costscreen.export.words.figures import saving_sentences
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screens import Stage, StagedScore
from costscreen.stats.intervals import Estimate
from costscreen.stats.metrics import TwoByTwo
from costscreen.validation import Goal
from tests.export.export_support import choice_of, make_test, synthetic_run


def point(cost, accuracy):
    right = 1000 * accuracy
    table = TwoByTwo(right, 1000 - right, 1000 - right, right)
    chosen = synthetic_run()[1].point
    figures = replace(chosen.figures, table=table, mean_cost=Estimate(cost, cost, cost))
    return replace(chosen, figures=figures)


def curve(method, *entries):
    points = tuple(point(*entry) for entry in entries)
    return replace(synthetic_run()[1].curve, method=method, points=points)


LISTS = (curve("greedy", (0, 0.7), (4, 0.8), (6, 0.78), (8, 0.9)), curve("genetic", (7, 0.86)))


@pytest.mark.parametrize(
    ("cost", "corrected", "words"),
    [
        (2, 0.85, "saves 400 points per 100 residents (200 against 600)"),
        (2, 0.75, "saves nothing"),
        (2, 0.7, "costs 200 points more"),
        (
            2,
            0.95,
            "is as accurate: the best reaches a balanced accuracy of 90.0%",
        ),
    ],
)
def test_the_saving_is_against_the_cheapest_list_as_accurate_as_the_corrected_test(
    cost, corrected, words
):
    own = curve("staged", (cost, 0.99))
    found = saving.saving_of((*LISTS, own), own, own.points[0], point(cost, corrected).figures)
    lists, everything = saving_sentences(found, "points")
    assert words in lists
    assert "saves 1,950 points per 100 residents (200 against 2,150)" in everything


def test_a_fixed_list_claims_no_saving_against_its_own_kind():
    greedy = LISTS[0]
    best, beaten = (saving.saving_of(LISTS, greedy, p, p.figures) for p in greedy.points[1:3])
    assert "itself a fixed list" in saving_sentences(best, "points")[0]
    assert "costs 200 points more" in saving_sentences(beaten, "points")[0]


def test_a_score_card_is_said_in_whole_numbers_with_its_costs_and_notes():
    stages = (
        Stage((2, 1), -1.5, (1.0, 2.0), Calibration(), -1.2, 1.5),
        Stage((5,), -1.5, (1.0, 2.0), Calibration()),
    )
    screen = StagedScore((Term(2, "from", 2), Term(1, "is", 1)), stages, whole_points=True)
    words = describe_choice(*choice_of(make_test(screen)))
    first, second = words.rounds
    assert (first.items, first.cost) == (("mobility", "Falls this year"), pytest.approx(4.1))
    assert first.then == "Stop at 0 or less: likely not frail. Stop at 3 or more: likely frail."
    assert second.cost == pytest.approx(1)
    assert second.then == "Total 2 or more: likely frail. Less: likely not frail."
    assert "ACFI answers (mobility)" in words.notes[0]


def test_shortfalls_the_index_and_the_original_are_said():
    run, choice = synthetic_run()
    assert "index" not in describe_choice(run, choice).text()
    run = replace(run, data=replace(run.data, index_above=0.21))
    weak = point(1, 0.509).figures
    choice = replace(
        choice, figures=weak, goal=Goal(target=0.99), original=(LISTS[0], point(1, 0.9))
    )
    words = describe_choice(run, choice)
    assert "agreement with the index" in words.figures_heading
    assert "find 50 and miss 50" in words.verdict
    assert "better than chance" in words.warnings[0]
    assert "is unmet" in words.warnings[1]
    assert (words.figures[0].value, words.figures[0].original) == ("50.9%", "90.0%")
