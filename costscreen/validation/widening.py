"""A fit may see only some of the cohort's features. Put its results back among all of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from costscreen.cohort.cohort import Cohort
from costscreen.common.arrays import Ints
from costscreen.models.terms import Term
from costscreen.screens import Flowchart, ScreeningTest, StagedScore
from costscreen.validation.scoring import Trial


def widened_tests(
    tests: Sequence[ScreeningTest], kept: Ints, cohort: Cohort
) -> list[ScreeningTest]:
    """`kept` are the cohort's positions of the tests' features. A repeated test stays one object.

    A network or a pool of cases is built around its inputs, so it keeps its own features: give it
    `cohort.as_seen_by(test.features)`.
    """
    wide = {test: _widened(test, kept.tolist(), cohort) for test in dict.fromkeys(tests)}
    return [wide[test] for test in tests]


def widened_trials(trials: Sequence[Trial], kept: Ints, cohort: Cohort) -> list[Trial]:
    wide = {}
    for trial in dict.fromkeys(trials):
        shares = np.zeros(len(cohort.features))
        shares[kept] = trial.asked_share
        wide[trial] = replace(trial, asked_share=shares)
    return [wide[trial] for trial in trials]


def _widened(test: ScreeningTest, kept: list[int], cohort: Cohort) -> ScreeningTest:
    def term(old: Term) -> Term:
        return replace(old, feature=kept[old.feature])

    def items(old: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(kept[item] for item in old)

    screen = test.screen
    if isinstance(screen, StagedScore):
        stages = tuple(replace(stage, items=items(stage.items)) for stage in screen.stages)
        screen = replace(screen, terms=tuple(map(term, screen.terms)), stages=stages)
    elif isinstance(screen, Flowchart):
        nodes = (replace(n, question=n.question and term(n.question)) for n in screen.nodes)
        screen = replace(screen, nodes=tuple(nodes), first_items=items(screen.first_items))
    else:
        return test
    return replace(test, screen=screen, features=cohort.features, costs=cohort.costs)
