from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from costscreen.cohort import (
    Outcome,
    Question,
    build_cohort,
    default_cost_sheet,
    read_cost_sheet,
    write_cost_sheet,
)
from costscreen.cohort.information import informative_features, mutual_information
from costscreen.common.errors import InputError
from costscreen.records import records_from_frame
from costscreen.screens import administer
from costscreen.validation import MethodChoice, Settings, validate


def cohort_of(frame, threshold, edit=lambda sheet: sheet):
    records = records_from_frame(frame)
    sheet = edit(replace(default_cost_sheet(records, ["ill"]), min_information=threshold))
    return build_cohort(records, Question(Outcome("ill"), costs=sheet))


def noise(people, features, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 2, (people, features))).add_prefix("item ")
    return frame.assign(ill=rng.permutation(people) % 2)


def curves(cohort, method, **settings):
    chosen = Settings(methods=(MethodChoice(method),), references=False, **settings)
    return list(validate(cohort, chosen))[-1].curves


def test_information_matches_scikit_learn_less_chance():
    frame = noise(500, 20)
    frame["item 0"] |= frame["ill"]
    expected = [mutual_info_score(frame["ill"], frame[name]) for name in frame.columns[:-1]]
    assert mutual_information(cohort_of(frame, 0)) + 1 / 1000 == pytest.approx(expected)


def test_a_shuffled_outcome_stays_at_chance_where_filtering_first_would_not():
    honest, leaky = [], []
    # One such AUC has a standard deviation of 0.036, so six average to within 0.045.
    for seed in range(6):
        cohort = cohort_of(noise(400, 300, seed), 0.004)
        filtered_first = replace(cohort.only(informative_features(cohort)), min_information=0)
        for aucs, each in ((honest, cohort), (leaky, filtered_first)):
            aucs.append(curves(each, "all-features")[0].points[-1].figures.auc.value)
    assert np.mean(honest) == pytest.approx(0.5, abs=0.045)
    assert np.mean(leaky) > 0.65


@pytest.mark.parametrize(
    ("method", "settings"), [("greedy", {}), ("icare", {"distil_to": "flowchart"})]
)
def test_positions_and_charges_stay_those_of_the_cohort(method, settings):
    frame = noise(400, 14)
    frame["item 11"] = frame["ill"] ^ (np.arange(400) % 10 == 0)
    cohort = cohort_of(
        frame,
        0.05,
        lambda s: s.with_group(["item 2", "item 11"], "blood", 5).with_use(["item 4"], "always"),
    )
    for curve in curves(cohort, method, **settings):
        point = curve.points[-1]
        assert point.asked_share.shape[1] == 14
        assert np.flatnonzero(point.asked_share.any(axis=0)).tolist() == [4, 11]
        assert (point.test.features == cohort.features) == curve.exportable
        results = administer(point.test, cohort.as_seen_by(point.test.features).values)
        assert (results.result == frame["item 11"]).all() and results.cost.max() == 7


def test_the_best_feature_stays_when_none_passes():
    frame = noise(300, 20)
    frame["item 7"] |= frame["ill"]
    assert informative_features(cohort_of(frame, 1.0)).tolist() == [7]


def test_the_threshold_travels_in_the_cost_sheet(tmp_path):
    sheet = default_cost_sheet(records_from_frame(noise(20, 2)))
    for name in ("costs.csv", "costs.xlsx"):
        write_cost_sheet(replace(sheet, min_information=0.002), tmp_path / name)
        assert read_cost_sheet(tmp_path / name).min_information == 0.002
    for cell, message in (("lots", "from 0 to 1"), ("0.3", "differs")):
        (tmp_path / "bad.csv").write_text(f"feature,cost,min_information\na,1,0.1\nb,1,{cell}\n")
        with pytest.raises(InputError, match=f"row 3.*{message}"):
            read_cost_sheet(tmp_path / "bad.csv")
