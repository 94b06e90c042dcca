"""A card as it is printed, given and saved."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from costscreen.common.errors import InputError
from costscreen.methods.card import build_cards
from costscreen.methods.method import Task
from costscreen.records import BLANK_ANSWER
from costscreen.report.evidence import evidence_of
from costscreen.screening.screen_file import load_saved_screen, screen_bytes
from costscreen.screens import Result, administer
from costscreen.screens.card import CardItem, ScoreCard, StopLine
from tests.cohorts import frailty, mixed
from tests.made_up import synthetic_run


def ticked(item, column, value):
    """The points in the one box whose words fit an answer."""
    *boxes, unknown = item.answers
    if np.isnan(value):
        return unknown.points[0]
    (box,) = [each for each in boxes if fits(each.answer, column, value)]
    return box.points[0]


def fits(words, column, value):
    if value == BLANK_ANSWER or words == column.blank_answer:
        return value == BLANK_ANSWER and words == column.blank_answer
    if column.kind != "number":
        names = [name.lower() for name in column.levels]
        if " to " in words:
            first, last = map(names.index, words.lower().split(" to "))
            return first <= value <= last
        return names[int(value)] in words.lower().split(" or ")
    low = re.match(r"(\S+) (to|or more)", words)
    high = re.search(r"[Uu]nder (\S+)", words)
    return (not low or value >= float(low[1])) and (not high or value < float(high[1]))


def scored_with_a_pen(test, person):
    """The result and the number of questions, from the form's words alone."""
    form, names = test.screen.form(test), [column.name for column in test.features]
    total = asked = unknown = 0
    for each in form.rounds:
        for item in each.items:
            at = names.index(item.feature)
            total += ticked(item, test.features[at], person[at])
            asked, unknown = asked + 1, unknown + np.isnan(person[at])
        if 2 * unknown > asked:
            continue
        for words, result in each.gate.stops(each is form.rounds[-1]):
            if words == "Any total":
                return result, asked
            bound = int(re.search(r"\d+", words)[0])
            if total >= bound if words.endswith("more") else total <= bound:
                return result, asked
    return Result.INCOMPLETE, asked


def with_a_blank_answer(rows, seed):
    cohort = mixed(rows, seed)
    cohort.values[cohort.values[:, 1] < -1, 1] = BLANK_ANSWER
    first, second, *rest = cohort.features
    return replace(cohort, features=(first, replace(second, blank_answer="Not needed"), *rest))


@pytest.mark.parametrize("people", [mixed, frailty, with_a_blank_answer])
def test_the_form_alone_gives_what_the_program_gives(people):
    new, rng = people(150, 1).values, np.random.default_rng(0)
    tests = build_cards(Task(people(500, 0), (0.0, 1.0, 3.0, 9.0)), 5)
    new[rng.random(new.shape) < np.linspace(0, 0.6, len(new))[:, None]] = np.nan
    seen = set()
    for test in tests:
        on_limits = [(row.feature, limit) for row in test.screen.rows for limit in row.limits]
        for person, (feature, limit) in enumerate(on_limits):
            new[person, feature] = limit
        given = administer(test, new)
        results, asked = zip(*(scored_with_a_pen(test, each) for each in new), strict=True)
        assert list(results) == given.result.tolist()
        assert list(asked) == (given.round_asked > 0).sum(axis=1).tolist()
        seen |= set(results)
    assert seen == {Result.POSITIVE, Result.NEGATIVE, Result.INCOMPLETE}
    assert tests[2].screen.stops_on_score


@pytest.mark.parametrize(
    ("refer_at", "words"),
    [
        (0, "Any total: likely frail."),
        (2, "Total 2 or more: likely frail. Less: likely not frail."),
        (3, "Any total: likely not frail."),
    ],
)
def test_a_bound_that_no_total_crosses_is_not_printed(refer_at, words):
    card = ScoreCard((CardItem(3, (), (0, 2), 1),), (StopLine(1, refer_at - 1, refer_at),))
    test = Task(mixed(), (1.0,)).test(card, 0.5)
    assert [each.gate.words(test.target, True) for each in card.form(test).rounds] == [words]


@pytest.fixture(scope="module")
def saved():
    (test,) = build_cards(Task(frailty(), (3.0,)), 5)
    return test, screen_bytes(test, evidence_of(*synthetic_run()))


def test_a_saved_card_loads_as_it_was(saved, tmp_path):
    (tmp_path / "screen.json").write_bytes(saved[1])
    loaded = load_saved_screen(tmp_path / "screen.json").test
    assert (loaded.screen, loaded.cutoff) == (saved[0].screen, saved[0].cutoff)


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (("rows", 1, "points"), [0, 6], "<= 5"),
        (("rows", 1, "if_unknown"), -1, ">= 0"),
        (("rows", 1, "feature"), 99, "feature"),
        (("rows", 0, "limits"), [2, 1], "item 1 has no bands"),
        (("stop_lines", 0, "after"), 99, "out of order"),
        (("stop_lines", -1, "refer_at"), None, "does not decide"),
    ],
)
def test_a_damaged_card_is_refused(saved, place, value, words, tmp_path):
    document, (part, position, field) = json.loads(saved[1]), place
    document["screen"][part][position][field] = value
    (tmp_path / "screen.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=words):
        load_saved_screen(tmp_path / "screen.json")
