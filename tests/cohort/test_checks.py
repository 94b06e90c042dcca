import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.metrics import roc_auc_score

from costscreen.cohort import (
    CostRow,
    CostSheet,
    build_cohort,
    check_question,
    default_cost_sheet,
    people_needed,
    summarise_column,
)
from costscreen.cohort.sample_size import expected_r2
from tests.cohorts import cohort_of


def dropped(cohort):
    return {each.column: each.kind for each in cohort.dropped}


def with_leaks(residents):
    count = residents.filter(regex=r"^d\d").sum(axis=1)
    return residents.assign(
        tally=count,
        share=(count / 20).round(2),
        reserve=100 - 3 * count,
        grade=np.take(["well", "so-so", "poorly", "worst"], np.searchsorted([2, 6, 9], count)),
        status=np.where(residents.frail, "F", "R"),
        plan=np.where(residents.frail, np.arange(400) % 3, np.nan),
    )


def test_what_derives_from_the_outcome_is_never_a_feature(build, residents):
    leaks = dict.fromkeys(["tally", "share", "reserve", "grade", "status", "plan"], "derived")
    assert dropped(build(with_leaks(residents))) == leaks | {"frail": "outcome"}


def test_a_band_is_caught_from_the_deficits_alone(ask, residents):
    records, _ = ask(with_leaks(residents)[[*residents, "grade"]])
    sheet = default_cost_sheet(records, ["frail"]).with_deficit(residents.columns[:20])
    _, question = ask(residents, costs=sheet)
    assert dropped(build_cohort(records, question)) == {"grade": "derived"}


def test_a_total_with_a_few_slips_is_still_the_total(ask, residents):
    frame = with_leaks(residents)[[*residents, "tally"]]
    frame.loc[frame.index[frame.tally == 4][:2], "tally"] = 6
    records, _ = ask(frame)
    sheet = default_cost_sheet(records, ["frail"]).with_deficit(residents.columns[:20])
    assert dropped(build_cohort(*ask(frame, costs=sheet))) == {"tally": "derived"}


def test_a_recoding_of_several_classes_is_caught(build, residents):
    state = np.arange(400) % 3
    frame = residents.assign(state=np.take(["a", "bb", "ccc"], state), code=state, first=state == 0)
    found = dropped(build(frame, "state", ("bb",)))
    assert found == {"state": "outcome", "code": "derived", "first": "derived"}


def test_what_identifies_people_or_never_varies_is_not_a_feature(ask, residents):
    frame = residents.assign(
        Name=[f"Resident {row:03}" for row in range(400)],
        seen=pd.date_range("2021-01-01", periods=400).strftime("%Y-%m-%d"),
        wing=np.arange(400) % 4,
        state="QLD",
        empty="",
    )
    sheet = CostSheet(tuple(map(CostRow, frame)))
    records, question = ask(frame, costs=sheet, facility_column="wing")
    assert dropped(build_cohort(records, question)) == {
        "frail": "outcome",
        "Name": "identifier",
        "seen": "date",
        "wing": "facility",
        "state": "constant",
        "empty": "constant",
    }
    for finding in check_question(records, question):
        question = finding.fix(question) if finding.severity == "note" else question
    assert build_cohort(records, question).dropped == ()


@pytest.mark.parametrize(("rows", "noise"), [(400, 0.3), (14, 0)])
def test_an_honest_or_lucky_predictor_is_pointed_out_not_dropped(ask, residents, rows, noise):
    jitter = np.random.default_rng(1).normal(size=400)
    frame = residents.assign(gait=residents.frail + (noise or 0.01) * jitter)[:rows]
    records, question = ask(frame)
    assert "gait" not in dropped(build_cohort(records, question))
    (finding,) = (f for f in check_question(records, question) if f.columns == ("gait",))
    assert (finding.name, finding.severity) == ("strong_predictor", "advice")
    assert "gait" not in [c.name for c in build_cohort(records, finding.fix(question)).features]


@pytest.mark.parametrize("seed", range(10))
def test_noise_in_a_tiny_sample_is_never_called_derived(build, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(0, np.arange(60) % 6 + 2, (12, 60))).add_prefix("q")
    assert "derived" not in dropped(build(frame.assign(frail=np.arange(12) % 2))).values()


def test_advice_changes_nothing_until_it_is_taken(ask, residents):
    frame = residents.assign(
        pas=np.where(np.arange(400) % 3, np.nan, np.arange(400) % 7),
        Facility=np.resize(["North", "South", "East"], 400),
        **{f"noise {n}": np.random.default_rng(n).random(400) < 0.05 for n in range(60)},
    )
    records, question = ask(pd.concat([frame, frame[:5]]))
    findings = {finding.name: finding for finding in check_question(records, question)}
    assert {"mostly_blank", "too_few_cases", "repeated_rows"} <= set(findings)
    assert "pas" in [column.name for column in build_cohort(records, question).features]
    for name, finding in findings.items():
        assert name not in [f.name for f in check_question(records, finding.fix(question))]


def test_a_question_that_cannot_run_is_one_error(ask, residents):
    (finding,) = check_question(*ask(residents.assign(frail=1)))
    assert (finding.name, finding.severity) == ("cannot_run", "error")


@pytest.mark.parametrize("strength", [0.5, 1, 2.5])
def test_sample_size_advice_rests_on_how_predictable_the_outcome_is(strength):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(4000, 8))
    positive = strength * values[:, 0] - 1 + rng.logistic(size=4000) > 0
    fit = sm.Logit(positive, sm.add_constant(values)).fit(disp=0)
    nagelkerke = (1 - np.exp((fit.llnull - fit.llf) / 2000)) / (1 - np.exp(fit.llnull / 2000))
    assert expected_r2(cohort_of(values, positive, [1] * 8)) == pytest.approx(nagelkerke, abs=0.05)


def test_sample_sizes_are_rileys():
    assert (people_needed(67, 0.436), people_needed(20, 0.436)) == (1396, 417)


def test_a_summary_agrees_with_pandas_and_scikit_learn(ask, residents):
    residents.loc[:39, "weight"] = np.nan
    records, question = ask(residents.assign(Name=[f"Resident {n}" for n in range(400)]))
    summary = summarise_column(records, "weight", build_cohort(records, question))
    known = residents.dropna()
    assert (summary.blank.rows, summary.blank.positive) == (40, residents.frail[:40].sum())
    assert summary.auc == pytest.approx(roc_auc_score(known.frail, known.weight))
    assert summary.quartiles == pytest.approx(known.weight.quantile([0, 0.25, 0.5, 0.75, 1]))
    assert sum(bar.rows for bar in summary.bars) == 360
    for bar in summary.bars:
        inside = known.weight.between(*map(float, bar.label.split(" to under ")), "left")
        assert (bar.rows, bar.positive) == (inside.sum(), known.frail[inside].sum())
    assert [bar.label for bar in summarise_column(records, "d0").bars] == ["no", "yes"]
    assert summarise_column(records, "Name").bars == ()
