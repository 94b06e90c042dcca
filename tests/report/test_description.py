from dataclasses import replace

import pytest

from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.report.description import describe_choice
from costscreen.screens import Stage, StagedScore
from costscreen.stats.metrics import TwoByTwo
from costscreen.validation import Goal
from tests.made_up import choice_of, make_test, synthetic_run


def figures(accuracy):
    right, chosen = 1000 * accuracy, synthetic_run()[1].point
    return replace(chosen.figures, table=TwoByTwo(right, 1000 - right, 1000 - right, right))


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
    original = (choice.curve, replace(choice.point, figures=figures(0.9)))
    choice = replace(choice, figures=figures(0.509), goal=Goal(target=0.99), original=original)
    words = describe_choice(run, choice)
    assert "agreement with the index" in words.figures_heading
    assert "find 51 and miss 49" in words.verdict
    assert "better than chance" in words.warnings[0]
    assert "is unmet" in words.warnings[1]
    assert (words.figures[0].value, words.figures[0].original) == ("50.9%", "90.0%")
