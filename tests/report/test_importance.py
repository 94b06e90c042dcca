import numpy as np
import pytest
import shap
import tqdm

from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.screens import Flowchart, Known, Node, ScreeningTest, Stage, StagedScore, administer
from costscreen.stats.logit import logit

TERMS = (
    Term(0, "ramp", 1, 3, 2),
    Term(0, "from", 2),
    Term(1, "is", 1),
    Term(2, "ramp", 0, 4, 1),
    Term(2, "blank", if_blank=1),
)


@pytest.fixture(autouse=True)
def no_progress_thread(monkeypatch):
    monkeypatch.setattr(tqdm.tqdm, "monitor_interval", 0)


@pytest.fixture
def values():
    rng = np.random.default_rng(0)
    values = rng.integers(5, size=(40, 8)).astype(float)
    values[rng.random(values.shape) < 0.1] = np.nan
    return values


def shap_values(test, values, weights):
    return test.screen.shap_values(test, values, weights).values


@pytest.fixture
def as_test(designed):
    own = designed.test
    return lambda screen: ScreeningTest(screen, 0.5, own.features, own.costs, own.target)


def by_the_library(model, values):
    """It explains row numbers, since it would take a blank for a value that never matches."""

    def by_rows(rows):
        own = values[rows.astype(int), np.arange(3)]
        return model(np.hstack([own, np.zeros((len(own), 5))]))

    rows = np.arange(len(values), dtype=float)[:, None].repeat(3, axis=1)
    explainer = shap.KernelExplainer(by_rows, rows)
    return explainer.shap_values(rows, l1_reg=False, silent=True)


def test_a_flowcharts_values_are_the_shap_librarys(as_test, values):
    nodes = (
        Node(0.5, Term(0, "from", 2), 1, 2),
        Node(0.5, Term(1, "from", 3, if_blank=1), 3, 4),
        Node(0.5, Term(2, "is", 1), 5, 6),
        Node(0.95),
        Node(0.5, Term(0, "from", 4), 3, 7),
        Node(0.4),
        Node(0.05),
        Node(0.5, Term(2, "from", 2), 8, 9),
        Node(0.7),
        Node(0.2),
    )
    test = as_test(Flowchart(nodes))
    expected = by_the_library(lambda people: administer(test, people).risk, values)
    assert shap_values(test, values, np.ones(40))[:, :3] == pytest.approx(expected, abs=1e-8)


def test_a_staged_scores_values_are_the_librarys_for_the_round_each_person_reached(as_test, values):
    stages = (
        Stage((0,), -2, (0.8, 0.5, 0, 0, 0), Calibration(1.3, 0.1), stop_below=-1),
        Stage((1, 2), -3, (0.6, 0.2, -1, 0.5, 0.3), Calibration(0.9, 0)),
    )
    screen = StagedScore(TERMS, stages)
    asked = administer(as_test(screen), values).round_asked > 0
    assert 5 < asked[:, 1].sum() < 35
    ours = shap_values(as_test(screen), values, np.ones(40))[:, :3]
    for way in np.unique(asked, axis=0):

        def log_odds(people, way=way):
            return logit(screen.risk(Known(people, np.tile(way, (len(people), 1)))))

        these = (asked == way).all(axis=1)
        assert ours[these] == pytest.approx(by_the_library(log_odds, values)[these], abs=1e-8)
