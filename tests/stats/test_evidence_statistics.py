from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2_contingency
from sklearn import metrics
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import confint_proportions_2indep

from costscreen.privacy.small_counts import Shown, shown_together
from costscreen.stats import calibration, differences, roc
from costscreen.stats.intervals import Z_95, wilson
from costscreen.stats.logit import expit, logit
from costscreen.stats.metrics import (
    TwoByTwo,
    at_prevalence,
    negative_likelihood_ratio,
    net_benefit,
    positive_likelihood_ratio,
    predictive_values,
)
from costscreen.stats.roc import Roc

TABLE = TwoByTwo(64, 11, 8, 52)


def ends(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.fixture
def scored():
    rng = np.random.default_rng(0)
    risk = expit(rng.normal(0, 2, 400)).round(2).clip(0.01, 0.99)
    positive = rng.random(400) < expit(0.7 * logit(risk) + 0.4)
    return positive, risk, rng.choice([1, 0.5, 0.25], 400)


def test_the_roc_curve_is_scikit_learns(scored):
    positive, risk, weights = scored
    roc = Roc.of(*scored)
    alarms, found, cutoffs = metrics.roc_curve(positive, risk, sample_weight=weights)
    tables = [roc.at(cutoff) for cutoff in cutoffs]
    assert [t.sensitivity.value for t in tables] == pytest.approx(found)
    assert [1 - t.specificity.value for t in tables] == pytest.approx(alarms)
    x, y = roc.outline(10)
    assert (x[0], y[0], x[-1], y[-1]) == (1, 1, 0, 0)
    area = metrics.roc_auc_score(positive, risk, sample_weight=weights)
    assert metrics.auc(x, y) == pytest.approx(area, abs=0.01)


def test_likelihood_ratios_are_statsmodels_risk_ratios():
    for ratio, cells in (
        (positive_likelihood_ratio, [[64, 11], [8, 52]]),
        (negative_likelihood_ratio, [[11, 64], [52, 8]]),
    ):
        theirs = Table2x2(cells)
        assert ends(ratio(TABLE)) == pytest.approx((theirs.riskratio, *theirs.riskratio_confint()))


def test_an_empty_cell_makes_no_result_certain():
    ppv, npv = predictive_values(TwoByTwo(20, 0, 0, 30), 0.3)
    assert ppv.low < ppv.value < 1
    assert npv.low < npv.value < 1


def test_predictive_values_follow_bayes_rule_and_mercaldos_variance():
    ppv, npv = predictive_values(TwoByTwo(240, 178, 87, 288), 0.03)
    sensitivity, specificity = 240 / 418, 288 / 375
    bayes = 0.03 * sensitivity / (0.03 * sensitivity + 0.97 * (1 - specificity))
    error = np.sqrt((1 - sensitivity) / 240 + specificity / 87)
    assert ends(ppv) == pytest.approx(expit(logit(bayes) + Z_95 * error * np.array([0, -1, 1])))
    assert npv.value == pytest.approx(at_prevalence(TwoByTwo(240, 178, 87, 288), 0.03, 1).npv.value)


def test_net_benefit_matches_the_example_of_vickers_and_elkin():
    assert net_benefit(TwoByTwo(65, 22, 225, 590), 0.1) == pytest.approx(0.0443, abs=5e-5)
    # A test that costs as much as a referral harms like referring everyone once more.
    paid = net_benefit(TABLE, 0.2, cost_in_referrals=1)
    assert paid == pytest.approx(net_benefit(TABLE, 0.2) - 0.25)


def test_calibration_is_statsmodels_and_scikit_learns(scored):
    positive, risk, weights = scored
    given = {"family": sm.families.Binomial(), "var_weights": weights}
    fits = (
        (
            calibration.calibration_slope,
            sm.GLM(positive * 1.0, sm.add_constant(logit(risk)), **given),
        ),
        (
            calibration.calibration_intercept,
            sm.GLM(positive * 1.0, np.ones(400), offset=logit(risk), **given),
        ),
    )
    for ours, model in fits:
        fit = model.fit()
        assert ends(ours(*scored)) == pytest.approx((fit.params[-1], *fit.conf_int()[-1]), abs=1e-4)
    brier = metrics.brier_score_loss(positive, risk, sample_weight=weights)
    assert calibration.brier_score(*scored) == pytest.approx(brier)


def test_a_slope_is_not_made_up_where_there_is_none():
    positive, ones = np.arange(40) >= 20, np.ones(40)
    assert calibration.calibration_slope(positive, np.full(40, 0.3), ones) is None
    assert calibration.calibration_slope(positive, np.linspace(0.1, 0.9, 40), ones) is None


def test_risk_bands_hold_everyone_and_no_small_count(scored):
    positive, risk, weights = scored
    bands = calibration.risk_bands(*scored, fewest=5)
    assert len(bands) > 3
    assert min(min(band.positives, band.people - band.positives) for band in bands) >= 5
    assert sum(band.positives for band in bands) == pytest.approx(weights @ positive)
    assert sum(band.people * band.mean_risk for band in bands) == pytest.approx(weights @ risk)


def test_a_rare_outcome_still_gets_several_bands():
    rng = np.random.default_rng(0)
    risk = np.where(np.arange(4000) < 3700, 1e-4, rng.uniform(0.3, 0.9, 4000))
    assert len(calibration.risk_bands(rng.random(4000) < risk, risk, np.ones(4000), 5)) >= 4


def test_a_paired_difference_is_covered_95_times_in_100():
    rng, covered = np.random.default_rng(0), []
    for counts in rng.multinomial(60, [0.5, 0.2, 0.05, 0.25], 2000):
        first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], counts, axis=1) > 0
        gap = differences.paired_proportions(first, second, np.ones(60))
        assert gap.value == pytest.approx(first.mean() - second.mean())
        covered.append(gap.low < 0.15 < gap.high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


def test_paired_aucs_match_delongs_sums_over_every_pair(scored):
    positive, first, _ = scored
    second = (first + np.random.default_rng(1).normal(0, 0.2, 400)).round(1)
    wins = [np.sign(s[positive][:, None] - s[~positive]) / 2 for s in (first, second)]
    gaps = wins[0] - wins[1]
    variance = sum(gaps.mean(axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1))
    value = metrics.roc_auc_score(positive, first) - metrics.roc_auc_score(positive, second)
    expected = value + Z_95 * np.sqrt(variance) * np.array([0, -1, 1])
    placed = [roc.placements(positive, scores, np.ones(400)) for scores in (first, second)]
    assert ends(differences.paired_aucs(positive, *placed, np.ones(400))) == pytest.approx(expected)


def test_unpaired_proportions_and_distributions_match_the_libraries():
    gap = differences.unpaired(wilson(56, 70), wilson(48, 80))
    assert ends(gap)[1:] == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, "newcomb"))
    counts = np.array([[30.0, 50, 20], [45, 40, 9]])
    assert differences.same_distribution(*counts) == pytest.approx(chi2_contingency(counts).pvalue)


def test_more_rows_of_the_same_people_add_no_precision(scored):
    positive, risk, _ = scored

    def estimates(times):
        truth, scores = positive.repeat(times), risk.repeat(times)
        weights = np.full(len(truth), 1 / times)
        placed = [roc.placements(truth, each, weights) for each in (scores, scores.round())]
        return [
            *ends(calibration.calibration_slope(truth, scores, weights)),
            *ends(differences.paired_proportions(scores > 0.3, scores > 0.6, weights)),
            *ends(differences.paired_aucs(truth, *placed, weights)),
        ]

    assert estimates(3) == pytest.approx(estimates(1))


@pytest.mark.parametrize("wholes", [(12, 15), (6, 11, 14), (10, 12, 13), (2, 5, 10, 12)])
def test_no_small_count_follows_from_what_is_shown_and_the_total(wholes):
    """Every table that looks the same is listed: a small count must differ in one of them."""
    looks = {}
    for parts in product(*(range(whole + 1) for whole in wholes)):
        shown = shown_together(np.array(parts, float), np.array(wholes, float))
        told = tuple(
            p if how is Shown.EXACTLY else how for p, how in zip(parts, shown, strict=True)
        )
        looks.setdefault((sum(parts), told), []).append(parts)
    for (total, told), tables in looks.items():
        # At the very ends the total alone, which is the headline figure, tells all.
        if 0 < total < sum(wholes):
            for whole, counts in zip(wholes, zip(*tables, strict=True), strict=True):
                small = min(counts[0], whole - counts[0]) < 5
                assert not small or len(set(counts)) > 1, (told, tables)
