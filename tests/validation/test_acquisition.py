import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from costscreen.cohort import Cohort, Costs, Target
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.records import Column
from costscreen.screens import ScreeningTest, Stage, StagedScore
from costscreen.validation.acquisition import acquisition_order, feature_importance

TARGET = Target("y", ("no", "yes"), (False, True), "yes", "no")


def columns(count):
    return tuple(Column(f"x{at}", "number") for at in range(count))


def two_rounds(prices, first, second):
    """Goes on to the second round only where x0 is 1."""
    stages = (
        Stage(first, 0.0, (1.0,), Calibration(), stop_below=0.5),
        Stage(second, 0.0, (1.0,), Calibration()),
    )
    screen = StagedScore((Term(0, "is", 1.0),), stages)
    return ScreeningTest(screen, 0.7, columns(len(prices)), Costs(prices), TARGET)


def test_features_go_by_category_and_people_by_cost():
    values = np.zeros((200, 5))
    values[::2, 0] = 1
    test = two_rounds((9.0, 0.0, 9.0, 4.0, 2.0), (0, 1), (2, 3))
    order = acquisition_order(test, values, {"x0": "laboratory", "x2": "laboratory"})
    assert order.features.tolist() == [1, 3, 0, 2]
    assert order.categories == ("Free", "Price 4", "Laboratory", "Laboratory")
    stopped = int((order.rounds[:, 1] == 0).sum())
    assert 15 < stopped < 35
    assert order.rounds.tolist() == [[1, 0, 1, 0]] * stopped + [[1, 2, 1, 2]] * (50 - stopped)


def test_many_prices_are_banded():
    test = two_rounds(tuple(np.arange(1.0, 11)), (0,), tuple(range(1, 10)))
    categories = acquisition_order(test, np.ones((3, 10)), {}).categories
    assert categories[::2] == tuple(f"Price {low} to {low + 1}" for low in (1, 3, 5, 7, 9))


def test_importance_is_the_size_of_a_standardised_coefficient():
    rng = np.random.default_rng(0)
    standard = rng.normal(size=(3000, 4))
    labels = (standard @ [2, -1, 0.5, 0] + rng.logistic(size=3000) > 0).astype(int)
    rows, values = np.arange(3000), standard * [1, 100, 0.01, 5]
    cohort = Cohort(columns(4), values, Costs((1.0,) * 4), TARGET, labels, rows, rows)
    theirs = np.abs(LogisticRegression().fit(standard / standard.std(axis=0), labels).coef_[0])
    assert feature_importance(cohort) == pytest.approx(theirs / theirs.max(), abs=0.02)
