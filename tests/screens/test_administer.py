import numpy as np
import pytest

from costscreen.cohort.costs import Costs, Group
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screens import (
    Flowchart,
    Node,
    Result,
    Screen,
    ScreeningTest,
    Stage,
    StagedScore,
    administer,
)
from tests.cohorts import cohort_of

BLANK = np.nan
COSTS = Costs((1.0, 2.0, 4.0), (Group("notes", 10.0, (1, 2)),))


def given(screen, people, unanswered=None):
    values = np.array(people, float)
    cohort = cohort_of(values, np.zeros(len(values)), COSTS)
    test = ScreeningTest(screen, 0.5, cohort.features, COSTS, cohort.target)
    return administer(test, values, unanswered)


def running_total():
    """Asks for features 2, 0 and 1 in turn; positive from a total of 3."""
    rule = Calibration(1, -2.5)
    return StagedScore(
        tuple(Term(n, "ramp", 0, 9) for n in range(3)),
        (
            Stage((2,), 0, (0, 0, 1), rule, stop_below=0, stop_above=4),
            Stage((0,), 0, (1, 0, 1), rule, stop_below=1, stop_above=3),
            Stage((1,), 0, (1, 1, 1), rule),
        ),
    )


def test_people_stop_on_a_bound_and_pay_a_group_charge_once():
    results = given(running_total(), [[9, 9, 0], [0, 0, 4], [0, 9, 1], [1, 1, 1]])
    assert results.result.tolist() == [0, 1, 0, 1]
    assert results.cost.tolist() == [14, 14, 15, 17]
    assert results.asked_in_order(3).tolist() == [2, 0, 1]


def test_a_blank_is_charged_and_too_many_make_the_result_incomplete():
    results = given(running_total(), [[0, 0, BLANK], [BLANK, 9, BLANK]])
    assert results.result.tolist() == [Result.NEGATIVE, Result.INCOMPLETE]
    assert results.cost.tolist() == [15, 17]


def test_a_form_waits_for_the_answer_that_it_needs():
    unanswered = np.array([[True, True, False]] * 2)
    results = given(running_total(), [[BLANK, BLANK, 2], [BLANK, BLANK, 5]], unanswered)
    assert results.result.tolist() == [Result.WAITING, Result.POSITIVE]
    assert results.wanted.tolist() == [[True, False, False], [False] * 3]
    assert results.cost.tolist() == [14, 14]


def test_a_screen_is_never_shown_a_value_that_it_has_not_paid_for():
    class Nosy(Screen):
        items = (0,)

        def next_items(self, known):
            assert np.isnan(known.values[~known.asked]).all()
            return np.tile([True, False, False], (len(known.asked), 1))

        def risk(self, known):
            return np.nansum(known.values, axis=1)

    assert given(Nosy(), [[0.25, 7, 7]]).risk == pytest.approx([0.25])


def test_a_flowchart_collects_only_along_each_path():
    chart = Flowchart(
        (
            Node(0.5, Term(0, "from", 5, if_blank=1), yes=1, no=2),
            Node(0.6, Term(2, "is", 1), yes=3, no=2),
            Node(0.1),
            Node(0.9),
        )
    )
    results = given(chart, [[4, 1, 1], [5, 0, 1], [BLANK, 0, 0]])
    assert results.risk.tolist() == [0.1, 0.9, 0.1]
    assert results.cost.tolist() == [1, 15, 15]
