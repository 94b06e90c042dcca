import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from costscreen.stats.differences import corrected_t_test, holm


@pytest.mark.parametrize("seed", range(5))
def test_holm_matches_statsmodels(seed):
    p_values = (np.random.default_rng(seed).random(12) ** 3).round(2)
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_without_overlap_it_is_the_plain_t_test():
    differences = np.random.default_rng(0).normal(0.3, 1, 30)
    ours = corrected_t_test(differences, 0)
    assert ours.p_of_gain == pytest.approx(
        stats.ttest_1samp(differences, 0, alternative="greater")[1]
    )
    interval = stats.ttest_1samp(differences, 0).confidence_interval()
    assert (ours.estimate.low, ours.estimate.high) == pytest.approx(interval)


def test_resampling_the_same_people_does_not_make_chance_significant():
    rng, found = np.random.default_rng(0), []
    for _ in range(200):
        people = rng.normal(size=100)
        splits = rng.permuted(np.tile(people, (100, 1)), axis=1)[:, :20].mean(axis=1)
        found.append([corrected_t_test(splits, ratio).p_of_gain < 0.05 for ratio in (0.25, 0)])
    corrected, naive = np.mean(found, axis=0)
    assert corrected < 0.09
    assert naive > 0.25


def test_no_difference_at_all_is_no_evidence():
    assert corrected_t_test(np.zeros(10), 0.25).p_of_gain == 0.5
