"""Where a test stands for a resident whose form is being filled in."""

from dataclasses import dataclass, replace

import numpy as np

from costscreen.common.types import Flags, Floats, Ints
from costscreen.screens import Known, Result, Results, ScreeningTest, administer
from costscreen.screens.screen import Recommendation


@dataclass(frozen=True, eq=False)
class Explanation:
    """What an advising screen adds to a result."""

    ranked: list[Recommendation]
    # (features,): each answer's SHAP value, in log-odds.
    contributions: Floats
    unlike_anyone: bool


@dataclass(frozen=True, eq=False)
class Answered:
    """A finished round, with the cost and the risk after it."""

    items: Ints
    cost: float
    risk: float


@dataclass(frozen=True, eq=False)
class Consultation:
    result: Result
    # While the result is WAITING, the risk on the answers so far.
    risk: float
    cost: float
    # The features that it rests on, in the order asked, and those that the test wants next.
    asked: Ints
    wanted: Ints
    rounds: list[Answered]
    explanation: Explanation | None


def consult(test: ScreeningTest, values: Floats, unanswered: Flags) -> Consultation:
    """For one resident: both arrays are (features,)."""
    results, explanation = results_so_far(test, values, unanswered), None
    if screen := test.screen.advising:
        explanation = Explanation(
            screen.recommendations(values, ~unanswered),
            screen.contributions(values, ~unanswered),
            screen.unlike_anyone(values, ~unanswered),
        )
    return Consultation(
        Result(results.result[0]),
        float(results.risk[0]),
        float(results.cost[0]),
        results.asked_in_order(0),
        np.flatnonzero(results.wanted[0]),
        _rounds(test, values, results.round_asked[0]),
        explanation,
    )


def _rounds(test: ScreeningTest, values: Floats, round_asked: Ints) -> list[Answered]:
    rounds = []
    for number in range(1, round_asked.max() + 1):
        asked = (round_asked > 0) & (round_asked <= number)
        (risk,) = test.screen.risk(Known(np.where(asked, values, np.nan)[None], asked[None]))
        items = np.flatnonzero(round_asked == number)
        rounds.append(Answered(items, float(test.costs.of(asked)), float(risk)))
    return rounds


def results_so_far(test: ScreeningTest, values: Floats, unanswered: Flags) -> Results:
    """An advising screen starts from whatever is known. Others use only what they ask for."""
    screen, values, answered = test.screen.advising, values[None], ~unanswered[None]
    if screen is None:
        return administer(test, values, ~answered)
    from_here = screen.starting_from(tuple(np.flatnonzero(answered).tolist()))
    return replace(
        administer(replace(test, screen=from_here), values, ~answered),
        # These count the answers given even while the first round is unfinished.
        risk=screen.risk(Known(np.where(answered, values, np.nan), answered)),
        cost=test.costs.of(answered),
        round_asked=answered.astype(np.int16),
    )
