import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from costscreen.cohort.profiles import profile_of
from costscreen.common.phrases import percent
from costscreen.common.sections import Text, TextTable
from costscreen.methods.shortlist import _WIDEST
from costscreen.records import Column
from costscreen.report.contents import gather
from costscreen.report.phrases import share_words
from costscreen.report.sections.benefit import benefit_section
from costscreen.report.sections.comparison import Entrant, comparison_of, differences
from costscreen.report.sections.cutoffs import cutoffs_section
from costscreen.report.sections.items import items_section, likeness
from costscreen.report.sections.methods import methods_section
from costscreen.report.sections.people import band_name, people_section
from costscreen.report.sections.practice import counts_table, out_of_100, practice_section
from costscreen.report.sections.subgroups import subgroups_section
from costscreen.report.subject import Subject
from costscreen.stats.metrics import TwoByTwo


def rows(section, at=0):
    return [block for block in section.blocks if isinstance(block, TextTable)][at].rows


def words(section):
    return " ".join([section.lead, *(b.text for b in section.blocks if isinstance(b, Text))])


def test_without_the_records_only_subgroups_and_importance_are_lost(subject):
    whole, bare = gather(subject), gather(replace(subject, residents=None))
    assert all(section.blocks for section in whole)
    assert [section.title for section in bare if not section.blocks] == ["Subgroups", "Importance"]
    assert whole[:4] == bare[:4]


def test_practice_uses_the_corrected_figures_and_the_readers_prevalence(subject, assuming):
    worse = replace(subject.choice.figures, table=TwoByTwo(80, 20, 30, 70))
    section = practice_section(
        replace(assuming(prevalence=0.2), choice=replace(subject.choice, figures=worse))
    )
    assert "refer 40: 16 rightly and 24 needlessly" in section.lead
    assert [len(series.points) for series in section.blocks[0].series] == [16, 4, 24, 56]
    assert dict(row[:2] for row in rows(section))["20.0% (yours)"].startswith("40.0% (")


def test_a_hundred_residents_never_show_a_fallible_test_as_perfect():
    assert out_of_100(TwoByTwo(999, 1, 1, 999), 0.3) == (29, 1, 1, 69)


def test_other_cut_offs_count_the_incomplete_as_referred_and_are_called_exploration(subject):
    held_out, positive = subject.held_out, subject.truth.positive
    result = np.where(np.arange(len(positive)) % 4, held_out.result, 2).astype(np.int8)
    point = replace(subject.choice.point, held_out=replace(held_out, result=result))
    section = cutoffs_section(replace(subject, choice=replace(subject.choice, point=point)))
    referred = (held_out.risk >= 0.6) | (result == 2)
    expected = percent(referred[positive].mean()), percent((~referred)[~positive].mean())
    assert ("60%", *expected) in rows(section)
    assert "not validated" in words(section)
    assert "already stopped" in words(section)


def test_a_dear_test_loses_its_net_benefit(subject):
    def lead(referral_cost):
        goal = replace(subject.choice.goal, referral_cost=referral_cost)
        return benefit_section(replace(subject, choice=replace(subject.choice, goal=goal))).lead

    assert "test does better" in lead(1000)
    assert "never does better" in lead(1)


def test_subgroups_line_up_with_the_shuffled_held_out_rows(subject, frame):
    table = {row[1]: row for row in rows(subgroups_section(subject))}
    own = frame.iloc[subject.residents.cohort.source_rows]
    assert (own["frail"].to_numpy() == subject.truth.positive).all()
    cases = ((own["Sex"] == "Male") & (own["frail"] == 1)).to_numpy(bool)
    assert table["Male"][3] == str(cases.sum())
    assert table["Male"][4].startswith(percent(subject.held_out.referred[cases].mean()))


def test_a_failing_home_is_named_and_a_tiny_one_is_not(subject):
    section = subgroups_section(subject)
    assert "sensitivity for Facility: =1+1" in section.lead
    assert "Ash" not in section.lead
    assert "Tiny" not in repr(section)
    homes = rows(section)[-4:]
    assert sum(int(row[2]) for row in homes) == subject.run.data.people


def test_grouping_by_the_resident_number_or_the_outcome_shows_nobody(assuming):
    section = subgroups_section(assuming(subgroups=("Resident ID", "frail")))
    assert not re.search(r"R0\d{4}", repr(section))
    assert [row[3:6] for row in rows(section)[:2]] == [("hidden",) * 3] * 2


def test_held_out_facilities_have_results_even_without_the_records(design_of, frame):
    design = design_of(frame, facility_column="home", hold_out_facilities=True, references=False)
    section = subgroups_section(Subject(design.run, design.choice))
    assert [row[1] for row in rows(section)] == ["Fold 1", "Fold 2", "Fold 3"]
    assert "Whole facilities were held out" in words(section)


def test_the_flow_does_not_give_away_the_two_rows_left_out(subject):
    assert rows(people_section(subject))[:3] == (
        ("Rows read", "598 to 603"),
        ("Left out: no outcome", "under 5"),
        ("Rows used", "598"),
    )


def test_small_counts_are_bounded_in_percentages_and_in_the_two_by_two(subject):
    assert {share_words(found, 40) for found in range(36, 41)} == {"over 87%"}
    table = counts_table("", TwoByTwo(58, 2, 9, 31), subject.target)
    assert table.rows == (("Referred", "over 55", "9"), ("Cleared", "under 5", "31"))


@pytest.mark.parametrize("seed", range(20))
def test_a_profile_counts_everyone_and_holds_no_small_count(seed):
    rng = np.random.default_rng(seed)
    people = int(rng.integers(30, 200))
    column = Column("x", "category", tuple("abcdef")) if seed % 2 else Column("x", "number")
    values = rng.geometric(rng.uniform(0.3, 0.9), people).clip(max=6) - 1.0
    values[rng.random(people) < rng.choice([0, 0.02, 0.2])] = np.nan
    positive = rng.random(people) < 0.4
    profile = profile_of(column, values, positive, np.ones(people))
    band_of = profile.bands_of(column, values)
    assert [band.people for band in profile.bands] == np.bincount(band_of).tolist()
    for at, band in enumerate(profile.bands):
        assert band.people >= 5
        if band.positives is not None:
            assert 5 <= band.positives == positive[band_of == at].sum() <= band.people - 5
    assert sum(band.positives is None for band in profile.bands) != 1 or len(profile.bands) == 1


def test_bands_of_whole_numbers_read_as_ranges():
    column, ages = Column("age", "number"), np.repeat(np.arange(80.0, 92), 10)
    profile = profile_of(column, ages, np.arange(120) % 2 > 0, np.ones(120))
    names = [band_name(profile, column, band) for band in profile.bands]
    assert names == ["Under 83", "83 to 85", "86 to 88", "89 or more"]


def test_items_show_their_folds_and_their_stand_in(subject):
    first = next(row for row in rows(items_section(subject)) if row[0] == "d0")
    assert first[3] == f"{(subject.choice.point.asked_share[:, 0] > 0).sum()} of 3"
    cohort = subject.residents.cohort
    expected = np.abs(spearmanr(cohort.values).statistic[0])
    assert likeness(cohort, [0])[0] == pytest.approx(expected)
    assert first[5].startswith(f"twin (price 3, r = {expected[6]:.2f})")


def test_pairing_narrows_the_interval_and_needs_the_same_people(designed):
    run, choice = designed.run, designed.choice
    chosen = Entrant.chosen("Chosen", run, choice)
    everything = run.curve("all-features")
    rival = Entrant("All", run, everything, everything.points[0])
    paired = differences(chosen, rival)
    other = replace(rival, run=replace(run, data=replace(run.data, fingerprint="other")))
    apart = differences(chosen, other)
    assert (paired.paired, apart.paired) == (True, False)
    gain = (
        choice.figures.table.balanced_accuracy.value - rival.figures.table.balanced_accuracy.value
    )
    for gaps in (paired, apart):
        assert gaps.balanced_accuracy.value == pytest.approx(gain)
        assert gaps.mean_cost.value == pytest.approx(choice.figures.mean_cost.value - 9)
    assert paired.auc.high - paired.auc.low < apart.auc.high - apart.auc.low
    assert "less a person" in comparison_of(chosen, rival).lead
    assert "unpaired" in words(comparison_of(chosen, other))
    assert "not clearly more or less" in comparison_of(chosen, chosen).lead


def test_the_methods_name_the_information_filter_only_where_it_applied(subject):
    assert "mutual information" not in words(methods_section(subject))
    cohort = replace(subject.residents.cohort, min_information=0.002)
    filtered = replace(subject, residents=replace(subject.residents, cohort=cohort))
    assert "under 0.002 nats" in words(methods_section(filtered))


@pytest.mark.parametrize("width", [_WIDEST, _WIDEST + 1])
def test_the_methods_name_the_shortlist_only_for_a_wide_table(subject, width):
    choice = subject.choice
    test = replace(choice.test, features=(choice.test.features * width)[:width])
    wide = replace(subject, choice=replace(choice, worded=test))
    assert ("shortlisted" in words(methods_section(wide))) == (width > _WIDEST)
