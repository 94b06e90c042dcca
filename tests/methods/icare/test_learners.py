from dataclasses import replace

import numpy as np
import pytest
import shap
from sklearn.linear_model import LogisticRegression

from costscreen.methods.icare.learners import Forest, Logistic
from costscreen.methods.icare.pool import Pool
from costscreen.records import Column
from tests.icare_reference import (
    named,
    recommender,
    their_recommender,
)

X_ONLY, EVERYTHING = np.arange(4) == 0, np.ones(4, bool)


def pool_of(cohort, paper=False, size=2000):
    return Pool(cohort, size, paper, np.random.default_rng(0))


def case_of(pool, values, asked):
    values = np.array(values, float)
    return pool.case(pool.terms_of(values[None])[0], pool.known_terms(values, asked))


def test_the_papers_importances_are_those_of_scikit_learn_and_shap(two_kinds):
    cohort = two_kinds()
    pool, person = pool_of(cohort, paper=True), np.array([0.2, 0.9, 0.1, 0.5])
    low, span = cohort.values.min(axis=0), np.ptp(cohort.values, axis=0)
    scaled, own = (cohort.values - low) / span, (person - low) / span
    weights = 1 / (np.abs(scaled[:, 0] - own[0]) + 1e-9)
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    model.fit(scaled, cohort.positive, weights)
    explainer = shap.LinearExplainer(model, shap.maskers.Independent(scaled, len(scaled)))

    case, learner = case_of(pool, person, X_ONLY), Logistic(pool)
    alike = pool.similarity(case, pool.weights)
    expected = np.abs(explainer.shap_values(scaled)).mean(axis=0)
    assert learner.importances(alike) == pytest.approx(expected, abs=1e-3)
    line = learner.fit(alike, np.arange(5))
    assert line.contributions(case.terms) == pytest.approx(explainer.shap_values(own), abs=1e-3)
    assert line.score(case.terms) == pytest.approx(model.decision_function([own])[0], abs=1e-3)


def test_the_top_recommendation_agrees_on_a_table_full_of_exact_ties(data):
    cohort = data.icare_table("diabetes_data_upload", "class", "Positive", copies=True)
    pool, known = cohort.take(np.arange(416)), named(cohort, ("Age", "Gender", "Obesity"))
    ours, theirs = recommender(pool, True), their_recommender(pool, True)
    people = cohort.values[416:446]
    assert [ours(each, known) for each in people] == [theirs(each, known) for each in people]


@pytest.mark.parametrize("kind", [Logistic, Forest])
def test_what_matters_follows_the_person(two_kinds, kind):
    pool = pool_of(two_kinds())
    for x, telling in ((0.1, 1), (0.9, 2)):
        alike = pool.similarity(case_of(pool, [x, 0, 0, 0], X_ONLY), pool.weights)
        assert kind(pool).importances(alike).argmax() == telling


def test_a_forests_contributions_add_up_to_its_score(two_kinds):
    pool = pool_of(two_kinds())
    trees, terms = Forest(pool).fit(pool.weights, np.arange(3)), pool.matrix[:, 7].copy()
    contributions = trees.contributions(terms)
    typical = pool.target.mean()
    base = np.log(typical / (1 - typical))
    assert contributions.sum() == pytest.approx(trees.score(terms) - base, abs=0.1)
    assert not contributions[2:].any()


def test_a_category_is_one_feature(two_kinds):
    cohort = two_kinds()
    values = cohort.values.copy()
    values[:, 1] = np.floor(3 * values[:, 1])
    features = (cohort.features[0], Column("A", "category", ("a", "b", "c")), *cohort.features[2:])
    pool = pool_of(replace(cohort, values=values, features=features))
    learner = Logistic(pool)
    part = learner.coefficients[2:5] @ pool.matrix[2:5]
    expected = np.abs(part - part.mean()).mean()
    assert learner.importances(pool.weights)[1] == pytest.approx(expected)


def test_one_exact_match_takes_over_only_with_the_papers_weights(two_kinds):
    cohort, shares = two_kinds(), []
    for paper in (False, True):
        pool = pool_of(cohort, paper)
        weights = pool.similarity(case_of(pool, cohort.values[0], EVERYTHING), pool.weights)
        shares.append(weights[0] / weights.sum())
    assert shares[0] < 0.1
    assert shares[1] > 0.999


def test_unlike_anyone(two_kinds):
    pool = pool_of(two_kinds())
    assert not any(pool.unlike_anyone(each, EVERYTHING) for each in two_kinds(50, seed=1).values)
    far = np.array([0.5, 3.0, 0.5, 0.5])
    assert pool.unlike_anyone(far, EVERYTHING)
    assert not pool.unlike_anyone(far, X_ONLY)
