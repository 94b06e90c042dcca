import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from costscreen.cohort import Costs, Group
from costscreen.common.progress import Cancelled
from costscreen.methods.acquirers import Acquirer, AcquirerOptions
from costscreen.methods.acquirers.inference import runner_for
from costscreen.methods.acquirers.inputs import MOST_ITEMS
from costscreen.methods.budgets import budget_grid
from costscreen.methods.method import Task
from costscreen.methods.registry import METHODS
from costscreen.screens import Known, Result, administer
from costscreen.stats.logit import expit

BUDGETS = (0.0, 1.0, 2.0, 7.0)


def design(kind, cohort, budgets, stop="confidence", effort=0.1, **more):
    task = Task(cohort, tuple(budgets), effort=effort, **more)
    return METHODS[kind].design(task, AcquirerOptions(stop))


def subgroups(rows, seed):
    """x0 is free and says which of x1 and x2 matters. The other five are noise."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 8))
    values[:, 0] = rng.random(rows) < 0.3
    risk = expit(3 * np.where(values[:, 0] == 1, values[:, 1], values[:, 2]) - 1)
    return values, rng.random(rows) < risk


def linear(rows, features=6, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, features))
    return values, rng.random(rows) < expit(values[:, :4] @ [0.5, 1.0, 1.5, 1.0] - 0.5)


@pytest.fixture(scope="module")
def planted(kind, make_cohort):
    cohort = make_cohort(*subgroups(4000, 0), [0] + [1] * 7)
    return dict(zip(BUDGETS, design(kind, cohort, BUDGETS, effort=0.5), strict=True))


def test_it_finds_the_feature_that_matters_only_in_one_subgroup(planted):
    values, _ = subgroups(2000, 1)
    first_paid = administer(planted[2.0], values).round_asked == 2
    assert first_paid[values[:, 0] == 1, 1].mean() > 0.9
    assert first_paid[values[:, 0] == 0, 2].mean() > 0.9


def test_new_people_cost_about_the_budget_and_get_true_risks(planted):
    values, positive = subgroups(4000, 2)
    for budget, test in planted.items():
        results = administer(test, values)
        assert results.cost.mean() <= 1.12 * budget
        for side in (results.risk < np.median(results.risk), results.risk >= 0):
            assert not side.any() or abs((results.risk - positive)[side].mean()) < 0.04
    assert roc_auc_score(positive, administer(planted[2.0], values).risk) > 0.9


def test_results_depend_on_neither_the_batch_nor_the_memo(planted):
    values, _ = subgroups(300, 3)
    values[::7, 1:3] = np.nan
    test = planted[2.0]
    together, remembered = administer(test, values), administer(test, values)
    assert np.array_equal(together.risk, remembered.risk)
    for person in range(15):
        runner_for.cache_clear()
        alone = administer(test, values[person : person + 1])
        assert alone.risk[0] == pytest.approx(together.risk[person], abs=1e-12)
        assert np.array_equal(alone.round_asked[0], together.round_asked[person])


def test_a_full_memo_changes_nothing(planted, monkeypatch):
    values, _ = subgroups(200, 4)
    expected = administer(planted[2.0], values)
    runner_for.cache_clear()
    monkeypatch.setattr("costscreen.methods.acquirers.inference._MOST_REMEMBERED", 150)
    for _ in range(2):
        assert np.array_equal(administer(planted[2.0], values).risk, expected.risk)
    runner_for.cache_clear()


def test_nobody_stops_while_mostly_unobtainable(planted):
    values = np.full((1, 8), np.nan)
    results = administer(planted[2.0], values)
    assert results.result[0] == Result.INCOMPLETE
    assert (results.round_asked > 0).all()


def test_a_saved_screen_is_the_same_test_and_budgets_share_their_weights(planted):
    assert len({id(test.screen.networks.weights) for test in planted.values()}) == 1
    values, _ = subgroups(100, 5)
    test = planted[2.0]
    before = administer(test, values)
    runner_for.cache_clear()
    screen = msgspec.json.decode(msgspec.json.encode(test.screen), type=Acquirer)
    assert screen == test.screen
    assert np.array_equal(administer(replace(test, screen=screen), values).risk, before.risk)


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["networks"].update(weights=saved["networks"]["weights"][:-16]),
        lambda saved: saved["networks"].update(weights="/" * 8 + saved["networks"]["weights"][8:]),
        lambda saved: saved["networks"]["blueprint"]["terms"][0].update(feature=99),
        lambda saved: saved["networks"]["blueprint"].update(items=[-1]),
        lambda saved: saved["networks"]["blueprint"].update(scale=[]),
        lambda saved: saved["networks"]["blueprint"].update(positive=[True, True]),
        lambda saved: saved["networks"]["blueprint"].update(scale=[0.0]),
        lambda saved: saved["calibrations"][0].update(slope=-1.0),
        lambda saved: saved.update(calibrations=[]),
        lambda saved: saved.update(penalty=0),
    ],
)
def test_a_damaged_screen_is_refused(planted, damage):
    saved = msgspec.json.decode(msgspec.json.encode(planted[2.0].screen))
    damage(saved)
    with pytest.raises(ValueError, match=r"acquirer|\.penalty|\.scale|\.slope"):
        msgspec.json.decode(msgspec.json.encode(saved), type=Acquirer)


def test_with_everything_it_matches_logistic_regression_and_keeps_a_minimum_sensitivity(
    kind, make_cohort
):
    (values, positive), (new, truth) = linear(2500), linear(4000, seed=1)
    cohort = make_cohort(values, positive, [1] * 6)
    cheap, full = design(kind, cohort, (2, 6), effort=0.2, min_sensitivity=0.9)
    rival = LogisticRegression().fit(values, positive).decision_function(new)
    assert roc_auc_score(truth, administer(full, new).risk) > roc_auc_score(truth, rival) - 0.01
    for test in (cheap, full):
        referred = administer(test, new).result != Result.NEGATIVE
        assert referred[truth].mean() > 0.87
        assert referred[~truth].mean() < 0.75


def test_a_seed_gives_the_same_screens_on_any_number_of_threads(kind, make_cohort):
    import torch

    cohort = make_cohort(*linear(150), [1] * 6)
    state = torch.get_rng_state()

    def screens(seed):
        return [test.screen for test in design(kind, cohort, (2,), seed=seed)]

    with ThreadPoolExecutor(2) as pool:
        same, other = pool.map(screens, (1, 2))
    assert screens(1) == same != other
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize("stop", ["confidence", "budget"])
def test_always_the_cap_and_group_charges_are_honoured(kind, make_cohort, stop):
    costs = Costs((1.0, 0.0, 0.0, 1.0, 2.0, 1.0), (Group("draw", 3.0, (1, 2)),), always=(5,))
    values, positive = linear(600)
    values[::9, 3] = np.nan
    budgets = (1.0, 2.5, 4.0, 5.0)
    tests = design(kind, make_cohort(values, positive, costs), budgets, stop, cap=5.0)
    for budget, test in zip(budgets, tests, strict=True):
        results = administer(test, values)
        assert (results.round_asked[:, 5] == 1).all()
        assert results.cost.max() <= (budget if stop == "budget" else 5)
        assert results.cost.mean() <= 1.2 * budget
        # Once the draw is paid for, its other test is free, and comes in the same round.
        assert np.array_equal(results.round_asked[:, 1], results.round_asked[:, 2])
    assert (results.round_asked[:, 1] > 0).any()


def test_three_classes_are_told_apart(kind, make_cohort):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 3))
    labels = np.digitize(values[:, 0] + 0.2 * rng.normal(size=1500), [-0.5, 0.7])
    cohort = make_cohort(values[:1000], labels[:1000], [1] * 3, (False, False, True))
    (test,) = design(kind, cohort, (3,), effort=0.3)
    assert (administer(test, values[1000:]).likeliest == labels[1000:]).mean() > 0.8
    known = Known(values, np.ones(values.shape, bool))
    probabilities = test.screen.class_probabilities(known)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert np.allclose(probabilities[:, 2], test.screen.risk(known))


def test_a_network_learns_nothing_from_a_blank(make_cohort):
    values, positive = linear(600)
    values[positive, 5] = np.nan
    (test,) = design("fact", make_cohort(values, positive, [1] * 6), (6,), effort=0.3)
    asked = np.array([[False] * 6, [False] * 5 + [True]])
    unasked, blank = test.screen.output(Known(np.full((2, 6), np.nan), asked)).log_odds
    assert unasked == blank


@pytest.mark.parametrize(
    ("rows", "prices"),
    [(30, [1, 2, 3, 4]), (60, [0, 0, 0, 0]), (60, [0, 0, 0, 0.001, 5000]), (12, [0, 1, 1, 1])],
)
def test_small_and_odd_cohorts_get_a_test_at_every_budget(kind, make_cohort, rows, prices):
    values, positive = linear(rows, len(prices))
    values[:, 0] = 1.0
    cohort = make_cohort(values, positive, prices)
    budgets = budget_grid(cohort.costs, adaptive=True)[::4]
    for test in design(kind, cohort, budgets):
        risk = administer(test, values).risk
        assert ((risk > 0) & (risk < 1)).all()
        assert 0 < test.cutoff < 1


def test_features_that_never_vary_give_everyone_the_prevalence(kind, make_cohort):
    cohort = make_cohort(np.ones((40, 2)), np.arange(40) % 2, [0, 1])
    for test in design(kind, cohort, (0, 1)):
        assert np.allclose(administer(test, cohort.values).risk, 0.5)


def test_five_hundred_features_are_shortlisted(make_cohort):
    values, positive = linear(300, 500)
    (test,) = design("opportunistic", make_cohort(values, positive, [1] * 500), (3,))
    assert len(test.screen.items) == MOST_ITEMS
    assert {1, 2, 3} <= set(test.screen.items)


def test_it_reports_progress_previews_and_can_be_cancelled(kind, make_cohort):
    cohort, seen, previews = make_cohort(*linear(100), [1] * 6), [], []
    design(kind, cohort, (1, 3), progress=seen.append, preview=previews.append)
    assert len(seen) > 30
    assert np.diff(seen).min() > -1e-9
    assert [preview.mean_cost <= 3 for preview in previews[-1]] == [True, True]

    def cancel(done):
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        design(kind, cohort, (1,), progress=cancel)


def test_listing_the_methods_does_not_import_torch():
    code = "import sys, costscreen.methods.registry; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
