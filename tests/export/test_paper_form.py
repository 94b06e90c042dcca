"""Fill in the paper form as a person would, and compare with `administer`."""

import re

import numpy as np
import pytest

from costscreen.common.spreadsheets import new_workbook
from costscreen.export.workbook.paper_form import add_paper_form
from costscreen.records import BLANK_ANSWER
from costscreen.report.evidence import evidence_of
from costscreen.report.form_words import form_words
from costscreen.screens import Result, administer
from costscreen.screens.wording import answer_names
from tests.made_up import (
    BLANKS_ANSWER,
    FEATURES,
    make_test,
    random_flowchart,
    random_people,
    random_staged,
    synthetic_run,
)


def seeded(seed):
    return np.random.default_rng(seed), BLANKS_ANSWER if seed > 7 else FEATURES


def printed_rows(test):
    book = new_workbook()
    words = form_words(test, evidence_of(*synthetic_run()))
    add_paper_form(book, test, test.screen.form(test), words)
    rows = book.worksheets[0].values
    return [[str(cell).replace("\u00a0", " ") for cell in row if cell is not None] for row in rows]


def fits(answer, column, value):
    """Whether someone would tick this printed answer."""
    if np.isnan(value):
        return answer == ("Unobtainable" if "Unknown" in column.levels else "Unknown")
    if value == BLANK_ANSWER or answer == "Not needed":
        return value == BLANK_ANSWER and answer == "Not needed"
    if column.levels:
        return answer == answer_names(column)[int(value)]
    readings = {
        r"Any number": lambda: True,
        r"(?:exactly )?(\d+)": lambda a: value == a,
        r"under (\d+)": lambda a: value < a,
        r"over (\d+)": lambda a: value > a,
        r"(\d+) or more": lambda a: value >= a,
        r"(\d+) or less": lambda a: value <= a,
        r"(\d+) to under (\d+)": lambda a, b: a <= value < b,
        r"over (\d+) to under (\d+)": lambda a, b: a < value < b,
    }
    found = ((re.fullmatch(pattern, answer), holds) for pattern, holds in readings.items())
    return any(match and holds(*map(float, match.groups())) for match, holds in found)


def score_card_by_hand(rows, test, person):
    position = {column.title: at for at, column in enumerate(test.features)}
    total, answers = 0, []
    for first, second, *_ in (row for row in rows if len(row) > 1):
        if first in position:
            column, value = test.features[position[first]], person[position[first]]
            boxes = [box.strip(") ").rsplit(" (", 1) for box in second.split("\u2610")[1:]]
            [points] = [points for answer, points in boxes if fits(answer, column, value)]
            total += int(points)
            answers.append(value)
            continue
        mostly_unknown = 2 * np.isnan(answers).sum() > len(answers)
        cut = re.search(r"(?:Total|Then) (-?\d+) or more", second)
        if first == "Total":
            return (2 if mostly_unknown else int(total >= int(cut[1]))), len(answers)
        for bound, side in re.findall(r"at (-?\d+) or (less|more)", second):
            if not mostly_unknown and (
                total <= int(bound) if side == "less" else total >= int(bound)
            ):
                return int(total >= int(cut[1]) if cut else side == "more"), len(answers)
    raise AssertionError("the form has no total")


@pytest.mark.parametrize("seed", range(16))
def test_a_score_card_worked_by_hand_is_exact(seed):
    rng, features = seeded(seed)
    test = make_test(random_staged(rng, True, features), rng.choice([0.5, 0.3, 0.97]), features)
    values, rows = random_people(rng, 40, features), printed_rows(test)
    results = administer(test, values)
    expected = list(zip(results.result, (results.round_asked > 0).sum(axis=1), strict=True))
    assert [score_card_by_hand(rows, test, person) for person in values] == expected


@pytest.mark.parametrize("seed", range(16))
def test_rounded_points_decide_rightly_unless_too_close_to_call(seed):
    rng, features = seeded(seed)
    test = make_test(random_staged(rng, features=features), 0.4, features)
    screen, values = test.screen, random_people(rng, 40, features)
    rounds, called = screen.form(test).rounds, 0
    scored = dict(zip(screen.items, (item for each in rounds for item in each.items), strict=True))
    for at, stage in enumerate(screen.stages):
        items = [item for each in screen.stages[: at + 1] for item in each.items]
        positive = stage.calibration.risk(screen.score(values, np.full(40, at))) >= test.cutoff
        for person, truth in zip(values, positive, strict=True):
            total = sum(
                round(line.points[at] * np.clip(np.nan_to_num(person[item]), *line.held))
                * (person[item] > BLANK_ANSWER)
                if line.held
                else line.points[at] * fits(line.answer, test.features[item], person[item])
                for item in items
                for line in scored[item].answers
            )
            if abs(total - rounds[at].gate.cut) > rounds[at].doubt:
                called += 1
                assert (total >= rounds[at].gate.cut) == truth
    assert called > 0.7 * 40 * len(screen.stages)
    assert printed_rows(test)


@pytest.mark.parametrize("seed", range(12))
def test_a_flowchart_followed_by_hand_ends_at_the_same_risk(seed):
    rng, features = seeded(seed)
    test = make_test(random_flowchart(rng, features), features=features)
    values = random_people(rng, 40, features)
    questions = {row[0]: row[1:] for row in printed_rows(test) if len(row) == 5}
    results = administer(test, values)
    for person, risk, result in zip(values, results.risk, results.result, strict=True):
        step = "Go to 1"
        while "Go to" in step:
            question, yes, no, unknown = questions[step.split()[-1]]
            title, _, answers = question.rpartition("?")[0].partition(": ")
            [(column, value)] = [
                pair for pair in zip(test.features, person, strict=True) if pair[0].title == title
            ]
            listed = (answers or "Yes").split(" or ") if column.levels else [answers]
            step = yes if any(fits(answer, column, value) for answer in listed) else no
            step = unknown if np.isnan(value) else step
        assert f"{risk:.1%}" in step
        assert result == Result.INCOMPLETE or ("likely frail" in step) == result
