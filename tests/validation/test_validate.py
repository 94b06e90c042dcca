from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import recall_score, roc_auc_score

from costscreen.common.errors import InputError
from costscreen.methods.registry import METHODS
from costscreen.records import Column
from costscreen.screens import Result, administer
from costscreen.validation import (
    Goal,
    MethodChoice,
    Settings,
    choose,
    paper_scenarios,
    pick,
    validate,
)
from tests.cohorts import YES_NO, cohort_of, curves_of, frailty, mixed


@pytest.fixture(scope="module")
def curves():
    *_, last = validate(frailty(), Settings(goal=Goal(budget=3.5)))
    return last.curves


def test_no_fit_sees_the_people_it_is_judged_on(monkeypatch):
    cohort = replace(mixed(200), person=np.arange(200) // 2)
    seen, real = [], METHODS["greedy"]

    def spy(task, options):
        seen.append(set(task.cohort.person))
        return real.design(task, options)

    monkeypatch.setitem(METHODS, "greedy", replace(real, design=spy))
    truth = curves_of(cohort, "greedy", threads=1)[0].truth
    for fold in range(5):
        assert seen[fold] == set(range(100)) - set(cohort.person[truth.fold == fold])
    assert len(seen[5]) == 100


def test_figures_are_those_of_the_held_out_results():
    cohort = mixed()
    cohort.values[:15] = np.nan
    (curve,) = curves_of(cohort, "staged")
    point = curve.points[-1]
    held_out, figures = point.held_out, point.figures
    assert (held_out.result[:15] == Result.INCOMPLETE).all() and figures.incomplete >= 15
    referred = held_out.result != Result.NEGATIVE
    assert figures.table.sensitivity.value == recall_score(cohort.positive, referred)
    assert figures.table.specificity.value == recall_score(~cohort.positive, ~referred)
    ranking, fold = referred + held_out.risk, curve.truth.fold
    areas = [roc_auc_score(cohort.positive[fold == k], ranking[fold == k]) for k in range(5)]
    assert figures.auc.value == pytest.approx(np.mean(areas), abs=0.01)
    assert figures.mean_cost.value == pytest.approx(held_out.cost.mean())


@pytest.mark.parametrize("method", ["genetic", "staged"])
def test_the_result_is_the_same_on_any_number_of_threads(method):
    one, three = (curves_of(mixed(), method, threads=threads)[0] for threads in (1, 3))
    assert [point.figures for point in one.points] == [point.figures for point in three.points]
    assert one.points[-1].test.screen == three.points[-1].test.screen


@pytest.mark.parametrize("method", ["genetic", "staged"])
def test_a_shuffled_outcome_gives_an_auc_of_one_half(data, method):
    cohort = data.task("residents", "frail")
    areas = []
    for seed in range(3):
        shuffled = replace(cohort, labels=np.random.default_rng(seed).permutation(cohort.labels))
        folds = data.either(synthetic=2, real=5)
        (curve,) = curves_of(shuffled, method, effort="quick", seed=seed, folds=folds)
        areas.append(np.mean([point.figures.auc.value for point in curve.points]))
    assert np.mean(areas) == pytest.approx(0.5, abs=0.03)


def test_whole_facilities_can_be_held_out():
    cohort = replace(mixed(), facility=np.arange(300) % 12)
    truth = curves_of(cohort, "greedy", hold_out_facilities=True)[0].truth
    assert len(set(zip(cohort.facility, truth.fold, strict=True))) == 12


def test_snapshots_advance_and_closing_cancels():
    run = validate(frailty(3000), Settings(paper_scenarios(), effort="thorough"))
    done = 0
    for snapshot in run:
        assert done <= snapshot.done < 1
        done = snapshot.done
        if snapshot.provisional and snapshot.curves:
            break
    run.close()
    assert len({choice.name for choice in paper_scenarios()}) == 12
    assert len(snapshot.curves) < 12


@pytest.mark.parametrize(
    ("cases", "settings", "message"),
    [
        (4, {}, "Too few people are frail for 5 folds"),
        (30, {"goal": Goal(budget=0.5)}, "marked 'always' cost 1"),
        (30, {"hold_out_facilities": True}, "names the facility"),
        (30, {"methods": (MethodChoice("magic"),)}, "no method 'magic'"),
        (30, {"methods": (MethodChoice("count-deficits"),)}, "not a frailty index"),
    ],
)
def test_what_cannot_run_says_why(cases, settings, message):
    cohort = replace(mixed(100, always=(2,)), labels=(np.arange(100) < cases) * 1)
    with pytest.raises(InputError, match=message):
        next(validate(cohort, Settings(**settings)))


def quoted(curves, goal):
    """What would be printed for each point that may be chosen, were it picked by hand."""
    offers = choose(curves, goal).offers
    return [
        (offers[point].mean_cost.value, offers[point].table, point)
        for curve in curves
        for point in curve.points
        if curve.candidate and point.refit.like_folds and point.test.screen.items
    ]


def within(budget, entries):
    return [t for cost, t, p in entries if max(cost, p.budget, p.figures.mean_cost.value) <= budget]


def test_the_best_within_a_budget_wins(curves):
    choice = choose(curves, goal := Goal(budget=3.5))
    assert all(3.5 in [p.budget for p in curve.points] for curve in curves if not curve.reference)
    best = max(table.balanced_accuracy.value for table in within(3.5, quoted(curves, goal)))
    assert choice.figures.table.balanced_accuracy.value == pytest.approx(best)
    assert best < choice.point.figures.table.balanced_accuracy.value
    assert not choice.unmet


def test_a_target_is_never_said_to_be_missed_while_another_test_meets_it(curves):
    for target in np.linspace(0.75, 0.99, 25):
        choice = choose(curves, goal := Goal(target=target))
        reaching = [c for c, t, _ in quoted(curves, goal) if t.balanced_accuracy.value >= target]
        assert bool(choice.unmet) != bool(reaching)
        assert not reaching or choice.figures.mean_cost.value == min(reaching)


def test_an_unreachable_target_is_said_to_be_unmet():
    curves = curves_of(mixed(), "staged")
    choice, entries = choose(curves, goal := Goal(target=0.99)), quoted(curves, goal)
    best = max(table.balanced_accuracy.value for _, table, _ in entries)
    near = [cost for cost, t, _ in entries if t.balanced_accuracy.value >= best - 0.01]
    assert choice.figures.mean_cost.value == min(near)
    assert "unmet" in choice.unmet[0]


def test_with_a_minimum_sensitivity_the_most_specific_wins(curves):
    table = choose(curves, goal := Goal(budget=8, min_sensitivity=0.93)).figures.table
    tables = within(8, quoted(curves, goal))
    assert table.sensitivity.value >= 0.93
    assert table.specificity.value == max(
        each.specificity.value for each in tables if each.sensitivity.value >= 0.93
    )


def test_a_point_has_the_same_figures_however_it_is_chosen(curves):
    choice = choose(curves, Goal(budget=3.5))
    assert pick(curves, choice.curve, choice.point, Goal()).figures == choice.figures


def test_no_accuracy_is_raised_and_the_cost_is_the_exported_tests(curves):
    people = frailty().values
    for point, figures in choose(curves, Goal()).offers.items():
        raw = point.figures.table
        assert point.test.screen.items or figures.table.referred.value in (0, 1)
        assert figures.table.true_positive <= raw.true_positive or not point.test.screen.items
        assert figures.table.true_negative <= raw.true_negative or not point.test.screen.items
        assert figures.auc.value <= max(point.figures.auc.value, 0.5)
        assert figures.mean_cost.value == pytest.approx(administer(point.test, people).cost.mean())


@pytest.mark.parametrize("change", ["refers everyone", "costs more"])
def test_a_refitted_test_that_is_unlike_the_folds_is_passed_over(monkeypatch, change):
    real, goal = METHODS["greedy"], Goal(budget=3)

    def fickle(task, options):
        tests = real.design(task, options)
        if len(task.cohort) == 300:
            at = task.budgets.index(3)
            tests[at] = tests[-1] if change == "costs more" else replace(tests[at], cutoff=0.0)
        return tests

    assert choose(curves_of(mixed(), "greedy", goal=goal), goal).point.budget == 3
    monkeypatch.setitem(METHODS, "greedy", replace(real, design=fickle))
    (curve,) = curves = curves_of(mixed(), "greedy", goal=goal)
    assert choose(curves, goal).point.budget == 2
    assert "unlike the tests" in pick(curves, curve, curve.at_budget(3), goal).unmet[0]


def test_a_one_item_test_has_an_auc_equal_to_its_balanced_accuracy():
    positive = np.arange(400) < 47
    sign = np.where(positive, np.arange(400) < 41, np.arange(400) < 62) * 1.0
    cohort = cohort_of(sign[:, None], positive, [1], [Column("sign", "yes_no", YES_NO)])
    figures = choose(curves_of(cohort, "genetic"), Goal()).figures
    assert figures.auc.value == pytest.approx(roc_auc_score(positive, sign), abs=1e-3)
    assert figures.auc.value == pytest.approx(figures.table.balanced_accuracy.value)


def test_intervals_widen_only_where_facilities_differ():
    cohort = mixed(900)
    home = np.arange(900) % 15
    cohort.values[:, 1] += np.random.default_rng(0).normal(size=15)[home]

    def width(facility):
        (curve,) = curves_of(replace(cohort, facility=facility), "greedy")
        specificity = curve.points[-1].figures.table.specificity
        return specificity.high - specificity.low

    assert width(home) > 1.6 * width(None)
    assert width(np.arange(900) // 15) < 1.2 * width(None)


def test_a_reference_can_be_picked_by_hand_but_is_never_chosen(curves):
    assert not choose(curves, Goal(target=1.0)).curve.reference
    reference = next(curve for curve in curves if curve.name == "greedy")
    assert pick(curves, reference, reference.points[4], Goal()).point is reference.points[4]


def test_the_best_of_many_useless_tests_is_not_reported_as_useful():
    raw, corrected = [], []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        cohort = cohort_of(rng.normal(size=(150, 15)), rng.random(150) < 0.4, [1] * 15)
        choice = choose(curves_of(cohort, "greedy", seed=seed), Goal(budget=15))
        raw.append(choice.point.figures.table.balanced_accuracy.value)
        corrected.append(choice.figures.table.balanced_accuracy.value)
    assert np.mean(raw) > 0.52
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.02)


def test_a_wide_table_is_shortlisted_without_losing_its_signal_or_flattering_noise():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(500, 160))
    planted = cohort_of(values, values[:, 150] + 2 * np.abs(values[:, 7]) > 1.6, [1] * 160)
    point = curves_of(planted, "staged")[0].at_budget(2)
    assert set(point.test.screen.items[:2]) == {7, 150}
    assert point.figures.auc.value > 0.85
    (point,) = curves_of(cohort_of(values, rng.random(500) < 0.5, [1] * 160), "all-features")[
        0
    ].points
    assert point.figures.mean_cost.value == 160
    assert point.figures.auc.low < 0.5 < point.figures.auc.high
