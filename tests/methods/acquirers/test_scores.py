"""Each fast calculation against the slow, plain way of doing it."""

import numpy as np
import pytest
import torch

from costscreen.methods.acquirers.inputs import build_blueprint, decoder_targets, full_inputs
from costscreen.methods.acquirers.layers import Layers, first_weights, train
from costscreen.methods.acquirers.predictor import Predictor
from costscreen.methods.acquirers.sensitivity import Exhaustive, Fact
from costscreen.methods.budgets import Paths
from costscreen.methods.method import Task
from costscreen.methods.registry import METHODS

ASKED = np.array([[True, False, False]])


def untrained(kind, make_cohort):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 3))
    values[::5, 2] = np.nan
    cohort = make_cohort(values, np.nan_to_num(values) @ [3, 1, 0] > 0, [1] * 3)
    blueprint = build_blueprint(kind, Task(cohort, (3,)))
    assert blueprint.items == (0, 1, 2)
    predictor = Predictor(blueprint)
    layers = Layers(predictor.layout, first_weights(predictor.layout, set(), rng).double())

    def inputs(answers, asked):
        return predictor.masked(torch.from_numpy(full_inputs(blueprint, answers)), asked)

    return predictor, layers, inputs, values


def test_exhaustive_is_the_variance_of_the_prediction_over_the_answers(make_cohort):
    predictor, layers, inputs, values = untrained("exhaustive", make_cohort)
    known = inputs(values[1:2], ASKED)
    chances = layers("decoder", predictor.forward(layers, known).hidden[0]).sigmoid()[0]
    worth = Exhaustive(predictor, layers)(known, ~ASKED)[1][0]
    for feature in (1, 2):
        risks, weights = [], []
        for answer, chance in zip(predictor.blueprint.answers, chances, strict=True):
            if answer.feature == feature:
                answers, asked = values[1:2].copy(), ASKED.copy()
                answers[0, feature] = np.nan if answer.value is None else answer.value
                asked[0, feature] = True
                logits = predictor.forward(layers, inputs(answers, asked)).logits
                risks.append(float(logits.softmax(1)[0, 1]))
                weights.append(float(chance))
        assert len(risks) == 4 + feature
        assert worth[feature] == pytest.approx(np.cov(risks, aweights=weights, ddof=0))


def test_facts_bits_spell_the_value_and_its_score_follows_finite_differences(make_cohort):
    predictor, layers, inputs, values = untrained("fact", make_cohort)
    blueprint, known = predictor.blueprint, inputs(values[1:2], ASKED)
    (at,) = np.flatnonzero(blueprint.encoding.owner == 1)
    term, bits = blueprint.terms[at], blueprint.bits[:, 0] == at
    places, span = 0.5 ** np.arange(1, 9), term.to - term.at
    spelt = term.at + span * (decoder_targets(blueprint, values)[:, bits] @ places)
    assert np.allclose(spelt, values[:, 1].clip(term.at, term.to), atol=span / 255)

    seen, nudged = predictor.forward(layers, known), known.clone()
    nudged[0, at] += 1e-6 * span / blueprint.scale[at]
    moved = predictor.log_odds(predictor.forward(layers, nudged).logits - seen.logits)
    chance = layers("decoder", seen.hidden[0]).sigmoid()[0].numpy()[bits]
    expected = abs(float(moved)) / 1e-6 * places @ (chance * (1 - chance))
    assert Fact(predictor, layers)(known, ~ASKED)[1][0, 1] == pytest.approx(expected, rel=1e-4)


def test_training_finds_a_minimum_and_stops_when_validation_worsens():
    steps = []

    def towards_three(weights, done):
        return (weights - 3).square().sum()

    def fit(best):
        steps.clear()
        away = lambda weights: abs(float(weights) - best)  # noqa: E731
        return float(train(torch.zeros(1), towards_three, away, 320, 0.03, 0.0, steps.append))

    assert fit(3) == pytest.approx(3, abs=0.05)
    assert fit(1) == pytest.approx(1, abs=0.3)
    assert len(steps) < 200


@pytest.mark.parametrize("seed", range(5))
def test_a_threshold_spends_the_most_that_the_budget_allows(seed):
    rng = np.random.default_rng(seed)
    confidence = rng.choice([-np.inf, np.inf, *rng.normal(size=12)], (40, 6))
    spent = rng.integers(0, 4, (40, 6)).cumsum(axis=1).astype(float)

    def cost(threshold):
        stops = [next((at for at in range(5) if row[at] >= threshold), 5) for row in confidence]
        return spent[np.arange(40), stops].mean()

    possible = [cost(threshold) for threshold in (*confidence[np.isfinite(confidence)], 99)]
    paths, budgets = Paths(confidence, spent), np.linspace(0, 10, 15)
    for budget, threshold in zip(budgets, paths.thresholds(budgets), strict=True):
        best = max((each for each in possible if each <= budget + 1e-9), default=min(possible))
        assert cost(threshold) == pytest.approx(best)
        assert spent[np.arange(40), paths.stops(threshold)].mean() == pytest.approx(best)


def test_random_order_fills_each_budget_in_an_order_set_by_the_seed(make_cohort):
    values = np.random.default_rng(0).normal(size=(80, 12))
    cohort, method = make_cohort(values, values[:, 3] > 0, [0] + [1] * 11), METHODS["random"]

    def lists(seed):
        tests = method.design(Task(cohort, (0, 2, 5), seed), method.options())
        return [set(test.screen.items) for test in tests]

    free, few, more = lists(0)
    assert free == {0} and free < few < more and (len(few), len(more)) == (3, 6)
    assert lists(0) != lists(1)
