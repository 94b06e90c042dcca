"""Made-up screening tests, and people to give them to."""

from dataclasses import replace
from functools import cache

import numpy as np

from costscreen.cohort import (
    Cohort,
    Costs,
    Group,
    Target,
)
from costscreen.models.calibration import Calibration
from costscreen.models.terms import Term
from costscreen.records import BLANK_ANSWER, Column
from costscreen.screens import Flowchart, Node, ScreeningTest, Stage, StagedScore
from costscreen.validation import DataSummary, MethodChoice, Run, Settings, choose, validate

TARGET = Target("frail", ("no", "yes"), (False, True), "frail", "not frail")
FEATURES = (
    Column("age", "number"),
    Column("falls", "yes_no", ("no", "yes"), label="Falls this year"),
    Column("mobility", "ordered", ("A", "B", "C", "D"), instrument="ACFI"),
    Column("=1+1", "category", ("=2+2", "a*", "Unknown", "1-2")),
    Column("weight", "number", missing_codes=("-1",), low=0, high=200),
    Column("pain", "yes_no", ("no", "yes")),
    Column('says "<b>"', "yes_no", ("absent", "present")),
    Column("score", "number"),
)
COSTS = Costs(
    (0, 1, 0.1, 0.2, 2.5, 1, 4, 9), (Group("Notes", 3, (1, 5)), Group("Lab", 0.7, (7, 4)))
)


def make_test(screen, cutoff=0.5, features=FEATURES, costs=COSTS):
    return ScreeningTest(screen, cutoff, features, costs, TARGET)


BLANKS_ANSWER = tuple(replace(column, blank_answer="Not needed") for column in FEATURES)
AWKWARD = (
    Column("Falls\nthis year", "yes_no", ("no", "yes")),
    Column("a*", "category", ("a*", "ab", "a?", "~", "_x0041_", "one\ntwo")),
    Column("a?", "number", low=-5.0),
    Column("ab", "number"),
    Column("_x0041_x0042_", "ordered", ("long " * 60 + "a", "long " * 60 + "b", '"c", d')),
    Column("question " * 40 + "1", "yes_no", ("no", "yes")),
    Column("question " * 40 + "2", "yes_no", ("no", "yes")),
    Column("&P <\u0130\u03a3> 'it' \U0001f600", "number"),
)


def awkward_test(make_screen, features=AWKWARD, **options):
    screen = make_screen(np.random.default_rng(1), features=features, **options)
    return make_test(screen, features=features)


def random_people(rng, count, features=FEATURES):
    values = np.stack(
        [rng.integers(len(column.levels) or 10, size=count) for column in features], axis=1
    ).astype(float)
    for at in (at for at, column in enumerate(features) if column.blank_answer):
        values[rng.random(count) < 0.3, at] = BLANK_ANSWER
    values[rng.random(values.shape) < rng.choice([0.05, 0.2, 0.6], (count, 1))] = np.nan
    return values


def _random_term(rng, item, features, shapes):
    at = float(rng.integers(len(features[item].levels) or 9))
    shape = str(rng.choice(shapes))
    if features[item].blank_answer and shape == "is" and rng.random() < 0.7:
        at = BLANK_ANSWER
    return Term(item, shape, at, at + 3, 1.0 if shape == "blank" else float(rng.integers(2)))


def random_staged(rng, card=False, features=FEATURES, stages=None):
    """Weights are multiples of a quarter, so that many scores fall exactly on a bound."""
    items = rng.permutation(len(features)).tolist()
    count = stages or int(rng.integers(1, 6))
    cuts = sorted(rng.choice(len(items), count - 1, replace=False).tolist())
    rounds = [tuple(items[a:b]) for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    shapes = ["from", "is", "blank"] + ["ramp"] * (not card)
    terms = tuple(_random_term(rng, item, features, shapes) for item in items * 2)
    shared = rng.integers(-3, 4, len(terms))
    built, so_far = [], []
    for own in rounds:
        so_far += own
        collected = np.isin([term.feature for term in terms], so_far)
        weights = shared if card else collected * rng.integers(-6, 7, len(terms)) / 4
        below, above = (None if rng.random() < 0.2 else side * 2.0 for side in (-1, 1))
        calibration = Calibration(float(rng.choice([0.5, 1, 1.3])), 0.0)
        start = float(rng.integers(-2, 3)) / 2
        built.append(Stage(own, start, tuple(weights * 1.0), calibration, below, above))
    return StagedScore(terms, tuple(built), card)


def random_flowchart(rng, features=FEATURES):
    count = int(rng.integers(8, 30))
    nodes = []
    for at in range(count):
        risk = float(rng.choice([0.1, 0.5, rng.random()]))
        if at < count - 4 and (at < 3 or rng.random() < 0.7):
            item = int(rng.integers(len(features)))
            yes, no = rng.integers(at + 1, min(count, at + 5), size=2).tolist()
            question = _random_term(rng, item, features, ["from", "from", "is", "blank"])
            nodes.append(Node(risk, question, yes, no))
        else:
            nodes.append(Node(risk))
    return Flowchart(
        tuple(nodes), tuple(rng.permutation(len(features))[: rng.integers(3)].tolist())
    )


def run_on(cohort, settings, name="synthetic.csv"):
    *_, last = validate(cohort, settings, threads=1)
    run = Run.now(DataSummary.of(cohort, name, "0" * 64), settings, last.curves)
    return run, choose(run.curves, settings.goal)


@cache
def synthetic_run():
    rng = np.random.default_rng(0)
    values = random_people(rng, 300)
    signal = np.nan_to_num(values[:, 0]) / 3 + 2 * np.nan_to_num(values[:, 1])
    labels = (signal + rng.normal(size=300) > 2).astype(np.int64)
    cohort = Cohort(FEATURES, values, COSTS, TARGET, labels, np.arange(300), np.arange(300))
    return run_on(cohort, Settings((MethodChoice("greedy"),), folds=2, effort="quick"))


def choice_of(test):
    """The synthetic run, with `test` in the chosen test's place."""
    run, choice = synthetic_run()
    return run, replace(choice, point=replace(choice.point, test=test))


def typed(column, value, blank=None):
    if np.isnan(value):
        return blank
    if value == BLANK_ANSWER:
        return column.blank_answer
    return column.levels[int(value)] if column.levels else float(value)


def export_of(test, values):
    """People as the rows of an export, with an ID first and the columns in reverse."""
    rows = [
        [f"R{number}", *(typed(c, v) for c, v in zip(test.features, row, strict=True))][::-1]
        for number, row in enumerate(values)
    ]
    rows.insert(0, ["Resident", *(column.name for column in test.features)][::-1])
    return [[row[-1], *row[:-1]] for row in rows]
